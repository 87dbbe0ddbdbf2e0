// Written by `./dev calibrate --fit`. The columns are dav-2201 and dav-3510.
#pragma once

#include "model/chip/timing_constants.h"

namespace cubelab {

// clang-format off
inline constexpr std::pair<double TimingConstants::*, std::array<double, 2>> TIMING_FIT[] = {
    {&TimingConstants::launchMicroseconds, {4.295, 3.777}},
    {&TimingConstants::vectorStartMicroseconds, {6.8, 3}},
    {&TimingConstants::gmSetupCycles, {73.04, 38.87}},
    {&TimingConstants::gmLatencyCycles, {156.9, 421.6}},
    {&TimingConstants::missLatencyCycles, {273.7, 404.5}},
    {&TimingConstants::hitRequestCycles, {2.762, 1.341}},
    {&TimingConstants::hitBytesPerCycle, {96.31, 110}},
    {&TimingConstants::missRequestCycles, {5.4, 2.262}},
    {&TimingConstants::missBytesPerCycle, {74.82, 70}},
    {&TimingConstants::toNzMissBytesPerCycle, {56.2, 70}},
    {&TimingConstants::writeBytesPerCycle, {64.57, 74.26}},
    {&TimingConstants::sameAddressShare, {0.02205, 0.1468}},
    {&TimingConstants::l2Efficiency, {0.7364, 0.9256}},
    {&TimingConstants::l2UsableShare, {0.7728, 0.7949}},
    {&TimingConstants::hbmEfficiency, {1.053, 0.9663}},
};
// clang-format on

}  // namespace cubelab
