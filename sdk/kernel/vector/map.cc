// Lowers the arithmetic, the comparisons and Select.
#include "sdk/kernel/vector/absent.h"
#include "sdk/kernel/vector/compare.h"
#include "sdk/kernel/vector/vector_call.h"

namespace cubelab::sdk::vector {
namespace {

using AscendC::CMPMODE;
using AscendC::SELMODE;
using isa::VectorOp;

bool Gives(const Function& function, DType from, DType to)
{
    if ((function.traits & Function::NARROWS) != 0) {
        return 2 * Bits(to) == Bits(from) && (IsFloat(to) || from != DType::Fp32) && !IsSmallFloat(to);
    }
    return to == from || ((function.traits & Function::MAY_WIDEN) != 0 && from == DType::Fp16 && to == DType::Fp32);
}

void RequireOneType(const VectorCall& call, const Argument& a, const Argument& b)
{
    if (a.operand.type != b.operand.type) {
        call.Fail(FindingKind::Unsupported,
                  fmt::format("has sources of {} and of {}", Name(a.operand.type), Name(b.operand.type)),
                  "Cast one of them");
    }
}

isa::LaneOperand PlaceBits(const VectorCall& call, const Operand& bits, int64_t lanesPerRepeat)
{
    return isa::LaneOperand::OneBitEach(call.PlacedInUb(bits, "its bits"), lanesPerRepeat / 8);
}

}  // namespace

void Map(const Function& function, const Extent& extent, const Argument& to, std::initializer_list<Argument> from)
{
    CUBELAB_VECTOR_CALL(function.name);
    const DType input = from.begin()->operand.type;
    const DType output = to.operand.type;
    call.RequireType(function.types, input);
    if (function.op != VectorOp::ShiftLeft && function.op != VectorOp::ShiftRight) {
        RequireOneType(call, *from.begin(), *std::rbegin(from));
    }
    if (!Gives(function, input, output)) {
        call.Fail(FindingKind::Unsupported, fmt::format("cannot give {} from {}", Name(output), Name(input)));
    }
    const isa::Lanes lanes = call.LanesOf(extent, std::min(LanesPerRepeat(input), LanesPerRepeat(output)));
    isa::VectorMap map = call.Mapping(lanes, call.Place(to, "a destination", lanes), from);
    call.Specify(map, function);
    // dav-2201 has the product as a stage of its own (documented). Axpy on bf16 is a Mul and an Add everywhere.
    if (map.op == VectorOp::MulAdd &&
        (!call.Arch().Has(Feature::FusedMulAdd) || (input == DType::Bf16 && !map.from[1]))) {
        map.op = VectorOp::MulThenAdd;
    }
    if ((function.traits & Function::ADDS_TO_DST) != 0) {
        map.from[2] = map.to;
    } else if ((function.traits & Function::SCALES_DST) != 0) {
        map.from[2] = std::exchange(map.from[1], map.to);
    }
    if (map.op == VectorOp::Not) {
        map.to.start.type = map.from[0]->start.type = UnsignedLike(input);
    } else if (Bits(output) == 4 && extent.isCount && from.begin()->kind != Argument::Kind::Packed) {
        // A value of such a type is a byte, whose two elements may differ.
        Argument bytes = to;
        Argument pair = *from.begin();
        bytes.operand.type = pair.operand.type = DType::Uint8;
        const isa::Lanes pairs = isa::Lanes::Counted(isa::REPEAT_BYTES, DivideUp(lanes.Total(), 2));
        map = call.Mapping(pairs, call.Place(bytes, "a destination", pairs), {&pair, 1});
    }
    call.Run(map);
}

void RefuseAbsent(const char* api)
{
    CUBELAB_VECTOR_CALL(api);
    call.Lacks("this vector operation", [](const Architecture& arch) { return arch.Has(Feature::WideVectorUnit); });
}

void Relate(const char* api, const Extent& extent, const Operand& bits, const Argument& a, const Argument& b,
            CMPMODE mode)
{
    using namespace types;
    CUBELAB_VECTOR_CALL(api);
    const DType type = a.operand.type;
    call.RequireType({mode == CMPMODE::EQ ? FLOAT | EnumSet{D::Int32} : FLOAT, NUMBER}, type);
    RequireOneType(call, a, b);
    isa::Lanes lanes = call.LanesOf(extent, LanesPerRepeat(type));
    if (!call.Arch().Has(Feature::WideVectorUnit)) {
        // It compares whole repeats, whatever the mask (documented).
        lanes = isa::Lanes::Repeated(lanes.perRepeat, lanes.Total() / lanes.perRepeat);
    }
    isa::VectorMap map = call.Mapping(lanes, PlaceBits(call, bits, lanes.perRepeat), std::array{a, b});
    map.op = Relation(mode);
    call.Run(map);
}

void Choose(const Extent& extent, const Argument& to, const Operand& bits, const Argument& a, const Argument& b,
            SELMODE mode)
{
    CUBELAB_VECTOR_CALL("Select");
    call.RequireType({types::FLOAT, types::NUMBER}, a.operand.type);
    RequireOneType(call, a, b);
    Argument other = b;
    if (mode == SELMODE::VSEL_TENSOR_SCALAR_MODE && b.kind != Argument::Kind::Scalar) {
        other.kind = Argument::Kind::FirstElement;
    }
    const isa::Lanes lanes = call.LanesOf(extent, LanesPerRepeat(a.operand.type));
    isa::VectorMap map = call.Mapping(lanes, call.Place(to, "a destination", lanes), std::array{a, other});
    map.op = VectorOp::Select;
    map.from[2] = PlaceBits(call, bits, mode == SELMODE::VSEL_CMPMASK_SPR ? 0 : lanes.perRepeat);
    // Selecting moves bits, those of a NaN too.
    map.scalarType = map.to.start.type = map.from[0]->start.type = UnsignedLike(a.operand.type);
    if (map.from[1]) {
        map.from[1]->start.type = map.scalarType;
    }
    call.Run(map);
}

}  // namespace cubelab::sdk::vector
