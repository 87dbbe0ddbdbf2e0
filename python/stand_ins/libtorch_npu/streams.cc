// The device, each thread's current stream, and capturing its work.
#include <array>
#include <boost/scope_exit.hpp>
#include <stdexcept>
#include <utility>

#include "sdk/host/session.h"
#include "torch_npu/csrc/core/npu/NpuVariables.h"
#include "torch_npu/stand_in/library.h"

namespace cubelab::npu {
namespace {

thread_local int64_t currentStream = 0;

/// As in torch_npu, the default stream is not ACL's, and the others are handed out in turn from a pool.
struct Streams {
    std::mutex mutex;
    aclrtStream byDefault = nullptr;
    std::array<aclrtStream, 32> pool = {};
    size_t handedOut = 0;
} streams;

aclrtStream Created(aclrtStream& stream)
{
    if (stream == nullptr) {
        aclrtCreateStream(&stream);
    }
    return stream;
}

}  // namespace

void CubelabNpuAttach() noexcept
{
    if (!sdk::Session::Lock()->HasCurrentContext()) {
        aclrtSetDevice(0);
    }
}

int64_t CubelabNpuCurrentStream() noexcept { return currentStream; }
void CubelabNpuSetStream(int64_t id) noexcept { currentStream = id; }

int64_t CubelabNpuNewStream() noexcept
{
    CubelabNpuAttach();
    const std::lock_guard lock(streams.mutex);
    return reinterpret_cast<int64_t>(Created(streams.pool[streams.handedOut++ % streams.pool.size()]));
}

aclrtStream CubelabNpuStreamHandle(int64_t id) noexcept
{
    CubelabNpuAttach();
    const std::lock_guard lock(streams.mutex);
    return id != 0 ? reinterpret_cast<aclrtStream>(id) : Created(streams.byDefault);
}

Options* CubelabNpuOptions() noexcept
{
    static Options options;
    return &options;
}

int CubelabNpuSocVersion() noexcept
{
    using enum c10_npu::SocVersion;
    // A name comes before those that it starts with.
    constexpr std::pair<std::string_view, c10_npu::SocVersion> PREFIXES[] = {
        {"Ascend910B1", Ascend910B1},       {"Ascend910B2C", Ascend910B2C},
        {"Ascend910B2", Ascend910B2},       {"Ascend910B3", Ascend910B3},
        {"Ascend910B4-1", Ascend910B4_1},   {"Ascend910B4", Ascend910B4},
        {"Ascend910_9391", Ascend910_9391}, {"Ascend910_9392", Ascend910_9392},
        {"Ascend910_9381", Ascend910_9381}, {"Ascend910_9382", Ascend910_9382},
        {"Ascend910_9372", Ascend910_9372}, {"Ascend910_9362", Ascend910_9362},
        {"Ascend910_9363", Ascend910_9363}, {"Ascend950", Ascend950}};
    for (const auto& [prefix, version] : PREFIXES) {
        if (std::string_view(aclrtGetSocName()).starts_with(prefix)) {
            return static_cast<int>(version);
        }
    }
    return static_cast<int>(UnsupportedSocVersion);
}

void Check(aclError status)
{
    if (status != ACL_SUCCESS) {
        const char* message = aclGetRecentErrMsg();
        throw std::runtime_error(message != nullptr ? message : fmt::format("an ACL call failed with {}", status));
    }
}

void CheckDevice(int index)
{
    if (index != 0 && index != -1) {
        throw std::runtime_error(fmt::format("there is no device npu:{}; cubelab has one, npu:0", index));
    }
}

aclrtStream CurrentStream() { return CubelabNpuStreamHandle(currentStream); }

aclmdlRI CurrentCapture()
{
    aclmdlRI graph = nullptr;
    Check(aclmdlRICaptureGetInfo(CurrentStream(), nullptr, &graph));
    return graph;
}

bool IsComplete(aclrtEvent event)
{
    aclrtEventRecordedStatus status = ACL_EVENT_RECORDED_STATUS_COMPLETE;
    Check(event != nullptr ? aclrtQueryEventStatus(event, &status) : ACL_SUCCESS);
    return status == ACL_EVENT_RECORDED_STATUS_COMPLETE;
}

void AddToCapture(const char* name, const std::function<void()>& task)
{
    aclrtStream stream = CurrentStream();
    // Graphs are copied under the session's lock, where copying a tensor could wait for Python's.
    const auto shared = std::make_shared<std::function<void()>>(task);
    Check(sdk::AclCall(name, [&] {
        sdk::Session::Lock()->Capture(stream, name, [shared](aclrtStream running) {
            const int64_t outer = std::exchange(currentStream, reinterpret_cast<int64_t>(running));
            BOOST_SCOPE_EXIT_ALL(&) { currentStream = outer; };
            (*shared)();
        });
    }));
}

}  // namespace cubelab::npu
