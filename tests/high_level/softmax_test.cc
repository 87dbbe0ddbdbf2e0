// The SoftMax family against doubles, with the smallest work buffers that the host's functions allow.
#include "sdk/host/tiling/softmax.h"

#include <numeric>

#include "acl/acl.h"
#include "tests/high_level/rows_test.h"

namespace cubelab::test {
namespace {

using namespace AscendC;

constexpr SoftmaxConfig PACKED = {false, 0, 0, SoftmaxMode::SOFTMAX_OUTPUT_WITHOUT_BRC};

/// exp(x - maximum) of each row, where the maximum is at least `floors`.
struct Powers {
    Powers(const Numbers& x, const SoftMaxShapeInfo& shape, const Numbers& floors = {}) : columns(shape.oriSrcK)
    {
        for (size_t row = 0; row < shape.oriSrcM; ++row) {
            const auto own = std::span(x).subspan(row * shape.srcK, columns);
            ownMaxima.push_back(std::ranges::max(own));
            maxima.push_back(std::max(ownMaxima[row], floors.empty() ? -INFINITY : floors[row]));
            sums.push_back(0);
            for (const double value : own) {
                sums[row] += values.emplace_back(std::exp(value - maxima[row]));
            }
        }
    }

    Numbers Shares() const
    {
        return Tabulate<double>(values.size(), [&](int index) { return values[index] / sums[index / columns]; });
    }

    size_t columns;
    Numbers values, ownMaxima, maxima, sums;
};

Numbers InNz(const Numbers& rows, size_t columns)
{
    const size_t strip = rows.size() / columns * 16;
    return Tabulate<double>(rows.size(),
                            [&](int at) { return rows[at % strip / 16 * columns + at / strip * 16 + at % 16]; });
}

class Softmax : public OnBothChips {
protected:
    Softmax() { floor_ = 0.05; }

    template <class T, class U>
    void CheckPlain(const SoftMaxShapeInfo& shape)
    {
        Forget();
        Numbers x = Random(shape.srcM * shape.srcK);
        const auto src = Put<T>(x);
        const auto dst = Room<T>(x.size());
        const auto again = Room<T>(x.size());
        constexpr int BLOCK = 32 / sizeof(U);
        const auto sum = Room<U>(shape.srcM * BLOCK);
        const auto maximum = Room<U>(shape.srcM * BLOCK);
        const TensorShape host({shape.srcM, shape.srcK});
        const auto work = Work(GetSoftMaxMinTmpSize(host, sizeof(T), false));
        SoftMaxTiling tiling;
        SoftMaxTilingFunc(host, sizeof(T), work.GetSize(), tiling);
        ub_.Run([&] {
            SoftMax<T>(dst, sum, maximum, src, work, tiling, shape);
            SimpleSoftMax<T>(again, sum, maximum, src, work, tiling, shape);
            SoftMax(src, src, work, {}, shape);
        });
        const Powers powers(x, shape);
        for (const auto& result : {dst, again, src}) {
            ExpectNear(result, powers.Shares(), shape.oriSrcK, shape.srcK);
        }
        ExpectNear(sum, Repeated(powers.sums, BLOCK));
        ExpectNear(maximum, Repeated(powers.maxima, BLOCK));
    }

    /// In place, as attention kernels call it. `call` is given the source, the sum, the maximum and the scale.
    template <class T, class U, class Call>
    void CheckUpdate(const SoftMaxShapeInfo& shape, size_t block, bool divides, Call call)
    {
        Forget();
        Numbers x = Random(shape.srcM * shape.srcK);
        Numbers oldSums = Repeated(Random(shape.srcM, 1, 9), block);
        Numbers oldMaxima = Repeated(Random(shape.srcM, 2, 4), block);
        const auto src = Put<T>(x);
        const auto sum = Put<U>(oldSums);
        const auto maximum = Put<U>(oldMaxima);
        const size_t scaleBlock = block * sizeof(U) / sizeof(T);
        const auto scale = Room<T>(shape.srcM * scaleBlock);
        ub_.Run([&] { call(src, sum, maximum, scale); });
        Powers powers(x, shape, Tabulate<double>(shape.srcM, [&](int row) { return oldMaxima[row * block]; }));
        Numbers scales;
        for (size_t row = 0; row < shape.srcM; ++row) {
            const double factor = std::exp(oldMaxima[row * block] - powers.maxima[row]);
            powers.sums[row] += factor * oldSums[row * block];
            scales.push_back(divides ? factor * oldSums[row * block] / powers.sums[row] : factor);
        }
        ExpectNear(src, divides ? powers.Shares() : powers.values, shape.oriSrcK, shape.srcK);
        ExpectNear(sum, Repeated(powers.sums, block));
        ExpectNear(maximum, Repeated(powers.maxima, block));
        ExpectNear(scale, Repeated(scales, scaleBlock));
    }

    template <class T, class U>
    void CheckFlash()
    {
        const SoftMaxShapeInfo shape = {5, 144, 5, 131};
        const auto work = Work(GetSoftMaxFlashV2MinTmpSize(TensorShape({5, 144}), sizeof(T), sizeof(U), true));
        CheckUpdate<T, U>(shape, 32 / sizeof(U), false, [&](auto x, auto sum, auto maximum, auto scale) {
            SoftmaxFlashV2<T, true>(x, sum, maximum, x, scale, sum, maximum, work, {}, shape);
        });
        CheckUpdate<T, U>(shape, 32 / sizeof(U), true, [&](auto x, auto sum, auto maximum, auto scale) {
            SoftmaxFlash<T>(x, sum, maximum, x, scale, sum, maximum, Work(2000), {}, true, shape);
        });
    }

    template <class T, bool IS_NZ>
    void CheckGradient()
    {
        Forget();
        const SoftMaxShapeInfo shape = {5, 96, 5, 90};
        Numbers dy = Random(5 * 96);
        Numbers y = Random(5 * 96, 0, 0.1);
        auto gradient = Put<T>(dy);
        auto src = Put<T>(y);
        if (Numbers nzDy = InNz(dy, 96), nzY = InNz(y, 96); IS_NZ) {
            gradient = Put<T>(nzDy);
            src = Put<T>(nzY);
        }
        constexpr int BLOCK = 32 / sizeof(T);
        const auto front = Room<T>(5 * BLOCK);
        const auto flagged = Room<T>(5 * BLOCK);
        const auto work = Work(GetSoftMaxGradMinTmpSize(TensorShape({5, 96}), sizeof(T), false, false));
        ub_.Run([&] {
            SoftmaxGradFront<T, false, IS_NZ>(front, gradient, src, work, {}, shape);
            SoftmaxGrad<T, false, IS_NZ>(flagged, gradient, src, work, {}, true, shape);
            SoftmaxGrad<T, false, IS_NZ>(src, gradient, src, work, {}, false, shape);
        });
        const Numbers sums = Tabulate<double>(
            5, [&](size_t row) { return std::inner_product(&dy[row * 96], &dy[row * 96 + 90], &y[row * 96], 0.0); });
        const Numbers dx = Tabulate<double>(5 * 96, [&](int at) { return (dy[at] - sums[at / 96]) * y[at]; });
        ExpectNear(front, Repeated(sums, BLOCK));
        ExpectNear(flagged, Repeated(sums, BLOCK));
        ExpectNear(src, IS_NZ ? InNz(dx, 96) : dx);
    }
};

TEST_P(Softmax, NormalisesRaggedRows)
{
    for (const SoftMaxShapeInfo shape :
         {SoftMaxShapeInfo{7, 16, 7, 3}, {3, 80, 3, 65}, {3, 320, 2, 317}, {1, 64, 1, 64}}) {
        CheckPlain<float, float>(shape);
        CheckPlain<half, half>(shape);
        CheckPlain<half, float>(shape);
    }
}

TEST_P(Softmax, TakesItsShapeFromTheSourceAndItsBufferFromThePipe)
{
    Numbers x = Random(6 * 72);
    auto src = Put<float>(x);
    const auto sum = Room<float>(48);
    const auto maximum = Room<float>(48);
    ub_.Run([&] {
        TPipe pipe;
        TBuf<> taken;
        pipe.InitBuffer(taken, WORK);
        const uint32_t padded[] = {2, 3, 72};
        const uint32_t original[] = {2, 3, 70};
        src.SetShapeInfo(ShapeInfo(3, padded, 3, original, DataFormat::ND));
        SoftmaxFlashV2<float>(src, sum, maximum, src, LocalTensor<float>(), sum, maximum, SoftMaxTiling());
    });
    const Powers powers(x, {6, 72, 6, 70});
    ExpectNear(src, powers.values, 70, 72);
    ExpectNear(sum, Repeated(powers.sums, 8));
}

TEST_P(Softmax, FlashFormsUpdateTheirSums)
{
    CheckFlash<float, float>();
    CheckFlash<half, half>();
    CheckFlash<half, float>();
}

TEST_P(Softmax, FlashV2PacksItsSumsAndFollowsAKernelsTiling)
{
    constexpr SoftMaxShapeInfo SHAPE = {19, 136, 19, 130};
    constexpr SoftMaxTiling TILING = SoftMaxFlashV2TilingFunc(SHAPE, 4, 4, 3000, true);
    static_assert(TILING.splitM == 8 && TILING.rangeM == 2 && TILING.tailM == 3 && TILING.tailSplitSize == 408);
    const LocalTensor<float> own(TPosition::VECCALC, WORK + 4096, 19);
    Numbers expected;
    CheckUpdate<float, float>(SHAPE, 1, false, [&](auto x, auto sum, auto maximum, auto scale) {
        expected = Powers(Get(x), SHAPE).ownMaxima;
        SoftmaxFlashV2<float, true, true, false, false, PACKED>(x, own, sum, maximum, x, scale, sum, maximum,
                                                                Work(3000), TILING, SHAPE);
    });
    ExpectNear(own, expected);
}

TEST_P(Softmax, ReadsAndWritesNz)
{
    const SoftMaxShapeInfo shape = {16, 80, 16, 80};
    Numbers x = Tabulate<double>(16 * 80, [](int at) { return at * 37 % 101 / 16.0; });
    Numbers nz = InNz(x, 80);
    const auto src = Put<half>(nz);
    const auto dst = Room<half>(x.size());
    const auto sum = Room<float>(128);
    const auto maximum = Room<float>(128);
    const auto raggedSum = Room<float>(128);
    ub_.Run([&] {
        SoftMax<half, false, false, true>(dst, sum, maximum, src, Work(IsWide() ? 8000 : 2000), {}, shape);
        // This buffer is too small, so the call takes what the pipe has left.
        TPipe pipe;
        TBuf<> taken;
        pipe.InitBuffer(taken, WORK);
        SoftmaxFlashV2<half, false, false, false, true>(src, raggedSum, maximum, src, src, sum, maximum, Work(32), {},
                                                        {16, 80, 16, 67});
    });
    ExpectNear(dst, InNz(Powers(x, shape).Shares(), 80));
    ExpectNear(raggedSum, Repeated(Powers(x, {16, 80, 16, 67}).sums, 8));
}

TEST_P(Softmax, LogSoftMaxIsToBaseTen)
{
    const SoftMaxShapeInfo shape = {3, 72, 3, 70};
    Numbers x = Random(3 * 72);
    const auto src = Put<float>(x);
    const auto dst = Room<float>(x.size());
    const auto sum = Room<float>(24);
    const auto maximum = Room<float>(24);
    const auto work = Work(GetLogSoftMaxMinTmpSize(TensorShape({3, 72}), 4, false));
    ub_.Run([&] { LogSoftMax(dst, sum, maximum, src, work, {}, shape); });
    const Numbers shares = Powers(x, shape).Shares();
    ExpectNear(dst, Tabulate<double>(210, [&](int at) { return std::log10(shares[at]); }), 70, 72);
}

TEST_P(Softmax, Gradients)
{
    CheckGradient<float, false>();
    CheckGradient<half, false>();
    CheckGradient<float, true>();
}

// Each eighth of a row comes with 15/16 of its mean taken away. Two such parts must give the softmax of the whole.
TEST_P(Softmax, FlashV3UndoesTheShiftOfEachPart)
{
    constexpr int ROWS = 8, K = 512;
    // The two parts fill the fixture's room.
    const LocalTensor<float> mean(TPosition::VECCALC, WORK, 8 * ROWS);
    const LocalTensor<float> sum(TPosition::VECCALC, WORK + 256, 8 * ROWS);
    const LocalTensor<float> maximum(TPosition::VECCALC, WORK + 512, 8 * ROWS);
    const LocalTensor<half> scale(TPosition::VECCALC, WORK + 768, 16 * ROWS);
    std::array<LocalTensor<half>, 2> parts;
    Numbers whole(2 * ROWS * K);
    for (int part = 0; part < 2; ++part) {
        Numbers shifted = Random(ROWS * K, part * 0.1 - 1, part * 0.1 + 1);
        parts[part] = Put<half>(shifted);
        for (int at = 0; at < ROWS * K; ++at) {
            const double left = std::accumulate(&shifted[at - at % 64], &shifted[at - at % 64] + 64, 0.0) / 64;
            whole[at / K * 2 * K + part * K + at % K] = shifted[at] + 15 * left;
        }
    }
    uint32_t most = 0, least = 0;
    GetSoftMaxFlashV3MaxMinTmpSize(TensorShape({ROWS, K}), 2, 4, most, least, true);
    SoftMaxTiling tiling;
    SoftMaxFlashV3TilingFunc(TensorShape({ROWS, K}), 2, 4, least, tiling, true);
    const LocalTensor<uint8_t> work(TPosition::VECCALC, Ub::BYTES, least);
    ub_.Run([&] {
        SoftmaxFlashV3<half, float>(parts[0], mean, sum, maximum, parts[0], scale, mean, sum, maximum, work, tiling,
                                    {ROWS, K, ROWS, K});
        SoftmaxFlashV3<half, float, true>(parts[1], mean, sum, maximum, parts[1], scale, mean, sum, maximum, work,
                                          tiling, {ROWS, K, ROWS, K, 2});
    });
    const Numbers shares = Powers(whole, {ROWS, 2 * K, ROWS, 2 * K}).Shares();
    const Numbers first = Get(parts[0]), second = Get(parts[1]), sums = Get(sum), scales = Get(scale);
    for (int at = 0; at < ROWS * K; ++at) {
        const int row = at / K;
        ASSERT_NEAR(first[at] * scales[16 * row] / sums[8 * row] / shares[at + row * K], 1, 2e-3);
        ASSERT_NEAR(second[at] / sums[8 * row] / shares[at + row * K + K], 1, 2e-3);
    }
}

TEST_P(Softmax, AdjustFillsTheRowsWithThatMaximum)
{
    Numbers ones(3 * 32, 1);
    Numbers maxima = Repeated({1, 2, 1}, 8);
    Numbers packed = {0, 0, 2};
    const auto rows = Put<float>(ones);
    const auto nz = Put<float>(ones);
    const auto maximum = Put<float>(maxima);
    const auto halves = Put<half>(packed);
    const SoftMaxShapeInfo shape = {3, 32, 3, 32};
    ub_.Run([&] {
        Adds(maximum, maximum, 0.F, 24);
        EXPECT_FALSE(AdjustSoftMaxRes(rows, maximum, 0xff7fffff, 5.F, shape));
        EXPECT_TRUE(AdjustSoftMaxRes(rows, maximum, 0x40000000, 5.F, shape));
        EXPECT_TRUE((AdjustSoftMaxRes<float, half, false, 1>(rows, halves, 0x4000, 7.F, shape)));
        EXPECT_TRUE((AdjustSoftMaxRes<float, float, true>(nz, maximum, 0x3f800000, 0.F, shape)));
    });
    EXPECT_EQ(Get(rows), Repeated({1, 5, 7}, 32));
    EXPECT_EQ(Get(nz), Repeated({0, 1, 0, 0, 1, 0}, 16));
}

TEST_P(Softmax, ReportsWhatGoesWrongOnTheCard)
{
    const auto x = Room<float>(16 * 136);
    const SoftMaxShapeInfo shape = {16, 136, 16, 136};
    const auto run = [&](const LocalTensor<uint8_t>& work, const SoftMaxTiling& tiling, const SoftMaxShapeInfo& given) {
        return ub_.Try([&] { SoftMax(x, x, work, tiling, given); });
    };
    SoftMaxTiling roomy;
    SoftMaxTilingFunc(TensorShape({16, 136}), 4, 16000, roomy);
    EXPECT_EQ(run(Work(16000), roomy, shape), "");
    EXPECT_THAT(run(Work(1000), roomy, shape), IsWide() ? Says("warning: SoftMax", "at least 9216 bytes")
                                                        : Says("error: SoftMax", "at least 4096 bytes"));
    const auto sums = Room<float>(128);
    const auto maxima = Room<float>(128);
    EXPECT_THAT(ub_.Try([&] { SoftMax(x, sums, maxima, x, Work(1000), roomy, shape); }), Says("error: SoftMax"));
    ub_.Run([&] { SoftmaxFlashV2(x, sums, maxima, x, x, sums, maxima, Work(288), {}, shape); });
    EXPECT_THAT(run(At<uint8_t>(0), roomy, shape), Says("work buffer that overlaps"));
    EXPECT_THAT(run(Work(16000), roomy, {}), Says("error: SoftMax", "has no shape"));
    EXPECT_THAT(run(Work(16000), {}, {2, 9, 2, 9}), Says("36 bytes apart"));
    EXPECT_THAT(run(Work(16000), {}, {17, 136, 17, 136}), Says("error: SoftMax", "past its tensor"));
    EXPECT_THAT(run(Work(16000), {}, {UINT32_MAX, 136, UINT32_MAX, 136}), Says("more than UB holds"));
    EXPECT_THAT(ub_.Try([&] {
        SoftmaxFlashV2<float, true, false, false, false, PACKED>(x, x, x, x, x, x, x, Work(999), {}, shape);
    }),
                Says("empty tiling"));
    const std::string basic = ub_.Try([&] { SoftMax<float, false, true>(x, x, Work(16000), roomy, shape); });
    EXPECT_EQ(basic.find("isBasicBlock") == std::string::npos, IsWide()) << basic;
}

TEST_P(Softmax, ItsWorkBufferCanRace)
{
    const auto x = Room<float>(128);
    const Gm<uint8_t> input(256);
    const auto run = [&](bool waits) {
        return ub_.Try([&] {
            DataCopy(Work(256), input.Tensor(), 256);
            if (waits) {
                PipeBarrier<PIPE_ALL>();
            }
            SoftMax(x, x, Work(2000), {}, {1, 128, 1, 128});
        });
    };
    EXPECT_THAT(run(false), Says("[race]", "SoftMax on V", "DataCopy on MTE2"));
    EXPECT_EQ(run(true), "");
}

TEST_P(Softmax, UnwrittenPaddingSpoilsOnlyARowThatCountsIt)
{
    const auto run = [&](uint32_t columns) {
        const Gm<float> output(64);
        std::string report = OnVector([&] {
            Duplicate(At<float>(0), 1.F, 70);
            PipeBarrier<PIPE_ALL>();
            SoftMax(At<float>(512), At<float>(0), Work(2000), {}, {1, 72, 1, columns});
            PipeBarrier<PIPE_ALL>();
            DataCopy(output.Tensor(), At<float>(512), 64);
        });
        std::array<float, 64> host = {};
        CurrentDevice().HostCopy(host.data(), output.Address(), sizeof host, __builtin_return_address(0));
        return report + TakeReport();
    };
    EXPECT_EQ(run(70), "");
    EXPECT_THAT(run(71), Says("[uninitialized]", "SoftMax"));
}

// Worked out by hand from the documented layouts of the buffers.
TEST_P(Softmax, TheHostGivesTheVendorsNumbers)
{
    const TensorShape shape({2, 32, 1024});
    EXPECT_EQ(GetSoftMaxMinTmpSize(shape, 2, false), IsWide() ? 4U * 64 * 1040 : 4U * 1104);
    EXPECT_EQ(GetSoftMaxMaxTmpSize(shape, 4, false), 4U * 64 * 1096);
    EXPECT_EQ(GetSoftMaxFlashMinTmpSize(shape, 4, true, false), IsWide() ? 4U * 64 * 1032 : 4U * 2080);
    EXPECT_EQ(GetSoftMaxFlashV2MinTmpSize(shape, 4, 4, true, true), IsWide() ? 4U * 1088 : 4U * 8 * 136);
    EXPECT_EQ(GetSoftMaxFlashV2MaxTmpSize(shape, 2, 4, true, true), IsWide() ? 4U * 64 * 1096 : 4U * 8 * 1160);
    EXPECT_EQ(GetSoftMaxGradMaxTmpSize(shape, 2, false, false), 4U * 64 * 3168);
    optiling::SoftMaxTiling twin;
    SoftMaxTilingFunc(TensorShape({72, 128}), 4, 4 * 200 * 60, twin);
    EXPECT_EQ(twin.get_splitM(), 24U);
    EXPECT_TRUE(IsBasicBlockInSoftMax(twin));
    SoftMaxTilingFunc(TensorShape({70, 128}), 4, 4 * 200 * 60, twin);
    EXPECT_EQ(twin.get_tailSplitSize(), 14U * 128);
    EXPECT_FALSE(IsBasicBlockInSoftMax(twin));
    EXPECT_EQ(GetSoftMaxMinTmpSize(TensorShape({4, 0}), 4, false), 0U);
    EXPECT_THAT(aclGetRecentErrMsg(), Says("GetSoftMaxMinTmpSize", "a shape with elements"));
}

CUBELAB_ON_BOTH_CHIPS(Softmax);

}  // namespace
}  // namespace cubelab::test
