#include "python/native/interrupt.h"

#include <unistd.h>

#include <algorithm>
#include <boost/scope_exit.hpp>
#include <deque>
#include <future>

#include "model/report/python_stack.h"
#include "model/runtime/runtime.h"
#include "python/native/bindings.h"
#include "tools/data/warnings.h"

namespace cubelab::python {
namespace {

/// One thread for all calls, since preparing a new one to run cores would double the time of a small launch.
class Worker {
public:
    /// Needs the GIL. It is never destroyed, and a forked process gets its own.
    static Worker& Instance()
    {
        static Worker* worker = nullptr;
        worker = worker != nullptr && worker->process_ == getpid() ? worker : new Worker;
        return *worker;
    }

    std::future<void> Start(const std::function<void()>& work)
    {
        std::unique_lock lock(mutex_);
        std::future<void> done = tasks_.emplace_back(work).get_future();
        lock.unlock();
        posted_.notify_one();
        return done;
    }

private:
    Worker()
    {
        std::thread([this] {
            for (;;) {
                Take()();
            }
        }).detach();
    }

    std::packaged_task<void()> Take()
    {
        std::unique_lock lock(mutex_);
        posted_.wait(lock, [&] { return !tasks_.empty(); });
        std::packaged_task<void()> task = std::move(tasks_.front());
        tasks_.pop_front();
        return task;
    }

    pid_t process_ = getpid();
    std::mutex mutex_;
    std::condition_variable posted_;
    std::deque<std::packaged_task<void()>> tasks_;
};

}  // namespace

void RunInterruptibly(const std::function<void()>& work)
{
    constexpr std::chrono::milliseconds BETWEEN_CHECKS(50);
    std::vector<std::string> warnings;  // each thread has its own list
    std::future<void> done = Worker::Instance().Start([&, caller = PyThreadState_Get()] {
        WorkForPythonThread(caller);
        BOOST_SCOPE_EXIT_ALL(&)
        {
            WorkForPythonThread(nullptr);
            warnings = data::TakeWarnings();
        };
        work();
    });
    for (bool isDone = false; !isDone;) {
        isDone = WithoutGil([&] { return done.wait_for(BETWEEN_CHECKS); }) == std::future_status::ready;
        if (PyErr_CheckSignals() != 0) {
            WithoutGil([&] {
                CurrentDevice().SetInterrupted(true);
                done.wait();
                CurrentDevice().SetInterrupted(false);
            });
            throw nb::python_error();
        }
    }
    std::ranges::for_each(warnings, data::Warn);
    done.get();
}

}  // namespace cubelab::python
