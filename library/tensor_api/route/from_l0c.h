// From L0C to GM, UB or L1, through Fixpipe. The conversion follows from the two types and the kind of scale.
#pragma once

#include "tensor_api/route/lines.h"

namespace AscendC::Te {

enum class RoundMode : uint8_t { DEFAULT, HYBRID };
enum DualDstMode : uint8_t { DUAL_DST_DISABLE, DUAL_DST_SPLIT_M, DUAL_DST_SPLIT_N };

struct FixpipeTrait {
    RoundMode roundMode = RoundMode::DEFAULT;
    bool enableRelu = false;
    bool enableChannelSplit = false;
    DualDstMode dualDstCtl = DUAL_DST_DISABLE;
};

struct FixpipeParams {
    TE_INLINE constexpr FixpipeParams() = default;
    TE_INLINE constexpr FixpipeParams(int flag, bool toSecondUb = false)
        : unitFlag(static_cast<uint8_t>(flag)), subBlockId(toSecondUb)
    {
    }

    uint8_t unitFlag = 0;
    bool subBlockId = false;
};

namespace Detail {

struct NoScale {};

/// A conversion's modes with no scale, one for the matrix, and one for each column. NoQuant where there is none.
struct Conversions {
    QuantMode_t plain = QuantMode_t::NoQuant;
    QuantMode_t scalar = QuantMode_t::NoQuant;
    QuantMode_t perColumn = QuantMode_t::NoQuant;
};

template <class To, class From>
TE_INLINE constexpr Conversions ConversionsOf([[maybe_unused]] RoundMode rounding)
{
    using Q = QuantMode_t;
    constexpr bool FLOATS = Std::is_same_v<From, float>;
    if constexpr (Std::is_one_of_v<To, int8_t, uint8_t>) {
        return {Q::NoQuant, FLOATS ? Q::QF322B8_PRE : Q::REQ8, FLOATS ? Q::VQF322B8_PRE : Q::VREQ8};
    } else if constexpr (Std::is_same_v<To, half> && !FLOATS) {
        return {Q::NoQuant, Q::DEQF16, Q::VDEQF16};
#if TE_ON_2201
    } else if constexpr (FLOATS) {
        return {Std::is_same_v<To, half> ? Q::F322F16 : Std::is_same_v<To, bfloat16_t> ? Q::F322BF16 : Q::NoQuant};
#else
    } else if constexpr (Std::is_same_v<To, bfloat16_t>) {
        return FLOATS ? Conversions{Q::F322BF16, Q::QF322BF16_PRE, Q::VQF322BF16_PRE}
                      : Conversions{Q::NoQuant, Q::QS322BF16_PRE, Q::VQS322BF16_PRE};
    } else if constexpr (FLOATS && Std::is_same_v<To, half>) {
        return {Q::F322F16, Q::QF322F16_PRE, Q::VQF322F16_PRE};
    } else if constexpr (FLOATS && Std::is_same_v<To, float>) {
        return {Q::NoQuant, Q::QF322F32_PRE, Q::VQF322F32_PRE};
    } else if constexpr (FLOATS && Std::is_same_v<To, fp8_e4m3fn_t>) {
        return {Q::NoQuant, Q::QF322FP8_PRE, Q::VQF322FP8_PRE};
    } else if constexpr (FLOATS && Std::is_same_v<To, hifloat8_t>) {
        return rounding == RoundMode::HYBRID
                   ? Conversions{Q::NoQuant, Q::QF322HIF8_PRE_HYBRID, Q::VQF322HIF8_PRE_HYBRID}
                   : Conversions{Q::NoQuant, Q::QF322HIF8_PRE, Q::VQF322HIF8_PRE};
#endif
    } else {
        return {};
    }
}

template <class To, class From, class Scale>
TE_INLINE constexpr QuantMode_t ConversionOf(RoundMode rounding)
{
    const Conversions modes = ConversionsOf<To, From>(rounding);
    return Std::is_same_v<Scale, NoScale> ? modes.plain : IsAttrTensorV<Scale> ? modes.perColumn : modes.scalar;
}

template <CO2Layout FORMAT, bool TO_UB>
#if TE_ON_2201
inline constexpr FixpipeConfig FIXPIPE_CONFIG = {FORMAT};
#else
inline constexpr FixpipeConfig FIXPIPE_CONFIG = {FORMAT, TO_UB};
#endif

template <class Place, class T>
TE_INLINE auto Destination(const Lines& to)
{
    if constexpr (Std::is_same_v<Place, Location::GM>) {
        return Global<T>(to.address, to.cacheMode);
    } else {
        return Local<Place, T>(to.address);
    }
}

/// The part of Fixpipe's parameters that the layouts decide.
template <CO2Layout FORMAT, class To>
TE_INLINE auto DrainParams(const Lines& to, const Lines& from)
{
    constexpr int64_t SIZE = sizeof(To);
    constexpr int64_t SUM_SIZE = sizeof(float);
    constexpr bool TO_COLUMNS = FORMAT == CO2Layout::COLUMN_MAJOR;
    Std::conditional_t<ON_2201, FixpipeParamsV220, FixpipeParamsArch3510<FORMAT>> params;
    params.mSize = Least(from.count, TO_COLUMNS ? to.bytes / SIZE : to.count);
    params.nSize = Least(from.bytes / SUM_SIZE, TO_COLUMNS ? to.count : to.bytes / SIZE);
    params.srcStride = from.pitch / (FRACTAL_LINES * SUM_SIZE);
    params.dstStride = to.pitch / (ON_2201 && FORMAT == CO2Layout::NZ ? BLOCK_BYTES : SIZE);
    if constexpr (TO_COLUMNS) {
        params.params.srcNzC0Stride = 1;
    }
    return params;
}

template <const FixpipeTrait& TRAIT, class Dst, class Src, class Scale>
TE_INLINE void Drain(const Dst& dst, const Src& src, const Scale& scale, const FixpipeParams& options)
{
    using To = ValueOf<Dst>;
    using From = ValueOf<Src>;
    using Place = GetMemLocation<Dst>;
    constexpr CO2Layout FORMAT = IS_ND<Dst>   ? CO2Layout::ROW_MAJOR
                                 : IS_DN<Dst> ? CO2Layout::COLUMN_MAJOR
                                              : CO2Layout::NZ;
    constexpr const FixpipeConfig& CONFIG = FIXPIPE_CONFIG<FORMAT, IS_IN<Dst, Location::UB>>;
    const Lines to = LinesOf(dst);
    const Lines from = LinesOf(src);
    auto params = DrainParams<FORMAT, To>(to, from);
    params.quantPre = ConversionOf<To, From, Scale>(TRAIT.roundMode);
    TE_EXPECT(TRAIT.roundMode != RoundMode::HYBRID || IS_HIFLOAT8<To>, Hybrid);
    params.reluEn = TRAIT.enableRelu;
    params.unitFlag = options.unitFlag;
    if constexpr (FORMAT == CO2Layout::NZ) {
        params.isChannelSplit = LayoutC0<Dst>() < FRACTAL_FIXED;
    }
    if constexpr (IS_IN<Dst, Location::UB>) {
        TE_EXPECT(FORMAT != CO2Layout::NZ || TRAIT.dualDstCtl != DUAL_DST_SPLIT_N, NzSplitsRows);
        params.dualDstCtl = TRAIT.dualDstCtl;
        params.subBlockId = options.subBlockId;
        params.mSize = RoundUp(params.mSize, TRAIT.dualDstCtl == DUAL_DST_SPLIT_M ? 2 : 1);
    }
    if constexpr (Std::is_integral_v<Scale>) {
        params.deqScalar = scale;
    }
    for (int64_t matrix = 0; matrix < Least(to.matrices, from.matrices); ++matrix) {
        const auto result = Destination<Place, To>(to.Matrix(matrix));
        const auto sums = Local<Location::L0C, From>(from.Matrix(matrix).address);
        if constexpr (IsAttrTensorV<Scale>) {
            const auto scales = Local<Location::L1, uint64_t>(LinesOf(scale).Matrix(matrix).address);
            Fixpipe<To, From, CONFIG>(result, sums, scales, params);
        } else {
            Fixpipe<To, From, CONFIG>(result, sums, params);
        }
    }
}

template <class Tensor>
TE_INLINE constexpr bool IsAccumulator()
{
    if constexpr (HAS_PATTERN<Tensor, NZLayoutPtn>) {
        return LayoutC0<Tensor>() == FRACTAL_FIXED && Std::is_one_of_v<ValueOf<Tensor>, float, int32_t>;
    } else {
        return false;
    }
}

/// Fixpipe writes NZ with the type's own C0, but leaves 32-bit fractals 16 wide unless it splits floats.
template <class Dst>
TE_INLINE constexpr bool HasOutputC0(bool mustSplit)
{
    if constexpr (!HAS_PATTERN<Dst, NZLayoutPtn>) {
        return true;
    } else if constexpr (sizeof(ValueOf<Dst>) == 4) {
        const bool canSplit = Std::is_same_v<ValueOf<Dst>, float>;
        return HasOwnC0<Dst>() ? canSplit : LayoutC0<Dst>() == FRACTAL_FIXED && !mustSplit;
    } else {
        return HasOwnC0<Dst>();
    }
}

template <class Scale>
TE_INLINE constexpr bool IsScale()
{
    if constexpr (IsAttrTensorV<Scale>) {
        return IS_IN<Scale, Location::L1> && Std::is_same_v<ValueOf<Scale>, uint64_t>;
    } else {
        return Std::is_integral_v<Scale> || Std::is_same_v<Scale, NoScale>;
    }
}

template <class Place, const FixpipeTrait& TRAIT, class Dst, class Src, class Scale>
TE_INLINE void FromL0C(const Dst& dst, const Src& src, const Scale& scale, const FixpipeParams& options)
{
    using To = ValueOf<Dst>;
    using From = ValueOf<Src>;
    constexpr bool CONVERTS = !Std::is_same_v<To, From> || !Std::is_same_v<Scale, NoScale>;
    if constexpr (!IS_IN<Dst, Place> || !IS_IN<Src, Location::L0C>) {
        TE_REFUSE(Dst, "the tensors are not in the memories that this copy names: Copy(atom, dst, src)");
    } else if constexpr (ON_2201 && IS_IN<Dst, Location::UB>) {
        TE_REFUSE(Dst, "dav-2201 has no path from L0C to UB: go through GM");
    } else if constexpr (!IsAccumulator<Src>()) {
        TE_REFUSE(Dst, "L0C holds float or int32_t as NZ with a C0 of 16: MakeFrameLayout<NZLayoutPtn, _16>");
    } else if constexpr (!IS_PLAIN<Dst> && !HAS_PATTERN<Dst, NZLayoutPtn>) {
        TE_REFUSE(Dst, "Unsupported layout pattern: a result leaves L0C as ND, DN or NZ");
    } else if constexpr (ON_2201 && IS_DN<Dst>) {
        TE_REFUSE(Dst, "dav-2201 cannot write DN: use ND, or multiply B's transpose by A's");
    } else if constexpr (ON_2201 && IS_IN<Dst, Location::L1> && (IS_ND<Dst> || sizeof(To) == 4)) {
        TE_REFUSE(Dst, "dav-2201 writes only NZ of 8-bit and 16-bit types to L1: use one, or go through GM");
    } else if constexpr (!HasOutputC0<Dst>(TRAIT.enableChannelSplit)) {
        TE_REFUSE(Dst,
                  "C0 does not fit the NZ result: use 32 for 8-bit types, 8 for a channel split of "
                  "float, and otherwise 16");
    } else if constexpr (!IsScale<Scale>()) {
        TE_REFUSE(Dst, "a scale is a uint64_t, or a tensor of them in L1");
    } else if constexpr (CONVERTS && ConversionOf<To, From, Scale>(TRAIT.roundMode) == QuantMode_t::NoQuant) {
        TE_REFUSE(Dst,
                  "Fixpipe has no such conversion here: without a scale, only float narrows, to half "
                  "or bfloat16_t; docs/tensor-api.md lists those with one");
    } else {
        Drain<TRAIT>(dst, src, scale, options);
    }
}

}  // namespace Detail
}  // namespace AscendC::Te
