// The vendor's launch stubs declare a kernel's pointers as void*, so programs pass any pointer for any other.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "tools/driver/syntax/tokens.h"

namespace cubelab::driver {

/// Knows which parameters of a source's kernels are pointers.
class PointerArguments {
public:
    explicit PointerArguments(Tokens& tokens);

    /// Lets the pointers of one launch convert, but for those that choose an overload or a template's arguments.
    /// `calleeEnd` is the position of <<<, and `open` that of the arguments' parenthesis.
    void Convert(Index calleeEnd, Index open);

    struct Parameter {
        std::string pointee;       // empty if it is no pointer
        size_t templateArguments;  // how many a launch has to give for the type to be known
        bool isPack;
    };
    using Signature = std::vector<Parameter>;

private:
    Tokens& tokens_;
    std::map<std::string_view, std::vector<Signature>> kernels_;
};

}  // namespace cubelab::driver
