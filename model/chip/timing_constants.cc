// The sources are listed in docs/timing.md.
#include "model/chip/timing_constants.h"

#include <algorithm>

#include "model/chip/timing_fit.h"

namespace cubelab {
namespace {

#define CUBELAB_CONSTANT(name) #name, &TimingConstants::name

// clang-format off
constexpr TimingConstant CONSTANTS[] = {
    {CUBELAB_CONSTANT(launchMicroseconds), {3, 3}, 1.7, "Scheduling, start-up code and completion of a launch", "EXEC, CASE"},
    {CUBELAB_CONSTANT(vectorStartMicroseconds), {3, 3}, 2, "More, to start the vector cores as well", "CATPAD"},
    {CUBELAB_CONSTANT(issueCycles), {6, 4}, 1, "Scalar work for each instruction", "MMB"},
    {CUBELAB_CONSTANT(queueDepth), {32, 32}, 1, "Instructions that a pipe holds before the scalar unit stalls", "MMB"},
    {CUBELAB_CONSTANT(scalarAccessCycles), {10, 10}, 1, "A scalar load or store", "assumed"},
    {CUBELAB_CONSTANT(crossCoreCycles), {200, 200}, 1, "A signal between cores", "assumed"},

    {CUBELAB_CONSTANT(fp32DepthPerCycle), {4, 1}, 1, "K of a 16x16 fp32 product; other types do a fractal a cycle", "CUBE"},
    {CUBELAB_CONSTANT(mmadSetupCycles), {9, 3}, 1, "What an Mmad adds in a full pipeline", "MM"},
    {CUBELAB_CONSTANT(mmadLatencyCycles), {53, 89}, 1, "More, until its result is complete", "MM"},

    {CUBELAB_CONSTANT(l0aBytesPerCycle), {256, 256}, 1, "L1 to L0A", "CUBE"},
    {CUBELAB_CONSTANT(l0bBytesPerCycle), {128, 256}, 1, "L1 to L0B", "CUBE"},
    {CUBELAB_CONSTANT(tableBytesPerCycle), {32, 32}, 1, "L1 to the bias table and the buffers of scales", "CUBE"},
    {CUBELAB_CONSTANT(onChipBytesPerCycle), {128, 128}, 1, "Into L1 or UB from another buffer", "CUBE"},
    {CUBELAB_CONSTANT(moveSetupCycles), {2, 2}, 1, "What an on-chip move adds in a full pipeline", "assumed"},
    {CUBELAB_CONSTANT(moveLatencyCycles), {28, 28}, 1, "More, until its data has arrived", "PERF"},

    {CUBELAB_CONSTANT(vectorBytesPerCycle), {256, 256}, 1, "Of a vector instruction's widest operand", "ARCH"},
    {CUBELAB_CONSTANT(vectorLatencyCycles), {30, 30}, 1, "Until a vector result is complete", "assumed"},

    {CUBELAB_CONSTANT(smallestRequestBytes), {64, 128}, 1, "ND2NZ asks GM for as much as its rows are aligned to, from this", "CATSEL, COPY"},
    {CUBELAB_CONSTANT(largestRequestBytes), {512, 128}, 1, "Up to this, which other transfers always do", "LIMITS, COPY"},
    {CUBELAB_CONSTANT(gmSetupCycles), {50, 50}, 2, "What a transfer with GM adds in a full pipeline", "KPP"},
    {CUBELAB_CONSTANT(gmLatencyCycles), {130, 400}, 1.7, "More, until its data has arrived", "KPP, MM"},
    {CUBELAB_CONSTANT(missLatencyCycles), {300, 300}, 2, "More again, from HBM", "assumed"},
    {CUBELAB_CONSTANT(hitRequestCycles), {3, 1.3}, 1.3, "One core's request that L2 answers", "MM"},
    {CUBELAB_CONSTANT(hitBytesPerCycle), {120, 110}, 1.2, "The most that one core reads from L2", "INI, KPP"},
    {CUBELAB_CONSTANT(missRequestCycles), {5.4, 2}, {1, 1.3}, "One core's request that waits for HBM", "COPY; assumed on 3510"},
    {CUBELAB_CONSTANT(missBytesPerCycle), {70, 70}, 1.3, "The most that one core copies from HBM", "PTO"},
    {CUBELAB_CONSTANT(toNzMissBytesPerCycle), {48, 70}, 1.4, "Likewise with ND2NZ", "CATSEL; assumed on 3510"},
    {CUBELAB_CONSTANT(writeBytesPerCycle), {68, 72}, 1.3, "The most that one core writes to GM", "MM"},
    {CUBELAB_CONSTANT(partialWriteCycles), {11, 11}, 1, "A write of part of a 128-byte sector", "CATFIX; assumed on 2201"},
    {CUBELAB_CONSTANT(sameAddressShare), {0.02, 0.04}, 2, "A read slows by this for each core that is reading the same bytes", "COPY"},

    {CUBELAB_CONSTANT(dieCores), {24, 32}, 1, "L2 and HBM have the chip table's rates for at least so many cores", "INI"},
    {CUBELAB_CONSTANT(l2Efficiency), {0.8, 0.9}, 1.15, "The share of L2's rate that all cores reach together", "MM"},
    {CUBELAB_CONSTANT(l2UsableShare), {0.8, 0.8}, 1.25, "The share of L2 that acts as an ideal LRU cache", "assumed"},
    {CUBELAB_CONSTANT(hbmEfficiency), {1.02, 0.99}, 1.05, "HBM's rate against the chip table's", "COPY"},
};
// clang-format on

size_t IndexOf(const Architecture& arch) { return &arch - Architectures().data(); }

}  // namespace

std::span<const TimingConstant> TimingConstantTable() { return CONSTANTS; }

TimingConstants PublishedTiming(const Architecture& arch)
{
    TimingConstants constants = {};
    for (const TimingConstant& constant : CONSTANTS) {
        constants.*constant.field = constant.published[IndexOf(arch)];
    }
    return constants;
}

const TimingConstants& FittedTiming(const Architecture& arch)
{
    static const auto FITTED = [] {
        std::array<TimingConstants, 2> all;
        for (const Architecture& each : Architectures()) {
            all[IndexOf(each)] = PublishedTiming(each);
            for (const auto& [field, values] : TIMING_FIT) {
                all[IndexOf(each)].*field = values[IndexOf(each)];
            }
        }
        return all;
    }();
    return FITTED[IndexOf(arch)];
}

}  // namespace cubelab
