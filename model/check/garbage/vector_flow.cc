// Garbage in a lane spoils that lane of the result, or its group's. It is followed by the byte, so among results of
// less than a byte it spreads to no neighbour and is lost.
#include <cstring>

#include "model/check/garbage/flow.h"

namespace cubelab::check {
namespace {

/// Results to spoil once all sources have been read, since an instruction may overwrite them.
class Spoils {
public:
    explicit Spoils(const Flow& flow) : flow_(flow), ub_(flow.In(Space::UB)) {}

    Mark MarkOf(const isa::LaneOperand& operand, int64_t repeat, int64_t lane, int64_t count = 1) const
    {
        const int64_t first = operand.BitOf(repeat, lane) / 8;
        return ub_.MarkOf(first, DivideUp(operand.BitOf(repeat, lane + count - 1) + operand.bits, 8) - first);
    }

    void Add(const isa::LaneOperand& operand, int64_t repeat, int64_t lane, Mark mark)
    {
        Add(operand.BitOf(repeat, lane) / 8, operand.bits / 8, mark);
    }

    void Add(int64_t begin, int64_t bytes, Mark mark)
    {
        if (mark == CLEAN || bytes == 0) {
            return;
        }
        if (mark == UNWRITTEN) {
            mark = unwritten_ = unwritten_ != CLEAN ? unwritten_ : flow_.WithOrigin(mark, Space::UB);
        }
        if (runs_.empty() || runs_.back().end != begin || runs_.back().mark != mark) {
            runs_.push_back({begin, begin, mark});
        }
        runs_.back().end += bytes;
    }

    void Apply()
    {
        flow_.DefineOutputs();
        for (const Run& run : runs_) {
            ub_.Spoil(ByteExtent::Dense(run.begin, run.end - run.begin), run.mark);
        }
    }

private:
    struct Run {
        int64_t begin;
        int64_t end;
        Mark mark;
    };

    const Flow& flow_;
    Shadow& ub_;
    Mark unwritten_ = CLEAN;
    std::vector<Run> runs_;
};

bool IsSet(const isa::LaneOperand& bits, int64_t repeat, int64_t lane, const Flow& flow)
{
    const int64_t bit = bits.BitOf(repeat, lane);
    uint64_t word = 0;
    std::memcpy(&word, flow.values.At(bits.start + (bit / 8 - bits.start.address)), DivideUp(bits.bits, 8));
    return (bits.bits == 1 ? word >> (bit % 8) & 1 : word) != 0;
}

/// Selecting is how kernels mask garbage away, so only the input that is chosen counts.
Mark MarkOfLane(const isa::VectorMap& map, int64_t repeat, int64_t lane, const Spoils& spoils, const Flow& flow)
{
    const auto markOf = [&](const auto& input) { return input ? spoils.MarkOf(*input, repeat, lane) : CLEAN; };
    const auto& [a, b, c] = map.from;
    if (map.op != isa::VectorOp::Select || !c) {
        return std::max({markOf(a), markOf(b), markOf(c)});
    }
    // Eight choosing bits share a mark, so theirs says nothing of one lane.
    return std::max(markOf(IsSet(*c, repeat, lane, flow) ? a : b), c->bits == 1 ? CLEAN : markOf(c));
}

bool IsBitMask(const isa::VectorMap& map)
{
    return (map.op == isa::VectorOp::And || map.op == isa::VectorOp::Or) && map.to.bits >= 8;
}

/// Kernels also mask garbage away bitwise: And with a byte of zeros, or Or with a byte of ones, gives that byte.
void SpreadPastMask(const isa::VectorMap& map, int64_t repeat, int64_t lane, Spoils& spoils, const Flow& flow)
{
    const uint8_t deciding = map.op == isa::VectorOp::And ? 0 : UINT8_MAX;
    for (int byte = 0; byte < map.to.bits / 8; ++byte) {
        Mark worst = CLEAN;
        bool isDecided = false;
        for (const std::optional<isa::LaneOperand>& input : std::span(map.from).first<2>()) {
            auto value = static_cast<uint8_t>(map.scalar >> (8 * byte));
            Mark mark = CLEAN;
            if (input) {
                const int64_t at = input->BitOf(repeat, lane) / 8 + byte;
                std::memcpy(&value, flow.values.At(input->start + (at - input->start.address)), 1);
                mark = flow.In(Space::UB).MarkOf(at, 1);
            }
            worst = std::max(worst, mark);
            isDecided = isDecided || (mark == CLEAN && value == deciding);
        }
        spoils.Add(map.to.BitOf(repeat, lane) / 8 + byte, 1, isDecided ? CLEAN : worst);
    }
}

/// One key that is garbage may take any place, and so spoils the order of all.
Mark MarkOfKeys(const isa::VectorSort& sort, int64_t repeat, const Shadow& ub)
{
    for (int list = 0; list < isa::VectorSort::LISTS; ++list) {
        const int64_t begin = sort.from[list].address + repeat * sort.Count() * sort.InputBytes();
        for (int64_t key = 0; key < sort.counts[list]; ++key) {
            if (const Mark mark = ub.MarkOf(begin + key * sort.InputBytes(), sort.KeyBytes()); mark != CLEAN) {
                return mark;
            }
        }
    }
    return CLEAN;
}

}  // namespace

void Spread(const isa::VectorMap& map, const Flow& flow)
{
    Spoils spoils(flow);
    for (int64_t repeat = 0; repeat < map.lanes.repeats; ++repeat) {
        map.lanes.ForEachRun(0, map.lanes.In(repeat), [&](int64_t first, int64_t count) {
            const auto isClean = [&](const std::optional<isa::LaneOperand>& input) {
                return !input || (input->IsEven() && spoils.MarkOf(*input, repeat, first, count) == CLEAN);
            };
            if (!std::ranges::all_of(map.from, isClean)) {
                for (int64_t lane = first; lane < first + count; ++lane) {
                    if (IsBitMask(map)) {
                        SpreadPastMask(map, repeat, lane, spoils, flow);
                    } else {
                        spoils.Add(map.to, repeat, lane, MarkOfLane(map, repeat, lane, spoils, flow));
                    }
                }
            }
        });
    }
    spoils.Apply();
}

void Spread(const isa::VectorReduce& reduce, const Flow& flow)
{
    Spoils spoils(flow);
    const bool isTotal = reduce.total != isa::VectorReduce::Total::None;
    for (int64_t repeat = 0; repeat < reduce.lanes.repeats; ++repeat) {
        reduce.lanes.ForEachRun(0, reduce.lanes.In(repeat), [&](int64_t first, int64_t count) {
            for (int64_t lane = first; lane < first + count; ++lane) {
                const Mark mark =
                    flow.origins.Reduced(spoils.MarkOf(reduce.from, repeat, lane), reduce.op == isa::ReduceOp::Sum);
                for (const auto& result : {reduce.values, reduce.indices}) {
                    if (result) {
                        spoils.Add(*result, isTotal ? 0 : repeat, isTotal ? 0 : lane / reduce.groupLanes, mark);
                    }
                }
            }
        });
    }
    spoils.Apply();
}

/// A scatter loses track of garbage.
void Spread(const isa::VectorGather& gather, const Flow& flow)
{
    Spoils spoils(flow);
    const Shadow& ub = flow.In(Space::UB);
    for (int64_t repeat = 0; repeat < gather.lanes.repeats && !gather.scatters; ++repeat) {
        gather.lanes.ForEachLane(0, gather.lanes.In(repeat), [&](int64_t lane) {
            const int64_t at = gather.offsets.BitOf(repeat, lane) / 8;
            uint32_t offset = 0;
            std::memcpy(&offset, flow.values.At(gather.offsets.start + (at - gather.offsets.start.address)), 4);
            const int64_t bytes = gather.elements.bits / 8;
            const Mark ofElement =
                ub.MarkOf(gather.table.address + std::clamp<int64_t>(offset, gather.begin, gather.end - bytes), bytes);
            spoils.Add(gather.elements, repeat, lane, std::max(spoils.MarkOf(gather.offsets, repeat, lane), ofElement));
        });
    }
    spoils.Apply();
}

/// A bit that is garbage spoils the place of every later result.
void Spread(const isa::VectorCompress& compress, const Flow& flow)
{
    Spoils spoils(flow);
    const auto to = isa::LaneOperand::Elements(compress.to, 1, 0);
    const auto& bits = compress.bits;
    Mark ofBits = CLEAN;
    int64_t place = 0;
    for (int64_t repeat = 0; repeat < compress.lanes.repeats; ++repeat) {
        for (int64_t lane = 0; lane < compress.lanes.In(repeat) && place < compress.kept; ++lane) {
            ofBits = bits && ofBits == CLEAN ? spoils.MarkOf(*bits, repeat, lane) : ofBits;
            if (bits ? IsSet(*bits, repeat, lane, flow) : lane % compress.period == compress.phase) {
                spoils.Add(to, 0, place++, std::max(ofBits, spoils.MarkOf(compress.from, repeat, lane)));
            }
        }
    }
    spoils.Apply();
}

void Spread(const isa::VectorSort& sort, const Flow& flow)
{
    using isa::VectorSort;
    Spoils spoils(flow);
    const Shadow& ub = flow.In(Space::UB);
    const auto column = [&](Operand start, int64_t bytes, int64_t pitch) {
        start.type = DType::Uint8;
        auto operand = isa::LaneOperand::Elements(start, pitch, sort.kept * pitch);
        operand.bits = static_cast<uint16_t>(8 * bytes);
        return operand;
    };
    const isa::LaneOperand keys = column(sort.to, sort.OutputBytes(), sort.OutputBytes());
    const isa::LaneOperand tags = sort.toTags
                                      ? column(*sort.toTags, sort.TagBytes(), sort.TagBytes())
                                      : column(sort.to + VectorSort::TAG_OFFSET, sort.TagBytes(), sort.OutputBytes());
    const auto markOfTag = [&](int64_t source) {
        if (sort.merges) {
            return ub.MarkOf(sort.from[0].address + source * VectorSort::PAIR_BYTES + VectorSort::TAG_OFFSET,
                             sort.TagBytes());
        }
        return sort.tags ? ub.MarkOf(sort.tags->address + source * sort.TagBytes(), sort.TagBytes()) : CLEAN;
    };
    std::vector<int32_t> order;
    for (int64_t repeat = 0; repeat < sort.repeats; ++repeat) {
        const Mark ofKeys = MarkOfKeys(sort, repeat, ub);
        for (int64_t place = 0; place < sort.kept; ++place) {
            spoils.Add(keys, repeat, place, ofKeys);
        }
        FindOrder(sort, repeat, flow.values.At({.space = Space::UB}), order);
        for (int64_t place = 0; place < sort.kept && (sort.toTags || (sort.writesPairs && ofKeys == CLEAN)); ++place) {
            spoils.Add(tags, repeat, place, std::max(ofKeys, markOfTag(repeat * sort.Count() + order[place])));
        }
    }
    spoils.Apply();
}

}  // namespace cubelab::check
