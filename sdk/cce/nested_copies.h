// The compiler's built-in loop mode and N-d copies, which dav-3510 has.
#pragma once

#include "sdk/cce/arguments.h"

#if CUBELAB_MAY_BE_CORE && CUBELAB_3510
// Two loops around every copy between GM and UB. Their sizes have 21 bits each, the inner one first. A word of strides
// has that in GM in its low 40 bits, and that in UB above them.
CUBELAB_LOWERING void set_loop_size_outtoub(uint64_t), set_loop1_stride_outtoub(uint64_t),
    set_loop2_stride_outtoub(uint64_t);
CUBELAB_LOWERING void set_loop_size_ubtoout(uint64_t), set_loop1_stride_ubtoout(uint64_t),
    set_loop2_stride_ubtoout(uint64_t);

// The strides of a dimension count elements: the destination's in the low 20 bits, and the source's above them.
CUBELAB_LOWERING void set_loop0_stride_nddma(uint64_t), set_loop1_stride_nddma(uint64_t),
    set_loop2_stride_nddma(uint64_t), set_loop3_stride_nddma(uint64_t), set_loop4_stride_nddma(uint64_t);
/// A byte for each side of dimensions 1 to 4, left before right.
CUBELAB_LOWERING void set_pad_cnt_nddma(uint64_t counts);
CUBELAB_LOWERING void set_pad_val_nddma(uint64_t bits), nd_dma_dci();

namespace cubelab::cce {
template <class... Stream>
using NestedCopy = void(InUb dst, InGm src, Stream..., uint32_t size0, uint32_t size1, uint32_t size2, uint32_t size3,
                        uint32_t size4, uint8_t left, uint8_t right, bool padsWithConstant, Hint cache);
}

CUBELAB_COPY_LOWERING cubelab::cce::NestedCopy<cubelab::cce::Hint> nddma_out_to_ub_b8, nddma_out_to_ub_b16,
    nddma_out_to_ub_b32;
#endif
