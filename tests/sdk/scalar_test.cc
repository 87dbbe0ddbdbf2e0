#include "tests/sdk/kernel_test.h"

namespace cubelab::test {
namespace {

using namespace AscendC;
using enum RoundMode;

TEST(Scalar, CountsBitsAsDocumented)
{
    EXPECT_EQ(CountLeadingZero(0x0100000000000020), 7);
    EXPECT_EQ(CountLeadingZero(0), 64);
    EXPECT_EQ(CountBitsCntSameAsSignBit(0x0100000000000020), 6);
    EXPECT_EQ(CountBitsCntSameAsSignBit(INT64_MAX), 0);
    EXPECT_EQ(CountBitsCntSameAsSignBit(-1), -1);
    EXPECT_EQ(GetBitCount<0>(0xf1), 59);
    EXPECT_EQ(GetSFFValue<1>(0x1000000000000100), 8);
    EXPECT_EQ(GetSFFValue<0>(0x7), 3);
    EXPECT_EQ(GetSFFValue<1>(0), -1);
}

TEST(Scalar, CastsInEachMode)
{
    EXPECT_EQ((Cast<float, int32_t, CAST_RINT>(-2.5F)), -2);
    EXPECT_EQ((Cast<float, int32_t, CAST_ROUND>(-2.5F)), -3);
    EXPECT_EQ((Cast<float, int32_t, CAST_FLOOR>(-2.25F)), -3);
    EXPECT_EQ((Cast<float, int32_t, CAST_CEIL>(2.25F)), 3);
    EXPECT_EQ((Cast<float, int32_t, CAST_CEIL>(1e10F)), INT32_MAX);
    // From 1024 on a half has steps of 1, and its last bit is the number's.
    for (const auto& [given, odd] : {std::pair{1024.0F, 1024}, {1024.25F, 1025}, {-1025.75F, -1025}, {1e6F, 65504}}) {
        EXPECT_EQ((ToFloat(Cast<float, half, CAST_ODD>(given))), odd);
    }
    EXPECT_EQ(Cast(Cast(1.00390625F)), 1);
    EXPECT_EQ(Cast(fp8_e4m3fn_t{0x3c}), 1.5F);
}

TEST(Scalar, PreloadsInstructionsInEitherSpelling)
{
    EXPECT_EQ(OnCube([] {
                  ICachePreLoad(2);
                  icache_preload(2);
              }),
              "");
}

TEST(Scalar, ReadsAndWritesGmPastTheCache)
{
    const Gm<int32_t> words(std::vector<int32_t>{5, 0});
    EXPECT_EQ(OnCube([&] { WriteGmByPassDCache(&words[1], ReadGmByPassDCache(&words[0]) + 27); }), "");
    EXPECT_EQ(words[1], 32);
}

}  // namespace
}  // namespace cubelab::test
