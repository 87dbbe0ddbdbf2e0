#include "sdk/lower/vector/lowerings.h"

#include "model/rules/vector.h"
#include "sdk/lower/vector/overlap.h"

namespace cubelab::sdk::vector {
namespace {

using AscendC::ReduceOrder;
using AscendC::ReduceType;
using isa::LaneOperand;
using isa::VectorReduce;

VectorReduce Reducing(const VectorCall& call, const Reduction& reduction, const isa::Lanes& lanes, const Argument& from)
{
    return {.lanes = lanes,
            .from = call.Place(from, "a source", lanes),
            .groupLanes = lanes.perRepeat,
            .op = ReduceOpOf(reduction.type),
            .writesEmptyGroups = call.Arch().Has(Feature::WideVectorUnit),
            .saturatesFloats = call.Regs().saturateFloats};
}

/// A repeat's results lie side by side, and `stride` counts in those.
void PlaceResults(const VectorCall& call, VectorReduce& reduce, ReduceOrder order, Operand to, int64_t stride)
{
    order = reduce.op == isa::ReduceOp::Sum ? ReduceOrder::ORDER_ONLY_VALUE : order;
    to.type = order == ReduceOrder::ORDER_ONLY_INDEX ? DType::Uint32 : to.type;
    const bool hasBoth = order == ReduceOrder::ORDER_VALUE_INDEX || order == ReduceOrder::ORDER_INDEX_VALUE;
    const int64_t elements = reduce.lanes.perRepeat / reduce.groupLanes * (hasBoth ? 2 : 1);
    to = call.PlacedInUb(to, "a destination", std::min(BytesOf(to.type, elements), BLOCK_BYTES));
    const auto at = [&](bool isSecond) {
        return LaneOperand::Elements(to + BytesOf(to.type, isSecond ? 1 : 0), 1, stride * elements);
    };
    if (order != ReduceOrder::ORDER_ONLY_INDEX) {
        reduce.values = at(order == ReduceOrder::ORDER_INDEX_VALUE);
    }
    if (order != ReduceOrder::ORDER_ONLY_VALUE) {
        reduce.indices = at(order == ReduceOrder::ORDER_VALUE_INDEX);
    }
}

/// The bytes that dav-2201 writes to the work buffer. Each round leaves a result for each of its repeats, and an
/// extreme comes with its index. To find that index, each round keeps its results, and the next starts a new block.
int64_t WorkBytes(const VectorReduce& reduce, bool findsIndex)
{
    const int64_t resultBytes = BytesOf(reduce.from.start.type, reduce.op == isa::ReduceOp::Sum ? 1 : 2);
    int64_t round = reduce.lanes.repeats * resultBytes;
    if (!findsIndex) {
        return round;
    }
    int64_t bytes = 0;
    while (round > resultBytes) {
        bytes += RoundUp(round, BLOCK_BYTES);
        round = DivideUp(round, isa::REPEAT_BYTES) * resultBytes;
    }
    return bytes == 0 ? 0 : bytes + round;  // a single repeat goes straight to the destination
}

void PlaceWork(const VectorCall& call, VectorReduce& reduce, bool findsIndex, Operand work)
{
    const int64_t bytes = WorkBytes(reduce, findsIndex);
    if (bytes == 0) {
        return;
    }
    work = call.PlacedInUb(work, "its work buffer");
    const int64_t room = work.tensorBegin + RoundUp(work.tensorBytes, BLOCK_BYTES) - work.address;
    const int64_t size = BytesOf(work.type, 1);
    call.Expect(work.tensorBytes <= 0 || bytes <= room, rules::REDUCTION_HAS_ROOM,
                "needs {} elements of work buffer and is given {}", RoundUp(bytes, BLOCK_BYTES) / size, room / size);
    work.tensorBytes = 0;  // its bounds have been judged
    reduce.partials = LaneOperand::Elements(work, 1, reduce.op == isa::ReduceOp::Sum ? 1 : 2);
}

void LeaveExtreme(const VectorCall& call, VectorReduce& reduce)
{
    reduce.overall = &call.Setting(Result::Extreme);
    Registers& regs = call.Regs();
    regs.resultHistory.extremeType = reduce.from.start.type;
    regs.resultHistory.extremeIsOfPackedRepeats = !regs.vectorMaskCounts && reduce.from.IsContiguous(reduce.lanes);
}

}  // namespace

void VectorCall::RequireResult(DType from, DType to, ReduceType reduction) const
{
    const DType sum = from == DType::Int16 ? DType::Int32 : from == DType::Uint16 ? DType::Uint32 : from;
    if (to != (reduction == ReduceType::SUM ? sum : from)) {
        Fail(FindingKind::Unsupported, fmt::format("cannot give {} from {}", Name(to), Name(from)));
    }
}

void ReduceGroups(const Reduction& reduction, Group group, const LaneRange& range, const Operand& to, int64_t toStride,
                  const Argument& from)
{
    using namespace types;
    CUBELAB_VECTOR_CALL(reduction.name);
    const DType type = from.operand.type;
    const bool isSum = reduction.type == ReduceType::SUM;
    call.RequireType(group == Group::Repeat ? Types{FLOAT, FLOAT | INT16 | INT32} : Types{FLOAT}, type);
    call.RequireResult(type, to.type, reduction.type);
    if (group == Group::Pair && !isSum) {
        call.Fail(FindingKind::Unsupported, "can only add");
    }
    VectorReduce reduce = Reducing(call, reduction, call.LanesOf(range, LanesPerRepeat(type)), from);
    if (group != Group::Repeat) {
        reduce.groupLanes = group == Group::Pair ? 2 : static_cast<int32_t>(C0(type));
    }
    PlaceResults(call, reduce, group == Group::Repeat ? reduction.order : ReduceOrder::ORDER_ONLY_VALUE, to,
                 call.Stride("dstRepStride", toStride, 16, reduce.lanes.repeats));
    if (group == Group::Repeat && !isSum && !call.Arch().Has(Feature::WideVectorUnit)) {
        LeaveExtreme(call, reduce);
    }
    call.Run(reduce);
    CheckOverlap(call, reduce);
}

void ReduceAll(const Reduction& reduction, const LaneRange& range, const Operand& to, const Argument& from,
               const Operand& work)
{
    using namespace types;
    CUBELAB_VECTOR_CALL(reduction.name);
    const bool isSum = reduction.type == ReduceType::SUM;
    const bool isWide = call.Arch().Has(Feature::WideVectorUnit);
    call.RequireType({FLOAT, FLOAT | INT32 | INT64 | (isSum ? FLOAT : INT16)}, to.type);
    VectorReduce reduce = Reducing(call, reduction, call.LanesOf(range, LanesPerRepeat(to.type), 20), from);
    call.ExpectCountFor(to.type, range);
    const bool findsIndex = !isSum && reduction.order != ReduceOrder::ORDER_ONLY_VALUE;
    call.Expect(!findsIndex || Bits(to.type) != 16 || reduce.lanes.Total() <= UINT16_MAX + 1, rules::INDEX_FITS_A_HALF,
                "reduces {} elements", reduce.lanes.Total());
    const bool isInOrder = isSum && range.isCount && !isWide;
    reduce.total = isInOrder ? VectorReduce::Total::InOrder : VectorReduce::Total::Tree;
    if (!isInOrder && !isWide) {
        PlaceWork(call, reduce, findsIndex, work);
    }
    PlaceResults(call, reduce, reduction.order, to, 0);
    const bool leavesSum = isSum && range.isCount && IsFloat(to.type);
    if (leavesSum) {
        reduce.overall = &call.Setting(Result::Sum);
    } else if (!isSum && !isWide) {
        LeaveExtreme(call, reduce);
    }
    call.Run(reduce);
    CheckOverlap(call, reduce);
    // In these forms the call's own scalar code stores the result, so it waits for the vector unit (observed).
    const bool isOneRepeat = reduce.lanes.repeats == 1;
    const bool endsOnScalar = isSum ? isOneRepeat : reduction.order == ReduceOrder::ORDER_ONLY_VALUE || !isOneRepeat;
    if (leavesSum || (endsOnScalar && !isWide)) {
        call.AwaitVector();
    }
}

}  // namespace cubelab::sdk::vector
