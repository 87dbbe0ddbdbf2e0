// The two calls of libbacktrace that cubelab makes, under the names that they have in libstdc++exp.a.
#pragma once

#include <cstdint>

struct backtrace_state;
using backtrace_error_callback = void (*)(void* data, const char* message, int number);
using backtrace_full_callback = int (*)(void* data, uintptr_t address, const char* file, int line,
                                        const char* function);

backtrace_state* backtrace_create_state(const char* file, int threaded, backtrace_error_callback onError,
                                        void* data) asm("__glibcxx_backtrace_create_state");
int backtrace_pcinfo(backtrace_state* state, uintptr_t address, backtrace_full_callback onFrame,
                     backtrace_error_callback onError, void* data) asm("__glibcxx_backtrace_pcinfo");
