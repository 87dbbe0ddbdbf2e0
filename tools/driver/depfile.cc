#include "tools/driver/depfile.h"

namespace cubelab::driver {

std::string QuoteForMake(std::string_view path)
{
    std::string quoted;
    for (const char c : path) {
        quoted += c == ' ' || c == '#' ? "\\" : c == '$' ? "$" : "";
        quoted += c;
    }
    return quoted;
}

std::set<std::string> ParseDepfile(std::string_view text)
{
    std::set<std::string> paths;
    std::string path;
    for (size_t at = text.find(':') + 1; at < text.size(); ++at) {
        const std::string_view pair = text.substr(at, 2);
        if (pair == "\\ " || pair == "\\#" || pair == "$$") {
            path += text[++at];
        } else if (text[at] == ' ' || text[at] == '\n') {
            paths.insert(path);
            path.clear();
        } else if (pair != "\\\n") {
            path += text[at];
        }
    }
    paths.insert(path);
    paths.erase("");
    return paths;
}

std::string FormatDepfile(const std::string& targets, const std::string& source, const std::set<std::string>& inputs,
                          bool phonyTargets)
{
    std::string rule = targets + ": " + QuoteForMake(source);
    std::string phonyRules;
    for (const std::string& input : inputs) {
        if (input != source) {
            rule += " \\\n  " + QuoteForMake(input);
            phonyRules += QuoteForMake(input) + ":\n";
        }
    }
    return rule + "\n" + (phonyTargets ? phonyRules : "");
}

}  // namespace cubelab::driver
