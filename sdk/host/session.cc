#include "sdk/host/session.h"

#include <utility>

namespace cubelab::sdk {
namespace {

thread_local aclrtContext currentContext = nullptr;

}  // namespace

Session::Locked Session::Lock()
{
    // Never destroyed: programs call ACL from the destructors of their own statics.
    static auto* session = new Session;
    return Locked(*session);
}

void Session::RetainDevice()
{
    if (deviceUsers_++ == 0) {
        defaultContext_ = CreateContext();
    }
    currentContext = defaultContext_;
}

void Session::ReleaseDevice(bool force)
{
    if (deviceUsers_ == 0) {
        Refuse(ACL_ERROR_RT_CONTEXT_NULL, "the device is not set; each reset needs its own aclrtSetDevice");
    }
    deviceUsers_ = force ? 0 : deviceUsers_ - 1;
    if (deviceUsers_ == 0) {
        EraseContext(std::exchange(defaultContext_, nullptr));
    }
}

aclrtContext Session::CreateContext()
{
    currentContext = NewHandle();
    defaultStreams_[currentContext] = nullptr;
    defaultStreams_[currentContext] = CreateStream();
    return currentContext;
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
    currentContext = context;
}

aclrtContext Session::CurrentContext() const
{
    if (!HasCurrentContext()) {
        Refuse(ACL_ERROR_RT_CONTEXT_NULL, "this thread has no context; call aclrtSetDevice or aclrtSetCurrentContext");
    }
    return currentContext;
}

bool Session::HasCurrentContext() const { return defaultStreams_.contains(currentContext); }

aclrtStream Session::CreateStream() { return streams_.emplace(NewHandle(), Stream{CurrentContext()}).first->first; }

void Session::DestroyStream(aclrtStream stream)
{
    if (stream == defaultStreams_.at(FindStream(stream).context)) {
        Refuse(ACL_ERROR_RT_PARAM_INVALID, "a default stream is destroyed with its context");
    }
    streams_.erase(stream);
}

aclrtStream Session::DefaultStream() const { return defaultStreams_.at(CurrentContext()); }

Stream& Session::FindStream(aclrtStream stream)
{
    const auto found = streams_.find(stream == nullptr ? DefaultStream() : stream);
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

void Session::SynchronizeStream(aclrtStream stream)
{
    if (auto failure = std::exchange(FindStream(stream).failure, std::nullopt)) {
        throw std::move(*failure);
    }
}

void Session::SynchronizeDevice()
{
    CurrentContext();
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

aclrtEvent Session::CreateEvent(bool timed)
{
    CurrentContext();
    return events_.emplace(NewHandle(), Event{timed}).first->first;
}

void Session::DestroyEvent(aclrtEvent event)
{
    FindEvent(event);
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

void* Session::NewHandle()
{
    // Far from small integers, so that a count passed in a handle's place is no handle.
    constexpr uintptr_t FIRST = 0xac1000000000;
    return reinterpret_cast<void*>(FIRST + ++handles_ * alignof(std::max_align_t));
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
    std::erase_if(streams_, [&](const auto& entry) { return entry.second.context == context; });
    if (currentContext == context) {
        currentContext = defaultContext_;
    }
}

void CheckTimeout(int32_t milliseconds)
{
    if (milliseconds < -1) {
        Refuse(ACL_ERROR_RT_PARAM_INVALID, "the time-out is {} ms; -1 waits for ever", milliseconds);
    }
}

}  // namespace cubelab::sdk
