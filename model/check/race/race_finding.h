#pragma once

#include "model/check/race/use.h"

namespace cubelab::check {

/// From this many fractals of C on, the hardware orders accumulating Mmads by itself (documented).
inline constexpr int64_t ORDERED_MMAD_FRACTALS = 10;

Finding DescribeRace(const LaunchInfo& launch, const Use& earlier, const Use& later, Space space);

/// Whether the two vector cores of one block write the same values to the same place.
bool AreTwinWrites(const LaunchInfo& launch, const Use& earlier, const Use& later);

}  // namespace cubelab::check
