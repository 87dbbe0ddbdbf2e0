#pragma once

#include <algorithm>
#include <boost/context/detail/fcontext.hpp>
#include <cstddef>
#include <span>
#include <vector>

#include "model/machine/fiber_sanitizer.h"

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
            sanitizer_.Starting(stack_);
            inside_ = boost::context::detail::make_fcontext(stack_.data() + stack_.size(), stack_.size(), Enter);
        }
        const auto inside = inside_;
        sanitizer_.Entering(stack_);
        const auto from = boost::context::detail::jump_fcontext(inside, this);
        sanitizer_.Left();
        inside_ = from.fctx;
    }

    void Suspend()
    {
        const auto outside = outside_;
        sanitizer_.Leaving();
        const auto from = boost::context::detail::jump_fcontext(outside, nullptr);
        sanitizer_.Entered();
        outside_ = from.fctx;
    }

    /// Call it before leaving the fiber by a long jump.
    [[gnu::always_inline]] void Abandon()
    {
        sanitizer_.Leaving();
        sanitizer_.Left();
    }

    /// The stack in use of a suspended fiber, which has its registers too.
    using Snapshot = std::vector<std::byte>;

    Snapshot Save()
    {
        sanitizer_.Copying(stack_);
        return {static_cast<std::byte*>(inside_), stack_.data() + stack_.size()};
    }

    /// The next Resume goes on from there, whatever has become of the fiber since.
    void Restore(const Snapshot& snapshot)
    {
        sanitizer_.Rewinding(stack_);
        inside_ = std::ranges::copy_backward(snapshot, stack_.data() + stack_.size()).out;
    }

    std::span<std::byte> Stack() const { return stack_; }

private:
    static void Enter(boost::context::detail::transfer_t from)
    {
        auto& self = *static_cast<Fiber*>(from.data);
        self.sanitizer_.Entered();
        self.outside_ = from.fctx;
        self.body_(self.argument_);
    }

    std::span<std::byte> stack_;
    Body body_;
    void* argument_;
    boost::context::detail::fcontext_t inside_ = nullptr;
    boost::context::detail::fcontext_t outside_ = nullptr;
    [[no_unique_address]] FiberSanitizer sanitizer_;
};

}  // namespace cubelab
