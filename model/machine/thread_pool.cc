#include "model/machine/thread_pool.h"

#include <thread>

namespace cubelab {

void ThreadPool::Run(int helpers, const std::function<void()>& work)
{
    std::unique_lock lock(mutex_);
    for (; threads_ < helpers; ++threads_) {
        std::thread([this] { Serve(); }).detach();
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
        invited_.wait(lock, [&] { return invitations_ > 0; });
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
