// The process's one NPU, as the host sees it. Every member may be called from any host thread.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

#include "model/chip/chip.h"
#include "model/machine/launch.h"

namespace cubelab {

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
    static Device& Instance();

    /// CUBELAB_CHIP, or else the chip that the program declared, or else the default of the architecture that it did.
    const Chip& GetChip();
    void SelectChip(const Chip& chip);
    void DeclareChip(const Chip& chip);
    void DeclareArchitecture(int arch);

    /// CUBELAB_THREADS, or else the processors that this process may use.
    int Threads();
    void SetThreads(int threads);

    /// CUBELAB_CHECK, or else true. Memory that was allocated with the checker off counts as defined.
    void SetChecking(bool isOn);
    /// Reports garbage that kernels have left in GM and nothing has read. The end of the program does so too.
    void FinishChecks();

    /// Global memory, zeroed. Null when the chip or the host does not have that much left.
    void* Allocate(int64_t bytes, Contents contents = Contents::Defined);
    /// False when `address` is not the start of a live allocation.
    bool Free(void* address);
    std::optional<Allocation> FindAllocation(const void* address);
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

private:
    struct State;

    Device();
    ~Device();

    std::unique_ptr<State> state_;
};

}  // namespace cubelab
