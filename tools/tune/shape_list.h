// A model's matmuls, as a table with a row for each.
#pragma once

#include "tools/gemm/request.h"

namespace cubelab::tune {

struct Shape {
    std::string name;
    int line;
    gemm::Request request;
    std::string key = {};  // equal for rows that ask the same
};

struct ShapeList {
    std::vector<Shape> shapes;
    std::vector<std::string> unusedColumns;  // those that hold something
    std::vector<int> commentedLines;         // that look like rows: a name may start with #
};

/// The columns are m, n and k; name; and any option of the problem or the configuration, for which `defaults` fills
/// empty cells. With no header, the columns are M, N, K. Refuses the first row that is malformed or has no plan.
ShapeList ReadShapes(const std::string& path, const gemm::Request& defaults);

}  // namespace cubelab::tune
