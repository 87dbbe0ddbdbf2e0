// The compiler's built-in flags and barrier.
#pragma once

#include "sdk/lower/sync.h"

CUBELAB_API void pipe_barrier(pipe_t pipe) { cubelab::sdk::Barrier("pipe_barrier", pipe); }

CUBELAB_API void set_flag(pipe_t from, pipe_t to, int32_t id)
{
    cubelab::sdk::SetFlag("set_flag", {cubelab::sdk::PipeOf(from), cubelab::sdk::PipeOf(to)}, id);
}

CUBELAB_API void wait_flag(pipe_t from, pipe_t to, int32_t id)
{
    cubelab::sdk::WaitFlag("wait_flag", {cubelab::sdk::PipeOf(from), cubelab::sdk::PipeOf(to)}, id);
}
