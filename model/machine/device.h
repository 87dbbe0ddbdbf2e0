// One NPU, as the host sees it: memory, launches, and the stream that they make. It knows no reader of that stream;
// model/runtime/ adds them. Every member may be called from any host thread.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

#include "model/chip/chip.h"
#include "model/machine/launch.h"

namespace cubelab {

class FindingLog;
class StreamReader;

struct Allocation {
    uintptr_t begin = 0;
    int64_t bytes = 0;
};

/// The checker takes undefined memory for garbage until a kernel, HostCopy or HostFill writes it. Defined memory is
/// for callers that write it directly.
enum class Contents : uint8_t { Defined, Undefined };

class Device {
public:
    static constexpr int MAX_THREADS = 1024;

    /// Each is asked once, when its answer is first needed and has not been set.
    struct Defaults {
        std::function<const Chip&()> chip;
        std::function<int()> threads;
    };

    Device(FindingLog& findings, Defaults defaults);
    ~Device();

    const Chip& GetChip();
    /// Null until a chip has been needed or selected.
    const Chip* ChosenChip();
    void SelectChip(const Chip& chip);

    int Threads();
    void SetThreads(int threads);

    /// Whether to report the broken rules that the card runs through (Core::Complain). What stops a launch always is.
    void SetReportsComplaints(bool isOn);

    /// Global memory, zeroed. Null when the chip or the host does not have that much left.
    void* Allocate(int64_t bytes, Contents contents = Contents::Defined);
    /// False when `address` is not the start of a live allocation.
    bool Free(void* address);
    std::optional<Allocation> FindAllocation(const void* address);
    /// Also one that `address` has missed by a little.
    std::optional<Allocation> AllocationAround(const void* address);
    int64_t AllocatedBytes();

    /// Copies and fills by the host are part of the instruction stream. The caller has checked the ranges.
    void HostCopy(void* to, const void* from, int64_t bytes, const void* site);
    void HostFill(void* to, uint8_t value, int64_t bytes, const void* site);

    LaunchStatus Launch(const LaunchRequest& request);
    /// While this is set, the launch that is running and every later one end as Interrupted. It does not wait: a core
    /// stops at its next instruction or memory access, or when it is found to be in an endless loop without any.
    void SetInterrupted(bool isInterrupted);

    /// `reader` sees everything that the device does until it is removed.
    void AddReader(StreamReader& reader);
    void RemoveReader(StreamReader& reader);

    /// The kernels that `launches` starts run their scalar code only. `reader`, and no other, sees what they issue.
    void Rehearse(StreamReader& reader, const std::function<void()>& launches);

    /// Calls `work`, unless another thread is using the device. No reader hears anything meanwhile.
    void IfIdle(const std::function<void()>& work);

private:
    struct State;

    std::unique_ptr<State> state_;
};

}  // namespace cubelab
