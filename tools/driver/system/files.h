// Whole files, with errors that name the file and the cause.
#pragma once

#include <string>
#include <string_view>

namespace cubelab::driver {

/// Throws std::system_error.
std::string ReadFile(const std::string& path);
/// Throws std::system_error.
void WriteFile(const std::string& path, std::string_view bytes);

}  // namespace cubelab::driver
