#include "tools/driver/device/device_source.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <filesystem>

#include "tools/driver/syntax/qualifiers.h"
#include "tools/driver/toolchain.h"

namespace cubelab::driver {
namespace {

constexpr size_t NONE = std::string_view::npos;

/// The file that a line marker names, as the line tables spell it.
std::string PathOf(std::string_view escaped)
{
    std::string plain;
    for (size_t at = 0; at < escaped.size(); ++at) {
        auto code = static_cast<unsigned char>(escaped[at]);
        if (code == '\\' && at + 1 < escaped.size()) {
            code = escaped[++at];
            const char* end = escaped.data() + std::min(at + 3, escaped.size());
            at += std::from_chars(escaped.data() + at, end, code, 8).ptr == end ? 2 : 0;
        }
        plain += static_cast<char>(code);
    }
    return std::filesystem::absolute(plain).lexically_normal();
}

bool MarksCoreFunction(const Tokens& tokens, Index at)
{
    return (tokens[at].starts_with("__") &&
            tokens.IsAny(at, {"__aicore__", "__global__", "__simt_vf__", "__simt_callee__"})) ||
           (IsExecutionSpaceList(tokens, at) && (tokens[at + 1] == "aicore" || tokens[at + 3] == "aicore"));
}

Side SideOfMarked(const Tokens& tokens, const Function& function)
{
    if (function.Has(tokens, {"constexpr", "consteval"})) {
        return Side::Either;
    }
    for (Index at = function.begin; at < function.parameters; ++at) {
        if (tokens.IsAny(at, {"__host__", "host"})) {
            return Side::HostAndCores;
        }
    }
    return Side::Cores;
}

bool IsNameCharacter(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

}  // namespace

bool IsInOurHeaders(std::string_view file)
{
    static const std::array folders = {IncludeDirectory() + "/", KernelLibraryDirectory() + "/",
                                       MacroGuardDirectory() + "/"};
    return std::ranges::any_of(folders, [&](const std::string& folder) { return file.starts_with(folder); });
}

DeviceSource::DeviceSource(std::string text) : text_(std::move(text)), tokens_(KeepUsersLines())
{
    for (Index at = 0; at < tokens_.Size(); ++at) {
        if (!MarksCoreFunction(tokens_, at)) {
            continue;
        }
        const Function function = ParseFunction(tokens_, at);
        if (coreFunctions_.empty() || coreFunctions_.back().end != function.end) {
            coreFunctions_.push_back(function);
        }
        coreNames_.insert(tokens_[function.name]);
    }
}

std::string_view DeviceSource::KeepUsersLines()
{
    users_.reserve(text_.size());  // so that the stretches never move
    for (std::string_view rest = text_; rest.starts_with("# ");) {
        const std::string_view marker = rest.substr(0, rest.find('\n'));
        const size_t end = std::min(rest.find("\n# ", marker.size()), rest.size() - 1) + 1;
        const std::string_view escaped = marker.substr(0, marker.rfind('"')).substr(marker.find('"') + 1);
        const auto [path, isNew] = paths_.try_emplace(escaped);
        if (isNew) {
            path->second = PathOf(escaped);
        }
        if (end > marker.size() + 1 && !IsInOurHeaders(path->second)) {
            const size_t begin = users_.size();
            users_ += rest.substr(0, end).substr(marker.size() + 1);
            stretches_.push_back({path->second, static_cast<int>(LeadingNumber(marker.substr(2))),
                                  std::string_view(users_).substr(begin)});
        }
        rest.remove_prefix(end);
    }
    return users_;
}

std::string DeviceSource::WithoutGm() const
{
    constexpr std::string_view GM = "__gm__";
    std::string text = text_;
    for (size_t at = text.find(GM); at != NONE; at = text.find(GM, at + 1)) {
        const std::string_view before = std::string_view(text).substr(0, at).substr(text.rfind('\n', at) + 1);
        const bool mayBeQuoted = before.find('"') != NONE;
        const Tokens line(mayBeQuoted ? before : "");
        const std::string_view last = line[line.Size() - 1];
        const bool isQuoted = last.starts_with('"') && (last.size() == 1 || !last.ends_with('"'));
        if (!isQuoted && !IsNameCharacter(text[at - 1]) && !IsNameCharacter(text[at + GM.size()])) {
            text.replace(at, GM.size(), GM.size(), ' ');
        }
    }
    return text;
}

Index DeviceSource::FirstTokenFrom(const char* position) const
{
    Index low = 0;
    for (Index high = tokens_.Size(); low < high;) {
        const Index middle = (low + high) / 2;
        tokens_[middle].data() < position ? low = middle + 1 : high = middle;
    }
    return low;
}

std::string_view DeviceSource::TextOfLine(const SourcePlace& place) const
{
    for (const Stretch& stretch : stretches_) {
        if (stretch.firstLine > place.line || stretch.file != place.file) {
            continue;
        }
        std::string_view rest = stretch.text;
        for (int line = stretch.firstLine; line < place.line && !rest.empty(); ++line) {
            rest.remove_prefix(std::min(rest.find('\n'), rest.size() - 1) + 1);
        }
        if (const std::string_view line = rest.substr(0, rest.find('\n')); line.find_first_not_of(' ') != NONE) {
            return line;
        }
    }
    return {};
}

std::pair<Index, Index> DeviceSource::LineAt(const SourcePlace& place) const
{
    const std::string_view line = TextOfLine(place);
    return line.empty() ? std::pair<Index, Index>()
                        : std::pair(FirstTokenFrom(line.begin()), FirstTokenFrom(line.end()));
}

SourcePlace DeviceSource::PlaceOf(Index at) const
{
    const char* position = tokens_[at].data();
    const Stretch& stretch =
        *std::ranges::partition_point(stretches_, [&](const Stretch& one) { return one.text.end() <= position; });
    const std::string_view before(stretch.text.begin(), position);
    return {stretch.file, stretch.firstLine + static_cast<int>(std::ranges::count(before, '\n')),
            static_cast<int>(before.size() - before.rfind('\n'))};
}

std::optional<Function> DeviceSource::CoreFunctionAround(Index at) const
{
    const auto found = std::find_if(coreFunctions_.rbegin(), coreFunctions_.rend(), [&](const Function& function) {
        return function.begin <= at && at <= tokens_.Partner(function.end) && tokens_[function.end] == "{";
    });
    return found == coreFunctions_.rend() ? std::nullopt : std::optional(*found);
}

Side DeviceSource::SideOfDefinition(const IrFunction& function) const
{
    const auto [begin, end] = LineAt(function.place);
    const std::string_view name = function.name.starts_with("operator") ? "operator"
                                  : function.name.starts_with('~')      ? function.name.substr(1)
                                                                        : function.name;
    std::optional<Function> unmarked;
    for (Index at = begin; at < end; ++at) {
        if (tokens_[at] != name || (name != "operator" && !tokens_.IsAny(at + 1, {"(", "<"}))) {
            continue;
        }
        const std::optional<Function> marked = CoreFunctionAround(at);
        if (marked && (!unmarked || at < marked->end)) {
            return SideOfMarked(tokens_, *marked);
        }
        if (const Function found = ParseFunction(tokens_, at); !marked && tokens_[found.end] == "{" && !unmarked) {
            unmarked = found;
        }
    }
    if (!unmarked) {
        // A lambda has no name, and runs where the function around it does.
        const std::optional<Function> around = begin < end ? CoreFunctionAround(end - 1) : std::nullopt;
        return around && name == "operator" ? SideOfMarked(tokens_, *around) : Side::Either;
    }
    // It may have been declared for the cores. Or it has an overload that is, which the vendor's compiler would choose.
    if (coreNames_.contains(name)) {
        return Side::Either;
    }
    const bool isConstexpr = unmarked->parameters == NOWHERE || unmarked->Has(tokens_, {"constexpr", "consteval"});
    return isConstexpr ? Side::Either : Side::Host;
}

bool DeviceSource::IsDeclaredForHost(std::string_view name) const
{
    if (coreNames_.contains(name)) {
        return false;
    }
    for (Index at = 0; at < tokens_.Size(); ++at) {
        if (tokens_[at] == name && tokens_[at + 1] == "(" && (tokens_.IsWord(at - 1) || tokens_[at - 1] == "*") &&
            !tokens_.IsAny(at - 1, {"return", "else", "do"}) && !CoreFunctionAround(at)) {
            return true;
        }
    }
    return false;
}

Side DeviceSource::SideOf(const IrFunction& function) const
{
    if (function.isDefined) {
        // Our fronts have no debug information of their own.
        const bool isOurs = IsInOurHeaders(function.place.file) || (function.name.empty() && function.isAlwaysInlined);
        return isOurs ? Side::OurHeaders : function.place.line == 0 ? Side::Either : SideOfDefinition(function);
    }
    const std::string name = function.QualifiedName();
    if (name.starts_with("cubelab::") || name.starts_with("AscendC::")) {
        return Side::OurHeaders;
    }
    const bool isHosts = name.starts_with("std::") || name.starts_with("acl") ||
                         (!name.starts_with("llvm.") && IsDeclaredForHost(name.substr(name.rfind(':') + 1)));
    return isHosts && function.header.find(" protected ") == NONE ? Side::Host : Side::Either;
}

std::string DeviceSource::Diagnostic(const SourcePlace& place, std::string_view severity,
                                     std::string_view message) const
{
    const std::string here = (std::filesystem::current_path() / "").string();
    const std::string_view file = place.file.substr(place.file.starts_with(here) ? here.size() : 0);
    const std::string_view line = TextOfLine(place);
    // The rewriter's insertions can move a column beyond the line.
    const bool isInLine = place.column > 0 && static_cast<size_t>(place.column) <= line.size();
    const size_t column = isInLine ? place.column : line.find_first_not_of(' ') + 1;
    return fmt::format("{0}:{1}:{2}: {3}: {4}\n{1:5} | {5}\n      | {6:>{2}}\n", file, place.line, column, severity,
                       message, line, '^');
}

}  // namespace cubelab::driver
