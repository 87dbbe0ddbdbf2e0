// The high-level calls: their values against the C library, and what they do to their work buffers.
#include <cmath>

#include "tests/vector/ub_test.h"
#include "tests/vector/watcher.h"

namespace cubelab::test {
namespace {

using namespace AscendC;

constexpr uint32_t A = 8192;
constexpr uint32_t B = 16384;
constexpr uint32_t WORK = 24576;
constexpr int COUNT = 2000;

LocalTensor<uint8_t> Work(uint32_t bytes) { return {TPosition::VECCALC, WORK, bytes}; }

double Logistic(double x) { return 1 / (1 + std::exp(-x)); }
double ExactGelu(double x) { return x / 2 * (1 + std::tanh(std::sqrt(2 / M_PI) * (x + 0.044715 * x * x * x))); }

/// The buffers are small, so each call takes several pieces.
template <class T>
void CheckActivations(double tolerance)
{
    using Tensor = LocalTensor<T>;
    const std::pair<void (*)(Tensor, Tensor), double (*)(double)> cases[] = {
        {[](Tensor y, Tensor x) { Gelu(y, x, Work(1000), COUNT); }, ExactGelu},
        {[](Tensor y, Tensor x) { Gelu<T, true>(y, x, Work(1100), COUNT); }, ExactGelu},
        {[](Tensor y, Tensor x) { FasterGelu(y, x, Work(256), COUNT); },
         [](double x) { return x * Logistic(1.702 * x); }},
        {[](Tensor y, Tensor x) { Silu(y, x, COUNT); }, [](double x) { return x * Logistic(x); }},
        {[](Tensor y, Tensor x) { Sigmoid(y, x, Work(256), COUNT); }, Logistic},
        {[](Tensor y, Tensor x) { Tanh(y, x, Work(512), COUNT); }, [](double x) { return std::tanh(x); }},
    };
    const auto x = Tabulate<T>(COUNT, [](int i) { return std::pow((i - COUNT / 2.0) / 200, 3); });
    for (const char* chip : {"910B3", "950"}) {
        for (const auto& test : cases) {
            Ub ub(chip);
            ub.Put(A, x);
            ub.Run([&] { test.first(At<T>(0), At<T>(A)); });
            const auto y = ub.Get<T>(0, COUNT);
            for (int lane = 0; lane < COUNT; ++lane) {
                const double exact = test.second(x[lane]);
                ASSERT_NEAR(y[lane], exact, tolerance * std::max(std::abs(exact), 0.5))
                    << chip << ", case " << &test - cases << " of " << x[lane];
            }
        }
    }
}

TEST(HighLevel, ActivationsOfFloats) { CheckActivations<float>(4e-7); }
TEST(HighLevel, ActivationsOfHalves) { CheckActivations<half>(3e-3); }

TEST(HighLevel, AWorkBufferThatIsBeingFilledIsARace)
{
    for (const char* chip : {"910B3", "950"}) {
        const Gm<uint8_t> input(256);
        const auto run = [&](bool waits) {
            return Ub(chip).Try([&] {
                DataCopy(Work(256), input.Tensor(), 256);
                if (waits) {
                    PipeBarrier<PIPE_ALL>();
                }
                Tanh(At<float>(0), At<float>(A), Work(256), 64);
            });
        };
        EXPECT_THAT(run(false), Says("[race]", "Tanh on V", "DataCopy on MTE2")) << chip;
        EXPECT_EQ(run(true), "") << chip;
    }
}

TEST(HighLevel, WithoutABufferACallTakesWhatItsPipeHasLeft)
{
    const auto run = [](const char* chip, uint32_t taken) {
        return Ub(chip).Try([&] {
            TPipe pipe;
            TBuf<> all;
            pipe.InitBuffer(all, taken);
            Sigmoid(At<float>(0), At<float>(A), 64);
        });
    };
    Watcher watcher;
    EXPECT_EQ(run("910B3", WORK), "");
    EXPECT_EQ(watcher.written, Range(0, 256) | Range(WORK, 256));
    EXPECT_THAT(run("910B3", 192 * KIB), Says("Sigmoid", "its TPipe has left 0"));
    EXPECT_EQ(run("950", 248 * KIB), "");
    EXPECT_THAT(Ub().Try([] { Sigmoid(At<float>(0), At<float>(A), 64); }), Says("no TPipe"));
    EXPECT_THAT(Ub().Try([] { Gelu(At<float>(0), At<float>(A), Work(64), 64); }), Says("at least 256 bytes"));
}

TEST(HighLevel, GeluMayWorkInItsDestinationIfOnePassIsEnough)
{
    Ub ub;
    ub.Put<float>(A, std::vector(64, 1.5F));
    const auto run = [&](uint32_t bytes) {
        return ub.Try([&] { Gelu(At<float>(WORK), At<float>(A), Work(bytes), 64); });
    };
    EXPECT_THAT(run(512), Says("warning: Gelu", "overlaps its destination"));
    EXPECT_NEAR(ub.Get<float>(WORK, 64)[63], ExactGelu(1.5), 1e-6);
    EXPECT_THAT(run(256), Says("error: Gelu", "overlaps"));
}

TEST(HighLevel, AWorkBufferMayNotOverlapAnOperand)
{
    const auto x = At<float>(A);
    const auto y = At<float>(0);
    EXPECT_THAT(Ub().Try([&] { Gelu(y, x, At<uint8_t>(A), 64); }), Says("error: Gelu", "work buffer that overlaps"));
    EXPECT_THAT(Ub().Try([&] { Sigmoid(y, x, At<uint8_t>(0), 64); }), Says("error: Sigmoid", "overlaps"));
    EXPECT_THAT(Ub("950").Try([&] { Tanh(y, x, At<uint8_t>(0), 64); }), Says("warning: Tanh", "overlaps"));
    EXPECT_THAT(Ub().Try([&] { AscendDequant(y, At<int32_t>(A), 1.F, At<uint8_t>(0), {1, 64, 64}); }),
                Says("overlaps"));
    EXPECT_EQ(Ub().Try([&] { Sigmoid(y, x, At<uint8_t>(256), 64); }), "");
}

TEST(HighLevel, OnlyDav2201ResetsTheMask)
{
    for (const auto& [chip, lanes] : {std::pair{"910B3", 64}, {"950", 1}}) {
        Ub ub(chip);
        ub.Run([] {
            SetVectorMask<float>(1);
            Silu(At<float>(B), At<float>(A), 64);
            Duplicate<float, false>(At<float>(0), 0, MASK_PLACEHOLDER, 1, 1, 8);
        });
        EXPECT_EQ(std::ranges::count(ub.Get<float>(0, 64), 0), lanes) << chip;
    }
}

TEST(HighLevel, SiluInPlaceIsWrongOnDav2201Alone)
{
    const auto inPlace = [] { Silu(At<float>(0), At<float>(0), 64); };
    EXPECT_THAT(Ub().Try(inPlace), Says("Silu", "overlaps its source"));
    Ub ub("950");
    ub.Put<float>(0, {2});
    ub.Run(inPlace);
    EXPECT_FLOAT_EQ(ub.Get<float>(0, 1)[0], 2 * Logistic(2));
}

}  // namespace
}  // namespace cubelab::test
