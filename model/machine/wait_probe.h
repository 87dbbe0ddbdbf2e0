// Tells a loop that polls GM from a read that only hopes to come late enough. When the value is already there, both
// read once and go on, so the instruction stream cannot tell. The probe keeps copies of a core's stack at some of its
// reads. After the launch it runs the scalar code again from there, with other values in GM: a poll then keeps on
// reading until it gives up, whichever wrong value it finds. A copy to UB is tried in the same way, from the scalar
// read of UB that follows it.
#pragma once

#include <map>
#include <mutex>
#include <string>
#include <unordered_map>
#include <vector>

#include "model/isa/stream_reader.h"
#include "model/machine/fiber.h"
#include "model/machine/global_memory.h"

namespace cubelab {

class Core;

/// Whether the instruction copies so little of GM to UB that it may be flags.
bool MayBePoll(const Instruction& instruction);

/// A core just before a scalar read of GM, or of UB after such a copy. The site and the address are then the copy's.
struct ReadPoint {
    Core* core = nullptr;
    int64_t block = 0;
    const void* site = nullptr;
    int64_t address = 0;
    int64_t bytes = 0;
    bool isCopy = false;
    uint64_t number = 0;              // in the core's program order
    uint64_t key = 0;                 // of its read and its count
    const uint64_t* total = nullptr;  // how often the core makes that read in the whole launch
    Fiber::Snapshot state = {};
};

/// One such run. It issues no instruction and reports nothing, and its stores are undone when it is destroyed.
class Trial {
public:
    /// The point's read finds `value` each time, and with `everywhere` so does every other read of GM. After a copy,
    /// every read of UB does. It counts as endless after `mostReads`.
    Trial(const GlobalMemory& memory, const ReadPoint& point, uint64_t value, bool everywhere, int64_t mostReads)
        : memory_(memory), point_(point), value_(value), everywhere_(everywhere), mostReads_(mostReads)
    {
    }
    ~Trial();
    Trial(const Trial&) = delete;
    Trial& operator=(const Trial&) = delete;

    /// Counts a step of the core. False once there is no more to learn.
    bool Step();
    void Issuing(const Instruction& instruction);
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
    /// What it is if it is a poll.
    Waiting Manner() const { return isCleanedBetweenReads_ ? Waiting::Afresh : Waiting::WithoutCleaning; }

private:
    const GlobalMemory& memory_;
    const ReadPoint& point_;
    uint64_t value_;
    bool everywhere_;
    int64_t mostReads_;
    bool hasFailed_ = false;
    bool hasCopied_ = false;  // since the last state was noted
    bool isInCycle_ = false;
    std::vector<uint64_t> states_;
    int64_t reads_ = 0;
    bool isCleaned_ = false;
    bool isCleanedBetweenReads_ = false;
    int64_t steps_ = 0;
    int64_t stepOfLastRead_ = 0;
    std::vector<std::pair<std::byte*, std::string>> overwritten_;
};

class WaitProbe {
public:
    /// How often one core has made each read. A read is a call site, a depth of the stack and an allocation.
    using ReadCounts = std::unordered_map<uint64_t, uint64_t>;

    WaitProbe(const GlobalMemory& memory, int cores) : memory_(memory), copies_(cores) {}

    // While the launch runs, from any thread.

    void NoteCopy(int core, const Instruction& copy);
    /// Completes a point that it wants.
    bool Wants(ReadPoint& point, const void* frame, ReadCounts& counts);
    void Keep(ReadPoint point);

    /// After a launch that finished: whether the scalar code at `site` waits for the value that it reads to change.
    /// `earlier` is one that the memory held before a core wrote it.
    Waiting Waits(const void* site, uint64_t earlier) const;

private:
    struct Copy {
        const void* site;
        int64_t address;
    };

    Waiting TryAtLength(const ReadPoint& point, uint64_t value) const;

    const GlobalMemory& memory_;
    std::vector<std::vector<Copy>> copies_;  // by core, its latest that no scalar read has followed
    std::mutex mutex_;
    std::unordered_map<uint64_t, std::map<int, ReadPoint>> points_;  // by their key, those of the lowest cores
    std::unordered_map<const void*, int> pointsOfSite_;
    int64_t keptBytes_ = 0;
};

}  // namespace cubelab
