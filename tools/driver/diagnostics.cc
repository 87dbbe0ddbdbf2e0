#include "tools/driver/diagnostics.h"

#include <algorithm>
#include <set>
#include <sstream>

namespace cubelab::driver {
namespace {

struct Diagnostic {
    std::string headline;  // without its column, which rewriting shifts differently in each pass
    std::string text;      // with the chain of includes before it, and the notes after it
};

std::string WithoutColour(std::string line)
{
    for (size_t at = line.find('\033'); at != std::string::npos; at = line.find('\033', at)) {
        line.erase(at, line.find('m', at) - at + 1);
    }
    return line;
}

/// Empty unless the line starts an error or a warning.
std::string Headline(const std::string& line)
{
    const size_t severity = std::min({line.find(": error: "), line.find(": fatal error: "), line.find(": warning: ")});
    if (severity == std::string::npos || line.starts_with(' ')) {
        return "";
    }
    return line.substr(0, line.find_last_not_of("0123456789", severity - 1)) + line.substr(severity);
}

std::vector<Diagnostic> Split(const std::string& output)
{
    std::vector<Diagnostic> diagnostics(1);
    std::string includes;
    std::istringstream lines(output);
    for (std::string line; std::getline(lines, line);) {
        const std::string plain = WithoutColour(line);
        if (plain.starts_with("In file included from ")) {
            includes += line + "\n";
        } else if (!plain.ends_with(" generated.") || plain.find(':') != std::string::npos) {
            if (std::string headline = Headline(plain); !headline.empty()) {
                diagnostics.push_back({std::move(headline), ""});
            }
            diagnostics.back().text += includes + line + "\n";
            includes.clear();
        }
    }
    diagnostics[0].headline = diagnostics[0].text;
    return diagnostics;
}

}  // namespace

std::string MergeDiagnostics(const std::vector<std::string>& passes)
{
    std::string merged;
    std::set<std::string> shown;
    for (const std::string& output : passes) {
        for (const Diagnostic& diagnostic : Split(output)) {
            merged += shown.insert(diagnostic.headline).second ? diagnostic.text : "";
        }
    }
    return merged;
}

}  // namespace cubelab::driver
