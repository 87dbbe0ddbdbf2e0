// Tells AddressSanitizer or ThreadSanitizer of a fiber's switches. In any other build it is empty.
#pragma once

#include <cstddef>
#include <span>

#ifdef __clang__
#define CUBELAB_SANITIZES(name) __has_feature(name##_sanitizer)
#else
#define CUBELAB_SANITIZES(name) 0
#endif

#if CUBELAB_SANITIZES(address)
#include <sanitizer/asan_interface.h>
#elif CUBELAB_SANITIZES(thread)
#include <sanitizer/tsan_interface.h>

#include <memory>

extern "C" void __tsan_func_entry(void* caller);
#endif

namespace cubelab {

// ThreadSanitizer keeps a call stack for each fiber, so no call may begin on one and end on another.
#define CUBELAB_SWITCH [[gnu::always_inline]] void

class FiberSanitizer {
public:
#if CUBELAB_SANITIZES(address)
    /// The last fiber on this stack was dropped with its frames still marked.
    CUBELAB_SWITCH Starting(std::span<std::byte> stack) { __asan_unpoison_memory_region(stack.data(), stack.size()); }
    CUBELAB_SWITCH Copying(std::span<std::byte> stack) { Starting(stack); }
    CUBELAB_SWITCH Rewinding(std::span<std::byte> stack) { Starting(stack); }
    CUBELAB_SWITCH Entering(std::span<std::byte> stack)
    {
        __sanitizer_start_switch_fiber(&threadFrames_, stack.data(), stack.size());
    }
    CUBELAB_SWITCH Entered() { __sanitizer_finish_switch_fiber(nullptr, &threadStack_, &threadStackBytes_); }
    CUBELAB_SWITCH Leaving() { __sanitizer_start_switch_fiber(nullptr, threadStack_, threadStackBytes_); }
    CUBELAB_SWITCH Left() { __sanitizer_finish_switch_fiber(threadFrames_, nullptr, nullptr); }

private:
    void* threadFrames_ = nullptr;
    const void* threadStack_ = nullptr;
    size_t threadStackBytes_ = 0;
#elif CUBELAB_SANITIZES(thread)
    CUBELAB_SWITCH Starting(std::span<std::byte> /*stack*/) { fiber_.reset(__tsan_create_fiber(0)); }
    CUBELAB_SWITCH Copying(std::span<std::byte> /*stack*/) {}
    /// The fiber will return from calls that its new call stack has not seen begin.
    CUBELAB_SWITCH Rewinding(std::span<std::byte> stack)
    {
        constexpr int DEEPEST_CALL = 256;
        Starting(stack);
        Entering(stack);
        for (int call = 0; call < DEEPEST_CALL; ++call) {
            __tsan_func_entry(__builtin_return_address(0));
        }
        Leaving();
    }
    CUBELAB_SWITCH Entering(std::span<std::byte> /*stack*/)
    {
        thread_ = __tsan_get_current_fiber();
        __tsan_switch_to_fiber(fiber_.get(), 0);
    }
    CUBELAB_SWITCH Entered() {}
    CUBELAB_SWITCH Leaving() { __tsan_switch_to_fiber(thread_, 0); }
    CUBELAB_SWITCH Left() {}

private:
    std::unique_ptr<void, void (*)(void*)> fiber_ = {nullptr, __tsan_destroy_fiber};
    void* thread_ = nullptr;
#else
    CUBELAB_SWITCH Starting(std::span<std::byte> /*stack*/) {}
    CUBELAB_SWITCH Copying(std::span<std::byte> /*stack*/) {}
    CUBELAB_SWITCH Rewinding(std::span<std::byte> /*stack*/) {}
    CUBELAB_SWITCH Entering(std::span<std::byte> /*stack*/) {}
    CUBELAB_SWITCH Entered() {}
    CUBELAB_SWITCH Leaving() {}
    CUBELAB_SWITCH Left() {}
#endif
};

#undef CUBELAB_SWITCH

}  // namespace cubelab
