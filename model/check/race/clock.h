// Vector clocks. The time of a pipe is a place in its core's program order: everything that the pipe was given before
// that place is known to be complete.
#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <utility>
#include <vector>

#include "model/chip/hardware.h"

namespace cubelab::check {

/// A lane of a clock is a pipe, or this one: what the scalar unit has finished before it issues anything else.
inline constexpr int ISSUE_LANE = PIPE_COUNT;

using Times = std::array<int64_t, PIPE_COUNT + 1>;

class Clock {
public:
    int64_t& operator[](int lane) { return own_[lane]; }
    int64_t operator[](int lane) const { return own_[lane]; }

    /// What is known of another core.
    int64_t TimeOf(int core, int lane) const;

    /// Both clocks are of one core, or both have been exported.
    void Join(const Clock& other)
    {
        JoinTimes(own_, other.own_);
        if (other.others_ != nullptr && other.others_ != others_) {
            JoinOthers(other.others_);
        }
    }

    /// The same knowledge, in a form that any core can import.
    Clock Exported(int core) const;
    void Import(int core, const Clock& exported);

private:
    /// By rising core. Never changed once made, so that passing it between pipes copies a pointer.
    using Others = std::shared_ptr<const std::vector<std::pair<int, Times>>>;

    static void JoinTimes(Times& times, const Times& other)
    {
        for (size_t lane = 0; lane < times.size(); ++lane) {
            times[lane] = std::max(times[lane], other[lane]);
        }
    }

    void JoinOthers(const Others& others);

    Times own_ = {};
    Others others_;
};

/// The clocks of signals that have been sent and not yet taken, oldest first.
class ClockQueue {
public:
    bool Empty() const { return next_ == end_; }

    Clock& Push(const Clock& clock)
    {
        if (end_ == clocks_.size()) {
            clocks_.erase(clocks_.begin(), clocks_.begin() + static_cast<ptrdiff_t>(next_));
            end_ -= std::exchange(next_, 0);
            clocks_.emplace_back();
        }
        return clocks_[end_++] = clock;
    }

    /// Valid until the next Push.
    const Clock& Pop()
    {
        const Clock& oldest = clocks_[next_++];
        if (Empty()) {
            next_ = end_ = 0;
        }
        return oldest;
    }

private:
    std::vector<Clock> clocks_;
    size_t next_ = 0;
    size_t end_ = 0;
};

}  // namespace cubelab::check
