// The compiler's built-in copies between GM, UB, L1 and the cube's tables. A block is 32 bytes. A gap runs from one
// end to the next start, and a stride from start to start.
#pragma once

#include "sdk/cce/arguments.h"

#if CUBELAB_MAY_BE_CORE
namespace cubelab::cce {

template <class To, class From, class... Mode>
using BlockCopy = void(To dst, From src, Hint stream, int32_t count, int32_t blocks, int32_t fromGap, int32_t toGap,
                       Mode...);
/// The padding counts elements. A gap counts bytes in GM and blocks in UB.
template <class To, class From>
using ByteCopy = void(To dst, From src, Hint stream, int32_t count, uint32_t bytes, int32_t left, int32_t right,
                      int64_t fromGap, int64_t toGap);
/// With the fields of Nd2NzParams.
using MatrixCopy = void(InL1 dst, InGm src, Hint stream, int32_t matrices, int32_t rows, int32_t columns,
                        int32_t fromMatrixStride, int32_t fromPitch, int32_t toColumnStride, int32_t toRowStride,
                        int32_t toMatrixStride);
/// The length and the gap in the table count 64 bytes on dav-2201, and blocks on dav-3510.
using BiasCopy = void(uint64_t dst, InL1 src, bool widens, int32_t count, int32_t length, int32_t fromGap,
                      int32_t toGap);
/// The length and the gap in the table count 128 bytes on dav-2201, and 64 on dav-3510.
using ScaleCopy = void(InFixpipeBuffer dst, InL1 src, int32_t count, int32_t length, int32_t fromGap, int32_t toGap);

// The forms of dav-3510.

using StridedBlocksIn = void(InL1 dst, InGm src, Hint stream, int32_t count, int32_t blocks, int32_t padMode,
                             Hint cache, int32_t fromStride, int32_t toStride);
template <class To>
using StridedBytesIn = void(To dst, InGm src, Hint stream, int32_t count, uint32_t bytes, int32_t left, int32_t right,
                            bool padsWithRegister, Hint cache, int64_t fromStride, int64_t toStride);
using StridedBytesOut = void(InGm dst, InUb src, Hint stream, int32_t count, uint32_t bytes, Hint cache,
                             int64_t toStride, int64_t fromStride);
using StridedMatrixCopy = void(InL1 dst, InGm src, Hint stream, int64_t pitchBytes, Hint cache, int32_t rows,
                               int64_t columns, int64_t matrixBytes, bool smallC0);
using SubBlockCopy = void(InUb dst, InL1 src, bool subBlock, int32_t count, int32_t blocks, int32_t fromGap,
                          int32_t toGap);

}  // namespace cubelab::cce

// clang-format off
CUBELAB_COPY_LOWERING cubelab::cce::BlockCopy<cubelab::cce::InUb, cubelab::cce::InGm> copy_gm_to_ubuf;
CUBELAB_COPY_LOWERING cubelab::cce::BlockCopy<cubelab::cce::InGm, cubelab::cce::InUb> copy_ubuf_to_gm;
CUBELAB_COPY_LOWERING cubelab::cce::BlockCopy<cubelab::cce::InGm, cubelab::cce::InUb, bm_t> copy_ubuf_to_gm;
CUBELAB_COPY_LOWERING cubelab::cce::BlockCopy<cubelab::cce::InUb, cubelab::cce::InUb> copy_ubuf_to_ubuf;
CUBELAB_COPY_LOWERING cubelab::cce::BlockCopy<cubelab::cce::InL1, cubelab::cce::InUb> copy_ubuf_to_cbuf;
CUBELAB_COPY_LOWERING cubelab::cce::ByteCopy<cubelab::cce::InUb, cubelab::cce::InGm>
    copy_gm_to_ubuf_align_b8, copy_gm_to_ubuf_align_b16, copy_gm_to_ubuf_align_b32;
CUBELAB_COPY_LOWERING cubelab::cce::ByteCopy<cubelab::cce::InGm, cubelab::cce::InUb>
    copy_ubuf_to_gm_align_b8, copy_ubuf_to_gm_align_b16, copy_ubuf_to_gm_align_b32;
CUBELAB_COPY_LOWERING cubelab::cce::StridedBytesIn<cubelab::cce::InUb> copy_gm_to_ubuf_align_v2;
CUBELAB_COPY_LOWERING cubelab::cce::StridedBytesOut copy_ubuf_to_gm_align_v2;

CUBELAB_CUBE_LOWERING cubelab::cce::BlockCopy<cubelab::cce::InL1, cubelab::cce::InGm, int32_t> copy_gm_to_cbuf;
CUBELAB_CUBE_LOWERING cubelab::cce::BlockCopy<cubelab::cce::InGm, cubelab::cce::InL1> copy_cbuf_to_gm;
CUBELAB_CUBE_LOWERING cubelab::cce::MatrixCopy
    copy_gm_to_cbuf_multi_nd2nz_b8, copy_gm_to_cbuf_multi_nd2nz_b16, copy_gm_to_cbuf_multi_nd2nz_b32s;
CUBELAB_CUBE_LOWERING cubelab::cce::BiasCopy copy_cbuf_to_bt;
CUBELAB_CUBE_LOWERING cubelab::cce::ScaleCopy copy_cbuf_to_fbuf;
CUBELAB_CUBE_LOWERING cubelab::cce::StridedBlocksIn copy_gm_to_cbuf_v2;
CUBELAB_CUBE_LOWERING cubelab::cce::StridedBytesIn<cubelab::cce::InL1> copy_gm_to_cbuf_align_v2;
CUBELAB_CUBE_LOWERING cubelab::cce::StridedMatrixCopy copy_gm_to_cbuf_multi_nd2nz, copy_gm_to_cbuf_multi_dn2nz;
CUBELAB_CUBE_LOWERING cubelab::cce::SubBlockCopy copy_cbuf_to_ubuf;
// clang-format on

CUBELAB_LOWERING void set_mov_pad_val(uint64_t bits), set_pad_val_outtoub(uint64_t bits),
    set_pad_val_outtol1(uint64_t bits);
/// 16 bits each, from the lowest: the matrices, and the strides of their rows, their columns and themselves in blocks.
CUBELAB_LOWERING void set_mte2_nz_para(uint64_t config);
#endif
