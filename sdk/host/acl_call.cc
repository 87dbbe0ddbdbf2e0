#include "sdk/host/acl_call.h"

#include <utility>

#include "model/check/host/host_order.h"
#include "model/runtime/runtime.h"

namespace cubelab::sdk {
namespace {

thread_local aclError lastCode = ACL_SUCCESS;
thread_local std::string lastMessage;

void CheckLevel(aclrtLastErrLevel level)
{
    if (level != ACL_RT_THREAD_LEVEL) {
        Refuse(ACL_ERROR_RT_PARAM_INVALID, "the level must be ACL_RT_THREAD_LEVEL");
    }
}

}  // namespace

void ReportBreach(const Rule& rule, const char* function, const void* site, std::string_view facts)
{
    if (CurrentOrder().IsOn()) {
        Finding finding = Breach(rule, facts);
        finding.message = fmt::format("{} {}", function, finding.message);
        finding.sites = {{site}};
        CurrentFindings().ReportOnce(std::move(finding));
    }
}

aclError Publish(const char* function, const void* site, const AclFailure& failure)
{
    lastCode = failure.code;
    lastMessage = fmt::format("{} failed with {}: {}", function, failure.code, failure.message);
    if (failure.kind) {
        CurrentFindings().Report({.kind = *failure.kind, .message = lastMessage, .sites = {{site}}});
    } else if (!failure.printed) {
        fmt::print(stderr, "cubelab: {}\n", lastMessage);
    }
    return failure.code;
}

}  // namespace cubelab::sdk

using namespace cubelab::sdk;

aclError aclrtPeekAtLastError(aclrtLastErrLevel level)
{
    AclCall(__func__, [&] { CheckLevel(level); });
    return lastCode;
}

aclError aclrtGetLastError(aclrtLastErrLevel level)
{
    AclCall(__func__, [&] { CheckLevel(level); });
    return std::exchange(lastCode, ACL_SUCCESS);
}

const char* aclGetRecentErrMsg()
{
    thread_local std::string handedOut;
    handedOut = std::exchange(lastMessage, {});
    return handedOut.empty() ? nullptr : handedOut.c_str();
}
