#include "sdk/lower/vector/sort.h"

#include "sdk/lower/vector/lowerings.h"

namespace cubelab::sdk::vector {
namespace {

using isa::VectorSort;

constexpr int LONGEST_LIST = 4095;

bool CanRepeat(const VectorSort& merge, const MergedLists& lists)
{
    bool isRegular = lists.validBits == 0xf && !lists.suspends;
    for (int list = 1; list < VectorSort::LISTS; ++list) {
        isRegular &=
            merge.counts[list] == merge.counts[0] &&
            merge.from[list].address == merge.from[list - 1].address + merge.counts[0] * VectorSort::PAIR_BYTES;
    }
    return isRegular;
}

bool OverwritesItsLists(const VectorSort& merge)
{
    const int64_t end = merge.to.address + merge.repeats * merge.Count() * VectorSort::PAIR_BYTES;
    bool overlaps = false;
    for (int list = 0; list < VectorSort::LISTS; ++list) {
        const int64_t begin = merge.from[list].address;
        overlaps |= merge.counts[list] > 0 && begin < end &&
                    merge.to.address < begin + merge.counts[list] * VectorSort::PAIR_BYTES;
    }
    return overlaps;
}

/// Where the merge stops is data, so the footprint is known only once the lists have been written.
void StopAtExhaustion(const VectorCall& call, VectorSort& merge)
{
    const std::byte* ub = nullptr;
    for (int list = 0; list < VectorSort::LISTS; ++list) {
        const Operand& start = merge.from[list];
        ub = call.GetCore().Peek(start, merge.counts[list] * VectorSort::PAIR_BYTES, call.Site()) - start.address;
    }
    merge.counts = TakenUntilExhausted(merge, ub);
}

}  // namespace

VectorSort SortingGroups(const VectorCall& call, const Operand& to, const Operand& keys,
                         const std::optional<Operand>& tags, int64_t repeats)
{
    call.RequireType({types::FLOAT}, keys.type);
    return {.from = {call.PlacedInUb(keys, "a source")},
            .counts = {SORTED_GROUP},
            .tags = tags ? std::optional(call.PlacedInUb(*tags, "its indices")) : std::nullopt,
            .to = call.PlacedInUb(to, "a destination"),
            .kept = SORTED_GROUP,
            .repeats = static_cast<int32_t>(call.Field("repeatTime", repeats, 8)),
            .writesPairs = true};
}

void RunSort(const VectorCall& call, const VectorSort& sort)
{
    if (sort.kept > 0 && sort.repeats > 0) {
        call.Issue(sort, Pipe::V);
    }
}

void SortGroups(const char* api, const Operand& to, const Operand& keys, const Operand& tags, int64_t repeats)
{
    CUBELAB_VECTOR_CALL(api);
    RunSort(call, SortingGroups(call, to, keys, tags, repeats));
}

void Merge(const char* api, const Operand& to, const MergedLists& lists, int64_t repeats)
{
    CUBELAB_VECTOR_CALL(api);
    call.RequireType({types::FLOAT}, to.type);
    call.Expect(lists.validBits == 3 || lists.validBits == 7 || lists.validBits == 15, "validBit is 3, 7 or 15");
    VectorSort merge = {.to = call.PlacedInUb(to, "a destination"),
                        .repeats = static_cast<int32_t>(call.Field("repeatTimes", repeats, 8)),
                        .merges = true,
                        .writesPairs = true};
    for (int list = 0; list < VectorSort::LISTS; ++list) {
        // A list that is not used may be a tensor that was never given a place.
        merge.counts[list] = (lists.validBits >> list & 1) != 0 && merge.repeats > 0 ? lists.lengths[list] : 0;
        merge.from[list] =
            merge.counts[list] > 0 ? call.PlacedInUb(lists.starts[list], "a list", VectorSort::PAIR_BYTES) : merge.to;
        call.Expect(merge.counts[list] <= LONGEST_LIST, "a list has at most 4095 pairs");
    }
    if (merge.repeats > 1 && !CanRepeat(merge, lists)) {
        call.Expect(false, "it repeats only on four lists of one length that follow each other, without suspension");
        merge.repeats = 1;
    }
    if (lists.suspends && merge.Count() > 0) {
        StopAtExhaustion(call, merge);
    }
    if (OverwritesItsLists(merge)) {
        call.Complain(FindingKind::Limit, "has a destination that overlaps one of its lists",
                      "merge into another buffer, and copy the result back");
    }
    merge.kept = static_cast<int32_t>(merge.Count());
    RunSort(call, merge);
    uint64_t& taken = call.Setting(Result::Merged);
    for (int list = 0; list < VectorSort::LISTS; ++list) {
        taken |= static_cast<uint64_t>(merge.counts[list]) << 16 * list;
    }
}

}  // namespace cubelab::sdk::vector
