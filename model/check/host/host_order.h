// Order on the host. The model does all work at once, but on the card it is pending until the host has waited for it.
// So this keeps the bytes that pending work touches, and reports whatever else touches them without following it: the
// host's copies, its own code, a free, or another stream.
//
// It knows only the memory that it is told of. Memory that the host may touch, such as GmAlloc's, costs nothing.
#pragma once

#include <atomic>
#include <mutex>
#include <set>

#include "model/check/host/host_finding.h"
#include "model/isa/stream_reader.h"

namespace cubelab {
class FindingLog;
}

namespace cubelab::check {

/// Bytes that a copy or an operator touches, by their addresses. Those in no known memory are left out.
struct HostTouch {
    AccessKind kind;
    ByteExtent extent;

    /// `axes` repeat the run. Where an extent cannot hold them all, only the first element of the others counts.
    static HostTouch Of(AccessKind kind, const void* address, int64_t runBytes, std::span<const Axis> axes = {});
};

/// Safe from any thread.
class HostOrder : public StreamReader, FaultListener {
public:
    /// Hears of device memory that host code has reached, and may go on to write unseen.
    using OnExposed = std::function<void(void* address, int64_t bytes)>;

    HostOrder(FindingLog& findings, OnExposed onExposed);
    ~HostOrder() override;

    /// While off it takes no memory, and it forgets what it had.
    void SetOn(bool isOn);
    bool IsOn() const { return isOn_; }

    void AddMemory(MemorySide side, const void* address, int64_t bytes, const void* site);
    /// Comes before the memory is freed. Reports pending work on it as a race with `freeing`, if that is given.
    void RemoveMemory(const void* address, const HostWork* freeing = nullptr);

    // A pool gives a freed block to the next request of its size on the same stream, without waiting for any other.

    void ReturnToPool(const void* address, StreamId home, int64_t blockBytes);
    void TakeFromPool(const void* address, StreamId home, int64_t blockBytes);

    /// Comes before work other than a launch. It opens the pinned memory that the work touches.
    void Begin(const HostWork& work, std::span<const HostTouch> touches);
    /// Comes after it.
    void End();

    StreamClock Record(StreamId stream);
    /// A null stream is the host.
    void Wait(StreamId stream, const StreamClock& clock);
    void Finish(StreamId stream) { Wait(nullptr, Record(stream)); }
    void FinishAll();
    bool IsFinished(const StreamClock& clock);

    void Freed(int64_t address) override { RemoveMemory(reinterpret_cast<const void*>(address)); }
    /// A launch without a stream has ended when its call returns.
    void LaunchBegan(const LaunchInfo& launch) override;
    void Executing(const CoreId& core, const Instruction& instruction, const Footprint& footprint) override;
    void LaunchEnded(bool completed) override;

private:
    /// Work whose touches are being noted.
    struct Turn {
        HostWork work;
        int64_t number = 0;
        std::map<StreamId, HostRace> races = {};  // the latest with each stream
    };

    struct alignas(64) CoreTouches {
        std::vector<HostTouch> touches;
    };

    using Lock = std::unique_lock<std::recursive_mutex>;

    bool Guards(uintptr_t address) override;
    void Faulted(const HostFault& fault) override;

    PendingMemory* MemoryAt(uintptr_t address);
    void FindRaces(Turn& turn, const PendingMemory& memory, AccessKind kind, const ByteExtent& extent,
                   std::string_view verb) const;
    /// Returns the memory, if it is known.
    PendingMemory* Note(Turn& turn, HostTouch touch);
    void NoteAll(std::vector<HostTouch>& touches);
    /// Reports the races, and goes on as if the missing wait had been there. Releases the lock.
    void Conclude(Turn& turn, Lock& lock);
    void ForgetFinished();

    FindingLog& findings_;
    OnExposed onExposed_;
    std::recursive_mutex mutex_;
    std::atomic<bool> isOn_ = false;
    int64_t count_ = 0;  // numbers memories and work
    StreamClocks clocks_;
    std::map<uintptr_t, PendingMemory> memories_;
    std::set<PendingMemory*> busy_;    // those that have uses
    std::set<PendingMemory*> opened_;  // pinned memory, between Begin and End
    std::multimap<std::pair<StreamId, int64_t>, std::vector<PendingUse>> pooled_;

    // During a launch.
    const LaunchInfo* launch_ = nullptr;
    Turn launchTurn_;
    std::vector<CoreTouches> cores_;
};

}  // namespace cubelab::check
