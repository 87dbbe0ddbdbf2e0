#include "tools/cli/progress_bar.h"

#include <fmt/format.h>
#include <unistd.h>

namespace cubelab::cli {

ProgressBar::ProgressBar(const std::string& label, Unmeasured /*unused*/)
{
    if (Callback()) {
        fmt::print(stderr, "{}\r", label);
        nextSeconds_ = 0;
    }
}

ProgressBar::~ProgressBar()
{
    if (nextSeconds_ != QUIET_SECONDS) {
        fmt::print(stderr, "\r\033[K");
    }
}

gemm::Progress ProgressBar::Callback()
{
    return isatty(STDERR_FILENO) == 0 ? gemm::Progress() : [this](double share) { Draw(share); };
}

void ProgressBar::Draw(double share)
{
    constexpr int WIDTH = 30;
    constexpr double REDRAW_SECONDS = 0.1;
    const double seconds = stopwatch_.Seconds();
    if (seconds < nextSeconds_ || share <= 0) {
        return;
    }
    const std::scoped_lock lock(mutex_);
    nextSeconds_ = seconds + REDRAW_SECONDS;
    fmt::print(stderr, "\r{} [{:<{}}] {:3.0f}%, {:.0f} s left\033[K\r", label_, std::string(share * WIDTH, '#'), WIDTH,
               100 * share, seconds / share - seconds);
}

}  // namespace cubelab::cli
