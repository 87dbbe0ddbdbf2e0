#pragma once

#include "model/check/race/use.h"

namespace cubelab::check {

Finding DescribeRace(const LaunchInfo& launch, const Use& earlier, const Use& later, Space space);

}  // namespace cubelab::check
