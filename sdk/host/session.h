// The contexts, streams and events of one runtime. All work is done by the time its call returns, so a stream holds
// nothing but a failure that is waiting for the next synchronisation.
#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <vector>

#include "sdk/host/acl_call.h"

namespace cubelab::sdk {

struct Stream {
    aclrtContext context = nullptr;
    std::optional<AclFailure> failure = std::nullopt;
    aclmdlRI capture = nullptr;  // the graph that takes its work instead
};

/// Work that was captured, in the order of its calls, which respects every event between its streams.
struct Graph {
    struct Task {
        std::string name;
        std::function<void(aclrtStream)> run;
    };

    aclrtStream origin;  // null once the capture has ended
    std::vector<Task> tasks = {};
};

struct Event {
    bool timed = false;
    std::optional<std::chrono::steady_clock::time_point> recorded = std::nullopt;
    std::optional<AclFailure> failure = std::nullopt;  // that of its stream, when it was recorded
    aclmdlRI capture = nullptr;                        // likewise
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
    void ReleaseDevice(bool force);

    aclrtContext CreateContext();
    void DestroyContext(aclrtContext context);
    void SetCurrentContext(aclrtContext context);
    aclrtContext CurrentContext() const;
    bool HasCurrentContext() const;

    aclrtStream CreateStream();
    void DestroyStream(aclrtStream stream);
    aclrtStream DefaultStream() const;
    Stream& FindStream(aclrtStream stream);
    /// A stream takes work only while its own context is current.
    Stream& StreamForWork(aclrtStream stream);
    /// These throw the failure that was waiting, once.
    void SynchronizeStream(aclrtStream stream);
    void SynchronizeDevice();

    aclrtEvent CreateEvent(bool timed);
    void DestroyEvent(aclrtEvent event);
    Event& FindEvent(aclrtEvent event);
    /// A stream that waits for an event of a capture joins that capture.
    void WaitForEvent(aclrtStream stream, aclrtEvent event);

    void BeginCapture(aclrtStream stream);
    aclmdlRI EndCapture(aclrtStream stream);
    /// The graph that is to take the stream's work, or null.
    Graph* CaptureOf(aclrtStream stream);
    /// One whose capture has ended.
    const Graph& FindGraph(aclmdlRI graph);
    void DestroyGraph(aclmdlRI graph);

private:
    enum class Phase : uint8_t { New, Initialized, Finalized };

    void CheckContext(aclrtContext context) const;
    void EraseContext(aclrtContext context);

    std::mutex mutex_;
    Phase phase_ = Phase::New;
    int deviceUsers_ = 0;
    aclrtContext defaultContext_ = nullptr;
    std::map<aclrtContext, aclrtStream> defaultStreams_;  // has every live context
    std::map<uint64_t, aclrtContext> currentContexts_;    // of the threads that have one
    std::map<aclrtStream, Stream> streams_;
    std::map<aclrtEvent, Event> events_;
    std::map<aclmdlRI, Graph> graphs_;
};

/// Nothing ever has to be waited for, but a time-out must still be valid.
void CheckTimeout(int32_t milliseconds);

}  // namespace cubelab::sdk
