// The Mmad atom: C in L0C = (zero, C or a bias) + A in L0A * B in L0B.
#pragma once

#include "tensor_api/atom/copy.h"
#include "tensor_api/route/from_l0c.h"
#include "tensor_api/route/l1_to_l0.h"

namespace AscendC::Te {

enum class MmadType : uint8_t { NORMAL, MX };

struct MmadTrait {
    TE_INLINE constexpr MmadTrait() = default;
    TE_INLINE constexpr MmadTrait(int32_t offset, bool alignsK, bool fromBiasTable, bool noGemv, MmadType type)
        : fmOffset(offset), kDirectionAlign(alignsK), cmatrixSource(fromBiasTable), disableGemv(noGemv), mmadType(type)
    {
    }

    int32_t fmOffset = 0;          // unused
    bool kDirectionAlign = false;  // unused: the load and the multiplication agree on it themselves
    bool cmatrixSource = false;
    bool disableGemv = true;
    MmadType mmadType = MmadType::NORMAL;
};

using MmadTraitDefault = Detail::DefaultTraitOf<MmadTrait>;

struct MmadParams {
    TE_INLINE constexpr MmadParams() = default;
    TE_INLINE constexpr MmadParams(uint16_t rows, uint16_t columns, uint16_t depth, uint8_t flag = 0,
                                   bool fromZero = false)
        : m(rows), n(columns), k(depth), unitFlag(flag), cmatrixInitVal(fromZero)
    {
    }

    uint16_t m = 0;
    uint16_t n = 0;
    uint16_t k = 0;
    uint8_t unitFlag = 0;
    bool cmatrixInitVal = false;
};

namespace Detail {

template <class C, class A, class B>
TE_INLINE constexpr bool CubeTakes(MmadType type)
{
    constexpr bool SAME = Std::is_same_v<A, B>;
    constexpr bool FP8 = IS_FP8<A> && IS_FP8<B>;
    if (type == MmadType::MX) {
        return Std::is_same_v<C, float> && (FP8 || (IS_FP4<A> && IS_FP4<B>));
    }
    if (Std::is_same_v<C, int32_t>) {
        constexpr bool HAS_INT4 = CURRENT_ARCH_VERSION != ArchVersion::V3510;
        return SAME && (Std::is_same_v<A, int8_t> || (HAS_INT4 && Std::is_same_v<A, int4b_t>));
    }
    return FP8 || (SAME && (Std::is_one_of_v<A, half, bfloat16_t, float> || IS_HIFLOAT8<A>));
}

template <class Tensor>
TE_INLINE auto Operand(const Tensor& tensor)
{
    return Local<GetMemLocation<Tensor>, ValueOf<Tensor>>(AddressOf(tensor));
}

template <const MmadTrait& TRAIT, class C, class A, class B, class... Bias>
TE_INLINE void Multiply(const MmadParams& given, const C& c, const A& a, const B& b, const Bias&... bias)
{
    constexpr bool HAS_BIAS = sizeof...(Bias) > 0;
    AscendC::MmadParams params;
    params.m = given.m;
    params.n = given.n;
    params.k = given.k;
    params.unitFlag = given.unitFlag;
    params.cmatrixInitVal = !HAS_BIAS && given.cmatrixInitVal;
    params.cmatrixSource = HAS_BIAS ? (IS_IN<Bias, Location::BIAS> && ...) : TRAIT.cmatrixSource;
    if constexpr (ON_2201) {
        // GEMV cannot be switched off here, but a second row avoids it and takes no more room or time.
        params.m = TRAIT.disableGemv && given.m == 1 ? 2 : given.m;
        params.kDirectionAlign = PadsDepth<ValueOf<A>>(LinesOf(a));
    }
#if !TE_ON_2201
    params.disableGemv = TRAIT.disableGemv;
#endif
    if constexpr (TRAIT.mmadType == MmadType::MX) {
        MmadMx(Operand(c), Operand(a), Operand(b), Operand(bias)..., params);
    } else {
        AscendC::Mmad(Operand(c), Operand(a), Operand(b), Operand(bias)..., params);
    }
}

template <class Bias, class Sum>
inline constexpr bool IS_BIAS =
    (IS_IN<Bias, Location::BIAS> || IS_IN<Bias, Location::L0C>) && Std::is_same_v<ValueOf<Bias>, Sum>;

}  // namespace Detail

struct MmadOperation {
    template <class Tp, const Tp& GIVEN, class C, class A, class B, class... Bias>
    TE_INLINE static void Mmad(const MmadParams& params, const C& c, const A& a, const B& b, const Bias&... bias)
    {
        using namespace Detail;
        constexpr const MmadTrait& TRAIT = TRAIT_AS<MmadTrait, GIVEN>;
        if constexpr (!IS_IN<C, Location::L0C> || !IS_IN<A, Location::L0A> || !IS_IN<B, Location::L0B>) {
            TE_REFUSE(C, "Mmad takes C in L0C, A in L0A and B in L0B, in that order");
        } else if constexpr (!IsAccumulator<C>()) {
            TE_REFUSE(C, "L0C holds float or int32_t as NZ with a C0 of 16: MakeFrameLayout<NZLayoutPtn, _16>");
        } else if constexpr (!HAS_PATTERN<A, NZLayoutPtn> || !HAS_PATTERN<B, ZNLayoutPtn>) {
            TE_REFUSE(C, "Unsupported layout pattern: Mmad takes A as NZ and B as ZN");
        } else if constexpr (!CubeTakes<ValueOf<C>, ValueOf<A>, ValueOf<B>>(TRAIT.mmadType)) {
            TE_REFUSE(C,
                      "this cube has no such product: give A and B one type that it has, and C float, "
                      "or int32_t for integers; fp4 needs MmadType::MX");
        } else if constexpr (!(IS_BIAS<Bias, ValueOf<C>> && ...)) {
            TE_REFUSE(C, "a bias has C's element type, and is in Location::BIAS");
        } else {
            Multiply<TRAIT>(params, c, a, b, bias...);
        }
    }
};

using MmadOpWith = MmadOperation;

template <class Operation, class... Traits>
struct MmadTraits;

template <class Operation, class Trait, class OperationWith, class TraitWith>
struct MmadTraits<Operation, Trait, OperationWith, TraitWith> : CopyTraits<Operation, Trait, OperationWith, TraitWith> {
};

template <class Operation, class Trait>
struct MmadTraits<Operation, Trait> : MmadTraits<Operation, Trait, Operation, Trait> {};

template <class Operation>
struct MmadTraits<Operation> : MmadTraits<Operation, MmadTraitDefault> {};

template <class Traits>
struct MmadAtom {
    MmadParams params = {};

    TE_INLINE constexpr MmadAtom with(const MmadParams& given) const { return {given}; }

    template <class Tp = typename Traits::TraitType, const Tp& TRAIT = Traits::TraitHolder::value, class... Operands>
    TE_INLINE void Call(const Operands&... operands) const
    {
        Traits::OperationType::template Mmad<Tp, TRAIT>(params, operands...);
    }
};

template <class Operation, class... Trait>
TE_INLINE constexpr MmadAtom<MmadTraits<Operation, Trait...>> MakeMmad(const Operation& /*operation*/,
                                                                       const Trait&... /*trait*/)
{
    return {};
}

/// Mmad(atom, c, a, b), or Mmad(atom, c, a, b, bias) to start from the bias.
template <class Traits, class... Operands>
TE_INLINE void Mmad(const MmadAtom<Traits>& atom, const Operands&... operands)
{
    atom.Call(operands...);
}

template <class Tp, const Tp& TRAIT, class Traits, class... Operands>
TE_INLINE void Mmad(const MmadAtom<Traits>& atom, const Operands&... operands)
{
    atom.template Call<Tp, TRAIT>(operands...);
}

}  // namespace AscendC::Te
