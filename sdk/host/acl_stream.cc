#include "sdk/host/session.h"

using namespace cubelab::sdk;

namespace {

void Create(aclrtStream* stream)
{
    NotNull(stream, "stream");
    *stream = Session::Lock()->CreateStream();
}

void Destroy(aclrtStream stream) { Session::Lock()->DestroyStream(NotNull(stream, "stream")); }

}  // namespace

aclError aclrtCreateStream(aclrtStream* stream)
{
    return AclCall(__func__, [&] { Create(stream); });
}

// The priority is reserved, and the flags trade memory for latency.
aclError aclrtCreateStreamWithConfig(aclrtStream* stream, uint32_t /*priority*/, uint32_t /*flag*/)
{
    return AclCall(__func__, [&] { Create(stream); });
}

aclError aclrtDestroyStream(aclrtStream stream)
{
    return AclCall(__func__, [&] { Destroy(stream); });
}

aclError aclrtDestroyStreamForce(aclrtStream stream)
{
    return AclCall(__func__, [&] { Destroy(stream); });
}

aclError aclrtCtxGetCurrentDefaultStream(aclrtStream* stream)
{
    return AclCall(__func__, [&] { *NotNull(stream, "stream") = Session::Lock()->DefaultStream(); });
}

aclError aclrtSynchronizeStream(aclrtStream stream)
{
    return AclCall(__func__, [&] { Session::Lock()->SynchronizeStream(stream); });
}

aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t timeout)
{
    return AclCall(__func__, [&] {
        CheckTimeout(timeout);
        Session::Lock()->SynchronizeStream(stream);
    });
}

aclError aclrtStreamQuery(aclrtStream stream, aclrtStreamStatus* status)
{
    return AclCall(__func__, [&] {
        NotNull(status, "status");
        Session::Lock()->Finish(stream);
        *status = ACL_STREAM_STATUS_COMPLETE;
    });
}
