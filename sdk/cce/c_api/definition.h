// How a call of the C API is defined: by the intrinsics that it stands for. Not for kernels to include.
#pragma once

#include "sdk/cce/intrinsic_call.h"
#include "sdk/cce/sync.h"

// clang-format off
/// The statements may use `call`.
#define CUBELAB_DEFINE(name, parameters, ...)                                                                          \
    void name parameters                                                                                               \
    {                                                                                                                  \
        const auto call = CUBELAB_INTRINSIC;                                                                           \
        __VA_ARGS__;                                                                                                   \
    }
#define CUBELAB_READ(Result, name, parameters, value)                                                                  \
    Result name parameters                                                                                             \
    {                                                                                                                  \
        const auto call = CUBELAB_INTRINSIC;                                                                           \
        return value;                                                                                                  \
    }
/// The twin then waits for all pipes.
#define CUBELAB_DEFINE_WITH_SYNC(name, parameters, ...)                                                                \
    CUBELAB_DEFINE(name, parameters, __VA_ARGS__)                                                                      \
    CUBELAB_DEFINE(name##_sync, parameters, __VA_ARGS__; pipe_barrier(PIPE_ALL))
// clang-format on
