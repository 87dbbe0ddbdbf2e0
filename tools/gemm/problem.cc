#include "tools/gemm/problem.h"

#include <algorithm>

#include "model/chip/hardware.h"
#include "tools/data/mx.h"
#include "tools/data/refuse.h"

namespace cubelab::gemm {
namespace {

using data::Format;
using data::Refuse;

constexpr int64_t LONGEST_AXIS = INT32_MAX;

bool IsOneOf(DType type, std::initializer_list<DType> types) { return std::ranges::count(types, type) > 0; }

bool CanMultiply(const Problem& problem)
{
    using enum DType;
    const DType a = problem.typeA.stored;
    const DType b = problem.typeB.stored;
    if (problem.typeA.scaled != problem.typeB.scaled) {
        return false;
    }
    if (IsOneOf(a, {Fp8E4M3, Fp8E5M2})) {
        return IsOneOf(b, {Fp8E4M3, Fp8E5M2}) || (b == Fp4E2M1 && problem.IsMx());
    }
    if (IsOneOf(a, {Fp4E2M1, Fp4E1M2})) {
        return IsOneOf(b, {Fp4E2M1, Fp4E1M2}) && problem.IsMx();
    }
    return (a == Int8 && b == Int4) ||
           (problem.typeA == problem.typeB && IsOneOf(a, {Fp16, Bf16, Fp32, Int8, Int4, HiFloat8}));
}

void RequireTypes(const Problem& problem)
{
    using enum DType;
    if (!CanMultiply(problem)) {
        Refuse(
            "the cube does not multiply {} by {}; it takes fp16, bf16, fp32, hf32, int8, int4, fp8_e4m3, fp8_e5m2, "
            "hif8, "
            "mxfp8 and mxfp4, each by its own kind, and also int8 by int4 and mxfp8 by mxfp4",
            problem.typeA.name, problem.typeB.name);
    }
    const bool scaled = problem.dequant != Dequant::None;
    if (scaled && (problem.IsMx() || Bits(problem.typeA.stored) > 8)) {
        Refuse("--dequant is for integers, fp8 and hif8, not for {}", problem.typeA.name);
    }
    const bool fits = IsOneOf(problem.typeC, {Fp16, Bf16, Fp32}) ||
                      (problem.SumsIntegers() && problem.typeC == (scaled ? Int8 : Int32));
    if (!fits) {
        Refuse("a {}product of {} cannot be stored as {}; --out-dtype takes fp16, bf16, fp32{}",
               scaled ? "scaled " : "", problem.typeA.name, data::NameOf(problem.typeC),
               !problem.SumsIntegers() ? ""
               : scaled                ? ", int8"
                                       : ", int8, int32");
    }
    if (problem.bias && problem.Has(EpilogueStep::Bias)) {
        Refuse("there is one bias: the cube adds it with --bias, or the vector cores with --epilogue bias");
    }
}

void RequireGroups(const Problem& problem)
{
    const bool alongM = problem.groupAxis == GroupAxis::M;
    int64_t total = 0;
    for (const int64_t size : problem.groupSizes) {
        total += std::min(size, LONGEST_AXIS + 1);
    }
    if (total != (alongM ? problem.m : problem.k)) {
        Refuse("the groups add up to {}, but {} is {}", total, alongM ? "M" : "K", alongM ? problem.m : problem.k);
    }
    if (problem.batch != 1 || problem.broadcast != Broadcast::None) {
        Refuse("groups and batches exclude each other");
    }
}

Format ExponentFormat(const Problem& problem, data::Operand operand)
{
    const bool ofA = operand == data::Operand::A;
    Format format = data::ScaleFormat(*problem.FormatOf(ofA ? Input::A : Input::B), operand);
    if (problem.groupAxis == GroupAxis::K) {
        // Each group starts a pair of its own.
        (ofA ? format.extent.columns : format.extent.rows) = 2 * (problem.k / (2 * data::MX_GROUP) + problem.Parts());
    }
    return format;
}

}  // namespace

std::string_view Name(Input input)
{
    constexpr std::string_view NAMES[] = {"a", "b", "bias", "scale_a", "scale_b", "addend"};
    return NAMES[static_cast<int>(input)];
}

bool Problem::Has(EpilogueStep step) const { return std::ranges::count(epilogue, step) > 0; }

std::optional<Format> Problem::FormatOf(Input input) const
{
    const auto when = [](bool has, const Format& format) { return has ? std::optional(format) : std::nullopt; };
    const int64_t groups = groupAxis == GroupAxis::None ? 1 : Parts();
    switch (input) {
        case Input::A: return Format{typeA.stored, {m, k, broadcast == Broadcast::A ? 1 : batch}, layoutA};
        case Input::B:
            return Format{typeB.stored,
                          {k, n, broadcast == Broadcast::B || groupAxis == GroupAxis::K ? 1 : Parts()},
                          layoutB,
                          WidensB() ? C0(typeA.stored) : 0};
        case Input::Bias:
            return when(bias || Has(EpilogueStep::Bias),
                        {bias && SumsIntegers() ? DType::Int32 : DType::Fp32, {groups, n}});
        case Input::ScaleA:
            return IsMx() ? ExponentFormat(*this, data::Operand::A)
                          : when(dequant == Dequant::Token, {DType::Fp32, {batch, m}});
        case Input::ScaleB:
            return IsMx()
                       ? ExponentFormat(*this, data::Operand::B)
                       : when(dequant != Dequant::None,
                              {DType::Fp32, dequant == Dequant::Tensor ? data::Extent{1, 1} : data::Extent{groups, n}});
        case Input::Addend: return when(Has(EpilogueStep::Add), {DType::Fp32, ResultFormat().extent});
    }
    return std::nullopt;
}

Format Problem::ResultFormat() const
{
    // int32 keeps the fractals of L0C.
    return {typeC, {m, n, groupAxis == GroupAxis::M ? 1 : Parts()}, layoutC, typeC == DType::Int32 ? FRACTAL_ROWS : 0};
}

void RequireMeaningful(const Problem& problem)
{
    for (const int64_t size : {problem.m, problem.n, problem.k, problem.batch}) {
        if (size < 0 || size > LONGEST_AXIS) {
            Refuse("M, N, K and the batch count must be from 0 to {}, not {}", LONGEST_AXIS, size);
        }
    }
    RequireTypes(problem);
    if (problem.groupAxis != GroupAxis::None) {
        RequireGroups(problem);
    }
    for (const Format& format : {*problem.FormatOf(Input::A), *problem.FormatOf(Input::B), problem.ResultFormat()}) {
        if (format.layout > data::Layout::Nn) {
            Refuse("{} is a layout for MX scales, which follow their operand's", Name(format.layout));
        }
        format.Bytes();
    }
}

std::string ToString(const Problem& problem)
{
    std::string text = fmt::format("{}x{}x{}, {} {} x {} {} -> {} {}", problem.m, problem.n, problem.k,
                                   problem.typeA.name, Name(problem.layoutA), problem.typeB.name, Name(problem.layoutB),
                                   data::NameOf(problem.typeC), Name(problem.layoutC));
    if (problem.groupAxis != GroupAxis::None) {
        text += fmt::format(", {} groups along {}", problem.Parts(), problem.groupAxis == GroupAxis::M ? "M" : "K");
    } else if (problem.batch != 1) {
        text += fmt::format(", {} batches", problem.batch);
    }
    text += problem.bias ? ", bias" : "";
    if (problem.dequant != Dequant::None) {
        text += fmt::format(", scaled per {}", DEQUANT_NAMES[static_cast<int>(problem.dequant)]);
    }
    for (const EpilogueStep step : problem.epilogue) {
        text += fmt::format(", {}", STEP_NAMES[static_cast<int>(step)]);
    }
    return text;
}

}  // namespace cubelab::gemm
