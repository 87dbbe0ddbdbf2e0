// Races, by happens-before: two accesses to the same bytes, one of them a write, that nothing orders.
#pragma once

#include <unordered_map>

#include "model/check/race/buffer_history.h"
#include "model/check/race/core_order.h"
#include "model/check/race/gm_history.h"

namespace cubelab::check {

/// Whether the scalar code at a site waits for the value that it reads to change, given one that it had earlier.
using PollTest = std::function<bool(const void* site, uint64_t earlierValue)>;

/// Lasts for one launch.
class RaceCheck {
public:
    /// `allocationBytes` is indexed by the allocations' numbers.
    RaceCheck(const LaunchInfo& launch, std::span<const int64_t> allocationBytes, Tally& tally);
    ~RaceCheck();

    void BeginCore(int core, CoreKind kind);
    void Issue(int core, const Instruction& instruction);
    /// `values` are needed only if it touches data.
    void Execute(const CoreStep& step, const MemoryView* values = nullptr);
    void EndBlock(int core);
    /// Reports the unordered scalar reads of small writes, but for those that are polls.
    void JudgePolls(const PollTest& waits);
    void EndLaunch() { crossOrder_.NoteUntaken(launch_, tally_); }

private:
    struct ScalarRead {
        Use use;
        int allocation;
    };

    struct CoreState {
        CoreOrder order;
        bool hasAutomaticSync;
        int64_t issued = 0;
        std::optional<ScalarRead> pendingRead = {};
        // By site, what the first small write to GM replaced.
        std::unordered_map<const void*, uint64_t> replaced = {};
        // Races that this core came upon and that a poll would excuse, by the sites and the core of the read.
        std::map<std::tuple<const void*, const void*, int>, std::pair<Use, Use>> readsAndWrites = {};
    };

    GmHistory& HistoryOf(int allocation);
    void CheckPendingRead(CoreState& state);
    static void Suspect(CoreState& state, const Use& read, const Use& write);
    void OnRace(CoreState& state, const Use& earlier, const Use& later, Space space);

    const LaunchInfo& launch_;
    std::span<const int64_t> allocationBytes_;
    Tally& tally_;
    CrossOrder crossOrder_;
    std::vector<std::unique_ptr<CoreState>> cores_;
    std::vector<BufferHistory> buffers_;
    std::vector<std::atomic<GmHistory*>> allocations_;  // made on first use
};

}  // namespace cubelab::check
