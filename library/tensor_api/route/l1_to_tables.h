// From L1 to the bias table and the Fixpipe buffer, which hold one value for each column of C.
#pragma once

#include "tensor_api/route/lines.h"

namespace AscendC::Te::Detail {

/// Copies each line in whole units of `unitBytes`, which the instruction counts as `countPerUnit`.
template <class Place, class To, class From>
TE_INLINE void CopyToTable(const Lines& to, const Lines& from, int64_t unitBytes, int64_t countPerUnit)
{
    const int64_t columns = Least(to.bytes / sizeof(To), from.bytes / sizeof(From));
    const DataCopyParams params(1, DivideUp(BytesOf<From>(columns), unitBytes) * countPerUnit, 0, 0);
    TE_EXPECT(to.matrices == from.matrices, BatchesMatch);
    for (int64_t matrix = 0; matrix < Least(to.matrices, from.matrices); ++matrix) {
        for (int64_t line = 0; line < Least(to.count, from.count); ++line) {
            DataCopy(Local<Place, To>(to.Matrix(matrix).address + line * to.pitch),
                     Local<Location::L1, From>(from.Matrix(matrix).address + line * from.pitch), params);
        }
    }
}

template <class Dst, class Src>
TE_INLINE void L1ToBiasTable(const Dst& dst, const Src& src)
{
    using To = ValueOf<Dst>;
    using From = ValueOf<Src>;
    constexpr bool FLOATS = Std::is_same_v<To, float> && Std::is_one_of_v<From, float, half, bfloat16_t>;
    if constexpr (!IS_IN<Dst, Location::BIAS> || !IS_IN<Src, Location::L1> || !IS_ND<Dst> || !IS_ND<Src>) {
        TE_REFUSE(Dst, "CopyL12BT takes an ND tensor in Location::BIAS, and then an ND tensor in L1");
    } else if constexpr (!FLOATS && !(Std::is_same_v<To, int32_t> && Std::is_same_v<From, int32_t>)) {
        TE_REFUSE(Dst, "the bias table holds float, from float, half or bfloat16_t, or int32_t from int32_t");
    } else if constexpr (ON_2201 && Std::is_same_v<From, bfloat16_t>) {
        TE_REFUSE(Dst, "dav-2201 cannot widen a bias of bfloat16_t: pass it as float");
    } else if constexpr (ON_2201) {
        CopyToTable<Location::BIAS, To, From>(LinesOf(dst), LinesOf(src), 2 * BLOCK_BYTES, 1);
    } else {
        // The table is written 64 bytes at a time, and the instruction counts blocks of the source.
        constexpr int64_t BLOCKS = sizeof(From) / 2;
        CopyToTable<Location::BIAS, To, From>(LinesOf(dst), LinesOf(src), BLOCKS * BLOCK_BYTES, BLOCKS);
    }
}

template <class Dst, class Src>
TE_INLINE void L1ToFixpipeBuffer(const Dst& dst, const Src& src)
{
    if constexpr (!IS_ND<Dst> || !IS_ND<Src> || !Std::is_same_v<ValueOf<Src>, uint64_t>) {
        TE_REFUSE(Dst, "CopyL12FB takes ND tensors of uint64_t");
    } else {
        CopyToTable<Location::FIXBUF, uint64_t, uint64_t>(LinesOf(dst), LinesOf(src), 4 * BLOCK_BYTES, 1);
    }
}

}  // namespace AscendC::Te::Detail
