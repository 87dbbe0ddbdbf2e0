// What a profile shows of one launch. Its size does not grow with the launch: all of it as shares of equal spans of
// time, and only the first instructions of each core one by one.
#pragma once

#include <unordered_map>

#include "model/timing/prediction.h"

namespace cubelab::profile {

class Timeline : timing::Observer {
public:
    static constexpr int BINS = 400;

    struct Work {
        timing::Moment start;
        double end;
        const timing::Transfer* transfer;
    };

    struct Wait {
        timing::Moment since;
        timing::Moment signal;
    };

    /// `trace` has to outlive it.
    Timeline(const timing::Trace& trace, timing::L2State l2);

    /// Since the launch began.
    double Microseconds(double cycles) const
    {
        return prediction.launchMicroseconds + cycles / prediction.chip->megahertz;
    }
    /// As file:line.
    const std::string& LineOf(const timing::Action& action) const;

    const timing::Trace& trace;
    timing::Prediction prediction;
    int slowestCore = 0;
    std::vector<std::array<std::array<float, BINS>, PIPE_COUNT>> busy;  // of each core
    std::vector<Work> work;
    std::vector<Wait> waits;
    bool isCut = false;
    int outputAllocation = -1;  // the one written last

private:
    void Worked(timing::Moment start, double end, const timing::Transfer* transfer) override;
    void Waited(timing::Moment since, timing::Moment signal) override;
    bool HasRoom(int core);

    std::vector<int> room_;  // for each core's instructions
    double lastWrite_ = 0;
    mutable std::unordered_map<const void*, std::string> lines_;
};

/// As in "cube core 3".
std::string Name(const CoreId& core);

}  // namespace cubelab::profile
