#include "tools/data/pack.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "model/chip/hardware.h"
#include "tools/data/element_type.h"
#include "tools/data/parallel.h"
#include "tools/data/refuse.h"

namespace cubelab::data {
namespace {

/// Memory is met in runs of about this length on both sides, and a tile of such runs stays in the cache.
constexpr int64_t RUN_BYTES = 512;
/// Without a transposition, a few long rows suit the prefetcher better.
constexpr int64_t ROW_RUN_BYTES = 8192;

/// Rows of elements, `pitch` bytes apart.
struct Rows {
    std::byte* first;
    int64_t pitch;
};

template <class Vector, size_t... I>
[[gnu::always_inline]] inline void Interleave(Vector a, Vector b, Vector* halves, std::index_sequence<I...> /*lanes*/)
{
    constexpr size_t LANES = sizeof...(I);
    halves[0] = __builtin_shufflevector(a, b, (I / 2 + I % 2 * LANES)...);
    halves[1] = __builtin_shufflevector(a, b, (I / 2 + I % 2 * LANES + LANES / 2)...);
}

/// A square of 16-byte rows is transposed by interleaving its upper and lower halves, once for each bit of an index.
template <class T>
[[gnu::always_inline]] inline void TransposeSquare(Rows from, Rows to)
{
    constexpr int SIDE = 16 / sizeof(T);
    using Vector = T __attribute__((ext_vector_type(SIDE)));
    Vector rows[SIDE];
#pragma unroll
    for (int i = 0; i < SIDE; ++i) {
        std::memcpy(&rows[i], from.first + i * from.pitch, sizeof(Vector));
    }
#pragma unroll
    for (int step = 1; step < SIDE; step *= 2) {
        Vector next[SIDE];
#pragma unroll
        for (int i = 0; i < SIDE / 2; ++i) {
            Interleave(rows[i], rows[i + SIDE / 2], &next[2 * i], std::make_index_sequence<SIDE>());
        }
        std::memcpy(rows, next, sizeof(rows));
    }
#pragma unroll
    for (int i = 0; i < SIDE; ++i) {
        std::memcpy(to.first + i * to.pitch, &rows[i], sizeof(Vector));
    }
}

template <class T>
void Transpose(Rows from, Rows to, int64_t rows, int64_t columns)
{
    constexpr int64_t BYTES = sizeof(T);
    constexpr int64_t SIDE = 16 / BYTES;
    const auto source = [&](int64_t row, int64_t column) { return from.first + row * from.pitch + column * BYTES; };
    const auto target = [&](int64_t row, int64_t column) { return to.first + column * to.pitch + row * BYTES; };
    const int64_t squareRows = rows / SIDE * SIDE;
    const int64_t squareColumns = columns / SIDE * SIDE;
    for (int64_t column = 0; column < squareColumns; column += SIDE) {
        for (int64_t row = 0; row < squareRows; row += SIDE) {
            TransposeSquare<T>({source(row, column), from.pitch}, {target(row, column), to.pitch});
        }
    }
    for (int64_t row = 0; row < rows; ++row) {
        for (int64_t column = row < squareRows ? squareColumns : 0; column < columns; ++column) {
            std::memcpy(target(row, column), source(row, column), BYTES);
        }
    }
}

void CopyRows(Rows from, Rows to, int64_t rows, int64_t bytes)
{
    for (int64_t row = 0; row < rows; ++row) {
        if (bytes == BLOCK_BYTES) {
            std::memcpy(to.first + row * to.pitch, from.first + row * from.pitch, BLOCK_BYTES);  // not a call
        } else {
            std::memcpy(to.first + row * to.pitch, from.first + row * from.pitch, bytes);
        }
    }
}

enum class Direction : uint8_t { ToDevice, ToLogical };

/// Moves elements of whole bytes, a tile at a time.
class Mover {
public:
    Mover(const Format& format, Direction direction)
        : lines_(format), batches_(format.extent.batches), bytes_(ElementBytes(format.type)), direction_(direction)
    {
        if (format.layout == Layout::Nd) {
            tileLines_ = 1 + RUN_BYTES / lines_.length;
            tileLength_ = lines_.length;
            return;
        }
        tileLines_ = lines_.transposed ? RUN_BYTES / bytes_ : FRACTAL_ROWS;
        const int64_t run = lines_.transposed ? RUN_BYTES : ROW_RUN_BYTES;
        tileLength_ = RoundUp(run / bytes_, std::min(lines_.piece, RUN_BYTES));
    }

    void Move(std::byte* logical, std::byte* device) const
    {
        const int64_t down = DivideUp(lines_.count, tileLines_);
        const int64_t across = DivideUp(lines_.length, tileLength_);
        const int64_t tileElements = std::min(tileLines_, lines_.count) * std::min(tileLength_, lines_.length);
        ParallelFor(batches_ * down * across, DivideUp(PART_ELEMENTS, tileElements), [&](int64_t first, int64_t end) {
            for (int64_t tile = first; tile < end; ++tile) {
                const int64_t batch = tile / (down * across);
                const int64_t inBatch = tile % (down * across);
                // Tiles follow the rows of the logical matrix.
                MoveTile(logical + batch * lines_.count * lines_.length * bytes_,
                         device + batch * lines_.paddedCount * lines_.paddedLength * bytes_,
                         (lines_.transposed ? inBatch % down : inBatch / across) * tileLines_,
                         (lines_.transposed ? inBatch / down : inBatch % across) * tileLength_);
            }
        });
    }

private:
    void MoveTile(std::byte* logical, std::byte* device, int64_t firstLine, int64_t firstAt) const
    {
        const int64_t endLine = std::min(firstLine + tileLines_, lines_.count);
        const int64_t endAt = std::min(firstAt + tileLength_, lines_.length);
        for (int64_t line = firstLine, count = 0; line < endLine; line += count) {
            count = std::min(endLine - line, lines_.band - line % lines_.band);
            int64_t inPiece = firstAt % lines_.piece;
            std::byte* pieces = device + (lines_.Offset(line, firstAt) - inPiece) * bytes_;
            for (int64_t at = firstAt, length = 0; at < endAt; at += length, inPiece = 0) {
                length = std::min(endAt - at, lines_.piece - inPiece);
                const Rows inLogical =
                    lines_.transposed ? Rows{logical + (at * lines_.count + line) * bytes_, lines_.count * bytes_}
                                      : Rows{logical + (line * lines_.length + at) * bytes_, lines_.length * bytes_};
                MoveBlock(inLogical, {pieces + inPiece * bytes_, lines_.piece * bytes_}, count, length);
                if (direction_ == Direction::ToDevice && at + length == lines_.length) {
                    ClearTails(pieces, count, inPiece + length);
                }
                if (direction_ == Direction::ToDevice && line + count == lines_.count && inPiece == 0) {
                    const int64_t pitch = lines_.piece * bytes_;
                    std::memset(pieces + count * pitch, 0, (lines_.paddedCount - lines_.count) * pitch);
                }
                pieces += lines_.band * lines_.piece * bytes_;
            }
        }
    }

    void MoveBlock(Rows logical, Rows device, int64_t count, int64_t length) const
    {
        const bool packs = direction_ == Direction::ToDevice;
        const Rows from = packs ? logical : device;
        const Rows to = packs ? device : logical;
        if (!lines_.transposed) {
            CopyRows(from, to, count, length * bytes_);
            return;
        }
        const auto transpose = bytes_ == 1   ? Transpose<uint8_t>
                               : bytes_ == 2 ? Transpose<uint16_t>
                               : bytes_ == 4 ? Transpose<uint32_t>
                                             : Transpose<uint64_t>;
        transpose(from, to, packs ? length : count, packs ? count : length);
    }

    void ClearTails(std::byte* pieces, int64_t count, int64_t filled) const
    {
        for (int64_t line = 0; line < count && filled < lines_.piece; ++line) {
            std::memset(pieces + (line * lines_.piece + filled) * bytes_, 0, (lines_.piece - filled) * bytes_);
        }
    }

    Lines lines_;
    int64_t batches_;
    int64_t bytes_;
    Direction direction_;
    int64_t tileLines_;
    int64_t tileLength_;
};

/// 4-bit elements are paired along the lines, and the pairs are laid out as bytes.
Format PairsOf(const Format& format)
{
    Format pairs = {DType::Uint8, format.extent, format.layout, format.GetC0() / 2};
    int64_t& length = IsTransposed(format.layout) ? pairs.extent.rows : pairs.extent.columns;
    length = DivideUp(length, 2);
    return pairs;
}

/// Of `count` pairs, the first `whole` have a second half, which lies `gap` after the first.
template <int STRIDE>
void MoveHalves(uint8_t* pairs, uint8_t* halves, int64_t gap, int64_t whole, int64_t count, Direction direction)
{
    if (direction == Direction::ToDevice) {
#pragma clang loop vectorize(assume_safety)
        for (int64_t i = 0; i < whole; ++i) {
            pairs[i] = (halves[i * STRIDE] & 0xf) | halves[i * STRIDE + gap] << 4;
        }
        for (int64_t i = whole; i < count; ++i) {
            pairs[i] = halves[i * STRIDE] & 0xf;
        }
        return;
    }
    for (int64_t i = 0; i < whole; ++i) {
        halves[i * STRIDE] = pairs[i] & 0xf;
        halves[i * STRIDE + gap] = pairs[i] >> 4;
    }
    for (int64_t i = whole; i < count; ++i) {
        halves[i * STRIDE] = pairs[i] & 0xf;
    }
}

void MovePairs(std::byte* logical, const Format& format, const Matrix& pairs, Direction direction)
{
    const Extent& paired = pairs.GetExtent();
    const Extent& extent = format.extent;
    ParallelFor(paired.batches * paired.rows, DivideUp(PART_ELEMENTS, paired.columns), [&](int64_t first, int64_t end) {
        for (int64_t row = first; row < end; ++row) {
            uint8_t* bytes = pairs.Data<uint8_t>() + row * paired.columns;
            auto* halves = reinterpret_cast<uint8_t*>(logical);
            if (IsTransposed(format.layout)) {
                const int64_t upper = row % paired.rows * 2;
                MoveHalves<1>(bytes, halves + (row / paired.rows * extent.rows + upper) * extent.columns,
                              extent.columns, upper + 1 < extent.rows ? extent.columns : 0, extent.columns, direction);
            } else {
                MoveHalves<2>(bytes, halves + row * extent.columns, 1, extent.columns / 2, paired.columns, direction);
            }
        }
    });
}

void Move(std::byte* logical, std::byte* device, const Format& format, Direction direction)
{
    if (format.Bytes() == 0) {
        return;
    }
    if (Bits(format.type) >= 8) {
        Mover(format, direction).Move(logical, device);
        return;
    }
    if (format.layout >= Layout::ScaleANd) {
        Refuse("{} is a layout for MX scales, not for {}", Name(format.layout), NameOf(format.type));
    }
    const Format paired = PairsOf(format);
    const Matrix pairs(paired.type, paired.extent);
    if (direction == Direction::ToDevice) {
        MovePairs(logical, format, pairs, direction);
    }
    Mover(paired, direction).Move(pairs.Data(), device);
    if (direction == Direction::ToLogical) {
        MovePairs(logical, format, pairs, direction);
    }
}

}  // namespace

void Pack(const std::byte* logical, const Format& format, std::byte* device)
{
    Move(const_cast<std::byte*>(logical), device, format, Direction::ToDevice);
}

void Unpack(const std::byte* device, const Format& format, std::byte* logical)
{
    Move(logical, const_cast<std::byte*>(device), format, Direction::ToLogical);
}

Buffer Pack(const Matrix& matrix, const Format& format)
{
    if (matrix.Type() != format.type || matrix.GetExtent() != format.extent) {
        Refuse("a matrix of {} {} cannot be packed as {}", NameOf(matrix.Type()), ToString(matrix.GetExtent()),
               ToString(format));
    }
    Buffer device(format.Bytes());
    Pack(matrix.Data(), format, device.Data());
    return device;
}

Matrix Unpack(const std::byte* device, const Format& format)
{
    Matrix matrix(format.type, format.extent);
    Unpack(device, format, matrix.Data());
    return matrix;
}

}  // namespace cubelab::data
