#include "tools/data/csv.h"

#include <iconv.h>

#include <boost/algorithm/string.hpp>
#include <boost/tokenizer.hpp>
#include <optional>

#include "tools/data/input_file.h"
#include "tools/data/refuse.h"

namespace cubelab::data {
namespace {

constexpr int64_t LARGEST_FILE = 16 << 20;

std::optional<std::string> Decoded(std::string bytes, const char* encoding)
{
    std::string text(3 * bytes.size(), '\0');
    char* from = bytes.data();
    char* to = text.data();
    size_t left = bytes.size();
    size_t room = text.size();
    iconv_t converter = iconv_open("UTF-8", encoding);
    const bool succeeded = iconv(converter, &from, &left, &to, &room) != static_cast<size_t>(-1);
    iconv_close(converter);
    text.resize(text.size() - room);
    return succeeded && text.find('\0') == std::string::npos ? std::optional(text) : std::nullopt;
}

std::string ReadText(const std::string& path)
{
    InputFile file(path);
    if (file.Bytes() > LARGEST_FILE) {
        Refuse("'{}' is larger than {} MiB, which is no table of this kind", path, LARGEST_FILE >> 20);
    }
    std::string bytes(file.Bytes(), '\0');
    file.Read(0, file.Bytes(), bytes.data());
    const bool isWide = bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff");
    for (const char* encoding : {isWide ? "UTF-16" : "UTF-8", "GB18030", "WINDOWS-1252"}) {
        if (std::optional<std::string> text = Decoded(bytes, encoding)) {
            boost::erase_all(*text, "\ufeff");
            boost::replace_all(*text, "\u00a0", " ");
            boost::replace_all(*text, "\r\n", "\n");
            boost::replace_all(*text, "\r", "\n");
            return *text;
        }
    }
    Refuse("'{}' is not text: save it as CSV", path);
}

char SeparatorOf(const std::string& header)
{
    return *std::ranges::max_element(std::string_view(",;\t"), {},
                                     [&](char separator) { return std::ranges::count(header, separator); });
}

}  // namespace

std::vector<CsvRow> ReadCsv(const std::string& path)
{
    std::vector<std::string> lines;
    boost::split(lines, ReadText(path), boost::is_any_of("\n"));
    std::vector<CsvRow> rows;
    char separator = '\0';
    for (size_t index = 0; index < lines.size(); ++index) {
        CsvRow row = {static_cast<int>(index) + 1};
        std::string record = lines[index];
        if (boost::trim_copy(record).empty() || boost::trim_copy(record).starts_with('#')) {
            continue;
        }
        if (rows.empty() && record.size() == 5 && record.starts_with("sep=")) {
            separator = record.back();
            continue;
        }
        for (auto quotes = std::ranges::count(record, '"'); quotes % 2 == 1;) {
            if (++index == lines.size()) {
                Refuse("'{}', line {}: a quote is never closed", path, row.line);
            }
            record += " " + lines[index];
            quotes += std::ranges::count(lines[index], '"');
        }
        separator = separator != '\0' ? separator : SeparatorOf(record);
        const boost::escaped_list_separator<char> rule("", std::string(1, separator), "\"");
        for (const std::string& cell : boost::tokenizer(record, rule)) {
            row.cells.push_back(boost::trim_copy(cell));
        }
        if (!std::ranges::all_of(row.cells, &std::string::empty)) {
            rows.push_back(std::move(row));
        }
    }
    return rows;
}

}  // namespace cubelab::data
