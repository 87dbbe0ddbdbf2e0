// Between a logical matrix and its device bytes.
#pragma once

#include "tools/data/layout.h"

namespace cubelab::data {

/// `logical` is laid out as a Matrix of the format's type and extent, and `device` has room for the format's bytes.
void Pack(const std::byte* logical, const Format& format, std::byte* device);
void Unpack(const std::byte* device, const Format& format, std::byte* logical);

Buffer Pack(const Matrix& matrix, const Format& format);
Matrix Unpack(const std::byte* device, const Format& format);

}  // namespace cubelab::data
