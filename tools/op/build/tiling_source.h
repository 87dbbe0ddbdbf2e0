// Tiling data that the host defines with BEGIN_TILING_DATA_DEF has no struct in the kernel's source. This writes them.
#pragma once

#include <set>
#include <string>

#include "tools/op/definition.h"

namespace cubelab::op {

/// Every struct of the operator but those that the kernel has defined itself.
std::string TilingSource(const Definition& definition, const std::set<std::string>& defined);

/// The name of the struct that is registered for that key, or else for the operator. Empty if there is neither.
std::string TilingStructFor(const Definition& definition, uint64_t key);

}  // namespace cubelab::op
