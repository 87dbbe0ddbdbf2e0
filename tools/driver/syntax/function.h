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

/// Whether this `{` belongs to a namespace or to `extern "C"`.
bool OpensNamespace(const Tokens& tokens, Index brace);

/// One of a list of parameters or arguments.
struct ListItem {
    Index begin;
    Index end;
    Index equals;  // where a default argument starts, or else `end`
};

/// What the commas between `open` and `close` divide. `hasTemplates` says whether < and > are brackets.
std::vector<ListItem> SplitList(const Tokens& tokens, Index open, Index close, bool hasTemplates = true);

struct Parameter {
    std::string name;
    bool pack = false;
    Index begin = NOWHERE;
    Index end = NOWHERE;  // before any default argument
};

/// The parameters in the parentheses that open at `open`. One without a name is given one.
std::vector<Parameter> NameParameters(Tokens& tokens, Index open);

}  // namespace cubelab::driver
