// What an epilogue's operation works on: some rows of a tile of C, as floats in UB.
#pragma once

#include "blaze/epilogue/tile/ub_copy.h"

namespace Blaze::Epilogue {

/// dav-2201 may overlap two vector instructions: call this between one and the next that depends on it.
__aicore__ inline void Then() { AscendC::PipeBarrier<PIPE_V>(); }

struct Patch {
    AscendC::LocalTensor<float> values;   // change them in place
    AscendC::LocalTensor<float> scratch;  // as large
    uint32_t rows;
    uint32_t columns;
    uint32_t pitch;  // what lies between a row's last column and the next row may be changed freely
    int64_t batch;   // or group
    int64_t row;
    int64_t column;
    int64_t n;       // the columns of C
    int64_t offset;  // of the first element in a dense, row-major C

    __aicore__ inline uint32_t Count() const { return rows * pitch; }

    /// Reads `count` rows of `columns` elements, n apart and starting at element `first`, into `scratch` as floats.
    template <class T>
    __aicore__ inline const AscendC::LocalTensor<float>& Fetch(GM_ADDR address, int64_t first, uint32_t count) const
    {
        constexpr bool CASTS = !AscendC::Std::is_same_v<T, float>;
        const auto fetched = Ub::At<T>(CASTS ? Ub::FETCHED : Ub::SCRATCH);
        Gemm::Order<AscendC::HardEvent::V_MTE2>();
        Ub::CopyIn(fetched, address + first * sizeof(T), {count, columns, n, pitch});
        Gemm::Order<AscendC::HardEvent::MTE2_V>();
        if constexpr (CASTS) {
            AscendC::Cast(scratch, fetched,
                          sizeof(T) < sizeof(float) ? AscendC::RoundMode::CAST_NONE : AscendC::RoundMode::CAST_RINT,
                          count * pitch);
            Then();
        }
        return scratch;
    }
};

}  // namespace Blaze::Epilogue
