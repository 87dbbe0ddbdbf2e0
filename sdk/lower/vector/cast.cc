#include "sdk/lower/vector/lowerings.h"

#include "model/execute/element.h"
#include "model/isa/leftovers.h"
#include "model/rules/vector.h"
#include "sdk/lower/vector/vector_call.h"

namespace cubelab::sdk::vector {
namespace {

using AscendC::RoundMode;
using enum DType;

/// The types that `from` can be cast to (documented).
Types CastsFrom(DType from)
{
    switch (from) {
        case Int4: return {{Fp16}, {Fp16, Bf16, Int16}};
        case Int8: return {{Fp16}, {Fp16, Int16, Int32}};
        case Uint8: return {{Fp16}, {Fp16, Uint16, Uint32}};
        case Int16: return {{Fp16, Fp32}, {Fp16, Fp32, Int4, Uint8, Int32, Uint32}};
        case Uint16: return {{}, {Uint8, Uint32}};
        case Int32: return {{Int16, Int64, Fp16, Fp32}, {Uint8, Int16, Uint16, Int64, Fp16, Fp32}};
        case Uint32: return {{}, {Uint8, Int16, Uint16}};
        case Int64: return {{Int32, Fp32}, {Int32, Fp32}};
        case Fp16:
            return {{Int4, Int8, Uint8, Int16, Int32, Fp32},
                    {Int4, Int8, Uint8, Int16, Int32, Fp32, Fp16, Bf16, HiFloat8}};
        case Bf16: return {{Int32, Fp32}, {Int32, Fp32, Fp16, Bf16, Fp4E2M1, Fp4E1M2, Fp8E8M0}};
        case Fp32:
            return {{Int16, Int32, Int64, Fp16, Bf16, Fp32},
                    {Int16, Int32, Int64, Fp16, Bf16, Fp32, HiFloat8, Fp8E4M3, Fp8E5M2}};
        case Fp8E4M3:
        case Fp8E5M2: return {{}, {Fp32}};
        case HiFloat8: return {{}, {Fp16, Fp32}};
        case Fp8E8M0:
        case Fp4E2M1:
        case Fp4E1M2: return {{}, {Bf16}};
        default: return {};
    }
}

const char* NameOf(RoundMode mode)
{
    constexpr std::array NAMES = {"NONE", "RINT", "FLOOR", "CEIL", "ROUND", "TRUNC", "ODD", "HYBRID"};
    return static_cast<size_t>(mode) < NAMES.size() ? NAMES[static_cast<size_t>(mode)] : "UNKNOWN";
}

bool TakesMode(DType from, DType to, RoundMode mode)
{
    switch (mode) {
        case RoundMode::CAST_NONE:
        case RoundMode::UNKNOWN: return true;
        case RoundMode::CAST_ODD: return from == Fp32 && to == Fp16;
        case RoundMode::CAST_HYBRID: return to == HiFloat8;
        default:
            return to == HiFloat8 ? mode == RoundMode::CAST_ROUND
                                  : (to != Fp8E4M3 && to != Fp8E5M2) || mode == RoundMode::CAST_RINT;
    }
}

/// Whether either architecture's table for the memory-based Cast has this pair with CAST_NONE. That of dav-3510
/// has fewer, but the vendor's samples use dav-2201's there too (observed).
bool TakesNoMode(DType from, DType to)
{
    switch (from) {
        case Fp32: return to == Fp16;
        case Fp16: return to == Fp32 || (Bits(to) <= 8 && to != HiFloat8);
        case Bf16: return to == Fp32 || to == Fp8E8M0;
        default: return from != Int64 || !IsFloat(to);
    }
}

void CheckMode(const VectorCall& call, DType from, DType to, RoundMode mode)
{
    const bool isExact = IsFloat(to) ? Bits(to) > Bits(from) : !IsFloat(from);
    const bool isNone = mode == RoundMode::CAST_NONE;
    call.Expect(isNone ? TakesNoMode(from, to) : !isExact,
                isNone ? rules::CAST_NAMES_A_ROUNDING : rules::EXACT_CAST_TAKES_NONE, "casts {} to {} with CAST_{}",
                Name(from), Name(to), NameOf(mode));
}

void CheckPairs(const VectorCall& call, const isa::Lanes& lanes)
{
    constexpr uint64_t EVEN_LANES = 0x5555555555555555;
    const isa::LaneMask inRepeat = isa::FirstLanes(lanes.perRepeat);
    const auto unpaired = [&](int word) { return (lanes.mask[word] ^ lanes.mask[word] >> 1) & inRepeat[word]; };
    call.Expect(lanes.Total() % 2 == 0 && ((unpaired(0) | unpaired(1)) & EVEN_LANES) == 0,
                rules::NIBBLES_COME_IN_PAIRS);
}

void ScaleByRegister(const VectorCall& call, isa::VectorMap& map)
{
    if (!call.Regs().dequantScale) {
        call.Complain(FindingKind::State, "goes from int32_t to half, which multiplies by a scale that was never set",
                      "call SetDeqScale first, with half(1) for a plain cast");
    }
    map.scalar = call.Regs().dequantScale.value_or(0);
    map.scalarType = Fp16;
}

/// dav-2201's AddDeqRelu keeps a value of `type` for each lane in its source (observed).
void SpoilSource(const VectorCall& call, const isa::VectorMap& map, const isa::LaneOperand& source, DType type)
{
    const int64_t lanes = map.lanes.Total();
    const int64_t bytes = BytesOf(type, lanes);
    const int64_t to = map.to.start.address;
    const bool holdsResult = to < source.start.address + bytes && source.start.address < to + BytesOf(Fp16, lanes);
    if (map.lanes.IsUnmasked() && map.to.IsContiguous(map.lanes) && source.IsContiguous(map.lanes) && !holdsResult) {
        call.Issue(isa::Barrier{}, Pipe::V);
        call.Issue(isa::Discard({source.start, bytes}, call.Site()), Pipe::V);
    }
}

constexpr int SIGNED_BIT = 46;

uint64_t RequantisationWord(const Call& call, float scale, int16_t offset, bool isSigned)
{
    call.Expect(offset >= -256 && offset <= 255, rules::OFFSET_HAS_9_BITS, "has offset = {}", offset);
    return std::bit_cast<uint32_t>(scale) | (static_cast<uint64_t>(offset) & 0x1ff) << 37 |
           uint64_t{isSigned} << SIGNED_BIT;
}

/// Makes the map's second input what SetDeqScale has left. False if it has left nothing of that kind.
bool Requantise(const VectorCall& call, isa::VectorMap& map, bool usesTable)
{
    const auto* word = std::get_if<uint64_t>(&call.Regs().requantisation);
    const auto* table = std::get_if<Operand>(&call.Regs().requantisation);
    if (usesTable ? table == nullptr : word == nullptr) {
        call.Complain(FindingKind::State,
                      fmt::format("has isVecDeq = {}, and its {} never set", usesTable,
                                  usesTable ? "table of scales was" : "scale and offset were"),
                      usesTable ? "call SetDeqScale(table, info) first, or make isVecDeq false"
                                : "call SetDeqScale(scale, offset, signMode) first, or make isVecDeq true");
        return false;
    }
    map.op = isa::VectorOp::Requantise;
    map.conversion.wrapsIntegers = true;
    if (usesTable) {
        map.from[1] = isa::LaneOperand::Blocks(*table, 0, 0);
        map.from[1]->lanesPerBlock = AscendC::VDEQ_TENSOR_SIZE;
    } else {
        call.Expect((*word >> SIGNED_BIT != 0) == (map.to.start.type == Int8), rules::SIGN_MODE_MATCHES);
        map.scalar = *word;
        map.scalarType = Uint64;
    }
    return true;
}

}  // namespace

std::optional<isa::Conversion> VectorCall::ConversionOf(DType from, DType to, RoundMode mode) const
{
    const auto has = [&](const Architecture& arch) { return In(arch, CastsFrom(from)).Has(to); };
    if (from == Fp64 || to == Fp64) {
        NotModelled("double on the vector unit");
    }
    if (!has(Arch())) {
        Lacks(fmt::format("a cast from {} to {}", Name(from), Name(to)), has);
    }
    if (!TakesMode(from, to, mode)) {
        Complain(FindingKind::Unsupported,
                 fmt::format("cannot round {} to {} with CAST_{}", Name(from), Name(to), NameOf(mode)));
        return std::nullopt;
    }
    // CTRL bit 48 governs the narrower floats; float itself never saturates (documented).
    isa::Conversion conversion = {.saturatesFloats = Regs().saturateFloats, .isHybrid = mode == RoundMode::CAST_HYBRID};
    switch (mode) {
        case RoundMode::CAST_FLOOR: conversion.rounding = Rounding::Down; break;
        case RoundMode::CAST_CEIL: conversion.rounding = Rounding::Up; break;
        case RoundMode::CAST_ROUND: conversion.rounding = Rounding::NearestAway; break;
        case RoundMode::CAST_TRUNC: conversion.rounding = Rounding::TowardZero; break;
        case RoundMode::CAST_ODD: conversion.rounding = Rounding::Odd; break;
        default: conversion.rounding = to == HiFloat8 ? Rounding::NearestAway : Rounding::NearestEven;
    }
    return conversion;
}

void Cast(const char* api, const LaneRange& range, const Argument& to, const Argument& from, RoundMode mode)
{
    CUBELAB_VECTOR_CALL(api);
    const DType input = from.operand.type;
    const DType output = to.operand.type;
    const bool dequantises = input == Int32 && output == Fp16;
    const auto conversion = call.ConversionOf(input, output, dequantises ? RoundMode::CAST_NONE : mode);
    if (!conversion) {
        return;
    }
    CheckMode(call, input, output, mode);
    const isa::Lanes lanes = call.LanesOf(range, std::min(LanesPerRepeat(input), LanesPerRepeat(output)));
    if (input == Int4 || output == Int4) {
        CheckPairs(call, lanes);
    }
    isa::VectorMap map = call.Mapping(lanes, call.Place(to, "a destination", lanes), {&from, 1});
    map.conversion = *conversion;
    if (dequantises) {
        map.op = isa::VectorOp::Mul;
        ScaleByRegister(call, map);
    } else if (input == output) {
        map.op = isa::VectorOp::Round;
        map.cycles = call.CyclesOf(types::ROUNDER, input);
    }
    call.RunChecked(map);
}

void CastDequant(const char* api, const LaneRange& range, const Argument& to, const Argument& from, bool usesTable,
                 bool fillsUpperHalves)
{
    CUBELAB_VECTOR_CALL(api);
    const DType input = from.operand.type;
    const DType output = to.operand.type;
    if (input == Int32 ? output != Fp16 : input != Int16 || !types::INT8.Has(output)) {
        call.Fail(FindingKind::Unsupported, fmt::format("cannot give {} from {}", Name(output), Name(input)));
    }
    const isa::Lanes lanes = call.LanesOf(range, LanesPerRepeat(input));
    isa::VectorMap map = call.Mapping(lanes, call.Place(to, "a destination", lanes), {&from, 1});
    if (input == Int32) {
        map.op = isa::VectorOp::Mul;
        ScaleByRegister(call, map);
        return call.RunChecked(map);
    }
    map.to.lanesPerBlock = C0(input);
    map.to.start = map.to.start + (fillsUpperHalves ? BLOCK_BYTES / 2 : 0);
    if (to.kind == Argument::Kind::Packed) {
        map.to.repeatStride = isa::REPEAT_BYTES;
    }
    if (Requantise(call, map, usesTable)) {
        call.RunChecked(map);
    }
}

void AddDequantRelu(const char* api, const LaneRange& range, const Argument& to, const Argument& a, const Argument& b)
{
    CUBELAB_VECTOR_CALL(api);
    if (to.operand.type != Fp16 || a.operand.type != Int32) {
        call.Fail(FindingKind::Unsupported,
                  fmt::format("cannot give {} from {}", Name(to.operand.type), Name(a.operand.type)));
    }
    const isa::Lanes lanes = call.LanesOf(range, LanesPerRepeat(Int32));
    isa::VectorMap map = call.Mapping(lanes, call.Place(to, "a destination", lanes), std::array{a, b});
    for (auto& source : std::span(map.from).first(2)) {
        source.value().start.type = Fp32;  // as ScaledSum takes them
    }
    map.op = isa::VectorOp::ScaledSum;
    map.relu = true;
    map.cycles = 8;  // it is that many instructions on the card (observed)
    ScaleByRegister(call, map);
    const bool worksInUb = !call.Arch().Has(Feature::WideVectorUnit) && !lanes.Empty();
    if (worksInUb) {
        call.SpoilReservedUb(BytesOf(Int32, lanes.Total()));
    }
    call.RunChecked(map);
    if (worksInUb) {
        SpoilSource(call, map, map.from[0].value(), Fp32);
        SpoilSource(call, map, map.from[1].value(), Fp16);
    }
}

void SetRequantisation(float scale, int16_t offset, bool isSigned)
{
    const Call call = CUBELAB_CALL("SetDeqScale");
    call.Regs().requantisation = RequantisationWord(call, scale, offset, isSigned);
}

void SetRequantisationTable(const Operand& table, const AscendC::VdeqInfo& info)
{
    CUBELAB_VECTOR_CALL("SetDeqScale");
    call.RequireType({types::INT64}, table.type);
    const Operand placed = call.PlacedInUb(table, "its table");
    std::byte* words = call.Touch(placed, BytesOf(Uint64, AscendC::VDEQ_TENSOR_SIZE), true);
    for (int lane = 0; lane < AscendC::VDEQ_TENSOR_SIZE; ++lane) {
        StoreElement(words + BytesOf(Uint64, lane),
                     RequantisationWord(call, info.vdeqScale[lane], info.vdeqOffset[lane], info.vdeqSignMode[lane]));
    }
    call.Regs().requantisation = placed;
}

void SetDequantScale(uint16_t halfBits) { CUBELAB_CALL("SetDeqScale").Regs().dequantScale = halfBits; }

}  // namespace cubelab::sdk::vector
