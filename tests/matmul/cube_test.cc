// The Matmul object, called on the cube cores.
#include "tests/matmul/product.h"

namespace cubelab::test {
namespace {

using Plain = MatmulImpl<InGm<half>, InGm<half>, InGm<float>>;

/// Any tiling that keeps the documented rules.
TCubeTiling RandomTiling(std::mt19937& random, int m, int n, int k, int unit, bool isMdl = true)
{
    TCubeTiling tiling =
        Blocks(m, n, k, unit * Between(random, 1, 2), unit * Between(random, 1, 2), unit * Between(random, 1, 2));
    for (int32_t* step : {&tiling.stepM, &tiling.stepN, &tiling.stepKa, &tiling.stepKb}) {
        *step = Between(random, 1, 3);
    }
    for (int32_t* buffers : {&tiling.depthA1, &tiling.depthB1, &tiling.dbL0A, &tiling.dbL0C}) {
        *buffers = Between(random, 1, 2);
    }
    tiling.stepKb = tiling.stepKa * tiling.stepKb == 6 ? tiling.stepKa : tiling.stepKb;  // one divides the other
    if (isMdl) {
        tiling.stepM = tiling.stepKa * tiling.baseK >= k ? tiling.stepM : 1;
        tiling.stepN = tiling.stepKb * tiling.baseK >= k ? tiling.stepN : 1;
    }
    tiling.mxTypePara = 0x01010101;
    tiling.depthA1 *= tiling.stepM * tiling.stepKa;
    tiling.depthB1 *= tiling.stepN * tiling.stepKb;
    tiling.iterateOrder = Between(random, 0, 1);
    tiling.isBias = Between(random, 0, 1);
    return tiling;
}

/// Exponents from -1 to 1 for an operand whose K has these pairs of groups. Scales `values` by them.
template <bool IS_A>
std::vector<uint8_t> Exponents(std::mt19937& random, Values& values, bool depthIsInner, bool fractal)
{
    const int side = IS_A ? values.rows : values.columns;
    const int k = IS_A ? values.columns : values.rows;
    const int pairs = DivideUp(k, 64);
    std::vector<uint8_t> codes(RoundUp(side, 16) * pairs * 2, 127);
    for (int line = 0; line < side; ++line) {
        for (int group = 0; group < DivideUp(k, 32); ++group) {
            const int exponent = Between(random, -1, 1);
            const int pair = fractal        ? (line / 16 * pairs + group / 2) * 16 + line % 16
                             : depthIsInner ? line * pairs + group / 2
                                            : group / 2 * side + line;
            codes[2 * pair + group % 2] = 127 + exponent;
            for (int depth = 32 * group; depth < std::min(k, 32 * group + 32); ++depth) {
                (IS_A ? values(line, depth) : values(depth, line)) *= std::ldexp(1.0F, exponent);
            }
        }
    }
    return codes;
}

/// Random shapes, transposes and tilings, on two cores that share M.
template <class A, class B, class C, class Bias, const auto& CONFIG>
void ExpectRight(std::mt19937& random)
{
    using T = typename A::T;
    using Out = typename C::T;
    constexpr bool MICRO = CubelabMatmul::HAS_SCALES<A>;
    constexpr int BITS = sdk::BITS_OF<T>;
    constexpr bool SCALED = std::is_same_v<T, int8_t> && !std::is_same_v<Out, int32_t>;
    constexpr bool FRACTAL = A::format == CubeFormat::NZ;
    constexpr bool COLUMNS = A::format == CubeFormat::COLUMN_MAJOR;
    for (int round = 0; round < 16; ++round) {
        const int unit = MICRO ? 64 : std::max(16, 256 / BITS);
        const auto extent = [&](int most) { return RoundUp(Between(random, 1, most), BITS == 4 ? 2 : 1); };
        const bool isDeep = round == 1;  // one row, in steps of many fractals
        const int m = round <= 1 && BITS > 4 ? 1 : extent(5 * unit), k = extent(4 * unit) + (isDeep ? 512 : 0);
        const int n = RoundUp(extent(3 * unit), C::format == CubeFormat::NZ ? 16 : 1);
        const bool transA = random() % 2 == 0 && !std::is_same_v<T, int4b_t>, transB = random() % 2 == 0;
        const bool transScales = random() % 2 == 0, iterates = random() % 2 == 0, perColumn = random() % 2 == 0;
        TCubeTiling tiling = RandomTiling(random, m, n, k, unit, CONFIG.doMultiDataLoad);
        tiling.baseK = isDeep ? 256 : tiling.baseK;
        tiling.dbL0A = isDeep ? 1 : tiling.dbL0A;
        tiling.singleCoreM = MICRO ? m : RoundUp(DivideUp(m, 2), unit);
        SCOPED_TRACE(fmt::format("round {}: {} x {} x {} of {}", round, m, n, k, __PRETTY_FUNCTION__));

        Values a(random, m, k), b(random, k, n);
        const Values bias(random, 1, n);
        const Stored<T> gmA(a, transA != COLUMNS, A::format == CubeFormat::NZ);
        const Stored<T> gmB(b, transB != COLUMNS, B::format == CubeFormat::NZ);
        const Stored<typename Bias::T> gmBias(bias);
        const Gm<uint8_t> scaleA(MICRO ? Exponents<true>(random, a, !transScales, A::format == CubeFormat::NZ)
                                       : std::vector<uint8_t>(1));
        const Gm<uint8_t> scaleB(MICRO ? Exponents<false>(random, b, transScales, B::format == CubeFormat::NZ)
                                       : std::vector<uint8_t>(1));
        Values want = Multiply(a, b, tiling.isBias != 0 ? &bias : nullptr);
        std::vector<uint64_t> scales(n);
        for (int column = 0; SCALED && column < n; ++column) {
            const float scale = perColumn ? 0.5F * static_cast<float>(1 + column % 3) : 0.25F;
            scales[column] = std::bit_cast<uint32_t>(scale);
            for (int row = 0; row < m; ++row) {
                want(row, column) *= scale;
            }
        }
        const Gm<uint64_t> gmScales(scales);
        const auto index = [&](int row, int column) {
            const int width = C::format == CubeFormat::ND_ALIGN ? RoundUp(n, 32 / sizeof(Out)) : n;
            if (C::format == CubeFormat::NZ) {
                return (column / 16 * m + row) * 16 + column % 16;
            }
            return COLUMNS ? column * m + row : row * width + column;
        };
        const Gm<Out> c(std::vector<Out>(RoundUp(m, 16) * RoundUp(n, 32), 99));

        EXPECT_EQ("", Launch(CUBE, DivideUp(m, tiling.singleCoreM), [&] {
                      const int row = GetBlockIdx() * tiling.singleCoreM;
                      TPipe pipe;
                      MatmulImpl<A, B, C, Bias, CONFIG> matmul;
                      REGIST_MATMUL_OBJ(&pipe, nullptr, matmul, &tiling);
                      matmul.SetTail(std::min(tiling.singleCoreM, m - row));
                      matmul.SetTensorA(gmA.From(row), transA);
                      matmul.SetTensorB(gmB.From(), transB);
                      if constexpr (MICRO) {
                          matmul.SetTensorScaleA(scaleA.template Tensor<fp8_e8m0_t>(), transScales && !FRACTAL);
                          matmul.SetTensorScaleB(scaleB.template Tensor<fp8_e8m0_t>(), transScales || FRACTAL);
                      }
                      if (tiling.isBias != 0) {
                          matmul.SetBias(gmBias.From());
                      }
                      if (SCALED) {
                          perColumn ? matmul.SetQuantVector(gmScales.Tensor()) : matmul.SetQuantScalar(scales[0]);
                      }
                      while (iterates && matmul.Iterate()) {
                          matmul.GetTensorC(c.Tensor()[index(row, 0)]);
                      }
                      if (!iterates) {
                          matmul.IterateAll(c.Tensor()[index(row, 0)]);
                      }
                      matmul.End();
                  }));
        ASSERT_EQ("", Difference(c, want, index));
        if (C::format == CubeFormat::ND_ALIGN && n % 8 != 0) {
            EXPECT_EQ(0, static_cast<float>(c[index(m - 1, n)]));
        }
    }
}

constexpr MatmulConfig REORDERED =
    GetMDLConfig(false, false, 0, false, false, false, true, true, true, false, false, true);

TEST_F(SUITE, NormMultipliesHalves) { ExpectRight<InGm<half>, InGm<half>, InGm<float>, InGm<float>, CFG_NORM>(random); }

TEST_F(SUITE, MdlMultipliesFloatsFromAnotherDepthOnEachCore)
{
    ExpectRight<InGm<float>, InGm<float>, InGm<float, CubeFormat::ND_ALIGN>, InGm<half>, REORDERED>(random);
}

TEST_F(SUITE, FractalIntegersAreScaledOnTheirWayOut)
{
    using A = InGm<int8_t, CubeFormat::NZ>;
    ExpectRight<A, A, InGm<half, CubeFormat::NZ>, InGm<int32_t>, CFG_MDL>(random);
}

#if __NPU_ARCH__ == 2201
TEST_F(SUITE, MultipliesInt4)
{
    ExpectRight<InGm<int4b_t>, InGm<int4b_t>, InGm<int32_t>, InGm<int32_t>, CFG_MDL>(random);
}
#else
TEST_F(SUITE, MultipliesColumnMajor)
{
    using A = InGm<bfloat16_t, CubeFormat::COLUMN_MAJOR>;
    ExpectRight<A, A, A, InGm<bfloat16_t>, CFG_NORM>(random);
}

TEST_F(SUITE, MultipliesMxFormats)
{
    using Fp8 = MatmulTypeWithScale<TPosition::GM, TPosition::GM, CubeFormat::ND, fp8_e4m3fn_t, true>;
    using Fp4 = MatmulTypeWithScale<TPosition::GM, TPosition::GM, CubeFormat::NZ, fp4x2_e2m1_t, true>;
    ExpectRight<Fp8, Fp8, InGm<float>, InGm<float>, CFG_MDL>(random);
    ExpectRight<Fp4, Fp4, InGm<float>, InGm<float>, CFG_NORM>(random);
}
#endif

TEST_F(SUITE, SequentialTilesComeInTheTilingsOrder)
{
    const HalfProduct p(random, 48, 64, 40);
    TCubeTiling tiling = Blocks(48, 64, 40, 16, 32, 16);
    // A constant base block leaves the steps to the tiling.
    static constexpr auto BASE = GetMatmulApiTiling<InGm<half>, InGm<half>, InGm<float>, InGm<float>>(
        GetMMConfig<MatmulConfigMode::CONFIG_MDL>(MatmulShapeParams{0, 0, 0, 16, 32, 16}));
    struct Case {
        int order, step;
        int places[3][2];  // of each tile in the sequence
    };
    for (const Case& given : {Case{0, 1, {{0, 3}, {1, 4}, {2, 5}}}, Case{1, 1, {{0, 1}, {2, 3}, {4, 5}}},
                              Case{0, 2, {{0, 1}, {2, 3}, {4, 5}}}, Case{1, 2, {{0, 2}, {1, 3}, {4, 5}}}}) {
        tiling.iterateOrder = given.order;
        tiling.stepM = tiling.stepN = given.step;
        tiling.stepKa = tiling.stepKb = 3;
        tiling.depthA1 = tiling.depthB1 = 3 * given.step;
        EXPECT_EQ("", OnCube([&] {
                      MatmulImpl<InGm<half>, InGm<half>, InGm<float>, InGm<float>, BASE> matmul;
                      matmul.Init(&tiling);
                      p.GiveTo(matmul);
                      matmul.IterateAll(p.c.Tensor(), 0, true);
                  }));
        EXPECT_EQ("", Difference(p.c, p.Want(), [&](int row, int column) {
                      return given.places[row / 16][column / 32] * 16 * 32 + row % 16 * 32 + column % 32;
                  }));
    }
}

TEST_F(SUITE, PartsOfKAddUpInL0COrInGm)
{
    const HalfProduct p(random, 30, 31, 96);
    const TCubeTiling tiling = Blocks(30, 31, 96, 32, 32, 16);
    const Gm<float> byAtomics(std::vector<float>(30 * 31));
    EXPECT_EQ("", OnCube([&] {
                  Plain matmul;
                  matmul.Init(&tiling);
                  matmul.SetSingleShape(30, 31, 32);
                  for (const bool atomic : {false, true}) {
                      matmul.SetBias(p.gmBias.From());
                      for (int depth = 0; depth < 96; depth += 32) {
                          matmul.SetTensorA(p.gmA.From(0, depth));
                          matmul.SetTensorB(p.gmB.From(depth, 0));
                          const LocalTensor<float> unused(TPosition::CO1, 4096, 32 * 32);
                          atomic ? matmul.IterateAll(byAtomics.Tensor(), 1)
                                 : void(depth == 32 ? matmul.Iterate(true, unused) : matmul.Iterate(depth > 0));
                          matmul.DisableBias();
                      }
                      if (!atomic) {
                          matmul.GetTensorC(p.c.Tensor());
                      }
                  }
              }));
    EXPECT_EQ("", Difference(p.c, p.Want()));
    EXPECT_EQ("", Difference(byAtomics, p.Want()));
}

TEST_F(SUITE, AScalarOperandSumsColumns)
{
    const HalfProduct p(random, 1, 40, 70);
    const TCubeTiling tiling = Blocks(1, 40, 70, 16, 32, 32);
    EXPECT_EQ("", OnCube([&] {
                  Plain matmul;
                  matmul.Init(&tiling);
                  p.GiveTo(matmul);
                  matmul.SetTensorA(half(2));
                  matmul.IterateAll(p.c.Tensor());
              }));
    Values twos(1, 70);
    std::ranges::fill(twos.all, 2);
    EXPECT_EQ("", Difference(p.c, Multiply(twos, p.b, &p.bias)));
}

/// Reads A with its rows in reverse, from a matrix whose width is `userInfo` and height `userData`.
void CopyReversed(const LocalTensor<int8_t>& l1, const void* gm, int row, int column, int rows, int columns,
                  uint64_t userInfo, uint64_t userData)
{
    EXPECT_EQ(columns, 50) << "under MDL one call copies all the blocks of a step";
    GlobalTensor<half> a;
    a.SetGlobalBuffer(static_cast<const half*>(gm));
    for (int line = 0; line < rows; ++line) {
        DataCopy(l1.ReinterpretCast<half>()[16 * line], a[(userData - 1 - 16 * row - line) * userInfo + 32 * column],
                 Nd2NzParams(1, 1, columns, 0, userInfo, 16, 1, 0));
    }
}

void CopyOutNegativesAsZero(const void* gm, const LocalTensor<int8_t>& sums, const void* params, uint64_t, uint64_t)
{
    const auto& out = *static_cast<const DataCopyOutParams*>(params);
    GlobalTensor<float> c;
    c.SetGlobalBuffer(static_cast<const float*>(gm));
    Fixpipe(c, sums.ReinterpretCast<float>(),
            FixpipeParamsV220(out.oriNSize, out.burstLen / 2, (out.burstLen + out.srcStride) / 2, out.dstStride, true));
}

constexpr auto CONSTANT = GetMatmulApiTiling<InGm<half>, InGm<half>, InGm<float>, InGm<float>>(
    GetMMConfig<MatmulConfigMode::CONFIG_MDL>(MatmulShapeParams{40, 40, 50, 16, 16, 32}));

TEST_F(SUITE, ConstantTilingCallbacksAndATriangleShareACoreWithAnotherObject)
{
    HalfProduct p(random, 40, 40, 50);
    const HalfProduct other(random, 20, 70, 90);
    const TCubeTiling tiling = Blocks(20, 70, 90, 32, 32, 32);
    EXPECT_EQ(
        "", OnCube([&] {
            TPipe pipe;
            MatmulImpl<InGm<half>, InGm<half>, InGm<float>, InGm<float>, CONSTANT,
                       MatmulCallBackFunc<CopyOutNegativesAsZero, CopyReversed>, Impl::Detail::TrianLowerMatmulPolicy>
                special;
            Plain plain;
            REGIST_MATMUL_OBJ(&pipe, nullptr, special, nullptr, plain, &tiling);
            special.SetUserDefInfo(50);
            special.SetSelfDefineData(40);
            p.GiveTo(special);
            other.GiveTo(plain);
            special.IterateAll(p.c.Tensor());
            plain.IterateAll(other.c.Tensor());
        }));
    const Values whole = p.Want();
    Values want(40, 40);
    for (int index = 0; index < 40 * 40; ++index) {
        const int row = index / 40, column = index % 40;
        want(row, column) = column / 16 <= row / 16 ? std::max(whole(39 - row, column), 0.0F) : 0;
    }
    EXPECT_EQ("", Difference(p.c, want));
    EXPECT_EQ("", Difference(other.c, other.Want()));
}

constexpr MatmulConfig UNUSUAL = [] {
    MatmulConfig config = CFG_MDL;
    config.isPartialOutput = config.isEnableChannelSplit = true;
    config.enableRelu = !CubelabMatmul::ON_2201;
    return config;
}();

TEST_F(SUITE, EachBlockOfKLeavesByItselfInHf32WithNarrowFractals)
{
    Values a(random, 16, 32);
    const Values b(random, 32, 16);
    Values nudged = a;
    for (float& value : nudged.all) {
        value *= 1 + 0x1p-14F;  // which HF32 rounds away
    }
    const Stored<float> gmA(nudged), gmB(b);
    const Gm<float> c(2 * 256);
    const TCubeTiling tiling = Blocks(16, 16, 32, 16, 16, 16);
    EXPECT_EQ("", OnCube([&] {
                  MatmulImpl<InGm<float>, InGm<float>, InGm<float, CubeFormat::NZ>, InGm<float>, UNUSUAL> matmul;
                  matmul.Init(&tiling);
                  matmul.SetTensorA(gmA.From());
                  matmul.SetTensorB(gmB.From());
                  matmul.SetHF32(true);
                  for (int part = 0; matmul.Iterate(); ++part) {
                      matmul.GetTensorC(c.Tensor()[256 * part], 0, true);
                  }
              }));
    for (const int part : {0, 1}) {
        Values want = Multiply(PartOf(a, part, 2, true), PartOf(b, part, 2, false));
        for (float& value : want.all) {
            value = UNUSUAL.enableRelu ? std::max(value, 0.0F) : value;
        }
        EXPECT_EQ("", Difference(c, want, [&](int m, int n) { return 256 * part + IndexOf(m, n, 16, 16, 8); }));
    }
}

TEST_F(SUITE, AResultInL1FeedsAProductIntoTheKernelsOwnL0C)
{
    using InL1 = MatmulType<TPosition::TSCM, CubeFormat::NZ, half>;
    const HalfProduct first(random, 32, 48, 20), second(random, 32, 16, 48);
    const TCubeTiling firstTiling = Blocks(32, 48, 20, 16, 32, 16), secondTiling = Blocks(32, 16, 48, 32, 16, 16);
    EXPECT_EQ("", OnCube([&] {
                  TPipe pipe;
                  MatmulImpl<InGm<half>, InGm<half>, InL1, InGm<float>> toL1;
                  MatmulImpl<InL1, InGm<half>, MatmulType<TPosition::CO1, CubeFormat::NZ, float>> toL0C;
                  REGIST_MATMUL_OBJ(&pipe, nullptr, toL1, &firstTiling, toL0C, &secondTiling);
                  const LocalTensor<half> between(TPosition::TSCM, 0, 32 * 48);
                  const LocalTensor<float> sums(TPosition::CO1, 4096, 32 * 16);
                  first.GiveTo(toL1);
                  toL1.IterateAll(between);
                  toL0C.SetTensorA(between);
                  toL0C.SetTensorB(second.gmB.From());
                  toL0C.Iterate(false, sums);
                  PipeBarrier<PIPE_ALL>();
                  Fixpipe(second.c.Tensor(), sums, FixpipeParamsV220(16, 32, 32, 16, false));
              }));
    EXPECT_EQ("", Difference(second.c, Multiply(first.Want(), second.b)));
}

TEST_F(SUITE, OperandsInL1LeaveTheKernelItsFlags)
{
    using InL1 = MatmulType<TPosition::TSCM, CubeFormat::ND, half>;
    const HalfProduct p(random, 20, 48, 40);
    const TCubeTiling tiling = Blocks(20, 48, 40, 16, 16, 16);
    // With no base block, nothing is constant.
    static constexpr auto OPEN = GetMatmulApiTiling<InL1, InL1, InGm<float>, InGm<float>>(CFG_NORM);
    EXPECT_EQ("", OnCube([&] {
                  const LocalTensor<half> a(TPosition::TSCM, 0, 32 * 48), b(TPosition::TSCM, 4096, 48 * 48);
                  DataCopy(a, p.gmA.From(), Nd2NzParams(1, 20, 40, 0, 40, 32, 1, 0));
                  DataCopy(b, p.gmB.From(), Nd2NzParams(1, 40, 48, 0, 48, 48, 1, 0));
                  PipeBarrier<PIPE_ALL>();
                  const TPipe pipe;
                  for (int id = 0; id < 8; ++id) {
                      SetFlag<HardEvent::MTE1_MTE2>(id);
                  }
                  MatmulImpl<InL1, InL1, InGm<float>, InGm<float>, OPEN> matmul;
                  matmul.Init(&tiling);
                  matmul.SetTensorA(a);
                  matmul.SetTensorB(b);
                  matmul.IterateAll(p.c.Tensor());
                  matmul.End();
                  for (int id = 0; id < 8; ++id) {
                      WaitFlag<HardEvent::MTE1_MTE2>(id);
                  }
              }));
    EXPECT_EQ("", Difference(p.c, Multiply(p.a, p.b)));
}

TEST_F(SUITE, TransposesAnOperandWhoseTypeDoesNotSaySo)
{
    const HalfProduct p(random, 32, 48, 64);
    const Stored<half> transposed(p.b, true);
    const TCubeTiling tiling = Blocks(32, 48, 64, 16, 16, 16);
    EXPECT_THAT(
        OnCube([&] {
            MatmulImpl<InGm<half>, MatmulType<TPosition::GM, CubeFormat::ND, half>, InGm<float>, InGm<float>> matmul;
            matmul.Init(&tiling);
            p.GiveTo(matmul);
            matmul.SetTensorB(transposed.From(), true);
            matmul.IterateAll(p.c.Tensor());
        }),
        Says("warning: IterateAll", "ISTRANS = false"));
    EXPECT_EQ("", Difference(p.c, p.Want()));
}

#if __NPU_ARCH__ == 2201
/// Leaves two of every four elements along K, and returns those. `index` becomes NZ, with fractals of 16 x 8 bytes.
Values Thin(std::mt19937& random, Values& b, std::vector<uint8_t>& index)
{
    Values kept(b.rows / 2, b.columns);
    index.assign(RoundUp(b.columns, 16) * RoundUp(b.rows, 64) / 8, 0);
    for (int column = 0; column < b.columns; ++column) {
        for (int group = 0; group < b.rows / 4; ++group) {
            const int first = Between(random, 0, 2), second = Between(random, first + 1, 3);
            kept(2 * group, column) = b(4 * group + first, column);
            kept(2 * group + 1, column) = b(4 * group + second, column);
            for (int depth = 0; depth < 4; ++depth) {
                b(4 * group + depth, column) *= depth == first || depth == second ? 1 : 0;
            }
            index[IndexOf(column, group / 2, b.columns, 0, 8)] |= (first | (second - 1) << 2) << group % 2 * 4;
        }
    }
    return kept;
}

TEST_F(SUITE, SparseBIsMultipliedThroughItsIndex)
{
    using Sparse = SparseMatmulType<TPosition::GM, TPosition::GM, CubeFormat::ND, int8_t, true>;
    for (int round = 0; round < 12; ++round) {
        const int m = round == 0 ? 1 : Between(random, 1, 150), n = Between(random, 1, 200),
                  k = 4 * Between(random, 1, 90);
        const bool transA = random() % 2 == 0;
        const TCubeTiling tiling = RandomTiling(random, m, n, k, 64);
        const Values a(random, m, k), bias(random, 1, n);
        Values b(random, k, n);
        std::vector<uint8_t> index;
        const Stored<int8_t> gmB(Thin(random, b, index), true), gmA(a, transA);
        const Stored<int32_t> gmBias(bias);
        const Gm<uint8_t> gmIndex(index);
        const Gm<int32_t> c(m * n);
        ASSERT_EQ("", OnCube([&] {
                      MatmulImpl<InGm<int8_t>, Sparse, InGm<int32_t>, InGm<int32_t>, CFG_MDL> matmul;
                      matmul.Init(&tiling);
                      matmul.SetTensorA(gmA.From(), transA);
                      matmul.SetTensorB(gmB.From(), true);
                      matmul.SetSparseIndex(gmIndex.Tensor());
                      if (tiling.isBias != 0) {
                          matmul.SetBias(gmBias.From());
                      }
                      matmul.IterateAll(c.Tensor());
                      matmul.End();
                  }));
        ASSERT_EQ("", Difference(c, Multiply(a, b, tiling.isBias != 0 ? &bias : nullptr)))
            << m << " x " << n << " x " << k;
    }
}

TEST_F(SUITE, PackedRegistersSteerACopyFromL0C)
{
    const Gm<half> ones(std::vector<half>(512, 1));
    std::vector<uint64_t> scales(16, std::bit_cast<uint32_t>(2.0F));
    scales[3] = std::bit_cast<uint32_t>(0.5F);
    const Gm<uint64_t> gmScales(scales);
    const Gm<int8_t> out(std::vector<int8_t>(3 * 256));
    ASSERT_EQ("", OnCube([&] {
                  const LocalTensor<half> l1(TPosition::A1, 0, 512), a(TPosition::A2, 0, 512), b(TPosition::B2, 0, 256);
                  const LocalTensor<uint64_t> inL1(TPosition::A1, 1024, 16), table(TPosition::C2PIPE2GM, 256, 16);
                  const LocalTensor<float> c(TPosition::CO1, 0, 512);
                  DataCopy(l1, ones.Tensor(), 512);
                  DataCopy(inL1, gmScales.Tensor(), 16);
                  PipeBarrier<PIPE_ALL>();
                  DataCopy(table, inL1, {1, 1, 0, 0});
                  LoadDataImpl(a, l1, {0, 2, 1, 0, 0, false, 0});
                  LoadDataImpl(b, l1, {0, 1, 1, 0, 0, false, 0});
                  PipeBarrier<PIPE_ALL>();
                  MmadImpl(c, a, b, {32, 16, 16, 0, false, true});
                  PipeBarrier<PIPE_ALL>();
                  SetFpcImpl(2 << 8);
                  SetNdParaImpl(512ULL << 32 | 1 << 16 | 2);
                  DataCopy(out.Tensor(), c, DataCopyCO12DstParams(16, 16, 16, 32, VQF322B8_PRE, 0, false, true));
              }));
    for (int at = 0; at < 3 * 256; ++at) {
        ASSERT_EQ(out[at], at / 256 == 1 ? 0 : at % 16 == 3 ? 8 : 32) << at;
    }
}
#endif

// A policy of an operator's own compiles as long as no object with it is used.
template <class IMPL, class A, class C, const auto& CFG, McgShfMode SPLIT>
class OwnCopyOut {
    using Params =
        Impl::Detail::FixpipeParamsUtil<A, C, CFG, Impl::Detail::MatmulFeatureTrait<CFG>::GetFixpipeParamsType()>;
    MATMUL_USE_MODULE(MatmulShapeInfo);

    int Width() { return MATMUL_MODULE(MatmulShapeInfo)->template GetOrgN<false>() + MATMUL_PARAM_VAR.extra; }
};

template <const auto& CFG, class IMPL, class A, class B, class C, class Bias>
struct OwnPolicy : Impl::Detail::MatmulPolicy<CFG, IMPL, A, B, C, Bias> {
    using CopyCubeOut = OwnCopyOut<IMPL, A, C, CFG, McgShfMode::DUAL_DST_SPLIT_M>;
};
using WithOwnPolicy =
    MatmulImpl<InGm<half>, InGm<half>, InGm<float>, InGm<float>, CFG_NORM, MatmulCallBackFunc<>, OwnPolicy>;
static_assert(!CubelabMatmul::IS_BUILT_IN<OwnPolicy<CFG_NORM, void, InGm<half>, InGm<half>, InGm<float>, InGm<float>>>);

static_assert(Align(33, 16) == 48 && Align(32, 16) == 32 && AlignDown(47, 16) == 32 && Align(5, 0) == 0);

constexpr MatmulConfig ONE_BLOCK_DEEP =
    GetMMConfig<MatmulConfigMode::CONFIG_MDL>(MatmulShapeParams{64, 33, 30, 32, 32, 32});
static_assert(IsBasicK(ONE_BLOCK_DEEP) && !IsBasicN(ONE_BLOCK_DEEP) && !IsBasic(ONE_BLOCK_DEEP) && !IsBasicM(CFG_NORM));
static_assert(DoMatmulMDL(MatmulApiStaticTiling{{}, CFG_MDL}) && ToMatmulConfig(CFG_NORM).doNorm);
static_assert(PhyPosIsUB(TPosition::VECIN) && PhyPosIsL1(TPosition::TSCM) && !PhyPosIsGM(TPosition::CO1));

}  // namespace
}  // namespace cubelab::test
