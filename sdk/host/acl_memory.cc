// Allocating and freeing.
#include "sdk/host/acl_memory.h"

#include "model/check/host/host_order.h"
#include "model/numeric/integer.h"
#include "model/rules/host.h"
#include "model/runtime/runtime.h"
#include "sdk/host/host_memory.h"
#include "sdk/host/session.h"

using namespace cubelab;
using namespace cubelab::sdk;

namespace {

size_t TotalBytes() { return CurrentDevice().GetChip().memoryGibibytes * GIB; }
size_t FreeBytes() { return TotalBytes() - std::min<size_t>(TotalBytes(), CurrentDevice().AllocatedBytes()); }

void CheckRequest(void** result, size_t size)
{
    *NotNull(result, "the pointer to the result") = nullptr;
    if (size == 0) {
        Refuse(ACL_ERROR_INVALID_PARAM, "size is 0");
    }
    Session::Lock()->CurrentContext();
}

void AllocateOnDevice(void** devPtr, size_t size, const void* site)
{
    CheckRequest(devPtr, size);
    const std::scoped_lock lock(HostMemory::Instance().lifetimes);
    if (size > FreeBytes()) {
        Refuse(ACL_ERROR_RT_MEMORY_ALLOCATION, "{} bytes were asked for, and the {} has {} left", size,
               CurrentDevice().GetChip().name, FreeBytes());
    }
    *devPtr = CurrentDevice().Allocate(static_cast<int64_t>(size), cubelab::Contents::Undefined);
    if (*devPtr == nullptr) {
        Refuse(ACL_ERROR_RT_MEMORY_ALLOCATION, "this computer has no room for {} more bytes of device memory", size);
    }
    CurrentOrder().AddMemory(check::MemorySide::Device, *devPtr, static_cast<int64_t>(size), site);
    Session::Lock()->AddDeviceMemory(*devPtr);
}

// A policy chooses the size of pages, which the model does not have.
aclError Malloc(const char* function, const void* site, void** devPtr, size_t size, bool isPolicyListed)
{
    return AclCall(function, [&] {
        AllocateOnDevice(devPtr, size, site);
        if (!isPolicyListed) {
            ReportBreach(rules::ONE_MALLOC_POLICY, function, site, "has a policy that it ignores");
        }
    });
}

bool IsOnePolicy(int policy)
{
    return policy <= ACL_MEM_MALLOC_HUGE1G_ONLY_P2P || policy == ACL_MEM_TYPE_LOW_BAND_WIDTH ||
           policy == ACL_MEM_TYPE_HIGH_BAND_WIDTH;
}

[[noreturn]] void RefuseToFree(const void* address)
{
    const auto at = reinterpret_cast<uintptr_t>(NotNull(address, "the pointer"));
    std::string cause = "was freed already, or did not come from ACL";
    if (const auto allocation = CurrentDevice().FindAllocation(address)) {
        cause = at == allocation->begin ? "is device memory, which aclrtFree frees"
                                        : fmt::format("is {} bytes into a device allocation", at - allocation->begin);
    } else if (const auto block = HostMemory::Instance().Find(address); block && !block->freed) {
        cause = at == block->begin ? "is host memory, which aclrtFreeHost frees"
                                   : fmt::format("is {} bytes into a host allocation", at - block->begin);
    }
    Refuse(ACL_ERROR_RT_PARAM_INVALID, "{} {}", address, cause);
}

}  // namespace

void sdk::FreeDeviceMemory(void* address, const check::HostWork* freeing)
{
    const std::scoped_lock lock(HostMemory::Instance().lifetimes);
    const auto allocation = CurrentDevice().FindAllocation(address);
    if (!allocation || allocation->begin != reinterpret_cast<uintptr_t>(address)) {
        return Session::Lock()->TakeReleased(address) ? void() : RefuseToFree(address);
    }
    Session::Lock()->RemoveDeviceMemory(address);
    CurrentOrder().RemoveMemory(address, freeing);
    CurrentDevice().Free(address);
    HostMemory::Instance().Quarantine(address, allocation->bytes);
}

void sdk::FreePinnedMemory(void* address, const check::HostWork* freeing)
{
    const std::scoped_lock lock(HostMemory::Instance().lifetimes);
    const auto block = HostMemory::Instance().Find(address);
    if (!block || block->freed || block->begin != reinterpret_cast<uintptr_t>(address)) {
        RefuseToFree(address);
    }
    CurrentOrder().RemoveMemory(address, freeing);
    HostMemory::Instance().Free(*block);
}

aclError aclrtMalloc(void** devPtr, size_t size, aclrtMemMallocPolicy policy)
{
    return Malloc(__func__, __builtin_return_address(0), devPtr, size, IsOnePolicy(policy));
}

aclError aclrtMallocAlign32(void** devPtr, size_t size, aclrtMemMallocPolicy policy)
{
    return Malloc(__func__, __builtin_return_address(0), devPtr, size, IsOnePolicy(policy));
}

aclError aclrtMallocCached(void** devPtr, size_t size, aclrtMemMallocPolicy policy)
{
    return Malloc(__func__, __builtin_return_address(0), devPtr, size,
                  policy <= ACL_MEM_MALLOC_NORMAL_ONLY || policy == ACL_MEM_MALLOC_HUGE1G_ONLY);
}

// Freeing needs no context: programs do it from destructors that run after the device has been reset.
aclError aclrtFree(void* devPtr)
{
    const check::HostWork freeing = {__func__, __builtin_return_address(0)};
    return AclCall(__func__, [&] { FreeDeviceMemory(devPtr, &freeing); });
}

aclError aclrtMallocHost(void** hostPtr, size_t size)
{
    const void* site = __builtin_return_address(0);
    return AclCall(__func__, [&] {
        CheckRequest(hostPtr, size);
        const std::scoped_lock lock(HostMemory::Instance().lifetimes);
        *hostPtr = HostMemory::Instance().Allocate(size);
        if (*hostPtr == nullptr) {
            Refuse(ACL_ERROR_RT_MEMORY_ALLOCATION, "this computer has no room for {} more bytes", size);
        }
        CurrentOrder().AddMemory(check::MemorySide::Pinned, *hostPtr, static_cast<int64_t>(size), site);
    });
}

aclError aclrtFreeHost(void* hostPtr)
{
    const check::HostWork freeing = {__func__, __builtin_return_address(0)};
    return AclCall(__func__, [&] { FreePinnedMemory(hostPtr, &freeing); });
}

// The modelled chips have one kind of memory, so every attribute describes it.
aclError aclrtGetMemInfo(aclrtMemAttr /*attr*/, size_t* free, size_t* total)
{
    return AclCall(__func__, [&] {
        Session::Lock()->CurrentContext();
        *NotNull(free, "free") = FreeBytes();
        *NotNull(total, "total") = TotalBytes();
    });
}
