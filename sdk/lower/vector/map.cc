// Lowers the arithmetic, the comparisons and Select.
#include "model/rules/vector.h"
#include "sdk/lower/vector/lowerings.h"
#include "sdk/lower/vector/overlap.h"

namespace cubelab::sdk::vector {
namespace {

using AscendC::CMPMODE;
using AscendC::SELMODE;
using isa::VectorOp;

bool Gives(const isa::VectorCallFacts& facts, DType from, DType to)
{
    if (facts.Has(types::NARROWS)) {
        return 2 * Bits(to) == Bits(from) && (IsFloat(to) || from != DType::Fp32) && !IsSmallFloat(to);
    }
    return to == from || (facts.Has(types::MAY_WIDEN) && from == DType::Fp16 && to == DType::Fp32);
}

/// Keeps the bits as they are, those of a NaN too.
void TakeAsUnsigned(isa::VectorMap& map)
{
    map.scalarType = map.to.start.type = UnsignedLike(map.to.start.type);
    for (auto* input : {&map.from[0], &map.from[1]}) {
        if (*input) {
            (*input)->start.type = map.scalarType;
        }
    }
}

void RequireOneType(const VectorCall& call, const Argument& a, const Argument& b)
{
    if (a.operand.type != b.operand.type) {
        call.Fail(FindingKind::Unsupported,
                  fmt::format("has sources of {} and of {}", Name(a.operand.type), Name(b.operand.type)),
                  "Cast one of them");
    }
}

bool IsScalar(const Argument& source)
{
    return source.kind == Argument::Kind::Scalar || source.kind == Argument::Kind::FirstElement;
}

void RequireTensorFirst(const VectorCall& call, const Argument& first)
{
    if (IsScalar(first)) {
        call.Require(Feature::WideVectorUnit, "a scalar as its first source");
    }
}

void CheckShift(const VectorCall& call, const isa::VectorCallFacts& facts, DType type, const Argument& by)
{
    if (call.Arch().Has(Feature::WideVectorUnit)) {
        call.Expect(facts.op != VectorOp::ShiftRightRounded, rules::SHIFT_DOES_NOT_ROUND);
        return;
    }
    const int64_t bits = static_cast<int64_t>(by.scalar) >> (64 - Bits(type));
    call.Expect(bits >= 0 && bits <= Bits(type), rules::SHIFT_FITS, "shifts {} by {}", Name(type), bits);
}

/// dav-2201's And and Or take a count of 32-bit integers for one of 16-bit integers (documented).
bool TakesHalfWords(const VectorCall& call, const Arithmetic& arithmetic, const LaneRange& range, DType type)
{
    return (arithmetic.row == isa::VectorRow::And || arithmetic.row == isa::VectorRow::Or) && range.isCount &&
           types::INT32.Has(type) && !call.Arch().Has(Feature::WideVectorUnit);
}

isa::LaneOperand PlaceBits(const VectorCall& call, const Operand& bits, int64_t lanesPerRepeat)
{
    return isa::LaneOperand::OneBitEach(call.PlacedInUb(bits, "its bits"), lanesPerRepeat / 8);
}

}  // namespace

void VectorCall::Map(const isa::VectorCallFacts& facts, const LaneRange& range, const Argument& to,
                     std::span<const Argument> from) const
{
    const DType input = from.front().operand.type;
    const DType output = to.operand.type;
    const bool endsInScalar = from.back().kind == Argument::Kind::Scalar;
    // Only the wide unit shifts by a tensor.
    RequireType(IsShift(facts.shape) && !endsInScalar ? Types{{}, facts.inMemory.wide} : facts.inMemory, input);
    ExpectCountFor(input, range);
    if (IsShift(facts.shape)) {
        CheckShift(*this, facts, input, from.back());
    } else {
        RequireOneType(*this, from.front(), from.back());
    }
    Expect(from.size() == 1 || !IsScalar(from.front()) || !IsScalar(from.back()), rules::ONE_SOURCE_IS_A_TENSOR);
    if (!Gives(facts, input, output)) {
        Fail(FindingKind::Unsupported, fmt::format("cannot give {} from {}", Name(output), Name(input)));
    }
    const isa::Lanes lanes = LanesOf(range, std::min(LanesPerRepeat(input), LanesPerRepeat(output)));
    isa::VectorMap map = Mapping(lanes, Place(to, "a destination", lanes), from);
    Run(Specified(map, facts));
    map.op = facts.op;
    map.relu = facts.Has(types::RELU);
    CheckOverlap(*this, map, Bits(output) > Bits(input) ? rules::WIDENED_SUM_LIES_APART : rules::OVERLAPS_WHOLLY);
}

isa::VectorMap VectorCall::Specified(isa::VectorMap map, const isa::VectorCallFacts& facts) const
{
    const DType input = map.GetFormula().from[0];
    Specify(map, facts, input, map.to.start.type);
    // dav-2201 has the product as a stage of its own (documented). Axpy on bf16 is a Mul and an Add everywhere.
    if (facts.op == VectorOp::MulAdd && (!Arch().Has(Feature::FusedMulAdd) || (input == DType::Bf16 && !map.from[1]))) {
        map.op = VectorOp::MulThenAdd;
    }
    if (facts.Has(types::ADDS_TO_DST)) {
        map.from[2] = map.to;
    } else if (facts.Has(types::SCALES_DST)) {
        map.from[2] = std::exchange(map.from[1], map.to);
    } else if (facts.Has(types::ON_BITS)) {
        TakeAsUnsigned(map);
    }
    return map;
}

void Map(const Arithmetic& arithmetic, const LaneRange& range, const Argument& to, std::initializer_list<Argument> from)
{
    const isa::VectorCallFacts facts = FactsOf(arithmetic);
    CUBELAB_VECTOR_CALL(facts.name);
    if (!TakesHalfWords(call, arithmetic, range, to.operand.type)) {
        return call.Map(facts, range, to, from);
    }
    call.Expect(false, rules::LOGIC_ON_16_BITS, "is given {}, and computes half of the {} elements",
                Name(to.operand.type), range.mask.low);
    std::array halves = {to, *from.begin(), *std::rbegin(from)};
    for (Argument& argument : halves) {
        argument.operand.type = DType::Uint16;
    }
    call.Map(facts, range, halves[0], std::span(halves).subspan(1));
}

void RefuseAbsent(const char* api)
{
    CUBELAB_VECTOR_CALL(api);
    call.Lacks("this vector operation", [](const Architecture& arch) { return arch.Has(Feature::WideVectorUnit); });
}

void RefuseOlder(const char* api)
{
    CUBELAB_VECTOR_CALL(api);
    call.Lacks("a vector operation of older chips", [](const Architecture&) { return false; });
}

void MultiplyLong(const Operand& low, const Operand& high, const Operand& a, const Operand& b, int64_t count)
{
    CUBELAB_VECTOR_CALL("Mull");
    constexpr auto PACKED = Argument::Kind::Packed;
    const auto isSource = [&](const Operand& to) { return to.address == a.address || to.address == b.address; };
    if (isSource(low) && isSource(high)) {
        call.NotModelled("its sources as both of its destinations");
    }
    for (const bool isHigh : {isSource(low), !isSource(low)}) {
        call.Map({"Mull", isHigh ? VectorOp::HighProduct : VectorOp::Mul, {{}, types::INT32}}, Count(count),
                 {isHigh ? high : low, PACKED}, std::array{Argument{a, PACKED}, Argument{b, PACKED}});
    }
}

void Compare(const char* api, const LaneRange& range, const Operand& bits, const Argument& a, const Argument& b,
             CMPMODE mode)
{
    using namespace types;
    CUBELAB_VECTOR_CALL(api);
    const DType type = a.operand.type;
    call.RequireType({mode == CMPMODE::EQ ? FLOAT | EnumSet{D::Int32} : FLOAT, NUMBER}, type);
    RequireOneType(call, a, b);
    RequireTensorFirst(call, a);
    call.ExpectCountFor(type, range);
    const bool isWide = call.Arch().Has(Feature::WideVectorUnit);
    const bool ignoresMask = !isWide && !range.setsMask && !call.Regs().vectorMaskCounts;
    isa::Lanes lanes = ignoresMask
                           ? isa::Lanes::Repeated(LanesPerRepeat(type), call.Field("repeatTime", range.repeats, 8))
                           : call.LanesOf(range, LanesPerRepeat(type));
    call.Expect(!range.isCount || lanes.Total() % lanes.perRepeat == 0,
                isWide ? rules::COMPARED_COUNT_IS_ROUND : rules::COMPARES_WHOLE_REPEATS,
                "has count = {} for repeats of {} elements", lanes.Total(), lanes.perRepeat);
    if (!isWide) {
        // It compares whole repeats, whatever the mask (documented).
        lanes = isa::Lanes::Repeated(lanes.perRepeat, lanes.Total() / lanes.perRepeat);
    }
    isa::VectorMap map = call.Mapping(lanes, PlaceBits(call, bits, lanes.perRepeat), std::array{a, b});
    map.op = Relation(mode);
    call.RunChecked(map);
}

void VectorCall::Select(const LaneRange& range, const Argument& to, const Operand& bits, const Argument& a,
                        const Argument& b, SELMODE mode) const
{
    RequireType({types::FLOAT, types::NUMBER}, a.operand.type);
    RequireOneType(*this, a, b);
    RequireTensorFirst(*this, a);
    ExpectCountFor(a.operand.type, range);
    Expect(!IsScalar(a) || !IsScalar(b), rules::ONE_SOURCE_IS_A_TENSOR);
    if (to.operand.type != a.operand.type) {
        Fail(FindingKind::Unsupported,
             fmt::format("cannot give {} from {}", Name(to.operand.type), Name(a.operand.type)));
    }
    Argument other = b;
    if (mode == SELMODE::VSEL_TENSOR_SCALAR_MODE && !IsScalar(a) && !IsScalar(b)) {
        other.kind = Argument::Kind::FirstElement;
    }
    const isa::Lanes lanes = LanesOf(range, LanesPerRepeat(a.operand.type));
    isa::VectorMap map = Mapping(lanes, Place(to, "a destination", lanes), std::array{a, other});
    map.op = VectorOp::Select;
    map.from[2] = PlaceBits(*this, bits, mode == SELMODE::VSEL_CMPMASK_SPR ? 0 : lanes.perRepeat);
    TakeAsUnsigned(map);
    Run(map);
    if (mode == SELMODE::VSEL_CMPMASK_SPR) {
        map.from[2].reset();  // the card has read them before it starts
    }
    CheckOverlap(*this, map, rules::OVERLAPS_WHOLLY);
}

void Select(const LaneRange& range, const Argument& to, const Operand& bits, const Argument& a, const Argument& b,
            SELMODE mode)
{
    CUBELAB_VECTOR_CALL("Select");
    // The vendor's call sets the mask whatever isSetMask says (observed).
    call.Expect(range.setsMask || range.mask.low != 0 || range.mask.high != 0, rules::SELECT_SETS_ITS_MASK,
                "has mask = 0, and selects nothing");
    if (!call.Arch().Has(Feature::WideVectorUnit)) {
        call.PrepareSelect(bits, b, mode);
    }
    call.Select({range.mask, range.repeats, true, range.isCount}, to, bits, a, b, mode);
}

}  // namespace cubelab::sdk::vector
