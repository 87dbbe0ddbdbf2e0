// How long a launch would take on the card, and where the time goes.
#pragma once

#include "model/timing/l2_state.h"
#include "model/timing/memory_system.h"
#include "model/timing/observer.h"

namespace cubelab::timing {

struct CoreTime {
    CoreId id;
    double microseconds;
    std::array<double, PIPE_COUNT> busyMicroseconds;
};

/// Something that a launch may be waiting for, and the share of its time for which that is in use.
struct Load {
    std::string what;
    double share;
};

struct Prediction {
    const Chip* chip;
    L2State l2;
    double microseconds;
    double launchMicroseconds;  // before the cores start
    std::vector<CoreTime> cores;
    Traffic traffic;
    double multiplyAdds = 0;
    double cubeMicroseconds = 0;    // if all the chip's cube cores shared the Mmads and never waited
    double memoryMicroseconds = 0;  // if each byte of the inputs and results were moved once, at the full rate

    double RooflineMicroseconds() const { return std::max(cubeMicroseconds, memoryMicroseconds); }
    /// The mean over the cores that have that pipe.
    double BusyShare(CoreKind kind, Pipe pipe) const;
    double L2HitRate() const { return traffic.readBytes > 0 ? 1 - traffic.missedBytes / traffic.readBytes : 0; }
    /// The highest first. A pipe counts by its busiest core.
    std::vector<Load> Loads() const;
};

Prediction Predict(const Trace& trace, const TimingConstants& constants, L2State l2, Observer* observer = nullptr);

inline Prediction Predict(const Trace& trace, L2State l2, Observer* observer = nullptr)
{
    return Predict(trace, FittedTiming(*trace.launch.chip->arch), l2, observer);
}

/// Such as "48.6 us".
std::string DescribeTime(double microseconds);
/// TIMER_ERROR in words, as "its median error is ...".
std::string DescribeError();
/// How far a prediction can be trusted, in a sentence.
std::string DescribeTrust(const Chip& chip);

}  // namespace cubelab::timing
