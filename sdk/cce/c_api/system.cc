#include "sdk/cce/c_api/system.h"

#include "model/rules/scalar.h"
#include "sdk/cce/c_api/definition.h"
#include "sdk/cce/scalar.h"
#include "sdk/cce/system.h"

using namespace cubelab;
using namespace cubelab::sdk;

namespace {

void OthersAwait(pipe_t engine, pipe_t otherEngine, int32_t id)
{
    set_flag(engine, otherEngine, id);
    set_flag(engine, PIPE_V, id);
    wait_flag(engine, otherEngine, id);
    wait_flag(engine, PIPE_V, id);
    pipe_barrier(engine);
}

}  // namespace

// clang-format off
CUBELAB_READ(int64_t, asc_get_block_idx, (), get_block_idx())
CUBELAB_READ(int64_t, asc_get_block_num, (), get_block_num())
CUBELAB_READ(int64_t, asc_get_sub_block_id, (), get_subblockid())
CUBELAB_READ(int64_t, asc_get_sub_block_num, (), get_subblockdim())
CUBELAB_READ(int64_t, asc_get_core_id, (), get_coreid())
CUBELAB_READ(int64_t, asc_get_ctrl, (), get_ctrl())
CUBELAB_READ(int64_t, asc_get_ffts_base_addr, (), get_ffts_base_addr())
CUBELAB_READ(int64_t, asc_get_system_cycle, (), get_sys_cnt())
CUBELAB_READ(int64_t, asc_get_program_counter, (), get_pc())
CUBELAB_READ(uint64_t, asc_get_phy_buf_addr, (uint64_t offset), get_imm(offset))

CUBELAB_DEFINE(asc_init, (), InitModes(call.Api()))
CUBELAB_DEFINE(asc_set_ctrl, (uint64_t bits), set_ctrl(bits))
CUBELAB_DEFINE(asc_set_ffts_base_addr, (uint64_t address), set_ffts_base_addr(address))
CUBELAB_DEFINE(asc_set_mask_count, (), set_mask_count())
CUBELAB_DEFINE(asc_set_mask_norm, (), set_mask_norm())
CUBELAB_DEFINE(asc_set_vector_mask, (uint64_t high, uint64_t low), set_vector_mask(high, low))

CUBELAB_DEFINE(asc_set_atomic_none, (), set_atomic_none())
#define CUBELAB_ATOMIC_MODE(name, OPERATION, TYPE)                                                                     \
    CUBELAB_DEFINE(name, (), SetAtomic(call.Api(), AtomicOp::OPERATION, DType::TYPE))
#define CUBELAB_ATOMIC_MODES(name, OPERATION)                                                                          \
    CUBELAB_ATOMIC_MODE(name##_float, OPERATION, Fp32)                                                                 \
    CUBELAB_ATOMIC_MODE(name##_float16, OPERATION, Fp16)                                                               \
    CUBELAB_ATOMIC_MODE(name##_bfloat, OPERATION, Bf16)                                                                \
    CUBELAB_ATOMIC_MODE(name##_int, OPERATION, Int32)                                                                  \
    CUBELAB_ATOMIC_MODE(name##_int16, OPERATION, Int16)                                                                \
    CUBELAB_ATOMIC_MODE(name##_int8, OPERATION, Int8)
CUBELAB_ATOMIC_MODES(asc_set_atomic_add, Add)
CUBELAB_ATOMIC_MODES(asc_set_atomic_max, Max)
CUBELAB_ATOMIC_MODES(asc_set_atomic_min, Min)

CUBELAB_DEFINE(asc_sync, (), pipe_barrier(PIPE_ALL))
CUBELAB_DEFINE(asc_sync_vec, (), pipe_barrier(PIPE_ALL))
CUBELAB_DEFINE(asc_sync_pipe, (pipe_t pipe), pipe_barrier(pipe))
CUBELAB_DEFINE(asc_sync_mte2, (int32_t id), OthersAwait(PIPE_MTE2, PIPE_MTE3, id))
CUBELAB_DEFINE(asc_sync_mte3, (int32_t id), OthersAwait(PIPE_MTE3, PIPE_MTE2, id))
CUBELAB_DEFINE(asc_sync_notify, (pipe_t from, pipe_t to, int32_t id), set_flag(from, to, id))
CUBELAB_DEFINE(asc_sync_wait, (pipe_t from, pipe_t to, int32_t id), wait_flag(from, to, id))

#define CUBELAB_SIGNALS(name, mode)                                                                                    \
    CUBELAB_DEFINE(name##_arrive, (pipe_t pipe, int32_t id), cross::Set(call.Api(), mode, pipe, id))                   \
    CUBELAB_DEFINE(name##_wait, (pipe_t pipe, int32_t id), cross::Wait(call.Api(), mode, pipe, id))
CUBELAB_SIGNALS(asc_sync_inter, 0)
CUBELAB_SIGNALS(asc_sync_subblock, 1)
CUBELAB_SIGNALS(asc_sync_block, 2)
CUBELAB_SIGNALS(asc_sync_intra, 4)
CUBELAB_DEFINE(asc_lock, (pipe_t pipe, int32_t id, ascMutexExecuteMode mode), get_buf(pipe, id, mode != ASC_LOCK_BLOCK))
CUBELAB_DEFINE(asc_unlock, (pipe_t pipe, int32_t id, ascMutexExecuteMode mode), rls_buf(pipe, id, mode != ASC_LOCK_BLOCK))

CUBELAB_DEFINE(asc_sync_data_barrier, (int32_t memory), dsb(memory))
CUBELAB_DEFINE(asc_dcci_single, (const volatile void* address), dcci(address, SINGLE_CACHE_LINE))
CUBELAB_DEFINE(asc_ub_dcci_single, (const volatile void* address), dcci(address, SINGLE_CACHE_LINE, CACHELINE_UB))
CUBELAB_DEFINE(asc_dcci_entire_all, (), dcci(nullptr, ENTIRE_DATA_CACHE, CACHELINE_ALL))
CUBELAB_DEFINE(asc_dcci_entire_ub, (), call.Expect(!call.Arch().Has(Feature::ScalarAtomics), rules::CLEANING_ALL_OF_UB))
CUBELAB_DEFINE(asc_dcci_entire_out, (), dcci(nullptr, ENTIRE_DATA_CACHE, CACHELINE_OUT))
CUBELAB_DEFINE(asc_dcci_entire_atomic, (), dcci(nullptr, ENTIRE_DATA_CACHE, CACHELINE_ATOMIC))
CUBELAB_DEFINE(asc_dci, (), dci())
CUBELAB_DEFINE(asc_datacache_preload, (const volatile void* address, int64_t offset), dc_preload(address, offset))
// clang-format on
void asc_icache_preload(const void* code, int64_t length) { preload(code, length); }
int64_t asc_get_icache_preload_status() { return get_icache_prl_st(); }

int64_t asc_popc(uint64_t bits) { return bcnt1(bits); }
int64_t asc_zero_bits_cnt(uint64_t bits) { return bcnt0(bits); }
int64_t asc_ffs(uint64_t bits) { return sff1(bits); }
int64_t asc_ffz(uint64_t bits) { return sff0(bits); }
int64_t asc_clz(uint64_t bits) { return clz(bits); }
int64_t asc_sflbits(int64_t bits) { return sflbits(bits); }
uint64_t asc_set_nthbit(uint64_t bits, int64_t position) { return sbitset1(bits, position); }
uint64_t asc_clear_nthbit(uint64_t bits, int64_t position) { return sbitset0(bits, position); }
int32_t asc_float2int32_rn(float value) { return conv_f322s32r(value); }
int32_t asc_float2int32_rna(float value) { return conv_f322s32a(value); }
int32_t asc_float2int32_rd(float value) { return conv_f322s32f(value); }
int32_t asc_float2int32_ru(float value) { return conv_f322s32c(value); }
