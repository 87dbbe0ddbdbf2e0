// How a logical matrix lies in device memory. Every layout is lines of elements, which are the rows or the columns.
// Lines are cut into pieces, and grouped into bands; within a band, the pieces with the same number lie together.
// As array shapes, for R rows and C columns, with padding of zeros:
//
//     nd   (R, C)                   dn   (C, R)
//     nz   (C/C0, R/16, 16, C0)     zn   (R/C0, C/16, 16, C0)     that is, nz of the transpose
//     zz   (R/16, C/C0, 16, C0)     nn   (C/16, R/C0, 16, C0)     zz of the transpose
//
// MX scales lie in pairs along K, so their C0 is 2. A's have K along the columns, and B's along the rows:
//
//     scale_a_nd   (R, C/2, 2)      scale_b_dn   (C, R/2, 2)
//     scale_a_dn   (C/2, R, 2)      scale_b_nd   (R/2, C, 2)
//
// The matrices of a batch follow each other.
#pragma once

#include <string_view>
#include <vector>

#include "tools/data/matrix.h"

namespace cubelab::data {

enum class Layout : uint8_t { Nd, Dn, Nz, Zn, Zz, Nn, ScaleANd, ScaleADn, ScaleBNd, ScaleBDn };
inline constexpr int LAYOUT_COUNT = 10;

std::string_view Name(Layout layout);
/// In any letter case, but for CATLASS's zN, which is nz, and nZ, which is zn. Refuses an unknown name.
Layout FindLayout(std::string_view name);
/// True if the lines are the columns.
bool IsTransposed(Layout layout);
/// The layout that gives the same bytes for the transposed matrix. Not for the layouts of scales.
Layout TransposeOf(Layout layout);
bool IsFractal(Layout layout);
/// Refuses a C0 that the layout cannot have. 0 stands for the type's own.
void RequireC0(int64_t c0, Layout layout);

/// All that it takes to make sense of device bytes.
struct Format {
    DType type;
    Extent extent;
    Layout layout = Layout::Nd;
    int64_t c0 = 0;  // 0 is the type's own

    int64_t GetC0() const;
    Extent Padded() const;
    /// Refuses 4-bit lines that would start in the middle of a byte.
    int64_t Bytes() const;
    /// Of one matrix, as at the top of this file.
    std::vector<int64_t> DeviceShape() const;
    /// The type and the shape of that as an array, where pairs of 4-bit elements are uint8.
    std::pair<DType, std::vector<int64_t>> DeviceArray() const;
};

/// Such as "fp16 128x64 nz".
std::string ToString(const Format& format);

/// A format as numbers, all in elements.
struct Lines {
    explicit Lines(const Format& format);

    /// Of element `at` of a line, within its matrix.
    int64_t Offset(int64_t line, int64_t at) const
    {
        return line / band * band * paddedLength + (at / piece * band + line % band) * piece + at % piece;
    }

    int64_t OffsetOf(int64_t row, int64_t column) const
    {
        return transposed ? Offset(column, row) : Offset(row, column);
    }
    /// The row and the column that have this offset. They may lie outside the matrix.
    std::pair<int64_t, int64_t> ElementAt(int64_t offset) const;

    bool transposed;
    int64_t count;
    int64_t length;
    int64_t piece;
    int64_t paddedCount;
    int64_t paddedLength;
    int64_t band;
};

}  // namespace cubelab::data
