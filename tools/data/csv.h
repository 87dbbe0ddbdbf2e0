// Tables as spreadsheets save them: any encoding of text_file.h; commas, semicolons or tabs; quotes; any line ending.
#pragma once

#include <string>
#include <vector>

namespace cubelab::data {

struct CsvRow {
    int line;
    std::vector<std::string> cells;  // in UTF-8, without surrounding spaces
};

struct CsvTable {
    char separator;
    std::vector<CsvRow> rows;      // but for the empty ones
    std::vector<CsvRow> comments;  // the lines that start with #, without it
};

CsvTable ReadCsv(const std::string& path);

}  // namespace cubelab::data
