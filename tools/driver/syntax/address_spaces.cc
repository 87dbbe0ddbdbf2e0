#include "tools/driver/syntax/address_spaces.h"

#include <algorithm>

#include "tools/driver/syntax/enclosing.h"

namespace cubelab::driver {
namespace {

struct SpaceKeyword {
    std::string_view spelling;
    std::string_view space;  // of cubelab::Space; empty for a memory that the model lacks
};

constexpr SpaceKeyword KEYWORDS[] = {{"__ubuf__", "UB"},
                                     {"__cbuf__", "L1"},
                                     {"__ca__", "L0A"},
                                     {"__cb__", "L0B"},
                                     {"__cc__", "L0C"},
                                     {"__biasbuf__", "BiasTable"},
                                     {"__fbuf__", "FixpipeBuffer"},
                                     {"__ssbuf__", ""}};

const SpaceKeyword* KeywordAt(const Tokens& tokens, Index at)
{
    return std::ranges::find(KEYWORDS, tokens[at], &SpaceKeyword::spelling);
}

/// The `;`, `{` or `}` before the declaration that has this specifier. NOWHERE for a parameter or a type alone.
Index BeforeDeclaration(const Tokens& tokens, Index at)
{
    while (at >= 0 && !tokens.IsAny(at, {";", "{", "}", ":"})) {
        if (tokens.IsAny(at, {")", "]", ">"})) {
            at = tokens[at] == ">" ? tokens.AnglePartner(at) : tokens.Partner(at);
        } else if (tokens[at] == "typedef" || !(tokens.IsWord(at) || tokens[at] == "::" || tokens[at][0] == '#')) {
            return NOWHERE;
        }
        --at;
    }
    return std::max<Index>(at, 0);
}

bool IsInFunction(const Tokens& tokens, Index at)
{
    for (at = EnclosingBrace(tokens, at + 1) - 1;
         at >= 0 && !tokens.IsAny(at, {"struct", "class", "union", "namespace", "extern"}); --at) {
        if (tokens.IsAny(at, {")", "]", ";", "{", "}"})) {
            return true;
        }
    }
    return false;
}

/// The last word of the specifiers and the name that start here.
Index LastWord(const Tokens& tokens, Index at)
{
    Index last = NOWHERE;
    while (true) {
        if (tokens.IsAny(at, {"__attribute__", "alignas", "decltype"})) {
            at = tokens.After(at + 1);
        } else if (tokens[at] == "<" && tokens.AnglePartner(at) != NOWHERE) {
            at = tokens.AnglePartner(at) + 1;
        } else if (tokens.IsWord(at) || tokens[at] == "::") {
            last = at++;
        } else {
            return last;
        }
    }
}

/// What follows a variable's name, its bounds and its attributes.
Index AfterDeclarator(const Tokens& tokens, Index name)
{
    Index at = name + 1;
    while (tokens.IsAny(at, {"[", "__attribute__"})) {
        at = tokens.After(tokens[at] == "[" ? at : at + 1);
    }
    return at;
}

bool IsVariable(const Tokens& tokens, Index name)
{
    return tokens.IsWord(name) && tokens.IsAny(AfterDeclarator(tokens, name), {";", ",", "=", "{"});
}

/// Returns the position of the `,` or `;` that follows.
Index PlaceVariable(Tokens& tokens, Index name, const SpaceKeyword& keyword)
{
    Index end = AfterDeclarator(tokens, name);
    const Index braces = tokens[end] == "=" ? end + 1 : end;
    if (tokens[braces] == "{" && tokens[braces + 1] == "}") {
        tokens.Erase(end, braces + 2);
        end = braces + 2;
    }
    if (!tokens.IsAny(end, {";", ","})) {
        tokens.Fail(name, "a variable declared " + std::string(keyword.spelling) + " cannot have an initial value");
        return NOWHERE;
    }
    tokens.Replace(name, "(&" + std::string(tokens[name]) + ")");
    tokens.InsertBefore(end, " = ::cubelab::dialect::OnChipVariable<::cubelab::Space::" + std::string(keyword.space) +
                                 ", decltype(" + std::string(tokens[name]) + ")>([] {})");
    return end;
}

void RewriteDeclaration(Tokens& tokens, Index specifier)
{
    const SpaceKeyword& keyword = *KeywordAt(tokens, specifier);
    const Index before = BeforeDeclaration(tokens, specifier);
    Index name = LastWord(tokens, specifier + 1);
    if (before == NOWHERE || !IsVariable(tokens, name)) {
        return;
    }
    bool isExtern = false;
    for (Index at = before; at < name; ++at) {
        isExtern |= tokens[at] == "extern";
        // The place lasts for the whole kernel anyway, and one reference could not serve every core.
        if (tokens[at] == "static") {
            tokens.Erase(at, at + 1);
        }
    }
    if (keyword.space.empty() || isExtern || !IsInFunction(tokens, specifier)) {
        const char* which = keyword.space.empty() ? "" : isExtern ? " and extern" : " outside a function";
        tokens.Fail(name, "cubelab does not support a variable declared " + std::string(keyword.spelling) + which);
        return;
    }
    while (IsVariable(tokens, name)) {
        const Index end = PlaceVariable(tokens, name, keyword);
        name = tokens[end] == "," ? end + 1 : NOWHERE;
    }
}

}  // namespace

bool IsOnChipSpace(const Tokens& tokens, Index at)
{
    return tokens[at].starts_with("__") && KeywordAt(tokens, at) != std::end(KEYWORDS);
}

void RewriteAddressSpaces(Tokens& tokens)
{
    for (Index at = 0; at < tokens.Size(); ++at) {
        if (IsOnChipSpace(tokens, at)) {
            tokens.Erase(at, at + 1);
            RewriteDeclaration(tokens, at);
        }
    }
}

}  // namespace cubelab::driver
