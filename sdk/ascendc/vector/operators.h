// `dst = a + b` and its like, which work on the whole of `dst`.
#pragma once

#include "sdk/ascendc/vector/arithmetic.h"
#include "sdk/ascendc/vector/compare.h"

#define CUBELAB_TENSOR_OPERATOR(symbol, Name)                                                          \
    namespace cubelab::sdk {                                                                           \
    template <class T>                                                                                 \
    struct Name##Expression {                                                                          \
        using Result = AscendC::LocalTensor<T>;                                                        \
        const Result &a, &b;                                                                           \
        CUBELAB_API void StoreTo(const Result& dst) const { AscendC::Name(dst, a, b, dst.GetSize()); } \
    };                                                                                                 \
    }                                                                                                  \
    namespace AscendC {                                                                                \
    template <class T>                                                                                 \
    CUBELAB_API auto operator symbol(const LocalTensor<T>& a, const LocalTensor<T>& b)                 \
    {                                                                                                  \
        return cubelab::sdk::Name##Expression<T>{a, b};                                                \
    }                                                                                                  \
    }

CUBELAB_TENSOR_OPERATOR(+, Add)
CUBELAB_TENSOR_OPERATOR(-, Sub)
CUBELAB_TENSOR_OPERATOR(*, Mul)
CUBELAB_TENSOR_OPERATOR(/, Div)
CUBELAB_TENSOR_OPERATOR(&, And)
CUBELAB_TENSOR_OPERATOR(|, Or)

#undef CUBELAB_TENSOR_OPERATOR

namespace cubelab::sdk {

/// `bits = a < b` and its like work on the whole of `a`.
template <class T>
struct Comparison {
    using Result = void;
    const AscendC::LocalTensor<T>&a, &b;
    AscendC::CMPMODE mode;

    template <class U>
    CUBELAB_API void StoreTo(const AscendC::LocalTensor<U>& dst) const
    {
        AscendC::Compare(dst, a, b, mode, a.GetSize());
    }
};

}  // namespace cubelab::sdk

#define CUBELAB_TENSOR_OPERATOR(symbol, MODE)                                                                 \
    template <class T>                                                                                        \
    CUBELAB_API cubelab::sdk::Comparison<T> operator symbol(const LocalTensor<T>& a, const LocalTensor<T>& b) \
    {                                                                                                         \
        return {a, b, CMPMODE::MODE};                                                                         \
    }

namespace AscendC {
CUBELAB_TENSOR_OPERATOR(<, LT)
CUBELAB_TENSOR_OPERATOR(>, GT)
CUBELAB_TENSOR_OPERATOR(<=, LE)
CUBELAB_TENSOR_OPERATOR(>=, GE)
CUBELAB_TENSOR_OPERATOR(==, EQ)
CUBELAB_TENSOR_OPERATOR(!=, NE)
}  // namespace AscendC

#undef CUBELAB_TENSOR_OPERATOR
