// The vendor's internal assertions and its marks for profilers, which shipping code uses too.
#pragma once

#include "sdk/lower/dump.h"
#include "sdk/lower/print.h"
#include "sdk/lower/system.h"

// As on the card, these are left out unless the build is for the vendor's CPU debug mode.
#if defined(ASCENDC_CPU_DEBUG) && ASCENDC_CPU_DEBUG + 0 == 1
#define CUBELAB_IF_CPU_DEBUG(...) __VA_ARGS__
#else
#define CUBELAB_IF_CPU_DEBUG(...)
#endif
#ifndef ASSERT
#define ASSERT(...) CUBELAB_IF_CPU_DEBUG(((__VA_ARGS__) ? void() : ::cubelab::sdk::FailWith(#__VA_ARGS__)))
#endif
#ifndef KERNEL_LOG
#define KERNEL_LOG(level, format, ...) \
    CUBELAB_IF_CPU_DEBUG(::AscendC::PRINTF("[" #level "] " format "\n", ##__VA_ARGS__))
#endif
#ifndef ASCENDC_ASSERT
#define ASCENDC_ASSERT(condition, ...)            \
    CUBELAB_IF_CPU_DEBUG(do {                     \
        if (!(condition)) {                       \
            __VA_ARGS__;                          \
            ::cubelab::sdk::FailWith(#condition); \
        }                                         \
    } while (false))
#endif
#define ASCENDC_DEBUG_ASSERT(...) CUBELAB_IF_CPU_DEBUG(ASCENDC_ASSERT(__VA_ARGS__))
#define KERNEL_LOG_INTERNAL(...) KERNEL_LOG(__VA_ARGS__)
#define ASCENDC_REPORT_NOT_SUPPORT(condition, api) ASSERT((condition) && api)
#ifndef ASSERT_MSG
#define ASSERT_MSG(condition, ...) ((condition) ? void() : ::cubelab::sdk::FailWith(#condition, __VA_ARGS__))
#endif

// The model profiles and checks every launch whole, so what marks a part of one does nothing.
#define TRACE_START(...)
#define TRACE_STOP(...)

namespace __asc_aicore {

CUBELAB_API void asc_prof_start() {}
CUBELAB_API void asc_prof_stop() {}

template <pipe_t PIPE = PIPE_S>
CUBELAB_API void asc_mark_stamp(uint16_t /*index*/)
{
}

template <pipe_t PIPE, uint16_t INDEX>
CUBELAB_API void asc_mark_stamp()
{
}

CUBELAB_API void asc_time_stamp([[maybe_unused]] uint32_t label)
{
#ifdef ASCENDC_TIME_STAMP_ON
    cubelab::sdk::PrintTimeStamp("PrintTimeStamp", label);
#endif
}

#if defined(__DAV_CUBE__) || defined(__DAV_VEC__)
// The attribute puts this ahead of the C library's function.
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wgcc-compat"
CUBELAB_API uint64_t clock() __attribute__((enable_if(true, ""))) { return cubelab::sdk::SystemCycle("clock"); }
#pragma clang diagnostic pop
#endif

}  // namespace __asc_aicore

using __asc_aicore::asc_mark_stamp;
using __asc_aicore::asc_prof_start;
using __asc_aicore::asc_prof_stop;
using __asc_aicore::asc_time_stamp;
#if defined(__DAV_CUBE__) || defined(__DAV_VEC__)
using __asc_aicore::clock;
#endif

namespace AscendC {

CUBELAB_API void PrintTimeStamp(uint32_t label) { asc_time_stamp(label); }
CUBELAB_API void MetricsProfStart() {}
CUBELAB_API void MetricsProfStop() {}

template <pipe_t PIPE = PIPE_S>
CUBELAB_API void MarkStamp(uint16_t index)
{
    cubelab::sdk::CheckStamp("MarkStamp", index);
}

template <pipe_t PIPE, uint16_t INDEX>
CUBELAB_API void MarkStamp()
{
    MarkStamp<PIPE>(INDEX);
}

/// Prints need no memory of the kernel's.
CUBELAB_API void InitDump(bool /*isMixed*/, uint32_t /*bytes*/) {}
CUBELAB_API void InitDump(bool /*isMixed*/, GM_ADDR /*memory*/, uint32_t /*bytes*/) {}

/// Tells the vendor's bounds check of more memory. The model knows every allocation already.
template <class T>
CUBELAB_API void OOMCheckAddrRange(const T* /*memory*/, uint64_t /*bytes*/)
{
}

CUBELAB_API void OOMInit() {}

}  // namespace AscendC
