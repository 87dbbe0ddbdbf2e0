// The C API's vector calls on memory. Most have three forms: with the arguments of their intrinsic, on the first
// `count` elements, and on those with a wait for all pipes afterwards, whose name ends in "_sync".
#pragma once

#include "sdk/cce/vector.h"

inline constexpr uint8_t ASC_C_API_MRGSORT_ELEMENT_LEN = 4, ASC_VDEQ_SIZE = 16;

#if CUBELAB_MAY_BE_CORE
CUBELAB_VECTOR_LOWERING cubelab::cce::SquareTranspose asc_transpose, asc_transpose_sync;
CUBELAB_VECTOR_LOWERING cubelab::cce::RowTranspose<bool, bool> asc_transto5hd_b8, asc_transto5hd_b8_sync;
CUBELAB_VECTOR_LOWERING cubelab::cce::RowTranspose<> asc_transto5hd_b16, asc_transto5hd_b16_sync, asc_transto5hd_b32,
    asc_transto5hd_b32_sync;
CUBELAB_VECTOR_LOWERING cubelab::cce::GroupSort asc_bitsort, asc_bitsort_sync;
CUBELAB_VECTOR_LOWERING cubelab::cce::Merge asc_mrgsort4, asc_mrgsort4_sync;
CUBELAB_VECTOR_LOWERING void asc_get_vms4_sr(uint16_t* fourCounts);
CUBELAB_LOWERING void asc_set_va_reg(ub_addr8_t list, const void* eightPointers);
#endif

#if CUBELAB_MAY_BE_2201_CORE
namespace cubelab::cce::c_api {

template <class... Sources>
using Counted = void(InUb dst, Sources..., uint32_t count);
using Duplicate = void(InUb dst, Number value, int32_t repeats, int32_t dstBlock, int32_t dstRepeat);
using Gather = void(InUb dst, InUb table, InUb offsets, int32_t dstRepeat, int32_t repeats);
using BlockGather = void(InUb dst, InUb table, InUb offsets, int32_t dstRepeat, int32_t dstBlock, int32_t repeats);

}  // namespace cubelab::cce::c_api

// clang-format off
#define CUBELAB_FORMS(name, Repeated, ...)                                                                             \
    CUBELAB_VECTOR_LOWERING cubelab::cce::Repeated name;                                                               \
    CUBELAB_VECTOR_LOWERING cubelab::cce::c_api::Counted<__VA_ARGS__> name, name##_sync;
#define CUBELAB_UNARY(intrinsic, name, ...) CUBELAB_FORMS(name, Unary<>, cubelab::cce::InUb)
#define CUBELAB_BINARY(intrinsic, name, ...) CUBELAB_FORMS(name, Binary<>, cubelab::cce::InUb, cubelab::cce::InUb)
#define CUBELAB_WITH_SCALAR(intrinsic, name, ...)                                                                      \
    CUBELAB_FORMS(name, WithScalar<>, cubelab::cce::InUb, cubelab::cce::Number)
#define CUBELAB_COMPARISON(relation, mode)                                                                             \
    CUBELAB_VECTOR_LOWERING cubelab::cce::MaskComparison asc_##relation, asc_##relation##_sync;                        \
    CUBELAB_VECTOR_LOWERING cubelab::cce::Binary<> asc_##relation, asc_##relation##_sync;                              \
    CUBELAB_VECTOR_LOWERING cubelab::cce::WithScalar<> asc_##relation##_scalar, asc_##relation##_scalar_sync;
#define CUBELAB_CONVERSION CUBELAB_UNARY
#define CUBELAB_REDUCTION(name) CUBELAB_FORMS(name, Reduction<>, cubelab::cce::InUb)
#define CUBELAB_EXTREMES(name)                                                                                         \
    CUBELAB_REDUCTION(name##_value_index) CUBELAB_REDUCTION(name##_index_value)                                        \
    CUBELAB_REDUCTION(name##_only_value) CUBELAB_REDUCTION(name##_only_index)

CUBELAB_UNARY(, asc_copy, )
CUBELAB_UNARY(, asc_deq_int162b8_h, )
CUBELAB_UNARY(, asc_deq_int162b8_l, )
CUBELAB_UNARY(, asc_vdeq_int162b8_h, )
CUBELAB_UNARY(, asc_vdeq_int162b8_l, )
CUBELAB_BINARY(, asc_select, )
CUBELAB_BINARY(, asc_add_relu, )
CUBELAB_BINARY(, asc_sub_relu, )
CUBELAB_WITH_SCALAR(, asc_sub_scalar, )
CUBELAB_WITH_SCALAR(, asc_shiftright, )
CUBELAB_WITH_SCALAR(, asc_shiftright_round, )
#include "sdk/cce/vector_list.h"

CUBELAB_REDUCTION(asc_pair_reduce_sum)
CUBELAB_REDUCTION(asc_datablock_reduce_sum)
CUBELAB_REDUCTION(asc_datablock_reduce_max)
CUBELAB_REDUCTION(asc_datablock_reduce_min)
CUBELAB_REDUCTION(asc_repeat_reduce_sum)
CUBELAB_EXTREMES(asc_repeat_reduce_max)
CUBELAB_EXTREMES(asc_repeat_reduce_min)
CUBELAB_FORMS(asc_duplicate, c_api::Duplicate, cubelab::cce::Number)
CUBELAB_FORMS(asc_gather, c_api::Gather, cubelab::cce::InUb, cubelab::cce::InUb)
CUBELAB_FORMS(asc_reduce, Compression, cubelab::cce::InUb, cubelab::cce::InUb)
#undef CUBELAB_EXTREMES
#undef CUBELAB_REDUCTION
#undef CUBELAB_FORMS

CUBELAB_VECTOR_LOWERING cubelab::cce::c_api::BlockGather asc_gather_datablock, asc_gather_datablock_sync;
CUBELAB_VECTOR_LOWERING cubelab::cce::Broadcast asc_brcb, asc_brcb_sync;
// clang-format on

CUBELAB_LOWERING void asc_set_deq_scale(half scale), asc_set_deq_scale(float scale, int16_t offset, bool isSigned);
CUBELAB_VECTOR_LOWERING void asc_set_deq_scale(cubelab::cce::InUb table, const float* scales, const int16_t* offsets,
                                               const bool* areSigned);
CUBELAB_VECTOR_LOWERING void asc_set_cmp_mask(cubelab::cce::InUb from), asc_get_cmp_mask(cubelab::cce::InUb to);
CUBELAB_VECTOR_LOWERING int64_t asc_get_rsvd_count(), asc_get_acc_val();
CUBELAB_VECTOR_LOWERING void asc_get_reduce_max_cnt(half& value, uint32_t& index),
    asc_get_reduce_max_cnt(float& value, uint32_t& index), asc_get_reduce_min_cnt(half& value, uint32_t& index),
    asc_get_reduce_min_cnt(float& value, uint32_t& index);
#endif
