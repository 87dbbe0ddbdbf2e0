// Follows garbage through a kernel's own scalar code, which the model cannot look into. When a core has read some, its
// code is run ahead from a copy of its stack: once with the value that it read, and a few times with others. An
// instruction that comes out differently depends on the garbage, and the checker is told so when it is really issued.
#pragma once

#include <boost/container/small_vector.hpp>
#include <deque>
#include <mutex>
#include <shared_mutex>
#include <unordered_map>

#include "model/machine/traps.h"

namespace cubelab {

/// One such run. It executes no instruction and reports nothing, and its stores are undone when it ends.
class GarbageTrial {
public:
    /// An instruction that touches memory, or an access of the scalar unit.
    struct Step {
        CallSite site;
        uint64_t shape;         // a hash of its site and its footprint
        uint64_t digest;        // and of the values that it is given
        bool followsStaleRead;  // of bytes that an instruction of this trial should have written
        boost::container::small_vector<Region, 1> writes;
    };

    /// The read that the core is making finds `value` at `at`.
    GarbageTrial(std::byte* at, std::span<const uint8_t> value, int64_t mostBeats);

    /// False once the trial has to end.
    bool Beat() { return ++beats_ <= mostBeats_; }
    void Issuing(const Instruction& instruction, const Footprint& footprint);
    void BeforeAccess(std::byte* at, int64_t bytes, bool isWrite);
    void BeforeStaticWrite(std::byte* at, int64_t bytes) { statics_.Keep(at, bytes); }
    void Fail() { hasFailed_ = true; }
    void End(bool hasFinished);

    const std::vector<Step>& Steps() const { return steps_; }
    bool HasFailed() const { return hasFailed_; }
    bool HasFinished() const { return hasFinished_; }
    bool HasReadStale() const { return hasReadStale_; }

private:
    class UndoLog {
    public:
        void Keep(std::byte* at, int64_t bytes) { entries_.emplace_back(at, std::vector(at, at + bytes)); }
        void Undo();

    private:
        std::vector<std::pair<std::byte*, std::vector<std::byte>>> entries_;
    };

    void DigestStore();

    int64_t mostBeats_;
    int64_t beats_ = 0;
    std::vector<Step> steps_;
    UndoLog replaced_;  // the value that was read
    UndoLog stores_;
    UndoLog statics_;
    std::span<const std::byte> lastStore_;  // which the kernel makes only after the model has returned
    std::array<std::pair<int64_t, int64_t>, 2> unwritten_ = {{{INT64_MAX, 0}, {INT64_MAX, 0}}};  // in UB and in GM
    bool hasAwaitedOthers_ = false;
    bool hasReadStale_ = false;
    bool hasFailed_ = false;
    bool hasFinished_ = false;
};

/// What one core has learnt from its trials.
class ScalarFollower {
public:
    /// Takes `read` and leaves it empty, since the stack that is copied may own nothing. False when that site has had
    /// its share of trials.
    bool Prepare(const void* site, std::byte* at, isa::GarbageRead& read);
    void RunTrials(TrapGuard& guard, Core& core);
    /// For each real instruction that touches memory, in program order.
    const isa::Dependence* Next(const Instruction& instruction, const Footprint& footprint);

    /// The sdk's way to make a copy of its state share nothing with the original.
    static inline void (*unshareSdkState)(std::any& copy) = nullptr;

private:
    struct Expected {
        uint64_t shape;
        isa::Dependence* dependence;
    };

    isa::Dependence& DependenceOf(const GarbageTrial& actual, size_t step);
    void Compare(const GarbageTrial& actual, const GarbageTrial& other, isa::GarbageUse& use);

    std::byte* at_ = nullptr;
    isa::GarbageRead read_;
    int64_t readsOfSite_ = 0;
    std::unordered_map<const void*, int64_t> reads_;
    uint64_t next_ = 0;                                // the number of the next real instruction
    std::unordered_map<uint64_t, Expected> expected_;  // by that number
    std::deque<isa::Dependence> dependences_;          // a queued instruction may still point at one
};

/// A trial changes memory for a moment, so the other cores of the launch have to stand still.
class GarbageTrials {
public:
    /// As TrapGuard::Resume, and never with Pause::ReadGarbage.
    std::variant<Core::Pause, Finding> Resume(TrapGuard& guard, Core& core);

private:
    std::mutex gate_;  // keeps new turns from starving a core that waits for its trials
    std::shared_mutex turns_;
};

}  // namespace cubelab
