// How a host function of the high-level calls turns down its arguments. Not for programs to include.
#pragma once

#include <fmt/format.h>

namespace cubelab::sdk::host {

/// Says what `function` needs, unless it has it. The caller then leaves its results as they were.
inline bool Accepts(bool isRight, const char* function, std::string_view need)
{
    if (!isRight) {
        fmt::print(stderr, "cubelab: {} needs {}\n", function, need);
    }
    return isRight;
}

}  // namespace cubelab::sdk::host
