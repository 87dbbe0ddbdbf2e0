#pragma once

#include <string_view>

#include "model/chip/chip.h"

namespace cubelab::op {

/// What the vendor calls the short name of a chip: Ascend910B, Ascend910_93 or Ascend950. Operators are defined and
/// built for such a family.
std::string_view FamilyOf(const Chip& chip);

/// Takes a family as an operator spells it, such as ascend910b.
bool IsInFamily(const Chip& chip, std::string_view family);

}  // namespace cubelab::op
