#include "tools/driver/syntax/fixed_keys.h"

namespace cubelab::driver {
namespace {

/// `open` is the position of a parenthesis.
bool AsksOnlyAboutKey(const Tokens& tokens, Index open)
{
    if (tokens[open + 6] == "IsAmong" && tokens[open + 8] == "CUBELAB_FIXED_KEY") {
        return tokens.After(open + 7) == tokens.Partner(open);
    }
    for (Index at = open + 1; at < tokens.Partner(open); at = tokens.After(at)) {
        if (tokens[at] == "(" ? !AsksOnlyAboutKey(tokens, at) : !tokens.IsAny(at, {"||", "|", "&&", "&", "!"})) {
            return false;
        }
    }
    return tokens.Partner(open) > open + 1;
}

}  // namespace

void DiscardOtherKeys(Tokens& tokens)
{
    for (Index at = 0; at < tokens.Size(); ++at) {
        if (tokens[at] == "if" && tokens[at + 1] == "(" && AsksOnlyAboutKey(tokens, at + 1)) {
            tokens.InsertAfter(at, " constexpr");
        }
    }
}

}  // namespace cubelab::driver
