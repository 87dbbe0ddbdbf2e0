// What an operator's kernel says of itself for one tiling key. Like the vendor's build, this reads the preprocessed
// text, in which the macros that say it are left standing.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

namespace cubelab::op {

struct KernelOutline {
    std::string call;  // the function's name, with its template arguments
    size_t parameterCount = 0;
    std::string type;          // a KernelMetaType; empty if it is left to the instructions that the kernel has
    std::string tilingStruct;  // that GET_TILING_DATA reads; empty if the kernel names none
    std::set<std::string> definedStructs;
};

/// Lines that leave those macros standing. They follow the header that defines them.
std::string KeepOutlineMacros();

/// Refuses a kernel that lacks the function or the key.
KernelOutline ReadOutline(std::string_view preprocessed, const std::string& function, uint64_t key);

}  // namespace cubelab::op
