// L2 and HBM, which is where cores slow each other down.
#pragma once

#include <optional>

#include "model/chip/timing_constants.h"
#include "model/timing/bandwidth.h"
#include "model/timing/l2_cache.h"
#include "model/timing/trace.h"

namespace cubelab::timing {

struct Completion {
    double free;  // the pipe can start its next instruction
    double done;  // the data has arrived
};

struct Traffic {
    double readBytes = 0;
    double writtenBytes = 0;
    double hbmBytes = 0;
    double missedBytes = 0;        // of those read
    double necessaryBytes = 0;     // each byte of the inputs and results, once
    double necessaryHbmBytes = 0;  // the inputs that L2 cannot have at the start
    double l2BytesPerCycle = 0;
    double hbmBytesPerCycle = 0;
};

class MemorySystem {
public:
    MemorySystem(const Trace& trace, const TimingConstants& constants);

    /// Reads have to come in the order of their times, roughly.
    Completion Read(uint32_t transfer, double start);
    Completion Write(uint32_t transfer, double start);

    /// Leaves L2 as the same launch would. False if that depends on the order of its transfers.
    bool FillL2();
    /// Keeps what L2 holds, for a launch that follows.
    void Restart();

    Traffic GetTraffic() const;

private:
    /// What became of a transfer the last time.
    struct History {
        double free = 0;
        float readers = 0;  // at once
        bool wasUsed = false;
    };

    double CapacityBytes() const;
    double WriteBackBytes(int sectors) const { return static_cast<double>(sectors * trace_.stretchBytes); }
    void NoteUse(const Transfer& transfer, History& history, bool isWrite);

    const Trace& trace_;
    const TimingConstants& constants_;
    Bandwidth l2Path_;
    Bandwidth hbmPath_;
    L2Cache l2_;
    std::vector<History> histories_;
    std::vector<std::optional<bool>> isWrittenFirst_;  // of each allocation
    Traffic traffic_;
    bool isWarm_ = false;
};

}  // namespace cubelab::timing
