#include "tools/tune/cells.h"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cmath>
#include <regex>

#include "tools/data/element_type.h"
#include "tools/data/refuse.h"

namespace cubelab::tune {
namespace {

using data::Refuse;

std::optional<double> NumberIn(std::string text, char decimalMark)
{
    // Nearly all are plain digits, and the pattern is slow.
    if (!text.empty() && text.size() <= 15 && text.find_first_not_of("0123456789") == std::string::npos) {
        return std::stod(text);
    }
    // The leading ' and = are how a spreadsheet keeps a number as text.
    static const std::regex NUMBER(
        R"(['=]?"?\+?(\d{1,15}|[1-9]\d{0,2}([,' _])\d{3}(\2\d{3}){0,3})(\.\d{0,18})?([eE][-+]?\d{1,2})?"?)");
    boost::replace_all(text, "\u2019", "'");
    if (decimalMark == ',') {
        std::ranges::transform(text, text.begin(), [](char c) { return c == '.' ? ',' : c == ',' ? '.' : c; });
    }
    if (text.size() >= 50 || !std::regex_match(text, NUMBER)) {
        return std::nullopt;
    }
    std::erase_if(text, [](char c) { return std::string_view(",' _=\"").find(c) != std::string_view::npos; });
    return std::stod(text);
}

std::optional<int64_t> WholeNumberIn(const std::string& text, char decimalMark)
{
    const std::optional<double> value = NumberIn(text, decimalMark);
    return value && *value < 1e15 && *value == std::floor(*value) ? std::optional(std::llround(*value)) : std::nullopt;
}

}  // namespace

WholeNumbers::WholeNumbers(std::span<const std::string> cells, char separator)
{
    for (const std::string& cell : cells) {
        const bool withPoint = WholeNumberIn(cell, '.').has_value();
        if (const bool withComma = WholeNumberIn(cell, ',').has_value(); withPoint != withComma) {
            witnesses_[withComma ? 1 : 0] = cell;
        }
    }
    // Where the comma is the decimal mark, spreadsheets divide cells by semicolons. But 32.000 among plain numbers
    // may have been typed.
    const auto hasPoint = [](const std::string& cell) { return cell.find('.') != std::string::npos; };
    const bool allHavePoints = std::ranges::all_of(cells, hasPoint);
    impliesPoint_ = separator != ';' && (std::ranges::none_of(cells, hasPoint) || (allHavePoints && separator == ','));
}

int64_t WholeNumbers::Read(std::string_view column, const std::string& cell) const
{
    const std::optional<int64_t> withPoint = WholeNumberIn(cell, '.');
    const std::optional<int64_t> withComma = WholeNumberIn(cell, ',');
    if (!withPoint && !withComma) {
        Refuse("{} is '{}', which is not a whole number", column, cell);
    }
    if (withPoint == withComma) {
        return *withPoint;
    }
    const auto& [forPoint, forComma] = witnesses_;
    if (!forPoint.empty() && !forComma.empty()) {
        Refuse("{} is '{}', but the file has both '{}' and '{}', whose marks mean different things; write plain digits",
               column, cell, forPoint, forComma);
    }
    if (forPoint.empty() && forComma.empty() && !impliesPoint_) {
        Refuse("{} is '{}', which may be {} or {}; write plain digits", column, cell, withPoint.value(),
               withComma.value());
    }
    return (forComma.empty() ? withPoint : withComma).value();
}

bool WholeNumbers::IsNumber(const std::string& cell) { return NumberIn(cell, '.') || NumberIn(cell, ','); }

std::optional<bool> SwitchIn(const std::string& cell)
{
    constexpr std::string_view YES[] = {"true", "t", "yes", "y", "on", "是",   "有",  "真",
                                        "开",   "✓", "✔",   "√", "ja", "wahr", "oui", "vrai"};
    constexpr std::string_view NO[] = {"false", "f",  "no", "n", "off", "none", "null",   "-",   "否",
                                       "无",    "假", "关", "✗", "×",   "nein", "falsch", "non", "faux"};
    const std::string word = data::LowerCase(cell);
    const std::optional<double> number = NumberIn(word, word.find(',') == std::string::npos ? '.' : ',');
    if (number == 1 || std::ranges::count(YES, word) > 0) {
        return true;
    }
    return number == 0 || std::ranges::count(NO, word) > 0 ? std::optional(false) : std::nullopt;
}

}  // namespace cubelab::tune
