#include "sdk/high_level/layout/transpose.h"

#include "model/rules/high_level.h"
#include "sdk/high_level/layout/layout_sizes.h"
#include "sdk/high_level/layout/relay.h"

namespace cubelab::sdk::high_level {

namespace {

using AscendC::TransposeType;
using enum TransposeType;

constexpr int64_t SIDE = 16;  // of a fractal, whatever the type

Operand Advanced(const Operand& start, int64_t elements) { return start + BytesOf(start.type, elements); }

void RequireApart(const Sequence& call, const Matrix& to, const Matrix& from)
{
    call.Expect(!to.Overlaps(from), rules::LAYOUT_APART, "has a destination that overlaps its source");
}

/// B batches of N heads, each of S rows and D columns. S is a multiple of 16.
struct Heads {
    /// Each head apart, with D padded; side by side, with N * D padded; or row by row, in blocks of N x 16.
    enum class Layout : uint8_t { NzApart, NdApart, NzJoined, NdJoined, NzByRow };

    int64_t batches;
    int64_t heads;
    int64_t rows;
    int64_t columns;

    int64_t BatchSize(Layout layout) const
    {
        const bool isJoined = layout == Layout::NzJoined || layout == Layout::NdJoined;
        return rows * (isJoined ? RoundUp(heads * columns, SIDE) : heads * RoundUp(columns, SIDE));
    }

    /// `count` columns of one head that lie side by side.
    Matrix Strip(const Operand& batch, Layout layout, int64_t head, int64_t column, int64_t count) const
    {
        const int64_t padded = RoundUp(columns, SIDE);
        const int64_t joined = head * columns + column;
        const auto inNz = [&](int64_t index, int64_t height) { return index / SIDE * height * SIDE + index % SIDE; };
        const auto at = [&](int64_t first, int64_t pitch) {
            return Matrix{Advanced(batch, first), rows, count, pitch};
        };
        switch (layout) {
            case Layout::NzApart: return at(head * rows * padded + inNz(column, rows), SIDE);
            case Layout::NdApart: return at(head * rows * padded + column, padded);
            case Layout::NzJoined: return at(inNz(joined, rows), SIDE);
            case Layout::NdJoined: return at(joined, RoundUp(heads * columns, SIDE));
            case Layout::NzByRow: break;
        }
        return at(head * SIDE + inNz(column, heads), heads * padded);
    }
};

/// Scenes 1 to 6.
void MoveHeads(const Sequence& call, const Operand& to, const Operand& from, TransposeType type,
               const ConfusionTransposeTiling& tiling, const WorkBuffer& work)
{
    using enum Heads::Layout;
    constexpr std::pair<Heads::Layout, Heads::Layout> SCENES[] = {{NzApart, NdJoined}, {NzApart, NzByRow},
                                                                  {NzJoined, NzApart}, {NzJoined, NdApart},
                                                                  {NzApart, NdJoined}, {NzApart, NzJoined}};
    const auto [fromLayout, toLayout] = SCENES[static_cast<int>(type) - 1];
    const bool swapsAxes = type <= TRANSPOSE_NZ2NZ_0213;
    const int64_t rows =
        swapsAxes ? tiling.param4 : SIDE * (type == TRANSPOSE_NZ2NZ_012_WITH_N ? tiling.param7 : tiling.param6);
    const Heads shape = {tiling.param1, tiling.param2, rows, tiling.param3};
    const Matrix result = {to, shape.batches, shape.BatchSize(toLayout)};
    const Matrix source = {from, shape.batches, shape.BatchSize(fromLayout)};
    if (call.Counted(source.rows * call.Counted(source.columns)) == 0) {
        return;
    }
    // Swapping axes, the card transposes a strip into 16 rows of param7 elements.
    const int64_t held =
        swapsAxes ? (SIDE - 1) * tiling.param7 + std::min<int64_t>(rows, tiling.param7) : 2 * SIDE * SIDE;
    auto relay = Relay::Through(call, work, BytesOf(to.type, std::max(held, SIDE * SIDE)), result, source);
    for (int64_t batch = 0; relay && batch < shape.batches; ++batch) {
        for (int64_t head = 0; head < shape.heads; ++head) {
            for (int64_t column = 0, count = 0; column < shape.columns; column += count) {
                const int64_t inFractal = std::max(column % SIDE, (head * shape.columns + column) % SIDE);
                count = std::min(SIDE - inFractal, shape.columns - column);
                relay->Copy(shape.Strip(result.At(batch, 0), toLayout, head, column, count),
                            shape.Strip(source.At(batch, 0), fromLayout, head, column, count));
            }
        }
    }
}

/// Scene 7, in strips of 16 rows.
void TransposeMatrix(const Sequence& call, const Operand& to, const Matrix& from)
{
    if (!call.Insist(from.rows % SIDE == 0 && from.columns % C0(to.type) == 0, rules::TRANSPOSE_SIDES,
                     "transposes {} x {}", from.rows, from.columns)) {
        return;
    }
    const int64_t bytes = BytesOf(to.type, 1);
    const int64_t blocksOfRow = SIDE / C0(to.type);
    for (int64_t first = 0; first < from.rows && call.Counted(from.rows * from.columns) > 0; first += SIDE) {
        isa::VectorTranspose strip = {
            .to = {.base = Advanced(to, first), .repeatStride = static_cast<int32_t>(from.rows * BLOCK_BYTES)},
            .from = {.base = from.At(first, 0), .repeatStride = BLOCK_BYTES},
            .repeats = static_cast<int32_t>(from.columns / C0(to.type))};
        for (int row = 0; row < SIDE; ++row) {
            strip.from.offsets[row] = static_cast<int32_t>(row * from.columns * bytes);
            strip.to.offsets[row] =
                static_cast<int32_t>(row / blocksOfRow * from.rows * bytes + row % blocksOfRow * BLOCK_BYTES);
        }
        call.Issue(strip, Pipe::V);
    }
}

/// Scenes 13 to 16, of N x H x W.
void PermuteAxes(const Sequence& call, const Operand& to, const Operand& from, TransposeType type,
                 const ConfusionTransposeTiling& tiling)
{
    const bool interleaves = type == TRANSPOSE_ND2NZ_WITH_INTLV;
    const int64_t n = interleaves ? 1 : tiling.param0;
    const int64_t h = tiling.param1;
    const int64_t w = tiling.param2;
    const int64_t count = call.Counted(n * call.Counted(h * w));
    RequireApart(call, {to, 1, count}, {from, 1, count});
    if (interleaves) {
        // A block holds 16 columns of two rows, element by element.
        call.RequireType({vector::types::INT8}, to.type);
        if (!call.Insist(h % 2 == 0 && w % BLOCK_BYTES == 0, rules::TRANSPOSE_INTERLEAVES, "interleaves {} x {}", h,
                         w)) {
            return;
        }
        for (int64_t column = 0; column < w; column += SIDE) {
            for (const int64_t row : {0, 1}) {
                call.Move({Advanced(to, column * h + row), h / 2, SIDE, 2 * SIDE, 2},
                          Matrix{Advanced(from, row * w + column), h / 2, SIDE, 2 * w});
            }
        }
        return;
    }
    const auto [toPitch, toStep, toPlane] = type == TRANSPOSE_ND2ND_021   ? std::array<int64_t, 3>{1, h, h * w}
                                            : type == TRANSPOSE_ND2ND_102 ? std::array<int64_t, 3>{n * w, 1, w}
                                                                          : std::array<int64_t, 3>{n, h * n, 1};
    for (int64_t plane = 0; plane < n && count > 0; ++plane) {
        call.Move({Advanced(to, plane * toPlane), h, w, toPitch, toStep}, Matrix{Advanced(from, plane * h * w), h, w});
    }
}

}  // namespace

void TransposeByTiling(const char* api, const Operand& to, const Operand& from, TransposeType type,
                       const ConfusionTransposeTiling& tiling, const WorkBuffer& work)
{
    using namespace vector::types;
    CUBELAB_SEQUENCE(api);
    const Operand result = call.PlacedInUb(to, "a destination");
    const Operand source = call.PlacedInUb(from, "a source");
    if (type >= TRANSPOSE_ND2ND_021 && type <= TRANSPOSE_ND2NZ_WITH_INTLV) {
        call.Require(Feature::WideVectorUnit, "this TransposeType");
        call.RequireType({INT8 | INT16 | INT32 | ANY_FLOAT}, from.type);
        return PermuteAxes(call, result, source, type, tiling);
    }
    if (!call.Insist(type != TRANSPOSE_TYPE_NONE && type <= TRANSPOSE_ND2ND_ONLY, rules::TRANSPOSE_TYPE,
                     "does nothing for TransposeType {}", static_cast<int>(type))) {
        return;
    }
    call.RequireType({INT16 | INT32 | ANY_FLOAT}, from.type);
    type == TRANSPOSE_ND2ND_ONLY ? TransposeMatrix(call, result, {source, tiling.param1, tiling.param2})
                                 : MoveHeads(call, result, source, type, tiling, work);
}

void ChangeFormat(const Operand& to, const Operand& from, const AscendC::TransDataConfig& config,
                  const int64_t (&shape)[5], const WorkBuffer& work)
{
    using enum AscendC::DataFormat;
    CUBELAB_SEQUENCE("TransData");
    call.RequireType({vector::types::INT16 | EnumSet<DType>{DType::Fp16, DType::Bf16}}, from.type);
    int64_t count = 1;
    for (const int64_t extent : shape) {
        count = call.Counted(count * call.Counted(extent));
    }
    const Volume volume = {shape[0], shape[1], shape[2], shape[3] * shape[4]};
    const auto [n, c, d, hw] = volume;
    if (volume.WorkBytes(config) < 0) {
        call.Fail(FindingKind::Unsupported, "has a pair of formats that it does not convert",
                  "one is NCDHW, and the other NDC1HWC0 or FRACTAL_Z_3D");
    }
    const bool packs = config.srcFormat == NCDHW;
    const bool isFractal = (packs ? config.dstFormat : config.srcFormat) == FRACTAL_Z_3D;
    const Operand result = call.PlacedInUb(to, "a destination");
    const Operand source = call.PlacedInUb(from, "a source");
    const int64_t images = isFractal ? RoundUp(n, SIDE) : n;
    const int64_t groups = DivideUp(c, SIDE);
    const Matrix plain = {packs ? source : result, n * c, d * volume.PaddedHw()};
    const Matrix packed = {packs ? result : source, 1, images * d * groups * hw * SIDE};
    RequireApart(call, plain, packed);
    auto relay = count > 0 ? Relay::Through(call, work, volume.WorkBytes(config), plain, packed) : std::nullopt;
    if (relay && packs && (images != n || c % SIDE != 0)) {
        call.Move(packed, 0.0);
    }
    // A tile has a row for each pixel of one image and depth, and a column for each of 16 channels.
    for (int64_t tile = 0; relay && tile < n * d * groups; ++tile) {
        const int64_t image = tile / (d * groups);
        const int64_t slice = tile % (d * groups);
        const int64_t channel = slice % groups * SIDE;
        const int64_t channels = std::min(SIDE, c - channel);
        const Matrix inPlain = {plain.At(image * c + channel, slice / groups * volume.PaddedHw()), hw, channels, 1,
                                plain.pitch};
        const Matrix inPacked = {packed.At(0, SIDE * (isFractal ? slice * hw * images + image : tile * hw)), hw,
                                 channels, isFractal ? SIDE * images : SIDE};
        packs ? relay->Copy(inPacked, inPlain) : relay->Copy(inPlain, inPacked);
    }
}

}  // namespace cubelab::sdk::high_level
