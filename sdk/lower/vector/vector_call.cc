#include "sdk/lower/vector/vector_call.h"

#include "sdk/lower/vector/lowerings.h"

namespace cubelab::sdk::vector {
namespace {

/// The documents keep this one from programs.
constexpr int SYSTEM_EVENT = isa::Event::IDS - 1;

isa::LaneMask MaskRegister(const Mask& mask, bool isCount)
{
    return mask.isBitwise || isCount ? isa::LaneMask{mask.low, mask.high} : isa::FirstLanes(mask.low);
}

}  // namespace

void VectorCall::RequireType(const Types& types, DType type) const
{
    const auto has = [&](const Architecture& arch) { return In(arch, types).Has(type); };
    if (!has(Arch())) {
        Lacks(fmt::format("this vector operation on {}", Name(type)), has);
    }
}

Operand VectorCall::PlacedInUb(const Operand& given, const char* role, int64_t alignment) const
{
    const Operand operand = Placed(given, role, Space::UB);
    if (operand.address % alignment != 0) {
        Fail(FindingKind::Alignment,
             fmt::format("has {} at UB {:#x}, which is not a multiple of {} bytes", role, operand.address, alignment),
             "start at the aligned address before it, and leave out the leading lanes with a bitwise mask");
    }
    return operand;
}

isa::Lanes VectorCall::LanesOf(const LaneRange& range, int64_t perRepeat, int repeatBits) const
{
    const auto counted = [&](uint64_t count) {
        // No buffer holds so many, and the counts of lanes must not overflow before their bounds are checked.
        if (count > INT32_MAX / 8) {
            Fail(FindingKind::Bounds, fmt::format("is asked for {} elements", static_cast<int64_t>(count)),
                 range.isCount ? "" : "after SetMaskCount the mask is a number of elements; SetMaskNorm ends that");
        }
        return isa::Lanes::Counted(perRepeat, static_cast<int64_t>(count));
    };
    Registers& regs = Regs();
    if (range.setsMask && range.isCount) {
        regs.vectorMask = isa::ALL_LANES;
        regs.vectorMaskCounts = false;
        return counted(range.mask.low);
    }
    if (range.setsMask) {
        Expect(range.mask.isBitwise || regs.vectorMaskCounts || range.mask.low <= static_cast<uint64_t>(perRepeat),
               "a mask is at most the elements of one repeat; more are not computed");
        regs.vectorMask = MaskRegister(range.mask, regs.vectorMaskCounts);
    }
    if (regs.vectorMaskCounts) {
        return counted(regs.vectorMask[0]);
    }
    return isa::Lanes::Repeated(perRepeat, Field("repeatTime", range.repeats, repeatBits), regs.vectorMask);
}

isa::LaneOperand VectorCall::Place(const Argument& argument, const char* role, const isa::Lanes& lanes) const
{
    if (argument.kind == Argument::Kind::FirstElement) {
        return isa::LaneOperand::Elements(PlacedInUb(argument.operand, role, BytesOf(argument.operand.type, 1)), 0, 0);
    }
    const Operand start = PlacedInUb(argument.operand, role);
    if (argument.kind == Argument::Kind::Packed) {
        return isa::LaneOperand::Elements(start, 1, lanes.perRepeat);
    }
    const Strides& strides = argument.strides;
    return isa::LaneOperand::Blocks(
        start, Field("a block stride", strides.block, strides.blockBits) * BLOCK_BYTES,
        Stride("a repeat stride", strides.repeat, strides.repeatBits, lanes.repeats) * BLOCK_BYTES);
}

isa::VectorMap VectorCall::Mapping(const isa::Lanes& lanes, const isa::LaneOperand& to,
                                   std::span<const Argument> from) const
{
    isa::VectorMap map = {.lanes = lanes, .to = to, .conversion = ArithmeticTo(to.start.type)};
    for (size_t input = 0; input < from.size(); ++input) {
        if (from[input].kind == Argument::Kind::Scalar) {
            map.scalar = from[input].scalar;
            map.scalarType = from[input].operand.type;
        } else {
            map.from[input] = Place(from[input], "a source", lanes);
        }
    }
    return map;
}

const std::byte* VectorCall::Fetch(const isa::Lanes& lanes, const isa::LaneOperand& operand) const
{
    Run(isa::VectorCompress{.lanes = lanes, .from = operand, .to = operand.start});
    return GetCore().Peek(operand.start, 1, Site());
}

void VectorCall::AwaitVector() const
{
    const isa::Event event = {Pipe::V, Pipe::S, SYSTEM_EVENT};
    Issue(isa::SetFlag{event}, Pipe::V);
    Issue(isa::WaitFlag{event}, Pipe::S);
}

uint64_t ReadResult(const char* api, Result result)
{
    constexpr const char* SETTERS[] = {"GatherMask", "MrgSort", "ReduceSum of a count",
                                       "ReduceMax, ReduceMin or their ReduceRepeat"};
    const VectorCall call({api, __builtin_return_address(0)});
    if (!call.IsFor(CoreKind::Vector)) {
        return 0;
    }
    const auto isNarrow = [](const Architecture& arch) { return !arch.Has(Feature::WideVectorUnit); };
    if ((result == Result::KeptCount || result == Result::Extreme) && !isNarrow(call.Arch())) {
        call.Lacks("this register", isNarrow);
    }
    call.AwaitVector();
    const std::optional<uint64_t>& value = call.Regs().vectorResults[static_cast<int>(result)];
    if (!value) {
        call.Complain(FindingKind::State, "reads a result that no call has left",
                      fmt::format("call it after a {}", SETTERS[static_cast<int>(result)]));
    }
    return value.value_or(0);
}

void SetMask(const char* api, const Mask& mask, bool isCount)
{
    CUBELAB_CALL(api).Regs().vectorMask = MaskRegister(mask, isCount);
}

void SetMaskMode(const char* api, bool counts) { CUBELAB_CALL(api).Regs().vectorMaskCounts = counts; }

}  // namespace cubelab::sdk::vector
