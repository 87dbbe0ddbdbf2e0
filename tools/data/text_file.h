#pragma once

#include <string>

namespace cubelab::data {

/// A small file in UTF-8, UTF-16, UTF-32, GB 18030 or Windows-1252, as UTF-8. Refuses a file that is not text.
std::string ReadText(const std::string& path);

/// With ASCII in place of the full-width letters and digits that a Chinese keyboard types.
std::string WithPlainLetters(const std::string& text);

}  // namespace cubelab::data
