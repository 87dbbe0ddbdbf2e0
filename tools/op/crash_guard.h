#pragma once

#include <functional>
#include <optional>
#include <string>

namespace cubelab::op {

/// Runs a user's host code, whose null pointer or division by zero must not end the caller's process. If it crashes,
/// says how and where, as in "divides by zero at tiling.cpp:40". What it had allocated is then lost.
std::optional<std::string> CatchCrash(const std::function<void()>& work);

}  // namespace cubelab::op
