// From GM to L1. Where a stride does not fit its field, an instruction takes one line, panel or matrix at a time.
#pragma once

#include "tensor_api/route/lines.h"

namespace AscendC::Te::Detail {

/// The largest stride in GM, in elements, that the conversion to NZ takes.
inline constexpr int64_t MAX_ND_STRIDE = ON_2201 ? MAX_16_BITS : (int64_t{1} << 40) - 1;

/// Cuts plain lines into blocks, and fills the last block of each with zeros. The steps in L1 count blocks.
template <class T>
TE_INLINE void SpreadLines(const Lines& to, const Lines& from, int64_t lineStep, int64_t blockStep)
{
    constexpr int64_t SIZE = sizeof(T);
    const int64_t lines = from.pitch / SIZE <= MAX_ND_STRIDE ? from.count : 1;
    const bool atOnce =
        from.matrices <= MAX_REPEATS && Greatest(from.matrixPitch, to.matrixPitch) <= MAX_ND_STRIDE * SIZE;
    const int64_t matrices = atOnce ? from.matrices : 1;
    Nd2NzParams params;
    params.ndNum = matrices;
    params.nValue = lines;
    params.dValue = from.bytes / SIZE;
    params.srcNdMatrixStride = matrices > 1 ? from.matrixPitch / SIZE : 0;
    params.srcDValue = lines > 1 ? from.pitch / SIZE : params.dValue;
    params.dstNzC0Stride = blockStep;
    params.dstNzNStride = lineStep;
    params.dstNzMatrixStride = matrices > 1 ? to.matrixPitch / SIZE : 0;
    for (int64_t matrix = 0; matrix < from.matrices; matrix += matrices) {
        for (int64_t line = 0; line < from.count; line += lines) {
            DataCopy(Local<Location::L1, T>(to.Matrix(matrix).address + line * lineStep * BLOCK_BYTES),
                     Global<T>(from.Matrix(matrix).address + line * from.pitch, from.cacheMode), params);
        }
    }
}

/// Each line of the source becomes a position along the lines of the destination.
template <class T>
TE_INLINE void SpreadAcrossLines(const Lines& to, const Lines& from)
{
    constexpr int64_t SIZE = sizeof(T);
    const int64_t matrices = Least(to.matrices, from.matrices);
    Dn2NzParams params;
    params.nValue = Least(to.count, from.bytes / SIZE);
    params.dValue = Least(to.bytes / SIZE, from.count);
    params.srcDnMatrixStride = from.matrixPitch / SIZE;
    params.srcDValue = from.pitch / SIZE;
    params.dstNzC0Stride = to.pitch / BLOCK_BYTES;
    params.dstNzNStride = 1;
    params.dstNzMatrixStride = to.matrixPitch / SIZE;
    for (int64_t matrix = 0; matrix < matrices; matrix += MAX_REPEATS) {
        params.dnNum = Least(matrices - matrix, MAX_REPEATS);
        DataCopy(Local<Location::L1, T>(to.Matrix(matrix).address),
                 Global<T>(from.Matrix(matrix).address, from.cacheMode), params);
    }
}

/// `count` runs of whole blocks.
template <class T>
TE_INLINE void CopyRunsToL1(const Lines& to, const Lines& from, int64_t count, int64_t bytes)
{
    const int64_t gap = (from.pitch - bytes) / BLOCK_BYTES;
    const int64_t runs = 0 <= gap && gap <= MAX_16_BITS ? MAX_REPEATS : 1;
    DataCopyParams params;
    params.blockLen = bytes / BLOCK_BYTES;
    params.srcStride = runs > 1 ? gap : 0;
    params.dstStride = count > 1 ? (to.pitch - bytes) / BLOCK_BYTES : 0;
    for (int64_t matrix = 0; matrix < from.matrices; ++matrix) {
        for (int64_t run = 0; run < count; run += runs) {
            params.blockCount = Least(count - run, runs);
            DataCopy(Local<Location::L1, T>(to.Matrix(matrix).address + run * to.pitch),
                     Global<T>(from.Matrix(matrix).address + run * from.pitch, from.cacheMode), params);
        }
    }
}

/// Lines without gaps on either side become one line, and a batch of single lines one matrix.
TE_INLINE void MergeLines(Lines& to, Lines& from)
{
    for (int level = 0; level < 2; ++level) {
        if (from.bytes == from.pitch && from.bytes == to.pitch) {
            from.bytes *= from.count;
            from.count = Least(from.count, 1);
        }
        if (from.count == 1) {
            from = {from.address, from.matrices, from.bytes, from.matrixPitch, 1, 0, from.cacheMode};
            to = {to.address, to.matrices, to.bytes, to.matrixPitch, 1, 0, to.cacheMode};
        }
    }
}

template <class T>
TE_INLINE void CopyPlainToL1(Lines to, Lines from)
{
    MergeLines(to, from);
    ascendc_assert(from.count <= 1 || to.pitch % BLOCK_BYTES == 0,
                   "a line in L1 must start on 32 bytes: round the L1 tensor's inner extent up to C0");
    if (from.count == 1) {
        // It may be longer than a conversion takes, so only its last block goes through one.
        const int64_t whole = from.bytes / BLOCK_BYTES * BLOCK_BYTES;
        CopyRunsToL1<T>(to, from, whole > 0 ? 1 : 0, whole);
        to.address += whole;
        from.address += whole;
        from.bytes -= whole;
    }
    if (from.bytes % BLOCK_BYTES == 0 && from.pitch % BLOCK_BYTES == 0) {
        CopyRunsToL1<T>(to, from, from.bytes > 0 ? from.count : 0, from.bytes);
    } else if (from.bytes > 0) {
        SpreadLines<T>(to, from, Greatest(to.pitch / BLOCK_BYTES, 1), 1);
    }
}

template <class Dst, class Src>
TE_INLINE void GmToL1(const Dst& dst, const Src& src)
{
    constexpr bool SCALES =
        (IS_SCALE_A<Src> && HAS_PATTERN<Dst, ZZLayoutPtn>) || (IS_SCALE_B<Src> && HAS_PATTERN<Dst, NNLayoutPtn>);
    constexpr bool TO_PANELS = SCALES || (IS_FRACTAL<Dst> && (IS_PLAIN<Src> || IS_FRACTAL<Src>));
    constexpr bool SAME_AXIS = LINE_AXIS<Dst> == LINE_AXIS<Src>;
    using T = Std::conditional_t<SCALES, half, Unit<ValueOf<Src>>>;
    const Lines to = LinesOf(dst);
    const Lines from = SAME_AXIS ? Overlap(LinesOf(src), to) : LinesOf(src);
    TE_EXPECT(Least(to.matrices, from.matrices) <= MAX_REPEATS, BatchFits);
    if constexpr (SCALES && !IS_MX_SCALE<ValueOf<Src>>) {
        TE_REFUSE(Dst, "ZZ and NN in L1 are for scales of fp8_e8m0_t: use NZ or ZN for a matrix");
    } else if constexpr (IS_PLAIN<Dst> && IS_PLAIN<Src> && SAME_AXIS) {
        CopyPlainToL1<T>(to, from);
    } else if constexpr (!TO_PANELS) {
        TE_REFUSE(Dst,
                  "Unsupported layout pattern: in L1 use NZ or ZN for a matrix, ZZ for A's scales "
                  "and NN for B's, or keep the source's pattern");
    } else if constexpr (SAME_AXIS && HAS_PANELS<Src>) {
        CopyRunsToL1<T>(to, from, from.Panels(), from.count * BLOCK_BYTES);
    } else if constexpr (SAME_AXIS) {
        SpreadLines<T>(to, from, 1, to.pitch / BLOCK_BYTES);
    } else if constexpr (HAS_PANELS<Src> || ON_2201 || BITS<ValueOf<Src>> == 4 || BITS<ValueOf<Src>> == 64) {
        TE_REFUSE(Dst,
                  "this copy to L1 cannot transpose: use NZ for an ND or NZ source and ZN for a DN "
                  "or ZN source, and the load to L0 transposes");
    } else {
        SpreadAcrossLines<T>(to, from);
    }
}

}  // namespace AscendC::Te::Detail
