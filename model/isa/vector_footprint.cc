#include "model/isa/vector_footprint.h"

namespace cubelab::isa {
namespace {

using enum AccessKind;

/// The same bytes on as few axes as possible.
Region Simplified(const Region& region)
{
    Region simple = {region.start, region.runBytes};
    size_t used = 0;
    for (const Axis& axis : region.axes) {
        if (axis.count == 1 || axis.stride == 0) {
            continue;
        }
        if (axis.stride > 0 && axis.stride <= simple.runBytes) {
            simple.runBytes += (axis.count - 1) * axis.stride;
        } else {
            simple.axes[used++] = axis;
        }
    }
    return simple;
}

/// `count` lanes from `first` on, which one stride reaches, in each of `blocks` and `repeats`.
Region Piece(const LaneOperand& operand, int64_t repeat, int64_t first, int64_t count, Axis blocks, Axis repeats)
{
    const int64_t bit = operand.BitOf(repeat, first);
    const bool isPacked = operand.laneStrideBits == operand.bits;
    const int64_t runBytes = DivideUp((bit & 7) + (isPacked ? count : 1) * operand.bits, 8);
    const Axis lanes = {isPacked ? 1 : count, operand.laneStrideBits / 8};
    return Simplified({operand.start + ((bit >> 3) - operand.start.address), runBytes, {lanes, blocks, repeats}});
}

void AddLanes(Footprint& footprint, AccessKind kind, const LaneOperand& operand, const Lanes& lanes)
{
    if (lanes.IsUnmasked() && operand.IsContiguous(lanes)) {
        footprint.push_back({kind, {operand.start, DivideUp(lanes.Total() * operand.bits, 8)}});
        return;
    }
    const auto addRepeats = [&](int64_t repeat, int64_t repeats) {
        lanes.ForEachRun(0, repeats > 0 ? lanes.In(repeat) : 0, [&](int64_t first, int64_t count) {
            while (count > 0) {
                const int64_t even = operand.EvenLanes(first, count);
                const int64_t blocks = even == operand.lanesPerBlock ? count / even : 1;
                footprint.push_back({kind, Piece(operand, repeat, first, even, {blocks, operand.blockStride},
                                                 {repeats, operand.repeatStride})});
                first += even * blocks;
                count -= even * blocks;
            }
        });
    };
    const int64_t whole = lanes.inLastRepeat == lanes.perRepeat ? lanes.repeats : lanes.repeats - 1;
    addRepeats(0, whole);
    addRepeats(whole, lanes.repeats - whole);
}

void AddIfPresent(Footprint& footprint, AccessKind kind, const std::optional<LaneOperand>& operand, const Lanes& lanes)
{
    if (operand) {
        AddLanes(footprint, kind, *operand, lanes);
    }
}

/// One region for each series of evenly spaced rows.
void AddRows(Footprint& footprint, AccessKind kind, const VectorTranspose& transpose, VectorTranspose::Side side)
{
    auto& offsets = side.offsets;
    std::ranges::sort(offsets);
    for (size_t first = 0, end = 0; first < offsets.size(); first = end) {
        const int64_t step = first + 1 < offsets.size() ? offsets[first + 1] - offsets[first] : 0;
        for (end = first + 1; end < offsets.size() && offsets[end] - offsets[end - 1] == step;) {
            ++end;
        }
        const Axis rows = {static_cast<int64_t>(end - first), step};
        const Axis repeats = {transpose.repeats, side.repeatStride};
        footprint.push_back({kind, Simplified({side.base + offsets[first], transpose.RowBytes(), {rows, repeats}})});
    }
}

}  // namespace

Footprint Describe(const VectorMap& map)
{
    Footprint footprint;
    for (const auto& input : map.from) {
        AddIfPresent(footprint, Read, input, map.lanes);
    }
    AddLanes(footprint, Write, map.to, map.lanes);
    return footprint;
}

Footprint Describe(const VectorReduce& reduce)
{
    Footprint footprint;
    const Lanes groups = reduce.Groups();
    AddLanes(footprint, Read, reduce.from, reduce.lanes);
    AddIfPresent(footprint, Write, reduce.partials, Lanes::Repeated(1, reduce.lanes.repeats));
    AddIfPresent(footprint, Write, reduce.values, groups);
    AddIfPresent(footprint, Write, reduce.indices, groups);
    return footprint;
}

Footprint Describe(const VectorTranspose& transpose)
{
    Footprint footprint;
    AddRows(footprint, Read, transpose, transpose.from);
    AddRows(footprint, Write, transpose, transpose.to);
    return footprint;
}

Footprint Describe(const VectorGather& gather)
{
    Footprint footprint;
    const Region table = {gather.table + gather.begin, gather.end - gather.begin};
    AddLanes(footprint, Read, gather.offsets, gather.lanes);
    if (gather.scatters) {
        AddLanes(footprint, Read, gather.elements, gather.lanes);
        footprint.push_back({Write, table});
    } else {
        footprint.push_back({Read, table});
        AddLanes(footprint, Write, gather.elements, gather.lanes);
    }
    return footprint;
}

Footprint Describe(const VectorCompress& compress)
{
    Footprint footprint;
    AddLanes(footprint, Read, compress.from, compress.lanes);
    AddIfPresent(footprint, Read, compress.bits, compress.lanes);
    footprint.push_back({Write, {compress.to, int64_t{compress.kept} * compress.from.bits / 8}});
    return footprint;
}

Footprint Describe(const VectorSort& sort)
{
    Footprint footprint;
    const Axis repeats = {sort.repeats, sort.Count() * sort.InputBytes()};
    for (int list = 0; list < VectorSort::LISTS; ++list) {
        footprint.push_back({Read, Simplified({sort.from[list], sort.counts[list] * sort.InputBytes(), {repeats}})});
    }
    if (sort.tags) {
        footprint.push_back({Read, {*sort.tags, sort.repeats * sort.Count() * sort.TagBytes()}});
    }
    const int64_t results = int64_t{sort.repeats} * sort.kept;
    footprint.push_back({Write, {sort.to, results * sort.OutputBytes()}});
    if (sort.toTags) {
        footprint.push_back({Write, {*sort.toTags, results * sort.TagBytes()}});
    }
    return footprint;
}

Footprint Describe(const VectorFunction& function)
{
    Footprint footprint;
    for (const auto& [region, site] : function.program->reads) {
        footprint.push_back({Read, region, 0, &site});
    }
    for (const auto& [region, site] : function.program->writes) {
        footprint.push_back({Write, region, 0, &site});
    }
    return footprint;
}

}  // namespace cubelab::isa
