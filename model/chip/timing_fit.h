// Written by `./dev calibrate --fit`. The columns are dav-2201 and dav-3510.
#pragma once

#include "model/chip/timing_constants.h"

namespace cubelab {

inline constexpr std::pair<double TimingConstants::*, std::array<double, 2>> TIMING_FIT[] = {
    {&TimingConstants::launchMicroseconds, {4.165, 3.777}},  {&TimingConstants::vectorStartMicroseconds, {6.673, 3}},
    {&TimingConstants::gmSetupCycles, {118.2, 38.87}},       {&TimingConstants::gmLatencyCycles, {132.6, 421.6}},
    {&TimingConstants::missLatencyCycles, {300.1, 404.5}},   {&TimingConstants::hitRequestCycles, {2.668, 1.341}},
    {&TimingConstants::hitBytesPerCycle, {100.9, 110}},      {&TimingConstants::missBytesPerCycle, {75.16, 70}},
    {&TimingConstants::toNzMissBytesPerCycle, {57.17, 70}},  {&TimingConstants::writeBytesPerCycle, {64.31, 74.26}},
    {&TimingConstants::sameAddressShare, {0.02428, 0.1468}}, {&TimingConstants::l2Efficiency, {0.7317, 0.9256}},
    {&TimingConstants::l2UsableShare, {0.765, 0.7949}},      {&TimingConstants::hbmEfficiency, {1.054, 0.9663}},
};

inline constexpr TimerError TIMER_ERROR = {0.055, 0.185};

}  // namespace cubelab
