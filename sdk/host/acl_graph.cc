// Capturing the work of streams as a graph, and running it later.
#include <fstream>
#include <iomanip>

#include "sdk/host/session.h"

using namespace cubelab::sdk;

aclError aclmdlRICaptureBegin(aclrtStream stream, aclmdlRICaptureMode mode)
{
    return AclCall(__func__, [&] {
        NotNull(stream, "stream");
        Session::Lock()->BeginCapture(stream, mode);
    });
}

aclError aclmdlRICaptureGetInfo(aclrtStream stream, aclmdlRICaptureStatus* status, aclmdlRI* modelRI)
{
    return AclCall(__func__, [&] {
        NotNull(stream, "stream");
        if (status == nullptr) {
            NotNull(modelRI, "besides status, modelRI");
        }
        aclmdlRI graph = Session::Lock()->FindStream(stream).capture;
        if (status != nullptr) {
            *status = graph == nullptr ? ACL_MODEL_RI_CAPTURE_STATUS_NONE : ACL_MODEL_RI_CAPTURE_STATUS_ACTIVE;
        }
        if (modelRI != nullptr) {
            *modelRI = graph;
        }
    });
}

aclError aclmdlRICaptureEnd(aclrtStream stream, aclmdlRI* modelRI)
{
    return AclCall(__func__, [&] {
        NotNull(modelRI, "modelRI");
        *modelRI = Session::Lock()->EndCapture(NotNull(stream, "stream"));
    });
}

aclError aclmdlRIExecuteAsync(aclmdlRI modelRI, aclrtStream stream)
{
    return AclCall(__func__, __builtin_return_address(0), [&] {
        if (Session::Lock()->IsCapturing(stream)) {
            Refuse(ACL_ERROR_RT_STREAM_CAPTURED, "a graph cannot run on a stream that is being captured");
        }
        // A copy, since the tasks take the session's lock themselves.
        const std::vector<Graph::Task> tasks = Session::Lock()->FindGraph(modelRI).tasks;
        aclrtStream running = Session::Lock()->Resolve(stream);
        for (const Graph::Task& task : tasks) {
            task.run(task.branch != nullptr ? task.branch : running);
        }
        Session::Lock()->JoinBranches(modelRI, running);
    });
}

aclError aclmdlRIDebugJsonPrint(aclmdlRI modelRI, const char* path, uint32_t /*flags*/)
{
    return AclCall(__func__, [&] {
        std::vector<Graph::Task> tasks = Session::Lock()->FindGraph(modelRI).tasks;
        std::erase_if(tasks, [](const Graph::Task& task) { return task.name.empty(); });
        std::ofstream file(NotNull(path, "path"));
        file << '[';
        for (size_t index = 0; index < tasks.size(); ++index) {
            file << (index == 0 ? "\n" : ",\n") << R"(  {"name": )" << std::quoted(tasks[index].name)
                 << R"(, "ph": "X", "pid": 0, "tid": 0, "dur": 1, "ts": )" << index << '}';
        }
        if (!(file << "\n]\n" << std::flush)) {
            Refuse(ACL_ERROR_INVALID_PARAM, "cannot write '{}'", path);
        }
    });
}

aclError aclmdlRIDestroy(aclmdlRI modelRI)
{
    return AclCall(__func__, [&] { Session::Lock()->DestroyGraph(modelRI); });
}
