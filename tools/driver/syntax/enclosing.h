// What stands around a token.
#pragma once

#include "tools/driver/syntax/tokens.h"

namespace cubelab::driver {

/// The `{` of the innermost scope around the token. Negative if there is none.
inline Index EnclosingBrace(const Tokens& tokens, Index at)
{
    for (--at; at >= 0 && tokens[at] != "{"; --at) {
        at = tokens[at] == "}" ? tokens.Partner(at) : at;
    }
    return at;
}

/// Whether the token's declaration, or one around it, is a template.
inline bool IsInTemplate(const Tokens& tokens, Index at)
{
    for (; at >= 0; at = EnclosingBrace(tokens, at)) {
        for (Index head = at - 1; head >= 0 && !tokens.IsAny(head, {";", "{", "}"}); --head) {
            if (tokens[head] == "template") {
                return true;
            }
        }
    }
    return false;
}

}  // namespace cubelab::driver
