// The modes of the Mmad atom, with the loads that feed them.
#include "tests/tensor_api/matrix.h"

namespace cubelab::test {
namespace {

using Cube = Route;

constexpr uint64_t B_IN_L1 = 64 * 1024;
constexpr uint64_t SCALES_IN_L1 = 128 * 1024;

template <class Term>
void ExpectProduct(const Gm<float>& c, int rows, int columns, int depth, const Term& term)
{
    for (int index = 0; index < rows * columns; ++index) {
        float sum = 0;
        for (int k = 0; k < depth; ++k) {
            sum += term(index / columns, index % columns, k);
        }
        ASSERT_EQ(c[index], sum) << "at " << index / columns << ", " << index % columns;
    }
}

template <class Source, class Staged, class Place, class Loaded, class T, class... Extents>
auto Load(const Gm<T>& values, uint64_t inL1, Extents... extents)
{
    const auto l1 = OnChip<Location::L1, Staged, T>(inL1, extents...);
    const auto l0 = OnChip<Place, Loaded, T>(0, extents...);
    Move<Te::CopyGM2L1>(l1, InGm<Source>(values, extents...));
    Move<std::conditional_t<std::is_same_v<Place, Location::L0A>, Te::CopyL12L0A, Te::CopyL12L0B>>(l0, l1);
    return l0;
}

TEST_F(Cube, StartsFromABiasAndAccumulatesUnderTheUnitFlag)
{
    constexpr int M = 19, N = 37, K = 24, COUNT = 2;
    const Gm<half> a(RandomValues<half>(random_, COUNT * M * K));
    const Gm<half> b(RandomValues<half>(random_, COUNT * K * N));
    const Gm<half> bias(RandomValues<half>(random_, N));
    const Gm<float> c(M * N);
    const auto kernel = [&] {
        const auto l0a = Load<ND, NZ, Location::L0A, NZ>(a, 0, COUNT, M, K);
        const auto l0b = Load<ND, NZ, Location::L0B, ZN>(b, B_IN_L1, COUNT, K, N);
        const auto l1Bias = OnChip<Location::L1, ND, half>(SCALES_IN_L1, 1, N);
        const auto table = OnChip<Location::BIAS, ND, float>(128, 1, N);
        Move<Te::CopyGM2L1>(l1Bias, InGm<ND>(bias, 1, N));
        Move<Te::CopyL12BT>(table, l1Bias);
        auto atom = Te::MakeMmad(Te::MmadOperation{});
        atom = atom.with({M, N, K, 2, true});
        Te::Mmad(atom, InL0C(M, N), l0a, l0b, table);
        AscendC::PipeBarrier<PIPE_M>();
        const auto second = MakeCoord(1, MakeCoord(0, 0));
        Te::Mmad(atom.with({M, N, K, 3, false}), InL0C(M, N), l0a(second), l0b(second));
        Te::Copy(Te::MakeCopy(Te::CopyL0C2GM{}), InGm<ND>(c, M, N), InL0C(M, N), Te::FixpipeParams(3));
    };
    ASSERT_EQ(OnCube(kernel), "");
    ExpectProduct(c, M, N, COUNT * K, [&](int i, int j, int k) {
        return float(a[(k / K * M + i) * K + k % K]) * float(b[k * N + j]) + (k == 0 ? float(bias[j]) : 0);
    });
}

struct Gemv {
    using TraitType = Te::MmadTrait;
    static constexpr TraitType value = {0, false, false, false, Te::MmadType::NORMAL};
};

template <class T>
void ExpectVectorProduct(std::mt19937& random)
{
    constexpr int N = 20, K = 512, C0 = 32 / sizeof(T);
    const Gm<T> a(RandomValues<T>(random, K));
    const Gm<T> b(RandomValues<T>(random, K * N));
    const Gm<float> c(N);
    const auto kernel = [&] {
        const auto l0a = Load<ND, NZ, Location::L0A, NZ>(a, 0, K / C0, C0);
        const auto l0b = Load<ND, NZ, Location::L0B, ZN>(b, B_IN_L1, K, N);
        Multiply<Gemv>({1, N, K, 0, true}, InL0C(1, N), l0a, l0b);
        Move<Te::CopyL0C2GM>(InGm<ND>(c, 1, N), InL0C(1, N));
    };
    ASSERT_EQ(OnCube(kernel), "");
    ExpectProduct(c, 1, N, K, [&](int, int j, int k) { return float(a[k]) * float(b[k * N + j]); });
}

TEST_F(Cube, ReadsOneRowOfAAsAVector)
{
    ExpectVectorProduct<half>(random_);
    ExpectVectorProduct<float>(random_);
}

TEST_F(Cube, MultipliesFloatsThatAreOneFractalDeep)
{
    constexpr int M = 50, N = 20, K = 7;
    const Gm<float> a(RandomValues<float>(random_, M * K));
    const Gm<float> b(RandomValues<float>(random_, K * N));
    for (const bool isTransposed : {false, true}) {
        const Gm<float> c(M * N);
        const auto kernel = [&] {
            const auto l0a = isTransposed ? Load<DN, ZN, Location::L0A, NZ>(a, 0, M, K)
                                          : Load<ND, NZ, Location::L0A, NZ>(a, 0, M, K);
            Multiply({M, N, K, 0, true}, InL0C(M, N), l0a, Load<ND, NZ, Location::L0B, ZN>(b, B_IN_L1, K, N));
            Move<Te::CopyL0C2GM>(InGm<ND>(c, M, N), InL0C(M, N));
        };
        ASSERT_EQ(OnCube(kernel), "");
        ExpectProduct(c, M, N, K,
                      [&](int i, int j, int k) { return a[isTransposed ? k * M + i : i * K + k] * b[k * N + j]; });
    }
}

TEST_F(Cube, ConvolvesAPartOfAnImage)
{
    constexpr int H = 5, WIDE = 9, W = 6, C = 32, N = 16, K = 3 * 3 * C;
    const Gm<half> image(RandomValues<half>(random_, H * WIDE * C));
    const Gm<half> weights(RandomValues<half>(random_, K * N));
    const Gm<float> c(H * W * N);
    const auto kernel = [&] {
        const auto l1 = OnChip<Location::L1, Te::NC1HWC0LayoutPtn, half>(0, 1, C / 16, H, W, 16);
        const auto l0a = OnChip<Location::L0A, NZ, half>(0, H * W, K);
        Move<Te::CopyGM2L1>(
            l1, InGm<Te::NHWCLayoutPtn>(image, 1, H, WIDE, C).Slice(MakeCoord(0, 0, 2, 0), MakeShape(1, H, W, C)));
        Te::Img2ColParams<half> window = {H * W, K, {1, 1, 1, 1}};
        window.filterW = window.filterH = 3;
        Te::Copy(Te::MakeCopy(Te::CopyL12L0A{}).with(window), l0a, l1);
        Multiply({H * W, N, K, 0, true}, InL0C(H * W, N), l0a, Load<ND, NZ, Location::L0B, ZN>(weights, B_IN_L1, K, N));
        Move<Te::CopyL0C2GM>(InGm<Te::NC1HWC0LayoutPtn>(c, 1, 1, H, W, N), InL0C(H * W, N));
    };
    ASSERT_EQ(OnCube(kernel), "");
    ExpectProduct(c, H * W, N, K, [&](int pixel, int j, int k) {
        const int y = pixel / W + k / 16 % 9 / 3 - 1;
        const int x = pixel % W + k / 16 % 3 - 1;
        const bool inside = 0 <= y && y < H && 0 <= x && x < W;
        return inside ? float(image[(y * WIDE + x + 2) * C + k / 144 * 16 + k % 16]) * float(weights[k * N + j]) : 0;
    });
}

int NibbleAt(const uint8_t* bytes, int index) { return bytes[index / 2] >> (index % 2 * 4) & 15; }

template <class T>
void Scramble(std::mt19937& random, const Gm<T>& values, int bytes, int mask = 255, int least = 0)
{
    std::generate_n(values.Address(), bytes, [&] { return least + (random() & mask); });
}

#if __NPU_ARCH__ == 2201
TEST_F(Cube, MultipliesNibbles)
{
    constexpr int M = 20, N = 100, K = 192;
    const Gm<AscendC::int4b_t> a(M * K / 2), b(K * N / 2);
    Scramble(random_, a, M * K / 2);
    Scramble(random_, b, K * N / 2);
    const Gm<int32_t> sums(M * N);
    const auto kernel = [&] {
        Multiply({M, N, K, 0, true}, InL0C<int32_t>(M, N), Load<ND, NZ, Location::L0A, NZ>(a, 0, M, K),
                 Load<ND, NZ, Location::L0B, ZN>(b, B_IN_L1, K, N));
        Move<Te::CopyL0C2GM>(InGm<ND>(sums, M, N), InL0C<int32_t>(M, N));
    };
    ASSERT_EQ(OnCube(kernel), "");
    ExpectProduct(Gm<float>({&sums[0], &sums[0] + M * N}), M, N, K, [&](int i, int j, int k) {
        return ((NibbleAt(a.Address(), i * K + k) ^ 8) - 8) * ((NibbleAt(b.Address(), k * N + j) ^ 8) - 8);
    });
}
#else
struct Mx {
    using TraitType = Te::MmadTrait;
    static constexpr TraitType value = {0, false, false, true, Te::MmadType::MX};
};

float E2M1(int code) { return std::array{0.F, .5F, 1.F, 1.5F, 2.F, 3.F, 4.F, 6.F}[code & 7] * (code < 8 ? 1 : -1); }

/// The scales are for twice the depth, and the product takes their second half. Their layouts have their own tests.
template <class ScaleA, class ScaleB>
void CheckMx(std::mt19937& random)
{
    using T = fp4x2_e2m1_t;
    using Scale = fp8_e8m0_t;
    constexpr int M = 20, N = 34, K = 128, GROUPS = K / 32;
    const Gm<T> a(M * K / 2), b(K * N / 2);
    const Gm<Scale> aScales(48 * 2 * GROUPS), bScales(48 * 2 * GROUPS);
    Scramble(random, a, M * K / 2);
    Scramble(random, b, K * N / 2);
    Scramble(random, aScales, 48 * 2 * GROUPS, 3, 126);
    Scramble(random, bScales, 48 * 2 * GROUPS, 3, 126);
    const auto forA = InGm<ScaleA>(aScales, M, 2 * GROUPS);
    const auto forB = InGm<ScaleB>(bScales, 2 * GROUPS, N);
    const Gm<float> c(M * N);
    const auto kernel = [&] {
        const auto l1A = OnChip<Location::L1, Te::ZZLayoutPtn, Scale>(SCALES_IN_L1, M, 2 * GROUPS);
        const auto l1B = OnChip<Location::L1, Te::NNLayoutPtn, Scale>(SCALES_IN_L1 + 4096, 2 * GROUPS, N);
        Move<Te::CopyGM2L1>(l1A, forA);
        Move<Te::CopyGM2L1>(l1B, forB);
        Move<Te::CopyL12L0ScaleA>(OnChip<Location::L0ScaleA, Te::ZZLayoutPtn, Scale>(2048 / 16, M, GROUPS),
                                  l1A(0, GROUPS));
        Move<Te::CopyL12L0ScaleB>(OnChip<Location::L0ScaleB, Te::NNLayoutPtn, Scale>(0, GROUPS, N), l1B,
                                  MakeCoord(GROUPS, 0));
        const auto l0a = OnChip<Location::L0A, NZ, T>(2048, M, K);
        Move<Te::CopyGM2L1>(OnChip<Location::L1, ZN, T>(0, M, K), InGm<DN>(a, M, K));
        Move<Te::CopyL12L0A>(l0a, OnChip<Location::L1, ZN, T>(0, M, K));
        Multiply<Mx>({M, N, K, 0, true}, InL0C(M, N), l0a, Load<DN, ZN, Location::L0B, ZN>(b, B_IN_L1, K, N));
        Move<Te::CopyL0C2GM>(InGm<ND>(c, M, N), InL0C(M, N));
    };
    ASSERT_EQ(OnCube(kernel), "");
    ExpectProduct(c, M, N, K, [&](int i, int j, int k) {
        const int exponent = forA[MakeCoord(i, GROUPS + k / 32)].bits + forB[MakeCoord(GROUPS + k / 32, j)].bits - 254;
        return std::ldexp(E2M1(NibbleAt(a.Address(), k * M + i)) * E2M1(NibbleAt(b.Address(), j * K + k)), exponent);
    });
}

TEST_F(Cube, ScalesFourBitFloats)
{
    CheckMx<Te::ScaleANDLayoutPtn, Te::ScaleBDNLayoutPtn>(random_);
    CheckMx<Te::ScaleADNLayoutPtn, Te::ScaleBNDLayoutPtn>(random_);
    CheckMx<Te::ZZLayoutPtn, Te::NNLayoutPtn>(random_);
}
#endif

}  // namespace
}  // namespace cubelab::test
