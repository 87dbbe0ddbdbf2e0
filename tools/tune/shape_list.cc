#include "tools/tune/shape_list.h"

#include <algorithm>

#include "tools/data/refuse.h"
#include "tools/data/text_file.h"
#include "tools/gemm/plan.h"
#include "tools/tune/cells.h"
#include "tools/tune/shape_columns.h"

namespace cubelab::tune {
namespace {

using data::CsvRow;
using data::Refuse;
using Kind = Column::Kind;

/// Every row has at least a cell for each column.
struct Table {
    std::vector<Column> columns;
    std::vector<CsvRow> rows;
};

bool IsTotal(const CsvRow& row)
{
    constexpr std::string_view WORDS[] = {"total", "total:", "totals", "grand total", "合计", "总计"};
    return std::ranges::count(WORDS, data::LowerCase(row.cells[0])) > 0;
}

bool HasNumber(const CsvRow& row)
{
    return std::ranges::any_of(row.cells, WholeNumbers::IsNumber, data::WithPlainLetters);
}

bool IsTitle(const CsvRow& row)
{
    return !HasNumber(row) && std::ranges::count(row.cells, "") + 1 == std::ssize(row.cells);
}

CsvRow Tidied(CsvRow row, const std::vector<Column>& columns)
{
    row.cells.resize(std::max(row.cells.size(), columns.size()));
    for (size_t index = 0; index < columns.size(); ++index) {
        if (columns[index].kind != Kind::Name) {
            row.cells[index] = data::WithPlainLetters(row.cells[index]);
        }
    }
    return row;
}

/// Leaves out a title above the header, and a total below the rows.
Table TableOf(const data::CsvTable& file)
{
    if (file.rows.empty()) {
        return {};
    }
    // NumPy writes the header as a comment, and a first column may be headed #.
    const auto comment = std::ranges::find(file.comments, 3, SizesNamedIn);
    const CsvRow* header = &*std::ranges::max_element(file.rows, {}, SizesNamedIn);
    if (comment != file.comments.end() && SizesNamedIn(*header) < 3) {
        header = &*comment;
    }
    CsvRow implied = {0, {"m", "n", "k"}};
    const auto first = std::ranges::find_if_not(file.rows, IsTitle);
    if (SizesNamedIn(*header) == 0 && first != file.rows.end() && HasNumber(*first)) {
        implied.line = first->line - 1;
        header = &implied;
    }
    Table table = {ColumnsOf(*header)};
    for (const CsvRow& row : file.rows) {
        if (row.line > header->line && row.cells != header->cells) {
            table.rows.push_back(Tidied(row, table.columns));
        }
    }
    if (!table.rows.empty() && IsTotal(table.rows.back())) {
        table.rows.pop_back();
    }
    return table;
}

WholeNumbers NumbersOf(const Table& table, char separator)
{
    std::vector<std::string> cells;
    for (const CsvRow& row : table.rows) {
        for (size_t index = 0; index < table.columns.size(); ++index) {
            if (table.columns[index].HoldsNumbers() && !row.cells[index].empty()) {
                cells.push_back(row.cells[index]);
            }
        }
    }
    return {cells, separator};
}

bool RequireSwitch(const Column& column, const std::string& cell)
{
    const std::optional<bool> isOn = SwitchIn(cell);
    if (!isOn) {
        Refuse("{} is '{}', which is neither yes nor no", column.heading, cell);
    }
    return *isOn;
}

void ApplyOption(const Column& column, const std::string& cell, const WholeNumbers& numbers, gemm::Request& request)
{
    const std::string_view name = column.option->name;
    if (name == "bias") {
        request.problem.bias = RequireSwitch(column, cell);
    } else if (name == "epilogue" && SwitchIn(cell) == false) {
        request.problem.epilogue.clear();
    } else if (!column.option->valueName.empty() || RequireSwitch(column, cell)) {
        const std::string text = column.HoldsNumbers() ? std::to_string(numbers.Read(column.heading, cell)) : cell;
        data::About(column.heading, [&] { SetOption(request, name, text); });
    }
}

/// A transposed matrix is dn. The row's own layout has to agree, and that of the command line gives way.
void ApplyTranspose(const Column& column, const std::string& cell, bool rowHasLayout, gemm::Request& request)
{
    const bool isTransposed = RequireSwitch(column, cell);
    const data::Layout layout = column.option->name == "layout-a" ? request.problem.layoutA : request.problem.layoutB;
    if (isTransposed == (layout == data::FindLayout("dn"))) {
        return;
    }
    if (rowHasLayout) {
        Refuse("{} is '{}', which contradicts the row's {}; a transposed matrix is dn", column.heading, cell,
               column.option->name);
    }
    SetOption(request, column.option->name, isTransposed ? "dn" : "nd");
}

Shape ShapeOf(const CsvRow& row, const std::vector<Column>& columns, const WholeNumbers& numbers,
              const gemm::Request& defaults)
{
    if (!std::ranges::all_of(std::span(row.cells).subspan(columns.size()), &std::string::empty)) {
        Refuse("it has {} cells, and the table {} columns", row.cells.size(), columns.size());
    }
    Shape shape = {"", row.line, defaults};
    std::array<int64_t, 3>& sizes = shape.request.sizes.emplace();
    std::set<const gemm::Option*> ownOptions;
    for (size_t index = 0; index < columns.size(); ++index) {
        const Column& column = columns[index];
        const std::string& cell = row.cells[index];
        if (column.kind == Kind::Name) {
            shape.name = cell;
        } else if (column.kind == Kind::Size) {
            sizes.at(column.axis) = numbers.Read(column.heading, cell);
        } else if (column.kind == Kind::Option && !cell.empty()) {
            ApplyOption(column, cell, numbers, shape.request);
            ownOptions.insert(column.option);
        }
        shape.key += column.kind == Kind::Name || column.kind == Kind::Unused ? "" : cell + '\n';
    }
    for (size_t index = 0; index < columns.size(); ++index) {
        if (const Column& column = columns[index]; column.kind == Kind::Transpose && !row.cells[index].empty()) {
            ApplyTranspose(column, row.cells[index], ownOptions.contains(column.option), shape.request);
        }
    }
    gemm::Choose(ProblemOf(shape.request), *shape.request.chip, shape.request.fixed);
    return shape;
}

std::vector<std::string> UnusedColumnsOf(const Table& table)
{
    std::vector<std::string> unused;
    for (size_t index = 0; index < table.columns.size(); ++index) {
        const Column& column = table.columns[index];
        if (column.kind == Kind::Unused &&
            std::ranges::any_of(table.rows, [&](const CsvRow& row) { return !row.cells[index].empty(); })) {
            unused.push_back(column.heading.empty() ? fmt::format("column {}", index + 1) : column.heading);
        }
    }
    return unused;
}

}  // namespace

ShapeList ReadShapes(const std::string& path, const gemm::Request& defaults)
{
    const data::CsvTable file = data::ReadCsv(path);
    return data::About(path, [&] {
        const Table table = TableOf(file);
        if (table.rows.empty()) {
            Refuse("it lists no shape");
        }
        const WholeNumbers numbers = NumbersOf(table, file.separator);
        ShapeList list = {.unusedColumns = UnusedColumnsOf(table)};
        for (const CsvRow& comment : file.comments) {
            if (comment.cells.size() >= table.columns.size() && HasNumber(comment)) {
                list.commentedLines.push_back(comment.line);
            }
        }
        for (const CsvRow& row : table.rows) {
            try {
                list.shapes.push_back(ShapeOf(row, table.columns, numbers, defaults));
            } catch (const std::invalid_argument& error) {
                Refuse("line {}: {}", row.line, error.what());
            }
        }
        return list;
    });
}

}  // namespace cubelab::tune
