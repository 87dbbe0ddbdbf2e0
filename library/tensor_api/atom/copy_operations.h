// The copy operations, one for each pair of memories, and their traits.
#pragma once

#include "tensor_api/atom/copy.h"
#include "tensor_api/route/from_l0c.h"
#include "tensor_api/route/gm_to_l1.h"
#include "tensor_api/route/image.h"
#include "tensor_api/route/l1_to_l0.h"
#include "tensor_api/route/l1_to_tables.h"
#include "tensor_api/route/ub.h"

namespace AscendC::Te {

struct DataCopyTrait {};

/// The patterns alone decide whether a load transposes.
struct LoadDataTrait {
    bool transposed = false;
};

using CopyGM2L1Trait = DataCopyTrait;
using CopyL12L0ATrait = LoadDataTrait;
using CopyL12L0BTrait = LoadDataTrait;
using CopyL0C2GMTrait = FixpipeTrait;
using CopyL0C2UBTrait = FixpipeTrait;
using CopyL0C2L1Trait = FixpipeTrait;

using CopyGM2L1TraitDefault = Detail::DefaultTraitOf<DataCopyTrait>;
using CopyGM2UBTraitDefault = CopyGM2L1TraitDefault;
using CopyUB2GMTraitDefault = CopyGM2L1TraitDefault;
using CopyUB2UBTraitDefault = CopyGM2L1TraitDefault;
using CopyUB2L1TraitDefault = CopyGM2L1TraitDefault;
using CopyL12UBTraitDefault = CopyGM2L1TraitDefault;
using CopyL12BTTraitDefault = CopyGM2L1TraitDefault;
using CopyL12FBTraitDefault = CopyGM2L1TraitDefault;
using CopyL12L0ATraitDefault = Detail::DefaultTraitOf<LoadDataTrait>;
using CopyL12L0BTraitDefault = CopyL12L0ATraitDefault;
using CopyL12L0ScaleATraitDefault = CopyL12L0ATraitDefault;
using CopyL12L0ScaleBTraitDefault = CopyL12L0ATraitDefault;
using CopyL0C2GMTraitDefault = Detail::DefaultTraitOf<FixpipeTrait>;
using CopyL0C2UBTraitDefault = CopyL0C2GMTraitDefault;
using CopyL0C2L1TraitDefault = CopyL0C2GMTraitDefault;

namespace Detail {

/// A copy that changes no value.
template <class To, class From>
struct Move {
    using DefaultTrait = DefaultTraitOf<DataCopyTrait>;

    template <class Tp, const Tp&, class Dst, class Src>
    TE_INLINE static void Copy(const Dst& dst, const Src& src)
    {
        constexpr bool FILLS_L1 = Std::is_same_v<From, Location::GM> && Std::is_same_v<To, Location::L1>;
        if constexpr (!CanMove<To, From, Dst, Src>()) {
            return;
        } else if constexpr (Std::is_same_v<To, Location::FIXBUF>) {
            L1ToFixpipeBuffer(dst, src);
        } else if constexpr (FILLS_L1 && (HOLDS_IMAGE<Dst> || HOLDS_IMAGE<Src>)) {
            ImageToL1(dst, src);
        } else if constexpr (FILLS_L1) {
            GmToL1(dst, src);
        } else if constexpr (!ARE_ALIKE<Dst, Src>) {
            TE_REFUSE(Dst, "Unsupported layout pattern: a copy to or from UB takes one matrix pattern on both sides");
        } else if constexpr (Std::is_one_of_v<Location::GM, To, From>) {
            BetweenGmAndUb(dst, src);
        } else if constexpr (ON_2201 && !Std::is_same_v<To, From>) {
            TE_REFUSE(Dst, "dav-2201 has no path between UB and L1: go through GM");
        } else {
            WithinChip(dst, src);
        }
    }
};

template <class To>
struct Load {
    using DefaultTrait = DefaultTraitOf<LoadDataTrait>;

    template <class Tp, const Tp&, class Dst, class Src>
    TE_INLINE static void Copy(const Dst& dst, const Src& src, const LoadDataTrait& /*trait*/ = {})
    {
        if constexpr (CanMove<To, Location::L1, Dst, Src>()) {
            L1ToL0<To>(dst, src);
        }
    }

    template <class Tp, const Tp&, class Dst, class Src, class T>
    TE_INLINE static void Copy(const Dst& dst, const Src& src, const Img2ColParams<T>& window)
    {
        if constexpr (CanMove<To, Location::L1, Dst, Src>()) {
            ImageToL0A(dst, src, window);
        }
    }

    /// Loads from a coordinate of the source.
    template <class Tp, const Tp& TRAIT, class Dst, class Src, class... Position>
    TE_INLINE static void Copy(const Dst& dst, const Src& src, const Coord<Position...>& coord)
    {
        Copy<Tp, TRAIT>(dst, src(coord));
    }
};

template <class To>
struct Output {
    using DefaultTrait = DefaultTraitOf<FixpipeTrait>;
    using Params = FixpipeParams;

    template <class Tp, const Tp& TRAIT, class Dst, class Src>
    TE_INLINE static void Copy(const Dst& dst, const Src& src, const FixpipeParams& params)
    {
        Copy<Tp, TRAIT>(dst, src, NoScale{}, params);
    }

    template <class Tp, const Tp& TRAIT, class Dst, class Src, class Scale>
    TE_INLINE static void Copy(const Dst& dst, const Src& src, const Scale& scale, const FixpipeParams& params)
    {
        constexpr const FixpipeTrait& OUTPUT = TRAIT_AS<FixpipeTrait, TRAIT>;
        FromL0C<To, OUTPUT>(AsResult<OUTPUT.enableChannelSplit>(dst, src), src, scale, params);
    }
};

}  // namespace Detail

struct CopyGM2L1 : Detail::Move<Location::L1, Location::GM> {};
struct CopyGM2UB : Detail::Move<Location::UB, Location::GM> {};
struct CopyUB2GM : Detail::Move<Location::GM, Location::UB> {};
struct CopyUB2UB : Detail::Move<Location::UB, Location::UB> {};
struct CopyUB2L1 : Detail::Move<Location::L1, Location::UB> {};
struct CopyL12UB : Detail::Move<Location::UB, Location::L1> {};
struct CopyL12FB : Detail::Move<Location::FIXBUF, Location::L1> {};
struct CopyL12L0A : Detail::Load<Location::L0A> {};
struct CopyL12L0B : Detail::Load<Location::L0B> {};
struct CopyL12L0ScaleA : Detail::Load<Location::L0ScaleA> {};
struct CopyL12L0ScaleB : Detail::Load<Location::L0ScaleB> {};
struct CopyL0C2GM : Detail::Output<Location::GM> {};
struct CopyL0C2UB : Detail::Output<Location::UB> {};
struct CopyL0C2L1 : Detail::Output<Location::L1> {};

struct CopyL12BT {
    using DefaultTrait = CopyL12BTTraitDefault;

    template <class Tp, const Tp&, class Dst, class Src>
    TE_INLINE static void Copy(const Dst& dst, const Src& src)
    {
        Detail::L1ToBiasTable(dst, src);
    }
};

/// Copies the part of one shape that is at `to` in `dst` and at `from` in `src`.
template <class Traits, class Params, class Dst, class Src, class... To, class... From, class Extents>
TE_INLINE void Copy(const CopyAtom<Traits, Params>& atom, const Dst& dst, const Src& src, const Coord<To...>& to,
                    const Coord<From...>& from, const Extents& shape)
{
    atom.Call(dst.Slice(to, shape), src.Slice(from, shape));
}

template <class Traits, class Params, class Dst, class Src, class Scale, class... To, class... From, class Extents>
TE_INLINE void Copy(const CopyAtom<Traits, Params>& atom, const Dst& dst, const Src& src, const Scale& scale,
                    const Coord<To...>& to, const Coord<From...>& from, const Extents& shape)
{
    atom.Call(dst.Slice(to, shape), src.Slice(from, shape), scale);
}

/// Without an atom, the two memories choose the operation.
template <class Dst, class Src, class... Rest, Std::enable_if_t<IsAttrTensorV<Dst> && IsAttrTensorV<Src>, int> = 0>
TE_INLINE void Copy(const Dst& dst, const Src& src, const Rest&... rest)
{
    using To = GetMemLocation<Dst>;
    using From = GetMemLocation<Src>;
    if constexpr (Std::is_same_v<From, Location::L0C> &&
                  Std::is_one_of_v<To, Location::GM, Location::UB, Location::L1>) {
        Copy(MakeCopy(Detail::Output<To>{}), dst, src, rest...);
    } else if constexpr (Std::is_same_v<From, Location::L1> &&
                         Std::is_one_of_v<To, Location::L0A, Location::L0B, Location::L0ScaleA, Location::L0ScaleB>) {
        Copy(MakeCopy(Detail::Load<To>{}), dst, src, rest...);
    } else if constexpr (Std::is_same_v<From, Location::L1> && Std::is_same_v<To, Location::BIAS>) {
        Copy(MakeCopy(CopyL12BT{}), dst, src, rest...);
    } else if constexpr ((Std::is_same_v<From, Location::L1> && Std::is_one_of_v<To, Location::UB, Location::FIXBUF>) ||
                         (Std::is_same_v<From, Location::GM> && Std::is_one_of_v<To, Location::UB, Location::L1>) ||
                         (Std::is_same_v<From, Location::UB> &&
                          Std::is_one_of_v<To, Location::UB, Location::L1, Location::GM>)) {
        Copy(MakeCopy(Detail::Move<To, From>{}), dst, src, rest...);
    } else {
        TE_REFUSE(Dst, "no path joins these two memories: docs/tensor-api.md lists the routes");
    }
}

}  // namespace AscendC::Te
