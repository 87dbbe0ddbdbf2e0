#include "model/check/race/core_order.h"

namespace cubelab::check {
namespace {

constexpr int SCALAR = static_cast<int>(Pipe::S);

/// What a signal carries that `pipe` sends once its work before `sequence` is complete.
Clock Completing(Clock clock, Pipe pipe, int64_t sequence)
{
    clock[static_cast<int>(pipe)] = sequence;
    return clock;
}

}  // namespace

ClockQueue& CoreOrder::QueueOf(isa::Event event)
{
    uint16_t& number = queueNumbers_[event.Index()];
    if (number == 0) {
        queues_.emplace_back();
        number = queues_.size();
    }
    return queues_[number - 1];
}

const Clock& CoreOrder::Execute(const Step& step, CrossOrder& crossOrder)
{
    const Pipe pipe = step.instruction.pipe;
    const int lane = static_cast<int>(pipe);
    const auto sequence = static_cast<int64_t>(step.instruction.sequence);
    PipeState& state = pipes_[lane];
    Clock& clock = state.clock;
    --state.queued;
    for (; !state.news.empty() && (state.news.front().first <= sequence); state.news.pop_front()) {
        clock.Join(state.news.front().second);
    }
    clock[ISSUE_LANE] = std::max(clock[ISSUE_LANE], sequence);

    if (const auto* set = step.As<isa::SetFlag>()) {
        QueueOf(set->event).Push(clock)[lane] = sequence;
        return clock;
    }
    if (const auto* wait = step.As<isa::WaitFlag>()) {
        clock.Join(QueueOf(wait->event).Pop());
    } else if (!step.touches.empty()) {
        if (const isa::UnitFlag* flag = UnitFlagOf(step.instruction.operation)) {
            FollowUnitFlag(*flag, pipe, sequence);
        }
        return clock;
    } else if (step.As<isa::Barrier>() != nullptr) {
        clock[lane] = sequence;
        if (pipe == Pipe::S) {
            AwaitAllPipes(sequence);
            return clock;
        }
    } else if (const auto* lock = step.As<isa::Lock>()) {
        // A mutex does not order two sections of one pipe (documented).
        if (const Release& last = mutexes_[lock->id]; last.pipe != pipe) {
            clock.Join(last.clock);
        }
    } else if (const auto* unlock = step.As<isa::Unlock>()) {
        mutexes_[unlock->id] = {pipe, Completing(clock, pipe, sequence)};
    } else if (const auto* crossSet = step.As<isa::CrossSet>()) {
        crossOrder.Send(step, crossSet->flag, Completing(clock, pipe, sequence).Exported(core_));
    } else if (const auto* crossWait = step.As<isa::CrossWait>()) {
        clock.Import(core_, crossOrder.Take(core_, crossWait->flag));
    }
    if (pipe == Pipe::S) {
        SpreadScalarClock(sequence);
    }
    return clock;
}

void CoreOrder::FollowUnitFlag(const isa::UnitFlag& flag, Pipe pipe, int64_t sequence)
{
    Clock& clock = pipes_[static_cast<int>(pipe)].clock;
    const UnitSet units = UnitsOf(flag);
    for (const Release& release : unitReleases_) {
        if (release.pipe != pipe && (release.units & units).any()) {
            clock.Join(release.clock);
        }
    }
    if (flag.mode == isa::UnitFlag::Mode::Flip) {
        std::erase_if(unitReleases_, [&](const Release& release) { return (release.units & ~units).none(); });
        for (Release& release : unitReleases_) {
            release.units &= ~units;
        }
        unitReleases_.push_back({pipe, Completing(clock, pipe, sequence + 1), units});
    }
}

void CoreOrder::AwaitPipe(Pipe pipe, int64_t sequence)
{
    const Clock& clock = pipes_[static_cast<int>(pipe)].clock;
    // A pipe that still has work queued has run only up to its last instruction.
    const bool isIdle = pipes_[static_cast<int>(pipe)].queued == 0;
    pipes_[SCALAR].clock.Join(Completing(clock, pipe, isIdle ? sequence : clock[ISSUE_LANE] + 1));
    SpreadScalarClock(sequence);
}

void CoreOrder::AwaitAllPipes(int64_t sequence)
{
    for (int lane = 0; lane < PIPE_COUNT; ++lane) {
        pipes_[SCALAR].clock.Join(pipes_[lane].clock);
        pipes_[SCALAR].clock[lane] = sequence;
    }
    SpreadScalarClock(sequence);
}

void CoreOrder::AwaitCore(const Clock& exported, int64_t sequence)
{
    pipes_[SCALAR].clock.Import(core_, exported);
    SpreadScalarClock(sequence);
}

void CoreOrder::SpreadScalarClock(int64_t sequence)
{
    for (PipeState& state : std::span(pipes_).subspan(SCALAR + 1)) {
        if (state.queued == 0) {
            state.clock.Join(ScalarClock());
        } else {
            state.news.emplace_back(sequence, ScalarClock());
        }
    }
}

}  // namespace cubelab::check
