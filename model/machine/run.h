// One launch while it runs: its cores, and their turns on the host's threads. A thread takes any core that can move,
// and keeps it until it blocks, polls or ends. When none can move, that is a deadlock, known at once.
//
// What a poll sees must not depend on the threads. So a core makes a write that may be a flag only while it runs alone.
// Once no core can move, those that wait to write do so one by one, and then all go on together: that is a round.
// Flags so come as late as they can, and a core that polls one sees each of its values.
#pragma once

#include <atomic>
#include <climits>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <span>
#include <vector>

#include "model/machine/chip_memory.h"
#include "model/machine/core.h"
#include "model/machine/cross_flags.h"
#include "model/machine/flag_traffic.h"
#include "model/machine/garbage_trials.h"
#include "model/report/tally.h"

namespace cubelab {

class Run : private StreamReader {
public:
    Run(const LaunchRequest& request, const LaunchInfo& info, const ChipMemory& chipMemory, const GlobalMemory& memory,
        std::span<StreamReader* const> readers, FindingLog& findings);

    /// Runs cores on the calling thread until the launch is over. Any number of threads may join.
    void Work();
    int CoreCount() const { return static_cast<int>(cores_.size()); }

    /// Before any thread works: lets the probe keep what it needs.
    void StartProbe() { probe_.emplace(memory_, CoreCount()); }

    // After every thread has left Work.

    void FlushOutput();
    LaunchStatus Status() const { return status_; }
    std::optional<Finding> TakeFailure() { return std::move(failure_); }

    // For the cores.

    const LaunchRequest& Request() const { return request_; }
    const LaunchInfo& Info() const { return info_; }
    const GlobalMemory& Memory() const { return memory_; }
    std::span<StreamReader* const> Readers() const { return readers_; }
    CrossFlags& Flags() { return flags_; }
    WaitProbe* Probe() { return probe_ ? &*probe_ : nullptr; }
    FindingLog& Findings() const { return findings_; }
    Tally& Complaints() { return complaints_; }
    bool HasFailed() const { return failed_.load(std::memory_order_relaxed); }

    void Wake(const std::vector<int>& cores);
    /// After a core's fault the others run on to their next wait, and the lowest core's fault counts. A failure from
    /// the host stops them at once.
    void Fail(LaunchStatus status, std::optional<Finding> finding);

private:
    enum class State : uint8_t { Moving, Blocked, Polling, ToWrite, ToOverwrite, ToMove, Over };

    struct Turn {
        State state = State::Moving;
        bool woken = false;  // since its turn began
    };

    /// A core's own while it runs, so it needs no lock.
    struct alignas(64) Conduct {
        FlagTraffic flags;
        std::optional<State> wish;  // why it gave up its turn, if that was the scheduler's doing
        bool mayOverwrite = false;
        bool isWriting = false;
        int64_t stepsSinceWrite = 0;
        int64_t stepsSinceFault = 0;
    };

    void Issued(const CoreId& id, const Instruction& instruction) override;
    void Executing(const CoreId& id, const Instruction& instruction, const Footprint& footprint) override;
    void GiveUpTurn(int core, State wish);
    void AwaitTurnToWrite(int core, GmRange range);
    void WriteAlone(int core, GmRange range);
    void FinishWrite(int core);

    /// -1 when the launch is over.
    int NextCore(std::unique_lock<std::mutex>& lock);
    void BeginRound();
    void EndTurn(int core, Core::Pause pause);
    void FailLocked(int core, LaunchStatus status, std::optional<Finding> finding);

    const LaunchRequest& request_;
    const LaunchInfo& info_;
    const GlobalMemory& memory_;
    std::vector<StreamReader*> readers_;
    FindingLog& findings_;
    CrossFlags flags_;
    std::deque<Core> cores_;
    std::optional<WaitProbe> probe_;
    std::vector<Conduct> conducts_;
    GarbageTrials garbageTrials_;

    std::mutex mutex_;
    std::condition_variable changed_;
    std::vector<Turn> turns_;
    std::deque<int> ready_;
    std::deque<int> writers_;    // that are still to run alone in this round
    int alone_ = -1;             // the core that is doing so
    std::vector<GmRange> news_;  // written in this round, and not yet seen by the cores that poll it
    int64_t rounds_ = 0;
    int running_ = 0;
    int unfinished_ = 0;
    int64_t idleTurns_ = 0;  // turns of polling cores since anything happened
    std::atomic<bool> failed_ = false;
    std::atomic<int> failedCore_ = INT_MAX;  // -1 for the host
    LaunchStatus status_ = LaunchStatus::Done;
    std::optional<Finding> failure_;
    Tally complaints_;
};

}  // namespace cubelab
