#include <bit>
#include <cfenv>
#include <optional>
#include <thread>

#include "tests/simd/multiply_reference.h"
#include "tests/simd/path_test.h"

namespace cubelab::simd {
namespace {

constexpr DType INPUTS[] = {DType::Fp32, DType::Fp16, DType::Bf16, DType::Int8, DType::Int4};

enum class Values : uint8_t {
    Ordinary,  // near 1, so that every product shows in the sum
    Tiny,      // subnormal inputs and sums; for integers, ordinary
    Zeros,     // of both signs, mostly so that the sums stay -0; for integers, the most negative inputs
    Extreme,   // some infinities, NaNs and largest numbers; for integers, sums that saturate
};

class Multiplied : public PathTest {
protected:
    /// `role` is 0 for A, 1 for B and 2 for a start value.
    uint32_t Draw(DType type, Values values, int role)
    {
        const auto bits = static_cast<uint32_t>(random_());
        if (type == DType::Int32) {
            const bool nearLimit = values == Values::Extreme && Between(0, 99) == 0;
            return nearLimit ? INT32_MAX + Between(-300, 300) : static_cast<int32_t>(bits) >> 2;
        }
        const uint32_t sign = 1U << (Bits(type) - 1);
        if (!IsFloat(type)) {
            return values == Values::Zeros ? sign : bits;
        }
        const int mantissaBits = type == DType::Fp32 ? 23 : type == DType::Fp16 ? 10 : 7;
        const uint32_t top = (sign - 1) >> mantissaBits;
        const auto withExponent = [&](int64_t exponent) {
            const uint32_t tieProne = Between(0, 3) == 0 && type == DType::Fp32 ? ~0x7ffU : ~0U;
            return (bits & tieProne & (sign | ((1U << mantissaBits) - 1))) | exponent << mantissaBits;
        };
        if (values == Values::Zeros) {
            return (role != 1) == (Between(0, 199) != 0) ? sign : 0;
        }
        if (values == Values::Tiny) {
            return withExponent(role == 2 || Between(0, 7) == 0 ? Between(0, 2) : top / 4 + Between(-4, 1));
        }
        if (values == Values::Extreme && Between(0, 99) == 0) {
            const uint32_t infinity = top << mantissaBits;
            return std::array{infinity, infinity - 1, infinity + 1, sign - 1}[Between(0, 3)] | (bits & sign);
        }
        return withExponent(top / 2 + Between(-3, 3));
    }

    static void PutInput(DType type, std::byte* operand, int64_t place, uint32_t bits)
    {
        std::byte* at = operand + place / 8;
        if (type == DType::Int4) {
            *at = (*at & ~std::byte(15 << place % 8)) | std::byte((bits & 15) << place % 8);
        } else {
            std::memcpy(at, &bits, Bits(type) / 8);
        }
    }

    /// Moves the first rows of an operand to `matrix`. `placeOf` finds an element where they are now.
    template <class PlaceOf>
    PlainRows MakePlain(std::optional<Operand>& matrix, const MultiplyJob& job, const std::byte* fractals,
                        int64_t count, bool depthIsContiguous, PlaceOf placeOf)
    {
        const int64_t size = BytesOf(job.input, 1);
        const int64_t lineBytes = (depthIsContiguous ? job.k : count) * size;
        const int64_t lines = depthIsContiguous ? count : job.k;
        const bool inFractals = (depthIsContiguous || size < 4) && Between(0, 2) == 0;
        const int64_t pitch = inFractals ? 32 : lineBytes + Gap();
        const int64_t blockStride = inFractals ? lines * 32 + Gap() : 32;
        const auto offsetOf = [&](int64_t line, int64_t byte) {
            return line * pitch + byte / 32 * blockStride + byte % 32;
        };
        std::byte* origin = matrix.emplace(offsetOf(lines - 1, lineBytes - 1) + 1, random_).Data();
        for (int64_t cell = 0; cell < count * job.k; ++cell) {
            const int64_t row = cell / job.k;
            const int64_t depth = cell % job.k;
            std::memcpy(origin + (depthIsContiguous ? offsetOf(row, depth * size) : offsetOf(depth, row * size)),
                        fractals + placeOf(row, depth) / 8, size);
        }
        return {origin, pitch, count, depthIsContiguous, blockStride};
    }

    /// The same job, with some of its rows and columns in plain matrices.
    void MultiplyWithPlainRows(MultiplyJob job)
    {
        std::optional<Operand> a;
        std::optional<Operand> b;
        const auto someOf = [&](int64_t all) { return std::min(all, Between(0, all / 16 + 2) * 16); };
        if (const int64_t rows = someOf(job.m); rows > 0) {
            job.plainA =
                MakePlain(a, job, job.a, rows, true, [&](int64_t i, int64_t p) { return PlaceInA(job, i, p); });
            job.a = rows == job.m ? nullptr : job.a + rows / 16 * job.aRowStride;
        }
        if (const int64_t columns = someOf(RoundUp(job.n, 16)); columns > 0) {
            job.plainB = MakePlain(b, job, job.b, columns, Between(0, 2) == 0,
                                   [&](int64_t j, int64_t p) { return PlaceInB(job, p, j); });
            job.b = columns >= job.n ? nullptr : job.b + columns * 32;
        }
        Multiply(job);
    }

    /// Gives `job` strides and operands, with random bytes wherever they should not matter, and checks its result.
    void Check(MultiplyJob job, Values values, bool hasPlainRows = false)
    {
        const int64_t blocks = DivideUp(job.k * Bits(job.input), 256);
        const int64_t columns = RoundUp(job.n, 16);
        const int64_t layout = Between(0, job.m == 1 ? 2 : 1);  // Zz, Nz, or one contiguous row
        job.aRowStride = (layout == 0 ? blocks * 512 : 512) + Gap();
        job.aDepthStride = layout == 0 ? 512 : layout == 1 ? DivideUp(job.m, 16) * job.aRowStride : 32;
        job.bDepthStride = columns * 32 + Gap();
        job.cColumnStride = RoundUp(job.m, 16) * 64 + Gap();
        const Operand a(PlaceInA(job, job.m - 1, 0) / 8 + (blocks - 1) * job.aDepthStride + 32, random_);
        const Operand b((blocks - 1) * job.bDepthStride + columns * 32, random_);
        const Operand c(OffsetInC(job, job.m - 1, columns - 1) + 4, random_);
        const Operand bias(columns * 4, random_);
        job.a = a.Data();
        job.b = b.Data();
        job.c = c.Data();
        job.bias = job.start == Accumulator::Bias ? bias.Data() : nullptr;

        const DType sum = IsFloat(job.input) ? DType::Fp32 : DType::Int32;
        for (int64_t cell = 0; cell < job.m * job.k; ++cell) {
            PutInput(job.input, a.Data(), PlaceInA(job, cell / job.k, cell % job.k), Draw(job.input, values, 0));
        }
        for (int64_t j = 0; j < columns; ++j) {
            for (int64_t p = 0; p < job.k; ++p) {
                PutInput(job.input, b.Data(), PlaceInB(job, p, j), Draw(job.input, values, 1));
            }
            for (int64_t i = 0; i < job.m; ++i) {
                Put(job.c + OffsetInC(job, i, j), Draw(sum, values, 2));
            }
            Put(bias.Data() + j * 4, Draw(sum, values, 2));
        }

        Bytes expected = c.Copy();
        ReferenceMultiply(job, expected.data());
        hasPlainRows ? MultiplyWithPlainRows(job) : Multiply(job);
        for (int64_t cell = 0; cell < job.m * columns; ++cell) {
            const int64_t at = OffsetInC(job, cell / columns, cell % columns);
            for (std::byte* result : {job.c + at, &expected[at]}) {
                if (sum == DType::Fp32 && std::isnan(Get<float>(result))) {
                    Put<uint32_t>(result, 0x7fc00000);
                }
            }
            hash_ = (hash_ ^ Get<uint32_t>(job.c + at)) * 0x100000001b3;
        }
        ASSERT_TRUE(c.Equals(expected)) << Name(job.input) << ' ' << job.m << " x " << job.n << " x " << job.k
                                        << ", start " << static_cast<int>(job.start) << ", values "
                                        << static_cast<int>(values);
    }

    MultiplyJob RandomJob(DType input)
    {
        return {.input = input,
                .m = Between(1, 35),
                .n = Between(1, 50),
                .k = Between(1, 3 * 256 / Bits(input)),
                .start = static_cast<Accumulator>(Between(0, 2))};
    }

    /// One sum, in row 0 and column 0.
    template <class In, class Sum>
    static Sum Dot(DType input, Sum start, const std::vector<In>& row, const std::vector<In>& column)
    {
        In a[256 / sizeof(In)] = {};
        In b[512 / sizeof(In)] = {};
        Sum c[16] = {start};
        std::ranges::copy(row, a);
        std::ranges::copy(column, b);
        Multiply({.input = input,
                  .a = reinterpret_cast<std::byte*>(a),
                  .b = reinterpret_cast<std::byte*>(b),
                  .c = reinterpret_cast<std::byte*>(c),
                  .m = 1,
                  .n = 1,
                  .k = std::ssize(row),
                  .start = Accumulator::Keep});
        return c[0];
    }

    uint64_t hash_ = 0xcbf29ce484222325;  // of every result so far
};

TEST_P(Multiplied, TailsStridesAndSpecialValues)
{
    for (int round = 0; round < 240; ++round) {
        ASSERT_NO_FATAL_FAILURE(Check(RandomJob(INPUTS[round % 5]), static_cast<Values>(round % 4)));
    }
}

TEST_P(Multiplied, EveryTileShape)
{
    for (int round = 0; round < 5 * 9 * 7; ++round) {
        MultiplyJob job = RandomJob(INPUTS[round % 5]);
        job.m = 1 + round / 5 % 9;
        job.n = 16 * (1 + round / (5 * 9));
        job.start = Accumulator::Keep;
        ASSERT_NO_FATAL_FAILURE(Check(job, IsFloat(job.input) ? Values::Ordinary : Values::Extreme));
    }
}

TEST_P(Multiplied, PlainRowsGiveTheSameSums)
{
    for (int round = 0; round < 160; ++round) {
        MultiplyJob job = RandomJob(INPUTS[round % 4]);
        job.m = round % 3 == 0 ? Between(1, 4) : Between(1, 40);
        job.n = Between(1, 100);
        job.k = Between(1, round % 7 == 0 ? 20 : 5) * 256 / Bits(job.input);
        job.rounding.mantissaBits = job.input == DType::Fp32 && round % 5 < 2 ? 10 : 23;
        ASSERT_NO_FATAL_FAILURE(Check(job, static_cast<Values>(round / 4 % 4), true));
    }
}

TEST_P(Multiplied, GreatestDepth)
{
    for (int round = 0; round < 10; ++round) {
        ASSERT_NO_FATAL_FAILURE(Check({.input = INPUTS[round % 5], .m = 2, .n = 16, .k = 4095},
                                      round < 5 ? Values::Ordinary : Values::Zeros));
    }
}

TEST_P(Multiplied, Fp32InputsAreRoundedFirst)
{
    for (int round = 0; round < 64; ++round) {
        MultiplyJob job = RandomJob(DType::Fp32);
        job.rounding = {.mantissaBits = 10 + round / 4 % 2, .tiesToEven = round / 8 % 2 == 0};
        ASSERT_NO_FATAL_FAILURE(Check(job, static_cast<Values>(round % 4)));
    }
}

// The reference runs on the host too, so only a constant shows that x86 and Arm agree.
TEST_P(Multiplied, GivesTheSameBitsOnEveryHost)
{
    constexpr uint64_t HASHES[] = {0x6dba7b0eb0b06815, 0x1eb51e5e81986ce7, 0x253def1806f6429b, 0xe32a8fed25cf5579,
                                   0x98fdcf2c64c72541};
    for (int type = 0; type < 5; ++type) {
        for (int round = 0; round < 8; ++round) {
            Check(RandomJob(INPUTS[type]), static_cast<Values>(round % 4));
        }
        EXPECT_EQ(hash_, HASHES[type]) << Name(INPUTS[type]);
    }
}

TEST_P(Multiplied, Bf16AddsTheOddDepthFirst)
{
    EXPECT_EQ((Dot<Bf16, float>(DType::Bf16, 0x1p24F, {1, -0x1p24}, {1, 1})), 1);
    EXPECT_EQ((Dot<Bf16, float>(DType::Bf16, 0x1p24F, {-0x1p24, 1}, {1, 1})), 0);
}

TEST_P(Multiplied, Bf16FlushesAfterRounding)
{
    EXPECT_EQ((Dot<Bf16, float>(DType::Bf16, 0x1p-126F, {-0x1p-80}, {0x1p-80})), 0x1p-126F);
    EXPECT_EQ((Dot<Bf16, float>(DType::Bf16, 0x1p-126F, {-0x1p-75}, {0x1p-75})), 0);
}

TEST_P(Multiplied, IntegersSaturateOnceAtTheEnd)
{
    EXPECT_EQ((Dot<int8_t, int32_t>(DType::Int8, INT32_MAX, {9, 0, 0, 0, -9}, {9, 0, 0, 0, 10})), INT32_MAX - 9);
    EXPECT_EQ((Dot<int8_t, int32_t>(DType::Int8, INT32_MAX - 5, {3}, {3})), INT32_MAX);
    EXPECT_EQ((Dot<int8_t, int32_t>(DType::Int8, INT32_MIN + 5, {3}, {-3})), INT32_MIN);
}

TEST_P(Multiplied, IgnoresAndKeepsTheFloatingPointEnvironment)
{
    const std::vector<Bf16> small = {0x1p-20};
    std::byte drained[2];
    const float aboveOne = 1 + 0x1p-20F;
    std::fesetround(FE_UPWARD);
    std::feclearexcept(FE_ALL_EXCEPT);
    const float sum = Dot<Bf16, float>(DType::Bf16, 1, small, small);
    Drain({drained, reinterpret_cast<const std::byte*>(&aboveOne), 1, 1, 0, 0, 0, DType::Fp16, false});
    const int raised = std::fetestexcept(FE_ALL_EXCEPT);
    const volatile float subnormal = 0x1p-149F;
    const volatile float halved = subnormal / 2;  // 0 when rounded to nearest, or flushed
    std::fesetround(FE_TONEAREST);
    EXPECT_EQ(sum, 1);
    EXPECT_EQ(Get<uint16_t>(drained), 0x3c00);
    EXPECT_EQ(raised, 0);
    EXPECT_EQ(std::bit_cast<uint32_t>(float{halved}), 1);
}

TEST_P(Multiplied, ThreadsShareNothing)
{
    const auto work = [](float value) {
        for (int round = 0; round < 5000; ++round) {
            ASSERT_EQ((Dot<float, float>(DType::Fp32, 0, {value, 1}, {value, 1})), value * value + 1);
        }
    };
    const std::jthread other(work, 2);
    work(3);
}

CUBELAB_ON_EVERY_PATH(Multiplied);

}  // namespace
}  // namespace cubelab::simd
