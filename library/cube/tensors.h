// Makes tensors from addresses. An address on the chip is a byte offset into its buffer.
#pragma once

#include "cube/elements.h"
#include "tensor_api/route/lines.h"

namespace Blaze::Cube {

/// Makes layouts whose C0 is right for T. FrameLayoutFormat by itself assumes 16-bit elements.
template <class Pattern, class T>
using FrameOf =
    Te::FrameLayoutFormat<Pattern, AscendC::Std::Int<Tiling::Matrix{ELEMENT_BITS<T>, {}, FIXED_C0<T>}.C0()>>;

/// A row of `count` elements in an on-chip buffer.
template <class Memory, class T>
__aicore__ inline auto RowAt(int64_t offset, int64_t count)
{
    return Te::MakeTensor(Te::MakeMemPtr<Memory, T>(offset), Te::MakeFrameLayout<Te::NDExtLayoutPtn>(1, count));
}

/// An m by n tile of sums in L0C.
template <class Sum>
__aicore__ inline auto SumsAt(int64_t offset, int64_t m, int64_t n)
{
    return Te::MakeTensor(Te::MakeMemPtr<Te::Location::L0C, Sum>(offset),
                          Te::FrameLayoutFormat<Te::NZLayoutPtn, AscendC::Std::Int<Tiling::FRACTAL_ROWS>>{}(m, n));
}

// These two are tensors of the basic API, and have no size.

template <class T>
__aicore__ inline AscendC::GlobalTensor<T> GlobalAt(GM_ADDR address)
{
    AscendC::GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(address));
    return tensor;
}

template <class Memory, class T>
TE_INLINE AscendC::LocalTensor<T> LocalAt(uint64_t offset)
{
    return Te::Detail::Local<Memory, T>(offset);
}

}  // namespace Blaze::Cube
