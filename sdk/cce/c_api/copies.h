// The C API's copies between GM, UB, L1 and the cube's tables. A call whose name ends in "_sync" then waits for all
// pipes. The units are those of sdk/cce/copies.h.
#pragma once

#include "sdk/cce/copies.h"

#if CUBELAB_MAY_BE_CORE
namespace cubelab::cce::c_api {

template <class To, class From>
using BySize = void(To dst, From src, uint32_t bytes);
/// Between GM and UB, dav-3510 takes a length in bytes, then the stride in GM, then the stride in UB.
template <class To, class From>
using ByRuns = void(To dst, From src, int32_t count, int32_t length, int32_t fromGap, int32_t toGap);
template <class To, class From>
using ByGaps = void(To dst, From src, int32_t count, uint32_t bytes, int32_t left, int32_t right, int64_t fromGap,
                    int64_t toGap);
template <class To>
using ByStridesIn = void(To dst, InGm src, int32_t count, uint32_t bytes, int32_t left, int32_t right,
                         bool padsWithRegister, Hint cache, int64_t fromStride, int64_t toStride);
using ByStridesOut = void(InGm dst, InUb src, int32_t count, uint32_t bytes, Hint cache, int64_t toStride,
                          int64_t fromStride);
using BlocksByStrides = void(InL1 dst, InGm src, int32_t count, int32_t blocks, int32_t padMode, int32_t fromStride,
                             int32_t toStride);
using Tiles = void(InL1 dst, InGm src, uint32_t firstRow, uint32_t firstColumn, int32_t toStride, int32_t rows,
                   int32_t columns, int32_t decompression, Hint cache);
using Matrices = void(InL1 dst, InGm src, int32_t matrices, int32_t rows, int32_t columns, int32_t fromMatrixStride,
                      int32_t fromPitch, int32_t toColumnStride, int32_t toRowStride, int32_t toMatrixStride);
using MatricesByStrides = void(InL1 dst, InGm src, int64_t pitchBytes, Hint cache, int32_t rows, int64_t columns,
                               int64_t matrixBytes, bool smallC0);

}  // namespace cubelab::cce::c_api

// clang-format off
CUBELAB_COPY_LOWERING cubelab::cce::c_api::BySize<cubelab::cce::InUb, cubelab::cce::InGm>
    asc_copy_gm2ub, asc_copy_gm2ub_sync, asc_copy_gm2ub_align, asc_copy_gm2ub_align_sync;
CUBELAB_COPY_LOWERING cubelab::cce::c_api::BySize<cubelab::cce::InGm, cubelab::cce::InUb>
    asc_copy_ub2gm, asc_copy_ub2gm_sync, asc_copy_ub2gm_align, asc_copy_ub2gm_align_sync;
CUBELAB_COPY_LOWERING cubelab::cce::c_api::BySize<cubelab::cce::InUb, cubelab::cce::InUb>
    asc_copy_ub2ub, asc_copy_ub2ub_sync;
CUBELAB_COPY_LOWERING cubelab::cce::c_api::BySize<cubelab::cce::InL1, cubelab::cce::InUb>
    asc_copy_ub2l1, asc_copy_ub2l1_sync;
CUBELAB_COPY_LOWERING cubelab::cce::c_api::ByRuns<cubelab::cce::InUb, cubelab::cce::InGm> asc_copy_gm2ub;
CUBELAB_COPY_LOWERING cubelab::cce::c_api::ByRuns<cubelab::cce::InGm, cubelab::cce::InUb> asc_copy_ub2gm;
CUBELAB_COPY_LOWERING cubelab::cce::c_api::ByRuns<cubelab::cce::InUb, cubelab::cce::InUb> asc_copy_ub2ub;
CUBELAB_COPY_LOWERING cubelab::cce::c_api::ByRuns<cubelab::cce::InL1, cubelab::cce::InUb> asc_copy_ub2l1;
CUBELAB_COPY_LOWERING cubelab::cce::c_api::ByGaps<cubelab::cce::InUb, cubelab::cce::InGm> asc_copy_gm2ub_align;
CUBELAB_COPY_LOWERING cubelab::cce::c_api::ByGaps<cubelab::cce::InGm, cubelab::cce::InUb> asc_copy_ub2gm_align;
CUBELAB_COPY_LOWERING cubelab::cce::c_api::ByStridesIn<cubelab::cce::InUb> asc_copy_gm2ub_align;
CUBELAB_COPY_LOWERING cubelab::cce::c_api::ByStridesOut asc_copy_ub2gm_align;

CUBELAB_CUBE_LOWERING cubelab::cce::c_api::BySize<cubelab::cce::InL1, cubelab::cce::InGm>
    asc_copy_gm2l1, asc_copy_gm2l1_sync;
// With pointers that have a type, this loads fractals: the first, their number, the source's stride, and the gap.
CUBELAB_CUBE_LOWERING cubelab::cce::c_api::ByRuns<cubelab::cce::InL1, cubelab::cce::InGm>
    asc_copy_gm2l1, asc_copy_gm2l1_sync;
CUBELAB_CUBE_LOWERING cubelab::cce::c_api::BlocksByStrides asc_copy_gm2l1, asc_copy_gm2l1_sync;
CUBELAB_CUBE_LOWERING cubelab::cce::c_api::Tiles asc_copy_gm2l1, asc_copy_gm2l1_sync;
CUBELAB_CUBE_LOWERING cubelab::cce::c_api::ByStridesIn<cubelab::cce::InL1>
    asc_copy_gm2l1_align, asc_copy_gm2l1_align_sync;
CUBELAB_CUBE_LOWERING cubelab::cce::c_api::Matrices asc_copy_gm2l1_nd2nz, asc_copy_gm2l1_nd2nz_sync;
CUBELAB_CUBE_LOWERING cubelab::cce::c_api::MatricesByStrides
    asc_copy_gm2l1_nd2nz, asc_copy_gm2l1_nd2nz_sync, asc_copy_gm2l1_dn2nz, asc_copy_gm2l1_dn2nz_sync;
CUBELAB_CUBE_LOWERING cubelab::cce::c_api::ByRuns<cubelab::cce::InGm, cubelab::cce::InL1>
    asc_copy_l12gm, asc_copy_l12gm_sync;
CUBELAB_CUBE_LOWERING cubelab::cce::SubBlockCopy asc_copy_l12ub, asc_copy_l12ub_sync;
CUBELAB_CUBE_LOWERING cubelab::cce::c_api::BySize<uint64_t, cubelab::cce::InL1> asc_copy_l12bt, asc_copy_l12bt_sync;
CUBELAB_CUBE_LOWERING cubelab::cce::BiasCopy asc_copy_l12bt;
CUBELAB_CUBE_LOWERING cubelab::cce::c_api::BySize<cubelab::cce::InFixpipeBuffer, cubelab::cce::InL1>
    asc_copy_l12fb, asc_copy_l12fb_sync;
CUBELAB_CUBE_LOWERING cubelab::cce::ScaleCopy asc_copy_l12fb;
// clang-format on

CUBELAB_LOWERING void asc_set_copy_pad_val(cubelab::cce::Number value);
CUBELAB_LOWERING void asc_set_gm2ub_pad(uint32_t bits), asc_set_gm2l1_pad(uint32_t bits);
CUBELAB_LOWERING void asc_set_gm2l1_nz_para(uint64_t config);
#endif
