#pragma once

#include <boost/context/detail/fcontext.hpp>
#include <cstddef>
#include <span>

namespace cubelab {

/// A function on a stack of its own. It never returns: it suspends for the last time, and is dropped without
/// unwinding. That is why this is not a boost::context::fiber: a failed kernel's destructors must not run.
class Fiber {
public:
    using Body = void (*)(void* argument);

    Fiber(std::span<std::byte> stack, Body body, void* argument) : stack_(stack), body_(body), argument_(argument) {}

    /// Runs it on the calling thread until it suspends.
    void Resume()
    {
        if (inside_ == nullptr) {
            inside_ = boost::context::detail::make_fcontext(stack_.data() + stack_.size(), stack_.size(), Enter);
        }
        inside_ = boost::context::detail::jump_fcontext(inside_, this).fctx;
    }

    void Suspend() { outside_ = boost::context::detail::jump_fcontext(outside_, nullptr).fctx; }

    std::span<std::byte> Stack() const { return stack_; }

private:
    static void Enter(boost::context::detail::transfer_t from)
    {
        auto& self = *static_cast<Fiber*>(from.data);
        self.outside_ = from.fctx;
        self.body_(self.argument_);
    }

    std::span<std::byte> stack_;
    Body body_;
    void* argument_;
    boost::context::detail::fcontext_t inside_ = nullptr;
    boost::context::detail::fcontext_t outside_ = nullptr;
};

}  // namespace cubelab
