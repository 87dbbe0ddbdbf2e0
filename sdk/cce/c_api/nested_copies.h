// The C API's loop mode and N-d copies, which dav-3510 has.
#pragma once

#include "sdk/cce/c_api/types.h"
#include "sdk/cce/nested_copies.h"

#if CUBELAB_MAY_BE_CORE && CUBELAB_3510
namespace cubelab::cce::c_api {

using LoopSizes = void(int64_t inner, int64_t outer);
using LoopStrides = void(int64_t fromBytes, int64_t toBytes);
using DimensionStrides = void(int64_t toElements, int64_t fromElements);

}  // namespace cubelab::cce::c_api

CUBELAB_LOWERING cubelab::cce::c_api::LoopSizes asc_set_gm2ub_loop_size, asc_set_ub2gm_loop_size,
    asc_set_gm2l1_loop_size;
CUBELAB_LOWERING cubelab::cce::c_api::LoopStrides asc_set_gm2ub_loop1_stride, asc_set_gm2ub_loop2_stride,
    asc_set_ub2gm_loop1_stride, asc_set_ub2gm_loop2_stride, asc_set_gm2l1_loop1_stride, asc_set_gm2l1_loop2_stride;

CUBELAB_LOWERING cubelab::cce::c_api::DimensionStrides asc_set_ndim_loop0_stride, asc_set_ndim_loop1_stride,
    asc_set_ndim_loop2_stride, asc_set_ndim_loop3_stride, asc_set_ndim_loop4_stride;
CUBELAB_LOWERING void asc_set_ndim_pad_count(const asc_ndim_pad_count_config& config);
CUBELAB_LOWERING void asc_set_ndim_pad_value(cubelab::cce::Number value), asc_ndim_copy_dci();
CUBELAB_COPY_LOWERING cubelab::cce::NestedCopy<> asc_ndim_copy_gm2ub;
#endif
