#pragma once

#include <mutex>
#include <utility>

#include "model/isa/stream_reader.h"
#include "model/report/record.h"

namespace cubelab {

/// The launches of a device, for a report.
class LaunchList : public StreamReader {
public:
    void LaunchBegan(const LaunchInfo& launch) override
    {
        running_ = {launch.kernelName, std::string(launch.chip->name)};
    }

    /// For a timer to call, which has to be added to the device before this is.
    void SetPrediction(double microseconds, const std::string& bound)
    {
        running_.microseconds = microseconds;
        running_.bound = bound;
    }

    void LaunchEnded(bool /*completed*/) override
    {
        const std::lock_guard lock(mutex_);
        ended_.push_back(std::move(running_));
    }

    std::vector<LaunchRecord> Take()
    {
        const std::lock_guard lock(mutex_);
        return std::exchange(ended_, {});
    }

private:
    LaunchRecord running_;
    std::mutex mutex_;
    std::vector<LaunchRecord> ended_;
};

}  // namespace cubelab
