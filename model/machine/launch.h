// Starting a kernel. This header is part of every kernel's compilation, so it stays small and C++17.
#pragma once

#include <cstdint>

#include "model/chip/hardware.h"

namespace cubelab {

/// The cores that one block of a launch has: 1:0 is a cube kernel, 0:1 a vector kernel, 1:1 and 1:2 are mixed.
struct KernelType {
    uint8_t cubeCores = 1;
    uint8_t vectorCores = VECTOR_CORES_PER_CUBE;
    bool declaredMixed = false;    // __mix__(1, 0) and __mix__(0, 1) may use cross-core flags
    bool startsPiecemeal = false;  // declared without __schedmode__(1), so its cores start one by one as they fall free
};

struct LaunchRequest {
    const char* kernelName = "kernel";
    int arch = 0;  // the __NPU_ARCH__ that the kernel was compiled for; 0 runs on any chip
    KernelType type;
    bool automaticSync = true;  // false for --cce-auto-sync=off
    int64_t blockCount = 0;
    uint64_t dynamicUbBytes = 0;
    void* stream = nullptr;
    void (*entry)(const void* closure, CoreKind kind) = nullptr;  // called once on each core
    const void* closure = nullptr;                                // the arguments, which kernels may read
    uint64_t closureBytes = 0;
    const void* site = nullptr;  // a return address at the launch
};

enum class LaunchStatus : uint8_t {
    Done,
    Refused,      // nothing ran: a bad block count, or a kernel for another architecture
    Fault,        // a core did what the hardware cannot
    Deadlock,     // no core could go on
    Interrupted,  // by the host, which is no finding
};

/// Runs the kernel to its end on the process's device. A failure has been reported when this returns.
LaunchStatus Launch(const LaunchRequest& request);

/// Says which architecture the program was compiled for. That selects the chip when CUBELAB_CHIP does not.
void DeclareArchitecture(int arch);

/// The kind of the core that is calling.
CoreKind CurrentCoreKind();

}  // namespace cubelab
