#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>

namespace cubelab {

/// Host threads that outlive launches, so that a launch need not start any. Its owner is never destroyed.
class ThreadPool {
public:
    /// Runs `work` here and on up to `helpers` other threads. Helpers that are late do not take part.
    void Run(int helpers, const std::function<void()>& work);

private:
    [[noreturn]] void Serve();

    std::mutex mutex_;
    std::condition_variable invited_;
    std::condition_variable left_;
    const std::function<void()>* work_ = nullptr;
    int threads_ = 0;
    int invitations_ = 0;
    int working_ = 0;
};

}  // namespace cubelab
