#include "model/execute/vector/compute.h"

#include "model/execute/element.h"
#include "model/execute/vector/float_lanes.h"
#include "model/execute/vector/lane_loop.h"

namespace cubelab::vector {
namespace {

using isa::Formula;
using isa::VectorOp;

template <class Number>
void ComputeIntegers(const Formula& formula, std::byte* to, const Inputs& from, int64_t count)
{
    alignas(64) Number inputs[3][BATCH_LANES];
    for (int input = 0; input < InputCount(formula.op); ++input) {
        if (from[input] != nullptr) {
            Decode(formula.from[input], from[input], inputs[input], count);
        } else {
            Decode(formula.from[input], reinterpret_cast<const std::byte*>(&formula.scalar), inputs[input], 1);
            std::fill_n(inputs[input], count, Number{inputs[input][0]});
        }
    }
    Number* results = inputs[0];
    Apply<Number>(formula, {results, {inputs[0], inputs[1], inputs[2]}, count});
    Encoding encoding = {formula.conversion, formula.to};
    encoding.wrapsIntegers |= formula.to == formula.from[0] && !formula.relu;
    Encode(encoding, results, to, count);
}

/// Whether integers that become floats may do so before the operation, which is much quicker.
bool ConvertsFirst(const Formula& formula)
{
    const int bits = Bits(formula.from[0]);
    const bool roundsOnce =
        formula.to == DType::Fp32 && (formula.conversion.rounding == Rounding::NearestEven || WidensAway(formula));
    return IsFloat(formula.to) && (bits <= 16 || (bits == 32 && (roundsOnce || formula.op != VectorOp::Move)));
}

}  // namespace

void Compute(const Formula& formula, std::byte* to, const Inputs& from, int64_t count)
{
    const DType input = formula.from[0];
    if (formula.IsCopy()) {
        const int64_t bytes = count * DivideUp(Bits(input), 8);
        if (from[0] != nullptr) {
            std::memmove(to, from[0], bytes);
        } else {
            FillPattern(to, bytes, formula.scalar);
        }
    } else if (IsFloat(input) || ConvertsFirst(formula)) {
        ComputeFloats(formula, to, from, count);
    } else if (input == DType::Uint64) {
        ComputeIntegers<uint64_t>(formula, to, from, count);
    } else {
        ComputeIntegers<int64_t>(formula, to, from, count);
    }
}

}  // namespace cubelab::vector
