// All that an operator's host code has registered, put together for one chip.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "model/chip/chip.h"
#include "sdk/host/op/parameter.h"
#include "sdk/host/op/tiling_struct.h"

namespace cubelab::op {

struct Parameter : ParameterFacts {
    bool isArray = false;  // ValueDepend makes it one in the aclnn call, and IMPL_OP's data dependency does not

    std::string Name() const { return name.GetString(); }
    bool IsList() const { return presence == ops::DYNAMIC; }
    bool IsOptional() const { return presence == ops::OPTIONAL; }
};

struct Definition {
    std::string name;
    const Chip* chip;
    std::vector<std::string> families;  // of the chips that it is for, as it spells them
    std::vector<Parameter> inputs;
    std::vector<Parameter> outputs;
    std::vector<AttributeFacts> attributes;
    Implementation functions;
    std::map<std::string, optiling::TilingDef (*)()> tilingStructs;  // by the name that each is registered under
    std::string kernelFile;                                          // without a directory or an extension
    std::string kernelFunction;
    bool launchesWhenEmpty = false;
    bool hasOwnAclnn = false;  // a hand-written call, in op_api

    /// The input that an output overwrites, which has its name.
    std::optional<size_t> InputOf(size_t output) const;
    /// Refuses a chip that the operator is not for.
    void RequireChip() const;
};

std::vector<std::string> OperatorNames(std::span<const Registration> registrations);

/// `name` is the operator's or its kernel's, and may be empty if there is only one.
Definition Define(std::span<const Registration> registrations, const std::string& name, const Chip& chip);

/// The place of the parameter with that name.
std::optional<size_t> Find(const std::vector<Parameter>& parameters, std::string_view name);

/// As the vendor's tools name a kernel: MatMulV3 is mat_mul_v3.
std::string SnakeCase(std::string_view name);

}  // namespace cubelab::op
