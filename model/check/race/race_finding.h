#pragma once

#include "model/check/race/use.h"

namespace cubelab::check {

/// Whether the race only breaks a rule, and the values are the same on the card.
bool IsHarmless(const Use& earlier, const Use& later);

Finding DescribeRace(const LaunchInfo& launch, const Use& earlier, const Use& later, Space space);

}  // namespace cubelab::check
