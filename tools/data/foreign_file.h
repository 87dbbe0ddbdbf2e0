// Formats that hold arrays, and that cubelab neither reads nor writes. They must not pass for device bytes.
#pragma once

#include <string>

namespace cubelab::data {

/// Refuses a name such as x.npz or x.pt, and says what to do.
void RequireNoForeignName(const std::string& path);

/// Likewise by the first bytes, which also tell a .npy or a .safetensors file under another name. Device bytes can
/// start with anything, so this is for a file that is about to be refused anyway.
void RequireNoForeignSignature(const std::string& path);

}  // namespace cubelab::data
