// The vendor's profiler never runs here, so its marks are checked and dropped.
#include "acl/acl_prof.h"

#include <string_view>

#include "model/rules/host.h"
#include "sdk/host/acl_call.h"

using namespace cubelab::sdk;

namespace {

thread_local int64_t openRanges = 0;

}  // namespace

uint64_t aclprofStr2Id(const char* message)
{
    return message == nullptr ? UINT64_MAX : std::hash<std::string_view>{}(message);
}

aclError aclprofRangePushEx(aclprofEventAttributes* attr)
{
    return AclCall(__func__, [&] {
        NotNull(attr, "attr");
        ++openRanges;
    });
}

aclError aclprofRangePop()
{
    if (openRanges == 0) {
        ReportBreach(cubelab::rules::POP_FOLLOWS_PUSH, __func__, __builtin_return_address(0), "has no open range");
    } else {
        --openRanges;
    }
    return ACL_SUCCESS;
}
