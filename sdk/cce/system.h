// The compiler's built-in variables and functions for which core this is, and for the modes that last until they are
// changed.
#pragma once

#include "sdk/lower/print.h"
#include "sdk/lower/system.h"

/// The same on a cube core and on its vector cores.
CUBELAB_LOWERING int64_t get_block_idx();
CUBELAB_LOWERING int64_t get_block_num(), get_subblockid(), get_subblockdim(), get_coreid();

namespace cubelab::cce {

/// It is read anew at each use.
template <int64_t (*READ)()>
struct Variable {
    CUBELAB_API operator int64_t() const { return READ(); }
};

}  // namespace cubelab::cce

inline constexpr cubelab::cce::Variable<get_block_idx> block_idx = {};
inline constexpr cubelab::cce::Variable<get_block_num> block_num = {};

/// What a pointer to that offset of an on-chip buffer holds.
CUBELAB_LOWERING uint64_t get_imm(uint64_t offset);

CUBELAB_LOWERING int64_t get_sys_cnt(), get_pc(), get_ctrl();
CUBELAB_LOWERING void set_ctrl(uint64_t bits);

// An atomic mode is an operation and a type.
CUBELAB_LOWERING void set_atomic_none(), set_atomic_add(), set_atomic_max(), set_atomic_min();
CUBELAB_LOWERING void set_atomic_f32(), set_atomic_f16(), set_atomic_bf16(), set_atomic_s32(), set_atomic_s16(),
    set_atomic_s8();

// A cube kernel may set the mask too.
CUBELAB_LOWERING void set_mask_norm(), set_mask_count(), set_vector_mask(uint64_t high, uint64_t low);

[[noreturn]] CUBELAB_API void trap() { cubelab::sdk::FailWith(nullptr); }

// The model has no cache of instructions.
CUBELAB_LOWERING void icache_preload(int64_t length), preload(const void* code, int64_t length);
CUBELAB_LOWERING int64_t get_icache_prl_st();

CUBELAB_LOWERING void dc_preload(const volatile void* address, int64_t offset);
