// Executes VectorReduce.
#include <span>
#include <utility>
#include <vector>

#include "model/execute/element.h"
#include "model/execute/vector/batch.h"
#include "model/execute/vector/lane_functions.h"
#include "model/simd/float_environment.h"

namespace cubelab {
namespace vector {
namespace {

using Op = isa::ReduceOp;
using Total = isa::VectorReduce::Total;

template <class Number>
class Reducer {
public:
    Reducer(const isa::VectorReduce& reduce, const MemoryView& memory)
        : reduce_(reduce),
          memory_(memory),
          encoding_{{.saturatesFloats = reduce.saturatesFloats, .wrapsIntegers = true},
                    (reduce.values ? *reduce.values : reduce.from).start.type}
    {
    }

    [[gnu::noinline]] void Run()
    {
        if (reduce_.total == Total::None) {
            ReduceGroups();
        } else {
            ReduceAll();
        }
    }

private:
    using Repeat = std::array<Number, isa::MASK_LANES>;

    struct Result {
        Number value;
        int64_t index = 0;
    };

    /// What a masked lane counts as.
    Number Neutral() const
    {
        using Limits = std::numeric_limits<Number>;
        const Number highest = Limits::has_infinity ? Limits::infinity() : Limits::max();
        const Number lowest = Limits::has_infinity ? -highest : Limits::min();
        return reduce_.op == Op::Sum ? 0 : reduce_.op == Op::Max ? lowest : highest;
    }

    Repeat Load(int64_t repeat)
    {
        const Batch batch(memory_, reduce_.lanes, repeat, 0, reduce_.lanes.In(repeat));
        Repeat packed;
        Decode(reduce_.from.start.type, batch.Read(reduce_.from, staging_), packed.data(), batch.Count());
        Repeat lanes;
        lanes.fill(Neutral());
        const Number* next = packed.data();
        reduce_.lanes.ForEachRun(0, reduce_.lanes.In(repeat), [&](int64_t first, int64_t count) {
            std::copy_n(std::exchange(next, next + count), count, &lanes[first]);
        });
        return lanes;
    }

    static Number Add(Number a, Number b)
    {
        using Wrapping = std::conditional_t<std::integral<Number>, uint64_t, Number>;
        return static_cast<Wrapping>(a) + static_cast<Wrapping>(b);
    }

    void RoundSums(std::span<Number> sums)
    {
        for (size_t done = 0; done < sums.size() && encoding_.type == DType::Fp16; done += BATCH_LANES) {
            const int64_t count = std::min<int64_t>(sums.size() - done, BATCH_LANES);
            Encode(encoding_, &sums[done], staging_.bytes, count);
            Decode(encoding_.type, staging_.bytes, &sums[done], count);
        }
    }

    /// Adds neighbours until each `group` of values has become one, at the front.
    void AddTrees(std::span<Number> values, size_t group)
    {
        for (size_t width = 1; width < group; width *= 2) {
            const size_t pairs = values.size() / 2;
            for (size_t pair = 0; pair < pairs; ++pair) {
                values[pair] = Add(values[2 * pair], values[2 * pair + 1]);
            }
            values[pairs] = values.back();
            values = values.first(values.size() - pairs);
            RoundSums(values);
        }
    }

    bool Beats(Number challenger, Number holder) const
    {
        const Number winner = reduce_.op == Op::Max ? lane::Max(holder, challenger) : lane::Min(holder, challenger);
        // The first NaN wins, and the two zeros differ.
        return !std::isnan(holder) && (winner != holder || std::signbit(winner) != std::signbit(holder));
    }

    /// A result for each group of the repeat.
    void Reduce(Repeat lanes, std::span<Result> results)
    {
        const int64_t width = reduce_.groupLanes;
        if (reduce_.op == Op::Sum) {
            AddTrees(std::span(lanes).first(reduce_.lanes.perRepeat), width);
            std::ranges::transform(std::span(lanes).first(results.size()), results.begin(),
                                   [](Number sum) { return Result{sum}; });
            return;
        }
        for (int64_t begin = 0; Result & result : results) {
            int64_t best = std::min(reduce_.lanes.Next(begin, true), begin + width - 1);
            for (int64_t lane = best + 1; lane < begin + width; ++lane) {
                best = Beats(lanes[lane], lanes[best]) ? lane : best;
            }
            result = {lanes[best], best};
            begin += width;
        }
    }

    void Store(const isa::LaneOperand& to, int64_t repeat, int64_t group, Number value) const
    {
        Encode(encoding_, &value, memory_.At({.address = to.BitOf(repeat, group) / 8, .space = Space::UB}), 1);
    }

    void Store(int64_t repeat, int64_t group, const Result& result) const
    {
        if (reduce_.values) {
            Store(*reduce_.values, repeat, group, result.value);
        }
        if (const auto& to = reduce_.indices) {
            std::memcpy(memory_.At({.address = to->BitOf(repeat, group) / 8, .space = Space::UB}), &result.index,
                        to->bits / 8);
        }
    }

    void Publish(const Result& result) const
    {
        if (reduce_.overall != nullptr) {
            *reduce_.overall = static_cast<uint64_t>(result.index) << 32;
            Encode(encoding_, &result.value, reinterpret_cast<std::byte*>(reduce_.overall), 1);
        }
    }

    void ReduceGroups()
    {
        const isa::Lanes groups = reduce_.Groups();
        std::array<Result, isa::MASK_LANES / 2> results;
        Result extreme = {};
        for (int64_t repeat = 0; repeat < groups.repeats; ++repeat) {
            Reduce(Load(repeat), std::span(results).first(groups.perRepeat));
            if (reduce_.overall != nullptr && (repeat == 0 || Beats(results[0].value, extreme.value))) {
                extreme = {results[0].value, repeat * reduce_.lanes.perRepeat + results[0].index};
            }
            groups.ForEachRun(0, groups.In(repeat), [&](int64_t first, int64_t count) {
                for (int64_t group = first; group < first + count; ++group) {
                    Store(repeat, group, results[group]);
                }
            });
        }
        Publish(extreme);
    }

    void ReduceAll()
    {
        std::vector<Number> partials;
        Result total = {};
        for (int64_t repeat = 0; repeat < reduce_.lanes.repeats; ++repeat) {
            Result result = {};
            Reduce(Load(repeat), {&result, 1});
            partials.push_back(result.value);
            if (repeat == 0 || (reduce_.op != Op::Sum && Beats(result.value, total.value))) {
                total = {result.value, repeat * reduce_.lanes.perRepeat + result.index};
            } else if (reduce_.total == Total::InOrder) {
                total.value = Add(total.value, result.value);
                RoundSums({&total.value, 1});
            }
        }
        for (size_t repeat = 0; repeat < partials.size() && reduce_.partials; ++repeat) {
            Store(*reduce_.partials, static_cast<int64_t>(repeat), 0, partials[repeat]);
        }
        if (reduce_.op == Op::Sum && reduce_.total == Total::Tree) {
            AddTrees(partials, partials.size());
            total.value = partials[0];
        }
        Store(0, 0, total);
        Publish(total);
    }

    const isa::VectorReduce& reduce_;
    const MemoryView& memory_;
    Encoding encoding_;
    Staging staging_;
};

}  // namespace
}  // namespace vector

void Execute(const isa::VectorReduce& reduce, const MemoryView& memory)
{
    const simd::FloatEnvironment environment;
    const DType type = reduce.from.start.type;
    if (IsFloat(type)) {
        vector::Reducer<float>(reduce, memory).Run();
    } else if (type == DType::Uint64) {
        vector::Reducer<uint64_t>(reduce, memory).Run();
    } else {
        vector::Reducer<int64_t>(reduce, memory).Run();
    }
}

}  // namespace cubelab
