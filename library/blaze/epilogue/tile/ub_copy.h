// The vector cores' buffers, and their copies of any width.
#pragma once

#include "blaze/gemm/launch.h"

namespace Blaze::Epilogue {

/// The most elements that a vector core works on at a time.
inline constexpr uint32_t PATCH_ELEMENTS = 8192;

namespace Ub {

inline constexpr uint32_t BLOCK_BYTES = 32;
inline constexpr uint32_t MAX_COPY_ROWS = 4095;
inline constexpr uint32_t BUFFER_BYTES = PATCH_ELEMENTS * sizeof(float);

// The sums come last: two buffers of them, or on dav-3510 half of L0C.
inline constexpr uint32_t SCRATCH = 0;
inline constexpr uint32_t FETCHED = SCRATCH + BUFFER_BYTES;
inline constexpr uint32_t RESULT = FETCHED + BUFFER_BYTES;
inline constexpr uint32_t SUMS = RESULT + BUFFER_BYTES;
inline constexpr uint32_t END = SUMS + Gemm::CORE_BUFFERS.l0C / 2;

template <class T>
__aicore__ inline AscendC::LocalTensor<T> At(uint32_t offset, uint32_t bytes = BUFFER_BYTES)
{
    return AscendC::LocalTensor<T>(AscendC::TPosition::VECCALC, offset, bytes / sizeof(T));
}

/// Rows in GM and the same rows in UB. Pitches are in elements, and that in UB is whole blocks.
struct Rows {
    int64_t count;
    int64_t length;
    int64_t gmPitch;
    int64_t ubPitch;

    template <class T>
    __aicore__ inline AscendC::DataCopyExtParams Params(bool toUb) const
    {
        const int64_t gmGap = (gmPitch - length) * sizeof(T);
        const int64_t ubGap = (ubPitch - length) * sizeof(T) / BLOCK_BYTES;
        return AscendC::DataCopyExtParams(count, length * sizeof(T), toUb ? gmGap : ubGap, toUb ? ubGap : gmGap, 0);
    }
};

/// Fills the last block of each row with zeros.
template <class T>
__aicore__ inline void CopyIn(const AscendC::LocalTensor<T>& to, GM_ADDR from, const Rows& rows)
{
    const int64_t filler = Tiling::RoundUp(rows.length, BLOCK_BYTES / sizeof(T)) - rows.length;
    AscendC::DataCopyPad(to, Gemm::GlobalAt<T>(from), rows.Params<T>(true),
                         AscendC::DataCopyPadExtParams<T>(true, 0, filler, T{}));
}

template <class T>
__aicore__ inline void CopyOut(GM_ADDR to, const AscendC::LocalTensor<T>& from, const Rows& rows)
{
    AscendC::DataCopyPad(Gemm::GlobalAt<T>(to), from, rows.Params<T>(false));
}

}  // namespace Ub
}  // namespace Blaze::Epilogue
