// What the columns of a list of shapes mean.
#pragma once

#include "tools/data/csv.h"
#include "tools/gemm/request.h"

namespace cubelab::tune {

struct Column {
    enum class Kind : uint8_t { Unused, Name, Size, Option, Transpose };

    std::string heading;  // as the file has it
    Kind kind = Kind::Unused;
    const gemm::Option* option = nullptr;  // for a transpose, that of the layout
    int axis = 0;                          // of a size: 0 for M, 1 for N, 2 for K

    bool HoldsNumbers() const { return kind == Kind::Size || (kind == Kind::Option && option->valueName == "N"); }
};

/// How many of m, n and k the row names.
int SizesNamedIn(const data::CsvRow& row);

/// Letter case, spaces and punctuation do not count. Refuses a header that lacks a size, or has a column twice.
std::vector<Column> ColumnsOf(const data::CsvRow& header);

}  // namespace cubelab::tune
