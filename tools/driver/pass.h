#pragma once

#include <array>
#include <string_view>

namespace cubelab::driver {

/// A source is compiled once for each, because g_coreType and the core's macros are compile-time constants.
enum class Pass { Host, Cube, Vector };

constexpr std::string_view Name(Pass pass)
{
    return std::array<std::string_view, 3>{"host", "cube", "vector"}[static_cast<int>(pass)];
}

/// The static variable that the rewriter adds to each kernel. Its mangled name tells one instantiation from another,
/// and is the same in every pass.
inline constexpr std::string_view KERNEL_KEY = "cubelabKernelKey";

}  // namespace cubelab::driver
