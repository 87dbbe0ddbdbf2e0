// The checker reads the instruction stream, and hands each instruction to the checks, which know nothing of each other.
#pragma once

#include <deque>

#include "model/check/garbage/garbage_check.h"
#include "model/check/layout_check.h"
#include "model/check/operand_check.h"
#include "model/check/race/race_check.h"
#include "model/check/signal_check.h"

namespace cubelab::check {

class Checker : public StreamReader {
public:
    void Allocated(int64_t address, int64_t bytes, bool defined) override;
    void Freed(int64_t address) override;
    void HostCopied(int64_t to, int64_t from, int64_t bytes, const CallSite& site) override;
    void LaunchBegan(const LaunchInfo& launch) override;
    void BlockBegan(const CoreId& core, int64_t block, const MemoryView& memory) override;
    void Issued(const CoreId& core, const Instruction& instruction) override;
    void Executing(const CoreId& core, const Instruction& instruction, const Footprint& footprint) override;
    void BlockEnded(const CoreId& core) override;
    void LaunchEnded(bool completed) override;

    /// Call it when the cores of a launch have finished, before LaunchEnded.
    void JudgePolls(const PollTest& waits) { races_->JudgePolls(waits); }

    /// Reports the garbage in GM that nothing has read, as at the end of the program.
    void ReportUnread();

private:
    struct Allocation {
        int64_t begin = 0;
        int64_t end = 0;
        int number = -1;

        bool Has(int64_t address) const { return begin <= address && address < end; }
    };

    struct alignas(64) CoreState {
        const MemoryView* memory = nullptr;
        SignalCheck signals;
        OperandCheck operands;
        std::array<Allocation, 2> recent;
        std::vector<Touch> touches;
    };

    struct alignas(64) SlotState {
        std::mutex mutex;  // where its cores reach each other's buffers
        std::unique_ptr<LayoutCheck> layout;
    };

    Allocation AllocationAt(int64_t address) const;
    /// False when the touch is not the whole of the access.
    bool AddTouch(const CoreId& core, CoreState& state, const Access& access) const;

    Tally tally_;
    std::map<int64_t, Allocation> byEnd_;
    std::vector<int64_t> allocationBytes_;  // by number
    std::vector<int> freeNumbers_;
    GarbageCheck garbage_{tally_};

    // During a launch.
    const LaunchInfo* launch_ = nullptr;
    bool sharesBuffers_ = false;
    std::optional<RaceCheck> races_;
    std::vector<std::unique_ptr<CoreState>> cores_;
    std::vector<SlotState> slots_;
};

}  // namespace cubelab::check
