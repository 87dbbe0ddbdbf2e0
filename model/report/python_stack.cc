#include "model/report/python_stack.h"

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <condition_variable>
#include <filesystem>
#include <memory>
#include <thread>
#include <utility>

#include "model/report/source_location.h"

namespace cubelab {
namespace {

using Frames = std::vector<SourceLocation>;

thread_local void* waitingThread = nullptr;

template <class Result = void*, class... Arguments>
Result Py(const char* function, Arguments... arguments)
{
    return reinterpret_cast<Result (*)(Arguments...)>(dlsym(RTLD_DEFAULT, function))(arguments...);
}

std::string TextOf(void* object, const char* attribute)
{
    void* value = Py("PyObject_GetAttrString", object, attribute);
    void* bytes = Py("PyUnicode_EncodeFSDefault", value);
    const std::string text = bytes == nullptr ? "" : Py<const char*>("PyBytes_AsString", bytes);
    bytes == nullptr ? Py<void>("PyErr_Clear") : Py<void>("Py_DecRef", bytes);
    Py<void>("Py_DecRef", value);
    return text;
}

/// The innermost first. Needs the GIL, and keeps it. It collects no garbage: freeing a tensor would wait for the
/// device.
Frames FramesOf(void* thread)
{
    const bool wasCollecting = Py<int>("PyGC_Disable") != 0;
    Frames frames;
    for (void* frame = Py("PyThreadState_GetFrame", thread); frame != nullptr;) {
        void* code = Py("PyFrame_GetCode", frame);
        frames.push_back(
            {TextOf(code, "co_filename"), Py<int>("PyFrame_GetLineNumber", frame), TextOf(code, "co_name")});
        Py<void>("Py_DecRef", code);
        Py<void>("Py_DecRef", std::exchange(frame, Py("PyFrame_GetBack", frame)));
    }
    if (wasCollecting) {
        Py<int>("PyGC_Enable");
    }
    return frames;
}

/// The caller holds the device, for which the GIL's owner may be waiting. So another thread takes the GIL, and the
/// caller gives up on it after a while.
Frames FramesWithoutGil(void* thread)
{
    constexpr std::chrono::seconds PATIENCE(2);
    struct Question {
        std::mutex mutex;
        std::condition_variable answered;
        bool isOpen = true;
        Frames frames;
    };
    const auto question = std::make_shared<Question>();
    std::thread([question, thread] {
        const int state = Py<int>("PyGILState_Ensure");
        if (const std::lock_guard lock(question->mutex); std::exchange(question->isOpen, false)) {
            question->frames = FramesOf(thread);
        }
        Py<void>("PyGILState_Release", state);
        question->answered.notify_one();
    }).detach();
    std::unique_lock lock(question->mutex);
    question->answered.wait_for(lock, PATIENCE, [&] { return !question->isOpen; });
    question->isOpen = false;
    return question->frames;
}

bool IsInLibrary(const SourceLocation& frame)
{
    const auto has = [&](const char* part) { return frame.file.find(part) != std::string::npos; };
    std::error_code ignored;
    return !IsUsers(frame) ||
           std::ranges::any_of(
               std::array{"/lib/python3", "/lib64/python3", "/site-packages/", "/cubelab_pytest/", "<frozen "}, has) ||
           std::filesystem::equivalent(std::filesystem::path(frame.file).parent_path(), InstallationPrefix(), ignored);
}

}  // namespace

const void* PythonSite()
{
    if (dlsym(RTLD_DEFAULT, "PyGC_Disable") == nullptr || Py<int>("Py_IsInitialized") == 0) {
        return nullptr;
    }
    void* own = Py("PyGILState_GetThisThreadState");
    void* thread = waitingThread != nullptr ? waitingThread : own;
    if (thread == nullptr) {
        return nullptr;
    }
    Frames frames;
    if (own != nullptr && Py<int>("PyGILState_Check") != 0) {
        const int state = Py<int>("PyGILState_Ensure");  // the check says yes in any process with subinterpreters
        frames = FramesOf(thread);
        Py<void>("PyGILState_Release", state);
    } else {
        frames = FramesWithoutGil(thread);
    }
    const auto isRunner = [](const SourceLocation& frame) { return frame.file.find("/_pytest/") != std::string::npos; };
    frames.erase(std::ranges::find_if(frames, isRunner), frames.end());
    std::erase_if(frames, IsInLibrary);
    return frames.empty() ? nullptr : SiteAt(frames);
}

void WorkForPythonThread(void* threadState) { waitingThread = threadState; }

}  // namespace cubelab
