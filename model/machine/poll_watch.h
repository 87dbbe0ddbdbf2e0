#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>

namespace cubelab {

/// Notices a core that waits by reading memory in a loop, and so must let the other cores run.
class PollWatch {
public:
    /// True when the core should give up its thread.
    bool Read(int64_t address)
    {
        span_ = {std::min(span_.first, address), std::max(span_.second, address)};
        if (++reads_ % WINDOW != 0) {
            return false;
        }
        const bool repeats = span_ == previousSpan_;
        previousSpan_ = std::exchange(span_, NOTHING);
        progressed_ |= !repeats;
        return repeats || reads_ % LONGEST_TURN == 0;
    }

    /// The core has changed something that another core, or its own loop, could be waiting for.
    void Progress() { progressed_ = true; }
    bool TakeProgress() { return std::exchange(progressed_, false); }

    static constexpr uint64_t WINDOW = 1024;

private:
    using Span = std::pair<int64_t, int64_t>;
    static constexpr Span NOTHING = {INT64_MAX, INT64_MIN};
    static constexpr uint64_t LONGEST_TURN = 256 * WINDOW;

    Span span_ = NOTHING;
    Span previousSpan_ = NOTHING;
    uint64_t reads_ = 0;
    bool progressed_ = false;
};

}  // namespace cubelab
