// Replays one core's trace. Each time follows from earlier ones, so most instructions are timed as they are issued;
// only those behind a signal that has not been sent, or behind a read that has to wait for other cores' turns, are
// queued.
#pragma once

#include <deque>
#include <functional>

#include "model/timing/core_recorder.h"
#include "model/timing/memory_system.h"
#include "model/timing/observer.h"

namespace cubelab::timing {

class CoreClock {
public:
    /// What lies outside a core.
    struct Surroundings {
        const Trace& trace;
        const TimingConstants& constants;
        MemorySystem& memory;
        Observer* observer;
        std::function<void(int sender, isa::CrossFlag flag, Moment sent)> sendAcross;
        std::function<void(int core, Moment stored)> publish;
        /// When the store can be seen. If that is not known yet, the reader gets another turn once it is.
        std::function<std::optional<Moment>(int reader, FlagStore store)> observe;
    };

    CoreClock(const Surroundings& around, int index);

    /// Goes on as far as it can without starting a read after `horizon`. Returns the time of that read, or infinity if
    /// the core has finished or needs a signal.
    double Advance(double horizon);
    void Deliver(int counter, Moment signal);

    bool HasFinished() const { return next_ == trace_.program.size() && queued_ == 0; }
    double End() const;
    double Busy(Pipe pipe) const { return pipes_[static_cast<int>(pipe)].busy; }
    /// The cycles of its Mmads at the cube's peak rate.
    double IdealCubeCycles() const { return idealCubeCycles_; }

private:
    /// Signals, and flips of unit flags, are numbered as they come. A wait draws its number when it is issued.
    template <class Event>
    struct Channel {
        static constexpr uint32_t SIZE = 32;
        std::array<Event, SIZE> events;
        uint32_t sent = 0;
        uint32_t drawn = 0;

        void Send(const Event& event) { events[sent++ % SIZE] = event; }
    };

    struct Flip {
        double begun;  // for its first fractal
        double done;
    };

    struct Issued {
        uint32_t action;
        uint32_t ticket;
        uint32_t transfer;
        double time;
    };

    struct PipeState {
        double free = 0;
        double done = 0;
        double busy = 0;
        std::array<double, 64> starts = {};  // of its latest instructions
        uint64_t started = 0;
        std::deque<Issued> queue;
    };

    Issued Issue();
    bool TryRun(const Issued& issued);
    bool TryWork(const Issued& issued, double& start);
    bool Drain();
    Moment At(const Action& action, double time) const { return {time, &action, index_}; }

    const Surroundings& around_;
    const CoreTrace& trace_;
    int index_;
    std::vector<Completion> costs_;  // of each action, from its start
    std::vector<Channel<Moment>> channels_;
    std::array<Channel<Flip>, 2> flips_;  // by Mmad and by Fixpipe
    std::array<PipeState, PIPE_COUNT> pipes_;
    uint64_t queueDepth_;
    size_t next_ = 0;
    size_t nextTransfer_ = 0;
    size_t nextObserved_ = 0;
    size_t queued_ = 0;
    double horizon_ = 0;
    double nextRead_ = 0;
    double idealCubeCycles_ = 0;
};

}  // namespace cubelab::timing
