// The vendor's profiler never runs here, so its marks are checked and dropped.
#include "acl/acl_prof.h"

#include <string_view>

#include "sdk/host/acl_call.h"

using namespace cubelab::sdk;

uint64_t aclprofStr2Id(const char* message)
{
    return message == nullptr ? UINT64_MAX : std::hash<std::string_view>{}(message);
}

aclError aclprofRangePushEx(aclprofEventAttributes* attr)
{
    return AclCall(__func__, [&] { NotNull(attr, "attr"); });
}

aclError aclprofRangePop() { return ACL_SUCCESS; }
