// Device memory is not mapped on the host of a card. Here its pages are closed to every thread that is not at work in
// the model, so that host code which dereferences it faults.
//
// With memory protection keys that is a bit of each thread, and costs nothing. Without them all pages are opened while
// any thread is in the model. Closing them again is rationed, so a long program is then checked only in part.
#pragma once

#include <cstdint>
#include <span>

namespace cubelab {

/// `begin` is the start of a page.
void GuardDevicePages(uintptr_t begin, int64_t bytes);
/// Opens them for good. Does nothing for pages that are not guarded.
void UnguardDevicePages(uintptr_t begin);

/// Lets the calling thread, and those that it starts, use device memory for as long as it lives. It may nest.
class DeviceAccess {
public:
    DeviceAccess();
    ~DeviceAccess();
    DeviceAccess(const DeviceAccess&) = delete;
    DeviceAccess& operator=(const DeviceAccess&) = delete;

    static bool IsHeld();
    /// Opens the allocation at `address` to all threads, until none has access any more.
    static void Share(const void* address);
    /// For a thread that has access, or works for one that has. It loses the right when it jumps out of a signal
    /// handler.
    static void Renew();
};

struct HostFault {
    uintptr_t address;
    bool isWrite;                  // false if the processor does not say
    std::span<void* const> sites;  // return addresses, from the access outwards
};

/// Hears of the faults on pages that it has closed, on the thread that faulted.
class FaultListener {
public:
    virtual ~FaultListener() = default;

    virtual bool Guards(uintptr_t address) = 0;
    /// Opens the page. The access is then made again.
    virtual void Faulted(const HostFault& fault) = 0;
};

void AddFaultListener(FaultListener& listener);
void RemoveFaultListener(FaultListener& listener);
/// Null if the fault is no guard's doing.
FaultListener* ListenerFor(uintptr_t address);

}  // namespace cubelab
