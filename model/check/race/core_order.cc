#include "model/check/race/core_order.h"

namespace cubelab::check {
namespace {

constexpr int SCALAR = static_cast<int>(Pipe::S);

/// `clock`, with the work of `pipe` before `sequence` marked complete. A signal from that pipe carries this.
Clock Completing(Clock clock, Pipe pipe, int64_t sequence)
{
    clock[static_cast<int>(pipe)] = sequence;
    return clock;
}

}  // namespace

ClockQueue& CoreOrder::QueueOf(SyncChannel channel)
{
    uint16_t& number = queueNumbers_[channel.index];
    if (number == 0) {
        queues_.emplace_back();
        number = queues_.size();
    }
    return queues_[number - 1];
}

const Clock& CoreOrder::Execute(const CoreStep& step, CrossOrder& crossOrder)
{
    const Pipe pipe = step.instruction.pipe;
    const int lane = static_cast<int>(pipe);
    const auto sequence = static_cast<int64_t>(step.instruction.sequence);
    PipeState& state = pipes_[lane];
    Clock& clock = state.clock;
    --state.queued;
    for (; !state.deferred.empty() && (state.deferred.front().first <= sequence); state.deferred.pop_front()) {
        clock.Join(state.deferred.front().second);
    }
    clock[ISSUE_LANE] = std::max(clock[ISSUE_LANE], sequence);

    using Role = SyncEffect::Role;
    const auto [role, channel, crossFlag] = SyncOf(step.instruction);
    switch (role) {
        case Role::None:
            if (step.touches.empty()) {
                break;
            }
            if (const isa::UnitFlag* flag = UnitFlagOf(step.instruction.operation)) {
                FollowUnitFlag(*flag, pipe, sequence);
            }
            return pipe == Pipe::M && drained_ > clock[static_cast<int>(Pipe::FIX)]
                       ? cubeView_ = Completing(clock, Pipe::FIX, drained_)
                       : clock;
        case Role::Send:
            if (channel.IsMutex()) {
                mutexes_[channel.index] = {pipe, Completing(clock, pipe, sequence)};
                break;
            }
            QueueOf(channel).Push(clock)[lane] = sequence;
            return clock;
        case Role::Await:
            if (!channel.IsMutex()) {
                clock.Join(QueueOf(channel).Pop());
            } else if (const Release& last = mutexes_[channel.index]; channel.Orders(last.pipe, pipe)) {
                clock.Join(last.clock);
            }
            break;
        case Role::SendAcross:
            crossOrder.Send(step, crossFlag, Completing(clock, pipe, sequence).Exported(core_));
            // A result that was announced is another core's to read, and overwriting it is a race with that core.
            clock[lane] = pipe == Pipe::FIX ? sequence : clock[lane];
            break;
        case Role::AwaitAcross: clock.Import(core_, crossOrder.Take(core_, crossFlag)); break;
        case Role::AwaitOwnPipe: clock[lane] = sequence; break;
        case Role::AwaitAllPipes: AwaitAllPipes(sequence); return clock;
        case Role::ClearUnitFlags: break;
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
            drained_ = release.pipe == Pipe::FIX ? std::max(drained_, release.sequence + 1) : drained_;
        }
    }
    if (Flips(flag)) {
        std::erase_if(unitReleases_, [&](const Release& release) { return (release.units & ~units).none(); });
        for (Release& release : unitReleases_) {
            release.units &= ~units;
        }
        unitReleases_.push_back(
            {pipe, pipe == Pipe::FIX ? clock : Completing(clock, pipe, sequence + 1), units, sequence});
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
            state.deferred.emplace_back(sequence, ScalarClock());
        }
    }
}

}  // namespace cubelab::check
