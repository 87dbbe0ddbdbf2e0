// Written by `./dev calibrate --fit`. The columns are dav-2201 and dav-3510.
#pragma once

#include "model/chip/timing_constants.h"

namespace cubelab {

inline constexpr std::pair<double TimingConstants::*, std::array<double, 2>> TIMING_FIT[] = {
    {&TimingConstants::launchMicroseconds, {3, 3}},
};

inline constexpr TimerError TIMER_ERROR = {1, 1};

}  // namespace cubelab
