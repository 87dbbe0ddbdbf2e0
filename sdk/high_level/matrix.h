// Rows and columns in UB, which is what most high-level calls work on. Not for kernels to include.
#pragma once

#include "model/isa/vector_lanes.h"

namespace cubelab::sdk::high_level {

struct Matrix {
    Operand start;
    int64_t rows = 0;
    int64_t columns = 0;
    int64_t pitch = columns;  // in elements, from row to row
    int64_t step = 1;         // in elements, from column to column

    Operand At(int64_t row, int64_t column) const { return start + BytesOf(start.type, row * pitch + column * step); }
    /// At most `count` rows, from `first` on.
    Matrix Rows(int64_t first, int64_t count) const
    {
        return {At(first, 0), std::min(count, rows - first), columns, pitch, step};
    }
    Matrix Columns(int64_t first, int64_t count) const
    {
        return {At(0, first), rows, std::min(count, columns - first), pitch, step};
    }

    /// As a source: the first column stands for every column.
    Matrix FirstColumnForAll() const { return {start, rows, columns, pitch, 0}; }
    /// As a source: the first row stands for every row.
    Matrix FirstRowForAll() const { return {start, rows, columns, 0, step}; }

    /// From the first element to the end of the last.
    int64_t Bytes() const
    {
        return rows * columns == 0 ? 0 : BytesOf(start.type, (rows - 1) * pitch + (columns - 1) * step + 1);
    }
    bool Overlaps(const Matrix& other) const
    {
        return std::max(start.address, other.start.address) <
               std::min(start.address + Bytes(), other.start.address + other.Bytes());
    }
    isa::Lanes Lanes() const { return isa::Lanes::Repeated(columns, rows); }
    isa::LaneOperand Laid() const { return isa::LaneOperand::Elements(start, step, pitch); }
};

}  // namespace cubelab::sdk::high_level
