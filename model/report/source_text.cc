#include "model/report/source_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/trim_all.hpp>
#include <boost/crc.hpp>
#include <fstream>
#include <map>
#include <mutex>

namespace cubelab {
namespace {

namespace fs = std::filesystem;

constexpr int CONTEXT_LINES = 6;  // on each side
constexpr size_t HASH_DIGITS = 4;
constexpr int LONGEST_STATEMENT = 12;  // in lines

bool IsInWord(char letter) { return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_'; }

/// `isInComment` carries a /* from line to line.
std::string WithoutComments(std::string_view line, bool isPython, bool& isInComment)
{
    std::string code;
    bool isInString = false;
    for (size_t at = 0; at < line.size(); ++at) {
        const std::string_view rest = line.substr(at);
        if (!isPython && !isInString && rest.starts_with(isInComment ? "*/" : "/*")) {
            isInComment = !isInComment;
            ++at;
        } else if (!isInComment) {
            if (!isInString && rest.starts_with(isPython ? "#" : "//")) {
                break;
            }
            isInString ^= rest[0] == '"' && !code.ends_with('\\');
            code += rest[0];
        }
    }
    return boost::trim_fill_copy(code, " ");
}

/// Near lines count most, and most of all if they are as near as they were.
double Likeness(std::string_view context, std::string_view earlier)
{
    if (earlier.size() != context.size()) {
        return 0;
    }
    double likeness = 0;
    for (const int side : {0, CONTEXT_LINES}) {
        const auto hash = [&](std::string_view all, int at) {
            return all.substr((side + at) * HASH_DIGITS, HASH_DIGITS);
        };
        for (int was = 0; was < CONTEXT_LINES; ++was) {
            double best = 0;
            for (int is = 0; is < CONTEXT_LINES; ++is) {
                best = std::max(best, hash(context, is) == hash(earlier, was) ? 1 + 1.0 / (1 + std::abs(is - was)) : 0);
            }
            likeness += best / (2 + was);
        }
    }
    return likeness;
}

}  // namespace

std::string ShapeOf(std::string_view code)
{
    std::string shape;
    for (size_t at = 0; at < code.size(); ++at) {
        if (code[at] >= '0' && code[at] <= '9' && (at == 0 || !IsInWord(code[at - 1]))) {
            while (at + 1 < code.size() && (IsInWord(code[at + 1]) || code[at + 1] == '.')) {
                ++at;
            }
            shape += '0';
        } else if (code[at] != ' ') {
            shape += code[at];
        }
    }
    return shape;
}

std::shared_ptr<const SourceText> SourceText::Of(const std::string& file)
{
    static std::mutex mutex;
    static auto& known = *new std::map<std::pair<std::string, fs::file_time_type>, std::shared_ptr<const SourceText>>;
    std::error_code ignored;
    const std::lock_guard lock(mutex);
    std::shared_ptr<const SourceText>& text = known[{file, fs::last_write_time(file, ignored)}];
    return text = text != nullptr ? text : std::make_shared<SourceText>(file);
}

SourceText::SourceText(const fs::path& file)
{
    std::error_code ignored;
    if (!fs::is_regular_file(file, ignored)) {
        return;
    }
    std::ifstream stream(file);
    bool isInComment = false;
    for (std::string line; std::getline(stream, line);) {
        lines_.push_back(
            {line.find_first_not_of(" \t"), WithoutComments(line, file.extension() == ".py", isInComment)});
    }
    const fs::path real = fs::canonical(file, ignored);
    for (fs::path folder = real; checkout_.empty() && folder.has_relative_path();) {
        if (folder = folder.parent_path(); fs::exists(folder / ".git", ignored)) {
            checkout_ = folder;
            path_ = real.lexically_relative(folder);
        }
    }
}

std::string SourceText::Statement(int line) const
{
    std::string statement;
    for (int at = line; at >= 1 && at <= std::ssize(lines_) && at < line + LONGEST_STATEMENT; ++at) {
        statement += (at == line ? "" : " ") + lines_[at - 1].code;
        if (std::ranges::count(statement, '(') <= std::ranges::count(statement, ')')) {
            break;
        }
    }
    return statement;
}

std::string SourceText::Context(int line) const
{
    std::string context;
    for (const int step : {-1, 1}) {
        const size_t end = context.size() + CONTEXT_LINES * HASH_DIGITS;
        for (int at = line + step; at >= 1 && at <= std::ssize(lines_) && context.size() < end; at += step) {
            if (const std::string shape = ShapeOf(lines_[at - 1].code); std::ranges::any_of(shape, IsInWord)) {
                boost::crc_16_type hash;
                hash.process_bytes(shape.data(), shape.size());
                context += fmt::format("{:04x}", hash.checksum());
            }
        }
        context.resize(end, '-');
    }
    return context;
}

/// Line tables do not say where a function ends, so this goes by the lines that `line` is indented under.
bool SourceText::IsInFunction(int line, const std::string& function) const
{
    size_t indent = std::string::npos;
    for (int at = line; at >= 1 && indent > 0; --at) {
        const auto& [own, code] = lines_[at - 1];
        if (code.empty() || !IsInWord(code[0]) || own >= indent) {
            continue;
        }
        const size_t name = code.find(function + "(");
        if (name != std::string::npos && (name == 0 || !IsInWord(code[name - 1]))) {
            return true;
        }
        indent = own;
    }
    return function.empty();
}

bool SourceText::HasBetterPlace(int line, const std::string& function, const std::string& context) const
{
    const std::string shape = ShapeOf(Statement(line));
    const double own = Likeness(Context(line), context);
    for (int other = 1; other <= std::ssize(lines_); ++other) {
        if (ShapeOf(Statement(other)) == shape && IsInFunction(other, function) &&
            Likeness(Context(other), context) > own) {
            return true;
        }
    }
    return false;
}

}  // namespace cubelab
