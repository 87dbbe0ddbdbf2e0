#include "tools/data/csv.h"

#include <boost/algorithm/string.hpp>
#include <span>
#include <utility>

#include "tools/data/refuse.h"
#include "tools/data/text_file.h"

namespace cubelab::data {
namespace {

std::vector<std::string> LinesOf(std::string text)
{
    for (const char* invisible : {"\ufeff", "\u200b", "\x1a"}) {
        boost::erase_all(text, invisible);
    }
    for (const char* space : {"\u00a0", "\u2009", "\u202f", "\u3000"}) {
        boost::replace_all(text, space, " ");
    }
    boost::replace_all(text, "\r\n", "\n");
    std::vector<std::string> lines;
    return boost::split(lines, text, boost::is_any_of("\n\r"));
}

/// Gathers the cells of a row, which a quote may carry over several lines.
class RowSplitter {
public:
    explicit RowSplitter(char separator) : separator_(separator) {}

    void Add(std::string_view line)
    {
        cells_.back() += isQuoted_ ? " " : "";
        for (size_t at = 0; at < line.size(); ++at) {
            std::string& cell = cells_.back();
            if (isQuoted_ && line.substr(at).starts_with(R"("")")) {
                cell += line[++at];
            } else if (line[at] == '"' && (isQuoted_ || cell.find_first_not_of(" \t") == std::string::npos)) {
                isQuoted_ = !isQuoted_;
            } else if (line[at] == separator_ && !isQuoted_) {
                cells_.emplace_back();
            } else {
                cell += line[at];
            }
        }
    }

    bool IsQuoted() const { return isQuoted_; }

    std::vector<std::string> Cells() const
    {
        std::vector<std::string> cells = cells_;
        std::ranges::for_each(cells, [](std::string& cell) { boost::trim(cell); });
        return cells;
    }

private:
    char separator_;
    std::vector<std::string> cells_ = {""};
    bool isQuoted_ = false;
};

/// Markdown's fence around a pasted table counts as one. A spreadsheet's error, such as #N/A, does not.
bool IsComment(const std::string& line)
{
    constexpr std::string_view ERRORS[] = {"#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"};
    const std::string text = boost::trim_left_copy(line);
    return (text.starts_with('#') || text.starts_with("```")) &&
           std::ranges::none_of(ERRORS, [&](std::string_view error) { return text.starts_with(error); });
}

/// The one that gives the most of the first lines three cells, or else two. A comma is also part of numbers and of
/// titles, so it loses a tie.
char SeparatorOf(std::span<const std::string> lines)
{
    constexpr size_t ENOUGH_LINES = 200;
    const auto score = [&](char separator) {
        std::pair<int, int> split;
        for (const std::string& line : lines.first(std::min(lines.size(), ENOUGH_LINES))) {
            RowSplitter row(separator);
            row.Add(IsComment(line) ? "" : line);
            split.first += row.Cells().size() >= 3 ? 1 : 0;
            split.second += row.Cells().size() >= 2 ? 1 : 0;
        }
        return split;
    };
    return std::ranges::max(std::string_view("\t;,"), {}, score);
}

}  // namespace

CsvTable ReadCsv(const std::string& path)
{
    std::vector<std::string> lines = LinesOf(ReadText(path));
    const auto first =
        std::ranges::find_if(lines, [](const std::string& line) { return !line.empty() && !IsComment(line); });
    const bool namesSeparator = first != lines.end() && first->size() == 5 && first->starts_with("sep=");
    CsvTable table = {namesSeparator ? std::exchange(*first, "").back() : SeparatorOf(lines)};
    for (size_t index = 0; index < lines.size(); ++index) {
        const int line = static_cast<int>(index) + 1;
        const bool isComment = IsComment(lines[index]);
        RowSplitter row(table.separator);
        row.Add(std::string_view(lines[index]).substr(isComment ? lines[index].find('#') + 1 : 0));
        while (row.IsQuoted() && !isComment) {
            if (++index == lines.size()) {
                Refuse("'{}', line {}: a quote is never closed", path, line);
            }
            row.Add(lines[index]);
        }
        if (std::vector<std::string> cells = row.Cells(); !std::ranges::all_of(cells, &std::string::empty)) {
            (isComment ? table.comments : table.rows).push_back({line, std::move(cells)});
        }
    }
    return table;
}

}  // namespace cubelab::data
