#include <bit>
#include <cmath>

#include "model/numeric/float16.h"
#include "tests/simd/path_test.h"

namespace cubelab::simd {
namespace {

void PutDrained(const DrainJob& job, std::byte* to, uint32_t bits)
{
    const auto value = std::bit_cast<float>(bits);
    const float kept = job.relu && !(value > 0) ? 0.0F : value;
    switch (job.output) {
        case DType::Int32: Put(to, job.relu && bits >> 31 != 0 ? 0 : bits); break;
        case DType::Fp16: Put<uint16_t>(to, std::isnan(value) ? 0x7e00 : Fp16(kept).bits); break;
        case DType::Bf16: Put<uint16_t>(to, std::isnan(value) ? 0x7fc0 : Bf16(kept).bits); break;
        default: Put(to, std::isnan(value) ? 0x7fc00000 : std::bit_cast<uint32_t>(kept)); break;
    }
}

class Drained : public PathTest {
protected:
    /// `job` has no pointers yet. `valueAt` gives the bits of the n-th sum.
    template <class Source>
    void Check(DrainJob job, Source valueAt)
    {
        const int64_t size = Bits(job.output) / 8;
        const auto source = [&](int64_t i, int64_t j) { return j / 16 * job.fromColumnStride + i * 64 + j % 16 * 4; };
        const auto target = [&](int64_t i, int64_t j) {
            return i * job.toRowStride + j / 16 * job.toColumnStride + j % 16 * size;
        };
        const Operand from(source(job.rows - 1, job.columns - 1) + 4, random_);
        const Operand to(target(job.rows - 1, job.columns - 1) + size, random_);
        job.from = from.Data();
        job.to = to.Data();
        Bytes expected = to.Copy();
        for (int64_t i = 0; i < job.rows; ++i) {
            for (int64_t j = 0; j < job.columns; ++j) {
                const uint32_t bits = valueAt(i * job.columns + j);
                Put(from.Data() + source(i, j), bits);
                PutDrained(job, &expected[target(i, j)], bits);
            }
        }
        Drain(job);
        ASSERT_TRUE(to.Equals(expected)) << Name(job.output) << ' ' << job.rows << " x " << job.columns;
    }
};

TEST_P(Drained, TailsStridesAndSpecialValues)
{
    constexpr DType OUTPUTS[] = {DType::Int32, DType::Fp32, DType::Fp16, DType::Bf16};
    constexpr uint32_t SPECIAL[] = {0, 1, 0x007fffff, 0x7f7fffff, 0x7f800000, 0x7f800001, 0x7fffffff, 0x477ff000};
    for (int round = 0; round < 200; ++round) {
        DrainJob job = {.rows = Between(1, 20), .columns = Between(1, 70), .output = OUTPUTS[round % 4]};
        job.relu = Between(0, 1) == 1;
        job.fromColumnStride = job.rows * 64 + Gap();
        const int64_t fractalRow = BytesOf(job.output, 16);
        const bool isNd = Between(0, 1) == 1;
        job.toRowStride = isNd ? BytesOf(job.output, job.columns) + Gap() : fractalRow;
        job.toColumnStride = isNd ? fractalRow : job.rows * fractalRow + Gap();
        ASSERT_NO_FATAL_FAILURE(Check(job, [&](int64_t) {
            const auto bits = static_cast<uint32_t>(random_());
            return Between(0, 3) == 0 ? SPECIAL[bits % 8] | (bits & 0x80000000) : bits;
        }));
    }
}

TEST_P(Drained, RoundsToEvenAroundEveryMidpoint)
{
    for (const DType output : {DType::Fp16, DType::Bf16}) {
        const auto valueOf = [&](int64_t code) -> double {
            return output == DType::Fp16 ? float{Fp16::FromBits(code)} : float{Bf16::FromBits(code)};
        };
        Check({.rows = 3 * 65536 / 16, .columns = 16, .toRowStride = 32, .output = output}, [&](int64_t index) {
            const auto midpoint = static_cast<float>((valueOf(index / 3) + valueOf(index / 3 + 1)) / 2);
            return std::bit_cast<uint32_t>(midpoint) + index % 3 - 1;
        });
    }
}

CUBELAB_ON_EVERY_PATH(Drained);

}  // namespace
}  // namespace cubelab::simd
