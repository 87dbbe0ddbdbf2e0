#include "tools/tune/shape_list.h"

#include <algorithm>
#include <cmath>
#include <regex>

#include "tools/data/csv.h"
#include "tools/data/refuse.h"
#include "tools/gemm/plan.h"

namespace cubelab::tune {
namespace {

using data::Refuse;

constexpr std::string_view SIZE_COLUMNS = "mnk";

/// Spreadsheets also write 4096 as 4,096, as 4096.0 and as 4.096E+03.
std::optional<int64_t> SizeIn(const std::string& cell)
{
    static const std::regex GROUPED(R"(\d{1,3}([,.' ]\d{3})+)");
    static const std::regex NUMBER(R"(\+?\d{1,15}([.,]\d{1,15})?([eE]\+?\d{1,2})?)");
    std::string text = cell;
    if (cell.size() < 40 && std::regex_match(cell, GROUPED) && !cell.ends_with(".000")) {
        std::erase_if(text, [](char letter) { return letter < '0'; });
    }
    if (text.size() >= 40 || !std::regex_match(text, NUMBER)) {
        return std::nullopt;
    }
    std::ranges::replace(text, ',', '.');
    const double value = std::stod(text);
    return value < 1e15 && value == static_cast<double>(std::llround(value)) ? std::optional(std::llround(value))
                                                                             : std::nullopt;
}

std::vector<std::string> ColumnsOf(const data::CsvRow& header)
{
    std::vector<std::string> columns;
    for (const std::string& cell : header.cells) {
        std::string name = data::LowerCase(cell);
        std::ranges::replace_if(name, [](char letter) { return letter == '_' || letter == ' '; }, '-');
        if (!name.empty() && std::ranges::count(columns, name) > 0) {
            Refuse("line {} has two columns '{}'", header.line, cell);
        }
        columns.push_back(name);
    }
    for (const char letter : SIZE_COLUMNS) {
        if (std::ranges::count(columns, std::string{letter}) == 0) {
            Refuse("line {} names no column '{}'; the header needs m, n and k", header.line, letter);
        }
    }
    return columns;
}

Shape ShapeOf(const data::CsvRow& row, const std::vector<std::string>& columns, const gemm::Request& defaults)
{
    if (std::any_of(row.cells.begin() + std::min(std::ssize(columns), std::ssize(row.cells)), row.cells.end(),
                    [](const std::string& cell) { return !cell.empty(); })) {
        Refuse("it has {} cells, and the table {} columns", row.cells.size(), columns.size());
    }
    Shape shape = {"", row.line, defaults};
    shape.request.sizes.emplace();
    for (size_t index = 0; index < columns.size(); ++index) {
        const std::string& column = columns[index];
        const std::string cell = index < row.cells.size() ? row.cells[index] : "";
        const auto option = std::ranges::find(gemm::Options(), column, &gemm::Option::name);
        if (column.size() == 1 && SIZE_COLUMNS.find(column) != std::string::npos) {
            const std::optional<int64_t> size = SizeIn(cell);
            if (!size) {
                Refuse("{} is '{}', which is not a whole number", column, cell);
            }
            (*shape.request.sizes)[SIZE_COLUMNS.find(column)] = *size;
            shape.key += cell + '\n';
        } else if (option != gemm::Options().end() && option->topic != gemm::Topic::Data) {
            shape.key += cell + '\n';
            const std::string word = data::LowerCase(cell);
            const bool isOff = option->valueName.empty() && (word == "0" || word == "false" || word == "no");
            if (!cell.empty() && !isOff) {
                data::About(column, [&] { SetOption(shape.request, column, cell); });
            }
        } else if (column == "name" || (shape.name.empty() && index == 0)) {
            shape.name = cell;
        }
    }
    gemm::Choose(ProblemOf(shape.request), *shape.request.chip, shape.request.fixed);
    return shape;
}

std::span<const data::CsvRow> WithoutTitleAndTotal(std::span<const data::CsvRow> rows)
{
    const auto header = std::ranges::find_if(rows, [](const data::CsvRow& row) {
        return std::ranges::any_of(row.cells, [](const std::string& cell) { return data::LowerCase(cell) == "m"; });
    });
    if (header == rows.end()) {
        return rows;
    }
    const std::string last = data::LowerCase(rows.back().cells[0]);
    return {header,
            rows.end() - (header + 1 != rows.end() && (last == "total" || last == "合计" || last == "总计") ? 1 : 0)};
}

}  // namespace

std::vector<Shape> ReadShapes(const std::string& path, const gemm::Request& defaults)
{
    const std::vector<data::CsvRow> rows = data::ReadCsv(path);
    return data::About(path, [&] {
        const std::span<const data::CsvRow> table = WithoutTitleAndTotal(rows);
        const bool hasHeader = !table.empty() && !SizeIn(table[0].cells[0]);
        const std::vector<std::string> columns =
            hasHeader ? ColumnsOf(table[0]) : std::vector<std::string>{"m", "n", "k"};
        std::vector<Shape> shapes;
        for (const data::CsvRow& row : table.subspan(hasHeader ? 1 : 0)) {
            try {
                shapes.push_back(ShapeOf(row, columns, defaults));
            } catch (const std::invalid_argument& error) {
                Refuse("line {}: {}", row.line, error.what());
            }
        }
        if (shapes.empty()) {
            Refuse("it lists no shape");
        }
        return shapes;
    });
}

}  // namespace cubelab::tune
