// From the arguments of an aclnn call to a call of its operator.
#pragma once

#include "tools/op/aclnn/objects.h"
#include "tools/op/call.h"

namespace cubelab::aclnn {

/// Where the elements of one tensor come from.
struct Operand {
    std::string name;
    /// The caller's tensor, which may get another address later. Null for numbers that were given on the host.
    std::shared_ptr<aclTensor> given;
    aclTensor view;                       // as it was in the first phase
    std::shared_ptr<std::string> values;  // on the host, if they were given there or if tiling reads them
    bool needsCopy = false;               // the kernel gets a contiguous one

    aclTensor CurrentView() const;
};

/// As a call's Side has the tensors.
using Operands = std::vector<std::vector<Operand>>;

struct BoundCall {
    op::Call call;
    Operands inputs;
    Operands outputs;  // none for one that overwrites an input
};

/// The call is complete. Throws sdk::AclFailure, or std::invalid_argument for what the definition refuses.
BoundCall Bind(const op::Definition& definition, const Entry& entry, std::span<const Argument> arguments);

}  // namespace cubelab::aclnn
