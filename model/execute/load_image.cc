// The 3D load in two steps: unroll the image to an NZ matrix, then move that matrix's fractals. An image that is a
// plain matrix of whole squares needs only the second step.
#include <vector>

#include "model/execute/element.h"
#include "model/execute/execute.h"
#include "model/simd/simd.h"

namespace cubelab {
namespace {

/// The side of what moves as one piece, in rows and in elements of a row.
struct Piece {
    int64_t rows;
    int64_t columns;
};

Piece PieceOf(const isa::LoadImage& load)
{
    const int64_t c0 = C0(load.from.type);
    const int64_t side = std::max(c0, FRACTAL_ROWS);
    return load.transpose ? Piece{side, side} : Piece{FRACTAL_ROWS, c0};
}

/// The index in the unrolled image that `position` of the destination comes from, or -1 for padding.
int64_t SourceIndex(const isa::ImageRange& range, int64_t position, int64_t fractalSide)
{
    const int64_t span = RoundUp(range.length, fractalSide);
    const int64_t repeat = position / span;
    const bool inside = repeat < range.repeats && position % span < range.length;
    return inside ? range.start + repeat * range.repeatStride + position % span : -1;
}

int64_t PixelAlong(const isa::Window& window, int64_t output, int64_t tap)
{
    const int64_t pixel = output * window.stride + tap * window.dilation - window.padBefore;
    return pixel < window.size ? pixel : -1;
}

/// Writes the 32 bytes of the unrolled image at `row` that start at `column`.
void UnrollBlock(const isa::LoadImage& load, const std::byte* l1, int64_t row, int64_t column, std::byte* to)
{
    const DType type = load.from.type;
    const int64_t c0 = C0(type);
    const int64_t taps = load.height.filter * load.width.filter;
    const int64_t plane = column / (taps * c0);
    // The channels that do not fill a block are stored, and unrolled, without padding.
    const int64_t planeChannels = std::min(c0, load.channels - plane * c0);
    const int64_t outputWidth = load.width.Outputs();
    if (planeChannels <= 0 || row >= load.height.Outputs() * outputWidth) {
        return;
    }
    const int64_t planeStart = load.from.address + plane * load.height.size * load.width.size * BLOCK_BYTES;
    for (int64_t done = 0; done < c0;) {
        const int64_t tap = (column % (taps * c0) + done) / planeChannels;
        const int64_t channel = (column % (taps * c0) + done) % planeChannels;
        const int64_t count = std::min(planeChannels - channel, c0 - done);
        const int64_t y = PixelAlong(load.height, row / outputWidth, tap / load.width.filter);
        const int64_t x = PixelAlong(load.width, row % outputWidth, tap % load.width.filter);
        if (tap < taps && y >= 0 && x >= 0) {
            const int64_t address = planeStart + ((y * load.width.size + x) * planeChannels + channel) * Bits(type) / 8;
            std::memcpy(to + done * Bits(type) / 8, l1 + (load.boundary != 0 ? address % load.boundary : address),
                        count * Bits(type) / 8);
        }
        done += count;
    }
}

void Unroll(const isa::LoadImage& load, const std::byte* l1, int64_t rows, int64_t columns, std::byte* to)
{
    const int64_t c0 = C0(load.from.type);
    FillPattern(to, rows * BytesOf(load.from.type, columns), load.padValue);
    for (int64_t column = 0; column < columns; column += c0) {
        const int64_t sourceColumn = SourceIndex(load.columns, column, c0);
        for (int64_t row = 0; row < rows; ++row, to += BLOCK_BYTES) {
            const int64_t sourceRow = SourceIndex(load.rows, row, FRACTAL_ROWS);
            if (sourceRow >= 0 && sourceColumn >= 0) {
                UnrollBlock(load, l1, sourceRow, sourceColumn, to);
            }
        }
    }
}

/// The move of an NZ matrix of whole pieces whose fractal columns are `pitch` apart.
isa::LoadFractals MoveMatrix(const isa::LoadImage& load, const Operand& from, int64_t pitch, const Operand& to,
                             int64_t toRowStride, int64_t toDepthStride)
{
    const Piece piece = PieceOf(load);
    const int64_t rows = DivideUp(load.Rows(), piece.rows);
    const int64_t columns = DivideUp(load.Columns(), piece.columns);
    if (!load.transpose) {
        return {to, from, {columns, pitch, toDepthStride}, {rows, FRACTAL_BYTES, toRowStride}};
    }
    const int64_t tall = piece.rows / FRACTAL_ROWS;
    const int64_t wide = piece.columns / C0(load.from.type);
    return {
        .to = to,
        .from = from,
        .outer = {columns, wide * pitch, tall * toRowStride},
        .inner = {rows, tall * FRACTAL_BYTES, wide * toDepthStride},
        .transpose = true,
        .fromPartStride = wide > 1 ? pitch : FRACTAL_BYTES,
        .toPartStride = wide > 1 ? toDepthStride : toRowStride,
    };
}

}  // namespace

std::optional<isa::LoadFractals> AsFractalLoad(const isa::LoadImage& load)
{
    const Piece piece = PieceOf(load);
    const int64_t pixels = load.height.size * load.width.size;
    const bool wholePieces = load.Rows() % piece.rows == 0 && load.Columns() % piece.columns == 0;
    const bool inOnePart = load.rows.repeats == 1 && load.columns.repeats == 1 && load.boundary == 0;
    if (!load.IsPlainMatrix() || !wholePieces || !inOnePart || load.rows.End() > pixels ||
        load.columns.End() > load.channels) {
        return std::nullopt;
    }
    const int64_t first = load.columns.start / C0(load.from.type) * pixels + load.rows.start;
    return MoveMatrix(load, load.from + first * BLOCK_BYTES, pixels * BLOCK_BYTES, load.to, load.toRowStride,
                      load.toDepthStride);
}

void Execute(const isa::LoadImage& load, const MemoryView& memory)
{
    if (const std::optional<isa::LoadFractals> plain = AsFractalLoad(load)) {
        Execute(*plain, memory);
        return;
    }
    const Piece piece = PieceOf(load);
    const int64_t rows = RoundUp(load.Rows(), piece.rows);
    const int64_t columns = RoundUp(load.Columns(), piece.columns);
    const int64_t bytes = rows * BytesOf(load.from.type, columns);
    std::vector<std::byte> scratch(2 * bytes);
    std::byte* moved = scratch.data() + bytes;
    const int64_t movedDepthStride = (load.transpose ? columns : rows) * BLOCK_BYTES;
    Unroll(load, memory.At(load.from) - load.from.address, rows, columns, scratch.data());
    const Operand unrolled = {.address = reinterpret_cast<int64_t>(scratch.data()), .type = load.from.type};
    Execute(MoveMatrix(load, unrolled, rows * BLOCK_BYTES, unrolled + bytes, FRACTAL_BYTES, movedDepthStride), memory);
    // Fractals that only complete a square stay behind.
    simd::MoveFractals({memory.At(load.to),
                        moved,
                        {load.ToDepthFractals(), movedDepthStride, load.toDepthStride},
                        {load.ToRowFractals(), FRACTAL_BYTES, load.toRowStride}});
}

}  // namespace cubelab
