// To and from UB. These copies keep the pattern.
#pragma once

#include "tensor_api/route/gm_to_l1.h"

namespace AscendC::Te::Detail {

template <class Dst, class Src>
inline constexpr bool ARE_ALIKE =
    (IS_ND<Dst> && IS_ND<Src>) || (IS_DN<Dst> && IS_DN<Src>) ||
    (Std::is_same_v<GetLayoutPattern<Dst>, GetLayoutPattern<Src>> && !IS_IMAGE<GetLayoutPattern<Src>>);

/// Describes both sides as plain lines, of which a panel is one. `from` has the extents.
template <class Dst, class Src>
TE_INLINE void MatchLines(const Dst& dst, const Src& src, Lines& to, Lines& from)
{
    to = LinesOf(dst);
    from = Overlap(LinesOf(src), to);
    if constexpr (HAS_PANELS<Src>) {
        const int64_t panels = from.Panels();
        from.bytes = from.count * BLOCK_BYTES;
        from.count = panels;
    }
    MergeLines(to, from);
}

/// A copy between GM and UB takes lines of any length, which start on a block in UB.
template <class Dst, class Src>
TE_INLINE void BetweenGmAndUb(const Dst& dst, const Src& src)
{
    using T = Std::conditional_t<sizeof(ValueOf<Src>) == 1, int8_t, ValueOf<Src>>;
    constexpr bool TO_UB = IS_IN<Dst, Location::UB>;
    constexpr int64_t MAX_GAP = 0xffffffff;
    Lines to = {};
    Lines from = {};
    MatchLines(dst, src, to, from);
    const int64_t ubPitch = TO_UB ? to.pitch : from.pitch;
    ascendc_assert(from.count <= 1 || ubPitch % BLOCK_BYTES == 0,
                   "a line in UB must start on 32 bytes: round the UB tensor's inner extent up to C0");
    const int64_t gmGap = (TO_UB ? from.pitch : to.pitch) - from.bytes;
    const int64_t lines = from.count > 1 && 0 <= gmGap && gmGap <= MAX_GAP ? MAX_REPEATS : 1;
    DataCopyExtParams params(0, from.bytes, 0, 0, 0);
    if (lines > 1) {
        (TO_UB ? params.srcStride : params.dstStride) = gmGap;
        (TO_UB ? params.dstStride : params.srcStride) = (ubPitch - from.bytes) / BLOCK_BYTES;
    }
    for (int64_t matrix = 0; matrix < from.matrices; ++matrix) {
        for (int64_t line = 0; line < from.count; line += lines) {
            const uint64_t target = to.Matrix(matrix).address + line * to.pitch;
            const uint64_t source = from.Matrix(matrix).address + line * from.pitch;
            params.blockCount = Least(from.count - line, lines);
            if constexpr (TO_UB) {
                DataCopyPad(Local<Location::UB, T>(target), Global<T>(source, from.cacheMode), params,
                            DataCopyPadExtParams<T>());
            } else {
                DataCopyPad(Global<T>(target, to.cacheMode), Local<Location::UB, T>(source), params);
            }
        }
    }
}

/// A copy on the chip moves whole blocks.
template <class Dst, class Src>
TE_INLINE void WithinChip(const Dst& dst, const Src& src)
{
    using T = Unit<ValueOf<Src>>;
    Lines to = {};
    Lines from = {};
    MatchLines(dst, src, to, from);
    const int64_t blocks = from.Panels();
    DataCopyParams params(0, blocks, 0, 0);
    if (from.count > 1) {
        ascendc_assert(to.pitch % BLOCK_BYTES == 0 && from.pitch % BLOCK_BYTES == 0,
                       "a line on the chip must start on 32 bytes: round the inner extents up to C0");
        params.srcStride = from.pitch / BLOCK_BYTES - blocks;
        params.dstStride = to.pitch / BLOCK_BYTES - blocks;
    }
    for (int64_t matrix = 0; matrix < from.matrices; ++matrix) {
        for (int64_t line = 0; line < from.count; line += MAX_REPEATS) {
            const auto target = Local<GetMemLocation<Dst>, T>(to.Matrix(matrix).address + line * to.pitch);
            const auto source = Local<GetMemLocation<Src>, T>(from.Matrix(matrix).address + line * from.pitch);
            params.blockCount = Least(from.count - line, MAX_REPEATS);
            DataCopy(target, source, params);
        }
    }
}

}  // namespace AscendC::Te::Detail
