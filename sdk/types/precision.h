// A call may choose among the card's approximations. Here the choice decides only what becomes of subnormal numbers.
#pragma once

#include <type_traits>

#define CUBELAB_ALGORITHMS(Name, ...)              \
    enum class Name##Algo{INTRINSIC, __VA_ARGS__}; \
    struct Name##Config {                          \
        Name##Algo algo = Name##Algo::INTRINSIC;   \
    }

namespace AscendC {

CUBELAB_ALGORITHMS(Exp, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE);
CUBELAB_ALGORITHMS(Ln, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE);
CUBELAB_ALGORITHMS(Log, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE);
CUBELAB_ALGORITHMS(Log2, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE);
CUBELAB_ALGORITHMS(Log10, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE);
CUBELAB_ALGORITHMS(Reciprocal, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE);
CUBELAB_ALGORITHMS(Sqrt, FAST_INVERSE, PRECISION_1ULP_FTZ_TRUE, PRECISION_0ULP_FTZ_FALSE, PRECISION_1ULP_FTZ_FALSE);
CUBELAB_ALGORITHMS(Rsqrt, FAST_INVERSE, PRECISION_1ULP_FTZ_TRUE, PRECISION_0ULP_FTZ_FALSE, PRECISION_1ULP_FTZ_FALSE);
CUBELAB_ALGORITHMS(Div, DIFF_COMPENSATION, PRECISION_1ULP_FTZ_TRUE, PRECISION_0ULP_FTZ_TRUE, PRECISION_0ULP_FTZ_FALSE,
                   PRECISION_1ULP_FTZ_FALSE);

}  // namespace AscendC

#undef CUBELAB_ALGORITHMS

namespace cubelab::sdk::vector {

template <class Algorithm>
constexpr bool KeepsSubnormals(Algorithm algo)
{
    if constexpr (std::is_same_v<Algorithm, AscendC::DivAlgo>) {
        return algo >= Algorithm::PRECISION_0ULP_FTZ_FALSE;
    } else {
        return algo != Algorithm::INTRINSIC && algo != Algorithm::PRECISION_1ULP_FTZ_TRUE;
    }
}

}  // namespace cubelab::sdk::vector
