#include "sdk/host/session.h"

#include <atomic>
#include <utility>

#include "model/check/host/host_order.h"
#include "model/runtime/runtime.h"

namespace cubelab::sdk {
namespace {

constexpr size_t MAX_STREAMS = 1984;
constexpr int MAX_EVENTS = 65536;

}  // namespace

uint64_t ThreadNumber()
{
    static std::atomic<uint64_t> threads = 0;
    thread_local const uint64_t number = ++threads;
    return number;
}

void* NewHandle()
{
    // Far from small integers, so that a count passed in a handle's place is no handle.
    constexpr uintptr_t FIRST = 0xac1000000000;
    // One count for all sessions, so that each refuses the handles of the others.
    static std::atomic<uintptr_t> handles = 0;
    return reinterpret_cast<void*>(FIRST + ++handles * alignof(std::max_align_t));
}

Session::Locked Session::Lock() { return Locked(Runtime::Current().HostState<Session>()); }

void Session::Initialize()
{
    if (std::exchange(phase_, Phase::Initialized) == Phase::Initialized) {
        Refuse(ACL_ERROR_REPEAT_INITIALIZE, "ACL is initialised already");
    }
}

void Session::Finalize()
{
    if (std::exchange(phase_, Phase::Finalized) == Phase::Finalized) {
        Refuse(ACL_ERROR_REPEAT_FINALIZE, "ACL is finalised already");
    }
}

void Session::RetainDevice()
{
    if (deviceUsers_++ == 0) {
        defaultContext_ = CreateContext();
    }
    currentContexts_[ThreadNumber()] = defaultContext_;
}

std::set<void*> Session::ReleaseDevice(bool force)
{
    if (deviceUsers_ == 0) {
        Refuse(ACL_ERROR_RT_CONTEXT_NULL, "the device is not set; each reset needs its own aclrtSetDevice");
    }
    deviceUsers_ = force ? 0 : deviceUsers_ - 1;
    if (deviceUsers_ == 0) {
        EraseContext(std::exchange(defaultContext_, nullptr));
    }
    if (!defaultStreams_.empty()) {
        return {};
    }
    releasedMemory_.insert(deviceMemory_.begin(), deviceMemory_.end());
    return std::exchange(deviceMemory_, {});
}

void Session::AddDeviceMemory(void* address)
{
    deviceMemory_.insert(address);
    releasedMemory_.erase(address);
}

void Session::RemoveDeviceMemory(void* address) { deviceMemory_.erase(address); }
bool Session::TakeReleased(void* address) { return releasedMemory_.erase(address) > 0; }

aclrtContext Session::CreateContext()
{
    aclrtContext context = currentContexts_[ThreadNumber()] = NewHandle();
    defaultStreams_[context] = CreateStream();
    return context;
}

void Session::DestroyContext(aclrtContext context)
{
    CheckContext(context);
    if (context == defaultContext_) {
        Refuse(ACL_ERROR_RT_PARAM_INVALID, "the default context is destroyed by aclrtResetDevice");
    }
    EraseContext(context);
}

void Session::SetCurrentContext(aclrtContext context)
{
    CheckContext(context);
    currentContexts_[ThreadNumber()] = context;
}

aclrtContext Session::CurrentContext() const
{
    if (!HasCurrentContext()) {
        Refuse(ACL_ERROR_RT_CONTEXT_NULL, "this thread has no context; call aclrtSetDevice or aclrtSetCurrentContext");
    }
    return currentContexts_.at(ThreadNumber());
}

bool Session::HasCurrentContext() const { return currentContexts_.contains(ThreadNumber()); }

aclrtStream Session::CreateStream()
{
    const auto isOfProgram = [](const auto& entry) { return entry.second.branch != entry.first; };
    if (streams_.size() >= MAX_STREAMS &&
        std::cmp_greater_equal(std::ranges::count_if(streams_, isOfProgram), MAX_STREAMS)) {
        Refuse(ACL_ERROR_RT_NO_STREAM_RESOURCE, "the device has its {} streams already", MAX_STREAMS);
    }
    return streams_.emplace(NewHandle(), Stream{CurrentContext()}).first->first;
}

void Session::DestroyStream(aclrtStream stream)
{
    if (stream == defaultStreams_.at(StreamForWork(stream).context)) {
        Refuse(ACL_ERROR_RT_PARAM_INVALID, "a default stream is destroyed with its context");
    }
    CurrentOrder().Finish(stream);
    streams_.erase(stream);
}

aclrtStream Session::DefaultStream() const { return defaultStreams_.at(CurrentContext()); }

Stream& Session::FindStream(aclrtStream stream)
{
    const auto found = streams_.find(Resolve(stream));
    if (found == streams_.end()) {
        Refuse(ACL_ERROR_RT_STREAM_CONTEXT, "stream {} was destroyed or never created", stream);
    }
    return found->second;
}

Stream& Session::StreamForWork(aclrtStream stream)
{
    Stream& found = FindStream(stream);
    if (found.context != CurrentContext()) {
        Refuse(ACL_ERROR_RT_STREAM_CONTEXT, "stream {} belongs to another context than this thread's", stream);
    }
    return found;
}

void Session::Finish(aclrtStream stream)
{
    if (FindStream(stream).capture != nullptr) {
        Refuse(ACL_ERROR_RT_STREAM_CAPTURED, "the stream is being captured, so its work has not run");
    }
    CurrentOrder().Finish(Resolve(stream));
}

void Session::SynchronizeStream(aclrtStream stream)
{
    Finish(stream);
    if (auto failure = std::exchange(FindStream(stream).failure, std::nullopt)) {
        throw std::move(*failure);
    }
}

void Session::SynchronizeDevice()
{
    aclrtContext context = CurrentContext();
    const auto isCaptured = [&](const auto& entry) {
        return entry.second.context == context && entry.second.capture != nullptr;
    };
    if (std::ranges::any_of(streams_, isCaptured)) {
        Refuse(ACL_ERROR_RT_STREAM_CAPTURED, "a stream is being captured, so its work has not run");
    }
    CurrentOrder().FinishAll();
    std::optional<AclFailure> first;
    for (auto& [handle, stream] : streams_) {
        auto failure = std::exchange(stream.failure, std::nullopt);
        if (!first) {
            first = std::move(failure);
        }
    }
    if (first) {
        throw std::move(*first);
    }
}

aclrtEvent Session::CreateEvent(uint32_t flags, bool isExtended)
{
    CurrentContext();
    const Event event = {flags, isExtended};
    if (event.IsScarce() && scarceEvents_ == MAX_EVENTS) {
        Refuse(ACL_ERROR_RT_NO_EVENT_RESOURCE, "the device has its {} events already", MAX_EVENTS);
    }
    scarceEvents_ += event.IsScarce() ? 1 : 0;
    return events_.emplace(NewHandle(), event).first->first;
}

void Session::DestroyEvent(aclrtEvent event)
{
    scarceEvents_ -= FindEvent(event).IsScarce() ? 1 : 0;
    events_.erase(event);
}

Event& Session::FindEvent(aclrtEvent event)
{
    const auto found = events_.find(NotNull(event, "the event"));
    if (found == events_.end()) {
        Refuse(ACL_ERROR_RT_INVALID_HANDLE, "event {} was destroyed or never created", event);
    }
    return found->second;
}

Event& Session::EventToQuery(aclrtEvent event)
{
    Event& found = FindEvent(event);
    if (IsBeingCaptured(found)) {
        Refuse(ACL_ERROR_RT_EVENT_CAPTURED, "the event's record is being captured, so it has not run");
    }
    return found;
}

void Session::RecordEvent(aclrtEvent event, aclrtStream stream)
{
    Event& found = FindEvent(event);
    const Stream& recording = StreamForWork(stream);
    found = {found.flags, found.isExtended, std::chrono::steady_clock::now(), recording.failure};
    if (recording.capture == nullptr) {
        found.clock = CurrentOrder().Record(Resolve(stream));
        return;
    }
    const auto clock = std::make_shared<check::StreamClock>();
    Capture(stream, "", [clock](aclrtStream running) { *clock = CurrentOrder().Record(running); });
    found.captured = {recording.capture, recording.branch, graphs_.at(recording.capture).tasks.size(), clock};
}

void Session::WaitForEvent(aclrtStream stream, aclrtEvent event)
{
    const Event& found = FindEvent(event);
    if (IsBeingCaptured(found)) {
        WaitInCapture(stream, found.captured);
    } else if (!IsCapturing(stream)) {
        CurrentOrder().Wait(Resolve(stream), found.clock);
    } else if (!found.isExtended || found.recorded) {
        Refuse(found.isExtended ? ACL_ERROR_RT_CAPTURE_DEPENDENCY : ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
               "the stream is being captured, and the event was not recorded in that capture");
    }
}

void Session::CheckContext(aclrtContext context) const
{
    if (!defaultStreams_.contains(NotNull(context, "the context"))) {
        Refuse(ACL_ERROR_RT_CONTEXT_NULL, "context {} was destroyed or never created", context);
    }
}

void Session::EraseContext(aclrtContext context)
{
    defaultStreams_.erase(context);
    std::erase_if(streams_, [&](const auto& entry) {
        if (entry.second.context == context) {
            CurrentOrder().Finish(entry.first);
        }
        return entry.second.context == context;
    });
    const bool wasCurrent = HasCurrentContext() && CurrentContext() == context;
    std::erase_if(currentContexts_, [&](const auto& entry) { return entry.second == context; });
    if (wasCurrent && defaultContext_ != nullptr) {
        currentContexts_[ThreadNumber()] = defaultContext_;
    }
}

void CheckTimeout(int32_t milliseconds)
{
    if (milliseconds < -1 || milliseconds == 0) {
        Refuse(ACL_ERROR_RT_PARAM_INVALID, "the time-out is {} ms; it must be positive, or -1 to wait for ever",
               milliseconds);
    }
}

}  // namespace cubelab::sdk
