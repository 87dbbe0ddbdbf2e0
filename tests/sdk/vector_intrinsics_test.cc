// The vector calls of the C API, and through them the intrinsics that they stand for.
#include <cmath>
#include <functional>

#include "c_api/asc_simd.h"
#include "tests/sdk/raw_pointers.h"

namespace cubelab::test {
namespace {

using testing::ElementsAre;

constexpr uint32_t COUNT = 150;  // two repeats of floats and a part
constexpr uint32_t A = 4096;
constexpr uint32_t B = 8192;

/// Stores numbers as a type that is known only at run time, and reads them.
struct Codec {
    void (*place)(uint32_t offset, const std::vector<double>& values);
    std::vector<double> (*read)();
};

template <class T>
constexpr Codec CODEC = {[](uint32_t offset, const std::vector<double>& values) {
                             InUb(offset, std::vector<T>(values.begin(), values.end()));
                         },
                         [] {
                             const std::vector<T> values = HeldInUb<T>(0, COUNT + 1);
                             return std::vector<double>(values.begin(), values.end());
                         }};

/// `call` computes COUNT elements at 0 from those at A and B. `expected` takes those and the old one.
void ExpectLanes(const char* name, Codec to, Codec from, const std::vector<double>& inputs,
                 const std::function<void()>& call, const std::function<double(double, double, double)>& expected)
{
    constexpr double OLD = 3;
    std::vector<double> a(COUNT);
    std::vector<double> b(COUNT);
    for (uint32_t lane = 0; lane < COUNT; ++lane) {
        a[lane] = inputs[lane % inputs.size()];
        b[lane] = inputs[lane / inputs.size() % inputs.size()];
    }
    std::vector<double> result;
    UseChip("910B3");
    const std::string report = OnVector([&] {
        to.place(0, std::vector<double>(COUNT + 1, OLD));
        from.place(A, a);
        from.place(B, b);
        call();
        result = to.read();
    });
    ASSERT_EQ(report, "") << name;
    for (uint32_t lane = 0; lane <= COUNT; ++lane) {
        const double want = lane < COUNT ? expected(a[lane], b[lane], OLD) : OLD;
        ASSERT_NEAR(result[lane], want, 1e-6 * std::abs(want)) << name << " at " << lane;
    }
}

// clang-format off
#define LANES(To, From, inputs, expected, name, ...)                                                                   \
    ExpectLanes(#name, CODEC<To>, CODEC<From>, inputs, [] { name(Ub<To>(0), Ub<From>(A), __VA_ARGS__); },              \
                []([[maybe_unused]] double a, [[maybe_unused]] double b, [[maybe_unused]] double old) -> double {      \
                    return expected;                                                                                   \
                })
#define UNARY(T, inputs, name, expected) LANES(T, T, inputs, expected, name, COUNT)
#define BINARY(To, From, name, expected) LANES(To, From, SIGNED, expected, name, Ub<From>(B), COUNT)
#define SCALAR(T, name, scalar, expected) LANES(T, T, SIGNED, expected, name, scalar, COUNT)
// clang-format on

const std::vector<double> SIGNED = {-7, -2, 1, 4, 5, 9, -6};
const std::vector<double> POSITIVE = {0.25, 1, 4, 7};

TEST(VectorIntrinsics, Arithmetic)
{
    UNARY(half, SIGNED, asc_abs, std::abs(a));
    UNARY(float, SIGNED, asc_exp_sync, std::exp(a));
    UNARY(float, POSITIVE, asc_log, std::log(a));
    UNARY(int16_t, SIGNED, asc_not, -a - 1);
    UNARY(float, POSITIVE, asc_rcp, 1 / a);
    UNARY(int32_t, SIGNED, asc_relu, std::max(a, 0.0));
    UNARY(float, POSITIVE, asc_rsqrt, 1 / std::sqrt(a));
    UNARY(float, POSITIVE, asc_sqrt, std::sqrt(a));
    UNARY(int32_t, SIGNED, asc_copy, a);
    BINARY(half, half, asc_add, a + b);
    BINARY(int32_t, int32_t, asc_sub_sync, a - b);
    BINARY(float, float, asc_mul, a* b);
    BINARY(float, float, asc_div, a / b);
    BINARY(int16_t, int16_t, asc_max, std::max(a, b));
    BINARY(float, float, asc_min, std::min(a, b));
    BINARY(int16_t, int16_t, asc_and, static_cast<int>(a) & static_cast<int>(b));
    BINARY(int16_t, int16_t, asc_or, static_cast<int>(a) | static_cast<int>(b));
    BINARY(float, half, asc_fma, a* b + old);
    BINARY(float, float, asc_mul_add, a* old + b);
    BINARY(half, half, asc_mul_add_relu, std::max(a * old + b, 0.0));
    BINARY(int8_t, half, asc_mul_cast_half2int8, a* b);
    BINARY(uint8_t, half, asc_mul_cast_half2uint8, std::max(a * b, 0.0));
    BINARY(float, float, asc_add_relu, std::max(a + b, 0.0));
    BINARY(half, float, asc_add_relu, std::max(a + b, 0.0));
    BINARY(int8_t, half, asc_sub_relu, std::max(a - b, 0.0));
    BINARY(int8_t, int16_t, asc_sub_relu, std::max(a - b, 0.0));
    // A scalar of another type is converted.
    SCALAR(half, asc_add_scalar, 2, a + 2);
    SCALAR(float, asc_sub_scalar, 0.5, a - 0.5);
    SCALAR(int16_t, asc_sub_scalar, -3L, a + 3);
    SCALAR(float, asc_mul_scalar, half(-1.5), a * -1.5);
    SCALAR(int32_t, asc_max_scalar, int8_t{-3}, std::max(a, -3.0));
    SCALAR(int32_t, asc_min_scalar, 4.5F, std::min(a, 4.0));
    SCALAR(float, asc_leakyrelu, 0.25F, a < 0 ? a / 4 : a);
    SCALAR(int32_t, asc_shiftleft, 2U, a * 4);
    SCALAR(int16_t, asc_shiftright, 2, std::floor(a / 4));
    SCALAR(int32_t, asc_shiftright_round, 2, std::floor(a / 4 + 0.5));
    LANES(float, half, SIGNED, a * 2 + old, asc_axpy, half(2), COUNT);
    ExpectLanes(
        "asc_duplicate", CODEC<bfloat16_t>, CODEC<float>, SIGNED, [] { asc_duplicate(Ub<bfloat16_t>(0), -2.5, COUNT); },
        [](auto...) { return -2.5; });
}

// clang-format off
// The inputs lie between numbers of the destination that are `step` apart.
#define ROUNDINGS(name, To, From, inputs, step)                                                                        \
    LANES(To, From, inputs, std::nearbyint(a / step) * step, name##_rn, COUNT);                                        \
    LANES(To, From, inputs, std::round(a / step) * step, name##_rna, COUNT);                                           \
    LANES(To, From, inputs, std::floor(a / step) * step, name##_rd, COUNT);                                            \
    LANES(To, From, inputs, std::ceil(a / step) * step, name##_ru, COUNT);                                             \
    LANES(To, From, inputs, std::trunc(a / step) * step, name##_rz, COUNT)
#define EXACT(name, To, From) LANES(To, From, SIGNED, a, name, COUNT)
// clang-format on

TEST(VectorIntrinsics, Conversions)
{
    const std::vector<double> fractions = {-2.5, -1.75, 0.5, 1.25, 2.5, 3.5};
    const std::vector<double> pastHalf = {-4098, -4099, 4097, 4098, 4102};
    ROUNDINGS(asc_float2int32, int32_t, float, fractions, 1);
    ROUNDINGS(asc_int162half, half, int16_t, pastHalf, 4);
    LANES(half, float, pastHalf, a < 0 ? -4100 : 4100, asc_float2half_ro, COUNT);
    LANES(float, float, fractions, std::floor(a), asc_float2float_rd, COUNT);
    LANES(int8_t, half, fractions, std::nearbyint(a), asc_half2int8, COUNT);
    LANES(uint8_t, half, fractions, std::max(std::ceil(a), 0.0), asc_half2uint8_ru, COUNT);
    LANES(half, uint8_t, (std::vector<double>{0, 200}), a, asc_uint82half, COUNT);
    EXACT(asc_float2half, half, float);
    EXACT(asc_float2bfloat16_rn, bfloat16_t, float);
    EXACT(asc_float2int64_rz, int64_t, float);
    EXACT(asc_float2int16_rna, int16_t, float);
    EXACT(asc_half2int32_ru, int32_t, half);
    EXACT(asc_half2int16_rd, int16_t, half);
    EXACT(asc_half2float_sync, float, half);
    EXACT(asc_bfloat162float, float, bfloat16_t);
    EXACT(asc_bfloat162int32_rz, int32_t, bfloat16_t);
    EXACT(asc_int642float_rn, float, int64_t);
    EXACT(asc_int642int32, int32_t, int64_t);
    EXACT(asc_int322int64, int64_t, int32_t);
    EXACT(asc_int322int16, int16_t, int32_t);
    EXACT(asc_int322float, float, int32_t);
    EXACT(asc_int162float, float, int16_t);
    EXACT(asc_int82half, half, int8_t);
    const auto throughNibbles = [] {
        asc_half2int4_rn_sync(Ub<int4b_t>(B), Ub<half>(A), COUNT);
        asc_int42half(Ub<half>(0), Ub<int4b_t>(B), COUNT);
    };
    ExpectLanes("int4", CODEC<half>, CODEC<half>, SIGNED, throughNibbles,
                [](double a, auto...) { return std::min(a, 7.0); });
    const auto scaled = [] {
        asc_set_deq_scale(half(0.5));
        asc_deq_int322half(Ub<half>(0), Ub<int32_t>(A), COUNT);
    };
    ExpectLanes("deq", CODEC<half>, CODEC<int32_t>, SIGNED, scaled, [](double a, auto...) { return a / 2; });
    EXPECT_THAT(OnVector([] { vconv_f322f16(Ub<half>(0), Ub<int32_t>(A), 1, 1, 1, 4, 8); }),
                Says("vconv_f322f16 on", "a pointer to int32_t where it takes one to float"));
}

/// Runs it with 0, 1, 2, ... at A, and gives the start of UB.
template <class T>
std::vector<T> After(uint32_t count, const std::function<void(T* dst, T* counting)>& call)
{
    std::vector<T> result;
    UseChip("910B3");
    EXPECT_EQ(OnVector([&] {
                  call(InUb(0, std::vector<T>(count, -1)), InUb(A, Counting<T>(512)));
                  result = HeldInUb<T>(0, count);
              }),
              "");
    return result;
}

TEST(VectorIntrinsics, FollowTheMaskAndEachStride)
{
    const std::vector<float> sums = After<float>(128, [](float* dst, float* src) {
        set_vector_mask(0, 1 << 9 | 1);
        vadd(dst, src, src + 64, 2, 2, 3, 0, 5, 16, 1);
    });
    std::vector<float> expected(128, -1);
    for (const int repeat : {0, 1}) {
        for (const int block : {0, 1}) {
            expected[8 * (2 * block + 5 * repeat) + block] =
                8 * (3 * block + 16 * repeat) + 64 + 8 * repeat + 2 * block;
        }
    }
    EXPECT_EQ(sums, expected);
    EXPECT_THAT(After<float>(5,
                             [](float* dst, float* src) {
                                 set_vector_mask(0, 0b1010);
                                 vmaxs(dst, src, 2, 1, 1, 1, 8, 8, false, false);
                             }),
                ElementsAre(-1, 2, -1, 3, -1));
}

TEST(VectorIntrinsics, Reductions)
{
    const auto reduced = [](cce::c_api::Counted<cce::InUb>* call, uint32_t count) {
        return After<float>(4, [&](float* dst, float* src) { call(dst, src, count); });
    };
    const auto index = [](uint32_t lane) { return std::bit_cast<float>(lane); };
    EXPECT_THAT(reduced(asc_pair_reduce_sum, 6), ElementsAre(1, 5, 9, -1));
    EXPECT_THAT(reduced(asc_datablock_reduce_sum, 18), ElementsAre(28, 92, 33, -1));
    EXPECT_THAT(reduced(asc_datablock_reduce_max, 18), ElementsAre(7, 15, 17, -1));
    EXPECT_THAT(reduced(asc_datablock_reduce_min, 18), ElementsAre(0, 8, 16, -1));
    EXPECT_THAT(reduced(asc_repeat_reduce_sum, 66), ElementsAre(2016, 129, -1, -1));
    EXPECT_THAT(reduced(asc_repeat_reduce_max_value_index, 67), ElementsAre(63, index(63), 66, index(2)));
    EXPECT_THAT(reduced(asc_repeat_reduce_max_index_value, 67), ElementsAre(index(63), 63, index(2), 66));
    EXPECT_THAT(reduced(asc_repeat_reduce_max_only_index, 67), ElementsAre(index(63), index(2), -1, -1));
    EXPECT_THAT(reduced(asc_repeat_reduce_min_only_value, 67), ElementsAre(0, 64, -1, -1));
    EXPECT_THAT(After<float>(3, [](float* dst, float* src) { vcadd(dst, src, 2, 2, 0, 1); }),
                ElementsAre(224, -1, 736));
}

TEST(VectorIntrinsics, Comparisons)
{
    // Lanes 0 to 7 against 3.
    const auto bits = [](cce::WithScalar<>* withScalar, cce::Binary<>* withVector) {
        uint8_t found[2] = {};
        After<float>(16, [&](float* dst, float* src) {
            withScalar(dst, src, 3, 1, 1, 1, 8, 8);
            withVector(dst + 8, src, InUb(B, std::vector<float>(8, 3)), 1, 1, 1, 0, 8, 8, 0);
            found[0] = HeldInUb<uint8_t>(0, 1)[0];
            found[1] = HeldInUb<uint8_t>(32, 1)[0];
        });
        EXPECT_EQ(found[0], found[1]);
        return found[0];
    };
    EXPECT_EQ(bits(asc_eq_scalar, asc_eq), 0x08);
    EXPECT_EQ(bits(asc_ne_scalar, asc_ne), 0xf7);
    EXPECT_EQ(bits(asc_lt_scalar, asc_lt), 0x07);
    EXPECT_EQ(bits(asc_le_scalar, asc_le), 0x0f);
    EXPECT_EQ(bits(asc_gt_scalar, asc_gt), 0xf0);
    EXPECT_EQ(bits(asc_ge_scalar_sync, asc_ge_sync), 0xf8);
}

TEST(VectorIntrinsics, SelectByTheCompareMask)
{
    EXPECT_THAT(After<float>(6,
                             [](float* dst, float* src) {
                                 asc_gt_sync(src, InUb(B, std::vector<float>(64, 2)), 1, 1, 1, 1, 8, 8, 8);
                                 asc_select(dst, src + 16, src + 32, 5);
                             }),
                ElementsAre(32, 33, 34, 19, 20, -1));
    // In mode 1 the register holds the scalar, and the second source the bits.
    EXPECT_THAT(After<float>(3,
                             [](float* dst, float* src) {
                                 set_cmpmask(src + 40);
                                 set_vector_mask(0, 7);
                                 vsel(dst, src, InUb<uint64_t>(B, {0b101}), 1, 1, 1, 1, 8, 8, 8, 1);
                             }),
                ElementsAre(0, 40, 2));
}

TEST(VectorIntrinsics, LeaveResultsForTheScalarUnit)
{
    EXPECT_THAT(After<uint32_t>(3,
                                [](uint32_t* dst, uint32_t* src) {
                                    asc_reduce(dst, src, InUb<uint32_t>(B, {0b1100100}), 6);
                                    EXPECT_EQ(asc_get_rsvd_count(), 2);
                                }),
                ElementsAre(2, 5, UINT32_MAX));
    EXPECT_THAT(After<float>(1,
                             [](float* dst, float* src) {
                                 vcadd(dst, src, 2, 1, 1, 8, true);
                                 EXPECT_EQ(std::bit_cast<float>(static_cast<uint32_t>(asc_get_acc_val())), 127 * 64);
                                 float greatest = 0;
                                 uint32_t index = 0;
                                 asc_repeat_reduce_max_value_index(Ub<float>(B), src + 8, 20);
                                 asc_get_reduce_max_cnt(greatest, index);
                                 EXPECT_EQ(std::pair(greatest, index), std::pair(27.0F, 19U));
                             }),
                ElementsAre(-1));
}

TEST(VectorIntrinsics, SortAndMerge)
{
    for (const bool isPacked : {false, true}) {
        const std::vector<float> pairs = After<float>(128, [&](float* dst, float* src) {
            auto* sorted = Ub<float>(B);
            asc_bitsort_sync(sorted, src, reinterpret_cast<uint32_t*>(src + 64), 2);
            float* lists[] = {sorted, sorted + 64, nullptr, nullptr};
            isPacked ? vmrgsort4(dst, static_cast<const void*>(lists), 30 << 16 | 32, 3 << 8 | 1)
                     : asc_mrgsort4(dst, static_cast<const void*>(lists), 1, 32, 30, 0, 0, false, 3);
        });
        for (int place = 0; place < 62; ++place) {
            const int key = place < 30 ? 63 - place : 61 - place;
            ASSERT_EQ(std::pair(pairs[2 * place], pairs[2 * place + 1]), std::pair(key * 1.0F, key + 64.0F));
        }
    }
}

TEST(VectorIntrinsics, RequantiseIntoHalvesOfBlocks)
{
    const std::vector<int8_t> bytes = After<int8_t>(32, [](int8_t* dst, int8_t* /*counting*/) {
        int16_t* src = InUb(A, Counting<int16_t>(16));
        asc_set_deq_scale(2, -5, true);
        asc_deq_int162b8_l_sync(dst, src, 16);
        std::vector<uint64_t> table(16);
        for (uint64_t lane = 0; lane < 16; ++lane) {
            table[lane] = 1UL << 46 | lane << 37 | std::bit_cast<uint32_t>(3.0F);
        }
        set_deqscale(reinterpret_cast<uint64_t>(InUb(B, table)) / 32);
        asc_vdeq_int162b8_h(dst, src, 16);
    });
    for (int lane = 0; lane < 16; ++lane) {
        EXPECT_EQ(bytes[lane], 2 * lane - 5);
        EXPECT_EQ(bytes[16 + lane], 4 * lane);
    }
}

TEST(VectorIntrinsics, Rearrangements)
{
    EXPECT_THAT(After<int32_t>(
                    4, [](int32_t* dst, int32_t* src) { asc_gather(dst, src + 8, InUb<uint32_t>(B, {40, 0, 4}), 3); }),
                ElementsAre(18, 8, 9, -1));
    const auto blocks = After<uint32_t>(64, [](uint32_t* dst, uint32_t* src) {
        asc_gather_datablock(dst, src, InUb<uint32_t>(B, {224, 192, 160, 128, 96, 64, 32, 0}), 8, 1, 1);
    });
    const auto spread = After<uint32_t>(64, [](uint32_t* dst, uint32_t* src) { asc_brcb(dst, src + 8, 1, 8, 1); });
    for (uint32_t at = 0; at < 64; ++at) {
        ASSERT_EQ(blocks[at], (7 - at / 8) * 8 + at % 8);
        ASSERT_EQ(spread[at], 8 + at / 8);
    }
    const auto square = After<int16_t>(256, [](int16_t* dst, int16_t* src) { asc_transpose(dst, src); });
    const auto rows = After<int16_t>(256, [](int16_t* dst, int16_t* src) {
        for (const ub_addr8_t list : {VA0, VA1, VA4, VA5}) {
            int16_t* starts[8];
            for (int row = 0; row < 8; ++row) {
                starts[row] = list < VA4 ? dst + 16 * (8 * list + row) : src + 32 * (8 * (list - VA4) + row);
            }
            asc_set_va_reg(list, static_cast<const void*>(starts));
        }
        asc_transto5hd_b16(VA0, VA4, 1, 0, 0);
    });
    for (int at = 0; at < 256; ++at) {
        ASSERT_EQ(square[at], at % 16 * 16 + at / 16);
        ASSERT_EQ(rows[at], at % 16 * 32 + at / 16);
    }
}

}  // namespace
}  // namespace cubelab::test
