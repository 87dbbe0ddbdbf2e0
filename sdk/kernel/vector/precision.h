// A call may choose among the card's approximations. Here the choice decides only what becomes of subnormal numbers.
#pragma once

namespace AscendC {

enum class ExpAlgo { INTRINSIC, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE };
enum class SqrtAlgo {
    INTRINSIC,
    FAST_INVERSE,
    PRECISION_1ULP_FTZ_TRUE,
    PRECISION_0ULP_FTZ_FALSE,
    PRECISION_1ULP_FTZ_FALSE
};
enum class DivAlgo {
    INTRINSIC,
    DIFF_COMPENSATION,
    PRECISION_1ULP_FTZ_TRUE,
    PRECISION_0ULP_FTZ_TRUE,
    PRECISION_0ULP_FTZ_FALSE,
    PRECISION_1ULP_FTZ_FALSE
};
using LnAlgo = ExpAlgo;
using LogAlgo = ExpAlgo;
using Log2Algo = ExpAlgo;
using Log10Algo = ExpAlgo;
using ReciprocalAlgo = ExpAlgo;
using RsqrtAlgo = SqrtAlgo;

template <class Algorithm>
struct PrecisionConfig {
    Algorithm algo = Algorithm::INTRINSIC;
};
using ExpConfig = PrecisionConfig<ExpAlgo>;
using LnConfig = PrecisionConfig<LnAlgo>;
using ReciprocalConfig = PrecisionConfig<ReciprocalAlgo>;
using DivConfig = PrecisionConfig<DivAlgo>;
using SqrtConfig = PrecisionConfig<SqrtAlgo>;
using RsqrtConfig = PrecisionConfig<RsqrtAlgo>;

}  // namespace AscendC

namespace cubelab::sdk::vector {

constexpr bool KeepsSubnormals(AscendC::ExpAlgo algo) { return algo == AscendC::ExpAlgo::PRECISION_1ULP_FTZ_FALSE; }
constexpr bool KeepsSubnormals(AscendC::DivAlgo algo) { return algo >= AscendC::DivAlgo::PRECISION_0ULP_FTZ_FALSE; }

constexpr bool KeepsSubnormals(AscendC::SqrtAlgo algo)
{
    return algo != AscendC::SqrtAlgo::INTRINSIC && algo != AscendC::SqrtAlgo::PRECISION_1ULP_FTZ_TRUE;
}

}  // namespace cubelab::sdk::vector
