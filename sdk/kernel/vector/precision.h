// The card lets a call choose among approximations. Here every choice gives the same, most precise, result.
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
