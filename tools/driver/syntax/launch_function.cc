#include "tools/driver/syntax/launch_function.h"

#include <fmt/format.h>

namespace cubelab::driver {
namespace {

constexpr const char* HEADER = R"(/* Written by cubelab-c++. */
#pragma once

#include "acl/acl_base.h"

#ifndef ACLRT_LAUNCH_KERNEL
#define ACLRT_LAUNCH_KERNEL(kernel) aclrtlaunch_##kernel
#endif

extern "C" {};
)";

/// Whether the header can spell this type without the kernel's own declarations.
bool IsNumber(const Tokens& tokens, const Parameter& parameter)
{
    for (Index at = parameter.begin; at < parameter.end; ++at) {
        if (tokens[at] != parameter.name &&
            !tokens.IsAny(at, {"const",   "std",     "::",       "bool",    "char",     "short",    "int",
                               "long",    "signed",  "unsigned", "float",   "double",   "size_t",   "int8_t",
                               "int16_t", "int32_t", "int64_t",  "uint8_t", "uint16_t", "uint32_t", "uint64_t"})) {
            return false;
        }
    }
    return true;
}

}  // namespace

LaunchFunction MakeLaunchFunction(const Tokens& tokens, const Function& kernel,
                                  const std::vector<Parameter>& parameters)
{
    const std::string name = "aclrtlaunch_" + std::string(tokens[kernel.name]);
    std::string declared;
    std::string passed;
    for (const Parameter& parameter : parameters) {
        const std::string declaration = tokens.Spell(parameter.begin, parameter.end);
        const bool isNumber = IsNumber(tokens, parameter);
        declared += ", " + (isNumber ? declaration : "const void* " + parameter.name);
        passed += passed.empty() ? "" : ", ";
        passed += isNumber
                      ? parameter.name
                      : fmt::format("::cubelab::dialect::FromAddress<void({})>::Get({})", declaration, parameter.name);
    }
    const std::string signature =
        fmt::format("uint32_t {}(uint32_t launchBlocks, void* launchStream{})", name, declared);
    return {std::string(tokens[kernel.name]), name, signature, fmt::format(HEADER, signature),
            fmt::format(R"( extern "C" __attribute__((weak, visibility("default"))) {} )"
                        "{{ (::cubelab::dialect::LaunchScope(launchBlocks, 0, launchStream), {}({})); return 0; }}",
                        signature, tokens[kernel.name], passed)};
}

}  // namespace cubelab::driver
