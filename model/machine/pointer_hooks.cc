// The driver compiles kernels so that each load and store through a pointer first calls one of these.
#include <cstring>

#include "model/machine/core.h"
#include "model/machine/running_stack.h"

namespace {

[[gnu::noinline]] void TraceOnCore(const void* address, uint64_t bytes, bool isWrite, const void* returnAddress)
{
    if (cubelab::Core* core = cubelab::Core::Current()) {
        core->TouchPointer(reinterpret_cast<uintptr_t>(address), bytes, isWrite, returnAddress);
    }
}

void Trace(const void* address, uint64_t bytes, bool isWrite, const void* returnAddress)
{
    const std::span<std::byte> stack = cubelab::runningStack;
    const uint64_t offset = reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(stack.data());
    if (offset > stack.size() || bytes > stack.size() - offset) [[unlikely]] {
        TraceOnCore(address, bytes, isWrite, returnAddress);
    }
}

}  // namespace

#define CALLER __builtin_return_address(0)
#define FIXED_SIZE_HOOKS(bytes)                                                                             \
    void cubelab_trace_load##bytes##_noabort(const void* address) { Trace(address, bytes, false, CALLER); } \
    void cubelab_trace_store##bytes##_noabort(void* address) { Trace(address, bytes, true, CALLER); }

extern "C" {

FIXED_SIZE_HOOKS(1)
FIXED_SIZE_HOOKS(2)
FIXED_SIZE_HOOKS(4)
FIXED_SIZE_HOOKS(8)
FIXED_SIZE_HOOKS(16)

void cubelab_trace_loadN_noabort(const void* address, size_t bytes) { Trace(address, bytes, false, CALLER); }
void cubelab_trace_storeN_noabort(void* address, size_t bytes) { Trace(address, bytes, true, CALLER); }

void* cubelab_trace_memmove(void* to, const void* from, size_t bytes)
{
    Trace(from, bytes, false, CALLER);
    TraceOnCore(to, bytes, true, CALLER);  // the core may be on another thread by now
    return std::memmove(to, from, bytes);
}

[[gnu::alias("cubelab_trace_memmove")]] void* cubelab_trace_memcpy(void* to, const void* from, size_t bytes);

void* cubelab_trace_memset(void* to, int value, size_t bytes)
{
    Trace(to, bytes, true, CALLER);
    return std::memset(to, value, bytes);
}

/// The instrumentation calls this before a function that does not return, for a shadow memory that we do not keep.
void cubelab_trace_no_return() {}
}
