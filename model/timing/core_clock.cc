#include "model/timing/core_clock.h"

#include <cmath>

namespace cubelab::timing {
namespace {

using enum Action::Type;

constexpr int SCALAR = static_cast<int>(Pipe::S);

double CubeCycles(const Action& action, const TimingConstants& constants)
{
    const double perFractal = static_cast<double>(C0(DType::Fp32)) / constants.fp32DepthPerCycle;
    return static_cast<double>(action.amount) * (action.type == MultiplyFp32 ? perFractal : 1);
}

double RateInto(Space space, const TimingConstants& constants)
{
    switch (space) {
        case Space::L0A: return constants.l0aBytesPerCycle;
        case Space::L0B: return constants.l0bBytesPerCycle;
        case Space::L1:
        case Space::UB: return constants.onChipBytesPerCycle;
        default: return constants.tableBytesPerCycle;
    }
}

/// Of an action that stays within its core.
Completion CostOf(const Action& action, const TimingConstants& constants)
{
    const auto amount = static_cast<double>(action.amount);
    const auto cost = [](double cycles, double latency) { return Completion{cycles, cycles + latency}; };
    switch (action.type) {
        case Move:
            return cost(amount / RateInto(action.to, constants) + constants.moveSetupCycles,
                        constants.moveLatencyCycles);
        case Multiply:
        case MultiplyFp32:
            return cost(CubeCycles(action, constants) + constants.mmadSetupCycles, constants.mmadLatencyCycles);
        case Vector: return cost(std::ceil(amount / constants.vectorBytesPerCycle), constants.vectorLatencyCycles);
        case ScalarAccess: return cost(constants.scalarAccessCycles, 0);
        default: return {0, 0};
    }
}

}  // namespace

CoreClock::CoreClock(const Surroundings& around, int index)
    : around_(around),
      trace_(around.trace.cores[index]),
      index_(index),
      channels_(trace_.channels.size()),
      queueDepth_(std::min(static_cast<uint64_t>(around.constants.queueDepth), pipes_[0].starts.size()))
{
    for (const Action& action : trace_.actions) {
        costs_.push_back(CostOf(action, around.constants));
    }
    for (size_t channel = 0; channel < channels_.size(); ++channel) {
        for (int signal = 0; signal < trace_.channels[channel].InitialSignals(); ++signal) {
            channels_[channel].Send({});
        }
    }
}

double CoreClock::End() const { return std::ranges::max_element(pipes_, {}, &PipeState::done)->done; }

void CoreClock::Deliver(int counter, Moment signal)
{
    const auto channel = std::ranges::find(trace_.channels, SyncChannel::OfCrossCounter(counter));
    if (channel != trace_.channels.end()) {
        channels_[channel - trace_.channels.begin()].Send(signal);
    }
}

double CoreClock::Advance(double horizon)
{
    horizon_ = horizon;
    nextRead_ = INFINITY;
    while (Drain() && next_ < trace_.program.size()) {
        const Issued issued = Issue();
        auto& queue = pipes_[static_cast<int>(trace_.actions[issued.action].pipe)].queue;
        if (!queue.empty() || !TryRun(issued)) {
            queue.push_back(issued);
            ++queued_;
        }
    }
    return nextRead_;
}

/// False if the scalar unit cannot go on yet.
bool CoreClock::Drain()
{
    for (size_t before = 0; queued_ != 0 && queued_ != before;) {
        before = queued_;
        for (PipeState& pipe : pipes_) {
            for (; !pipe.queue.empty() && TryRun(pipe.queue.front()); --queued_) {
                pipe.queue.pop_front();
            }
        }
    }
    return queued_ == 0 || (std::isinf(nextRead_) && pipes_[SCALAR].queue.empty());
}

CoreClock::Issued CoreClock::Issue()
{
    Issued issued = {trace_.program[next_++], 0, 0, 0};
    const Action& action = trace_.actions[issued.action];
    const PipeState& pipe = pipes_[static_cast<int>(action.pipe)];
    PipeState& scalar = pipes_[SCALAR];
    scalar.free += around_.constants.issueCycles;
    scalar.busy += around_.constants.issueCycles;
    if (const uint64_t place = pipe.started + pipe.queue.size();
        place >= queueDepth_ && pipe.queue.size() < queueDepth_) {
        scalar.free = std::max(scalar.free, pipe.starts[(place - queueDepth_) % pipe.starts.size()]);
    }
    issued.time = scalar.free;
    if (action.type == Await) {
        issued.ticket = channels_[action.channel].drawn++;
    } else if (action.IsTransfer()) {
        issued.transfer = trace_.transfers[nextTransfer_++];
    }
    if (action.followsFlip >= 0) {
        issued.ticket = flips_[action.pipe == Pipe::M ? 1 : 0].drawn - 1 - action.followsFlip;
    }
    if (action.flipsUnits) {
        ++flips_[action.pipe == Pipe::M ? 0 : 1].drawn;
    }
    return issued;
}

bool CoreClock::TryRun(const Issued& issued)
{
    const Action& action = trace_.actions[issued.action];
    PipeState& pipe = pipes_[static_cast<int>(action.pipe)];
    double start = std::max(issued.time, pipe.free);
    switch (action.type) {
        case Nothing: break;
        case Send: channels_[action.channel].Send(At(action, std::max(start, pipe.done))); break;
        case CrossSend:
            around_.sendAcross(index_, {action.crossMode, action.channel}, At(action, std::max(start, pipe.done)));
            break;
        case Await: {
            const Channel<Moment>& channel = channels_[action.channel];
            if (issued.ticket >= channel.sent) {
                return false;
            }
            const Moment& signal = channel.events[issued.ticket % channel.SIZE];
            if (around_.observer != nullptr && signal.time > start) {
                around_.observer->Waited(At(action, start), signal);
            }
            start = std::max(start, signal.time);
            break;
        }
        case Publish: around_.publish(index_, At(action, start)); break;
        case Observe: {
            const std::optional<Moment> stored = around_.observe(index_, trace_.observed[nextObserved_]);
            if (!stored) {
                return false;
            }
            ++nextObserved_;
            if (around_.observer != nullptr && stored->time > start) {
                around_.observer->Waited(At(action, start), *stored);
            }
            start = std::max(start, stored->time);
            break;
        }
        case AwaitOwnPipe: start = std::max(start, pipe.done); break;
        case AwaitAllPipes:
            if (queued_ > pipe.queue.size()) {
                return false;
            }
            start = std::max(start, End());
            break;
        default:
            if (!TryWork(issued, start)) {
                return false;
            }
    }
    pipe.starts[pipe.started++ % pipe.starts.size()] = start;
    pipe.free = std::max(pipe.free, start);
    pipe.done = std::max(pipe.done, start);
    return true;
}

bool CoreClock::TryWork(const Issued& issued, double& start)
{
    const Action& action = trace_.actions[issued.action];
    const bool isMmad = action.pipe == Pipe::M;
    // With the unit flag, an instruction follows the other pipe's fractal by fractal, and cannot end before it.
    double earliestEnd = 0;
    if (action.followsFlip >= 0) {
        const Channel<Flip>& flips = flips_[isMmad ? 1 : 0];
        if (issued.ticket >= flips.sent) {
            return false;
        }
        const Flip& flip = flips.events[issued.ticket % flips.SIZE];
        start = std::max(start, flip.begun);
        earliestEnd = flip.done;
    }
    if (action.type == Read && start > horizon_) {
        nextRead_ = std::min(nextRead_, start);
        return false;
    }
    const Completion& cost = costs_[issued.action];
    const Completion end = action.type == Read    ? around_.memory.Read(issued.transfer, start)
                           : action.type == Write ? around_.memory.Write(issued.transfer, start)
                                                  : Completion{start + cost.free, start + cost.done};
    const double delay = std::max(0.0, earliestEnd - end.free);
    PipeState& pipe = pipes_[static_cast<int>(action.pipe)];
    pipe.free = end.free + delay;
    pipe.done = std::max(pipe.done, end.done + delay);
    pipe.busy += end.free - start;
    idealCubeCycles_ += isMmad ? CubeCycles(action, around_.constants) : 0;
    if (action.flipsUnits) {
        flips_[isMmad ? 0 : 1].Send({start + around_.constants.mmadLatencyCycles, isMmad ? pipe.done : pipe.free});
    }
    if (around_.observer != nullptr) {
        around_.observer->Worked(At(action, start), pipe.free,
                                 action.IsTransfer() ? &around_.trace.transfers[issued.transfer] : nullptr);
    }
    return true;
}

}  // namespace cubelab::timing
