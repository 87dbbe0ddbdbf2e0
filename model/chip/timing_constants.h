// What the timer knows of an architecture. timing_constants.cc has the meaning and the source of each constant.
#pragma once

#include <span>

#include "model/chip/chip.h"

namespace cubelab {

struct TimingConstants {
    double launchMicroseconds;
    double vectorStartMicroseconds;
    double issueCycles;
    double queueDepth;
    double scalarAccessCycles;
    double crossCoreCycles;

    double fp32DepthPerCycle;
    double mmadSetupCycles;
    double mmadLatencyCycles;

    double l0aBytesPerCycle;
    double l0bBytesPerCycle;
    double tableBytesPerCycle;
    double onChipBytesPerCycle;
    double moveSetupCycles;
    double moveLatencyCycles;

    double vectorBytesPerCycle;
    double vectorLatencyCycles;

    double smallestRequestBytes;
    double largestRequestBytes;
    double gmSetupCycles;
    double gmLatencyCycles;
    double missLatencyCycles;
    double hitRequestCycles;
    double hitBytesPerCycle;
    double missRequestCycles;
    double missBytesPerCycle;
    double toNzMissBytesPerCycle;
    double writeBytesPerCycle;
    double partialWriteCycles;
    double sameAddressShare;

    double dieCores;
    double l2Efficiency;
    double l2UsableShare;
    double hbmEfficiency;

    // For all cores together.
    double L2BytesPerCycle(const Chip& chip) const { return chip.l2BytesPerCycle * PortsOf(chip) * l2Efficiency; }
    double HbmBytesPerCycle(const Chip& chip) const { return chip.hbmBytesPerCycle * PortsOf(chip) * hbmEfficiency; }
    double PortsOf(const Chip& chip) const { return chip.cubeCores > dieCores ? chip.cubeCores : dieCores; }
};

/// The factor by which a fit expects to move a constant, on each architecture; 1 where it is not fitted.
struct Freedom {
    constexpr Freedom(double both) : factors{both, both} {}
    constexpr Freedom(double first, double second) : factors{first, second} {}

    double On(const Architecture& arch) const { return factors[&arch - Architectures().data()]; }

    std::array<double, 2> factors;
};

struct TimingConstant {
    std::string_view name;
    double TimingConstants::* field;
    std::array<double, 2> published;  // in the order of Architectures()
    Freedom freedom;
    std::string_view meaning;
    std::string_view source;
};

std::span<const TimingConstant> TimingConstantTable();

/// Before any fit.
TimingConstants PublishedTiming(const Architecture& arch);
/// The published values, with those of timing_fit.h in their place.
const TimingConstants& FittedTiming(const Architecture& arch);

/// The timer's median relative error on published timings that had no part in its rules or its constants. A fit cannot
/// measure these, and leaves them alone.
struct TimerError {
    double ofMatmuls;
    double ofPrograms;
};

inline constexpr TimerError TIMER_ERROR = {.ofMatmuls = 0.17, .ofPrograms = 0.20};

}  // namespace cubelab
