// The formulas of the activations.
#include "sdk/high_level/lanewise/formulas.h"

namespace cubelab::sdk::high_level::lanewise {

namespace {

/// highPerformance trades a division for a reciprocal, on the chip where that is quicker.
Value Quotient(const Inputs& in, const Value& a, const Value& b)
{
    return in.isFast && !in.HasRegisters() ? a * Reciprocal(b) : a / b;
}

/// x * sigmoid(beta x)
Value Swished(const Inputs& in, const Value& x, double beta) { return Quotient(in, x, Exp(x * -beta) + 1); }

}  // namespace

/// x * sigmoid(y), with y = sqrt(8 / pi) * (x + 0.044715 x^3). As exp(min(y, 0)) / (1 + exp(-|y|)), no power overflows.
Value GeluOf(const Inputs& in)
{
    const Value& x = in.a;
    const Value y = (x * x * x * 0.044715 + x) * 1.5957691216;
    const Value damping = Exp(Min(y, 0));
    return Quotient(in, x, Exp(-Abs(y)) + 1) * damping;
}

Value FasterGeluOf(const Inputs& in) { return Swished(in, in.a, 1.702); }

/// x * (1 + erf(x / sqrt(2))) / 2, with two parabolas for erf.
Value FasterGeluV2Of(const Inputs& in)
{
    const Value gap = Min(Abs(in.a * 0.7071), 1.769) - 1.769;
    const Value halfErf = gap * gap * -0.1444 + 0.5;
    const Value nudged = in.a + 1e-12;
    return in.a * (halfErf * Quotient(in, nudged, Abs(nudged)) + 0.5);
}

Value SigmoidOf(const Inputs& in) { return 1 / (Exp(-in.a) + 1); }
Value SiluOf(const Inputs& in) { return Swished(in, in.a, 1); }
Value SwishOf(const Inputs& in) { return Swished(in, in.a, in.b.number); }
Value SwiGLUOf(const Inputs& in) { return in.a * Swished(in, in.b, in.c.number); }
Value ReGluOf(const Inputs& in) { return in.a * Max(in.b, 0); }

Value GeGLUOf(const Inputs& in)
{
    const Value& x = in.b;
    return in.a * (x / (Exp((x * x + 22.363860002236) * x * -0.0713548162726) + 1));
}

}  // namespace cubelab::sdk::high_level::lanewise
