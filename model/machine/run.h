// One launch while it runs: its cores, and their turns on the host's threads. A thread takes any core that can move,
// and keeps it until it blocks, polls or ends. When none can move, that is a deadlock, known at once.
#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <span>
#include <vector>

#include "model/machine/chip_memory.h"
#include "model/machine/core.h"
#include "model/machine/cross_flags.h"
#include "model/report/tally.h"

namespace cubelab {

class Run {
public:
    Run(const LaunchRequest& request, const LaunchInfo& info, const ChipMemory& chipMemory, const GlobalMemory& memory,
        std::span<StreamReader* const> readers, FindingLog& findings);

    /// Runs cores on the calling thread until the launch is over. Any number of threads may join.
    void Work();
    int CoreCount() const { return static_cast<int>(cores_.size()); }

    /// Before any thread works: lets the probe keep what it needs.
    void StartProbe() { probe_.emplace(memory_); }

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
    /// Only the first failure counts. The host may call this too.
    void Fail(LaunchStatus status, std::optional<Finding> finding);

private:
    struct Turn {
        bool blocked = false;
        bool woken = false;  // since its turn began
    };

    /// -1 when the launch is over.
    int NextCore(std::unique_lock<std::mutex>& lock);
    void EndTurn(int core, Core::Pause pause);
    void FailLocked(LaunchStatus status, std::optional<Finding> finding);

    const LaunchRequest& request_;
    const LaunchInfo& info_;
    const GlobalMemory& memory_;
    std::span<StreamReader* const> readers_;
    FindingLog& findings_;
    CrossFlags flags_;
    std::deque<Core> cores_;
    std::optional<WaitProbe> probe_;

    std::mutex mutex_;
    std::condition_variable changed_;
    std::vector<Turn> turns_;
    std::deque<int> ready_;
    std::deque<int> polling_;
    int running_ = 0;
    int unfinished_ = 0;
    int64_t idleTurns_ = 0;  // turns of polling cores since anything happened
    std::atomic<bool> failed_ = false;
    LaunchStatus status_ = LaunchStatus::Done;
    std::optional<Finding> failure_;
    Tally complaints_;
};

}  // namespace cubelab
