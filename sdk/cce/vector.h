// The compiler's built-in vector instructions, which on dav-2201 work on UB directly. They follow the mask register,
// and their strides count blocks of 32 bytes.
#pragma once

#include "sdk/cce/arguments.h"

#if CUBELAB_MAY_BE_CORE
namespace cubelab::cce {

/// `Modes` are two flags that change what the strides mean.
template <class... Modes>
using Unary = void(InUb dst, InUb src, int32_t repeats, int32_t dstBlock, int32_t srcBlock, int32_t dstRepeat,
                   int32_t srcRepeat, Modes...);
template <class... Modes>
using Binary = void(InUb dst, InUb a, InUb b, int32_t repeats, int32_t dstBlock, int32_t aBlock, int32_t bBlock,
                    int32_t dstRepeat, int32_t aRepeat, int32_t bRepeat, Modes...);
template <class... Modes>
using WithScalar = void(InUb dst, InUb src, Number scalar, int32_t repeats, int32_t dstBlock, int32_t srcBlock,
                        int32_t dstRepeat, int32_t srcRepeat, Modes...);
/// `dstRepeat` counts in the results of one repeat.
template <class... Mode>
using Reduction = void(InUb dst, InUb src, int32_t repeats, int32_t dstRepeat, int32_t srcBlock, int32_t srcRepeat,
                       Mode...);
/// Its result goes to the compare mask, so the destination's strides mean nothing.
using MaskComparison = void(InUb a, InUb b, int32_t repeats, int32_t dstBlock, int32_t aBlock, int32_t bBlock,
                            int32_t dstRepeat, int32_t aRepeat, int32_t bRepeat);
/// Keeps the lanes of one of GatherMask's patterns, or with pattern 0 those that `bits` has.
using Compression = void(InUb dst, InUb src, InUb bits, int32_t repeats, int32_t srcBlock, int32_t pattern,
                         int32_t srcRepeat, int32_t bitsRepeat);
using GroupSort = void(InUb dst, InUb keys, InUb tags, int32_t repeats);
using Merge = void(InUb dst, const void* fourPointers, int32_t repeats, uint16_t first, uint16_t second, uint16_t third,
                   uint16_t fourth, bool suspends, int32_t validBits);
using Broadcast = void(InUb dst, InUb src, int32_t dstBlock, int32_t dstRepeat, int32_t repeats);
using SquareTranspose = void(InUb dst, InUb src);
/// Each side is 16 blocks, whose addresses are in that register and the next. For bytes, `Halves` say which half of
/// each block of the destination and of the source.
template <class... Halves>
using RowTranspose = void(ub_addr8_t dst, ub_addr8_t src, int32_t repeats, int32_t dstRepeat, int32_t srcRepeat,
                          Halves...);

}  // namespace cubelab::cce

// dav-3510 has these too.
CUBELAB_VECTOR_LOWERING cubelab::cce::SquareTranspose vtranspose;
CUBELAB_VECTOR_LOWERING cubelab::cce::RowTranspose<bool, bool> scatter_vnchwconv_b8;
CUBELAB_VECTOR_LOWERING cubelab::cce::RowTranspose<> scatter_vnchwconv_b16, scatter_vnchwconv_b32;
CUBELAB_VECTOR_LOWERING cubelab::cce::GroupSort vbitsort;
CUBELAB_VECTOR_LOWERING cubelab::cce::Merge vmrgsort4;
/// The lengths have 16 bits each. The configuration has 8 for the repeats, 4 valid bits, and one for suspension.
CUBELAB_VECTOR_LOWERING void vmrgsort4(cubelab::cce::InUb dst, const void* fourPointers, uint64_t lengths,
                                       uint64_t config);
CUBELAB_VECTOR_LOWERING int64_t get_vms4_sr();
CUBELAB_LOWERING void set_va_reg_sb(ub_addr8_t list, const uint64_t* eightAddresses);
#endif

#if CUBELAB_MAY_BE_2201_CORE
// clang-format off
#define CUBELAB_UNARY(intrinsic, ...)                                                                                  \
    CUBELAB_VECTOR_LOWERING cubelab::cce::Unary<> intrinsic;                                                           \
    CUBELAB_VECTOR_LOWERING cubelab::cce::Unary<bool, bool> intrinsic;
#define CUBELAB_BINARY(intrinsic, ...)                                                                                 \
    CUBELAB_VECTOR_LOWERING cubelab::cce::Binary<> intrinsic;                                                          \
    CUBELAB_VECTOR_LOWERING cubelab::cce::Binary<bool, bool> intrinsic;
#define CUBELAB_WITH_SCALAR(intrinsic, ...)                                                                            \
    CUBELAB_VECTOR_LOWERING cubelab::cce::WithScalar<> intrinsic;                                                      \
    CUBELAB_VECTOR_LOWERING cubelab::cce::WithScalar<bool, bool> intrinsic;
#define CUBELAB_COMPARISON(relation, mode)                                                                             \
    CUBELAB_VECTOR_LOWERING cubelab::cce::MaskComparison vcmp_##relation;                                              \
    CUBELAB_VECTOR_LOWERING cubelab::cce::Binary<> vcmpv_##relation;                                                   \
    CUBELAB_VECTOR_LOWERING cubelab::cce::WithScalar<> vcmpvs_##relation;
#define CUBELAB_CONVERSION(intrinsic, ...) CUBELAB_VECTOR_LOWERING cubelab::cce::Unary<> intrinsic;
#include "sdk/cce/vector_list.h"

CUBELAB_VECTOR_LOWERING cubelab::cce::Binary<> vaddrelu, vsubrelu;
// The last argument asks for the upper half of each block.
CUBELAB_VECTOR_LOWERING cubelab::cce::Binary<bool> vaddreluconv_f322f16, vaddreluconv_f162s8, vaddreluconv_s162s8,
    vsubreluconv_f322f16, vsubreluconv_f162s8, vsubreluconv_s162s8;
// The last argument asks for rounding.
CUBELAB_VECTOR_LOWERING cubelab::cce::WithScalar<bool> vshr;
CUBELAB_VECTOR_LOWERING cubelab::cce::Unary<> vcopy;
CUBELAB_VECTOR_LOWERING cubelab::cce::Broadcast vbrcb;
CUBELAB_VECTOR_LOWERING cubelab::cce::Compression vreducev2;
// Into the upper or the lower half of each block, by one scale or by a table of 16.
CUBELAB_VECTOR_LOWERING cubelab::cce::Unary<> vconv_deqs162b8h, vconv_deqs162b8l, vconv_vdeqs162b8h, vconv_vdeqs162b8l;
// By the compare mask. The last argument is a SELMODE.
CUBELAB_VECTOR_LOWERING cubelab::cce::Binary<> vsel;
CUBELAB_VECTOR_LOWERING cubelab::cce::Binary<int32_t> vsel;

CUBELAB_VECTOR_LOWERING cubelab::cce::Reduction<> vcadd, vcmax, vcmin, vcgadd, vcgmax, vcgmin, vcpadd;
// The last argument of vcadd asks for the accumulator. That of the others is an Order_t.
CUBELAB_VECTOR_LOWERING cubelab::cce::Reduction<int32_t> vcadd, vcmax, vcmin;
// clang-format on

CUBELAB_VECTOR_LOWERING void vector_dup(cubelab::cce::InUb dst, cubelab::cce::Number value, int32_t repeats,
                                        int32_t dstBlock, int32_t unusedBlock, int32_t dstRepeat, int32_t unusedRepeat);
// The offsets count bytes from the address `table`.
CUBELAB_VECTOR_LOWERING void vgather(cubelab::cce::InUb dst, cubelab::cce::InUb offsets, uint64_t table,
                                     int32_t dstRepeat, int32_t repeats);
CUBELAB_VECTOR_LOWERING void vgatherb(cubelab::cce::InUb dst, cubelab::cce::InUb offsets, uint64_t table,
                                      int32_t dstRepeat, int32_t dstBlock, int32_t repeats);
CUBELAB_VECTOR_LOWERING void set_cmpmask(cubelab::cce::InUb from), get_cmpmask(cubelab::cce::InUb to);
CUBELAB_VECTOR_LOWERING int64_t get_rsvd_cnt(), get_acc_val(), get_max_min_cnt();
/// The conversion that reads it takes it as a half, as a word of parameters, or as the block where a table starts.
CUBELAB_LOWERING void set_deqscale(cubelab::cce::Number scale);
#endif
