// One cube or vector core during a launch. The kernel's own code is its scalar unit, running on a fiber. Each other
// pipe is a queue: an instruction runs as soon as everything before it on its pipe has, and it is not itself waiting.
// Almost always that is the moment it is issued, and nothing is queued.
#pragma once

#include <any>
#include <atomic>
#include <functional>
#include <list>
#include <memory>
#include <utility>

#include "model/execute/execute.h"
#include "model/isa/scalar_garbage.h"
#include "model/isa/stream_reader.h"
#include "model/machine/bounds.h"
#include "model/machine/fiber.h"
#include "model/machine/launch.h"
#include "model/machine/pipe_sync.h"
#include "model/machine/poll_watch.h"
#include "model/machine/wait_probe.h"

namespace cubelab {

class FindingLog;
class GarbageTrial;
class Run;
class ScalarFollower;

class Core {
public:
    /// Why a core gave up its thread.
    enum class Pause : uint8_t { Blocked, Polling, Finished, Stopped, ToBeCopied, ReadGarbage };

    Core(Run& run, CoreId id, const MemoryView& memory, std::span<std::byte> stack);

    /// The core whose kernel is calling, or null on the host. A core may be on another thread after any instruction.
    static Core* Current();

    // What the kernel's primitives use.

    const CoreId& Id() const { return id_; }
    const LaunchInfo& Launch() const { return launch_; }
    KernelType Type() const { return type_; }
    int64_t Block() const { return block_; }
    uint64_t IssuedCount() const { return issued_; }
    std::byte* HostAddress(const Operand& operand) const;
    /// The sdk's registers. Each block starts with none.
    std::any& SdkState() { return sdkState_; }
    /// Text appears core by core when the launch ends, as it does on the card.
    void Print(std::string_view text);
    void FlushOutput();

    /// A template, so that the operation is copied once and no visitor has to find out what it is.
    template <class Op>
    void Issue(const Op& operation, Pipe pipe, const CallSite& site)
    {
        Instruction instruction = {operation, pipe, site};
        Issue(instruction, !isa::Ordering<Op>);
    }
    /// `issue` is called once, before the next instruction or at the end of the block.
    void Postpone(std::function<void()> issue) { postponed_ = std::move(issue); }
    void IssuePostponed();
    /// Calls `inspect` when this block's code has returned. A later call with the same key replaces it.
    void AtBlockEnd(const void* key, std::function<void()> inspect);
    /// Checks a load or store of the scalar unit, and waits for what is queued before it.
    std::byte* Touch(const Operand& at, int64_t bytes, bool isWrite, const CallSite& site);
    /// Inside a vector function, scalar code reaches UB from pipe V. Returns the pipe that it used before.
    Pipe SetScalarPipe(Pipe pipe) { return std::exchange(scalarPipe_, pipe); }
    /// The same for an atomic operation on GM. The caller says if it changed the value, since one that waits does not.
    std::byte* TouchAtomically(const Operand& at, int64_t bytes, bool replaces, const CallSite& site);
    void NoteProgress() { polls_.Progress(); }
    /// For the scheduler, from inside one of this core's instructions.
    void GiveUpTurn() { Suspend(Pause::Polling); }
    /// Counts this core's work and its readings of this clock. It starts higher in each launch, and is not a time.
    int64_t ReadClock();
    int64_t ClockAtLaunch() const { return launch_.number << 32; }
    /// UB as the next instruction of pipe V will find it, for one whose footprint depends on data. It is no access.
    const std::byte* Peek(const Operand& at, int64_t bytes, const CallSite& site);
    /// Checks a load or store through a raw pointer.
    void TouchPointer(uintptr_t address, uint64_t bytes, bool isWrite, const void* returnAddress);
    /// A tensor's operator() has given a reference to this address, so an access to it is not one through a raw
    /// pointer.
    void NoteElement(const void* address)
    {
        elements_[notedElements_++ % elements_.size()] = reinterpret_cast<uintptr_t>(address);
    }
    /// `cause` is reported in the place of an access that passes the end of that memory. Null withdraws it.
    void BlameOverruns(Space space, std::shared_ptr<const Finding> cause)
    {
        if (!IsOnTrial()) {
            overrunCauses_[static_cast<int>(space)] = std::move(cause);
        }
    }

    /// Ends the launch. The message is completed with the call and the core.
    [[noreturn]] void Fail(Finding finding, const CallSite& site);
    /// Reports a broken rule that the card would run through, once for each call site.
    void Complain(Finding finding, const CallSite& site);

    // What the scheduler uses.

    Pause Resume();
    bool TakeProgress() { return polls_.TakeProgress(); }
    /// Grows while the core does anything that the model can see.
    uint64_t Heartbeat() const { return heartbeat_.load(std::memory_order_relaxed); }
    /// One instruction may take long, when it has to catch up with many.
    bool IsExecuting() const { return isExecuting_.load(std::memory_order_relaxed); }
    /// For a signal handler that is about to jump out of the current core.
    static void AbandonCurrent();

    // What the probe uses, once the launch is over.

    /// The next Resume runs `trial` from that point.
    void Rewind(const ReadPoint& point, Trial& trial);
    bool IsOnTrial() const { return trial_ != nullptr || garbageTrial_ != nullptr; }

    // What follows garbage through scalar code, after Pause::ReadGarbage.

    ScalarFollower& Follower() const { return *follower_; }
    /// `resume` runs the core on this trial. The core is then put back where it was.
    void Try(GarbageTrial& trial, const std::function<void()>& resume);

    // What a report uses.

    FindingLog& Findings() const;
    std::string Name() const;
    const PipeSync& Sync() const { return sync_; }
    Pause LastPause() const { return pause_; }
    const CallSite& LastSite() const { return lastSite_; }
    const std::list<Instruction>& Queue(Pipe pipe) const { return queues_[static_cast<int>(pipe)]; }
    std::span<std::byte> Stack() const { return fiber_.Stack(); }

private:
    static void Main(void* self);

    void Issue(Instruction& instruction, bool mayTouchMemory);
    void Beat();
    void AddWhatIsKnown(Instruction& instruction);
    std::byte* TouchOnTrial(const Operand& at, int64_t bytes, bool isWrite, const CallSite& site);
    void OfferToProbe(const Operand& at, int64_t bytes, const CallSite& site);
    void YieldIfPolling(const Operand& at, const CallSite& site);
    void Suspend(Pause reason);
    template <class Condition>
    void Await(Condition isMet);
    void CheckBounds(const Instruction& instruction, const Footprint& footprint);
    void CheckClosely(const Access& access, const Instruction& instruction);
    bool IsReady(const Instruction& instruction, SyncEffect sync);
    void Retire(const Instruction& instruction, SyncEffect sync, const Footprint& footprint);
    void Drain();
    Finding Completed(Finding finding, const CallSite& site) const;

    Run& run_;
    const LaunchInfo& launch_;
    KernelType type_;
    CoreId id_;
    MemoryView memory_;
    Fiber fiber_;
    BoundsCheck bounds_;
    PipeSync sync_;
    PollWatch polls_;
    WaitProbe::ReadCounts readCounts_;
    ReadPoint point_;  // that is being copied
    Trial* trial_ = nullptr;
    GarbageTrial* garbageTrial_ = nullptr;
    isa::GarbageRead garbageRead_;
    std::shared_ptr<ScalarFollower> follower_;  // made at the first read of garbage
    const void* faultyCall_ = nullptr;          // the site of an error, until another call issues an instruction
    bool hasFaultyCallIssued_ = false;
    bool hasDroppedCall_ = false;  // in this block, a call with an error has left its results unwritten
    std::array<std::list<Instruction>, PIPE_COUNT> queues_;
    size_t queued_ = 0;
    uint64_t issued_ = 0;
    int64_t ticks_ = 0;
    std::atomic<uint64_t> heartbeat_ = 0;
    std::atomic<bool> isExecuting_ = false;
    int64_t block_ = 0;
    CallSite lastSite_;
    Pause pause_ = Pause::Blocked;
    Pipe scalarPipe_ = Pipe::S;
    std::any sdkState_;
    std::function<void()> postponed_;
    std::vector<std::pair<const void*, std::function<void()>>> atBlockEnd_;
    std::array<uintptr_t, 8> elements_ = {};
    size_t notedElements_ = 0;
    std::array<std::shared_ptr<const Finding>, SPACE_COUNT> overrunCauses_;
    std::string output_;
};

}  // namespace cubelab
