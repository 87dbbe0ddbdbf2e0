#include "sdk/host/session.h"

#include <atomic>
#include <utility>

#include "model/runtime/runtime.h"

namespace cubelab::sdk {
namespace {

/// Unlike a thread's id, this is never used again.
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

}  // namespace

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
    if (FindStream(stream).capture != nullptr) {
        Refuse(ACL_ERROR_RT_STREAM_CAPTURED, "the stream is being captured, so its work has not run");
    }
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

void Session::WaitForEvent(aclrtStream stream, aclrtEvent event)
{
    Stream& waiting = StreamForWork(stream);
    const auto graph = graphs_.find(FindEvent(event).capture);
    if (graph == graphs_.end() || graph->second.origin == nullptr) {
        return;
    }
    if (waiting.capture != nullptr && waiting.capture != graph->first) {
        Refuse(ACL_ERROR_STREAM_CAPTURE_CONFLICT, "the stream and the event belong to different captures");
    }
    waiting.capture = graph->first;
}

void Session::BeginCapture(aclrtStream stream)
{
    Stream& found = StreamForWork(stream);
    if (found.capture != nullptr) {
        Refuse(ACL_ERROR_RT_STREAM_CAPTURED, "the stream is being captured already");
    }
    found.capture = graphs_.emplace(NewHandle(), Graph{stream == nullptr ? DefaultStream() : stream}).first->first;
}

aclmdlRI Session::EndCapture(aclrtStream stream)
{
    Graph* graph = CaptureOf(stream);
    if (graph == nullptr) {
        Refuse(ACL_ERROR_RT_STREAM_NOT_CAPTURED, "the stream is not being captured");
    }
    if (graph->origin != (stream == nullptr ? DefaultStream() : stream)) {
        Refuse(ACL_ERROR_RT_STREAM_CAPTURE_UNMATCHED, "the capture began on another stream");
    }
    graph->origin = nullptr;
    aclmdlRI handle = FindStream(stream).capture;
    for (auto& [key, member] : streams_) {
        member.capture = member.capture == handle ? nullptr : member.capture;
    }
    return handle;
}

Graph* Session::CaptureOf(aclrtStream stream)
{
    aclmdlRI handle = StreamForWork(stream).capture;
    return handle == nullptr ? nullptr : &graphs_.at(handle);
}

const Graph& Session::FindGraph(aclmdlRI graph)
{
    const auto found = graphs_.find(NotNull(graph, "the graph"));
    if (found == graphs_.end()) {
        Refuse(ACL_ERROR_RT_INVALID_HANDLE, "graph {} was destroyed or never captured", graph);
    }
    if (found->second.origin != nullptr) {
        Refuse(ACL_ERROR_RT_MODEL_CAPTURED, "graph {} is still being captured", graph);
    }
    return found->second;
}

void Session::DestroyGraph(aclmdlRI graph)
{
    FindGraph(graph);
    graphs_.erase(graph);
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
    const bool wasCurrent = HasCurrentContext() && CurrentContext() == context;
    std::erase_if(currentContexts_, [&](const auto& entry) { return entry.second == context; });
    if (wasCurrent && defaultContext_ != nullptr) {
        currentContexts_[ThreadNumber()] = defaultContext_;
    }
}

void CheckTimeout(int32_t milliseconds)
{
    if (milliseconds < -1) {
        Refuse(ACL_ERROR_RT_PARAM_INVALID, "the time-out is {} ms; -1 waits for ever", milliseconds);
    }
}

}  // namespace cubelab::sdk
