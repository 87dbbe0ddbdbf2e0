#include <bit>
#include <cmath>

#include "model/numeric/float16.h"
#include "model/numeric/small_float.h"
#include "tests/simd/path_test.h"

namespace cubelab::simd {
namespace {

using Widened = PathTest;

TEST_P(Widened, EveryCodeTimesItsScale)
{
    for (const DType input : {DType::Fp8E4M3, DType::Fp8E5M2, DType::HiFloat8, DType::Fp4E2M1, DType::Fp4E1M2}) {
        for (const bool scaled : {false, true}) {
            constexpr int64_t ROWS = 45;
            constexpr int64_t K = 128;
            const int64_t perBlock = 256 / Bits(input);
            const Operand from(K / perBlock * 3 * 512, random_);
            const Operand scales(3 * 64, random_);
            const Operand to(K / 16 * 3 * 512, random_);
            for (int at = 0; at < 256; ++at) {
                from.Data()[at] = static_cast<std::byte>(at);
            }
            scales.Data()[0] = std::byte{0};
            scales.Data()[1] = std::byte{255};
            Widen({input, to.Data(), from.Data(), ROWS, K, 512, 3 * 512, scaled ? scales.Data() : nullptr, 64});
            for (int64_t cell = 0; cell < ROWS * K; ++cell) {
                const int64_t row = cell / K;
                const int64_t p = cell % K;
                const int64_t bit = (p / perBlock * 48 + row) * 256 + p % perBlock * Bits(input);
                const int scale = Get<uint8_t>(scales.Data() + row / 16 * 64 + p / 64 * 32 + row % 16 * 2 + p / 32 % 2);
                const float value = DecodeSmallFloat(input, Get<uint8_t>(from.Data() + bit / 8) >> bit % 8);
                const float want = !scaled ? value : scale == 255 ? NAN : std::ldexp(value, scale - 127);
                const auto got = Get<Bf16>(to.Data() + (p / 16 * 48 + row) * 32 + p % 16 * 2);
                ASSERT_TRUE(std::isnan(want) ? std::isnan(got) : got.bits == std::bit_cast<uint32_t>(want) >> 16)
                    << Name(input) << ": " << got << " for " << want;
            }
        }
    }
}

CUBELAB_ON_EVERY_PATH(Widened);

}  // namespace
}  // namespace cubelab::simd
