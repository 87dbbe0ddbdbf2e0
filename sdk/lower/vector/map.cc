// Lowers the arithmetic, the comparisons and Select.
#include "sdk/lower/vector/lowerings.h"
#include "sdk/lower/vector/vector_call.h"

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
    if (!IsShift(facts.shape)) {
        RequireOneType(*this, from.front(), from.back());
    }
    if (!Gives(facts, input, output)) {
        Fail(FindingKind::Unsupported, fmt::format("cannot give {} from {}", Name(output), Name(input)));
    }
    const isa::Lanes lanes = LanesOf(range, std::min(LanesPerRepeat(input), LanesPerRepeat(output)));
    Run(Specified(Mapping(lanes, Place(to, "a destination", lanes), from), facts));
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
    call.Map(facts, range, to, from);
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
    isa::Lanes lanes = call.LanesOf(range, LanesPerRepeat(type));
    if (!call.Arch().Has(Feature::WideVectorUnit)) {
        // It compares whole repeats, whatever the mask (documented).
        lanes = isa::Lanes::Repeated(lanes.perRepeat, lanes.Total() / lanes.perRepeat);
    }
    isa::VectorMap map = call.Mapping(lanes, PlaceBits(call, bits, lanes.perRepeat), std::array{a, b});
    map.op = Relation(mode);
    call.Run(map);
}

void VectorCall::Select(const LaneRange& range, const Argument& to, const Operand& bits, const Argument& a,
                        const Argument& b, SELMODE mode) const
{
    RequireType({types::FLOAT, types::NUMBER}, a.operand.type);
    RequireOneType(*this, a, b);
    RequireTensorFirst(*this, a);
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
}

void Select(const LaneRange& range, const Argument& to, const Operand& bits, const Argument& a, const Argument& b,
            SELMODE mode)
{
    CUBELAB_VECTOR_CALL("Select");
    call.Select(range, to, bits, a, b, mode);
}

}  // namespace cubelab::sdk::vector
