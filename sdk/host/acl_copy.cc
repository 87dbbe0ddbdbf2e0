// Copies and fills by the host. Both ends are checked in full before a byte moves.
#include <cstring>

#include "model/runtime/runtime.h"
#include "sdk/host/host_memory.h"
#include "sdk/host/session.h"

using namespace cubelab;
using namespace cubelab::sdk;

namespace {

/// Plain host memory is whatever ACL did not allocate, so its extent is unknown.
enum class Place : uint8_t { Device, AclHost, PlainHost };

/// One end of a copy.
struct End {
    const char* name;
    const void* address;
    size_t bytes;
};

[[noreturn]] void RefuseRange(End end, const std::string& cause)
{
    throw AclFailure{ACL_ERROR_RT_PARAM_INVALID, fmt::format("{} {} {}", end.name, end.address, cause),
                     FindingKind::Bounds};
}

void CheckInside(End end, uintptr_t begin, size_t bytes, const char* side)
{
    const size_t offset = reinterpret_cast<uintptr_t>(end.address) - begin;
    if (offset > bytes || end.bytes > bytes - offset) {
        RefuseRange(end,
                    fmt::format("is at offset {} of a {} allocation of {} bytes, and {} bytes from there do not fit",
                                offset, side, bytes, end.bytes));
    }
}

Place Locate(End end)
{
    NotNull(end.address, end.name);
    if (const auto allocation = CurrentDevice().FindAllocation(end.address)) {
        CheckInside(end, allocation->begin, allocation->bytes, "device");
        return Place::Device;
    }
    if (const auto block = HostMemory::Instance().Find(end.address)) {
        if (block->freed) {
            RefuseRange(end, "is memory that has been freed");
        }
        CheckInside(end, block->begin, block->bytes, "host");
        return Place::AclHost;
    }
    return Place::PlainHost;
}

void CheckSide(End end, Place place, bool onDevice, const char* kind)
{
    if (onDevice && place != Place::Device) {
        RefuseRange(end, fmt::format("is in no live device allocation, but the kind is {}", kind));
    }
    if (!onDevice && place == Place::Device) {
        RefuseRange(end, fmt::format("is device memory, but the kind is {}", kind));
    }
}

void CheckEnds(End to, End from, aclrtMemcpyKind kind)
{
    const Place toPlace = Locate(to);
    const Place fromPlace = Locate(from);
    const auto expect = [&](bool fromDevice, bool toDevice, const char* name) {
        CheckSide(to, toPlace, toDevice, name);
        CheckSide(from, fromPlace, fromDevice, name);
    };
    switch (kind) {
        case ACL_MEMCPY_DEFAULT: return;
        case ACL_MEMCPY_HOST_TO_HOST: return expect(false, false, "host to host");
        case ACL_MEMCPY_HOST_TO_DEVICE:
        case ACL_MEMCPY_HOST_TO_BUF_TO_DEVICE: return expect(false, true, "host to device");
        case ACL_MEMCPY_DEVICE_TO_HOST: return expect(true, false, "device to host");
        case ACL_MEMCPY_DEVICE_TO_DEVICE:
        case ACL_MEMCPY_INNER_DEVICE_TO_DEVICE: return expect(true, true, "device to device");
        default: Refuse(ACL_ERROR_INVALID_PARAM, "{} is not a kind of copy for one device", static_cast<int>(kind));
    }
}

void CheckRoom(size_t count, size_t room, const char* name)
{
    if (count > room) {
        throw AclFailure{ACL_ERROR_RT_PARAM_INVALID, fmt::format("count is {}, more than {}, {}", count, name, room),
                         FindingKind::Bounds};
    }
}

void Copy(void* dst, size_t destMax, const void* src, size_t count, aclrtMemcpyKind kind, const void* site)
{
    if (count == 0) {
        return;
    }
    CheckRoom(count, destMax, "destMax");
    const std::shared_lock lock(HostMemory::Instance().lifetimes);
    CheckEnds({"dst", dst, count}, {"src", src, count}, kind);
    CurrentDevice().HostCopy(dst, src, static_cast<int64_t>(count), site);
}

size_t Extent(size_t pitch, size_t width, size_t height)
{
    size_t bytes = 0;
    if (width > pitch) {
        Refuse(ACL_ERROR_INVALID_PARAM, "rows of {} bytes do not fit a pitch of {}", width, pitch);
    }
    if (__builtin_mul_overflow(pitch, height - 1, &bytes) || __builtin_add_overflow(bytes, width, &bytes)) {
        Refuse(ACL_ERROR_INVALID_PARAM, "{} rows with a pitch of {} are more than any memory holds", height, pitch);
    }
    return bytes;
}

void CopyRows(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width, size_t height,
              aclrtMemcpyKind kind, const void* site)
{
    if (width == 0 || height == 0) {
        return;
    }
    const std::shared_lock lock(HostMemory::Instance().lifetimes);
    CheckEnds({"dst", dst, Extent(dpitch, width, height)}, {"src", src, Extent(spitch, width, height)}, kind);
    for (size_t row = 0; row < height; ++row) {
        CurrentDevice().HostCopy(static_cast<std::byte*>(dst) + row * dpitch,
                                 static_cast<const std::byte*>(src) + row * spitch, static_cast<int64_t>(width), site);
    }
}

void Fill(void* address, size_t maxCount, int32_t value, size_t count, const void* site)
{
    if (count == 0) {
        return;
    }
    CheckRoom(count, maxCount, "maxCount");
    const std::shared_lock lock(HostMemory::Instance().lifetimes);
    const End end{"devPtr", address, count};
    switch (Locate(end)) {
        case Place::Device: return CurrentDevice().HostFill(address, value, static_cast<int64_t>(count), site);
        case Place::AclHost: std::memset(address, value, count); return;
        case Place::PlainHost: RefuseRange(end, "is in no live allocation of aclrtMalloc or aclrtMallocHost");
    }
}

/// A blocking call is work for the default stream, and is never captured.
template <class Work>
aclError RunNow(const char* function, const void* site, Work work)
{
    return AclCall(function, site, [&] {
        Session::Lock()->StreamForWork(nullptr);
        work();
    });
}

/// Runs `work` at once, in the stream's turn, unless the stream is being captured.
template <class Work>
aclError Submit(const char* function, const void* site, aclrtStream stream, Work work)
{
    return AclCall(function, site, [&] {
        {
            const auto session = Session::Lock();
            if (Graph* graph = session->CaptureOf(stream)) {
                graph->tasks.push_back({function, [work](aclrtStream) { work(); }});
                return;
            }
        }
        work();
    });
}

}  // namespace

aclError aclrtMemcpy(void* dst, size_t destMax, const void* src, size_t count, aclrtMemcpyKind kind)
{
    const void* site = __builtin_return_address(0);
    return RunNow(__func__, site, [&] { Copy(dst, destMax, src, count, kind, site); });
}

aclError aclrtMemcpyAsync(void* dst, size_t destMax, const void* src, size_t count, aclrtMemcpyKind kind,
                          aclrtStream stream)
{
    const void* site = __builtin_return_address(0);
    return Submit(__func__, site, stream, [=] { Copy(dst, destMax, src, count, kind, site); });
}

aclError aclrtMemcpy2d(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width, size_t height,
                       aclrtMemcpyKind kind)
{
    const void* site = __builtin_return_address(0);
    return RunNow(__func__, site, [&] { CopyRows(dst, dpitch, src, spitch, width, height, kind, site); });
}

aclError aclrtMemcpy2dAsync(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width, size_t height,
                            aclrtMemcpyKind kind, aclrtStream stream)
{
    const void* site = __builtin_return_address(0);
    return Submit(__func__, site, stream, [=] { CopyRows(dst, dpitch, src, spitch, width, height, kind, site); });
}

aclError aclrtMemset(void* devPtr, size_t maxCount, int32_t value, size_t count)
{
    const void* site = __builtin_return_address(0);
    return RunNow(__func__, site, [&] { Fill(devPtr, maxCount, value, count, site); });
}

aclError aclrtMemsetAsync(void* devPtr, size_t maxCount, int32_t value, size_t count, aclrtStream stream)
{
    const void* site = __builtin_return_address(0);
    return Submit(__func__, site, stream, [=] { Fill(devPtr, maxCount, value, count, site); });
}
