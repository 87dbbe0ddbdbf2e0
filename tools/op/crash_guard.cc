#include "tools/op/crash_guard.h"

#include <execinfo.h>

#include <array>
#include <csetjmp>
#include <csignal>
#include <mutex>

#include "model/report/source_location.h"

namespace cubelab::op {
namespace {

constexpr std::array SIGNALS = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};

std::mutex mutex;
std::array<struct sigaction, SIGNALS.size()> outerActions;
thread_local sigjmp_buf* escape = nullptr;
std::array<void*, 16> frames;
int frameCount = 0;

void RestoreActions()
{
    for (size_t index = 0; index < SIGNALS.size(); ++index) {
        sigaction(SIGNALS[index], &outerActions[index], nullptr);
    }
}

void OnSignal(int signal)
{
    // Another thread's fault happens again on return, and goes to the handler that was there.
    RestoreActions();
    if (escape != nullptr) {
        frameCount = backtrace(frames.data(), frames.size());
        siglongjmp(*escape, signal);
    }
}

std::string Describe(int signal)
{
    std::string what = signal == SIGFPE                        ? "divides by zero"
                       : signal == SIGSEGV || signal == SIGBUS ? "uses a bad pointer"
                                                               : "aborts";
    // The first frames are the handler and its trampoline. The next is the instruction itself, not a return address.
    constexpr int FAULT = 2;
    for (int frame = FAULT; frame < frameCount; ++frame) {
        const SourceLocation place = Locate(static_cast<char*>(frames[frame]) + (frame == FAULT ? 1 : 0))[0];
        if (IsUsers(place) && place.file.find("/include/c++/") == std::string::npos) {
            return what + " at " + ToString(place);
        }
    }
    return what;
}

}  // namespace

std::optional<std::string> CatchCrash(const std::function<void()>& work)
{
    const std::scoped_lock lock(mutex);
    backtrace(frames.data(), 1);  // its first call loads a library, which a handler must not
    sigjmp_buf here;
    if (const int signal = sigsetjmp(here, 1); signal != 0) {
        escape = nullptr;
        return Describe(signal);
    }
    struct sigaction action = {};
    action.sa_handler = OnSignal;
    action.sa_flags = SA_ONSTACK;
    for (size_t index = 0; index < SIGNALS.size(); ++index) {
        sigaction(SIGNALS[index], &action, &outerActions[index]);
    }
    escape = &here;
    std::optional<std::string> failure;
    try {
        work();
    } catch (const std::exception& error) {
        failure = std::string("stops: ") + error.what();
    } catch (...) {
        failure = "throws";
    }
    escape = nullptr;
    RestoreActions();
    return failure;
}

}  // namespace cubelab::op
