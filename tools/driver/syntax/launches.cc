#include "tools/driver/syntax/launches.h"

#include <optional>

#include "tools/driver/syntax/pointer_arguments.h"

namespace cubelab::driver {
namespace {

/// A word that can be part of the expression that names a kernel.
bool IsName(const Tokens& tokens, Index at)
{
    return tokens.IsWord(at) &&
           !tokens.IsAny(at, {"return", "else", "do", "if", "for", "while", "switch", "constexpr", "co_return"});
}

/// Whether a call or a subscript could follow this token, as opposed to a new statement or the operand of a cast.
bool EndsOperand(const Tokens& tokens, Index at)
{
    if (tokens[at] == "]") {
        return tokens[tokens.Partner(at) + 1] != "[";  // not an attribute
    }
    if (tokens[at] == ")") {
        return tokens.Partner(at) != NOWHERE && EndsOperand(tokens, tokens.Partner(at) - 1);
    }
    return IsName(tokens, at) || (tokens[at] == ">" && tokens.AnglePartner(at) != NOWHERE);
}

/// The first token of the postfix expression that ends at `at`, such as `a::b<c>`, `(*f)` or `table[i].kernel`.
Index CalleeBegin(const Tokens& tokens, Index at)
{
    while (true) {
        if (tokens.IsAny(at, {")", "]"})) {
            const Index open = tokens.Partner(at);
            if (open == NOWHERE || !EndsOperand(tokens, open - 1)) {
                return open;
            }
            at = open - 1;
        } else if (tokens[at] == ">") {
            at = tokens.AnglePartner(at) - 1;
        } else if (IsName(tokens, at)) {
            const Index link = tokens[at - 1] == "template" ? at - 2 : at - 1;
            if (!tokens.IsAny(link, {"::", ".", "->"})) {
                return at;
            }
            if (tokens[link] == "::" && !EndsOperand(tokens, link - 1)) {
                return link;
            }
            at = link - 1;
        } else {
            return NOWHERE;
        }
    }
}

bool OpensLaunch(const Tokens& tokens, Index at)
{
    return tokens[at] == "<<" && tokens[at + 1] == "<" && tokens[at - 1] != "operator";
}

/// The first `>` of the closing `>>>(`. It is the last such run, since a configuration may call a nested template.
Index ConfigurationEnd(const Tokens& tokens, Index at)
{
    Index end = NOWHERE;
    for (; at < tokens.Size() && !tokens.IsAny(at, {";", ")", "]", "}"}) && !OpensLaunch(tokens, at);
         at = tokens.After(at)) {
        if (tokens[at] == "(" && tokens[at - 1] == ">" && tokens[at - 2] == ">" && tokens[at - 3] == ">") {
            end = at - 3;
        }
    }
    return end;
}

}  // namespace

bool RewriteLaunches(Tokens& tokens)
{
    std::optional<PointerArguments> pointers;  // made at the first launch, since many sources have none
    for (Index at = 0; at < tokens.Size(); ++at) {
        if (!OpensLaunch(tokens, at)) {
            continue;
        }
        const Index callee = CalleeBegin(tokens, at - 1);
        const Index end = ConfigurationEnd(tokens, at + 2);
        if (callee == NOWHERE || end == NOWHERE || end == at + 2 || tokens.Partner(end + 3) == NOWHERE) {
            tokens.Fail(at, "a launch has the form kernel<<<blocks, 0, stream>>>(arguments)");
            continue;
        }
        tokens.InsertBefore(callee, "(::cubelab::dialect::LaunchScope(" + tokens.Spell(at + 2, end) + "), ");
        tokens.Erase(at, end + 3);
        tokens.InsertAfter(tokens.Partner(end + 3), ")");
        (pointers ? *pointers : pointers.emplace(tokens)).Convert(at, end + 3);
    }
    return pointers.has_value();
}

}  // namespace cubelab::driver
