#include "sdk/lower/vector/vector_call.h"

#include "model/isa/leftovers.h"
#include "model/rules/vector.h"
#include "sdk/lower/vector/lowerings.h"
#include "sdk/lower/vector/overlap.h"

namespace cubelab::sdk::vector {
namespace {

/// The documents keep this one from programs.
constexpr int SYSTEM_EVENT = isa::Event::IDS - 1;

constexpr int64_t RESERVED_UB_BYTES = 8 * KIB;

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

void VectorCall::ExpectCountFor(DType type, const LaneRange& range) const
{
    Expect(range.isCount || Bits(type) == 16 || Bits(type) == 32, rules::TYPE_TAKES_A_COUNT, "has repeats of {}",
           Name(type));
}

void VectorCall::SpoilReservedUb(int64_t bytes) const
{
    const Operand start = {.address = Arch().Capacity(Space::UB) - RESERVED_UB_BYTES, .space = Space::UB};
    Issue(isa::Discard({start, std::min(bytes, RESERVED_UB_BYTES)}, Site()), Pipe::V);
    if (!Arch().Has(Feature::InOrderVector)) {
        Issue(isa::Barrier{}, Pipe::V);
    }
}

void VectorCall::RunChecked(const isa::VectorMap& map) const
{
    Run(map);
    CheckOverlap(*this, map, rules::OVERLAPS_WHOLLY);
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
    // The stride leads nowhere while only the first block takes part, and programs then pass 0.
    Expect(to.blockStride != 0 || lanes.Empty() || lanes.Next(to.lanesPerBlock, true) >= lanes.In(0),
           rules::DESTINATION_BLOCKS_ADVANCE);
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

uint64_t ReadResult(const char* api, Result result, int valueBits)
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
    const ResultHistory& history = call.Regs().resultHistory;
    call.Expect(result != Result::Merged || history.mergeWasSuspended, rules::MERGE_WAS_SUSPENDED);
    // An integer takes the bits as they are.
    if (value && result == Result::Extreme && valueBits != 0 &&
        call.Expect(valueBits == Bits(history.extremeType), rules::EXTREME_HAS_ITS_TYPE,
                    "reads {} bits after a reduction of {}", valueBits, Name(history.extremeType))) {
        const bool isCApi = call.Regs().intrinsics.caller.has_value();  // whose page has no such rule
        call.Expect(history.extremeIsOfPackedRepeats || isCApi, rules::EXTREME_OF_PACKED_REPEATS);
    }
    return value.value_or(0);
}

}  // namespace cubelab::sdk::vector
