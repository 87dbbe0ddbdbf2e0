// Tells a loop that polls GM from a read that only hopes to come late enough. When the value is already there, both
// read once and go on, so the instruction stream cannot tell. The probe keeps copies of a core's stack at some of its
// reads. After the launch it runs the scalar code again from there, with other values in GM: a poll then keeps on
// reading until it gives up, whichever wrong value it finds.
#pragma once

#include <mutex>
#include <string>
#include <unordered_map>
#include <vector>

#include "model/machine/fiber.h"
#include "model/machine/global_memory.h"

namespace cubelab {

class Core;

/// A core just before a scalar read of GM.
struct ReadPoint {
    Core* core = nullptr;
    int64_t block = 0;
    const void* site = nullptr;
    int64_t address = 0;
    int64_t bytes = 0;
    Fiber::Snapshot state = {};
};

/// One such run. It issues no instruction and reports nothing, and its stores are undone when it is destroyed.
class Trial {
public:
    /// The point's read finds `value` each time, and with `everywhere` so does every other read of GM.
    Trial(const GlobalMemory& memory, const ReadPoint& point, uint64_t value, bool everywhere)
        : memory_(memory), point_(point), value_(value), everywhere_(everywhere)
    {
    }
    ~Trial();
    Trial(const Trial&) = delete;
    Trial& operator=(const Trial&) = delete;

    /// Counts a step of the core. False once there is no more to learn.
    bool Step();
    void BeforeAccess(std::byte* at, int64_t bytes, bool isWrite);
    /// Before the first few reads of the point's address.
    bool WantsStateAt(int64_t address) const;
    void NoteState(uint64_t state);
    void Fail() { hasFailed_ = true; }

    /// Of the point's address.
    int64_t Reads() const { return reads_; }
    bool IsEndless() const;
    /// It came back to the same registers and variables, so only another value could end it.
    bool IsInCycle() const { return isInCycle_; }
    bool HasFailed() const { return hasFailed_; }

private:
    const GlobalMemory& memory_;
    const ReadPoint& point_;
    uint64_t value_;
    bool everywhere_;
    bool hasFailed_ = false;
    bool isInCycle_ = false;
    std::vector<uint64_t> states_;
    int64_t reads_ = 0;
    int64_t steps_ = 0;
    int64_t stepOfLastRead_ = 0;
    std::vector<std::pair<std::byte*, std::string>> overwritten_;
};

class WaitProbe {
public:
    /// How often one core has made each read. A read is a call site, a depth of the stack and an allocation.
    using ReadCounts = std::unordered_map<uint64_t, uint64_t>;

    explicit WaitProbe(const GlobalMemory& memory) : memory_(memory) {}

    // While the launch runs, from any thread.

    bool Wants(const ReadPoint& point, const void* frame, ReadCounts& counts);
    void Keep(ReadPoint point);

    /// After a launch that finished: whether the scalar code at `site` waits for the value that it reads to change.
    /// `earlier` is one that the memory held before a core wrote it.
    bool Waits(const void* site, uint64_t earlier) const;

private:
    const GlobalMemory& memory_;
    std::mutex mutex_;
    std::unordered_map<uint64_t, int> takers_;  // the cores that have reached each count of each read
    std::unordered_map<const void*, int> pointsOfSite_;
    int64_t keptBytes_ = 0;
    std::vector<ReadPoint> points_;
};

}  // namespace cubelab
