// The instructions that move data. Sizes and strides are in bytes unless their names say otherwise.
#pragma once

#include <array>
#include <cstdint>

#include "model/isa/region.h"
#include "model/numeric/integer.h"

namespace cubelab::isa {

/// How a write to GM combines with what is there.
struct Atomic {
    enum class Op : uint8_t { None, Add, Max, Min };
    Op op = Op::None;
    DType type = DType::Fp32;
};

/// One element's bytes, repeated to 64 bits.
using Pattern = uint64_t;

/// Copies runs of bytes. Where the types differ, 16-bit floats widen to fp32, as they do into the bias table.
struct Copy {
    Operand to;
    Operand from;
    int64_t runBytes = 0;  // of the source
    std::array<PairedAxis, 3> axes = {};
    Atomic atomic = {};
    // Written before and after each run. Without `hasPadValue` their content is undefined on the card.
    int64_t leftPadBytes = 0;
    int64_t rightPadBytes = 0;
    bool hasPadValue = false;
    Pattern padValue = 0;
    bool isUnaligned = false;  // it may start anywhere in a block
    // What the kernel asked for after the run, and the call dropped as less than a block. The run may then be empty.
    int16_t droppedBytes = 0;
    // An N-d copy reads GM through a cache. Two with the same number, which is never 0, have no NdDmaDci between them.
    uint32_t ndCacheEpoch = 0;

    bool Widens() const { return Bits(to.type) > Bits(from.type); }
    int64_t WrittenRunBytes() const { return leftPadBytes + runBytes * (Widens() ? 2 : 1) + rightPadBytes; }
};

/// Cuts the rows of matrices into 32-byte blocks. The rest of a row's last block is zeroed.
struct ToNz {
    Operand to;
    Operand from;
    PairedAxis matrices;
    int64_t rows = 0;
    int64_t rowBytes = 0;
    int64_t fromPitch = 0;  // between rows, or between the columns of a column-major source
    int64_t toRowStride = 0;
    int64_t toColumnStride = 0;
    bool columnMajor = false;

    /// 4-bit types move as bytes.
    int64_t ElementBytes() const { return BytesOf(from.type, 1); }
};

struct Fill {
    Operand to;
    int64_t runBytes = 0;
    Axis runs;
    Pattern value = 0;
    std::array<Axis, 2> outer = {};  // along which the runs repeat
    bool isUnaligned = false;
};

/// Fractals in a square of elements, which is what a transposing load turns.
constexpr int64_t FractalsPerSquare(int bits) { return bits == 32 ? 2 : 16 / bits; }

/// Moves a grid of fractals, or transposes a grid of squares, each made of fractals a part stride apart.
struct LoadFractals {
    Operand to;
    Operand from;
    PairedAxis outer;
    PairedAxis inner;
    bool transpose = false;
    int64_t fromPartStride = 0;
    int64_t toPartStride = 0;

    PairedAxis Parts() const
    {
        return {transpose ? FractalsPerSquare(Bits(from.type)) : 1, fromPartStride, toPartStride};
    }
};

/// One direction of a convolution window, in pixels.
struct Window {
    int64_t size = 0;  // of the image
    int64_t padBefore = 0;
    int64_t padAfter = 0;
    int64_t filter = 1;
    int64_t stride = 1;
    int64_t dilation = 1;

    int64_t Outputs() const
    {
        const int64_t slack = size + padBefore + padAfter - (filter - 1) * dilation - 1;
        return slack < 0 ? 0 : slack / std::max<int64_t>(stride, 1) + 1;
    }
    bool IsIdentity() const { return padBefore == 0 && padAfter == 0 && filter == 1 && stride == 1; }
};

/// A range along one axis of the unrolled image, in elements. Its repeats lie side by side in the destination.
struct ImageRange {
    int64_t start = 0;
    int64_t length = 0;
    int64_t repeats = 1;
    int64_t repeatStride = 0;

    /// The length in the destination, where each repeat starts a new fractal.
    int64_t Total(int64_t fractalSide) const { return (repeats - 1) * RoundUp(length, fractalSide) + length; }
    int64_t End() const { return start + (repeats - 1) * repeatStride + length; }
};

/// Loads part of the matrix that an NC1HWC0 image unrolls to: a row for each window position, and columns in the
/// order (channel block, filter row, filter column, channel).
struct LoadImage {
    Operand to;
    Operand from;
    Window height;
    Window width;
    int64_t channels = 0;
    ImageRange rows;
    ImageRange columns;
    bool transpose = false;
    int64_t toRowStride = 0;    // between fractals, along their 16 rows
    int64_t toDepthStride = 0;  // between fractals, along their C0 elements
    int64_t boundary = 0;       // when not 0, source addresses wrap here
    Pattern padValue = 0;

    int64_t Rows() const { return rows.Total(FRACTAL_ROWS); }
    int64_t Columns() const { return columns.Total(C0(from.type)); }
    int64_t ToRowFractals() const { return DivideUp(transpose ? Columns() : Rows(), FRACTAL_ROWS); }
    int64_t ToDepthFractals() const { return DivideUp(transpose ? Rows() : Columns(), C0(from.type)); }
    /// The image is then just an NZ matrix.
    bool IsPlainMatrix() const { return height.IsIdentity() && width.IsIdentity() && channels % C0(from.type) == 0; }
};

}  // namespace cubelab::isa
