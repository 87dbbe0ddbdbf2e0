#include "sdk/lower/vector/overlap.h"

#include "model/execute/element.h"
#include "model/rules/vector.h"

namespace cubelab::sdk::vector {
namespace {

using isa::LaneOperand;
using isa::Lanes;
using isa::VectorOp;

/// Bytes of UB.
struct Span {
    int64_t begin;
    int64_t end;

    bool Empty() const { return begin >= end; }
    Span operator&(const Span& other) const { return {std::max(begin, other.begin), std::min(end, other.end)}; }
};

/// From the operand's start to the end of the last lane that takes part in a whole repeat.
int64_t RepeatBytes(const LaneOperand& operand, const Lanes& lanes)
{
    int64_t last = lanes.In(0) - 1;
    if (last < isa::MASK_LANES) {
        const isa::LaneMask inRepeat = isa::FirstLanes(last + 1);
        const uint64_t high = lanes.mask[1] & inRepeat[1];
        last = high != 0 ? 63 + std::bit_width(high) : std::bit_width(lanes.mask[0] & inRepeat[0]) - 1;
    }
    // Blocks that lie on each other end where a whole one does.
    const int64_t inFirstBlock = std::min<int64_t>(last, operand.lanesPerBlock - 1) * operand.laneStrideBits;
    return DivideUp(std::max(operand.OffsetOf(last), inFirstBlock) + operand.bits, 8);
}

/// What lies outside a tensor is reported as out of bounds.
Span WithinTensor(const Operand& start, const Span& span)
{
    return start.tensorBytes > 0 ? span & Span{start.tensorBegin, start.tensorBegin + start.tensorBytes} : span;
}

/// One operand, and a span around each of its repeats.
struct Side {
    const LaneOperand& operand;
    const Lanes& lanes;
    int64_t bytes = RepeatBytes(operand, lanes);

    Span Around(int64_t repeat) const
    {
        const int64_t begin = operand.start.address + repeat * operand.repeatStride;
        return {begin, begin + bytes};
    }
    Span AroundAll() const { return WithinTensor(operand.start, {Around(0).begin, Around(lanes.repeats - 1).end}); }

    /// Calls `visit(lane, span)` for each run of the repeat's lanes that lies in one block without a gap.
    template <class Visit>
    void ForEachRun(int64_t repeat, Visit visit) const
    {
        const bool hasGaps = operand.laneStrideBits > operand.bits;
        lanes.ForEachRun(0, lanes.In(repeat), [&](int64_t lane, int64_t count) {
            for (const int64_t end = lane + count; lane < end;) {
                const int64_t run = hasGaps ? 1 : std::min(end, RoundUp(lane + 1, operand.lanesPerBlock)) - lane;
                const int64_t bit = operand.BitOf(repeat, lane);
                visit(lane, Span{bit / 8, DivideUp(bit + (run - 1) * operand.laneStrideBits + operand.bits, 8)});
                lane += run;
            }
        });
    }
};

/// Which repeat first wrote each of the bytes that a destination and a source may share.
class Writers {
public:
    static constexpr int32_t NONE = INT32_MAX;

    Writers(const VectorCall& call, const Span& shared)
        : shared_(shared & Span{0, call.Arch().Capacity(Space::UB)}),
          repeats_(std::max<int64_t>(shared_.end - shared_.begin, 0), NONE)
    {
    }

    void Write(const Span& span, int32_t repeat)
    {
        for (int32_t& writer : Part(span)) {
            writer = std::min(writer, repeat);
        }
    }

    int32_t FirstOf(const Span& span)
    {
        int32_t first = NONE;
        for (const int32_t writer : Part(span)) {
            first = std::min(first, writer);
        }
        return first;
    }

private:
    std::span<int32_t> Part(const Span& span)
    {
        const Span part = span & shared_;
        return part.Empty() ? std::span<int32_t>()
                            : std::span(repeats_).subspan(part.begin - shared_.begin, part.end - part.begin);
    }

    Span shared_;
    std::vector<int32_t> repeats_;
};

/// The read that says most: the first of an earlier repeat's result, or else the first within a repeat.
struct Clash {
    int64_t address = 0;
    int32_t reader = -1;
    int32_t writer = -1;

    bool IsAcrossRepeats() const { return writer < reader; }

    void Read(Writers& writers, const Span& span, int32_t repeat, bool countsWithinRepeat)
    {
        const int32_t first = writers.FirstOf(span);
        if (first < repeat ? IsAcrossRepeats() : first > repeat || !countsWithinRepeat || reader >= 0) {
            return;
        }
        *this = {span.begin, repeat, first};
        while (writers.FirstOf({address, address + 1}) != first) {
            ++address;
        }
    }

    void Report(const VectorCall& call, const Operand& source, const Rule& acrossRepeats,
                const Rule& withinRepeat = rules::OVERLAPS_WHOLLY) const
    {
        const int64_t element = (address - source.address) * 8 / Bits(source.type);
        if (IsAcrossRepeats()) {
            call.Expect(false, acrossRepeats,
                        "writes element {} of its source at UB {:#x} in repeat {}, and reads it in "
                        "repeat {}",
                        element, source.address, writer, reader);
        } else if (reader >= 0) {
            call.Expect(false, withinRepeat,
                        "reads element {} of its source at UB {:#x} in the repeat that writes "
                        "another result there",
                        element, source.address);
        }
    }
};

/// Strides are even, so what holds for the first repeat and the last holds for all.
bool ReadsAheadOfWrites(const Side& to, const Side& from)
{
    const int64_t last = from.lanes.repeats - 1;
    return last == 0 ||
           (from.Around(1).begin >= to.Around(0).end && from.Around(last).begin >= to.Around(last - 1).end);
}

bool IsApartInEachRepeat(const Side& to, const Side& from)
{
    const int64_t last = from.lanes.repeats - 1;
    const auto precedes = [&](const Side& low, const Side& high) {
        return low.Around(0).end <= high.Around(0).begin && low.Around(last).end <= high.Around(last).begin;
    };
    return precedes(to, from) || precedes(from, to);
}

bool HaveOneLayout(const LaneOperand& a, const LaneOperand& b)
{
    return a.start.address == b.start.address && a.repeatStride == b.repeatStride && a.blockStride == b.blockStride &&
           a.laneStrideBits == b.laneStrideBits && a.bits == b.bits;
}

/// In place on NZ data, all repeats fit between two blocks of the first.
bool IsInPlaceBetweenBlocks(const Side& to, const Side& from)
{
    const LaneOperand& operand = to.operand;
    return HaveOneLayout(operand, from.operand) && operand.laneStrideBits == operand.bits &&
           operand.repeatStride >= BLOCK_BYTES &&
           int64_t{to.lanes.repeats} * operand.repeatStride <= operand.blockStride;
}

/// With `copies`, a lane that is written to where it was read changes nothing.
Clash FindClash(const VectorCall& call, const Side& to, const Side& from, bool countsWithinRepeat, bool copies)
{
    const Span shared = to.AroundAll() & from.AroundAll();
    if (shared.Empty() || IsInPlaceBetweenBlocks(to, from) ||
        (ReadsAheadOfWrites(to, from) &&
         (!countsWithinRepeat || HaveOneLayout(to.operand, from.operand) || IsApartInEachRepeat(to, from)))) {
        return {};
    }
    const auto isInPlace = [&](int64_t repeat, int64_t lane) {
        return to.operand.bits == from.operand.bits && to.operand.laneStrideBits == from.operand.laneStrideBits &&
               to.operand.BitOf(repeat, lane) == from.operand.BitOf(repeat, lane);
    };
    Writers writers(call, shared);
    Clash clash;
    for (int32_t repeat = 0; repeat < from.lanes.repeats && !clash.IsAcrossRepeats(); ++repeat) {
        to.ForEachRun(repeat, [&](int64_t lane, const Span& span) {
            if (!copies || !isInPlace(repeat, lane)) {
                writers.Write(span, repeat);
            }
        });
        from.ForEachRun(repeat, [&](int64_t lane, const Span& span) {
            clash.Read(writers, span, repeat, countsWithinRepeat && !isInPlace(repeat, lane));
        });
    }
    return clash;
}

/// A count that was rounded up takes the last repeat into the next buffer, and programs drop those results.
const Rule& RuleAcrossRepeats(const Side& to, const Side& from)
{
    const bool runsOn =
        from.operand.IsContiguous(from.lanes) && from.Around(from.lanes.repeats - 1).begin < to.operand.start.address;
    return runsOn ? rules::REPEATS_ARE_INDEPENDENT : rules::READS_EARLIER_REPEAT;
}

/// Kernels also copy by adding 0, or multiplying by 1.
bool Copies(const isa::VectorMap& map)
{
    const DType type = map.to.start.type;
    if (!map.from[0] || map.from[1] || map.from[0]->start.type != type || map.relu) {
        return false;
    }
    const uint64_t one = type == DType::Fp32 ? 0x3f800000 : type == DType::Fp16 ? 0x3c00 : 1;
    return map.op == VectorOp::Move || (map.op == VectorOp::Add && map.scalar == 0) ||
           (map.op == VectorOp::Mul && map.scalar == RepeatLowBits(one, Bits(type)));
}

bool MayAccumulate(const isa::VectorMap& map, const LaneOperand& second)
{
    using enum VectorOp;
    constexpr EnumSet<DType> TYPES = {DType::Fp16, DType::Fp32, DType::Int32};
    const bool forwards = map.op == Add || map.op == Sub || map.op == Mul || map.op == Max || map.op == Min;
    return forwards && TYPES.Has(second.start.type) && second.bits == map.to.bits &&
           (second.repeatStride == 0 || map.to.repeatStride == 0);
}

}  // namespace

void CheckOverlap(const VectorCall& call, const LaneOperand& to, const Lanes& toLanes, const LaneOperand& from,
                  const Lanes& fromLanes)
{
    if (!toLanes.Empty() && !fromLanes.Empty()) {
        const Side written = {to, toLanes};
        const Side read = {from, fromLanes};
        FindClash(call, written, read, false, false).Report(call, from.start, RuleAcrossRepeats(written, read));
    }
}

void CheckOverlap(const VectorCall& call, const isa::VectorMap& map, const Rule& withinRepeat)
{
    if (map.lanes.Empty()) {
        return;
    }
    const Side to = {map.to, map.lanes};
    for (size_t input = 0; input < map.from.size(); ++input) {
        if (!map.from[input]) {
            continue;
        }
        const LaneOperand& source = *map.from[input];
        const bool mayAccumulate = input == 1 && MayAccumulate(map, source);
        if (mayAccumulate && HaveOneLayout(map.to, source)) {
            continue;
        }
        const bool isScalar = source.laneStrideBits == 0 && source.blockStride == 0;
        const bool countsWithinRepeat = source.bits == map.to.bits || &withinRepeat != &rules::OVERLAPS_WHOLLY;
        const Side from = {source, map.lanes};
        const Clash clash = FindClash(call, to, from, countsWithinRepeat, Copies(map));
        if (clash.reader < 0 || (clash.IsAcrossRepeats() && mayAccumulate)) {
            continue;
        }
        // dav-3510 puts a barrier between the repeats of a call that has two sources and strides (observed).
        const bool isOrdered = call.Arch().Has(Feature::WideVectorUnit) && map.from[0] && map.from[1] && !isScalar &&
                               !(source.IsContiguous(map.lanes) && map.to.IsContiguous(map.lanes));
        const bool accumulates = map.to.repeatStride == 0 && HaveOneLayout(map.to, source);
        const Rule& acrossRepeats = isOrdered     ? rules::REPEATS_ARE_INDEPENDENT
                                    : accumulates ? rules::ACCUMULATES_IN_SECOND_SOURCE
                                                  : RuleAcrossRepeats(to, from);
        return clash.Report(call, source.start, acrossRepeats, isScalar ? rules::SCALAR_LIES_APART : withinRepeat);
    }
}

void CheckOverlap(const VectorCall& call, const isa::VectorReduce& reduce)
{
    // A total is written after all repeats.
    if (reduce.partials) {
        CheckOverlap(call, *reduce.partials, Lanes::Repeated(1, reduce.lanes.repeats), reduce.from, reduce.lanes);
    } else if (reduce.total == isa::VectorReduce::Total::None && reduce.lanes.repeats > 1) {
        const LaneOperand& results = reduce.values ? *reduce.values : reduce.indices.value();
        // Finding the groups that take part costs more than ruling them all out.
        const Lanes all = Lanes::Repeated(reduce.lanes.perRepeat / reduce.groupLanes, reduce.lanes.repeats);
        if (!reduce.lanes.Empty() &&
            !(Side{results, all}.AroundAll() & Side{reduce.from, reduce.lanes}.AroundAll()).Empty()) {
            CheckOverlap(call, results, reduce.Groups(), reduce.from, reduce.lanes);
        }
    }
}

void CheckOverlap(const VectorCall& call, const isa::VectorTranspose& transpose)
{
    using Rows = isa::VectorTranspose::Side;
    const auto rowOf = [&](const Rows& side, int64_t offset, int64_t repeat) {
        const int64_t begin = side.base.address + offset + repeat * side.repeatStride;
        return Span{begin, begin + transpose.RowBytes()};
    };
    const auto around = [&](const Rows& side) {
        const auto [low, high] = std::ranges::minmax(side.offsets);
        return WithinTensor(side.base, {rowOf(side, low, 0).begin, rowOf(side, high, transpose.repeats - 1).end});
    };
    const Span shared = around(transpose.to) & around(transpose.from);
    if (transpose.repeats == 1 || shared.Empty()) {
        return;
    }
    Writers writers(call, shared);
    // Programs that have fewer than 16 rows let the others lie anywhere, so only the first is surely data.
    Clash inFirstRow;
    Clash inAnyRow;
    for (int32_t repeat = 0; repeat < transpose.repeats; ++repeat) {
        inFirstRow.Read(writers, rowOf(transpose.from, transpose.from.offsets[0], repeat), repeat, false);
        for (int row = 0; row < isa::VectorTranspose::ROWS; ++row) {
            inAnyRow.Read(writers, rowOf(transpose.from, transpose.from.offsets[row], repeat), repeat, false);
            writers.Write(rowOf(transpose.to, transpose.to.offsets[row], repeat), repeat);
        }
    }
    if (inFirstRow.IsAcrossRepeats()) {
        inFirstRow.Report(call, transpose.from.base, rules::READS_EARLIER_REPEAT);
    } else {
        inAnyRow.Report(call, transpose.from.base, rules::REPEATS_ARE_INDEPENDENT);
    }
}

void CheckOverlap(const VectorCall& call, const isa::VectorGather& gather, const std::byte* offsets)
{
    const Lanes& lanes = gather.lanes;
    if (!gather.scatters) {
        CheckOverlap(call, gather.elements, lanes, gather.offsets, lanes);
    }
    const Span table = {gather.table.address + gather.begin, gather.table.address + gather.end};
    const Span shared = WithinTensor(gather.table, table) & Side{gather.elements, lanes}.AroundAll();
    if (shared.Empty()) {
        return;
    }
    const int64_t bytes = gather.elements.bits / 8;
    Writers writers(call, shared);
    Clash clash;
    for (int32_t repeat = 0; repeat < lanes.repeats && !clash.IsAcrossRepeats(); ++repeat) {
        const auto forEachMove = [&](const auto& visit) {
            lanes.ForEachLane(0, lanes.In(repeat), [&](int64_t lane) {
                const int64_t number = int64_t{repeat} * lanes.perRepeat + lane;
                const int64_t inTable = gather.table.address + LoadElement<uint32_t>(offsets + 4 * number);
                const int64_t inLane = gather.elements.BitOf(repeat, lane) / 8;
                visit(gather.scatters ? inTable : inLane, gather.scatters ? inLane : inTable);
            });
        };
        forEachMove([&](int64_t to, int64_t from) { writers.Write({to, to == from ? to : to + bytes}, repeat); });
        // Shipping kernels swap and spread the elements of a block in place.
        forEachMove([&](int64_t to, int64_t from) {
            clash.Read(writers, {from, from + bytes}, repeat, to / BLOCK_BYTES != from / BLOCK_BYTES);
        });
    }
    clash.Report(call, gather.scatters ? gather.elements.start : gather.table, rules::READS_EARLIER_REPEAT,
                 gather.scatters ? rules::OVERLAPS_WHOLLY : rules::GATHERS_ELSEWHERE);
}

void CheckOverlap(const VectorCall& call, const isa::VectorCompress& compress, const std::byte* bits)
{
    const Lanes& lanes = compress.lanes;
    const LaneOperand& from = compress.from;
    const int64_t bytes = from.bits / 8;
    const Span written = {compress.to.address, compress.to.address + compress.kept * bytes};
    const Span shared = WithinTensor(compress.to, written) & Side{from, lanes}.AroundAll();
    if (shared.Empty() || (written.begin <= from.start.address && from.IsContiguous(lanes))) {
        return;
    }
    Writers writers(call, shared);
    Clash clash;
    int64_t next = written.begin;
    int32_t step = -1;  // in counter mode, a repeat of the call is many of the card's
    for (int64_t repeat = 0; repeat < lanes.repeats && !clash.IsAcrossRepeats(); ++repeat) {
        const std::byte* row = bits != nullptr ? bits + repeat * compress.bits.value().repeatStride : nullptr;
        for (int64_t lane = 0; lane < lanes.perRepeat; ++lane) {
            step += lane * bytes % isa::REPEAT_BYTES == 0 ? 1 : 0;
            if (row != nullptr ? (std::to_integer<int>(row[lane / 8]) >> lane % 8 & 1) != 0
                               : lane % compress.period == compress.phase) {
                const int64_t at = from.BitOf(repeat, lane) / 8;
                clash.Read(writers, {at, at + bytes}, step, false);
                writers.Write({next, next == at ? next : next + bytes}, step);
                next += bytes;
            }
        }
    }
    clash.Report(call, from.start, rules::READS_EARLIER_REPEAT);
}

}  // namespace cubelab::sdk::vector
