#include "sdk/host/stream_launch.h"

#include "model/runtime/runtime.h"
#include "sdk/host/session.h"

namespace cubelab::sdk {
namespace {

aclError CodeOf(LaunchStatus status, KernelType type)
{
    const bool vectorOnly = type.cubeCores == 0;
    switch (status) {
        case LaunchStatus::Done: return ACL_SUCCESS;
        case LaunchStatus::Refused: return ACL_ERROR_RT_PARAM_INVALID;
        case LaunchStatus::Fault:
            return vectorOnly ? ACL_ERROR_RT_VECTOR_CORE_EXCEPTION : ACL_ERROR_RT_AICORE_EXCEPTION;
        case LaunchStatus::Deadlock: return vectorOnly ? ACL_ERROR_RT_VECTOR_CORE_TIMEOUT : ACL_ERROR_RT_AICORE_TIMEOUT;
        case LaunchStatus::Interrupted: break;
    }
    return ACL_ERROR_RT_INTERNAL_ERROR;
}

/// A launch that keeps its own copy of the arguments, which are plain bytes on the card too.
std::function<void(aclrtStream)> TaskOf(const LaunchRequest& request)
{
    std::vector<std::max_align_t> arguments(request.closureBytes / sizeof(std::max_align_t) + 1);
    std::copy_n(static_cast<const std::byte*>(request.closure), request.closureBytes,
                reinterpret_cast<std::byte*>(arguments.data()));
    return [request, arguments](aclrtStream stream) {
        LaunchRequest again = request;
        again.closure = request.closureBytes > 0 ? arguments.data() : request.closure;
        again.stream = stream;
        LaunchOnStream(again);
    };
}

/// Checks the stream and returns its handle, or null if a capture has taken the launch.
aclrtStream StreamToRunOn(const LaunchRequest& request)
{
    try {
        const auto session = Session::Lock();
        if (!session->IsCapturing(request.stream)) {
            return session->Resolve(request.stream);
        }
        session->Capture(request.stream, request.kernelName, TaskOf(request));
        return nullptr;
    } catch (AclFailure& failure) {
        // <<<>>> returns no code, so nothing else would show that the kernel did not run.
        failure.kind = FindingKind::State;
        throw;
    }
}

}  // namespace

void LaunchOnStream(const LaunchRequest& request)
{
    AclCall(fmt::format("the launch of {}", request.kernelName).c_str(), request.site, [&] {
        LaunchRequest resolved = request;
        resolved.stream = StreamToRunOn(request);
        if (resolved.stream == nullptr) {
            return;
        }
        const LaunchStatus status = Launch(resolved);
        if (status == LaunchStatus::Done) {
            return;
        }
        const AclFailure failure{
            .code = CodeOf(status, request.type), .message = CurrentFindings().LastErrorText(), .printed = true};
        const auto session = Session::Lock();
        auto& waiting = session->FindStream(request.stream).failure;
        waiting = waiting.value_or(failure);
        if (status == LaunchStatus::Refused) {
            throw AclFailure(failure);  // the host knows this one without waiting
        }
    });
}

}  // namespace cubelab::sdk
