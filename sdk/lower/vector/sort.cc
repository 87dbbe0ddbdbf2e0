#include "sdk/lower/vector/sort.h"

#include "model/rules/vector.h"
#include "sdk/lower/vector/lowerings.h"
#include "sdk/lower/vector/overlap.h"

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
    const VectorSort sort = SortingGroups(call, to, keys, tags, repeats);
    RunSort(call, sort);
    const auto lanes = isa::Lanes::Repeated(SORTED_GROUP, sort.repeats);
    Operand pairs = sort.to;
    pairs.type = DType::Uint64;
    for (const Operand& source : {sort.from[0], sort.tags.value()}) {
        CheckOverlap(call, isa::LaneOperand::Elements(pairs, 1, SORTED_GROUP), lanes,
                     isa::LaneOperand::Elements(source, 1, SORTED_GROUP), lanes);
    }
}

void Merge(const char* api, const Operand& to, const MergedLists& lists, int64_t repeats)
{
    CUBELAB_VECTOR_CALL(api);
    call.RequireType({types::FLOAT}, to.type);
    call.Expect(lists.validBits == 3 || lists.validBits == 7 || lists.validBits == 15, rules::VALID_BITS_LEAD,
                "has validBit = {}", lists.validBits);
    VectorSort merge = {.to = call.PlacedInUb(to, "a destination"),
                        .repeats = static_cast<int32_t>(call.Field("repeatTimes", repeats, 8)),
                        .merges = true,
                        .writesPairs = true};
    for (int list = 0; list < VectorSort::LISTS; ++list) {
        // A list that is not used may be a tensor that was never given a place.
        merge.counts[list] = (lists.validBits >> list & 1) != 0 && merge.repeats > 0 ? lists.lengths[list] : 0;
        merge.from[list] =
            merge.counts[list] > 0 ? call.PlacedInUb(lists.starts[list], "a list", VectorSort::PAIR_BYTES) : merge.to;
        call.Expect(merge.counts[list] <= LONGEST_LIST, rules::LIST_FITS, "has a list of {} pairs", merge.counts[list]);
    }
    if (!call.Expect(merge.repeats <= 1 || CanRepeat(merge, lists), rules::MERGE_REPEATS_REGULARLY,
                     "has repeatTimes = {}", merge.repeats)) {
        merge.repeats = 1;
    }
    if (lists.suspends && merge.Count() > 0) {
        StopAtExhaustion(call, merge);
    }
    call.Expect(!OverwritesItsLists(merge), rules::MERGES_ELSEWHERE);
    call.Regs().resultHistory.mergeWasSuspended = lists.suspends;
    merge.kept = static_cast<int32_t>(merge.Count());
    RunSort(call, merge);
    uint64_t& taken = call.Setting(Result::Merged);
    for (int list = 0; list < VectorSort::LISTS; ++list) {
        taken |= static_cast<uint64_t>(merge.counts[list]) << 16 * list;
    }
}

}  // namespace cubelab::sdk::vector
