// One call of an operator: what its caller knows of each tensor and attribute, and then what the operator infers.
#pragma once

#include <optional>
#include <vector>

#include "tools/op/definition.h"

namespace cubelab::op {

using Extents = std::vector<int64_t>;

/// An input has at least a type and a shape. What else is unset, Complete fills in.
struct Tensor {
    std::optional<ge::DataType> type;
    std::optional<Extents> shape;
    std::optional<ge::Format> format;
    std::optional<Extents> storageShape;  // which differs from the shape in a format such as NZ
    const void* values = nullptr;         // on the host, for an input whose values the host code reads

    int64_t Bytes() const;
};

/// For each input or output of the definition, its tensors: one, none if it is absent, or those of a list.
using Side = std::vector<std::vector<Tensor>>;

/// The type and the format that a kernel is built for, for each input and then each output.
struct Combination {
    size_t index = 0;  // in the definition's lists
    std::vector<std::pair<ge::DataType, ge::Format>> parameters;
};

struct Call {
    /// Without inputs or attributes, and with one tensor for each output.
    explicit Call(const Definition& definition);

    Side inputs;
    Side outputs;
    std::vector<std::optional<AttributeValue>> attributes;
    bool isDeterministic = false;
    Combination combination;  // which Complete chooses
};

/// Fills in default attributes, formats, and the types and shapes of the outputs. Refuses what the definition does.
void Complete(const Definition& definition, Call& call);

/// Such as "128x64". A scalar has the shape "()".
std::string Spell(const Extents& shape);

}  // namespace cubelab::op
