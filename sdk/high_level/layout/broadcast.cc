#include "sdk/high_level/layout/broadcast.h"

#include <fmt/ranges.h>

#include <numeric>

#include "model/rules/high_level.h"
#include "sdk/high_level/layout/layout_sizes.h"
#include "sdk/high_level/sequence.h"

namespace cubelab::sdk::high_level {

namespace {

constexpr int64_t MOST_AXES = std::size(AscendC::BroadcastTiling().dstShape);

/// Neighbouring axes that are all repeated, or all copied.
struct JoinedAxis {
    int64_t count;
    int64_t toStride;
    int64_t fromStride;  // 0 where the source is repeated
};

int64_t SizeOf(const uint32_t* shape, int64_t rank)
{
    return std::accumulate(shape, shape + rank, int64_t{1},
                           [](int64_t size, int64_t extent) { return std::min<int64_t>(size * extent, INT32_MAX); });
}

/// The innermost first, and at least two. None if the shapes do not suit each other, or there is nothing to do.
std::vector<JoinedAxis> AxesOf(const Sequence& call, const BroadcastShapes& shapes)
{
    const int64_t size = call.Counted(SizeOf(shapes.to, shapes.rank));
    if (size == 0) {
        return {};
    }
    if (size == SizeOf(shapes.from, shapes.rank)) {
        return {{size, 1, 1}, {1, size, size}};
    }
    std::vector<JoinedAxis> axes;
    int64_t toStride = 1;
    int64_t fromStride = 1;
    for (int64_t axis = shapes.rank - 1; axis >= 0; --axis) {
        const int64_t count = shapes.to[axis];
        const bool isRepeated = shapes.from[axis] != count;
        if (!call.Insist(!isRepeated || shapes.from[axis] == 1, rules::BROADCAST_SHAPES, "cannot spread {} over {}",
                         fmt::join(shapes.from, shapes.from + shapes.rank, " x "),
                         fmt::join(shapes.to, shapes.to + shapes.rank, " x "))) {
            return {};
        }
        if (!axes.empty() && isRepeated == (axes.back().fromStride == 0)) {
            axes.back().count *= count;
        } else if (count > 1) {
            axes.push_back({count, toStride, isRepeated ? 0 : fromStride});
        }
        toStride *= count;
        fromStride *= shapes.from[axis];
    }
    axes.resize(std::max<size_t>(axes.size(), 2), {1, size, 0});
    return axes;
}

/// One step for each matrix of the two innermost axes.
void Spread(const Sequence& call, const Operand& to, const Operand& from, std::span<const JoinedAxis> axes)
{
    const JoinedAxis& outer = axes.back();
    if (axes.size() == 2) {
        return call.Move({to, outer.count, axes[0].count},
                         Matrix{from, outer.count, axes[0].count, outer.fromStride, axes[0].fromStride});
    }
    for (int64_t index = 0; index < outer.count; ++index) {
        Spread(call, to + BytesOf(to.type, index * outer.toStride), from + BytesOf(to.type, index * outer.fromStride),
               axes.first(axes.size() - 1));
    }
}

/// Each element first fills a block of the work buffer, as Brcb does, and the block is then copied along its row. Rows
/// that are not whole blocks are made in the work buffer too, and then closed up.
void RepeatColumn(const Sequence& call, const Matrix& to, const Operand& from, const Operand& work, int64_t piece)
{
    const int64_t block = C0(from.type);
    for (int64_t first = 0; first < to.rows; first += piece) {
        const Matrix rows = to.Rows(first, piece);
        const Matrix blocks = {work, rows.rows, block};
        const bool isRagged = to.columns % block != 0;
        const Matrix padded = isRagged ? Matrix{blocks.At(rows.rows, 0), rows.rows, RoundUp(to.columns, block)} : rows;
        call.Move(blocks, Matrix{from + BytesOf(from.type, first), rows.rows, block, 1, 0});
        call.Step(
            {.lanes = padded.Lanes(), .to = padded.Laid(), .from = {isa::LaneOperand::Blocks(work, 0, BLOCK_BYTES)}});
        if (isRagged) {
            call.Move(rows, padded);
        }
    }
}

void SpreadInMemory(const Sequence& call, const Operand& to, const Operand& from, std::span<const JoinedAxis> axes,
                    const WorkBuffer& given)
{
    const int64_t rows = axes[1].count;
    const int64_t columns = axes[0].count;
    const bool repeatsRow = rows > 1 && axes[1].fromStride == 0;
    const bool repeatsColumn = rows > 1 && !repeatsRow;
    const bool widens = Bits(to.type) == 8;
    if (rows == 1 && !widens) {
        return Spread(call, to, from, axes);
    }
    const DType type = widens ? DType::Fp16 : to.type;
    if (!call.Insist(!repeatsRow || columns % C0(type) == 0, rules::BROADCAST_ROW, "repeats a row of {} elements",
                     columns)) {
        return;
    }
    const Matrix source = {from, 1, axes[0].fromStride == 0 ? rows : columns};
    const Matrix result = {to, rows, columns};
    const int64_t halvesBytes = widens ? BytesAsHalves(source.columns) + BytesAsHalves(rows * columns) : 0;
    const int64_t leastBytes = repeatsColumn ? BytesToRepeatColumn(C0(type), columns, BytesOf(type, 1))
                                             : BLOCK_BYTES * static_cast<int>(repeatsRow);
    const std::optional<WorkBuffer> work = call.Take(given, type, halvesBytes + leastBytes);
    if (!work) {
        return;
    }
    const int64_t piece = repeatsColumn ? std::min(rows, (work->bytes - halvesBytes) / leastBytes * C0(type)) : 0;
    const int64_t usedBytes = halvesBytes + (repeatsColumn ? piece * leastBytes / C0(type) : leastBytes);
    call.RequireApart(*work, usedBytes, from, source.Bytes());
    call.RequireApart(*work, usedBytes, to, result.Bytes());
    const Operand input = widens ? work->start : from;
    const Matrix output = {widens ? work->start + BytesAsHalves(source.columns) : to, rows, columns};
    const Operand rest = work->start + halvesBytes;
    if (widens) {
        call.Move({input, 1, source.columns}, source);
    }
    if (repeatsRow) {
        call.Move({rest, 1, C0(type)}, 0.0);  // the card copies a row by an Or with these zeros
    }
    repeatsColumn ? RepeatColumn(call, output, input, rest, piece) : Spread(call, output.start, input, axes);
    if (widens) {
        call.Move(result, output);
    }
}

void Run(const Sequence& call, Operand to, Operand from, const BroadcastShapes& shapes, int32_t axis,
         const WorkBuffer& work)
{
    using namespace vector::types;
    if (Bits(from.type) >= 8) {
        to.type = from.type = vector::UnsignedLike(from.type);
    }
    call.RequireType({INT8 | INT16 | INT32, INTEGER}, from.type);
    const std::vector<JoinedAxis> axes = AxesOf(call, shapes);
    if (axes.empty()) {
        return;
    }
    to = call.PlacedInUb(to, "a destination");
    from = call.PlacedInUb(from, "a source");
    const Matrix source = {from, 1, SizeOf(shapes.from, shapes.rank)};
    const Matrix result = {to, 1, SizeOf(shapes.to, shapes.rank)};
    // A row that stays where it is can be repeated after itself, and one element is read before any is written.
    const bool staysPut = to.address == from.address && axes.size() == 2 && axes[0].fromStride != 0;
    call.Expect(staysPut || source.columns == 1 || !result.Overlaps(source), rules::BROADCAST_APART);
    if (call.HasRegisters()) {
        return Spread(call, to, from, axes);
    }
    if (axes[1].count > 1) {
        if (shapes.rank > 2) {
            call.Require(Feature::WideVectorUnit, "a Broadcast of more than two axes");
        }
        call.Expect((axis == 1) == (axes[0].fromStride == 0), rules::BROADCAST_AXIS);
    }
    SpreadInMemory(call, to, from, axes, work);
}

bool HasRank(const Sequence& call, int64_t rank)
{
    call.Require(Feature::WideVectorUnit, "a Broadcast with a BroadcastTiling");
    return call.Insist(rank >= 1 && rank <= MOST_AXES, rules::BROADCAST_RANK, "has {} axes", rank);
}

}  // namespace

void Broadcast(const char* api, const Operand& to, const Operand& from, const BroadcastShapes& shapes, int32_t axis,
               const WorkBuffer& work)
{
    CUBELAB_SEQUENCE(api);
    Run(call, to, from, shapes, axis, work);
}

void PlanBroadcast(const BroadcastShapes& shapes, bool isInnerPadded, AscendC::BroadcastTiling& tiling)
{
    const Sequence call({"GetBroadcastTilingInfo", __builtin_return_address(0)});
    if (!HasRank(call, shapes.rank)) {
        return;
    }
    call.Expect(!isInnerPadded, rules::BROADCAST_UNPADDED);
    tiling = {};
    tiling.oriRank = tiling.rank = shapes.rank;
    tiling.dstSize = tiling.srcSize = 1;
    for (int64_t axis = shapes.rank - 1; axis >= 0; --axis) {
        tiling.oriSrcShape[axis] = shapes.from[axis];
        tiling.oriDstShape[axis] = tiling.dstShape[axis] = shapes.to[axis];
        tiling.dstStride[axis] = tiling.dstSize;
        tiling.srcStride[axis] = shapes.from[axis] == shapes.to[axis] ? tiling.srcSize : 0;
        tiling.dstSize *= shapes.to[axis];
        tiling.srcSize *= shapes.from[axis];
    }
}

void BroadcastAsPlanned(const Operand& to, const Operand& from, const BroadcastShapes& shapes,
                        const AscendC::BroadcastTiling& tiling)
{
    CUBELAB_SEQUENCE("Broadcast");
    if (!HasRank(call, shapes.rank)) {
        return;
    }
    call.Expect(std::equal(shapes.to, shapes.to + shapes.rank, tiling.oriDstShape) &&
                    std::equal(shapes.from, shapes.from + shapes.rank, tiling.oriSrcShape),
                rules::BROADCAST_TILING);
    Run(call, to, from, {tiling.oriDstShape, tiling.oriSrcShape, shapes.rank}, 0, {});
}

}  // namespace cubelab::sdk::high_level
