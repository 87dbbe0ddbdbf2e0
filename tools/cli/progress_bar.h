#pragma once

#include <atomic>
#include <mutex>
#include <string>

#include "tools/gemm/reference.h"
#include "tools/gemm/stopwatch.h"

namespace cubelab::cli {

/// One line on standard error, if that is a terminal. It appears once the work has proved long, and goes with this
/// object.
class ProgressBar {
public:
    enum Unmeasured : uint8_t { NO_MEASURE };

    explicit ProgressBar(std::string label) : label_(std::move(label)) {}
    /// Just the label, at once.
    ProgressBar(const std::string& label, Unmeasured /*unused*/);
    ~ProgressBar();

    /// Empty if there is no terminal.
    gemm::Progress Callback();

private:
    void Draw(double share);

    static constexpr double QUIET_SECONDS = 0.5;

    std::string label_;
    gemm::Stopwatch stopwatch_;
    std::atomic<double> nextSeconds_ = QUIET_SECONDS;
    std::mutex mutex_;
};

}  // namespace cubelab::cli
