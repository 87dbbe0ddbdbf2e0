// The quantisation calls, against the formulas of their pages with each rounding written out.
#include <cmath>

#include "sdk/host/tiling/quant.h"
#include "tests/high_level/operands.h"

namespace cubelab::test {
namespace {

using namespace AscendC;
using namespace operands;
using testing::ElementsAre;

float Half(float value) { return half(value); }
float Brain(float value) { return bfloat16_t(value); }
int Byte(float value) { return std::clamp<int>(std::nearbyint(value), -128, 127); }

float Value(int index) { return static_cast<float>(index * 37 % 401 - 200) * 0.73F; }
int Code(int index) { return index * 29 % 256 - 128; }
float ScaleOf(int index) { return 0.3F + static_cast<float>(index % 23) * 0.057F; }
float OffsetOf(int index) { return static_cast<float>(index % 11) * 0.61F - 3; }

/// With a source of T, and scales and offsets of S.
template <class T, class S>
struct Prepared : Ub {
    Prepared(const char* chip, const std::function<float(int)>& source) : Ub(chip)
    {
        Put(SOURCE, Tabulate<T>(2560, source));
        Put(SCALES, Tabulate<S>(512, ScaleOf));
        Put(OFFSETS, Tabulate<S>(512, OffsetOf));
    }
};

/// Which scale an element of 35 x 64 has, or of 23 x 96 where the groups of 64 lie along the rows.
int OfToken(int index) { return index / 64; }
int OfChannel(int index) { return index % 64; }
int OfRowGroup(int index) { return index / 64 / 32 * 64 + index % 64; }
int OfColumnGroup(int index) { return index / 96 * 2 + index % 96 / 64; }

TEST(AscendQuant, ComputesInHalfAPieceAtATime)
{
    for (const char* chip : CHIPS) {
        Prepared<float, float> ub(chip, Value);
        ub.Run([] {
            AscendQuant(At<int8_t>(0), At<float>(SOURCE), Spare(512), 0.9F, 0.3F, 1001);
            AscendQuant(At<int8_t>(1024), Sized<float>(SOURCE, 960), Spare(128), Sized<float>(SCALES, 96),
                        Sized<float>(OFFSETS, 96));
        });
        const auto quantised = [](int i, float scale, float offset) {
            return Byte(Half(Half(Half(Value(i)) * Half(scale)) + Half(offset)));
        };
        EXPECT_EQ(ub.Get<int8_t>(0, 1001), Tabulate<int8_t>(1001, [&](int i) { return quantised(i, 0.9F, 0.3F); }));
        EXPECT_EQ(ub.Get<uint8_t>(1001, 1)[0], Ub::UNTOUCHED);
        EXPECT_EQ(ub.Get<int8_t>(1024, 960),
                  Tabulate<int8_t>(960, [&](int i) { return quantised(i, ScaleOf(i % 96), OffsetOf(i % 96)); }));
        EXPECT_EQ(ub.Get<float>(SCALES, 1)[0] == ScaleOf(0), HasRegisters(chip)) << "dav-2201 casts them in place";
    }
}

constexpr AscendQuantConfig CONSTANT_COUNTS = {128, 0, 64, 256};

TEST(AscendQuant, WorksInPlaceAndTakesCountsFromItsConfig)
{
    for (const char* chip : CHIPS) {
        Prepared<half, half> ub(chip, Value);
        ub.Run([] {
            const auto scales = At<half>(SCALES);
            AscendQuant<half, false, CONSTANT_COUNTS>(At<int8_t>(0), At<half>(SOURCE), Spare(256), scales, half(2));
            AscendQuant(At<int8_t>(SOURCE), At<half>(SOURCE), Spare(512), scales, half(2), 64, 1280);
        });
        const auto expected = [](int i) { return Byte(Half(Half(Half(Value(i)) * Half(ScaleOf(i % 64))) + 2)); };
        EXPECT_EQ(ub.Get<int8_t>(0, 128), Tabulate<int8_t>(128, expected));
        EXPECT_EQ(ub.Get<uint8_t>(128, 1)[0], Ub::UNTOUCHED);
        EXPECT_EQ(ub.Get<int8_t>(SOURCE, 1280), Tabulate<int8_t>(1280, expected));
    }
}

constexpr AscendQuantConfig FLOORS = {true, 0, RoundMode::CAST_FLOOR};
constexpr AscendQuantPolicy IN_GROUPS = AscendQuantPolicy::PER_GROUP;
constexpr QuantizeConfig BY_TOKEN = {QuantizePolicy::PER_TOKEN, true, RoundMode::CAST_CEIL};
constexpr QuantizeConfig BY_GROUP = {QuantizePolicy::PER_GROUP, false};
constexpr QuantizeConfig BY_TENSOR = {QuantizePolicy::PER_TENSOR, false};

TEST(Quantize, FollowsEachPolicyAndRounding)
{
    Prepared<half, half> ub("950", Value);
    ub.Run([] {
        const auto [x, scales, offsets] = std::array{At<half>(SOURCE), At<half>(SCALES), At<half>(OFFSETS)};
        AscendQuant<int8_t, half, half, false, FLOORS, IN_GROUPS>(At<int8_t>(0), x, scales, offsets,
                                                                  {35, 64, 2240, 32});
        Quantize<BY_TOKEN>(At<int8_t>(2560), x, Spare(512), scales, half(0.5), {35, 64});
        Quantize<BY_GROUP>(At<int8_t>(5120), x, scales, offsets, {23, 96, 64});
    });
    const auto product = [](int i, int scale) { return Half(Value(i)) * Half(ScaleOf(scale)); };
    EXPECT_EQ(ub.Get<int8_t>(0, 2240), Tabulate<int8_t>(2240, [&](int i) {
                  return Byte(std::floor(Half(Half(product(i, OfRowGroup(i))) + Half(OffsetOf(OfRowGroup(i))))));
              }));
    EXPECT_EQ(ub.Get<int8_t>(2560, 2240),
              Tabulate<int8_t>(2240, [&](int i) { return Byte(std::ceil(product(i, OfToken(i)) + 0.5F)); }));
    EXPECT_EQ(ub.Get<int8_t>(5120, 2208),
              Tabulate<int8_t>(2208, [&](int i) { return Byte(product(i, OfColumnGroup(i))); }));
}

TEST(Quantize, GivesSmallFloatsThatSaturate)
{
    Ub ub("950");
    ub.Put(SOURCE, Tabulate<float>(64, [](int i) { return std::array{0.5, -0.75, 1e6, 0.53125}[i % 4]; }));
    ub.Put<float>(SCALES, {2, 4});
    ub.Run([] {
        const auto x = At<float>(SOURCE);
        AscendQuant(At<fp8_e4m3fn_t>(0), x, 2, 0, 4);
        Quantize<BY_TENSOR>(At<fp8_e5m2_t>(32), x, 2.F, 7.F, {1, 4});
        Quantize<BY_TENSOR>(At<hifloat8_t>(64), x, 2.F, 7.F, {1, 4});
        Quantize<BY_GROUP>(At<fp4x2_e2m1_t>(96), x, At<float>(SCALES), 0.F, {1, 64, 32});
    });
    EXPECT_THAT(ub.Get<uint8_t>(0, 4), ElementsAre(0x38, 0xbc, 0x7e, 0x38));
    EXPECT_THAT(ub.Get<uint8_t>(32, 4), ElementsAre(0x3c, 0xbe, 0x7b, 0x3c));
    EXPECT_THAT(ub.Get<uint8_t>(64, 4), ElementsAre(0x08, 0x8c, 0x6e, 0x09));  // the tie goes away from zero
    EXPECT_THAT(ub.Get<uint8_t>(96, 2), ElementsAre(0xb2, 0x27));
    EXPECT_THAT(ub.Get<uint8_t>(112, 2), ElementsAre(0xd4, 0x47));
}

template <class T>
void CheckWeights(float (*round)(float))
{
    constexpr bool IS_HALF = std::is_same_v<T, half>;
    for (const char* chip : CHIPS) {
        Prepared<int8_t, T> ub(chip, Code);
        ub.Run([] {
            const auto x = Sized<int8_t>(SOURCE, 1024);
            auto offsets = At<T>(OFFSETS);
            const auto scales = At<T>(SCALES);
            const uint32_t row[] = {1, 64};
            offsets.SetShapeInfo(ShapeInfo(2, row));
            AscendAntiQuant<int8_t, T, false>(At<T>(0), x, offsets, scales, Spare(1024), 16);
            AscendAntiQuant<int8_t, T, true>(At<T>(2048), x, offsets, scales, Spare(5120), 64, {16, 1, 16, 1});
            AscendAntiQuant<int8_t, T, false>(At<T>(4096), x, scales, Spare(1024), 16, {0, 0, 4, 64});
            AscendAntiQuant<int8_t, T, true>(At<T>(6144), x, T(1.5), T(0.3), Spare(1024), 64);
        });
        const auto expect = [&](int address, bool roundsSum, auto offset, auto scale) {
            EXPECT_EQ(AsFloats(ub.template Get<T>(address, 1024)),
                      Tabulate<float>(1024,
                                      [&](int i) {
                                          const float sum = static_cast<float>(Code(i)) + round(offset(i));
                                          return round((roundsSum ? round(sum) : sum) * round(scale(i)));
                                      }))
                << chip << " at " << address;
        };
        expect(
            0, IS_HALF || HasRegisters(chip), [](int i) { return OffsetOf(i % 64); },
            [](int i) { return ScaleOf(i % 64); });
        expect(2048, IS_HALF, [](int i) { return OffsetOf(i / 64); }, [](int i) { return ScaleOf(i / 64); });
        expect(4096, IS_HALF, [](int) { return 0.F; }, [](int i) { return ScaleOf(i / 256 * 64 + i % 64); });
        expect(6144, IS_HALF, [](int) { return 1.5F; }, [](int) { return 0.3F; });
    }
}

TEST(AscendAntiQuant, WidensToHalf) { CheckWeights<half>(Half); }
TEST(AscendAntiQuant, WidensToBfloat16) { CheckWeights<bfloat16_t>(Brain); }

TEST(AscendAntiQuant, WidensFourBits)
{
    Prepared<uint8_t, half> integers("910B3", [](int) { return 0x7e; });
    integers.Run([] {
        AscendAntiQuant<int4b_t, half, true>(At<half>(0), Sized<int4b_t>(SOURCE, 256), At<half>(SCALES), Spare(0), 128,
                                             {0, 0, 2, 2});
    });
    EXPECT_EQ(AsFloats(integers.Get<half>(0, 256)),
              Tabulate<float>(256, [](int i) { return Half((i % 2 == 0 ? -2 : 7) * Half(ScaleOf(i / 64))); }));

    static constexpr AntiQuantizeConfig GROUPS = {AntiQuantizePolicy::PER_GROUP, false};
    Prepared<uint8_t, half> floats("950", [](int) { return 0xf3; });
    floats.Put(SCALES, Tabulate<uint8_t>(128, [](int i) { return 125 + i % 5; }));
    floats.Run([] {
        const auto x = At<fp4x2_e2m1_t>(SOURCE);
        const auto scales = At<fp8_e8m0_t>(SCALES);
        AscendAntiQuant<fp4x2_e2m1_t, half, false>(At<half>(0), x, scales, 34, {0, 0, 2, 64});
        AscendAntiQuant<fp4x2_e2m1_t, bfloat16_t, true>(At<bfloat16_t>(5120), x, scales, Spare(64), 64, {0, 0, 5, 2});
        AntiQuantize<GROUPS>(At<half>(6144), x, scales, scales, {5, 64, 32});
    });
    const auto scaled = [](int i, int scale) { return std::ldexp(i % 2 == 0 ? 1.5 : -6, scale % 5 - 2); };
    const auto alongRows = Tabulate<float>(320, [&](int i) { return scaled(i, i / 32); });
    EXPECT_EQ(AsFloats(floats.Get<half>(0, 2176)),
              Tabulate<float>(2176, [&](int i) { return scaled(i, OfRowGroup(i)); }));
    EXPECT_EQ(AsFloats(floats.Get<bfloat16_t>(5120, 320)), alongRows);
    EXPECT_EQ(AsFloats(floats.Get<half>(6144, 320)), alongRows);
}

TEST(AntiQuantize, ComputesInFloatWhereTheOlderCallRounds)
{
    static constexpr AntiQuantizeConfig NEWER = {AntiQuantizePolicy::PER_CHANNEL, true};
    static constexpr AscendAntiQuantConfig TRANSPOSED = {true, true};
    static constexpr AscendAntiQuantPolicy TOKENS = AscendAntiQuantPolicy::PER_TOKEN;
    static constexpr AntiQuantizeConfig WHOLE = {AntiQuantizePolicy::PER_TENSOR, true};
    Prepared<int8_t, half> ub("950", Code);
    ub.Put<uint8_t>(SPARE, {0x38, 0xc4});
    ub.Run([] {
        const auto [scales, offsets] = std::array{At<half>(SCALES), At<half>(OFFSETS)};
        AntiQuantize<NEWER>(At<half>(0), At<int8_t>(SOURCE), scales, offsets, {35, 64});
        AscendAntiQuant<half, int8_t, half, TRANSPOSED, TOKENS>(At<half>(4480), At<int8_t>(SOURCE), scales, offsets,
                                                                {35, 64, 2240});
        AntiQuantize<WHOLE>(At<half>(9216), At<fp8_e4m3fn_t>(SPARE), half(2), half(0.25), {1, 2});
    });
    const auto sum = [](int i) { return static_cast<float>(Code(i)) + Half(OffsetOf(OfChannel(i))); };
    const auto scale = [](int i) { return Half(ScaleOf(OfChannel(i))); };
    EXPECT_EQ(AsFloats(ub.Get<half>(0, 2240)), Tabulate<float>(2240, [&](int i) { return Half(sum(i) * scale(i)); }));
    EXPECT_EQ(AsFloats(ub.Get<half>(4480, 2240)),
              Tabulate<float>(2240, [&](int i) { return Half(Half(sum(i)) * scale(i)); }));
    EXPECT_THAT(AsFloats(ub.Get<half>(9216, 2)), ElementsAre(2.5, -5.5));
}

TEST(AscendDequant, ScalesColumnsAndPadsRows)
{
    for (const char* chip : CHIPS) {
        Prepared<int32_t, float> ub(chip, std::identity());
        Watcher watcher;
        ub.Run([] {
            const auto x = At<int32_t>(SOURCE);
            AscendDequant(At<bfloat16_t>(0), x, At<float>(SCALES), Spare(64), {2, 8, 3});
            AscendDequant(At<float>(256), x, At<float>(SCALES), Spare(64), {1, 16, 8});
            AscendDequant(At<float>(512), x, 3.F, Spare(96), {1, 16, 3});
            AscendDequant(At<float>(1024), x, At<float>(SCALES), Spare(2432), {3, 304, 304});
        });
        EXPECT_THAT(AsFloats(ub.Get<bfloat16_t>(32, 2)), ElementsAre(Brain(8 * ScaleOf(0)), Brain(9 * ScaleOf(1))));
        EXPECT_EQ(ub.Get<float>(256, 16), Tabulate<float>(16, [](int i) { return i * ScaleOf(i % 8); }));
        EXPECT_THAT(ub.Get<float>(512, 3), ElementsAre(0, 3, 6));
        EXPECT_EQ(ub.Get<float>(1024, 912), Tabulate<float>(912, [](int i) { return i * ScaleOf(i % 304); }));
        const Bytes unscaled = Range(6, 10) | Range(38, 10) | Range(524, 52) | Range(SPARE, 2432);
        EXPECT_EQ(watcher.written, Range(0, 6) | Range(32, 6) | Range(256, 64) | Range(512, 12) | Range(1024, 3648) |
                                       (HasRegisters(chip) ? Bytes() : unscaled));
    }
}

TEST(AscendDequant, TakesItsRowFromTheScalesAndFloatsFromWords)
{
    for (const char* chip : CHIPS) {
        Prepared<int32_t, float> ub(chip, Code);
        ub.Run([] {
            const auto x = Sized<int32_t>(SOURCE, 96);
            AscendDequant(At<half>(0), x, Sized<uint64_t>(SCALES, 32), Spare(256));
            AscendDequant(At<float>(256), x, Sized<float>(SCALES, 32), Spare(256), 70);
            AscendDequant(At<bfloat16_t>(SOURCE), x, 0.5F, Spare(256), {3, 32, 20});
        });
        EXPECT_EQ(AsFloats(ub.Get<half>(0, 96)),
                  Tabulate<float>(96, [](int i) { return Half(Code(i) * ScaleOf(i % 32 * 2)); }));
        EXPECT_EQ(ub.Get<float>(256, 70), Tabulate<float>(70, [](int i) { return Code(i) * ScaleOf(i % 32); }));
        for (int row = 0; row < 3; ++row) {
            EXPECT_EQ(AsFloats(ub.Get<bfloat16_t>(SOURCE + 64 * row, 20)),
                      Tabulate<float>(20, [&](int i) { return Code(32 * row + i) / 2.0; }));
        }
    }
}

TEST(AscendDequant, RoundsATieOfALargeSumAsItsChipDoes)
{
    for (const char* chip : CHIPS) {
        Ub ub(chip);
        ub.Put<int32_t>(SOURCE, {(1 << 24) + 1, -(1 << 24) - 1, (1 << 25) + 1, INT32_MIN});
        ub.Run([] { AscendDequant(At<float>(0), At<int32_t>(SOURCE), 1.F, Spare(64), {1, 8, 4}); });
        const float tie = HasRegisters(chip) ? 0x1p24F + 2 : 0x1p24F;
        EXPECT_THAT(ub.Get<float>(0, 4), ElementsAre(tie, -tie, 0x1p25F, -0x1p31F));
    }
}

constexpr DequantizeConfig TOKEN_SUMS = {DequantizePolicy::PER_TOKEN};

TEST(Dequantize, FollowsEachPolicy)
{
    static constexpr AscendDeQuantConfig ALONG_ROWS = {false};
    static constexpr AscendDeQuantPolicy GROUPS = AscendDeQuantPolicy::PER_GROUP;
    Prepared<int32_t, float> ub("950", Code);
    ub.Run([] {
        const auto scales = At<float>(SCALES);
        Dequantize<TOKEN_SUMS>(At<half>(0), At<int32_t>(SOURCE), scales, LocalTensor<float>(), {35, 64});
        AscendDequant<half, int32_t, float, ALONG_ROWS, GROUPS>(At<half>(4480), At<int32_t>(SOURCE), scales, scales,
                                                                {23, 96, 2208, 64});
    });
    EXPECT_EQ(AsFloats(ub.Get<half>(0, 2240)),
              Tabulate<float>(2240, [](int i) { return Half(Code(i) * ScaleOf(OfToken(i))); }));
    EXPECT_EQ(AsFloats(ub.Get<half>(4480, 2208)),
              Tabulate<float>(2208, [](int i) { return Half(Code(i) * ScaleOf(OfColumnGroup(i))); }));
}

TEST(Quantisation, ReportsWhatGoesWrongOnTheCard)
{
    const auto sums = At<int32_t>(SOURCE);
    const auto scales = At<half>(SCALES);
    const auto bytes = Sized<int8_t>(SOURCE, 1024);
    const auto y = At<half>(0);
    const auto tokens = [&](uint32_t m, uint32_t n) {
        return [=] { Dequantize<TOKEN_SUMS>(y, sums, scales, 0, {m, n}); };
    };
    EXPECT_THAT(Ub().Try(tokens(2, 16)), Says("Dequantize", "dav-3510 has it"));
    EXPECT_THAT(Ub("950").Try(tokens(2, 8)), Says("error", "rows of 16 bytes"));
    EXPECT_THAT(Ub("950").Try(tokens(100000, 16)), Says("error", "[bounds]"));
    EXPECT_THAT(Ub("950").Try([&] { Quantize<BY_GROUP>(bytes, y, scales, scales, {1, 32}); }), Says("groupSize = 0"));
    EXPECT_THAT(Ub().Try([&] { AscendDequant(At<float>(0), sums, 1.F, Spare(480), {2, 64, 64}); }),
                Says("at least 512"));
    const auto brains = At<bfloat16_t>(SCALES);
    EXPECT_THAT(
        Ub().Try([&] { AscendAntiQuant<int8_t, bfloat16_t, true>(At<bfloat16_t>(0), bytes, brains, Spare(4096), 64); }),
        Says("at least 5120"));
    EXPECT_THAT(Ub().Try([&] { AscendAntiQuant<int8_t, half, false>(y, bytes, At<half>(OFFSETS + 32), Spare(0), 16); }),
                Says("does not know the shape"));
    EXPECT_THAT(Ub().Try([&] { AscendAntiQuant<int8_t, half, false>(y, bytes, scales, scales, 16, {2, 64, 2, 64}); }),
                Says("error", "ignores groups"));
}

TEST(Quantisation, CarriesGarbageToGmAndRacesWithACopy)
{
    for (const char* chip : CHIPS) {
        const auto run = [&](int written, bool waits) {
            return ReportOfResult(chip, [&] {
                Duplicate(At<half>(SOURCE), half(1), written);
                PipeBarrier<PIPE_V>();
                AscendQuant(At<int8_t>(0), Sized<half>(SOURCE, 64), Spare(512), 1, 0);
                if (waits) {
                    PipeBarrier<PIPE_ALL>();
                }
            });
        };
        EXPECT_EQ(run(64, true), "");
        EXPECT_THAT(run(64, false), Says("[race]", "AscendQuant on V"));
        EXPECT_THAT(run(63, true), Says("[uninitialized]", "AscendQuant"));
    }
}

TEST(Quantisation, TheHostGivesTheVendorsSizes)
{
    uint32_t most = 0;
    uint32_t least = 0;
    const TensorShape shape({16, 100});
    GetAscendQuantMaxMinTmpSize(shape, 4, most, least);
    EXPECT_EQ(std::pair(most, least), std::pair(3200U, 512U));
    GetAscendDequantMaxMinTmpSize(shape, 4, most, least);
    EXPECT_EQ(std::pair(most, least), std::pair(7088U, 1088U));
    GetAscendAntiQuantMaxMinTmpSize(shape, TensorShape({1, 100}), false, ge::DT_INT8, ge::DT_BF16, most, least);
    EXPECT_EQ(std::pair(most, least), std::pair(4896U, 4896U));
    GetAscendAntiQuantMaxMinTmpSize(shape, TensorShape({1, 1}), true, ge::DT_INT8, ge::DT_BF16, most, least);
    EXPECT_EQ(std::pair(most, least), std::pair(6400U, 1024U));
    EXPECT_EQ(GetAscendAntiQuantMinTmpSize(shape, TensorShape({16, 1}), true, ge::DT_INT4, ge::DT_BF16), 5120U);
}

}  // namespace
}  // namespace cubelab::test
