// The host's tiling classes, against the rules that the vendor documents for a TCubeTiling.
#include "tests/sdk/kernel_test.h"
#include "tiling/tiling_api.h"

namespace cubelab::test {
namespace {

using namespace matmul_tiling;

static_assert(sizeof(matmul_tiling::half) == 8 && C0_SIZE * FP16_BYTES == C0_BYTE_SIZE);

MultiCoreMatmulTiling For(int m, int n, int k, int cores, DataType type = DataType::DT_FLOAT16)
{
    MultiCoreMatmulTiling host;
    host.SetDim(cores);
    host.SetAType(TPosition::GM, CubeFormat::ND, type);
    host.SetBType(TPosition::GM, CubeFormat::ND, type);
    host.SetOrgShape(m, n, k);
    host.SetShape(m, n, k);
    return host;
}

class MatmulTiling : public testing::Test {
    void SetUp() override { UseChip("910B3"); }
};

TEST_F(MatmulTiling, KeepsTheDocumentedRules)
{
    std::mt19937 random(1);
    for (int round = 0; round < 150; ++round) {
        const auto extent = [&] { return Between(random, 1, 1 << Between(random, 1, 14)); };
        const int m = extent(), n = extent(), k = extent(), cores = Between(random, 1, 40);
        const int bytes = 1 << round % 3, l1 = round % 4 == 0 ? 100000 : 524032;
        SCOPED_TRACE(testing::Message() << m << " x " << n << " x " << k << " on " << cores);
        auto host = For(m, n, k, cores,
                        bytes == 1   ? DataType::DT_INT8
                        : bytes == 2 ? DataType::DT_FLOAT16
                                     : DataType::DT_FLOAT);
        host.EnableBias(true);
        host.SetBufferSpace(l1);
        host.SetTraverse(round % 2 == 0 ? MatrixTraverse::FIRSTM : MatrixTraverse::FIRSTN);
        TCubeTiling t;
        ASSERT_EQ(0, host.GetTiling(t));
        EXPECT_EQ(t.usedCoreNum, DivideUp(m, t.singleCoreM) * DivideUp(n, t.singleCoreN));
        EXPECT_LE(t.usedCoreNum, cores);
        EXPECT_EQ(t.singleCoreK, k);
        EXPECT_EQ(t.iterateOrder, round % 2);
        EXPECT_EQ(t.baseM % 16 + t.baseN % 16 + t.baseK % std::max(16, 32 / bytes), 0);
        EXPECT_LE(t.baseM * t.baseK * bytes * t.dbL0A, 65536);
        EXPECT_LE(t.baseN * t.baseK * bytes * t.dbL0B, 65536);
        EXPECT_LE(t.baseM * t.baseN * 4 * t.dbL0C, 131072);
        EXPECT_LE(t.baseN * 4, 1024);
        EXPECT_THAT(t.depthA1, testing::AnyOf(t.stepM * t.stepKa, 2 * t.stepM * t.stepKa));
        EXPECT_THAT(t.depthB1, testing::AnyOf(t.stepN * t.stepKb, 2 * t.stepN * t.stepKb));
        EXPECT_LE((t.baseM * t.depthA1 + t.baseN * t.depthB1) * t.baseK * bytes + t.baseN * 4, l1);
        const int loadsA = DivideUp(k, t.baseK * t.stepKa), loadsB = DivideUp(k, t.baseK * t.stepKb);
        EXPECT_EQ(std::max(loadsA, loadsB) % std::min(loadsA, loadsB), 0);
    }
}

TEST_F(MatmulTiling, ASparseBaseBlockIsWholeFractalsOfB)
{
    for (const int k : {8, 96, 1000}) {
        auto host = For(300, 200, k, 4, DataType::DT_INT8);
        host.SetSparse(true);
        TCubeTiling t;
        ASSERT_EQ(0, host.GetTiling(t));
        EXPECT_EQ(t.baseK % 64, 0);
    }
    auto halves = For(64, 64, 64, 1);
    halves.SetSparse(true);
    TCubeTiling t;
    EXPECT_EQ(-1, halves.GetTiling(t));
}

TEST_F(MatmulTiling, FollowsWhatTheProgramFixes)
{
    auto host = For(1000, 3000, 512, 20);
    host.SetFixSplit(64, 96);
    host.SetAlignSplit(-1, 256, -1);
    host.SetSingleRange(400);
    optiling::TCubeTiling t;
    ASSERT_EQ(0, host.GetTiling(t));
    EXPECT_EQ(std::pair(t.get_baseM(), host.GetBaseN()), std::pair(64, 96));
    EXPECT_EQ(t.get_singleCoreN() % 256, 0);
    EXPECT_LE(t.get_singleCoreM(), 400);
    int32_t cores = 0, down = 0, across = 0;
    ASSERT_EQ(0, host.GetCoreNum(cores, down, across));
    EXPECT_EQ(cores, down * across);

    int32_t words[50] = {};
    ASSERT_EQ(t.GetDataSize(), sizeof words);
    t.SaveToBuffer(words, sizeof words);
    EXPECT_THAT(std::vector(words, words + 5), testing::ElementsAre(cores, 1000, 3000, 512, 512));
}

TEST_F(MatmulTiling, KeepsAFixedDepthOnlyWithDoubleBuffers)
{
    for (const auto& [asked, baseK] : {std::pair(32, 32), std::pair(128, 64)}) {
        auto host = For(128, 256, 1024, 1);
        host.SetFixSplit(128, 256, asked);
        TCubeTiling t;
        ASSERT_EQ(0, host.GetTiling(t));
        EXPECT_EQ(std::pair(t.baseK, t.dbL0B), std::pair(baseK, 2));
    }
}

TEST_F(MatmulTiling, TakesASingleShapeAsItIs)
{
    const auto parts = [](int cores, int m, int n) {
        auto host = For(1000, 40, 512, cores);
        host.SetSingleShape(m, n);
        host.SetFixSplit(-1, n < 0 ? -1 : 128);
        TCubeTiling t;
        EXPECT_EQ(0, host.GetTiling(t));
        return std::vector{t.usedCoreNum, t.singleCoreM, t.singleCoreN, t.singleCoreK};
    };
    EXPECT_THAT(parts(20, 16, 256), testing::ElementsAre(20, 16, 256, 512));
    EXPECT_THAT(parts(1, 100, -1), testing::ElementsAre(1, 100, 40, 512));
    EXPECT_THAT(parts(8, -1, 128), testing::ElementsAre(8, 1000, 128, 512));
}

TEST_F(MatmulTiling, IgnoresABaseBlockThatIsNotWholeFractals)
{
    auto host = For(512, 512, 512, 1, DataType::DT_INT8);
    EXPECT_EQ(-1, host.SetFixSplit(250, 256));
    TCubeTiling t;
    ASSERT_EQ(0, host.GetTiling(t));
    EXPECT_EQ(-1, host.SetFixSplit(48, 0));
    EXPECT_EQ(-1, host.SetFixSplit(-1, 80, 48));
    ASSERT_EQ(0, host.GetTiling(t));
    EXPECT_EQ(std::pair(t.baseM, t.baseN), std::pair(48, 80));
}

TEST_F(MatmulTiling, BaseNMayBeAWholeC0OfATransposedB)
{
    auto host = For(64, 9, 64, 1, DataType::DT_INT8);
    host.SetBType(TPosition::GM, CubeFormat::ND, DataType::DT_INT8, true);
    host.SetFixSplit(64, 32);
    TCubeTiling t;
    ASSERT_EQ(0, host.GetTiling(t));
    EXPECT_EQ(t.baseN, 32);
}

TEST_F(MatmulTiling, ATileKeepsToHalfOfUbIfItCan)
{
    for (const auto& [ub, baseM] : {std::pair(65536, 32), std::pair(4096, 16)}) {
        auto host = For(1024, 1024, 512, 1);
        host.SetCType(TPosition::VECCALC, CubeFormat::ND, DataType::DT_FLOAT);
        host.SetFixSplit(-1, 256);
        host.SetBufferSpace(-1, -1, ub);
        TCubeTiling t;
        ASSERT_EQ(0, host.GetTiling(t));
        EXPECT_EQ(t.baseM, baseM);
    }
}

TEST_F(MatmulTiling, UsesTheCoresOfALargeProblemAndCutsKOnlyWhenAsked)
{
    TCubeTiling t;
    ASSERT_EQ(0, For(5120, 4096, 4096, 20).GetTiling(t));
    EXPECT_EQ(t.usedCoreNum, 20);
    auto deep = For(16, 16, 65536, 16);
    deep.EnableMultiCoreSplitK(true);
    ASSERT_EQ(0, deep.GetTiling(t));
    EXPECT_EQ(std::pair(t.usedCoreNum, t.singleCoreK), std::pair(16, 4096));
}

TEST_F(MatmulTiling, SaysWhyThereIsNoTiling)
{
    const auto refusal = [](MultiCoreMatmulTiling host, auto change) {
        change(host);
        TCubeTiling t;
        testing::internal::CaptureStderr();
        EXPECT_EQ(-1, host.GetTiling(t));
        return testing::internal::GetCapturedStderr();
    };
    EXPECT_THAT(refusal({}, [](auto&) {}), Says("call SetShape"));
    EXPECT_THAT(refusal(For(12, 512, 512, 1), [](auto& host) { host.SetFixSplit(32); }),
                Says("larger than one core's"));
    EXPECT_THAT(refusal(For(512, 512, 512, 1), [](auto& host) { host.SetFixSplit(256, 256); }),
                Says("fits the buffers"));
    EXPECT_THAT(refusal(For(512, 512, 512, 1), [](auto& host) { host.SetFixSplit(16, 256, 256); }),
                Says("larger than L0A or L0B"));
    EXPECT_THAT(refusal(For(512, 512, 512, 2), [](auto& host) { host.SetSingleRange(64); }), Says("among 2 cores"));
}

}  // namespace
}  // namespace cubelab::test
