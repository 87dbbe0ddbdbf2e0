// Executes VectorSort. Every key becomes an unsigned rank, and the least rank goes first.
#include <algorithm>
#include <limits>

#include "model/execute/element.h"
#include "model/execute/execute.h"
#include "model/simd/vectorized.h"

namespace cubelab {
namespace {

using isa::VectorSort;
using Taken = std::array<int32_t, VectorSort::LISTS>;

/// The length of the lists that the hardware sorts at once.
constexpr int32_t NETWORK_KEYS = 32;

/// Calls `visit` with an unsigned integer of that size.
template <class Visit>
void WithWord(int64_t bytes, Visit visit)
{
    switch (bytes) {
        case 1: return visit(uint8_t{});
        case 2: return visit(uint16_t{});
        case 4: return visit(uint32_t{});
        default: return visit(uint64_t{});
    }
}

template <class Word>
class Ranking {
public:
    explicit Ranking(const VectorSort& sort)
        : isFloat_(IsFloat(sort.to.type)),
          zerosTie_(isFloat_ && sort.floats != VectorSort::Floats::ZerosDiffer),
          flipped_((IsSigned(sort.to.type) ? SIGN : 0) ^ (sort.ascends ? 0 : ALL)),
          lastNumber_(sort.floats == VectorSort::Floats::NanFirst ? InfinityOf(sort.to.type) : ALL)
    {
    }

    [[gnu::always_inline]] Word operator()(const std::byte* at) const
    {
        const auto key = LoadElement<Word>(at);
        const Word magnitude = key & ~SIGN;
        const Word ordered = zerosTie_ && magnitude == 0 ? 0 : isFloat_ && key != magnitude ? key ^ (SIGN - 1) : key;
        return magnitude > lastNumber_ ? 0 : ordered ^ flipped_;
    }

private:
    static constexpr Word ALL = std::numeric_limits<Word>::max();
    static constexpr Word SIGN = ALL / 2 + 1;

    static bool IsSigned(DType type)
    {
        return !EnumSet{DType::Uint8, DType::Uint16, DType::Uint32, DType::Uint64}.Has(type);
    }
    static Word InfinityOf(DType type) { return static_cast<Word>(type == DType::Fp16 ? 0x7c00 : 0x7f800000); }

    bool isFloat_;
    bool zerosTie_;
    Word flipped_;
    Word lastNumber_;
};

/// A key's place is the number of keys that go before it, which takes no branch to count.
template <class Word>
void SortShortList(const Ranking<Word>& rankOf, const std::byte* keys, int32_t* order)
{
    simd::Vectorized([&]() CUBELAB_INLINE {
        uint32_t ranks[NETWORK_KEYS];
        int32_t places[NETWORK_KEYS] = {};
        for (int32_t key = 0; key < NETWORK_KEYS; ++key) {
            ranks[key] = rankOf(keys + key * sizeof(Word));
        }
        for (int32_t other = 0; other < NETWORK_KEYS; ++other) {
            for (int32_t key = 0; key < NETWORK_KEYS; ++key) {
                places[key] += (other < key ? ranks[other] <= ranks[key] : ranks[other] < ranks[key]) ? 1 : 0;
            }
        }
        for (int32_t key = 0; key < NETWORK_KEYS; ++key) {
            order[places[key]] = key;
        }
    });
}

template <class Word>
void SortList(const VectorSort& sort, const std::byte* keys, std::vector<int32_t>& order)
{
    const Ranking<Word> rankOf(sort);
    if constexpr (sizeof(Word) <= sizeof(uint32_t)) {
        if (sort.counts[0] == NETWORK_KEYS) {
            return SortShortList(rankOf, keys, order.data());
        }
    }
    std::vector<std::pair<Word, int32_t>> ranked(order.size());
    for (size_t key = 0; key < ranked.size(); ++key) {
        ranked[key] = {rankOf(keys + key * sizeof(Word)), key};
    }
    std::ranges::sort(ranked);
    std::ranges::transform(ranked, order.begin(), &std::pair<Word, int32_t>::second);
}

/// Takes the best of the lists' heads again and again, so lists that are not sorted give what they do on the card.
template <class Word>
Taken MergeLists(const VectorSort& merge, const std::byte* pairs, bool suspends, std::vector<int32_t>& order)
{
    const Ranking<Word> rankOf(merge);
    Taken taken = {};
    Taken starts = {};
    // The list's number is in the low bits, where it settles a tie.
    std::array<uint64_t, VectorSort::LISTS> heads = {};
    const auto headOf = [&](uint64_t list) {
        return taken[list] == merge.counts[list]
                   ? UINT64_MAX
                   : uint64_t{rankOf(pairs + (starts[list] + taken[list]) * VectorSort::PAIR_BYTES)} << 2 | list;
    };
    for (size_t list = 0; list < heads.size(); ++list) {
        starts[list] =
            static_cast<int32_t>((merge.from[list].address - merge.from[0].address) / VectorSort::PAIR_BYTES);
        heads[list] = headOf(list);
    }
    for (int32_t& source : order) {
        const uint64_t list = std::min(std::min(heads[0], heads[1]), std::min(heads[2], heads[3])) & 3;
        source = starts[list] + taken[list]++;
        heads[list] = headOf(list);
        if (suspends && heads[list] == UINT64_MAX) {
            break;
        }
    }
    return taken;
}

const std::byte* InputOf(const VectorSort& sort, int64_t repeat, const std::byte* ub)
{
    return ub + sort.from[0].address + repeat * sort.Count() * sort.InputBytes();
}

Taken Merge(const VectorSort& merge, const std::byte* pairs, bool suspends, std::vector<int32_t>& order)
{
    return (merge.KeyBytes() == 2 ? MergeLists<uint16_t> : MergeLists<uint32_t>)(merge, pairs, suspends, order);
}

/// Writes the element at each place of `order`, `pitch` bytes apart. Without elements, it writes those places.
void Permute(std::byte* to, int64_t pitch, const std::byte* from, int64_t bytes, const std::vector<int32_t>& order)
{
    WithWord(bytes, [&]<class Word>(Word) {
        for (const int64_t source : order) {
            StoreElement(to, from != nullptr ? LoadElement<Word>(from + source * bytes) : static_cast<Word>(source));
            to += pitch;
        }
    });
}

}  // namespace

void FindOrder(const VectorSort& sort, int64_t repeat, const std::byte* ub, std::vector<int32_t>& order)
{
    order.resize(sort.Count());
    const std::byte* input = InputOf(sort, repeat, ub);
    if (sort.merges) {
        Merge(sort, input, false, order);
    } else {
        WithWord(sort.KeyBytes(), [&]<class Word>(Word) { SortList<Word>(sort, input, order); });
    }
    order.resize(sort.kept);
}

Taken TakenUntilExhausted(const VectorSort& merge, const std::byte* ub)
{
    std::vector<int32_t> order(merge.Count());
    return Merge(merge, InputOf(merge, 0, ub), true, order);
}

void Execute(const VectorSort& sort, const MemoryView& memory)
{
    std::byte* ub = memory.At({.space = Space::UB});
    const int64_t keyBytes = sort.kept * sort.OutputBytes();
    const int64_t tagBytes = sort.toTags ? sort.kept * sort.TagBytes() : 0;
    // A repeat may overwrite its own input. The gap between a half and its tag stays zero.
    std::vector<std::byte> results(keyBytes + tagBytes);
    std::vector<int32_t> order;
    for (int64_t repeat = 0; repeat < sort.repeats; ++repeat) {
        FindOrder(sort, repeat, ub, order);
        Permute(results.data(), sort.OutputBytes(), InputOf(sort, repeat, ub), sort.InputBytes(), order);
        const std::byte* tags = sort.tags ? memory.At(*sort.tags) + repeat * sort.Count() * sort.TagBytes() : nullptr;
        if (sort.toTags) {
            Permute(&results[keyBytes], sort.TagBytes(), tags, sort.TagBytes(), order);
            std::memcpy(memory.At(*sort.toTags) + repeat * tagBytes, &results[keyBytes], tagBytes);
        } else if (sort.writesPairs && !sort.merges) {
            Permute(&results[VectorSort::TAG_OFFSET], VectorSort::PAIR_BYTES, tags, sort.TagBytes(), order);
        }
        std::memcpy(memory.At(sort.to) + repeat * keyBytes, results.data(), keyBytes);
    }
}

}  // namespace cubelab
