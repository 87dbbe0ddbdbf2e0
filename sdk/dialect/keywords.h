// The keywords of Ascend C.
//
// cubelab-c++ compiles a source once for the host and once for each kind of core. It defines CUBELAB_ARCH in every
// pass, and acts after preprocessing on the keywords that expand to themselves here. For any other compiler they
// mean no more than their types need, and the kind of core is a run-time value.
#pragma once

#include <cstdint>

#include "model/machine/launch.h"

#ifdef CUBELAB_ARCH
#define CUBELAB_KEYWORD(...) __VA_ARGS__
#else
#define CUBELAB_KEYWORD(...)
#endif

// The driver also reads here which parameter of a kernel is its workspace.
#if !defined(HAVE_WORKSPACE)
#define __global__ CUBELAB_KEYWORD(__global__)
#elif defined(HAVE_TILING)
#define __global__ CUBELAB_KEYWORD(__global__ __workspace_then_tiling__)
#else
#define __global__ CUBELAB_KEYWORD(__global__ __workspace_last__)
#endif
#define __kfc_workspace__ CUBELAB_KEYWORD(__kfc_workspace__)
#define __aicore__ CUBELAB_KEYWORD(__aicore__)
#define __host__ CUBELAB_KEYWORD(__host__)
#define __host_aicore__ __host__ __aicore__
#define __cube__ CUBELAB_KEYWORD(__cube__)
#define __vector__ CUBELAB_KEYWORD(__vector__)
#define __mix__(cube, vector) CUBELAB_KEYWORD(__mix__(cube, vector))
#define __schedmode__(mode) CUBELAB_KEYWORD(__schedmode__(mode))
// __inline__ is already a keyword of GNU C++.
#define __forceinline__ inline
#define __simd_vf__ CUBELAB_KEYWORD(__simd_vf__) __aicore__
#define __simd_callee__ __aicore__
#define __no_simd_vf_fusion__
#define __VEC_SCOPE__                                            \
    if (const ::cubelab::sdk::VectorScope cubelabScope; false) { \
    } else
// Hints for the vendor's compiler.
#define __in_pipe__(...)
#define __out_pipe__(...)
#define __inout_pipe__(...)
#define __sync_alias__
#define __sync_noalias__
#define __check_sync_alias__
#define __disable_kernel_type_autoinfer__

#ifdef CUBELAB_ARCH
// The driver makes such a variable one for each core: see block_local.cc.
#define __BLOCK_LOCAL__ [[block_local]]
#define __WORKGROUP_LOCAL__ [[workgroup_local]]
#endif

// Scalar code reaches these memories, and clang cannot call a member of `half` in an address space: no mark in the
// type. The driver checks casts by the words.
#if defined(__DAV_CUBE__) || defined(__DAV_VEC__)
#define __gm__ CUBELAB_KEYWORD(__gm__)
#else
#define __gm__
#endif
#define __ubuf__ CUBELAB_KEYWORD(__ubuf__)
#define __local_mem__ __ubuf__
#define __ssbuf__ CUBELAB_KEYWORD(__ssbuf__)

// A pointer into one of these holds a byte offset, and its type names the memory.
#ifdef __clang__
#define CUBELAB_SPACE(keyword, number) CUBELAB_KEYWORD(keyword) __attribute__((address_space(number)))
#else
#define CUBELAB_SPACE(keyword, number)
#endif
#define __cbuf__ CUBELAB_SPACE(__cbuf__, 1)
#define __ca__ CUBELAB_SPACE(__ca__, 2)
#define __cb__ CUBELAB_SPACE(__cb__, 3)
#define __cc__ CUBELAB_SPACE(__cc__, 4)
#define __biasbuf__ CUBELAB_SPACE(__biasbuf__, 5)
#define __fbuf__ CUBELAB_SPACE(__fbuf__, 6)

#ifndef GM_ADDR
#define GM_ADDR __gm__ uint8_t*
#endif

enum KernelMetaType : uint8_t {
    KERNEL_TYPE_AIV_ONLY,
    KERNEL_TYPE_AIC_ONLY,
    KERNEL_TYPE_MIX_AIV_1_0,
    KERNEL_TYPE_MIX_AIC_1_0,
    KERNEL_TYPE_MIX_AIC_1_1,
    KERNEL_TYPE_MIX_AIC_1_2,
    KERNEL_TYPE_AICORE,
    KERNEL_TYPE_VECTORCORE,
    KERNEL_TYPE_MIX_AICORE,
    KERNEL_TYPE_MIX_VECTOR_CORE,
    KERNEL_TYPE_MAX
};

namespace cubelab::dialect {

/// Does nothing. The driver finds the call in the object code, and reads the kernel's type from the callee's name.
template <int TYPE, bool BY_QUALIFIER>
[[gnu::noinline]] void DeclareType()
{
    static_assert(TYPE >= KERNEL_TYPE_AIV_ONLY && TYPE < KERNEL_TYPE_MAX,
                  "a kernel is cube only, vector only, or mixed in the ratio 1:0, 0:1, 1:1 or 1:2");
    __asm__ volatile("");
}

}  // namespace cubelab::dialect

#define KERNEL_TASK_TYPE_DEFAULT(type) ::cubelab::dialect::DeclareType<(type), false>()

namespace AscendC {
inline constexpr int32_t MIX = 0;
inline constexpr int32_t AIC = 1;
inline constexpr int32_t AIV = 2;
}  // namespace AscendC

#if defined(__DAV_CUBE__)
#define SPLIT_CORE_CUBE
constexpr int32_t g_coreType = AscendC::AIC;
#elif defined(__DAV_VEC__)
#define SPLIT_CORE_VEC
constexpr int32_t g_coreType = AscendC::AIV;
#else
constexpr int32_t g_coreType = AscendC::MIX;
#endif

#define ASCEND_IS_AICORE constexpr(false)
#ifdef CUBELAB_ARCH
#define ASCEND_IS_AIC constexpr(::g_coreType == ::AscendC::AIC)
#define ASCEND_IS_AIV constexpr(::g_coreType == ::AscendC::AIV)
#define ASCEND_IS_NOT_AIC constexpr(::g_coreType != ::AscendC::AIC)
#define ASCEND_IS_NOT_AIV constexpr(::g_coreType != ::AscendC::AIV)
#else
#define ASCEND_IS_AIC (::cubelab::CurrentCoreKind() == ::cubelab::CoreKind::Cube)
#define ASCEND_IS_AIV (::cubelab::CurrentCoreKind() == ::cubelab::CoreKind::Vector)
#define ASCEND_IS_NOT_AIC ASCEND_IS_AIV
#define ASCEND_IS_NOT_AIV ASCEND_IS_AIC
#endif
