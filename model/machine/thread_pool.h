#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace cubelab {

/// Host threads that outlive launches, so that a launch need not start any.
class ThreadPool {
public:
    ~ThreadPool();

    /// Runs `work` here and on up to `helpers` other threads. Helpers that are late do not take part.
    void Run(int helpers, const std::function<void()>& work);

private:
    void Serve();

    std::mutex mutex_;
    std::condition_variable invited_;
    std::condition_variable left_;
    const std::function<void()>* work_ = nullptr;
    std::vector<std::thread> threads_;
    bool isClosing_ = false;
    int invitations_ = 0;
    int working_ = 0;
};

}  // namespace cubelab
