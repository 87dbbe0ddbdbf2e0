// Gives the cores their turns, the one with the earliest read first, and carries signals between them.
#include <cmath>
#include <queue>
#include <utility>

#include "model/timing/core_clock.h"
#include "model/timing/prediction.h"

namespace cubelab::timing {
namespace {

class Simulation {
public:
    Simulation(const Trace& trace, const TimingConstants& constants, MemorySystem& memory, Observer* observer)
        : around_{trace,
                  constants,
                  memory,
                  observer,
                  std::bind_front(&Simulation::SendAcross, this),
                  std::bind_front(&Simulation::Publish, this),
                  std::bind_front(&Simulation::Observe, this)},
          turnOf_(trace.cores.size(), INFINITY),
          published_(trace.cores.size()),
          watchers_(trace.cores.size())
    {
        clocks_.reserve(trace.cores.size());
        for (int core = 0; core < std::ssize(trace.cores); ++core) {
            clocks_.emplace_back(around_, core);
            Schedule(core, 0);
        }
        Run();
    }

    const std::vector<CoreClock>& Clocks() const { return clocks_; }

private:
    using Turn = std::pair<double, int>;

    void Schedule(int core, double time)
    {
        if (time < turnOf_[core]) {
            turnOf_[core] = time;
            turns_.emplace(time, core);
        }
    }

    void Run()
    {
        // Reads this close together may go in either order, which saves most changes of turn.
        constexpr double SLACK_CYCLES = 100;
        while (!turns_.empty()) {
            const auto [time, core] = turns_.top();
            turns_.pop();
            if (time == turnOf_[core]) {
                turnOf_[core] = INFINITY;
                const bool isAlone = clocks_.size() == 1;
                const double horizon = turns_.empty() ? time : turns_.top().first;
                Schedule(core, clocks_[core].Advance(isAlone ? INFINITY : horizon + SLACK_CYCLES));
            }
        }
        if (!std::ranges::all_of(clocks_, &CoreClock::HasFinished)) {
            throw std::runtime_error("the kernel " + around_.trace.kernelName + " waits for a signal that never comes");
        }
    }

    void SendAcross(int sender, isa::CrossFlag flag, Moment sent)
    {
        const auto sentBy = [&](int core) -> std::deque<Moment>& { return sent_[{core, flag.mode, flag.id}]; };
        auto [known, isNew] = routes_.try_emplace({sender, flag.mode, flag.id});
        CrossRoute& route = known->second;
        if (isNew) {
            route = RouteOf(around_.trace.launch, around_.trace.cores[sender].id, flag);
        }
        if (!route.senders.empty()) {
            sentBy(sender).push_back(sent);
            if (std::ranges::any_of(route.senders, [&](int core) { return sentBy(core).empty(); })) {
                return;
            }
            for (const int core : route.senders) {
                sent = sentBy(core).front().time > sent.time ? sentBy(core).front() : sent;
                sentBy(core).pop_front();
            }
        }
        sent.time += around_.constants.crossCoreCycles;
        for (const int receiver : route.receivers) {
            clocks_[receiver].Deliver(route.counter, sent);
            Schedule(receiver, sent.time);
        }
    }

    void Publish(int core, Moment stored)
    {
        stored.time += around_.constants.crossCoreCycles;
        published_[core].push_back(stored);
        for (const int reader : std::exchange(watchers_[core], {})) {
            Schedule(reader, stored.time);
        }
    }

    std::optional<Moment> Observe(int reader, FlagStore store)
    {
        if (store.number < published_[store.core].size()) {
            return published_[store.core][store.number];
        }
        watchers_[store.core].push_back(reader);
        return std::nullopt;
    }

    CoreClock::Surroundings around_;
    std::vector<CoreClock> clocks_;
    std::priority_queue<Turn, std::vector<Turn>, std::greater<>> turns_;
    std::vector<double> turnOf_;  // each core's earliest
    std::vector<std::vector<Moment>> published_;
    std::vector<std::vector<int>> watchers_;
    std::map<std::tuple<int, isa::CrossMode, int>, CrossRoute> routes_;
    std::map<std::tuple<int, isa::CrossMode, int>, std::deque<Moment>> sent_;  // and waiting for the rest of the group
};

}  // namespace

Prediction Predict(const Trace& trace, const TimingConstants& constants, L2State l2, Observer* observer)
{
    MemorySystem memory(trace, constants);
    if (l2 == L2State::Warm && !memory.FillL2()) {
        const Simulation before(trace, constants, memory, nullptr);
        memory.Restart();
    }
    const Simulation simulation(trace, constants, memory, observer);

    const LaunchInfo& launch = trace.launch;
    const double megahertz = launch.chip->megahertz;
    const bool isMixed = launch.cubeCoresPerSlot > 0 && launch.vectorCoresPerSlot > 0;
    const double startUp = constants.launchMicroseconds + (isMixed ? constants.vectorStartMicroseconds : 0);
    Prediction prediction = {launch.chip, l2, startUp, startUp, {}, memory.GetTraffic()};
    for (size_t index = 0; index < trace.cores.size(); ++index) {
        const CoreClock& clock = simulation.Clocks()[index];
        CoreTime& core = prediction.cores.emplace_back(trace.cores[index].id, clock.End() / megahertz);
        for (int pipe = 0; pipe < PIPE_COUNT; ++pipe) {
            core.busyMicroseconds[pipe] = clock.Busy(static_cast<Pipe>(pipe)) / megahertz;
        }
        prediction.microseconds = std::max(prediction.microseconds, startUp + core.microseconds);
        prediction.multiplyAdds += trace.cores[index].multiplyAdds;
        prediction.cubeMicroseconds += clock.IdealCubeCycles() / launch.chip->cubeCores / megahertz;
    }
    // Results can stay in L2, so only what is read has to come from HBM.
    const Traffic& traffic = prediction.traffic;
    prediction.memoryMicroseconds = std::max(traffic.necessaryHbmBytes / traffic.hbmBytesPerCycle,
                                             traffic.necessaryBytes / traffic.l2BytesPerCycle) /
                                    megahertz;
    return prediction;
}

}  // namespace cubelab::timing
