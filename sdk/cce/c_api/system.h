// The C API's calls for the core, its modes, its ordering and its scalar unit.
#pragma once

#include "sdk/cce/arguments.h"
#include "sdk/lower/scalar_cache.h"

#define ASC_IS_AIC ASCEND_IS_AIC
#define ASC_IS_AIV ASCEND_IS_AIV
#define ASC_IS_NOT_AIC ASCEND_IS_NOT_AIC
#define ASC_IS_NOT_AIV ASCEND_IS_NOT_AIV

CUBELAB_LOWERING void asc_init();
CUBELAB_LOWERING int64_t asc_get_block_idx(), asc_get_block_num(), asc_get_sub_block_id(), asc_get_sub_block_num(),
    asc_get_core_id(), asc_get_ctrl(), asc_get_ffts_base_addr(), asc_get_system_cycle(), asc_get_program_counter();
CUBELAB_LOWERING uint64_t asc_get_phy_buf_addr(uint64_t offset);
CUBELAB_LOWERING void asc_set_ctrl(uint64_t bits), asc_set_ffts_base_addr(uint64_t address);
#if CUBELAB_3510_OR_HOST
/// The bytes of a vector register.
constexpr int64_t asc_get_vf_len() { return 256; }
#endif

CUBELAB_LOWERING void asc_set_mask_count(), asc_set_mask_norm(), asc_set_vector_mask(uint64_t high, uint64_t low);

CUBELAB_LOWERING void asc_set_atomic_none();
#define CUBELAB_ATOMIC_MODES(name) \
    CUBELAB_LOWERING void name##_float(), name##_float16(), name##_bfloat(), name##_int(), name##_int16(), name##_int8()
CUBELAB_ATOMIC_MODES(asc_set_atomic_add);
CUBELAB_ATOMIC_MODES(asc_set_atomic_max);
CUBELAB_ATOMIC_MODES(asc_set_atomic_min);
#undef CUBELAB_ATOMIC_MODES

/// Both wait for all pipes.
CUBELAB_LOWERING void asc_sync(), asc_sync_vec();
CUBELAB_LOWERING void asc_sync_pipe(pipe_t pipe), asc_sync_data_barrier(int32_t memory);
/// The vector unit and both copy engines wait for that one.
CUBELAB_LOWERING void asc_sync_mte2(int32_t id), asc_sync_mte3(int32_t id);
CUBELAB_LOWERING void asc_sync_notify(pipe_t from, pipe_t to, int32_t id),
    asc_sync_wait(pipe_t from, pipe_t to, int32_t id);

namespace cubelab::cce {
using Signal = void(pipe_t pipe, int32_t id);
}

// Modes 0, 1, 2 and 4 of CrossCoreSetFlag.
CUBELAB_CROSS_LOWERING cubelab::cce::Signal asc_sync_inter_arrive, asc_sync_inter_wait;
CUBELAB_CROSS_LOWERING cubelab::cce::Signal asc_sync_subblock_arrive, asc_sync_subblock_wait;
CUBELAB_CROSS_LOWERING cubelab::cce::Signal asc_sync_block_arrive, asc_sync_block_wait;
#if CUBELAB_3510_OR_HOST
CUBELAB_CROSS_LOWERING cubelab::cce::Signal asc_sync_intra_arrive, asc_sync_intra_wait;

enum ascMutexExecuteMode { ASC_LOCK_BLOCK, ASC_LOCK_NON_BLOCK };
CUBELAB_LOWERING void asc_lock(pipe_t pipe, int32_t id, ascMutexExecuteMode mode = ASC_LOCK_BLOCK);
CUBELAB_LOWERING void asc_unlock(pipe_t pipe, int32_t id, ascMutexExecuteMode mode = ASC_LOCK_BLOCK);
#endif

CUBELAB_LOWERING void asc_dcci_single(const volatile void* address), asc_ub_dcci_single(const volatile void* address);
CUBELAB_LOWERING void asc_dcci_entire_all(), asc_dcci_entire_ub(), asc_dcci_entire_out(), asc_dcci_entire_atomic(),
    asc_dci();
CUBELAB_LOWERING void asc_icache_preload(const void* code, int64_t length);
CUBELAB_LOWERING void asc_datacache_preload(const volatile void* address, int64_t offset);
CUBELAB_LOWERING int64_t asc_get_icache_preload_status();

int64_t asc_popc(uint64_t bits), asc_zero_bits_cnt(uint64_t bits), asc_ffs(uint64_t bits), asc_ffz(uint64_t bits),
    asc_clz(uint64_t bits), asc_sflbits(int64_t bits);
uint64_t asc_set_nthbit(uint64_t bits, int64_t position), asc_clear_nthbit(uint64_t bits, int64_t position);
int32_t asc_float2int32_rn(float value), asc_float2int32_rna(float value), asc_float2int32_rd(float value),
    asc_float2int32_ru(float value);

template <class T, class Value>
CUBELAB_API void asc_store_dev(T* address, Value value)
{
    cubelab::sdk::StorePastCache("asc_store_dev", address, 0, value);
}
