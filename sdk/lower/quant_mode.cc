#include "sdk/lower/quant_mode.h"

#include "model/rules/cube.h"

namespace cubelab::sdk {
namespace {

enum class Parameters : uint8_t { None, Scalar, PerColumn };

struct Mode {
    QuantMode_t value;
    const char* name;
    DType from;
    DType to;  // Int8 stands for both signs
    Parameters parameters;
    bool wide;  // needs Feature::WideQuantModes
};

#define CAST(mode, from, to) {mode, #mode, DType::from, DType::to, Parameters::None, false}
#define SCALED(mode, from, to, wide)                                            \
    {mode, #mode, DType::from, DType::to, Parameters::Scalar, wide},            \
    {                                                                           \
        V##mode, "V" #mode, DType::from, DType::to, Parameters::PerColumn, wide \
    }

constexpr Mode MODES[] = {
    CAST(NoQuant, Fp32, Fp32),
    CAST(NoQuant, Int32, Int32),
    CAST(F322F16, Fp32, Fp16),
    CAST(F322BF16, Fp32, Bf16),
    SCALED(DEQF16, Int32, Fp16, false),
    SCALED(QF322B8_PRE, Fp32, Int8, false),
    SCALED(REQ8, Int32, Int8, false),
    SCALED(QS322BF16_PRE, Int32, Bf16, true),
    SCALED(QF322F16_PRE, Fp32, Fp16, true),
    SCALED(QF322BF16_PRE, Fp32, Bf16, true),
    SCALED(QF322F32_PRE, Fp32, Fp32, true),
    SCALED(QF322FP8_PRE, Fp32, Fp8E4M3, true),
    SCALED(QF322HIF8_PRE, Fp32, HiFloat8, true),
    SCALED(QF322HIF8_PRE_HYBRID, Fp32, HiFloat8, true),
};

const Mode& FindMode(const Call& call, QuantMode_t value, DType from, DType to)
{
    const auto converts = [&](const Mode& mode) {
        return mode.from == from && mode.to == (to == DType::Uint8 ? DType::Int8 : to);
    };
    const Mode* found =
        std::ranges::find_if(MODES, [&](const Mode& mode) { return mode.value == value && converts(mode); });
    if (found == std::end(MODES)) {
        const Mode* given = std::ranges::find(MODES, value, &Mode::value);
        const Mode* right = std::ranges::find_if(MODES, converts);
        std::string message = fmt::format("cannot turn {} into {} with quantPre = {}", Name(from), Name(to),
                                          given == std::end(MODES) ? "an unknown mode" : given->name);
        if (right == std::end(MODES)) {
            call.Fail(FindingKind::Unsupported, std::move(message));
        }
        // The card goes on and stores bytes of another type. Here the mode that fits stands in.
        call.Complain(FindingKind::Unsupported, std::move(message),
                      fmt::format("set quantPre = QuantMode_t::{}", right->name));
        return *right;
    }
    return *found;
}

}  // namespace

bool TakesOneScale(QuantMode_t mode)
{
    const Mode* found = std::ranges::find(MODES, mode, &Mode::value);
    return found != std::end(MODES) && found->parameters == Parameters::Scalar;
}

std::optional<isa::Quantisation> QuantisationOf(const Call& call, QuantMode_t value, DType from, DType to,
                                                uint64_t scalar, const Operand* perColumn)
{
    const Mode& mode = FindMode(call, value, from, to);
    if (mode.wide) {
        call.Require(Feature::WideQuantModes, mode.name);
    }
    if (mode.parameters == Parameters::None) {
        return std::nullopt;
    }
    isa::Quantisation quantisation = {.scalar = scalar,
                                      .hasPreShift = call.Arch().Has(Feature::QuantPreShift),
                                      .hybrid = value == QF322HIF8_PRE_HYBRID || value == VQF322HIF8_PRE_HYBRID};
    if (mode.parameters == Parameters::PerColumn) {
        call.Expect(perColumn != nullptr, rules::SCALE_TABLE_IS_GIVEN, "uses {} without a tensor of parameters",
                    mode.name);
        const Operand table =
            perColumn != nullptr ? *perColumn : Operand{.space = Space::FixpipeBuffer, .type = DType::Uint64};
        quantisation.perColumn = call.Placed(table, "its quantisation parameters",
                                             table.space == Space::L1 ? Space::L1 : Space::FixpipeBuffer);
    }
    return quantisation;
}

}  // namespace cubelab::sdk
