// The normalisations against doubles, with the smallest work buffers that the host's functions allow.
#include "sdk/host/tiling/norm.h"

#include "tests/high_level/rows_test.h"

namespace cubelab::test {
namespace {

using namespace AscendC;

constexpr double EPSILON = 0.125;
constexpr LayerNormConfig VARIANCE_WITHOUT_BETA = {true, false, false, false};
constexpr WelfordUpdateConfig KEEPS_REST = true;
constexpr WelfordFinalizeConfig CORRECTED = true;

/// Normalises sets of elements. `at(set, index)` is where one lies.
struct Standardised {
    Standardised(const Numbers& x, int sets, int count, const std::function<int(int, int)>& at) : values(x.size())
    {
        for (int set = 0; set < sets; ++set) {
            double mean = 0, variance = 0;
            for (int index = 0; index < count; ++index) {
                mean += x[at(set, index)] / count;
            }
            for (int index = 0; index < count; ++index) {
                variance += std::pow(x[at(set, index)] - mean, 2) / count;
            }
            for (int index = 0; index < count; ++index) {
                values[at(set, index)] = (x[at(set, index)] - mean) / std::sqrt(variance + EPSILON);
            }
            means.push_back(mean);
            variances.push_back(variance);
            inverses.push_back(1 / std::sqrt(variance + EPSILON));
        }
    }

    Numbers values, means, variances, inverses;
};

class Norm : public OnBothChips {
protected:
    static constexpr int ROWS = 6, H = 131, PADDED = 144, COUNT = ROWS * PADDED;

    static Standardised ByRow(const Numbers& x)
    {
        return {x, ROWS, H, [](int row, int column) { return row * PADDED + column; }};
    }

    /// Without the padding.
    static Numbers Each(const std::function<double(int at, int column)>& value)
    {
        return Tabulate<double>(ROWS * H, [&](int index) { return value(index / H * PADDED + index % H, index % H); });
    }

    Numbers Scaled(const Standardised& rows, double ofBeta = 1) const
    {
        return Each([&](int at, int column) { return rows.values[at] * gamma_[column] + ofBeta * beta_[column]; });
    }

    template <class T, bool REUSES>
    void CheckLayers()
    {
        Forget();
        Numbers added = Random(COUNT);
        const auto src = Put<T>(x_);
        const auto deep = Put<T>(x_);
        const auto sublayer = Put<T>(added);
        const auto gamma = Put<T>(gamma_);
        const auto beta = Put<T>(beta_);
        const auto dst = Room<T>(COUNT);
        const auto mean = Room<T>(ROWS);
        const auto variance = Room<T>(ROWS);
        const auto epsilon = static_cast<T>(0.125F);

        RmsNormTiling rms;
        ASSERT_TRUE(GetRmsNormMaxMinTmpSize(padded_, sizeof(T), most_, least_));
        ASSERT_TRUE(GetRmsNormTilingInfo(padded_, original_, least_, sizeof(T), rms));
        ub_.Run([&] { RmsNorm(dst, src, gamma, Work(least_), epsilon, rms); });
        const Standardised rows = ByRow(x_);
        ExpectNear(dst, Each([&](int at, int column) {
                       const double square = rows.variances[at / PADDED] + std::pow(rows.means[at / PADDED], 2);
                       return x_[at] / std::sqrt(square + EPSILON) * gamma_[column];
                   }),
                   H, PADDED);

        LayerNormTiling layer;
        GetLayerNormMaxMinTmpSize(both_, sizeof(T), REUSES, most_, least_);
        GetLayerNormNDTilingInfo(both_, least_, sizeof(T), REUSES, layer);
        ub_.Run([&] { LayerNorm<T, REUSES>(dst, mean, variance, src, gamma, beta, Work(least_), epsilon, layer); });
        ExpectNear(dst, Scaled(rows), H, PADDED);
        ExpectNear(mean, rows.means);
        ExpectNear(variance, rows.variances);
        EXPECT_EQ(Get(src) != x_, REUSES && !IsWide());

        DeepNormTiling tiling;
        ASSERT_TRUE(GetDeepNormTilingInfo(padded_, original_, 4 * least_, sizeof(T), REUSES, false, tiling));
        ub_.Run([&] {
            DeepNorm<T, REUSES>(dst, mean, variance, deep, sublayer, beta, gamma, Work(4 * least_), T(2.F), epsilon,
                                tiling);
        });
        const Standardised sums = ByRow(Tabulate<double>(COUNT, [&](int at) { return 2 * x_[at] + added[at]; }));
        ExpectNear(dst, Scaled(sums), H, PADDED);
        ExpectNear(variance, sums.variances);
    }

    template <class U, class T>
    void CheckSeparate()
    {
        Forget();
        const auto src = Put<T>(x_);
        const auto gamma = Put<U>(gamma_);
        const auto beta = Put<U>(beta_);
        Standardised rows = ByRow(x_);
        const auto variance = Put<float>(rows.variances);
        const auto dst = Room<T>(COUNT);
        const auto mean = Room<float>(ROWS);
        const auto inverse = Room<float>(ROWS);
        const TensorShape shape({ROWS, PADDED - 1});
        LayerNormSeparateTiling tiling;
        GetLayerNormMaxMinTmpSize(shape, sizeof(T), false, true, false, most_, least_);
        GetLayerNormNDTilingInfo(TensorShape({ROWS, H}), least_, sizeof(T), false, true, tiling);
        ub_.Run(
            [&] { LayerNorm(dst, mean, inverse, src, gamma, beta, 0.125F, Work(least_), {ROWS, H, PADDED}, tiling); });
        ExpectNear(dst, Scaled(rows), H, PADDED);
        ExpectNear(mean, rows.means);
        ExpectNear(inverse, rows.inverses);
        const std::string report = ub_.Try([&] {
            LayerNorm<U, T, false, VARIANCE_WITHOUT_BETA>(dst, mean, inverse, src, gamma, {}, 0.125F, Work(least_),
                                                          {ROWS, H, PADDED}, tiling);
        });
        EXPECT_EQ(report.empty(), IsWide()) << report;
        if (IsWide()) {
            ExpectNear(dst, Scaled(rows, 0), H, PADDED);
            ExpectNear(inverse, rows.variances);
        }
        GetNormalizeMaxMinTmpSize(shape, sizeof(U), sizeof(T), false, true, false, most_, least_);
        ub_.Run([&] {
            Normalize<U, T, false, NLCFG_NOGAMMA>(dst, inverse, mean, variance, src, {}, beta, Work(least_), 0.125F,
                                                  {ROWS, H, PADDED});
        });
        ExpectNear(dst, Each([&](int at, int column) { return rows.values[at] + beta_[column]; }), H, PADDED);
        ExpectNear(inverse, rows.inverses);
    }

    template <class T, bool REUSES>
    void CheckGradients()
    {
        Forget();
        Numbers dy = Random(COUNT);
        const auto src = Put<T>(x_);
        const auto gradient = Put<T>(dy);
        const auto gamma = Put<T>(gamma_);
        Standardised rows = ByRow(x_);
        const auto mean = Put<T>(rows.means);
        const auto variance = Put<T>(rows.variances);
        const auto dx = Room<T>(COUNT);
        const auto normalized = Room<T>(COUNT);
        LayerNormGradTiling tiling;
        GetLayerNormGradNDTilingInfo(both_, 6000, sizeof(T), REUSES, tiling);
        ub_.Run([&] {
            LayerNormGrad<T, REUSES>(dx, normalized, gradient, src, variance, mean, gamma, Work(6000), T(0.125F),
                                     tiling);
        });
        ExpectNear(normalized, Each([&](int at, int) { return rows.values[at]; }), H, PADDED);
        // The textbook form, which the card's is not.
        ExpectNear(dx, Each([&](int at, int column) {
                       double along = 0;
                       for (int other = 0; other < H; ++other) {
                           along += dy[at - column + other] * gamma_[other] *
                                    (1 + rows.values[at] * rows.values[at - column + other]);
                       }
                       return (dy[at] * gamma_[column] - along / H) * rows.inverses[at / PADDED];
                   }),
                   H, PADDED);

        const Numbers factors = Get(normalized);
        const auto dBeta = Room<T>(PADDED);
        LayerNormGradBetaTiling sums;
        GetLayerNormGradBetaMaxMinTmpSize(both_, sizeof(T), REUSES, most_, least_);
        GetLayerNormGradBetaNDTilingInfo(both_, least_, sizeof(T), REUSES, sums);
        ub_.Run([&] { LayerNormGradBeta<T, REUSES>(gamma, dBeta, normalized, gradient, Work(least_), sums); });
        Numbers ofGamma(H), ofBeta(H);
        for (int at = 0; at < COUNT; at += at % PADDED == H - 1 ? PADDED - H + 1 : 1) {
            ofGamma[at % PADDED] += dy[at] * factors[at];
            ofBeta[at % PADDED] += dy[at];
        }
        ExpectNear(gamma, ofGamma);
        ExpectNear(dBeta, ofBeta);
    }

    template <class T>
    void CheckBatchAndGroups()
    {
        Forget();
        const auto src = Put<T>(x_);
        const auto gamma = Put<T>(gamma_);
        const auto beta = Put<T>(beta_);
        const auto dst = Room<T>(COUNT);
        const auto mean = Room<T>(PADDED);
        const auto variance = Room<T>(PADDED);
        const TensorShape batch({ROWS, 9, 16});
        BatchNormTiling tiling;
        ASSERT_TRUE(GetBatchNormMaxMinTmpSize(batch, batch, sizeof(T), false, most_, least_));
        ASSERT_TRUE(GetBatchNormNDTilingInfo(batch, batch, least_, sizeof(T), false, tiling));
        ub_.Run([&] { BatchNorm(dst, mean, variance, src, gamma, beta, Work(least_), T(0.125F), tiling); });
        const Standardised columns(x_, PADDED, ROWS, [](int column, int row) { return row * PADDED + column; });
        ExpectNear(dst, Tabulate<double>(COUNT, [&](int at) {
                       return columns.values[at] * gamma_[at / PADDED] + beta_[at / PADDED];
                   }));
        ExpectNear(mean, columns.means);
        ExpectNear(variance, columns.variances);

        // Two samples of nine channels in three groups. A channel has 45 elements, padded to 48.
        const TensorShape image({2, 9, 5, 9});
        const Standardised groups(x_, 6, 135,
                                  [](int group, int index) { return (group * 3 + index / 45) * 48 + index % 45; });
        GetGroupNormMaxMinTmpSize(image, sizeof(T), false, 3, most_, least_);
        for (const uint32_t bytes : {least_, 2 * least_, most_}) {
            GroupNormTiling split;
            GetGroupNormNDTilingInfo(image, bytes, sizeof(T), false, 3, split);
            ub_.Run([&] { GroupNorm(dst, mean, variance, src, gamma, beta, Work(bytes), T(0.125F), split); });
            ExpectNear(dst,
                       Tabulate<double>(18 * 45,
                                        [&](int index) {
                                            return groups.values[index / 45 * 48 + index % 45] *
                                                       gamma_[index / 45 % 9] +
                                                   beta_[index / 45 % 9];
                                        }),
                       45, 48);
            ExpectNear(mean, groups.means);
            ExpectNear(variance, groups.variances);
        }
    }

    Numbers x_ = Random(COUNT, -1, 3);
    Numbers gamma_ = Random(PADDED, -1, 1);
    Numbers beta_ = Random(PADDED);
    TensorShape padded_{{2, 3, PADDED}};
    TensorShape original_{{2, 3, H}};
    TensorShape both_{{2, 3, PADDED, H}};
    uint32_t most_ = 0;
    uint32_t least_ = 0;
};

TEST_P(Norm, LayerRmsAndDeep)
{
    CheckLayers<float, false>();
    CheckLayers<float, true>();
    CheckLayers<half, false>();
}

TEST_P(Norm, LayerNormWithTheInverseDeviationAndNormalize)
{
    CheckSeparate<float, float>();
    CheckSeparate<float, half>();
    CheckSeparate<half, half>();
}

TEST_P(Norm, Gradients)
{
    CheckGradients<float, false>();
    CheckGradients<float, true>();
    floor_ = 3;  // the mean and the variance are rounded to halves
    CheckGradients<half, false>();
}

TEST_P(Norm, BatchAndGroup)
{
    CheckBatchAndGroups<float>();
    CheckBatchAndGroups<half>();
}

TEST_P(Norm, WelfordGivesTheMomentsOfARowInParts)
{
    Numbers zeros(PADDED);
    Numbers counts = Tabulate<double>(PADDED, [](int lane) { return lane < 21 ? 6 : 5; });
    const auto src = Put<half>(x_);
    const auto weights = Put<int32_t>(counts);
    const auto means = Put<float>(zeros);
    const auto squares = Put<float>(zeros);
    const auto lastMeans = Room<float>(PADDED);
    const auto lastSquares = Room<float>(PADDED);
    const auto mean = Room<float>(8);
    const auto variance = Room<float>(8);
    GetWelfordUpdateMaxMinTmpSize(TensorShape({1, PADDED}), 2, 4, false, true, most_, least_);
    ub_.Run([&] {
        for (int part = 0; part < 5; ++part) {
            WelfordUpdate(means, squares, means, squares, src[part * PADDED], Work(least_),
                          {1, PADDED, PADDED, 1.F / static_cast<float>(part + 1)});
        }
        WelfordUpdate<half, float, false, KEEPS_REST>(lastMeans, lastSquares, means, squares, src[5 * PADDED],
                                                      Work(least_), {1, PADDED, 21, 1.F / 6});
    });
    GetWelfordFinalizeMaxMinTmpSize(TensorShape({PADDED}), 4, false, most_, least_);
    const auto check = [&](int count, double correction, const std::function<void()>& finalize) {
        ub_.Run(finalize);
        const Standardised row(x_, 1, count, [](int, int index) { return index; });
        ExpectNear(mean, row.means);
        ExpectNear(variance, {row.variances[0] * correction});
    };
    const WelfordFinalizePara even = {5, PADDED, 5, PADDED, 0, 0, 1.F / PADDED, 1.F / 720, 1.F / 719};
    const WelfordFinalizePara ragged = {6, PADDED, 6, 21, 5, PADDED - 21, 1.F / PADDED, 1.F / 741};
    check(720, 1, [&] { WelfordFinalize(mean, variance, means, squares, Work(least_), even); });
    check(741, 1, [&] { WelfordFinalize(mean, variance, lastMeans, lastSquares, Work(least_), ragged); });
    check(741, 1, [&] { WelfordFinalize(mean, variance, lastMeans, lastSquares, weights, Work(least_), ragged); });
    if (IsWide()) {
        check(720, 720.0 / 719,
              [&] { WelfordFinalize<false, CORRECTED>(mean, variance, means, squares, Work(least_), even); });
    }
}

TEST_P(Norm, ReportsAnEmptyTilingAndABufferSmallerThanTheTilings)
{
    const auto x = Put<float>(x_);
    optiling::RmsNormTiling twin;
    EXPECT_FALSE(GetRmsNormTilingInfo(padded_, original_, 600, 4, twin));
    EXPECT_FALSE(GetRmsNormTilingInfo(original_, original_, 4000, 4, twin));
    RmsNormTiling tiling;
    const auto run = [&](uint32_t bytes) {
        return ub_.Try([&] { RmsNorm(x, x, At<float>(8192), Work(bytes), 1.F, tiling); });
    };
    EXPECT_THAT(run(4000), Says("error: RmsNorm", "empty tiling", "GetRmsNormTilingInfo"));
    ASSERT_TRUE(GetRmsNormTilingInfo(padded_, original_, 2400, 4, twin));
    twin.SaveToBuffer(&tiling, sizeof tiling);
    EXPECT_EQ(run(2336), "");
    EXPECT_EQ(run(2304).find("at least 2336 bytes") == std::string::npos, IsWide());
}

// Worked out by hand from the documented layouts of the buffers.
TEST_P(Norm, TheHostGivesTheVendorsNumbers)
{
    const auto sizes = [&] { return std::pair<int, int>(most_ / 4, least_ / 4); };
    GetLayerNormMaxMinTmpSize(both_, 2, false, most_, least_);
    EXPECT_EQ(sizes(), std::pair(3 * COUNT + 16, 3 * PADDED + 16));
    GetLayerNormMaxMinTmpSize(TensorShape({ROWS, H}), 4, false, true, false, most_, least_);
    EXPECT_EQ(sizes(), IsWide() ? std::pair(134, 134) : std::pair(18 * 136 + 8, 2 * 136 + 8));
    GetLayerNormGradMaxMinTmpSize(both_, 4, false, most_, least_);
    EXPECT_EQ(sizes(), IsWide() ? std::pair(288, 288) : std::pair(6 * PADDED * PADDED, 6 * COUNT));
    GetWelfordFinalizeMaxMinTmpSize(TensorShape({200}), 4, false, most_, least_);
    EXPECT_EQ(sizes(), IsWide() ? std::pair(328, 328) : std::pair(528, 256));
    optiling::LayerNormTiling twin;
    GetLayerNormNDTilingInfo(both_, 4 * (16 + 3 * 4 * PADDED), 2, false, twin);
    EXPECT_EQ(twin.get_thirdTmpStartPos(), 16U + 8 * PADDED);
    EXPECT_EQ(twin.get_inputTailSize(), 2U * PADDED);
    EXPECT_EQ(twin.get_meanVarTailPos(), 4U);
}

CUBELAB_ON_BOTH_CHIPS(Norm);

}  // namespace
}  // namespace cubelab::test
