#pragma once

#include "model/check/race/use.h"

namespace cubelab::check {

Finding DescribeRace(const LaunchInfo& launch, const Use& earlier, const Use& later, Space space);

/// Whether the two vector cores of one block write the same values to the same place.
bool AreTwinWrites(const LaunchInfo& launch, const Use& earlier, const Use& later);

}  // namespace cubelab::check
