#include "sdk/host/session.h"

using namespace cubelab::sdk;

namespace {

void Create(aclrtEvent* event, uint32_t flag)
{
    NotNull(event, "event");
    if ((flag & ~(ACL_EVENT_SYNC | ACL_EVENT_CAPTURE_STREAM_PROGRESS | ACL_EVENT_TIME_LINE)) != 0) {
        Refuse(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "cubelab does not model the event flags {:#x}", flag);
    }
    *event = Session::Lock()->CreateEvent((flag & ACL_EVENT_TIME_LINE) != 0);
}

void Synchronize(aclrtEvent event)
{
    const auto session = Session::Lock();
    if (const auto& failure = session->FindEvent(event).failure) {
        throw AclFailure(*failure);
    }
}

std::chrono::steady_clock::time_point TimeOf(aclrtEvent handle, const char* name)
{
    const Event event = Session::Lock()->FindEvent(handle);
    if (!event.timed) {
        Refuse(ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID, "{} was created without ACL_EVENT_TIME_LINE", name);
    }
    if (!event.recorded) {
        Refuse(ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID, "{} has not been recorded", name);
    }
    return *event.recorded;
}

}  // namespace

aclError aclrtCreateEvent(aclrtEvent* event)
{
    return AclCall(__func__, [&] { Create(event, ACL_EVENT_SYNC | ACL_EVENT_TIME_LINE); });
}

aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t flag)
{
    return AclCall(__func__, [&] { Create(event, flag); });
}

aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t flag)
{
    return AclCall(__func__, [&] { Create(event, flag); });
}

aclError aclrtDestroyEvent(aclrtEvent event)
{
    return AclCall(__func__, [&] { Session::Lock()->DestroyEvent(event); });
}

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream)
{
    return AclCall(__func__, [&] {
        const auto session = Session::Lock();
        Event& found = session->FindEvent(event);
        found.failure = session->StreamForWork(stream).failure;
        found.capture = session->StreamForWork(stream).capture;
        found.recorded = std::chrono::steady_clock::now();
    });
}

aclError aclrtResetEvent(aclrtEvent event, aclrtStream stream)
{
    return AclCall(__func__, [&] {
        const auto session = Session::Lock();
        session->StreamForWork(stream);
        Event& found = session->FindEvent(event);
        found = Event{found.timed};
    });
}

aclError aclrtQueryEventStatus(aclrtEvent event, aclrtEventRecordedStatus* status)
{
    return AclCall(__func__, [&] {
        const bool recorded = Session::Lock()->FindEvent(event).recorded.has_value();
        *NotNull(status, "status") =
            recorded ? ACL_EVENT_RECORDED_STATUS_COMPLETE : ACL_EVENT_RECORDED_STATUS_NOT_READY;
    });
}

aclError aclrtSynchronizeEvent(aclrtEvent event)
{
    return AclCall(__func__, [&] { Synchronize(event); });
}

aclError aclrtSynchronizeEventWithTimeout(aclrtEvent event, int32_t timeout)
{
    return AclCall(__func__, [&] {
        CheckTimeout(timeout);
        Synchronize(event);
    });
}

aclError aclrtEventElapsedTime(float* ms, aclrtEvent startEvent, aclrtEvent endEvent)
{
    return AclCall(__func__, [&] {
        const auto start = TimeOf(startEvent, "startEvent");
        const auto end = TimeOf(endEvent, "endEvent");
        if (end < start) {
            Refuse(ACL_ERROR_RT_EVENT_TIMESTAMP_REVERSAL, "endEvent was recorded before startEvent");
        }
        *NotNull(ms, "ms") = std::chrono::duration<float, std::milli>(end - start).count();
    });
}
