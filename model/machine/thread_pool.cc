#include "model/machine/thread_pool.h"

namespace cubelab {

ThreadPool::~ThreadPool()
{
    {
        const std::lock_guard lock(mutex_);
        isClosing_ = true;
    }
    invited_.notify_all();
    for (std::thread& thread : threads_) {
        thread.join();
    }
}

void ThreadPool::Run(int helpers, const std::function<void()>& work)
{
    std::unique_lock lock(mutex_);
    while (std::ssize(threads_) < helpers) {
        threads_.emplace_back([this] { Serve(); });
    }
    work_ = &work;
    invitations_ = helpers;
    lock.unlock();
    invited_.notify_all();
    work();
    lock.lock();
    invitations_ = 0;
    left_.wait(lock, [&] { return working_ == 0; });
}

void ThreadPool::Serve()
{
    std::unique_lock lock(mutex_);
    for (;;) {
        invited_.wait(lock, [&] { return invitations_ > 0 || isClosing_; });
        if (isClosing_) {
            return;
        }
        --invitations_;
        ++working_;
        lock.unlock();
        (*work_)();
        lock.lock();
        --working_;
        left_.notify_one();
    }
}

}  // namespace cubelab
