#pragma once

#include <cstdint>
#include <string_view>

namespace cubelab::timing {

/// At the start of a launch. Warm is as the same launch leaves it.
enum class L2State : uint8_t { Cold, Warm };

constexpr const char* Name(L2State state) { return state == L2State::Cold ? "cold" : "warm"; }

/// In any letter case. Throws std::invalid_argument for another name.
L2State FindL2State(std::string_view name);

}  // namespace cubelab::timing
