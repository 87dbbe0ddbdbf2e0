#include "tools/op/build/symbol_search.h"

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <boost/core/demangle.hpp>

#include "tools/driver/syntax/tokens.h"
#include "tools/driver/system/files.h"

namespace cubelab::op {
namespace {

using driver::Index;

/// A vtable, or a class's type information.
bool IsOfClass(const std::string& mangled) { return mangled.starts_with("_ZT"); }

/// Whether the name at this position is being defined, and not used or declared.
bool IsDefinition(const driver::Tokens& tokens, Index name, bool isVariable)
{
    if (isVariable) {
        return tokens.IsAny(name + 1, {"=", "[", "{", "(", ";"});
    }
    Index at = tokens[name + 1] == "<" ? tokens.AnglePartner(name + 1) + 1 : name + 1;
    if (tokens[at] != "(") {
        return false;
    }
    for (at = tokens.After(at); tokens.IsAny(at, {"const", "noexcept", "override"});) {
        ++at;
    }
    return tokens.IsAny(at, {"{", ":", "=", "->"}) &&
           !tokens.IsAny(name - 1, {".", "->", "?", "return", "=", "(", ","});
}

}  // namespace

SymbolSearch::SymbolSearch(const SourceTree& tree)
{
    for (const std::filesystem::path& source : tree.HostSources()) {
        sources_.emplace_back(source, driver::ReadFile(source));
    }
}

std::vector<std::filesystem::path> SymbolSearch::Candidates(const std::string& mangled) const
{
    std::vector<std::string> names;
    boost::split(names, PlainName(mangled), boost::is_any_of(":~"), boost::token_compress_on);
    // A class is defined where its members are, and so is an operator.
    const bool anyMember = IsOfClass(mangled) || (names.size() > 1 && names.back().starts_with("operator"));
    if (anyMember && !IsOfClass(mangled)) {
        names.pop_back();
    }
    const auto isMentionedIn = [](const std::string& text) {
        return [&text](const std::string& name) {
            return memmem(text.data(), text.size(), name.data(), name.size()) != nullptr;
        };
    };
    std::multimap<int, std::filesystem::path, std::greater<>> found;
    for (const auto& [path, text] : sources_) {
        if (!isMentionedIn(text)(names.back()) || (names.size() > 1 && !isMentionedIn(text)(names[names.size() - 2]))) {
            continue;
        }
        const driver::Tokens tokens(text);
        int merit = 0;
        for (Index at = 0; at < tokens.Size(); ++at) {
            if (tokens[at] != names.back() ||
                !(anyMember
                      ? tokens[at + 1] == "::" && IsDefinition(tokens, at + (tokens[at + 2] == "~" ? 3 : 2), false)
                      : IsDefinition(tokens, at, IsVariable(mangled)))) {
                continue;
            }
            const Index scope = at - (tokens[at - 1] == "~" ? 3 : 2);
            const bool isQualified = tokens[scope + 1] == "::";
            merit = std::max(merit, !isQualified                                                   ? 1
                                    : names.size() > 1 && tokens[scope] == names[names.size() - 2] ? 2
                                                                                                   : 0);
        }
        if (merit > 0) {
            found.emplace(std::ranges::all_of(names, isMentionedIn(text)) ? merit + 2 : merit, path);
        }
    }
    std::vector<std::filesystem::path> candidates;
    std::ranges::transform(found, std::back_inserter(candidates), &decltype(found)::value_type::second);
    return candidates;
}

std::string PlainName(const std::string& mangled)
{
    std::string name;
    int depth = 0;
    for (const char letter : mangled.starts_with("_Z") ? boost::core::demangle(mangled.c_str()) : mangled) {
        if ((letter == '(' && depth == 0) || name.ends_with("operator")) {
            break;
        }
        depth += letter == '<' || letter == '[' ? 1 : 0;
        name += depth == 0 ? std::string(1, letter) : "";
        depth -= letter == '>' || letter == ']' ? 1 : 0;
    }
    return name.substr(name.rfind(' ') + 1);
}

bool IsVariable(const std::string& mangled)
{
    return mangled.starts_with("_Z") && !IsOfClass(mangled) &&
           boost::core::demangle(mangled.c_str()).find('(') == std::string::npos;
}

}  // namespace cubelab::op
