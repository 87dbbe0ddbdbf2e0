// Calling an operator's own inference and tiling. A step that fails is refused with the cause that it logged.
#pragma once

#include "tools/op/call.h"

namespace cubelab::op {

struct Tiling {
    uint64_t key = 0;
    int64_t blocks = 0;
    int64_t workspaceBytes = 0;
    std::string bytes;
    bool missedLibrary = false;  // it did without a closed library, with which it may choose otherwise
};

/// One for each output of the definition. DT_UNDEFINED where the operator says nothing.
std::vector<ge::DataType> InferTypes(const Definition& definition, const Call& call);
/// Sets the shapes that the call's outputs lack.
void InferShapes(const Definition& definition, Call& call);
/// Takes a complete call.
Tiling Tile(const Definition& definition, const Call& call);

/// Notes a source that calls into a library which it loads as it runs. If that warns and tiling fails, it is the cause.
void NoteLoadsLibrary(const std::string& source);

}  // namespace cubelab::op
