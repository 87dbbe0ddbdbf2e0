// How a checker, a timer or a test sees everything that the device does, without the primitives knowing of it.
#pragma once

#include <functional>
#include <optional>

#include "model/chip/chip.h"
#include "model/isa/footprint.h"

namespace cubelab {

struct MemoryView;

struct CoreId {
    CoreKind kind = CoreKind::Cube;
    int slot = 0;      // the group of cores that runs one block at a time
    int subBlock = 0;  // which vector core of that group
    int index = 0;     // among the launch's cores of its kind
};

struct LaunchInfo {
    const Chip* chip;
    const char* kernelName;
    CallSite site;
    const void* stream;
    int64_t blockCount;
    int slots;
    int cubeCoresPerSlot;
    int vectorCoresPerSlot;
    bool automaticSync = true;  // the compiler orders the scalar and vector work of a vector core
    bool isRehearsal = false;   // instructions are issued, and neither checked nor executed
    int64_t number = 0;         // how many launches the device had before
};

/// A loop that never cleans the line that it reads is `WithoutCleaning`.
enum class Waiting : uint8_t { None, WithoutCleaning, Afresh };

/// Whether the scalar code at `site` waits for the value that it reads from GM to change. `earlierValue` is one that
/// the memory held before a core wrote it. Each question runs that code again, so it is slow.
using PollTest = std::function<Waiting(const void* site, uint64_t earlierValue)>;

/// Calls about one core never overlap, but different cores call from different threads.
class StreamReader {
public:
    virtual ~StreamReader() = default;

    /// Memory that is not `defined` holds garbage on the card.
    virtual void Allocated(int64_t /*address*/, int64_t /*bytes*/, bool /*defined*/) {}
    virtual void Freed(int64_t /*address*/) {}
    /// Either address may be the host's own. A fill has no source.
    virtual void HostCopied(int64_t /*to*/, int64_t /*from*/, int64_t /*bytes*/, const CallSite& /*site*/) {}
    virtual void LaunchBegan(const LaunchInfo& /*launch*/) {}
    virtual void BlockBegan(const CoreId& /*core*/, int64_t /*block*/, const MemoryView& /*memory*/) {}
    /// In program order.
    virtual void Issued(const CoreId& /*core*/, const Instruction& /*instruction*/) {}
    /// Just before it takes effect, in an order that the hardware could take: a wait comes after the set that released
    /// it, on any core.
    virtual void Executing(const CoreId& /*core*/, const Instruction& /*instruction*/, const Footprint& /*footprint*/)
    {
    }
    /// The core's last write is now in GM. Only in a launch on several cores.
    virtual void Written(const CoreId& /*core*/) {}
    virtual void BlockEnded(const CoreId& /*core*/) {}
    /// When a poll finds its value at once, the stream cannot tell it from a plain read. A reader that needs to know
    /// returns true, and gets CoresFinished after each launch that completes on more than one core.
    virtual bool AsksAboutPolls() const { return false; }
    virtual void CoresFinished(const PollTest& /*isPoll*/) {}
    virtual void LaunchEnded(bool /*completed*/) {}
};

}  // namespace cubelab
