#include "tools/driver/syntax/qualifiers.h"

namespace cubelab::driver {
namespace {

/// Whether the address space at this position qualifies an array variable, which needs an on-chip address.
bool DeclaresArray(const Tokens& tokens, Index at)
{
    while (tokens.IsWord(at) || tokens[at] == "::" || (tokens[at] == "<" && tokens.AnglePartner(at) != NOWHERE)) {
        at = (tokens[at] == "<" ? tokens.AnglePartner(at) : at) + 1;
    }
    if (tokens[at] != "[") {
        return false;
    }
    // In a list of parameters, the array is a pointer.
    while (at < tokens.Size() && !tokens.IsAny(at, {";", ")"})) {
        at = tokens.After(at);
    }
    return tokens[at] == ";";
}

}  // namespace

bool IsExecutionSpaceList(const Tokens& tokens, Index at)
{
    if (tokens[at] != "[" || tokens.Partner(at) <= at + 1) {
        return false;
    }
    const Index after = tokens.After(at);
    for (Index item = at + 1; item < after - 1; ++item) {
        if (!tokens.IsAny(item, {"host", "aicore", ","})) {
            return false;
        }
    }
    const bool ofLambda = tokens[at - 1] == ")" && tokens[after] == "{";
    const bool ofFunction = tokens.IsWord(after) || tokens.IsAny(after, {"~", "::"});
    return ofLambda ||
           (ofFunction && !tokens.IsAny(after, {"and", "or", "xor", "not_eq", "bitand", "bitor", "mutable"}));
}

void EraseQualifiers(Tokens& tokens)
{
    for (Index at = 0; at < tokens.Size(); ++at) {
        if (IsExecutionSpaceList(tokens, at)) {
            tokens.Erase(at, tokens.After(at));
        } else if (!tokens[at].starts_with("__")) {
            continue;
        } else if (tokens.IsAny(at, {"__aicore__", "__host__", "__cube__", "__vector__"})) {
            tokens.Erase(at, at + 1);
        } else if (tokens.IsAny(at, {"__ubuf__", "__cbuf__", "__ca__", "__cb__", "__cc__", "__fbuf__", "__biasbuf__",
                                     "__ssbuf__"})) {
            tokens.Erase(at, at + 1);
            if (DeclaresArray(tokens, at)) {
                tokens.Fail(at, "cubelab does not support arrays declared " + std::string(tokens[at]) +
                                    "; allocate a LocalTensor instead");
            }
        }
    }
}

}  // namespace cubelab::driver
