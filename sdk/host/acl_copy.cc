// Copies and fills by the host. Both ends are checked in full before a byte moves.
#include <sys/mman.h>
#include <unistd.h>

#include "model/check/host/host_order.h"
#include "model/runtime/runtime.h"
#include "sdk/host/host_memory.h"
#include "sdk/host/session.h"

using namespace cubelab;
using namespace cubelab::sdk;

namespace {

/// Plain host memory is whatever ACL did not allocate, so its extent is unknown.
enum class Place : uint8_t { Device, Pinned, PlainHost };

constexpr size_t MAX_ROW_BYTES = 5'000'000;
constexpr size_t MAX_ROWS = 5 * MIB;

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
                                static_cast<int64_t>(offset), side, bytes, end.bytes));
    }
}

Place Locate(End end)
{
    NotNull(end.address, end.name);
    if (const auto allocation = CurrentDevice().AllocationAround(end.address)) {
        CheckInside(end, allocation->begin, allocation->bytes, "device");
        return Place::Device;
    }
    if (const auto block = HostMemory::Instance().Find(end.address)) {
        if (block->freed) {
            RefuseRange(end, "is memory that has been freed, or released by a reset of the device");
        }
        CheckInside(end, block->begin, block->bytes, "host");
        return Place::Pinned;
    }
    return Place::PlainHost;
}

/// A copy or a fill, as rows.
struct Transfer {
    void* to;
    size_t toPitch;
    const void* from;  // null for a fill
    size_t fromPitch;
    size_t width;
    size_t height = 1;
    uint8_t value = 0;
};

struct Direction {
    bool fromDevice;
    bool toDevice;

    bool operator==(const Direction&) const = default;
};

struct Places {
    Place from;
    Place to;

    Direction Actual() const { return {from == Place::Device, to == Place::Device}; }
    bool StaysOnHost() const { return from != Place::Device && to != Place::Device; }
    bool HasPlainEnd() const { return from == Place::PlainHost || to == Place::PlainHost; }
};

/// Nothing for ACL_MEMCPY_DEFAULT.
std::optional<Direction> DirectionOf(aclrtMemcpyKind kind)
{
    switch (kind) {
        case ACL_MEMCPY_DEFAULT: return std::nullopt;
        case ACL_MEMCPY_HOST_TO_HOST: return Direction{false, false};
        case ACL_MEMCPY_HOST_TO_DEVICE:
        case ACL_MEMCPY_HOST_TO_BUF_TO_DEVICE: return Direction{false, true};
        case ACL_MEMCPY_DEVICE_TO_HOST: return Direction{true, false};
        case ACL_MEMCPY_DEVICE_TO_DEVICE: return Direction{true, true};
        default: Refuse(ACL_ERROR_INVALID_PARAM, "this call does not take the kind {}", static_cast<int>(kind));
    }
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

End Destination(const Transfer& copy) { return {"dst", copy.to, Extent(copy.toPitch, copy.width, copy.height)}; }
End Source(const Transfer& copy) { return {"src", copy.from, Extent(copy.fromPitch, copy.width, copy.height)}; }

Places PlacesOf(const Transfer& copy)
{
    const std::shared_lock lock(HostMemory::Instance().lifetimes);
    const Place to = Locate(Destination(copy));
    return {Locate(Source(copy)), to};
}

/// The kind must be right where the runtime cannot tell the side from the pointer.
void CheckKind(const Transfer& copy, Places places, Direction named)
{
    const auto check = [](End end, bool isOnDevice, bool isNamedDevice) {
        if (isOnDevice != isNamedDevice) {
            RefuseRange(end, isOnDevice ? "is device memory, but the kind says that it is on the host"
                                        : "is in no live device allocation, but the kind says that it is");
        }
    };
    check(Destination(copy), places.Actual().toDevice, named.toDevice);
    check(Source(copy), places.Actual().fromDevice, named.fromDevice);
}

void CheckRoom(size_t count, size_t room, const char* name)
{
    if (count > room) {
        throw AclFailure{ACL_ERROR_RT_PARAM_INVALID, fmt::format("count is {}, more than {}, {}", count, name, room),
                         FindingKind::Bounds};
    }
}

void CheckMapped(End end)
{
    const auto begin = reinterpret_cast<uintptr_t>(end.address);
    const uintptr_t page = begin - begin % getpagesize();
    if (msync(reinterpret_cast<void*>(page), begin - page + end.bytes, MS_ASYNC) != 0 && errno == ENOMEM) {
        RefuseRange(end, "is in no live device allocation, and is not the host's memory either");
    }
}

/// Its ends are located here once more, since a graph runs long after its capture.
void Perform(const check::HostWork& work, const Transfer& transfer, bool readsAtOnce = false)
{
    const std::shared_lock lock(HostMemory::Instance().lifetimes);
    const auto width = static_cast<int64_t>(transfer.width);
    const auto touch = [&](AccessKind kind, End end, size_t pitch) {
        Locate(end);
        const Axis rows = {static_cast<int64_t>(transfer.height), static_cast<int64_t>(pitch)};
        return check::HostTouch::Of(kind, end.address, width, {&rows, 1});
    };
    std::vector touches = {touch(AccessKind::Write, Destination(transfer), transfer.toPitch)};
    check::HostOrder& order = CurrentOrder();
    if (transfer.from != nullptr) {
        touches.push_back(touch(AccessKind::Read, Source(transfer), transfer.fromPitch));
    }
    if (readsAtOnce) {
        order.Begin({work.name, work.site}, {&touches.back(), 1});
        touches.pop_back();
    }
    order.Begin(work, touches);
    for (size_t row = 0; row < transfer.height; ++row) {
        std::byte* to = static_cast<std::byte*>(transfer.to) + row * transfer.toPitch;
        if (transfer.from == nullptr) {
            CurrentDevice().HostFill(to, transfer.value, width, work.site);
        } else {
            CurrentDevice().HostCopy(to, static_cast<const std::byte*>(transfer.from) + row * transfer.fromPitch, width,
                                     work.site);
        }
    }
    order.End();
}

/// It waits for no stream, not even the default one.
void RunNow(const check::HostWork& call, const Transfer& transfer,
            aclError ifForbidden = ACL_ERROR_RT_CAPTURE_MODE_NOT_SUPPORT)
{
    if (Session::Lock()->CaptureForbidsBlocking()) {
        Refuse(ifForbidden, "a stream is being captured, in a mode that forbids blocking calls");
    }
    Perform(call, transfer);
}

void Submit(const check::HostWork& call, aclrtStream stream, const Transfer& transfer, bool readsAtOnce = false)
{
    const auto run = [=](aclrtStream running) { Perform({call.name, call.site, running}, transfer, readsAtOnce); };
    if (Session::Lock()->IsCapturing(stream)) {
        return Session::Lock()->Capture(stream, call.name, run);
    }
    aclrtStream running = Session::Lock()->Resolve(stream);
    run(running);
}

/// The device cannot reach pageable memory, so the runtime waits for the stream and then copies.
void SubmitCopy(const check::HostWork& call, aclrtStream stream, const Transfer& copy, Places places)
{
    if (!places.HasPlainEnd()) {
        return Submit(call, stream, copy);
    }
    if (Session::Lock()->IsCapturing(stream)) {
        Refuse(ACL_ERROR_RT_PARAM_INVALID, "a graph cannot hold a copy of pageable memory; use aclrtMallocHost");
    }
    Session::Lock()->SynchronizeStream(stream);
    RunNow(call, copy, ACL_ERROR_RT_CAPTURE_MODE_BLOCK_ASYNC);
}

/// The runtime corrects the kind when ACL has allocated both ends.
Places PlacesWithKind(const Transfer& copy, aclrtMemcpyKind kind)
{
    const std::optional<Direction> named = DirectionOf(kind);
    const Places places = PlacesOf(copy);
    if (named && (places.HasPlainEnd() || kind == ACL_MEMCPY_HOST_TO_BUF_TO_DEVICE)) {
        CheckKind(copy, places, *named);
    }
    return places;
}

Places PlacesOfRows(const Transfer& copy, aclrtMemcpyKind kind)
{
    if (kind == ACL_MEMCPY_HOST_TO_HOST || kind == ACL_MEMCPY_HOST_TO_BUF_TO_DEVICE) {
        Refuse(ACL_ERROR_INVALID_PARAM, "a copy of rows does not take the kind {}", static_cast<int>(kind));
    }
    if (copy.width > MAX_ROW_BYTES || copy.height > MAX_ROWS) {
        Refuse(ACL_ERROR_RT_PARAM_INVALID, "{} rows of {} bytes are more than {} rows, or {} bytes a row", copy.height,
               copy.width, MAX_ROWS, MAX_ROW_BYTES);
    }
    const Places places = PlacesWithKind(copy, kind);
    if (places.StaysOnHost()) {
        Refuse(ACL_ERROR_RT_PARAM_INVALID, "both ends of a copy of rows are on the host");
    }
    return places;
}

Transfer FillOf(void* address, size_t maxCount, int32_t value, size_t count)
{
    CheckRoom(count, maxCount, "maxCount");
    const std::shared_lock lock(HostMemory::Instance().lifetimes);
    if (const End end{"devPtr", address, count}; Locate(end) == Place::PlainHost) {
        RefuseRange(end, "is in no live allocation of aclrtMalloc or aclrtMallocHost");
    }
    return {address, count, nullptr, 0, count, 1, static_cast<uint8_t>(value)};
}

/// A call that has no bytes to move succeeds, whatever else it is given.
template <class Body>
aclError CopyCall(const char* function, const void* site, bool isEmpty, Body body)
{
    return isEmpty ? ACL_SUCCESS : AclCall(function, site, [&] {
        Session::Lock()->CurrentContext();
        body(check::HostWork{function, site});
    });
}

}  // namespace

aclError aclrtMemcpy(void* dst, size_t destMax, const void* src, size_t count, aclrtMemcpyKind kind)
{
    return CopyCall(__func__, __builtin_return_address(0), count == 0, [&](const check::HostWork& call) {
        const Transfer copy = {dst, count, src, count, count};
        const std::optional<Direction> named = DirectionOf(kind);
        CheckRoom(count, destMax, "destMax");
        // The kind has no effect. But where it is wrong, a pointer may be one that was never allocated.
        if (const Places places = PlacesOf(copy); named && *named != places.Actual()) {
            CheckMapped(Destination(copy));
            CheckMapped(Source(copy));
        }
        RunNow(call, copy);
    });
}

aclError aclrtMemcpyAsync(void* dst, size_t destMax, const void* src, size_t count, aclrtMemcpyKind kind,
                          aclrtStream stream)
{
    return CopyCall(__func__, __builtin_return_address(0), count == 0, [&](const check::HostWork& call) {
        const Transfer copy = {dst, count, src, count, count};
        CheckRoom(count, destMax, "destMax");
        const Places places = PlacesWithKind(copy, kind);
        if (places.StaysOnHost()) {
            Refuse(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "a stream cannot copy from the host to the host");
        }
        kind == ACL_MEMCPY_HOST_TO_BUF_TO_DEVICE ? Submit(call, stream, copy, true)
                                                 : SubmitCopy(call, stream, copy, places);
    });
}

aclError aclrtMemcpy2d(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width, size_t height,
                       aclrtMemcpyKind kind)
{
    return CopyCall(__func__, __builtin_return_address(0), width == 0 || height == 0, [&](const check::HostWork& call) {
        const Transfer copy = {dst, dpitch, src, spitch, width, height};
        const bool isNamed = kind == ACL_MEMCPY_DEVICE_TO_DEVICE;
        if (isNamed || PlacesOfRows(copy, kind).Actual() == Direction{true, true}) {
            Refuse(isNamed ? ACL_ERROR_RT_FEATURE_NOT_SUPPORT : ACL_ERROR_RT_PARAM_INVALID,
                   "only aclrtMemcpy2dAsync copies rows within the device");
        }
        RunNow(call, copy);
    });
}

aclError aclrtMemcpy2dAsync(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width, size_t height,
                            aclrtMemcpyKind kind, aclrtStream stream)
{
    return CopyCall(__func__, __builtin_return_address(0), width == 0 || height == 0, [&](const check::HostWork& call) {
        const Transfer copy = {dst, dpitch, src, spitch, width, height};
        SubmitCopy(call, stream, copy, PlacesOfRows(copy, kind));
    });
}

aclError aclrtMemset(void* devPtr, size_t maxCount, int32_t value, size_t count)
{
    return CopyCall(__func__, __builtin_return_address(0), count == 0,
                    [&](const check::HostWork& call) { RunNow(call, FillOf(devPtr, maxCount, value, count)); });
}

aclError aclrtMemsetAsync(void* devPtr, size_t maxCount, int32_t value, size_t count, aclrtStream stream)
{
    return CopyCall(__func__, __builtin_return_address(0), count == 0,
                    [&](const check::HostWork& call) { Submit(call, stream, FillOf(devPtr, maxCount, value, count)); });
}
