// The compiler's built-in flags, barriers and signals between cores.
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

/// Bits 4 and 5 of the message are the mode, and bits 8 to 11 the id.
CUBELAB_CROSS_LOWERING void ffts_cross_core_sync(pipe_t pipe, uint64_t message);
CUBELAB_CROSS_LOWERING void wait_flag_dev(int64_t id), wait_flag_dev(pipe_t pipe, int64_t id);
CUBELAB_CROSS_LOWERING void set_intra_block(pipe_t pipe, int64_t id), wait_intra_block(pipe_t pipe, int64_t id);
CUBELAB_LOWERING void set_ffts_base_addr(uint64_t address);
CUBELAB_LOWERING int64_t get_ffts_base_addr();

/// Locks and unlocks a mutex.
CUBELAB_LOWERING void get_buf(pipe_t pipe, int32_t id, bool goesOn), rls_buf(pipe_t pipe, int32_t id, bool goesOn);

enum mem_dsb_t { DSB_ALL, DSB_DDR, DSB_UB, DSB_SEQ };
enum cache_line_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum dcci_dst_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };

CUBELAB_LOWERING void dsb(int32_t memory), dci();
CUBELAB_LOWERING void dcci(const volatile void* address, uint64_t lines, uint64_t memory = CACHELINE_OUT);
