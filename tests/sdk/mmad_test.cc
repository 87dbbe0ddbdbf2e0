#include <cmath>

#include "tests/sdk/fractal.h"
#include "tests/sdk/on_chip.h"

namespace cubelab::test {
namespace {

using namespace AscendC;
using enum Order;

/// Random shapes, each started from zero, from the bias table or from an earlier sum. The padding is not zero.
template <class In, class Sum>
void CheckProducts(Order orderOfA)
{
    std::mt19937 random(4);
    for (int round = 0; round < 18; ++round) {
        const int m = round < 3 ? 1 : Between(random, 2, 50);
        const int n = Between(random, 1, 50);
        const int k = Between(random, 1, 90);
        const auto a = RandomValues<In>(random, m * k);
        const auto b = RandomValues<In>(random, k * n);
        const auto bias = RandomValues<Sum>(random, 64);
        const bool hasBias = round % 3 == 1;
        const int repeats = round % 3 == 2 ? 2 : 1;
        std::vector<Sum> got;
        ASSERT_EQ(OnCube([&] {
                      const auto fractalA = Fractals<In>(orderOfA, m, k, [&](int i, int p) { return a[i * k + p]; }, 5);
                      const auto l0a = Place(TPosition::A2, m == 1 ? a : fractalA);
                      const auto l0b = Place(
                          TPosition::B2, Fractals<In>(RowsFirst, n, k, [&](int j, int p) { return b[p * n + j]; }, 5));
                      const auto l0c = Place(TPosition::CO1, std::vector<Sum>(64 * 64, 9));
                      for (int repeat = 0; repeat < repeats; ++repeat) {
                          PipeBarrier<PIPE_M>();
                          if (hasBias) {
                              Mmad(l0c, l0a, l0b, Place(TPosition::C2, bias, 64), MmadParams(m, n, k, 0, false, false));
                          } else {
                              Mmad(l0c, l0a, l0b, MmadParams(m, n, k, 0, false, repeat == 0));
                          }
                      }
                      got = Peek(l0c);
                  }),
                  "");
        for (int i = 0; i < m; ++i) {
            for (int j = 0; j < n; ++j) {
                double want = hasBias ? bias[j] : 0;
                for (int p = 0; p < k; ++p) {
                    want += repeats * static_cast<double>(a[i * k + p]) * static_cast<double>(b[p * n + j]);
                }
                ASSERT_EQ(got[(j / 16 * RoundUp(m, 16) + i) * 16 + j % 16], want) << m << " x " << n << " x " << k;
            }
        }
    }
}

TEST(Mmad, MultipliesEveryTypeInTheChipsLayout)
{
    for (const auto& [chip, order] : {std::pair("910B3", DepthsFirst), std::pair("950PR", RowsFirst)}) {
        UseChip(chip);
        CheckProducts<half, float>(order);
        CheckProducts<bfloat16_t, float>(order);
        CheckProducts<float, float>(order);
        CheckProducts<int8_t, int32_t>(order);
    }
}

/// C[row, 0] of a product whose other operand is `b` in every place.
template <class In, class Sum, class Stored>
Sum FirstColumn(const std::vector<Stored>& a, Stored b, const MmadParams& params, int row, void (*setModes)() = [] {})
{
    Sum result = 0;
    EXPECT_EQ(OnCube([&] {
                  setModes();
                  const LocalTensor<Sum> c(TPosition::CO1, 0, 1024);
                  Mmad(c, Place(TPosition::A2, a).template ReinterpretCast<In>(),
                       Place(TPosition::B2, std::vector<Stored>(2048, b)).template ReinterpretCast<In>(), params);
                  result = Peek(c)[row * 16];
              }),
              "");
    return result;
}

TEST(Mmad, MultipliesInt4)
{
    UseChip("910B3");
    // Pairs of (-8, 7) times pairs of (2, -1), and a last -8 * 2.
    std::vector<uint8_t> a(1024, 0x78);
    for (int row = 0; row < 16; ++row) {
        a[512 + row * 32 + 3] = 0x08;
    }
    EXPECT_EQ((FirstColumn<int4b_t, int32_t, uint8_t>(a, 0xf2, {16, 16, 71, 0, false, true}, 3)), 35 * (-16 - 7) - 16);
}

TEST(Mmad, Hf32RoundsItsInputs)
{
    UseChip("950PR");
    const std::vector<float> tie(128, 1 + std::ldexp(1.0F, -11));
    const MmadParams params(2, 16, 1, 0, false, true);
    EXPECT_EQ((FirstColumn<float, float>(tie, 1.0F, params, 0)), tie[0]);
    EXPECT_EQ((FirstColumn<float, float>(tie, 1.0F, params, 0, [] { SetHF32Mode(HF32Mode::ENABLE); })), 1);
    EXPECT_EQ((FirstColumn<float, float>(tie, 1.0F, params, 0,
                                         [] {
                                             SetHF32Mode(true);
                                             SetHF32TransMode(HF32TransMode::NEAREST_ZERO);
                                         })),
              1 + std::ldexp(1.0F, -10));
}

TEST(Mmad, KDirectionAlignSkipsAFractalInEachRow)
{
    UseChip("910B3");
    const auto a = Fractals<float>(DepthsFirst, 32, 16, [](int, int depth) { return depth < 8 ? 1.0F : 100.0F; });
    MmadParams params(32, 16, 8, 0, false, true);
    EXPECT_EQ((FirstColumn<float, float>(a, 1.0F, params, 16)), 800);
    params.kDirectionAlign = true;
    EXPECT_EQ((FirstColumn<float, float>(a, 1.0F, params, 16)), 8);
}

TEST(Mmad, OneRowIsContiguousUnlessGemvIsDisabled)
{
    UseChip("950PR");
    const auto a = Fractals<half>(RowsFirst, 16, 32, [](int row, int) { return row == 0 ? 1 : 10; });
    MmadParams params(1, 16, 32, 0, false, true);
    EXPECT_EQ((FirstColumn<half, float, half>(a, 1, params, 0)), 16 + 160);
    params.disableGemv = true;
    EXPECT_EQ((FirstColumn<half, float, half>(a, 1, params, 0)), 32);
}

template <class C, class A, class B>
std::string TryTypes(TPosition positionOfA = TPosition::A2)
{
    return OnCube([&] {
        Mmad(LocalTensor<C>(TPosition::CO1, 0, 256), LocalTensor<A>(positionOfA, 0, 256),
             LocalTensor<B>(TPosition::B2, 0, 256), MmadParams(16, 16, 16, 0, false, true));
    });
}

TEST(Mmad, RefusesTypesAndPlacesByName)
{
    UseChip("950PR");
    EXPECT_THAT((TryTypes<int32_t, int4b_t, int4b_t>()), Says("int4b_t", "--chip dav-2201"));
    UseChip("910B3");
    EXPECT_THAT((TryTypes<float, fp8_e5m2_t, fp8_e5m2_t>()), Says("fp8_e5m2_t", "--chip dav-3510"));
    EXPECT_THAT((TryTypes<half, half, half>()), Says("half accumulates in float"));
    EXPECT_THAT((TryTypes<float, half, bfloat16_t>()), Says("multiplies half by bfloat16_t"));
    EXPECT_THAT((TryTypes<float, half, half>(TPosition::A1)), Says("has A in L1; it must be in L0A"));
}

}  // namespace
}  // namespace cubelab::test
