#include "tools/driver/syntax/function.h"

#include <algorithm>

#include "tools/driver/syntax/address_spaces.h"

namespace cubelab::driver {
namespace {

/// Steps over brackets and template arguments.
Index Next(const Tokens& tokens, Index at)
{
    const Index close = tokens[at] == "<" && tokens[at - 1] != "operator" ? tokens.AnglePartner(at) : NOWHERE;
    return close == NOWHERE ? tokens.After(at) : close + 1;
}

/// A word whose parentheses are not a declarator's.
bool TakesOperand(const Tokens& tokens, Index at)
{
    return tokens.IsAny(at, {"__attribute__", "__mix__", "__schedmode__", "__launch_bounds__", "alignas", "decltype",
                             "__typeof__", "typeof", "explicit", "requires"});
}

/// A word in a parameter that neither names its type nor is its name.
bool IsModifier(const Tokens& tokens, Index at)
{
    return IsOnChipSpace(tokens, at) ||
           tokens.IsAny(at, {"const", "volatile", "__restrict", "__restrict__", "struct", "class", "union", "enum",
                             "typename", "template", "register", "__attribute__", "__kfc_workspace__"});
}

bool IsTypeKeyword(const Tokens& tokens, Index at)
{
    return tokens.IsAny(at, {"int", "long", "short", "char", "signed", "unsigned", "double", "__int128"});
}

/// The parameter in [begin, end), which has no default argument.
Parameter NameParameter(Tokens& tokens, Index begin, Index end)
{
    Parameter parameter{.begin = begin, .end = end};
    bool typed = false;
    Index at = begin;
    while (at < end) {
        if (tokens.IsWord(at) && !IsModifier(tokens, at)) {
            if (typed && !IsTypeKeyword(tokens, at) && tokens[at - 1] != "::" && tokens[at + 1] != "::" &&
                tokens[at - 1] != "template") {
                parameter.name = tokens[at];
                return parameter;
            }
            typed = true;
        } else if (tokens[at] == "...") {
            parameter.pack = true;
        } else if (tokens[at] == "(" && !TakesOperand(tokens, at - 1)) {
            end = tokens.Partner(at++);  // the name is inside, as in `int (*rows)[4]`
            continue;
        } else if (tokens[at] == "[" && tokens[at + 1] != "[") {
            break;
        }
        at = Next(tokens, at);
    }
    parameter.name = "unnamed_" + std::to_string(at);
    tokens.InsertAfter(at - 1, " " + parameter.name);
    return parameter;
}

}  // namespace

bool Function::Has(const Tokens& tokens, std::initializer_list<std::string_view> words) const
{
    for (Index at = begin; at < parameters; at = Next(tokens, at)) {
        if (tokens.IsAny(at, words)) {
            return true;
        }
    }
    return false;
}

Function ParseFunction(const Tokens& tokens, Index specifier)
{
    Function function;
    function.begin = specifier;
    while (function.begin > 0 && !tokens.IsAny(function.begin - 1, {";", "{", "}"})) {
        --function.begin;
    }
    Index at = specifier;
    bool initializers = false;  // a constructor's, whose braces are not the body
    const auto opensInitializer = [&] {
        return initializers && tokens[at] == "{" && (tokens.IsWord(at - 1) || tokens[at - 1] == ">");
    };
    for (; at < tokens.Size() && (!tokens.IsAny(at, {";", "{", "}"}) || opensInitializer()); at = Next(tokens, at)) {
        if (function.parameters != NOWHERE) {
            initializers |= tokens[at] == ":";
            continue;
        }
        if (tokens[at] == "(" && !TakesOperand(tokens, at - 1) && tokens.Partner(at) != NOWHERE) {
            function.parameters = at;
        } else if (tokens.IsWord(at)) {
            function.name = at;
        }
    }
    function.end = at;
    return function;
}

bool OpensNamespace(const Tokens& tokens, Index brace)
{
    if (tokens[brace - 2] == "extern") {
        return true;
    }
    Index at = brace - 1;
    while (tokens[at] != "namespace" && (tokens.IsWord(at) || tokens[at] == "::" || tokens.IsAny(at, {")", "]"}))) {
        at = (tokens.IsAny(at, {")", "]"}) ? tokens.Partner(at) : at) - 1;
    }
    return tokens[at] == "namespace";
}

std::vector<ListItem> SplitList(const Tokens& tokens, Index open, Index close, bool hasTemplates)
{
    std::vector<ListItem> items;
    for (Index at = open + 1; at < close; ++at) {
        const Index begin = at;
        Index equals = close;
        for (; at < close && tokens[at] != ","; at = hasTemplates ? Next(tokens, at) : tokens.After(at)) {
            equals = tokens[at] == "=" ? std::min(equals, at) : equals;
        }
        items.push_back({begin, std::min(at, close), std::min(at, equals)});
    }
    return items;
}

std::vector<Parameter> NameParameters(Tokens& tokens, Index open)
{
    const Index close = tokens.Partner(open);
    std::vector<Parameter> parameters;
    if (tokens[open + 1] == "void" && close == open + 2) {
        return parameters;
    }
    for (const ListItem& item : SplitList(tokens, open, close)) {
        parameters.push_back(NameParameter(tokens, item.begin, item.equals));
    }
    return parameters;
}

}  // namespace cubelab::driver
