// `dst = a + b` and its like, which work on the whole of `dst`.
#pragma once

#include "sdk/ascendc/vector/arithmetic.h"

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
