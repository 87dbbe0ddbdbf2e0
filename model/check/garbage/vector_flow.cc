// Garbage in a lane spoils that lane of the result, or its group's. Where results share a byte, its mark says which
// of its bits are garbage.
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
        const Mark mark =
            ub_.MarkOf(first, DivideUp(operand.BitOf(repeat, lane + count - 1) + operand.bits, 8) - first);
        if (mark == CLEAN || operand.bits >= 8 || count > 1) {
            return mark;
        }
        const bool isGarbage = (flow_.origins.BitsOf(mark) & BitsOfLane(operand, repeat, lane)) != 0;
        return isGarbage ? flow_.origins.InBits(mark, ALL_BITS) : CLEAN;
    }

    void Add(const isa::LaneOperand& operand, int64_t repeat, int64_t lane, Mark mark)
    {
        const int64_t at = operand.BitOf(repeat, lane) / 8;
        if (operand.bits >= 8 || mark == CLEAN) {
            return Add(at, operand.bits / 8, mark);
        }
        if (parts_.empty() || parts_.back().at != at) {
            parts_.push_back({at, 0, Traced(mark)});
        }
        parts_.back().bits |= BitsOfLane(operand, repeat, lane);
    }

    void Add(int64_t begin, int64_t bytes, Mark mark)
    {
        if (mark == CLEAN || bytes == 0) {
            return;
        }
        mark = Traced(mark);
        if (runs_.empty() || runs_.back().end != begin || runs_.back().mark != mark) {
            runs_.push_back({begin, begin, mark});
        }
        runs_.back().end += bytes;
    }

    /// Unwritten bytes get their origin.
    Mark Traced(Mark mark)
    {
        if (mark == UNWRITTEN && unwritten_ == CLEAN) {
            unwritten_ = flow_.WithOrigin(mark, Space::UB);
        }
        return mark == UNWRITTEN ? unwritten_ : mark;
    }

    void Apply()
    {
        for (const Part& part : parts_) {
            Add(part.at, 1, flow_.origins.InBits(part.mark, part.bits));
        }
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

    /// Some bits of one byte.
    struct Part {
        int64_t at;
        uint8_t bits;
        Mark mark;
    };

    static uint8_t BitsOfLane(const isa::LaneOperand& operand, int64_t repeat, int64_t lane)
    {
        return ((1 << operand.bits) - 1) << operand.BitOf(repeat, lane) % 8;
    }

    const Flow& flow_;
    Shadow& ub_;
    Mark unwritten_ = CLEAN;
    std::vector<Run> runs_;
    std::vector<Part> parts_;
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
    return std::max(markOf(IsSet(*c, repeat, lane, flow) ? a : b), markOf(c));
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
        uint8_t garbage = 0;
        uint8_t decided = 0;
        bool hasParts = false;
        for (const std::optional<isa::LaneOperand>& input : std::span(map.from).first<2>()) {
            auto value = static_cast<uint8_t>(map.scalar >> (8 * byte));
            Mark mark = CLEAN;
            if (input) {
                const int64_t at = input->BitOf(repeat, lane) / 8 + byte;
                std::memcpy(&value, flow.values.At(input->start + (at - input->start.address)), 1);
                mark = flow.In(Space::UB).MarkOf(at, 1);
            }
            worst = std::max(worst, mark);
            const uint8_t bits = flow.origins.BitsOf(mark);
            garbage |= bits;
            decided |= ~bits & ~(value ^ deciding);
            hasParts |= bits != 0 && bits != ALL_BITS;
        }
        // Marks are too few for every pattern of bits that data can leave of a whole byte.
        const uint8_t left = garbage & ~decided;
        spoils.Add(map.to.BitOf(repeat, lane) / 8 + byte, 1,
                   left == 0  ? CLEAN
                   : hasParts ? flow.origins.InBits(spoils.Traced(worst), left)
                              : worst);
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

/// A scatter writes only the elements that its offsets name, and not all of its footprint.
void Spread(const isa::VectorGather& gather, const Flow& flow)
{
    Spoils spoils(flow);
    Shadow& ub = flow.In(Space::UB);
    std::vector<std::pair<ByteExtent, Mark>> scattered;
    for (int64_t repeat = 0; repeat < gather.lanes.repeats; ++repeat) {
        gather.lanes.ForEachLane(0, gather.lanes.In(repeat), [&](int64_t lane) {
            const int64_t at = gather.offsets.BitOf(repeat, lane) / 8;
            uint32_t offset = 0;
            std::memcpy(&offset, flow.values.At(gather.offsets.start + (at - gather.offsets.start.address)), 4);
            const int64_t bytes = gather.elements.bits / 8;
            const int64_t place = gather.table.address + std::clamp<int64_t>(offset, gather.begin, gather.end - bytes);
            const Mark mark =
                std::max(spoils.MarkOf(gather.offsets, repeat, lane),
                         gather.scatters ? spoils.MarkOf(gather.elements, repeat, lane) : ub.MarkOf(place, bytes));
            if (gather.scatters) {
                scattered.emplace_back(ByteExtent::Dense(place, bytes), spoils.Traced(mark));
            } else {
                spoils.Add(gather.elements, repeat, lane, mark);
            }
        });
    }
    if (!gather.scatters) {
        return spoils.Apply();
    }
    for (const auto& [element, mark] : scattered) {
        mark == CLEAN ? ub.Define(element) : ub.Spoil(element, mark);
    }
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
