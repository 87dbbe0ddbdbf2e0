#include "tools/driver/syntax/missing_members.h"

#include "tools/driver/syntax/tokens.h"

namespace cubelab::driver {

std::string DeferMissingMembers(std::string_view text, std::string_view diagnostics)
{
    Tokens tokens(text);
    for (Index at = 0; at < tokens.Size(); ++at) {
        if (tokens[at] != "this" || tokens[at + 1] != "->") {
            continue;
        }
        const std::string_view name = tokens[at + (tokens[at + 2] == "template" ? 3 : 2)];
        if (diagnostics.find("no member named '" + std::string(name) + "'") != std::string_view::npos) {
            // The type of this expression is unknown until then.
            tokens.Replace(at, "(true ? this : this)");
        }
    }
    return tokens.EditedText();
}

}  // namespace cubelab::driver
