// Just enough of a parser to find the parts of a function's declaration.
#pragma once

#include <string>
#include <vector>

#include "tools/driver/syntax/tokens.h"

namespace cubelab::driver {

struct Function {
    Index begin = NOWHERE;       // the first token, which may be `template`
    Index name = NOWHERE;        // without its qualifiers and template arguments
    Index parameters = NOWHERE;  // the opening parenthesis; NOWHERE if this is no function
    Index end = NOWHERE;         // the `{` of a definition, or the `;` of a declaration

    /// Whether one of the words comes before the parameters.
    bool Has(const Tokens& tokens, std::initializer_list<std::string_view> words) const;
};

/// The declaration that has a specifier at this position.
Function ParseFunction(const Tokens& tokens, Index specifier);

struct Parameter {
    std::string name;
    bool pack = false;
    Index begin = NOWHERE;
    Index end = NOWHERE;  // before any default argument
};

/// The parameters in the parentheses that open at `open`. One without a name is given one.
std::vector<Parameter> NameParameters(Tokens& tokens, Index open);

}  // namespace cubelab::driver
