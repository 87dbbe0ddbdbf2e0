// The reductions of a matrix, with the work buffers that the host's functions ask for, and the steps under them.
#include "sdk/host/tiling/reduce.h"

#include <numeric>

#include "sdk/high_level/sequence.h"
#include "tests/high_level/rows_test.h"

namespace cubelab::test {
namespace {

using namespace AscendC;
using Pattern::Reduce::AR;
using Pattern::Reduce::RA;

template <class T>
using Front = void (*)(const LocalTensor<T>&, const LocalTensor<T>&, const LocalTensor<uint8_t>&, const uint32_t*,
                       bool);
using Sizer = decltype(&GetReduceSumMaxMinTmpSize);
using Combine = double (*)(double, double);

double Plus(double a, double b) { return a + b; }
double Times(double a, double b) { return a * b; }
double Larger(double a, double b) { return std::max(a, b); }
double Smaller(double a, double b) { return std::min(a, b); }

#define FORMS(Name, T) {Name<T, AR>, Name<T, RA>, Name<T, AR, true>, Name<T, RA, true>}, Get##Name##MaxMinTmpSize

class Reductions : public OnBothChips {
protected:
    template <class T>
    void Check(const std::array<Front<T>, 4>& fronts, Sizer sizer, TensorDataType type, Combine combine, double low,
               double high, bool isMean = false)
    {
        // On dav-3510 the rows are packed, and those of Prod, Any and All are whole blocks.
        const bool needsBlocks = IsWide() && (combine == Times || high < 2);
        for (const auto& [rows, length] : {std::pair{1U, 1U}, {5U, 7U}, {8U, 64U}, {3U, 65U}, {1U, 256U}, {6U, 300U}}) {
            const uint32_t columns = needsBlocks ? RoundUp(length, 32 / sizeof(T)) : length;
            const uint32_t pitch = IsWide() ? columns : RoundUp(columns, 32 / sizeof(T));
            for (int form = 0; form < 4; ++form) {
                SCOPED_TRACE(testing::Message() << rows << " x " << columns << ", form " << form);
                Forget();
                const bool isLast = form % 2 == 0;
                Numbers x = Random(rows * pitch, low, high);
                for (double& value : x) {
                    value = combine == Times ? value : std::floor(value);
                }
                const auto src = Put<T>(x);
                const auto dst = Room<T>(isLast ? rows : columns);
                uint32_t most = 0, least = 0;
                sizer(TensorShape({rows, columns}), type, isLast ? ReducePattern::AR : ReducePattern::RA, true,
                      form >= 2, most, least);
                const uint32_t shape[] = {rows, columns};
                ub_.Run([&] { fronts[form](dst, src, Work(least), shape, true); });
                ExpectNear(dst, Tabulate<double>(dst.GetSize(), [&](uint32_t kept) {
                               const uint32_t count = isLast ? columns : rows;
                               double total = x[isLast ? kept * pitch : kept];
                               for (uint32_t index = 1; index < count; ++index) {
                                   total = combine(total, x[isLast ? kept * pitch + index : index * pitch + kept]);
                               }
                               return isMean ? total / count : total;
                           }));
                EXPECT_TRUE(form >= 2 || Get(src) == x);
            }
        }
    }
};

TEST_P(Reductions, AlongEitherAxis)
{
    Check<float>(FORMS(ReduceSum, float), ge::DT_FLOAT, Plus, -99, 99);
    Check<float>(FORMS(ReduceMean, float), ge::DT_FLOAT, Plus, -99, 99, true);
    Check<float>(FORMS(ReduceProd, float), ge::DT_FLOAT, Times, 0.9, 1.1);
    Check<float>(FORMS(ReduceMax, float), ge::DT_FLOAT, Larger, -999, 2);
    Check<half>(FORMS(ReduceMin, half), ge::DT_FLOAT16, Smaller, 1, 499);
    Check<uint8_t>(FORMS(ReduceAny, uint8_t), ge::DT_UINT8, Larger, 0, 1.01);
    Check<float>(FORMS(ReduceAll, float), ge::DT_FLOAT, Smaller, 0.99, 1.99);
    if (IsWide()) {
        Check<int8_t>(FORMS(ReduceMin, int8_t), ge::DT_INT8, Smaller, -128, 127);
        Check<bfloat16_t>(FORMS(ReduceMax, bfloat16_t), ge::DT_BF16, Larger, -200, 200);
    }
}

TEST_P(Reductions, SumsOfLongIntegersAreExactOnDav3510)
{
    constexpr int64_t LARGE = (int64_t{1} << 55) + 1;
    ub_.Put(0, std::vector<int64_t>(140, LARGE));
    const uint32_t shape[] = {2, 70};
    const std::string report =
        ub_.Try([&] { ReduceSum<int64_t, AR>(At<int64_t>(2048), At<int64_t>(0), Work(512), shape, true); });
    EXPECT_EQ(report.empty(), IsWide()) << report;
    EXPECT_TRUE(!IsWide() || ub_.Get<int64_t>(2048, 2) == std::vector(2, 70 * LARGE));
}

TEST_P(Reductions, SumAndMeanOfPaddedRows)
{
    for (const uint32_t n : {3U, 128U, 1001U}) {
        Forget();
        const uint32_t inner = RoundUp(n, 16);
        Numbers x = Random(2 * inner, 0, 3);
        const auto halves = Put<half>(x);
        const auto floats = Put<float>(x);
        const auto sums = Room<float>(2);
        const auto means = Room<float>(2);
        const auto halfMeans = Room<half>(2);
        std::array<uint32_t, 3> bytes = {};
        GetSumMaxMinTmpSize(n, 4, false, bytes[0], bytes[0]);
        GetMeanMaxMinTmpSize(n, 4, 4, false, bytes[1], bytes[1]);
        GetMeanMaxMinTmpSize(n, 2, 4, false, bytes[2], bytes[2]);
        ub_.Run([&] {
            Sum(sums, floats, Work(bytes[0]), {2, inner, n});
            Mean(means, floats, Work(bytes[1]), {2, inner, n});
            Mean<half, float>(halfMeans, halves, Work(bytes[2]), {2, inner, n});
        });
        const Numbers exact = {std::accumulate(&x[0], &x[0] + n, 0.0), std::accumulate(&x[inner], &x[inner] + n, 0.0)};
        ExpectNear(sums, exact);
        ExpectNear(means, {exact[0] / n, exact[1] / n});
        ExpectNear(halfMeans, {exact[0] / n, exact[1] / n});
    }
}

// 2048 + 1 is 2048 in half, so only a tree of neighbours keeps the ones that lie together, and loses the one alone.
TEST_P(Reductions, SumOfHalvesIsATree)
{
    Numbers x(400);
    x[0] = 2048;
    x[1] = x[2] = x[3] = x[256] = x[384] = 1;
    const auto src = Put<half>(x);
    const auto sum = Room<half>(1);
    ub_.Run([&] { Sum(sum, src, Work(32), {1, 400, 400}); });
    EXPECT_EQ(Get(sum), Numbers{2052});
}

TEST_P(Reductions, XorSumSaturates)
{
    Numbers a = Tabulate<double>(300, [](int at) { return at - 20; });
    Numbers b(300, 5);
    const auto left = Put<int16_t>(a);
    const auto right = Put<int16_t>(b);
    const auto some = Room<int16_t>(1);
    const auto all = Room<int16_t>(1);
    uint32_t bytes = 0;
    GetReduceXorSumMaxMinTmpSize(TensorShape({300}), 2, true, bytes, bytes);
    EXPECT_EQ(bytes, 1200U);
    ub_.Run([&] {
        ReduceXorSum(some, left, right, Work(768), 101);
        ReduceXorSum<int16_t, true>(all, left, right, Work(bytes), 300);
    });
    int exact = 0;
    for (int at = 0; at < 101; ++at) {
        exact += (at - 20) ^ 5;
    }
    EXPECT_EQ(Get(some)[0], exact);
    EXPECT_EQ(Get(all)[0], 32767);
}

TEST_P(Reductions, ASmallBufferIsReported)
{
    const uint32_t shape[] = {6, 300};
    uint32_t most = 0, least = 0;
    GetReduceSumMaxMinTmpSize(TensorShape({6, 300}), ge::DT_FLOAT, ReducePattern::RA, true, false, most, least);
    EXPECT_EQ(least, 4U * 304 * 4);
    const auto run = [&](uint32_t bytes) {
        return ub_.Try([&] { ReduceSum<float, RA>(At<float>(8192), At<float>(0), Work(bytes), shape, true); });
    };
    EXPECT_EQ(run(least), "");
    EXPECT_THAT(run(least - 32), Says(IsWide() ? "warning: ReduceSum" : "error: ReduceSum", "4864 bytes"));
}

TEST_P(Reductions, ASequenceComputesMovesAndReducesMatrices)
{
    using namespace sdk::high_level;
    Numbers x = Random(3 * 160);
    const Matrix halves = {Put<half>(x).Operand(), 3, 150, 160};
    const auto floats = Room<float>(3 * 150);
    const auto extremes = Room<float>(6);
    ub_.Run([&] {
        const Sequence call({"Steps", nullptr});
        const Matrix rows = {floats.Operand(), 3, 150};
        const Matrix results = {extremes.Operand(), 3, 2};
        call.Move(rows, halves);
        call.ReduceRows(isa::ReduceOp::Min, results, rows, Work(768).Operand());
        call.Compute(isa::VectorRow::Sub, rows, rows, results.FirstColumnForAll());
        call.Compute(isa::VectorRow::Sub, rows, 10.0, rows);
        call.ReduceRows(isa::ReduceOp::Max, results.Columns(1, 1), rows.Columns(0, 70), Work(768).Operand());
    });
    const auto least = [&](size_t row, size_t count) {
        return std::ranges::min(std::span(x).subspan(row * 160, count));
    };
    ExpectNear(floats,
               Tabulate<double>(450, [&](int at) { return 10 - x[at / 150 * 160 + at % 150] + least(at / 150, 150); }));
    ExpectNear(extremes, Tabulate<double>(6, [&](int at) {
                   return least(at / 2, 150) + (at % 2 == 0 ? 0 : 10 - least(at / 2, 70));
               }));
}

// The first of equals wins, a masked lane never does, +0 is more than -0, and NaN beats all.
TEST_P(Reductions, ExtremesOfARepeatKeepTheirOrder)
{
    std::vector<float> x(256, -INFINITY);
    x[70] = x[140] = -0.F;
    x[80] = x[90] = 0.F;
    x[200] = INFINITY;
    x[210] = -NAN;
    x[220] = NAN;
    ub_.Put(0, x);
    ub_.Run([] {
        const uint64_t mask[] = {~uint64_t{7}, 0};
        WholeReduceMax(At<float>(1024), At<float>(0), mask, 4, 1, 1, 8, ReduceOrder::ORDER_ONLY_INDEX);
        WholeReduceMin(At<float>(1056), At<float>(0), mask, 4, 1, 1, 8, ReduceOrder::ORDER_ONLY_INDEX);
    });
    EXPECT_THAT(ub_.Get<uint32_t>(1024, 4), testing::ElementsAre(3, 16, 12, 18));
    EXPECT_THAT(ub_.Get<uint32_t>(1056, 4), testing::ElementsAre(3, 3, 3, 18));
}

CUBELAB_ON_BOTH_CHIPS(Reductions);

}  // namespace
}  // namespace cubelab::test
