// The floats of 8 and 4 bits in the cube unit, with and without scales.
#include <bit>
#include <cmath>

#include "c_api/asc_simd.h"
#include "tests/sdk/fractal.h"
#include "tests/sdk/on_chip.h"

namespace cubelab::test {
namespace {

using namespace AscendC;

/// `rows` rows of `k` random codes for numbers up to 16, and their scales.
struct Factor {
    Factor(std::mt19937& random, DType type, int rows, int k)
        : type(type), rows(rows), k(k), codes(rows * k), scales(rows * k / 32)
    {
        for (uint8_t& code : codes) {
            code = EncodeSmallFloat(type, Between(random, -64, 64) / (Bits(type) == 4 ? 16.0F : 4.0F),
                                    Rounding::NearestAway, true);
        }
        std::ranges::generate(scales, [&] { return Between(random, 126, 128); });
    }

    double At(int row, int p, bool scaled) const
    {
        return std::ldexp(DecodeSmallFloat(type, codes[row * k + p]), scaled ? scales[(row * k + p) / 32] - 127 : 0);
    }

    /// Through L1, where the scales have a spare block before each row of blocks.
    template <class T>
    LocalTensor<T> Load(TPosition position, uint32_t address) const
    {
        const auto byteAt = [&](int row, int at) {
            return Bits(type) == 8 ? codes[row * k + at] : codes[row * k + 2 * at] | codes[row * k + 2 * at + 1] << 4;
        };
        const int down = DivideUp(rows, 16);
        const int pitch = k / 64 + 1;
        std::vector<uint8_t> blocks((down + 1) * pitch * 32, 255);
        for (int at = 0; at < rows * k / 32; ++at) {
            const int row = at / (k / 32);
            const int group = at % (k / 32);
            blocks[((row / 16 + 1) * pitch + 1 + group / 2) * 32 + row % 16 * 2 + group % 2] = scales[at];
        }
        const LocalTensor<T> l0(position, address, down * 16 * k);
        const uint32_t l1 = position == TPosition::A2 ? 0 : 1 << 17;
        LoadData(l0,
                 Place(TPosition::A1, Fractals<uint8_t>(Order::RowsFirst, rows, BytesOf(type, k), byteAt), l1)
                     .template ReinterpretCast<T>(),
                 Place(TPosition::A1, blocks, l1 + (1 << 16)).template ReinterpretCast<fp8_e8m0_t>(),
                 LoadData2DParamsV2(0, 0, down, k / C0(type), down, down, false, 0),
                 LoadData2DMxParams(1, 1, down, k / 64, pitch, k / 64));
        return l0;
    }

    DType type;
    int rows;
    int k;
    std::vector<uint8_t> codes;
    std::vector<uint8_t> scales;
};

template <class A, class B>
void CheckProduct(bool callsMx)
{
    std::mt19937 random(5);
    const int m = Between(random, 17, 40);
    const int n = 37;
    const int k = 192;
    const Factor a(random, sdk::DTYPE_OF<A>, m, k);
    const Factor b(random, sdk::DTYPE_OF<B>, n, k);
    std::vector<float> got;
    ASSERT_EQ(OnCube([&] {
                  const auto l0a = a.Load<A>(TPosition::A2, 32768);
                  const auto l0b = b.Load<B>(TPosition::B2, 1024);
                  const LocalTensor<float> c(TPosition::CO1, 0, 48 * 48);
                  PipeBarrier<PIPE_ALL>();
                  const MmadParams params(m, n, k, 0, false, true);
                  callsMx ? MmadMx(c, l0a, l0b, params) : Mmad(c, l0a, l0b, params);
                  got = Peek(c);
              }),
              "");
    const bool scaled = callsMx || sdk::IS_MX<A>;
    for (int cell = 0; cell < m * n; ++cell) {
        const int i = cell / n;
        const int j = cell % n;
        double want = 0;
        for (int p = 0; p < k; ++p) {
            want += a.At(i, p, scaled) * b.At(j, p, scaled);
        }
        ASSERT_EQ(got[(j / 16 * RoundUp(m, 16) + i) * 16 + j % 16], want) << Name(a.type) << " at " << i << ", " << j;
    }
}

TEST(Mx, MultipliesEveryPairOfTypes)
{
    UseChip("950PR");
    CheckProduct<fp8_e4m3fn_t, fp8_e5m2_t>(true);
    CheckProduct<fp8_e5m2_t, fp8_e4m3fn_t>(false);
    CheckProduct<hifloat8_t, hifloat8_t>(false);
    CheckProduct<mx_fp8_e4m3_t, mx_fp8_e4m3_t>(false);
    CheckProduct<fp4x2_e2m1_t, fp4x2_e1m2_t>(true);
    CheckProduct<fp4x2_e1m2_t, fp4x2_e2m1_t>(false);
}

TEST(Mx, RunsThroughTheCApi)
{
    UseChip("950PR");
    constexpr int M = 20;
    constexpr int N = 32;
    constexpr int K = 128;
    std::mt19937 random(6);
    const Factor a(random, DType::Fp8E5M2, M, K);
    const Factor b(random, DType::Fp8E5M2, N, K);
    const Gm<uint8_t> codes[] = {Gm(a.codes), Gm(b.codes)};
    const Gm<uint8_t> scales[] = {Gm(a.scales), Gm(b.scales)};
    const Gm<float> c(M * N);
    using T = fp8_e5m2_t;
    const auto run = [&](bool broadcasts) {
        return OnCube([&] {
            const auto l1 = [](int side) { return reinterpret_cast<__cbuf__ T*>(side * 8192UL); };
            const auto l1Scales = [](int side) { return reinterpret_cast<__cbuf__ half*>(side * 8192UL + 4096); };
            for (int side = 0; side < 2; ++side) {
                asc_set_gm2l1_nz_para(32UL << 32 | 1 << 16 | 1);
                asc_copy_gm2l1_nd2nz(l1(side), reinterpret_cast<T*>(codes[side].Address()), K, 0, side ? N : M, K, 0,
                                     false);
                asc_set_gm2l1_nz_para(2UL << 32 | 1 << 16 | 1);
                asc_copy_gm2l1_dn2nz(l1Scales(side), reinterpret_cast<half*>(scales[side].Address()), K / 32, 0, K / 64,
                                     side ? N : M, 0, false);
            }
            asc_sync();
            auto* l0a = reinterpret_cast<__ca__ T*>(1024);
            auto* l0b = reinterpret_cast<__cb__ T*>(2048);
            auto* l0c = reinterpret_cast<__cc__ float*>(4096);
            asc_copy_l12l0a(l0a, l1(0), 0, 0, 2, 4, 2, 2);
            asc_copy_l12l0b(l0b, l1(1), 0, 0, 2, 4, 2, 2);
            asc_copy_l12l0a_mx(1024 / 16, l1Scales(0), 0, 0, 2, 2, 2, 2);
            load_cbuf_to_cb_mx(2048 / 16, l1Scales(1), 0, 0, 2, 2, 2, 2);
            asc_sync();
            asc_mmad_mx(l0c, l0a, l0b, M, K, N, 0, false, false, true);
            asc_sync();
            asc_set_l0c2gm_nz2nd(1, 0, 0);
            asc_copy_l0c2gm(&c[0], l0c, N, M, N, 32, 0, 0, 0, NoQuant, 0, false, true, 0, 0, false, 0, false, false,
                            broadcasts, false);
        });
    };
    EXPECT_THAT(run(true), Says("asc_copy_l0c2gm", "post-processing"));
    ASSERT_EQ(run(false), "");
    for (int cell = 0; cell < M * N; ++cell) {
        double want = 0;
        for (int p = 0; p < K; ++p) {
            want += a.At(cell / N, p, true) * b.At(cell % N, p, true);
        }
        ASSERT_EQ(c[cell], want);
    }
}

template <class A, class B>
std::string TryMx(int k, int m = 16)
{
    return OnCube([&] {
        MmadMx(LocalTensor<float>(TPosition::CO1, 0, 256 * m), LocalTensor<A>(TPosition::A2, 0, 0),
               LocalTensor<B>(TPosition::B2, 0, 0), MmadParams(m, 16, k, 0, false, true));
    });
}

TEST(Mx, SaysWhatTheCardWouldNotTake)
{
    UseChip("950PR");
    EXPECT_THAT((TryMx<half, half>(64)), Says("cannot scale half"));
    EXPECT_THAT((TryMx<fp8_e5m2_t, fp4x2_e2m1_t>(64)), Says("multiplies fp8_e5m2_t by fp4x2_e2m1_t"));
    EXPECT_THAT((TryMx<fp8_e5m2_t, fp8_e5m2_t>(33)), Says("k = 33", "needs 2 scales a row", "covers 1"));
    UseChip("910B3");
    EXPECT_THAT((TryMx<fp8_e5m2_t, fp8_e5m2_t>(64)), Says("--chip dav-3510"));
}

template <class T>
std::vector<float> Quantised(QuantMode_t mode, std::vector<float> sums)
{
    const int count = sums.size();
    sums.resize(256);
    const Gm<T> out(count);
    EXPECT_EQ(OnCube([&] {
                  FixpipeParamsV220 params(count, 1, 16, count, false);
                  params.quantPre = mode;
                  params.deqScalar = std::bit_cast<uint32_t>(0.5F);
                  Fixpipe(out.Tensor(), Place(TPosition::CO1, sums), params);
              }),
              "");
    std::vector<float> values;
    for (const T& code : out.Values()) {
        values.push_back(static_cast<float>(code));
    }
    return values;
}

TEST(Mx, FixpipeRoundsToTheEightBitFloats)
{
    UseChip("950PR");
    using testing::ElementsAre;
    EXPECT_THAT(Quantised<fp8_e4m3fn_t>(QF322FP8_PRE, {34, 38, -896}), ElementsAre(16, 20, -448));
    EXPECT_THAT(Quantised<hifloat8_t>(QF322HIF8_PRE, {34, 36, -2.125}), ElementsAre(16, 20, -1.125));
    EXPECT_THAT(Quantised<hifloat8_t>(QF322HIF8_PRE_HYBRID, {34, 2.0625}), ElementsAre(20, 1));
}

}  // namespace
}  // namespace cubelab::test
