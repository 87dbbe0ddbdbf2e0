#include "sdk/cce/c_api/nested_copies.h"

#include "sdk/cce/c_api/definition.h"

using namespace cubelab;
using namespace cubelab::cce;

namespace {

uint64_t Sizes(const IntrinsicCall& call, int64_t inner, int64_t outer)
{
    return call.Field("loop1_size", inner, 21) | call.Field("loop2_size", outer, 21) << 21;
}

uint64_t Strides(const IntrinsicCall& call, int64_t inGm, int64_t inUb)
{
    return call.Field("the stride in GM", inGm, 40) | call.Field("the stride in UB", inUb, 21) << 40;
}

}  // namespace

// clang-format off
CUBELAB_DEFINE(asc_set_gm2ub_loop_size, (int64_t inner, int64_t outer), set_loop_size_outtoub(Sizes(call, inner, outer)))
CUBELAB_DEFINE(asc_set_ub2gm_loop_size, (int64_t inner, int64_t outer), set_loop_size_ubtoout(Sizes(call, inner, outer)))
CUBELAB_DEFINE(asc_set_gm2l1_loop_size, (int64_t inner, int64_t outer),
               call.Refuse(inner != 1 || outer != 1, "loop mode on the way to L1"))

// A loop that runs once reads no stride, so those to L1 need none.
#define CUBELAB_LOOP(loop)                                                                                             \
    CUBELAB_DEFINE(asc_set_gm2ub_##loop##_stride, (int64_t from, int64_t to),                                          \
                   set_##loop##_stride_outtoub(Strides(call, from, to)))                                               \
    CUBELAB_DEFINE(asc_set_ub2gm_##loop##_stride, (int64_t from, int64_t to),                                          \
                   set_##loop##_stride_ubtoout(Strides(call, to, from)))                                               \
    void asc_set_gm2l1_##loop##_stride(int64_t /*from*/, int64_t /*to*/) {}
CUBELAB_LOOP(loop1)
CUBELAB_LOOP(loop2)

#define CUBELAB_DIMENSION(loop)                                                                                        \
    CUBELAB_DEFINE(asc_set_ndim_##loop##_stride, (int64_t to, int64_t from),                                           \
                   set_##loop##_stride_nddma(call.Field("src_stride", from, 40) << 20 | call.Field("dst_stride", to, 20)))
CUBELAB_DIMENSION(loop0)
CUBELAB_DIMENSION(loop1)
CUBELAB_DIMENSION(loop2)
CUBELAB_DIMENSION(loop3)
CUBELAB_DIMENSION(loop4)

CUBELAB_DEFINE(asc_set_ndim_pad_count, (const asc_ndim_pad_count_config& config), set_pad_cnt_nddma(config.config))
CUBELAB_DEFINE(asc_set_ndim_pad_value, (Number value), set_pad_val_nddma(value.pattern))
CUBELAB_DEFINE(asc_ndim_copy_dci, (), nd_dma_dci())
// clang-format on

void asc_ndim_copy_gm2ub(InUb dst, InGm src, uint32_t size0, uint32_t size1, uint32_t size2, uint32_t size3,
                         uint32_t size4, uint8_t left, uint8_t right, bool padsWithConstant, Hint cache)
{
    const auto call = CUBELAB_INTRINSIC;
    const int bits = Bits(src.type);
    call.Refuse(bits > 32, "a 64-bit type");
    const auto intrinsic = bits <= 8 ? nddma_out_to_ub_b8 : bits == 16 ? nddma_out_to_ub_b16 : nddma_out_to_ub_b32;
    intrinsic(dst, src, 0, size0, size1, size2, size3, size4, left, right, padsWithConstant, cache);
}
