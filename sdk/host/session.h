// The contexts, streams, events and graphs of one runtime. All work is done by the time its call returns, so a stream
// holds only a failure for the next synchronisation. What would be pending on the card is in check::HostOrder.
#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <vector>

#include "model/check/host/stream_clocks.h"
#include "sdk/host/acl_call.h"

namespace cubelab::sdk {

struct Stream {
    aclrtContext context = nullptr;
    std::optional<AclFailure> failure = std::nullopt;
    aclmdlRI capture = nullptr;    // the graph that takes its work instead
    aclrtStream branch = nullptr;  // of that graph; null on the stream where the capture began
};

/// Work that was captured, in the order of its calls. Each stream that joined the capture became a branch, which is a
/// stream of the graph's own.
struct Graph {
    struct Task {
        std::string name;  // empty for the record of an event, and the wait for one
        std::function<void(aclrtStream)> run;
        aclrtStream branch;
    };

    aclrtStream origin;  // null once the capture has ended
    aclmdlRICaptureMode mode;
    uint64_t thread;
    std::vector<Task> tasks = {};
    /// For each branch, how many tasks the graph had when the branch recorded the last event that another waits for.
    std::map<aclrtStream, size_t> branches = {};
};

struct Event {
    /// A record in a capture. Each run of the graph fills its clock.
    struct Captured {
        aclmdlRI graph = nullptr;
        aclrtStream branch = nullptr;
        size_t tasksBefore = 0;
        std::shared_ptr<check::StreamClock> clock;
    };

    uint32_t flags = 0;
    bool isExtended = false;  // from aclrtCreateEventExWithFlag
    std::optional<std::chrono::steady_clock::time_point> recorded = std::nullopt;
    std::optional<AclFailure> failure = std::nullopt;  // that of its stream, when it was recorded
    check::StreamClock clock = {};                     // likewise
    Captured captured = {};

    /// These take one of the device's events from their creation on.
    bool IsScarce() const { return !isExtended && (flags & ACL_EVENT_SYNC) != 0; }
};

/// Handles are numbers that are never used twice, so that a stale one is always recognised.
/// Members throw AclFailure for a bad handle. A null stream is the default stream of the thread's context.
class Session {
public:
    /// Holds the session's lock for as long as it lives.
    class Locked {
    public:
        explicit Locked(Session& session) : lock_(session.mutex_), session_(&session) {}
        Session* operator->() const { return session_; }

    private:
        std::scoped_lock<std::mutex> lock_;
        Session* session_;
    };

    /// The session of the calling thread's runtime.
    static Locked Lock();

    /// Neither may be called twice running.
    void Initialize();
    void Finalize();

    /// The device's default context is counted: it lives until every Retain has had its Release.
    void RetainDevice();
    /// Returns the device memory that goes with the last context.
    std::set<void*> ReleaseDevice(bool force);

    void AddDeviceMemory(void* address);
    void RemoveDeviceMemory(void* address);
    /// True once for memory that a reset has released. Programs free it afterwards, from destructors.
    bool TakeReleased(void* address);

    aclrtContext CreateContext();
    void DestroyContext(aclrtContext context);
    void SetCurrentContext(aclrtContext context);
    aclrtContext CurrentContext() const;
    bool HasCurrentContext() const;

    aclrtStream CreateStream();
    void DestroyStream(aclrtStream stream);
    aclrtStream DefaultStream() const;
    /// Never null.
    aclrtStream Resolve(aclrtStream stream) const { return stream == nullptr ? DefaultStream() : stream; }
    Stream& FindStream(aclrtStream stream);
    /// A stream takes work only while its own context is current.
    Stream& StreamForWork(aclrtStream stream);
    /// These throw the failure that was waiting, once.
    void SynchronizeStream(aclrtStream stream);
    void SynchronizeDevice();
    /// The host has seen that the stream is idle.
    void Finish(aclrtStream stream);

    aclrtEvent CreateEvent(uint32_t flags, bool isExtended);
    void DestroyEvent(aclrtEvent event);
    Event& FindEvent(aclrtEvent event);
    /// For the host, which cannot ask about one whose record is being captured.
    Event& EventToQuery(aclrtEvent event);
    void RecordEvent(aclrtEvent event, aclrtStream stream);
    /// A stream that waits for an event of a capture joins that capture.
    void WaitForEvent(aclrtStream stream, aclrtEvent event);

    void BeginCapture(aclrtStream stream, aclmdlRICaptureMode mode);
    aclmdlRI EndCapture(aclrtStream stream);
    bool IsCapturing(aclrtStream stream) { return StreamForWork(stream).capture != nullptr; }
    /// Gives the work to the stream's capture.
    void Capture(aclrtStream stream, std::string name, std::function<void(aclrtStream)> run);
    /// Whether the mode of a capture forbids this thread a blocking copy or fill.
    bool CaptureForbidsBlocking() const;
    /// Makes the stream that has run the graph wait for its branches, and take their failures.
    void JoinBranches(aclmdlRI graph, aclrtStream stream);
    /// One whose capture has ended.
    const Graph& FindGraph(aclmdlRI graph);
    void DestroyGraph(aclmdlRI graph);

private:
    enum class Phase : uint8_t { New, Initialized, Finalized };

    void CheckContext(aclrtContext context) const;
    void EraseContext(aclrtContext context);
    bool IsBeingCaptured(const Event& event) const;
    void WaitInCapture(aclrtStream stream, const Event::Captured& record);

    std::mutex mutex_;
    Phase phase_ = Phase::New;
    int deviceUsers_ = 0;
    aclrtContext defaultContext_ = nullptr;
    std::map<aclrtContext, aclrtStream> defaultStreams_;  // has every live context
    std::map<uint64_t, aclrtContext> currentContexts_;    // of the threads that have one
    std::map<aclrtStream, Stream> streams_;
    std::map<aclrtEvent, Event> events_;
    int scarceEvents_ = 0;
    std::map<aclmdlRI, Graph> graphs_;
    std::set<void*> deviceMemory_;
    std::set<void*> releasedMemory_;
};

/// Unlike a thread's id, this is never used again.
uint64_t ThreadNumber();
void* NewHandle();

/// Nothing ever has to be waited for, but a time-out must still be valid.
void CheckTimeout(int32_t milliseconds);

}  // namespace cubelab::sdk
