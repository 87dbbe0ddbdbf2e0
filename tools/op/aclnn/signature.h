// The parameters of an operator's aclnn call. The code that writes the call and the code that serves it both follow
// this.
#pragma once

#include "sdk/host/op/generated_call.h"
#include "tools/op/definition.h"

namespace cubelab::aclnn {

enum class Role : uint8_t { Input, Attribute, Output };

struct Slot {
    Role role;
    size_t index;  // among the definition's parameters with that role
    Kind kind;
    std::string name;
    bool isOptional = false;
    bool isChanged = false;  // an input that is also an output, or an output whose shape the kernel gives
};

/// Refuses an attribute of a type that no call can pass.
std::vector<Slot> SignatureOf(const op::Definition& definition, uint32_t version, bool valuesAsTensors);

/// Such as "aclTensor" or "int64_t".
std::string_view TypeName(Kind kind);

}  // namespace cubelab::aclnn
