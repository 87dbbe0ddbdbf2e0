#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

namespace cubelab {

/// A hash of the registers and the stack of the code that called at `site`. The model's own frames are left out.
uint64_t StateOf(const void* site, std::span<const std::byte> stack);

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

    /// For a core that is about to give up its thread in the call that returns to `site`. A loop that counts or
    /// computes as it reads is making progress, and one that waits comes back to the same registers and variables.
    void CompareState(const void* site, std::span<const std::byte> stack);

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
    uint64_t quietTurns_ = 0;  // since the core last made any other progress
    uint64_t earlierState_ = 0;
    uint64_t cyclesUntil_ = 0;  // the last quiet turn that counts as part of a cycle
};

}  // namespace cubelab
