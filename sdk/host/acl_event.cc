#include "model/check/host/host_order.h"
#include "model/rules/host.h"
#include "model/runtime/runtime.h"
#include "sdk/host/session.h"

using namespace cubelab;
using namespace cubelab::sdk;

namespace {

/// ACL's headers have no name for this flag. A stream may wait for such an event, as for one with ACL_EVENT_SYNC.
constexpr uint32_t PLAIN_SYNC = 0x4;
constexpr uint32_t PLAIN_FLAGS = PLAIN_SYNC | ACL_EVENT_CAPTURE_STREAM_PROGRESS | ACL_EVENT_TIME_LINE;

void Create(aclrtEvent* event, uint32_t flag, bool isExtended)
{
    NotNull(event, "event");
    if ((flag & ~(ACL_EVENT_SYNC | PLAIN_FLAGS)) != 0) {
        Refuse(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "cubelab does not model the event flags {:#x}", flag);
    }
    *event = Session::Lock()->CreateEvent(flag, isExtended);
}

Event ForStreams(aclrtEvent handle)
{
    Event event = Session::Lock()->FindEvent(handle);
    if ((event.flags & (ACL_EVENT_SYNC | PLAIN_SYNC)) == 0) {
        Refuse(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "the event was created without ACL_EVENT_SYNC");
    }
    return event;
}

/// The host has seen that the event is complete.
Event Finish(aclrtEvent handle)
{
    Event event = Session::Lock()->EventToQuery(handle);
    CurrentOrder().Wait(nullptr, event.clock);
    return event;
}

void Synchronize(aclrtEvent event)
{
    if (auto failure = Finish(event).failure) {
        throw std::move(*failure);
    }
}

std::chrono::steady_clock::time_point TimeOf(const Event& event, const char* name)
{
    if (!event.recorded) {
        Refuse(ACL_ERROR_RT_INTERNAL_ERROR, "{} has not been recorded", name);
    }
    if ((event.flags & ACL_EVENT_TIME_LINE) == 0) {
        Refuse(ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID, "{} was created without ACL_EVENT_TIME_LINE", name);
    }
    return *event.recorded;
}

}  // namespace

aclError aclrtCreateEvent(aclrtEvent* event)
{
    return AclCall(__func__, [&] { Create(event, PLAIN_FLAGS, false); });
}

aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t flag)
{
    return AclCall(__func__, [&] { Create(event, flag, false); });
}

aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t flag)
{
    return AclCall(__func__, [&] { Create(event, flag, true); });
}

aclError aclrtDestroyEvent(aclrtEvent event)
{
    return AclCall(__func__, [&] { Session::Lock()->DestroyEvent(event); });
}

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream)
{
    return AclCall(__func__, [&] { Session::Lock()->RecordEvent(event, stream); });
}

aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event)
{
    const void* site = __builtin_return_address(0);
    return AclCall(__func__, [&] {
        const Event found = ForStreams(event);
        Session::Lock()->WaitForEvent(stream, event);
        if (!found.isExtended && !found.recorded) {
            ReportBreach(rules::WAIT_FOLLOWS_RECORD, "aclrtStreamWaitEvent", site, "has an event with no record");
        }
    });
}

aclError aclrtResetEvent(aclrtEvent event, aclrtStream stream)
{
    const void* site = __builtin_return_address(0);
    return AclCall(__func__, [&] {
        const Event found = ForStreams(event);
        if (found.isExtended) {
            Refuse(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "an event of aclrtCreateEventExWithFlag needs no reset");
        }
        Session::Lock()->StreamForWork(stream);
        Session::Lock()->FindEvent(event) = {found.flags};
        if ((found.flags & ACL_EVENT_SYNC) == 0) {
            ReportBreach(rules::RESET_NEEDS_SYNC_FLAG, "aclrtResetEvent", site, "has an event of aclrtCreateEvent");
        }
    });
}

aclError aclrtQueryEventStatus(aclrtEvent event, aclrtEventRecordedStatus* status)
{
    return AclCall(__func__, [&] {
        NotNull(status, "status");
        const Event found = Finish(event);
        *status = found.recorded || found.isExtended ? ACL_EVENT_RECORDED_STATUS_COMPLETE
                                                     : ACL_EVENT_RECORDED_STATUS_NOT_READY;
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
    const void* site = __builtin_return_address(0);
    return AclCall(__func__, [&] {
        NotNull(ms, "ms");
        const Event start = Session::Lock()->EventToQuery(startEvent);
        const Event end = Session::Lock()->EventToQuery(endEvent);
        const auto startTime = TimeOf(start, "startEvent");
        *ms = std::chrono::duration<float, std::milli>(TimeOf(end, "endEvent") - startTime).count();
        if (!CurrentOrder().IsFinished(start.clock) || !CurrentOrder().IsFinished(end.clock)) {
            ReportBreach(rules::TIMED_EVENTS_ARE_COMPLETE, "aclrtEventElapsedTime", site,
                         "has an event that may still be pending");
            Finish(startEvent);
            Finish(endEvent);
        }
    });
}
