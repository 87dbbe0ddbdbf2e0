#include "sdk/high_level/sort/sort.h"

#include "model/isa/leftovers.h"
#include "model/rules/high_level.h"
#include "sdk/high_level/sequence.h"
#include "sdk/high_level/sort/sort_sizes.h"
#include "sdk/lower/vector/sort.h"

namespace cubelab::sdk::high_level {
namespace {

using isa::LaneOperand;
using isa::Lanes;
using isa::VectorSort;
using vector::SORTED_GROUP;

constexpr int64_t PAIR_BYTES = VectorSort::PAIR_BYTES;
constexpr int64_t LONGEST_ROW = 4096;

Operand As(Operand operand, DType type)
{
    operand.type = type;
    return operand;
}

Matrix Words(const Operand& start, int64_t bytes) { return {As(start, DType::Uint32), 1, bytes / 4}; }

void SortStep(const Sequence& call, const VectorSort& sort)
{
    RunSort(call, sort);
    call.Barrier();
}

/// Writes 0, 1, 2 and so on.
Operand Numbered(const Sequence& call, const Operand& start, int64_t count)
{
    const Matrix numbers = {As(start, DType::Int32), 1, count};
    call.Step({.lanes = numbers.Lanes(),
               .to = numbers.Laid(),
               .scalarType = DType::Int32,
               .op = isa::VectorOp::AddLaneNumber});
    return numbers.start;
}

/// Sorts the groups, then merges four lists at a time until one is left. Both `groups.to` and `spare` end up with it.
void SortWhole(const Sequence& call, const VectorSort& groups, const Operand& spare)
{
    const int64_t total = int64_t{groups.repeats} * SORTED_GROUP;
    const auto save = [&] { call.Move(Words(spare, total * PAIR_BYTES), Words(groups.to, total * PAIR_BYTES)); };
    const auto merge = [&](int64_t first, int64_t length, int64_t repeats) {
        VectorSort lists = groups;
        for (int list = 0; list < VectorSort::LISTS; ++list) {
            const int64_t begin = std::min(first + list * length, total);
            lists.from[list] = spare + begin * PAIR_BYTES;
            lists.counts[list] = static_cast<int32_t>(std::min(length, total - begin));
        }
        lists.tags.reset();
        lists.to = groups.to + first * PAIR_BYTES;
        lists.kept = static_cast<int32_t>(lists.Count());
        lists.repeats = static_cast<int32_t>(repeats);
        lists.merges = true;
        RunSort(call, lists);
    };
    SortStep(call, groups);
    save();
    for (int64_t length = SORTED_GROUP; length < total; length *= VectorSort::LISTS) {
        const int64_t rest = total % (VectorSort::LISTS * length);
        merge(0, length, total / (VectorSort::LISTS * length));
        merge(total - rest, length, rest > length ? 1 : 0);
        call.Barrier();
        save();
    }
}

enum class Part : uint8_t { Values, Indices };

/// Packs one part of the first `count` pairs of each list. Lists are a group of pairs apart.
void TakePart(const Sequence& call, Part part, const Operand& to, const Operand& pairs, int64_t count, int64_t lists)
{
    const int64_t period = PAIR_BYTES / BytesOf(to.type, 1);
    call.Run(
        isa::VectorCompress{.lanes = Lanes::Repeated(count * period, lists),
                            .from = LaneOperand::Blocks(As(pairs, to.type), BLOCK_BYTES, SORTED_GROUP * PAIR_BYTES),
                            .to = to,
                            .kept = static_cast<int32_t>(count * lists),
                            .period = static_cast<uint8_t>(period),
                            .phase = static_cast<uint8_t>(part == Part::Indices ? 1 : 0)});
    call.Barrier();
}

Indexed Placed(const Sequence& call, const Indexed& given, const char* role, bool hasIndices)
{
    return {call.PlacedInUb(given.values, role), hasIndices ? call.PlacedInUb(given.indices, role) : Operand{}};
}

std::optional<Operand> OnlyIf(bool isThere, const Operand& operand)
{
    return isThere ? std::optional(operand) : std::nullopt;
}

/// One instruction stands for the passes of a sort by radix, one for each byte of a key (assumed, for the timer).
VectorSort ByRadix(const Operand& to, const Operand& keys, int64_t count, bool ascends)
{
    return {.from = {keys},
            .counts = {static_cast<int32_t>(count)},
            .to = to,
            .kept = static_cast<int32_t>(count),
            .ascends = ascends,
            .floats = VectorSort::Floats::ZerosDiffer,
            .passes = static_cast<uint8_t>(BytesOf(keys.type, 1))};
}

/// A source that was given up as a work buffer does not keep its values.
void Spend(const Sequence& call, const Operand& start, int64_t count)
{
    const Matrix all = {start, 1, count};
    call.Compute(isa::VectorRow::Not, all, all);
}

/// The rows of a TopK and of its results.
struct TopKRows {
    Indexed to;
    Indexed from;
    int64_t k;
    AscendC::TopKInfo info;
    bool isSmall;
    bool hasIndices;
    bool ascends;

    /// In the normal mode, each row of results fills whole blocks.
    Operand Result(const Operand& start, int64_t row) const
    {
        return start + row * RoundUp(BytesOf(start.type, k), isSmall ? 1 : BLOCK_BYTES);
    }
    Operand Source(const Operand& start, int64_t row) const { return start + BytesOf(start.type, row * info.inner); }
    int64_t Count() const { return int64_t{info.outter} * info.inner; }
};

void SelectByRadix(const Sequence& call, const TopKRows& rows, bool reusesSource)
{
    for (int64_t row = 0; row < rows.info.outter; ++row) {
        VectorSort sort =
            ByRadix(rows.Result(rows.to.values, row), rows.Source(rows.from.values, row), rows.info.n, rows.ascends);
        sort.tags = OnlyIf(rows.hasIndices, rows.Source(rows.from.indices, rows.isSmall ? row : 0));
        sort.toTags = rows.Result(rows.to.indices, row);
        sort.kept = static_cast<int32_t>(std::min<int64_t>(rows.k, rows.info.n));
        SortStep(call, sort);
    }
    if (reusesSource && rows.from.values.type == DType::Fp32) {
        Spend(call, rows.from.values, rows.Count());
    }
}

/// Sorts all rows of the small mode at once, or the others one by one. `finish` has a flag for each row.
void SelectByMerging(const Sequence& call, const TopKRows& rows, const Operand& pairs,
                     const std::optional<Operand>& finish)
{
    const int64_t inner = rows.info.inner;
    const int64_t together = rows.isSmall ? rows.info.outter : 1;
    std::optional<Operand> tags = OnlyIf(rows.hasIndices, rows.from.indices);
    if (!tags && !rows.isSmall) {
        tags = Numbered(call, pairs + 2 * inner * PAIR_BYTES, inner);
    }
    for (int64_t row = 0; row < rows.info.outter; row += together) {
        VectorSort groups =
            SortingGroups(call, pairs, rows.Source(rows.from.values, row), tags, together * inner / SORTED_GROUP);
        groups.ascends = rows.ascends;
        groups.floats = VectorSort::Floats::NanFirst;
        if (rows.isSmall) {
            SortStep(call, groups);
        } else {
            SortWhole(call, groups, pairs + inner * PAIR_BYTES);
        }
        const Operand indices = rows.Result(rows.to.indices, row);
        TakePart(call, Part::Values, rows.Result(rows.to.values, row), pairs, rows.k, together);
        TakePart(call, Part::Indices, indices, pairs, rows.k, together);
        if (finish && *call.Touch(*finish + row, 1, false) != std::byte{0}) {
            call.Move({indices, 1, rows.k}, static_cast<double>(rows.info.n));
        }
    }
}

/// Reports what the card cannot do with this shape.
bool IsValid(const Sequence& call, const TopKRows& rows)
{
    const auto& [outer, inner, n] = rows.info;
    const auto insist = [&](bool isKept, const Rule& rule) {
        return call.Insist(isKept, rule, "has k = {}, outter = {}, inner = {} and n = {}", rows.k, rows.info.outter,
                           rows.info.inner, rows.info.n);
    };
    return insist(inner > 0 && inner % SORTED_GROUP == 0 && (!rows.isSmall || inner == SORTED_GROUP),
                  rules::TOPK_INNER) &&
           insist(rows.k >= 1 && rows.k <= inner && n >= 0 && n <= inner && outer >= 0, rules::TOPK_COUNTS);
}

/// The card takes the length of a row and of its results from the tiling, and cubelab from the arguments.
void CheckTiling(const Sequence& call, const TopKRows& rows, const TopkTiling& tiling)
{
    const int64_t inner = int64_t{tiling.sortRepeat} * SORTED_GROUP;
    const int64_t k = tiling.maskVreducev2FourBytes / 2;
    const bool isHarmless = inner == rows.info.inner && k > rows.k && RoundUp(k, 8) == RoundUp(rows.k, 8);
    call.Expect(inner == rows.info.inner && k == rows.k, isHarmless ? rules::TOPK_TILING_OF_MORE : rules::TOPK_TILING,
                "has inner = {} and k = {}, but its tiling was made for {} and {}", rows.info.inner, rows.k, inner, k);
}

/// For halves, dav-2201 gathers indices from twice as many pairs as there are (observed).
void SpoilAfterIndices(const Sequence& call, const Operand& indices, int64_t count)
{
    const int64_t bytes = BytesOf(DType::Uint32, count);
    const Operand after = {.address = indices.address + bytes, .space = Space::UB};
    if (indices.tensorBytes != 0 && after.address + bytes > indices.tensorBegin + indices.tensorBytes) {
        call.Warn(FindingKind::Bounds,
                  fmt::format("writes {} indices on the card, twice as many as it sorts, and so past their tensor",
                              2 * count),
                  "give the indices of half room for 64 for each repeat");
    }
    if (const int64_t inUb = std::min(bytes, call.Arch().Capacity(Space::UB) - after.address); inUb > 0) {
        call.Issue(isa::Discard({after, inUb}, call.Site()), Pipe::V);
        call.Barrier();
    }
}

}  // namespace

void SortPairs(const Operand& to, const Indexed& from, const Operand& spare, int64_t repeats, bool merges)
{
    CUBELAB_SEQUENCE("Sort");
    const VectorSort groups = SortingGroups(call, to, from.values, from.indices, repeats);
    if (!merges || groups.repeats == 0) {
        return RunSort(call, groups);
    }
    WorkBuffer work;
    work.start = call.PlacedInUb(spare, "its work buffer");
    work.bytes = groups.repeats * groups.Count() * PAIR_BYTES;
    work.isGiven = groups.repeats > 1;  // one group is only copied there
    call.RequireApart(work, work.bytes, groups.to, work.bytes);
    SortWhole(call, groups, work.start);
}

void Extract(const Indexed& to, const Operand& pairs, int64_t repeats)
{
    CUBELAB_SEQUENCE("Extract");
    call.RequireType({vector::types::FLOAT}, pairs.type);
    call.Expect(repeats <= UINT8_MAX, rules::EXTRACT_REPEATS, "has repeatTime = {}", repeats);
    const int64_t lists = call.Field("repeatTime", repeats, 16);
    const Indexed results = Placed(call, to, "a destination", true);
    const Operand source = call.PlacedInUb(pairs, "a source");
    // dav-3510 reads each pair once, so the values may take the place of the pairs.
    const bool isInPlace = call.HasRegisters() && results.values.address == source.address;
    for (const bool takesIndices : {isInPlace, !isInPlace}) {
        TakePart(call, takesIndices ? Part::Indices : Part::Values, takesIndices ? results.indices : results.values,
                 source, SORTED_GROUP, lists);
    }
    if (!call.HasRegisters()) {
        if (pairs.type == DType::Fp16) {
            SpoilAfterIndices(call, results.indices, lists * SORTED_GROUP);
        }
        // As GatherMask leaves it.
        call.Regs().vectorMask = {};
        call.Regs().vectorMaskCounts = false;
    }
}

void SortValues(const Indexed& to, const Indexed& from, int64_t count, const AscendC::SortConfig& config,
                bool reusesSource, const WorkBuffer& work)
{
    using namespace vector::types;
    CUBELAB_SEQUENCE("Sort");
    call.Require(Feature::WideVectorUnit, "the form with a SortConfig");
    const bool merges = config.type == AscendC::SortType::MERGE_SORT;
    const DType type = from.values.type;
    call.RequireType({merges ? FLOAT : NUMBER}, type);
    if (config.hasDstIndex) {
        call.RequireType({merges ? INT32 : INT32 | INT64}, to.indices.type);
    }
    if (call.Counted(count) == 0) {
        return;
    }
    const Indexed results = Placed(call, to, "a destination", config.hasDstIndex);
    const Indexed sources = Placed(call, from, "a source", config.hasSrcIndex);
    const int64_t bytes = SortWorkBytes(count, BytesOf(type, 1), BytesOf(to.indices.type, 1), reusesSource, config);
    const std::optional<WorkBuffer> buffer = call.Take(work, type, bytes);
    if (!buffer) {
        return;
    }
    call.RequireApart(*buffer, bytes, results.values, BytesOf(type, count));
    call.RequireApart(*buffer, bytes, sources.values, BytesOf(type, count));
    std::optional<Operand> tags = OnlyIf(config.hasSrcIndex, sources.indices);
    if (!merges) {
        VectorSort sort = ByRadix(results.values, sources.values, count, !config.isDescend);
        sort.tags = tags;
        sort.toTags = OnlyIf(config.hasDstIndex, results.indices);
        SortStep(call, sort);
        call.Move(Words(buffer->start, bytes), 0.0);
        if (reusesSource && Bits(type) > 8 && sources.values.address != results.values.address) {
            Spend(call, sources.values, count);
        }
        return;
    }
    if (!call.Insist(count % SORTED_GROUP == 0, rules::MERGE_SORT_GROUPS, "merges {} elements", count)) {
        return;
    }
    tags = tags ? tags : Numbered(call, buffer->start, count);
    VectorSort groups = SortingGroups(call, results.values, sources.values, tags, count / SORTED_GROUP);
    groups.ascends = !config.isDescend;
    SortWhole(call, groups, buffer->start);
    // The card ascends by descending through the negated source, which it does not restore (observed).
    if (const Matrix source = {sources.values, 1, count};
        groups.ascends && !source.Overlaps({results.values, 1, count * PAIR_BYTES / BytesOf(type, 1)})) {
        call.Compute(isa::VectorRow::Mul, source, source, -1.0);
    }
    TakePart(call, Part::Values, results.values, buffer->start, SORTED_GROUP, groups.repeats);
    if (config.hasDstIndex) {
        TakePart(call, Part::Indices, results.indices, buffer->start, SORTED_GROUP, groups.repeats);
    }
}

void TopK(const Indexed& to, const Indexed& from, const Operand& finish, int32_t k, const TopkTiling& tiling,
          const AscendC::TopKInfo& info, const TopKOptions& options, const WorkBuffer& work)
{
    using namespace vector::types;
    using AscendC::TopKOrder;
    CUBELAB_SEQUENCE("TopK");
    const DType type = from.values.type;
    const bool merges = options.config.algo == AscendC::TopKAlgo::MERGE_SORT;
    call.RequireType(merges ? vector::Types{FLOAT} : vector::Types{{}, NUMBER}, type);
    // Only the selection by radix reads the order (observed).
    const TopKOrder order = merges ? TopKOrder::UNSET : options.config.order;
    const TopKRows rows = {Placed(call, to, "a destination", true),
                           Placed(call, from, "a source", options.hasIndices),
                           k,
                           info,
                           options.mode == AscendC::TopKMode::TOPK_NSMALL,
                           options.hasIndices,
                           order == TopKOrder::UNSET ? !options.isLargest : order == TopKOrder::SMALLEST};
    if (!IsValid(call, rows) || call.Counted(rows.Count()) == 0) {
        return;
    }
    call.Expect(k <= info.n, rules::TOPK_OF_REAL_VALUES, "has k = {} and n = {}", k, info.n);
    call.Expect(!options.hasFinish || (merges && !rows.isSmall), rules::TOPK_FINISH);
    const int64_t bytes = merges ? TopKWork(rows.isSmall, info.inner, info.outter, options.hasIndices,
                                            call.HasRegisters(), rows.ascends ? BytesOf(type, 1) : 0)
                                       .Bytes()
                                 : RadixSelectBytes(info.inner, BytesOf(type, 1));
    const std::optional<WorkBuffer> buffer = call.Take(work, type, bytes);
    if (!buffer) {
        return;
    }
    if (info.outter > 1 && !rows.isSmall) {  // otherwise the card has read its source before it matters
        call.RequireApart(*buffer, bytes, rows.from.values, BytesOf(type, rows.Count()));
    }
    if (!merges) {
        SelectByRadix(call, rows, options.reusesSource);
        return call.Move(Words(buffer->start, bytes), 0.0);
    }
    if (!rows.isSmall) {
        call.Expect(info.inner <= LONGEST_ROW, rules::TOPK_LONGEST_ROW, "has inner = {}", info.inner);
        CheckTiling(call, rows, tiling);
    }
    const bool finishes = options.hasFinish && !rows.isSmall;
    SelectByMerging(call, rows, buffer->start,
                    finishes ? std::optional(call.PlacedInUb(finish, "its flags", 1)) : std::nullopt);
}

}  // namespace cubelab::sdk::high_level
