// Happens-before among the pipes of one core. A pipe starts its instructions in order but they may overlap, so even
// its own earlier work is complete only as far as a barrier, or a signal that has come back, says so.
#pragma once

#include <list>

#include "model/check/core_step.h"
#include "model/check/race/cross_order.h"
#include "model/isa/ordering.h"

namespace cubelab::check {

class CoreOrder {
public:
    explicit CoreOrder(int core) : core_(core) {}

    void Issue(const Instruction& instruction) { ++pipes_[static_cast<int>(instruction.pipe)].queued; }

    /// Applies what the instruction waits for and what it signals. Returns what is complete when it starts.
    const Clock& Execute(const CoreStep& step, CrossOrder& crossOrder);

    /// The scalar unit waits, at `sequence`, for what `pipe` has run so far.
    void AwaitPipe(Pipe pipe, int64_t sequence);
    void AwaitAllPipes(int64_t sequence);
    void AwaitCore(const Clock& exported, int64_t sequence);

    const Clock& ScalarClock() const { return pipes_[static_cast<int>(Pipe::S)].clock; }

private:
    struct PipeState {
        Clock clock;
        int64_t queued = 0;
        std::list<std::pair<int64_t, Clock>>
            deferred;  // later clocks of the scalar unit, which the queued ones precede
    };

    struct Release {
        Pipe pipe = Pipe::S;
        Clock clock;
        UnitSet units;
        int64_t sequence = 0;
    };

    ClockQueue& QueueOf(SyncChannel channel);
    void FollowUnitFlag(const isa::UnitFlag& flag, Pipe pipe, int64_t sequence);
    void SpreadScalarClock(int64_t sequence);

    int core_;
    std::array<PipeState, PIPE_COUNT> pipes_;
    std::array<uint16_t, SyncChannel::FIRST_MUTEX> queueNumbers_ =
        {};  // from 1, so that a launch builds only those in use
    std::vector<ClockQueue> queues_;
    std::map<int, Release> mutexes_;  // the last release of each, by its channel
    std::vector<Release> unitReleases_;
    // A unit flag says that Fixpipe has read L0C, not that its result has landed. So only Mmad learns of it.
    int64_t drained_ = 0;
    Clock cubeView_;
};

}  // namespace cubelab::check
