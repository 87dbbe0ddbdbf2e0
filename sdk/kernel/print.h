// printf and assertions in kernels.
#pragma once

#include <cassert>
#include <cstdio>

#include "sdk/kernel/lowering.h"

namespace cubelab::sdk {

/// An argument that knows its kind, so that a conversion of the wrong width still prints the value.
struct PrintValue {
    bool isReal = false;
    bool isSigned = false;
    uint8_t bytes = 0;
    int64_t integer = 0;
    double real = 0;

    PrintValue() = default;

    template <class T>
    CUBELAB_API PrintValue(T value) : isSigned(std::is_signed_v<T>), bytes(sizeof value)
    {
        if constexpr (std::is_pointer_v<T> || std::is_null_pointer_v<T>) {
            integer = reinterpret_cast<int64_t>(value);
        } else if constexpr (std::is_floating_point_v<T> || IsFloat(DTYPE_OF<T>)) {
            isReal = true;
            real = static_cast<double>(value);
        } else {
            integer = static_cast<int64_t>(value);
        }
    }
};

struct PrintCall {
    const char* format;
    const PrintValue* values;
    int count;
};

CUBELAB_LOWERING int Print(const PrintCall& print);
[[noreturn]] CUBELAB_LOWERING void FailAssertion(const char* condition, const PrintCall& message);

template <class... Values>
[[noreturn]] CUBELAB_API void FailWith(const char* condition, const char* format = "", Values... values)
{
    const PrintValue erased[] = {values..., {}};
    FailAssertion(condition, {format, erased, sizeof...(values)});
}

#if defined(ASCENDC_DUMP) && ASCENDC_DUMP == 0
#define CUBELAB_PRINTS false
#else
#define CUBELAB_PRINTS true
#endif

}  // namespace cubelab::sdk

namespace __asc_aicore {

template <class... Values>
CUBELAB_API int PRINTF(const char* format, Values... values)
{
    const cubelab::sdk::PrintValue erased[] = {values..., {}};
    return CUBELAB_PRINTS ? cubelab::sdk::Print({format, erased, sizeof...(values)}) : 0;
}

template <class... Values>
CUBELAB_API int printf(const char* format, Values... values)
{
    return PRINTF(format, values...);
}

#if defined(__DAV_CUBE__) || defined(__DAV_VEC__)
// Without arguments the C library's function would win over a template. The attribute puts this one first.
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wgcc-compat"
CUBELAB_API int printf(const char* format) __attribute__((enable_if(true, ""))) { return PRINTF(format); }
#pragma clang diagnostic pop
#endif

}  // namespace __asc_aicore

namespace AscendC {
using __asc_aicore::printf;
using __asc_aicore::PRINTF;
[[noreturn]] CUBELAB_API void Trap() { cubelab::sdk::FailWith(nullptr); }
}  // namespace AscendC

#if defined(__DAV_CUBE__) || defined(__DAV_VEC__)
using __asc_aicore::printf;
#endif

/// Takes an optional printf message. NDEBUG does not remove it; ASCENDC_DUMP=0 does.
#define ascendc_assert(condition, ...) \
    (!CUBELAB_PRINTS || static_cast<bool>(condition) ? void() : ::cubelab::sdk::FailWith(#condition, ##__VA_ARGS__))

#ifdef CUBELAB_ARCH
// <cassert> defines its macro anew at each inclusion. Both definitions end in a function that knows of cores.
extern "C" [[noreturn]] CUBELAB_LOWERING void cubelab_assert_fail(const char* condition, const char* file,
                                                                  unsigned line, const char* function) noexcept;
#define __assert_fail cubelab_assert_fail
#ifndef NDEBUG
#undef assert
#define assert(condition, ...) \
    (static_cast<bool>(condition) ? void() : ::cubelab::sdk::FailWith(#condition, ##__VA_ARGS__))
#else
#undef assert
#define assert(...) void()
#endif
#endif
