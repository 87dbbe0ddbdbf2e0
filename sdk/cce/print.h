// printf and assertions in kernels.
#pragma once

#include <cassert>
#include <cstdio>

#include "sdk/lower/print.h"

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

#if defined(NDEBUG) && defined(CUBELAB_ARCH)
// NDEBUG removes a program's assertions. Those in cubelab's headers, which are read with CUBELAB_GUARDED defined as
// nothing, are how misuse is reported, and stay.
#define CUBELAB_ASSERTION_CUBELAB_GUARDED(...)
#define CUBELAB_ASSERTION_PASTED(where) CUBELAB_ASSERTION_##where
#define CUBELAB_ASSERTION_IN(where) CUBELAB_ASSERTION_PASTED(where)
#define ascendc_assert CUBELAB_ASSERTION_IN(CUBELAB_GUARDED)
#else
#define ascendc_assert CUBELAB_ASSERTION_
#endif

/// Takes an optional printf message. ASCENDC_DUMP=0 removes it.
#define CUBELAB_ASSERTION_(condition, ...) \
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
