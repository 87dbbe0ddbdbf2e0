#include "tools/driver/diagnostics.h"

#include <algorithm>
#include <set>
#include <sstream>

#include "tools/driver/device/device_source.h"
#include "tools/driver/excerpt.h"
#include "tools/driver/system/files.h"
#include "tools/driver/toolchain.h"

namespace cubelab::driver {
namespace {

/// A line that starts at the margin, and the excerpt below it.
using Message = std::vector<std::string>;

std::vector<Message> Split(const std::string& output)
{
    std::vector<Message> messages;
    std::istringstream lines(output);
    for (std::string line; std::getline(lines, line);) {
        const std::string plain = WithoutColour(line);
        const bool excerpt = plain.find_first_not_of(" 0123456789") == plain.find('|') || plain.starts_with(' ');
        if (messages.empty() || !excerpt) {
            messages.emplace_back();
        }
        messages.back().push_back(line);
    }
    return messages;
}

/// The line without its column, which rewriting shifts differently in each pass. Empty for a note.
std::string Identity(const std::string& line)
{
    const size_t severity = std::min({line.find(": error: "), line.find(": fatal error: "), line.find(": warning: ")});
    if (severity == std::string::npos) {
        return line.starts_with("error: ") || line.starts_with("fatal error: ") || line.starts_with("warning: ") ? line
                                                                                                                 : "";
    }
    return line.substr(0, line.find_last_not_of("0123456789", severity - 1)) + line.substr(severity);
}

/// A count of errors, which holds for one pass only, or a note on the _Pragma by which the rewriter reports one.
bool IsNoise(const std::string& line)
{
    return (line.ends_with(" generated.") && line.find(':') == std::string::npos) ||
           line.starts_with("<scratch space>");
}

/// An error, a warning or a note.
struct Part {
    std::string includes;  // the lines before it that say how its file was included
    Message message;

    std::string First() const { return WithoutColour(message[0]); }
    bool IsOurs() const { return IsInOurHeaders(First()); }
};

/// An error or a warning, and its notes.
using Diagnostic = std::vector<Part>;

std::vector<Diagnostic> Group(const std::string& output)
{
    std::vector<Diagnostic> diagnostics;
    std::string includes;
    for (Message& message : Split(output)) {
        const std::string first = WithoutColour(message[0]);
        if (first.starts_with("In file included from ")) {
            includes += message[0] + "\n";
            continue;
        }
        if (!IsNoise(first)) {
            if (diagnostics.empty() || !Identity(first).empty()) {
                diagnostics.emplace_back();
            }
            diagnostics.back().push_back({includes, std::move(message)});
        }
        includes.clear();
    }
    return diagnostics;
}

/// Moves an error inside our templates to the user's line that instantiates them, and keeps few of our notes.
void FoldOurHeaders(Diagnostic& diagnostic)
{
    constexpr int MOST_NOTES = 3;
    const auto isBacktrace = [](const Part& part) {
        const std::string line = part.First();
        return line.find(": note: in instantiation of ") != std::string::npos ||
               line.find(": note: while ") != std::string::npos || line.find(": note: (skipping ") != std::string::npos;
    };
    const auto users =
        std::ranges::find_if(diagnostic, [&](const Part& part) { return isBacktrace(part) && !part.IsOurs(); });
    const std::string error = diagnostic[0].First();
    if (const size_t text = std::min(error.find(": error: "), error.find(": warning: "));
        diagnostic[0].IsOurs() && users != diagnostic.end() && text != std::string::npos) {
        const std::string note = users->First();
        Part moved = std::move(*users);
        moved.message[0] = note.substr(0, note.find(": note: ")) + error.substr(text);
        *users = {"", {error.substr(0, text) + ": note: found here," + note.substr(note.find(": note: ") + 7)}};
        diagnostic[0] = std::move(moved);
    }
    const bool isUsers = !diagnostic[0].IsOurs();
    int notes = 0;
    Diagnostic kept;
    for (Part& part : diagnostic) {
        if (!isUsers || !part.IsOurs()) {
            kept.push_back(std::move(part));
        } else if (!isBacktrace(part) && ++notes <= MOST_NOTES) {
            kept.push_back({"", {part.message[0]}});
        }
    }
    if (notes > MOST_NOTES) {
        kept.push_back({"", {"note: and " + std::to_string(notes - MOST_NOTES) + " more in cubelab's headers"}});
    }
    diagnostic = std::move(kept);
}

bool IsTypeCode(const std::string& name)
{
    return (name.starts_with("DT_") || name.starts_with("FORMAT_")) &&
           ReadFile(IncludeDirectory() + "/kernel_type.h").find("#define " + name + " ") != std::string::npos;
}

}  // namespace

std::string MergeDiagnostics(const std::vector<std::string>& passes)
{
    std::string merged;
    std::set<std::string> shown;
    for (const std::string& output : passes) {
        for (Diagnostic& diagnostic : Group(output)) {
            FoldOurHeaders(diagnostic);
            const std::string identity = Identity(diagnostic[0].First());
            if (!identity.empty() && !shown.insert(identity).second) {
                continue;
            }
            for (Part& part : diagnostic) {
                QuoteOriginalSource(part.message);
                merged += part.includes;
                for (const std::string& line : part.message) {
                    merged += line + "\n";
                }
            }
        }
    }
    // Clang resets the colour at the start of its next line, which may have been left out.
    return merged.find('\033') == std::string::npos ? merged : merged + "\033[0m";
}

bool RefuseTypeCodesInConditions(std::string& diagnostics, bool keepsOthers)
{
    std::string kept;
    std::string includes;
    bool refuses = false;
    bool keeps = true;  // notes follow their warning
    for (Message& message : Split(diagnostics)) {
        const std::string first = WithoutColour(message[0]);
        if (first.starts_with("In file included from ")) {
            includes += message[0] + "\n";
            continue;
        }
        if (const size_t end = first.find("' is not defined, evaluates to 0"); end != std::string::npos) {
            const size_t begin = first.rfind('\'', end - 1) + 1;
            const std::string name = first.substr(begin, end - begin);
            keeps = keepsOthers;
            if (IsTypeCode(name)) {
                keeps = refuses = true;
                message[0] = first.substr(0, first.rfind(": ", begin - 4)) + ": error: '" + name +
                             "' is an enumerator in a single-source program, so #if takes it for 0; use if constexpr, "
                             "or define the operator's ORIG_DTYPE_* macros with -D";
            }
        } else if (!Identity(first).empty()) {
            keeps = true;
        }
        if (keeps) {
            kept += includes;
            for (const std::string& line : message) {
                kept += line + "\n";
            }
        }
        includes.clear();
    }
    diagnostics = kept;
    return refuses;
}

std::string MissingApiNote(const std::string& diagnostics)
{
    const auto isMissingApi = [](const Message& message) {
        const std::string line = WithoutColour(message[0]);
        const auto has = [&](const char* part) { return line.find(part) != std::string::npos; };
        return has("error: ") &&
               (has("use of undeclared identifier") || has("unknown type name") || has("no template named") ||
                has("file not found") || (has(" named '") && (has("'AscendC") || has("'asc::") || has("'Blaze::"))));
    };
    return std::ranges::any_of(Split(diagnostics), isMissingApi)
               ? "note: if this is part of CANN, cubelab lacks it; docs/compatibility.md lists what is supported\n"
               : "";
}

}  // namespace cubelab::driver
