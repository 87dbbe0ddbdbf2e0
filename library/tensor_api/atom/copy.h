// A copy atom joins an operation, its compile-time trait and its run-time parameters.
//
// An operation is a type with `template <class Tp, const Tp& TRAIT, ...> static void Copy(dst, src, ...)`. A trait is
// a type with a constant `value`. A program adds its own operation by specialising CopyTraits.
#pragma once

#include "tensor_api/memory/tensor.h"

namespace AscendC::Te {

template <class Operation, class... Traits>
struct CopyTraits;

template <class Operation, class Trait, class OperationWith, class TraitWith>
struct CopyTraits<Operation, Trait, OperationWith, TraitWith> {
    using OperationType = OperationWith;
    using TraitType = Std::remove_cv_t<decltype(TraitWith::value)>;
    using TraitHolder = TraitWith;
};

template <class Operation, class Trait>
struct CopyTraits<Operation, Trait> : CopyTraits<Operation, Trait, Operation, Trait> {};

template <class Operation>
struct CopyTraits<Operation> : CopyTraits<Operation, typename Operation::DefaultTrait> {};

namespace Detail {

template <class Trait>
struct DefaultTraitOf {
    using TraitType = Trait;
    static constexpr const TraitType value = {};
};

/// A trait in either spelling, as the routes read it.
template <class Wanted, const auto& TRAIT>
inline constexpr Wanted TRAIT_AS = TRAIT;

struct NoParams {};

/// The parameters that an operation always takes.
template <class Operation, class = void>
struct ParamsOf {
    using type = NoParams;
};
template <class Operation>
struct ParamsOf<Operation, decltype(void(sizeof(typename Operation::Params)))> {
    using type = typename Operation::Params;
};

}  // namespace Detail

template <class Traits, class Params = typename Detail::ParamsOf<typename Traits::OperationType>::type>
struct CopyAtom {
    Params params = {};

    template <class Given>
    TE_INLINE constexpr CopyAtom<Traits, Given> with(const Given& given) const
    {
        return {given};
    }

    /// The operation gets the atom's parameters last, unless the call brings its own.
    template <class Tp = typename Traits::TraitType, const Tp& TRAIT = Traits::TraitHolder::value, class... Operands>
    TE_INLINE void Call(const Operands&... operands) const
    {
        using Operation = typename Traits::OperationType;
        if constexpr (Std::is_one_of_v<Params, Detail::NoParams, Operands...>) {
            Operation::template Copy<Tp, TRAIT>(operands...);
        } else {
            Operation::template Copy<Tp, TRAIT>(operands..., params);
        }
    }
};

template <class Operation, class... Trait>
TE_INLINE constexpr CopyAtom<CopyTraits<Operation, Trait...>> MakeCopy(const Operation& /*operation*/,
                                                                       const Trait&... /*trait*/)
{
    return {};
}

/// Copy(atom, dst, src), and from L0C also Copy(atom, dst, src, scale). It moves what both tensors cover.
template <class Traits, class Params, class... Operands>
TE_INLINE void Copy(const CopyAtom<Traits, Params>& atom, const Operands&... operands)
{
    atom.Call(operands...);
}

template <class Tp, const Tp& TRAIT, class Traits, class Params, class... Operands>
TE_INLINE void Copy(const CopyAtom<Traits, Params>& atom, const Operands&... operands)
{
    atom.template Call<Tp, TRAIT>(operands...);
}

}  // namespace AscendC::Te
