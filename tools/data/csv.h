// Tables as spreadsheets save them: UTF-8, UTF-16 or GB 18030; commas, semicolons or tabs; quotes; any line ending.
#pragma once

#include <string>
#include <vector>

namespace cubelab::data {

struct CsvRow {
    int line;
    std::vector<std::string> cells;  // in UTF-8, without surrounding spaces
};

/// Leaves out empty rows, and comments that start with #.
std::vector<CsvRow> ReadCsv(const std::string& path);

}  // namespace cubelab::data
