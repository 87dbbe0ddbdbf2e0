// The part of a session that captures graphs.
#include <utility>

#include "model/check/host/host_order.h"
#include "model/runtime/runtime.h"
#include "sdk/host/session.h"

namespace cubelab::sdk {
namespace {

bool HasUnjoinedWork(const Graph& graph)
{
    for (size_t index = 0; index < graph.tasks.size(); ++index) {
        const Graph::Task& task = graph.tasks[index];
        if (task.branch != nullptr && !task.name.empty() && index >= graph.branches.at(task.branch)) {
            return true;
        }
    }
    return false;
}

}  // namespace

void Session::BeginCapture(aclrtStream stream, aclmdlRICaptureMode mode)
{
    Stream& found = StreamForWork(stream);
    if (stream == DefaultStream()) {
        Refuse(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "the default stream cannot be captured");
    }
    if (found.capture != nullptr) {
        Refuse(ACL_ERROR_RT_STREAM_CAPTURED, "the stream is being captured already");
    }
    found.capture = graphs_.emplace(NewHandle(), Graph{stream, mode, ThreadNumber()}).first->first;
}

aclmdlRI Session::EndCapture(aclrtStream stream)
{
    aclmdlRI handle = StreamForWork(stream).capture;
    if (handle == nullptr) {
        Refuse(ACL_ERROR_RT_STREAM_NOT_CAPTURED, "the stream is not being captured");
    }
    Graph& graph = graphs_.at(handle);
    if (graph.origin != stream) {
        Refuse(ACL_ERROR_RT_STREAM_CAPTURE_UNMATCHED, "the capture began on another stream");
    }
    // The capture ends even if it fails. Its graph is then never handed out.
    graph.origin = nullptr;
    for (auto& [key, member] : streams_) {
        if (member.capture == handle) {
            member.capture = member.branch = nullptr;
        }
    }
    if (graph.mode != ACL_MODEL_RI_CAPTURE_MODE_RELAXED && graph.thread != ThreadNumber()) {
        Refuse(ACL_ERROR_RT_STREAM_CAPTURE_WRONG_THREAD, "the capture began on another thread, and is not relaxed");
    }
    if (HasUnjoinedWork(graph)) {
        Refuse(ACL_ERROR_RT_STREAM_UNJOINED,
               "a stream that joined the capture has work that nothing waits for; record an event after it, and make "
               "this stream wait for that");
    }
    return handle;
}

void Session::Capture(aclrtStream stream, std::string name, std::function<void(aclrtStream)> run)
{
    const Stream& found = StreamForWork(stream);
    graphs_.at(found.capture).tasks.push_back({std::move(name), std::move(run), found.branch});
}

bool Session::CaptureForbidsBlocking() const
{
    return std::ranges::any_of(graphs_, [&](const auto& entry) {
        const Graph& graph = entry.second;
        const auto origin = streams_.find(graph.origin);
        return origin != streams_.end() && origin->second.context == CurrentContext() &&
               (graph.mode == ACL_MODEL_RI_CAPTURE_MODE_GLOBAL ||
                (graph.mode == ACL_MODEL_RI_CAPTURE_MODE_THREAD_LOCAL && graph.thread == ThreadNumber()));
    });
}

bool Session::IsBeingCaptured(const Event& event) const
{
    const auto graph = graphs_.find(event.captured.graph);
    return graph != graphs_.end() && graph->second.origin != nullptr;
}

void Session::WaitInCapture(aclrtStream stream, const Event::Captured& record)
{
    Stream& waiting = StreamForWork(stream);
    Graph& graph = graphs_.at(record.graph);
    if (Resolve(stream) == DefaultStream()) {
        Refuse(ACL_ERROR_RT_STREAM_CAPTURE_IMPLICIT, "the default stream cannot join a capture");
    }
    if (waiting.capture == nullptr) {
        waiting.capture = record.graph;
        waiting.branch = NewHandle();
        streams_.emplace(waiting.branch, Stream{.context = waiting.context, .branch = waiting.branch});
        graph.branches.emplace(waiting.branch, 0);
    } else if (waiting.capture != record.graph) {
        Refuse(ACL_ERROR_STREAM_CAPTURE_CONFLICT, "the stream and the event belong to different captures");
    }
    if (record.branch != nullptr && record.branch != waiting.branch) {
        graph.branches[record.branch] = std::max(graph.branches[record.branch], record.tasksBefore);
    }
    Capture(stream, "", [clock = record.clock](aclrtStream running) { CurrentOrder().Wait(running, *clock); });
}

void Session::JoinBranches(aclmdlRI graph, aclrtStream stream)
{
    std::optional<AclFailure>& failure = FindStream(stream).failure;
    for (const auto& [branch, joined] : FindGraph(graph).branches) {
        CurrentOrder().Wait(stream, CurrentOrder().Record(branch));
        std::optional<AclFailure> own = std::exchange(FindStream(branch).failure, std::nullopt);
        if (!failure) {
            failure = std::move(own);
        }
    }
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
    for (const auto& [branch, joined] : FindGraph(graph).branches) {
        streams_.erase(branch);
    }
    graphs_.erase(graph);
}

}  // namespace cubelab::sdk
