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

void CheckStream(aclrtStream stream)
{
    try {
        Session::Lock()->StreamForWork(stream);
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
        CheckStream(request.stream);
        const LaunchStatus status = Launch(request);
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
