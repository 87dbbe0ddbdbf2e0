// Allocating and freeing.
#include "model/numeric/integer.h"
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

void AllocateOnDevice(void** devPtr, size_t size)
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

// A policy chooses the size of pages, which the model does not have.
aclError aclrtMalloc(void** devPtr, size_t size, aclrtMemMallocPolicy /*policy*/)
{
    return AclCall(__func__, [&] { AllocateOnDevice(devPtr, size); });
}

aclError aclrtMallocAlign32(void** devPtr, size_t size, aclrtMemMallocPolicy /*policy*/)
{
    return AclCall(__func__, [&] { AllocateOnDevice(devPtr, size); });
}

aclError aclrtMallocCached(void** devPtr, size_t size, aclrtMemMallocPolicy /*policy*/)
{
    return AclCall(__func__, [&] { AllocateOnDevice(devPtr, size); });
}

// Freeing needs no context: programs do it from destructors that run after the device has been reset.
aclError aclrtFree(void* devPtr)
{
    return AclCall(__func__, [&] {
        const std::scoped_lock lock(HostMemory::Instance().lifetimes);
        const auto allocation = CurrentDevice().FindAllocation(devPtr);
        if (!allocation || !CurrentDevice().Free(devPtr)) {
            RefuseToFree(devPtr);
        }
        HostMemory::Instance().Quarantine(devPtr, allocation->bytes);
    });
}

aclError aclrtMallocHost(void** hostPtr, size_t size)
{
    return AclCall(__func__, [&] {
        CheckRequest(hostPtr, size);
        const std::scoped_lock lock(HostMemory::Instance().lifetimes);
        *hostPtr = HostMemory::Instance().Allocate(size);
        if (*hostPtr == nullptr) {
            Refuse(ACL_ERROR_RT_MEMORY_ALLOCATION, "this computer has no room for {} more bytes", size);
        }
    });
}

aclError aclrtFreeHost(void* hostPtr)
{
    return AclCall(__func__, [&] {
        const std::scoped_lock lock(HostMemory::Instance().lifetimes);
        if (!HostMemory::Instance().Free(hostPtr)) {
            RefuseToFree(hostPtr);
        }
    });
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
