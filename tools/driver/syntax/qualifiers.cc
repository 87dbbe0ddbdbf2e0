#include "tools/driver/syntax/qualifiers.h"

namespace cubelab::driver {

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
        } else if (tokens[at] == "[" && tokens[at + 1] == "[" && tokens.Partner(at) == at + 4 &&
                   tokens.IsAny(at + 2, {"block_local", "workgroup_local"})) {
            tokens.Erase(at, at + 5);
            tokens.Replace(at + 2, "thread_local");
        } else if (tokens[at] == "__schedmode__") {
            tokens.Erase(at, tokens.After(at + 1));
        } else if (tokens.IsAny(at, {"__aicore__", "__simd_vf__", "__host__", "__cube__", "__vector__",
                                     "__kfc_workspace__", "__workspace_last__", "__workspace_then_tiling__"})) {
            tokens.Erase(at, at + 1);
        }
    }
}

}  // namespace cubelab::driver
