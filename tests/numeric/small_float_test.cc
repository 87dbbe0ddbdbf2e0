#include "model/numeric/small_float.h"

#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <fstream>
#include <iterator>
#include <sstream>
#include <vector>

namespace cubelab {
namespace {

/// One line of the file that make_reference.py writes.
std::vector<uint32_t> Reference(DType type, const std::string& kind)
{
    const std::string start = std::string(Name(type)) + " " + kind;
    std::ifstream file(SMALL_FLOATS_REFERENCE);
    for (std::string line; std::getline(file, line);) {
        if (line.starts_with(start)) {
            std::istringstream numbers(line.substr(start.size()));
            return {std::istream_iterator<uint32_t>(numbers >> std::hex), {}};
        }
    }
    return {};
}

class SmallFloat : public testing::TestWithParam<DType> {};

TEST_P(SmallFloat, EveryCodeHasTheReferenceValueAndComesBack)
{
    const std::vector<uint32_t> expected = Reference(GetParam(), "values");
    ASSERT_EQ(expected.size(), 1U << Bits(GetParam()));
    for (size_t code = 0; code < expected.size(); ++code) {
        const float value = DecodeSmallFloat(GetParam(), code);
        if (std::isnan(std::bit_cast<float>(expected[code]))) {
            EXPECT_TRUE(std::isnan(value)) << code;
            continue;
        }
        EXPECT_EQ(std::bit_cast<uint32_t>(value), expected[code]) << code;
        for (const Rounding rounding : {Rounding::NearestEven, Rounding::Down, Rounding::Up, Rounding::Odd}) {
            EXPECT_EQ(EncodeSmallFloat(GetParam(), value, rounding, false), code);
        }
    }
}

TEST_P(SmallFloat, RoundsAtEveryMidpointAsTheReferenceDoes)
{
    const bool tiesAway = GetParam() == DType::HiFloat8;
    const std::vector<uint32_t> pairs = Reference(GetParam(), "rounded");
    ASSERT_GT(pairs.size(), 3U << Bits(GetParam()));
    for (size_t i = 0; i < pairs.size(); i += 2) {
        const auto value = std::bit_cast<float>(pairs[i]);
        const Rounding rounding = tiesAway ? Rounding::NearestAway : Rounding::NearestEven;
        EXPECT_EQ(EncodeSmallFloat(GetParam(), value, rounding, false), pairs[i + 1]) << value;
    }
}

INSTANTIATE_TEST_SUITE_P(Formats, SmallFloat,
                         testing::Values(DType::Fp8E4M3, DType::Fp8E5M2, DType::HiFloat8, DType::Fp4E2M1,
                                         DType::Fp4E1M2, DType::Fp8E8M0),
                         [](const auto& info) { return Name(info.param); });

float Through(DType type, float value, Rounding rounding, bool saturate = false)
{
    return DecodeSmallFloat(type, EncodeSmallFloat(type, value, rounding, saturate));
}

TEST(SmallFloatRounding, DirectedModesPickTheNamedNeighbour)
{
    for (const DType type : {DType::Fp4E2M1, DType::Fp4E1M2}) {
        for (uint8_t code = 0; code < 7; ++code) {
            const float below = DecodeSmallFloat(type, code);
            const float above = DecodeSmallFloat(type, code + 1);
            for (const float value :
                 {std::nextafter(below, above), (below + above) / 2, std::nextafter(above, below)}) {
                EXPECT_EQ(Through(type, value, Rounding::Down), below);
                EXPECT_EQ(Through(type, -value, Rounding::Down), -above);
                EXPECT_EQ(Through(type, value, Rounding::Up), above);
                EXPECT_EQ(Through(type, -value, Rounding::Up), -below);
                EXPECT_EQ(Through(type, -value, Rounding::TowardZero), -below);
                EXPECT_EQ(Through(type, value, Rounding::Odd), code % 2 != 0 ? below : above);
            }
            EXPECT_EQ(Through(type, (below + above) / 2, Rounding::NearestEven), code % 2 != 0 ? above : below);
            EXPECT_EQ(Through(type, (below + above) / 2, Rounding::NearestAway), above);
        }
    }
}

TEST(SmallFloatRounding, SaturationGivesTheLargestNumberAndZeroForNan)
{
    for (const auto [type, largest] : {std::pair{DType::Fp8E4M3, 448.0F},
                                       {DType::Fp8E5M2, 57344.0F},
                                       {DType::HiFloat8, 32768.0F},
                                       {DType::Fp4E2M1, 6.0F},
                                       {DType::Fp4E1M2, 1.75F}}) {
        EXPECT_EQ(Through(type, 1e9F, Rounding::NearestEven, true), largest);
        EXPECT_EQ(Through(type, -INFINITY, Rounding::NearestEven, true), -largest);
        EXPECT_EQ(EncodeSmallFloat(type, NAN, Rounding::NearestEven, true), 0);
        EXPECT_EQ(std::isnan(Through(type, NAN, Rounding::NearestEven)), Bits(type) == 8);
    }
    EXPECT_EQ(EncodeSmallFloat(DType::Fp8E8M0, -INFINITY, Rounding::NearestEven, false), 0xfe);
    EXPECT_EQ(EncodeSmallFloat(DType::Fp8E8M0, NAN, Rounding::NearestEven, true), 0xff);
}

TEST(SmallFloatRounding, HybridComparesTheDroppedBitsWithTheLowest)
{
    const auto hybrid = [](auto value) {
        return DecodeSmallFloat(DType::HiFloat8, EncodeHiFloat8Hybrid(value, false));
    };
    const auto withLowBits = [](float value, uint32_t low) {
        return std::bit_cast<float>(std::bit_cast<uint32_t>(value) | low);
    };
    // 17 is a quarter of the way from 16 to 20.
    EXPECT_EQ(hybrid(withLowBits(17, 0x0f00)), 20);
    EXPECT_EQ(hybrid(withLowBits(17, 0x1100)), 16);
    EXPECT_EQ(hybrid(Fp16(17)), 20);
    EXPECT_EQ(hybrid(Fp16::FromBits(Fp16(18).bits | 1)), 16);
    EXPECT_EQ(hybrid(withLowBits(8.25F, 1)), 8);
    EXPECT_EQ(hybrid(withLowBits(-8.5F, 0x3fff)), -9);
    EXPECT_EQ(hybrid(0.0F), 0);
}

TEST(Int4, RoundsAndSaturates)
{
    for (float value = -10; value <= 10; value += 0.25F) {
        const auto through = [&](Rounding rounding) {
            return static_cast<float>(DecodeInt4(EncodeInt4(value, rounding)));
        };
        const float clamped = std::fmin(std::fmax(value, -8.0F), 7.0F);
        EXPECT_EQ(through(Rounding::NearestEven), std::nearbyint(clamped));
        EXPECT_EQ(through(Rounding::NearestAway), std::round(clamped));
        EXPECT_EQ(through(Rounding::Down), std::floor(clamped));
        EXPECT_EQ(through(Rounding::Up), std::ceil(clamped));
        EXPECT_EQ(through(Rounding::TowardZero), std::trunc(clamped));
    }
    EXPECT_EQ(EncodeInt4(NAN, Rounding::Up), 0);
}

}  // namespace
}  // namespace cubelab
