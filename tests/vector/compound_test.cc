// The calls on memory that do several things to a lane, or take several instructions.
#include <cmath>

#include "tests/vector/ub_test.h"

namespace cubelab::test {
namespace {

using namespace AscendC;
using testing::ElementsAre;

constexpr uint32_t A = 8192;
constexpr uint32_t B = 12288;
constexpr uint32_t WORK = 16384;
constexpr const char* CHIPS[] = {"910B3", "950"};

LocalTensor<uint8_t> Work(uint32_t bytes) { return {TPosition::VECCALC, WORK, bytes}; }

TEST(CastDequant, FillsHalfOfEachBlockWithBytes)
{
    std::mt19937 random(1);
    const auto values = RandomValues<int16_t>(random, 256, 600);
    VdeqInfo info;
    for (int lane = 0; lane < 16; ++lane) {
        info.vdeqScale[lane] = static_cast<float>(lane - 5) / 8;
        info.vdeqOffset[lane] = static_cast<int16_t>(9 * lane - 70);
        info.vdeqSignMode[lane] = lane % 3 != 0;
    }
    const auto reference = [&](int i, int lane) {
        const int scaled = std::clamp<int>(std::lrint(values[i] * double{info.vdeqScale[lane]}), -256, 255);
        const int least = info.vdeqSignMode[lane] ? -128 : 0;
        return static_cast<uint8_t>(std::clamp(scaled + info.vdeqOffset[lane], least, least + 255));
    };
    for (const char* chip : CHIPS) {
        Ub ub(chip);
        ub.Put(A, values);
        ub.Run([&] {
            SetDeqScale(At<uint64_t>(B), info);
            CastDequant(At<int8_t>(0), At<int16_t>(A), 250);
            // The card keeps only ten bits of the scale's mantissa.
            SetDeqScale(info.vdeqScale[7] * (1 + 0x1.ffp-11F), info.vdeqOffset[7], true);
            CastDeq<int8_t, int16_t, true, false, false>(At<int8_t>(0), At<int16_t>(A), 128, 2, {});
        });
        const auto expected = Tabulate<uint8_t>(512, [&](int at) {
            const int i = at / 32 * 16 + at % 16;
            return at % 32 < 16 ? reference(i, 7) : i < 250 ? reference(i, i % 16) : Ub::UNTOUCHED;
        });
        EXPECT_EQ(ub.Get<uint8_t>(0, 512), expected);
        EXPECT_THAT(ub.Try([] { CastDequant(At<int8_t>(0), At<int16_t>(A), 16); }), Says("never set", "isVecDeq"));
    }
}

TEST(AddDeqRelu, AddsAsIntegersBeforeItScales)
{
    for (const char* chip : CHIPS) {
        Ub ub(chip);
        ub.Put<int32_t>(A, {(1 << 30) + 3, 70, -9, 1 << 20, -5});
        ub.Put<int32_t>(B, {-(1 << 30), 19, 2, 0, 5});
        ub.Run([] {
            SetDeqScale(half(0.25));
            AddDeqRelu(At<half>(0), At<int32_t>(A), At<int32_t>(B), 5);
            AddDeqRelu<true>(At<half>(32), At<int32_t>(A), At<int32_t>(B), 2, 1, {1, 1, 1, 4, 8, 8});
            CastDequant(At<half>(64), At<int32_t>(B), 3);
        });
        EXPECT_THAT(ub.Get<half>(0, 5), ElementsAre(half(0.75), half(22.25), half(0), half(INFINITY), half(0)));
        EXPECT_THAT(ub.Get<half>(32, 2), ElementsAre(half(0.75), half(22.25)));
        EXPECT_THAT(ub.Get<half>(64, 3), ElementsAre(half(-INFINITY), half(4.75), half(0.5)));
    }
}

TEST(Mull, GivesBothHalvesOfEachProduct)
{
    Ub ub("950");
    ub.Put<int32_t>(A, {-2039520159, 95829766, -1});
    ub.Put<int32_t>(B, {-1791575569, -291976917, -1});
    ub.Run([] {
        Mull(At<uint32_t>(64), At<uint32_t>(96), At<uint32_t>(A), At<uint32_t>(B), 3);
        Mull(At<int32_t>(A), At<int32_t>(0), At<int32_t>(A), At<int32_t>(B), 3);
    });
    EXPECT_THAT(ub.Get<int32_t>(A, 3), ElementsAre(-1560359025, 212356098, 1));
    EXPECT_THAT(ub.Get<int32_t>(0, 3), ElementsAre(850752575, -6514620, 0));
    EXPECT_EQ(ub.Get<uint32_t>(96, 3)[2], 0xfffffffe);
}

TEST(BilinearInterpolation, AddsUpWeightedBlocks)
{
    std::mt19937 random(2);
    const auto table = RandomValues<half>(random, 512);
    const auto weights = RandomValues<half>(random, 48);
    const auto offsets = Tabulate<uint32_t>(48, [&](int) { return 32 * Between(random, 0, 31); });
    for (const char* chip : CHIPS) {
        for (const bool weighsBlocks : {false, true}) {
            Ub ub(chip);
            ub.Put(A, table);
            ub.Put(B, weights);
            ub.Put(B + 1024, offsets);
            ub.Run([&] {
                BilinearInterpolation(At<half>(0), At<half>(A), At<uint32_t>(B + 1024), At<half>(B), 100, 3,
                                      weighsBlocks, 2, 256, 2, Work(4096));
            });
            for (int place = 0; place < 256; ++place) {
                const int row = place / 128;
                const int lane = place % 128;
                float sum = 0;
                for (int repeat = 3 * row; repeat < 3 * row + 3; ++repeat) {
                    const int block = 8 * repeat + lane / 16;
                    sum += static_cast<float>(table[offsets[block] / 2 + lane % 16]) *
                           static_cast<float>(weights[weighsBlocks ? block : repeat]);
                }
                ASSERT_EQ(ub.Get<half>(512 * row + lane / 16 * 64 + lane % 16 * 2, 1)[0],
                          lane < 100 ? half(sum) : half::FromBits(0xa5a5));
            }
        }
    }
}

template <class T>
void CheckChannels(const char* chip, int channels)
{
    constexpr int PIXELS = 96;
    const int count = 2 * channels * PIXELS;
    const auto values = Tabulate<T>(count, [](int i) { return i % 251; });
    const uint32_t square = sizeof(T) == 1 ? 1024 : 512;
    Ub ub(chip);
    ub.Put(A, values);
    const auto back = [&](uint32_t bytes) {
        Transpose(At<T>(4096), At<T>(0), Work(bytes), {2, channels, 4, 24, TransposeType::TRANSPOSE_NHWC2NCHW});
    };
    ub.Run([&] {
        Transpose(At<T>(0), At<T>(A), Work((channels + 2) * square),
                  {2, channels, 4, 24, TransposeType::TRANSPOSE_NCHW2NHWC});
        back((2 * channels + 1) * square);
    });
    EXPECT_EQ(ub.Get<T>(0, count), Tabulate<T>(count, [&](int i) {
                  return values[(i / (channels * PIXELS) * channels + i % channels) * PIXELS + i / channels % PIXELS];
              }));
    EXPECT_EQ(ub.Get<T>(4096, count), values);
    EXPECT_EQ(ub.Try([&] { back(2 * channels * square); }).empty(), channels == 1);
}

TEST(Transpose, MovesTheChannelsOfImages)
{
    CheckChannels<uint8_t>("910B3", 5);
    CheckChannels<float>("950", 3);
    CheckChannels<float>("910B3", 1);
    Ub ub;
    ub.Put(A, Iota<uint16_t>(256));
    ub.Run([] { Transpose(At<uint16_t>(0), At<uint16_t>(A), {}, {0, 0, 16, 16, TransposeType::TRANSPOSE_ND2ND_B16}); });
    EXPECT_THAT(ub.Get<uint16_t>(0, 3), ElementsAre(0, 16, 32));
    EXPECT_THAT(ub.Try([] { Transpose(At<half>(0), At<half>(A), {}, {}); }), Says("does nothing"));
}

TEST(Overloads, TakeTheVendorsTemplateArguments)
{
    Ub ub("950");
    ub.Put<int16_t>(A, {5, 30000, 30000});
    ub.Put(B, Iota<float>(256));
    ub.Run([] {
        SetVectorMask<int16_t>(1);
        Adds<int16_t, int16_t, false>(At<int16_t>(0), At<int16_t>(A), 2, MASK_PLACEHOLDER, 1, {1, 1, 8, 8});
        ShiftRight<int16_t, int16_t>(At<int16_t>(32), At<int16_t>(A), 1, 1, 1, {}, false);
        ShiftLeft<int16_t, int16_t>(At<int16_t>(64), At<int16_t>(A), At<int16_t>(A), 1);
        WholeReduceSum<int16_t, true, int32_t>(At<int32_t>(96), At<int16_t>(A), 3, 1, 1, 1, 8);
        FusedMulsCast(At<half>(128), At<float>(B), 3.F, 2);
        CastImpl(PointerAt<half>(160), PointerAt<float>(B), RoundMode::CAST_NONE, 3);
        float* to[16];
        float* from[16];
        for (int row = 0; row < 16; ++row) {
            to[row] = PointerAt<float>(1024 + 32 * row);
            from[row] = PointerAt<float>(B + 32 * row);
        }
        TransDataTo5HDImpl(to, from, {});
    });
    EXPECT_THAT(ub.Get<uint16_t>(0, 2), ElementsAre(7, 0xa5a5));
    EXPECT_EQ(ub.Get<int16_t>(32, 1)[0], 2);
    EXPECT_EQ(ub.Get<int16_t>(64, 1)[0], 160);
    EXPECT_EQ(ub.Get<int32_t>(96, 1)[0], 60005);
    EXPECT_EQ(ub.Get<half>(128, 2)[1], half(3));
    EXPECT_EQ(ub.Get<half>(160, 3)[2], half(2));
    EXPECT_THAT(ub.Get<float>(1024, 3), ElementsAre(0, 8, 16));
}

}  // namespace
}  // namespace cubelab::test
