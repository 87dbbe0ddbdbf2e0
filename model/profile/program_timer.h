#pragma once

#include <filesystem>
#include <span>

#include "model/report/finding.h"
#include "model/timing/prediction.h"
#include "model/timing/recorder.h"

namespace cubelab::profile {

/// Times every launch of a program, for a summary at its end.
class ProgramTimer : public timing::Recorder {
public:
    /// With an empty directory, no profile is written.
    ProgramTimer(timing::L2State l2, std::filesystem::path profileDirectory);

    /// `listener` hears of each launch that is timed, as it ends.
    void OnPrediction(std::function<void(const timing::Prediction&)> listener) { listener_ = std::move(listener); }

    /// Prints the summary to standard error, and writes the profile. Throws std::invalid_argument if it cannot.
    void Finish(std::span<const Finding> findings) const;

private:
    struct Kernel {
        std::string name;
        int64_t launches = 0;
        int64_t untimed = 0;
        double microseconds = 0;  // of all
        std::optional<timing::Prediction> slowest = {};
        std::optional<timing::Trace> trace = {};  // of that one, for the profile
    };

    void Add(const LaunchInfo& launch, std::optional<timing::Trace> trace);

    timing::L2State l2_;
    std::filesystem::path profileDirectory_;
    std::vector<Kernel> kernels_;
    std::function<void(const timing::Prediction&)> listener_;
};

}  // namespace cubelab::profile
