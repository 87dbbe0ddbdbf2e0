#include "tools/driver/syntax/simt.h"

#include "tools/driver/syntax/function.h"

namespace cubelab::driver {

void DropSimtBodies(Tokens& tokens)
{
    for (Index at = 0; at < tokens.Size(); ++at) {
        if (tokens[at] == "__launch_bounds__" && tokens[at + 1] == "(") {
            tokens.Erase(at, tokens.After(at + 1));
        } else if (tokens.IsAny(at, {"__simt_vf__", "__simt_callee__"})) {
            tokens.Erase(at, at + 1);
            const Function function = ParseFunction(tokens, at);
            const Index end = tokens.Partner(function.end);
            // A constexpr function may serve other code too.
            if (function.parameters != NOWHERE && tokens[function.end] == "{" && end != NOWHERE &&
                !function.Has(tokens, {"constexpr"})) {
                tokens.Erase(function.end + 1, end);
                tokens.InsertAfter(function.end, " ::cubelab::dialect::RefuseSimt();");
            }
        }
    }
}

}  // namespace cubelab::driver
