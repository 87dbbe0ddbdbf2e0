// The kernels with ops-tensor's Params, which its programs fill in by position.
#include "blaze/ops_tensor/batch_matmul.h"
#include "blaze/ops_tensor/weight_quant_matmul.h"
#include "tests/blaze/subject.h"
#include "tests/sdk/kernel_test.h"

namespace cubelab::test {
namespace {

using Basic = Block::BlockSchedulerMatmulBasic<MatmulShape>;

/// Runs `Mmad` in the kernel of its policy, with the Params that `fill` makes of the shape and the addresses.
template <class Mmad, class Epilogue, class Scheduler, class Fill>
std::string FailureOf(Fill fill, const std::function<void(Case&)>& adjust = {}, Grouping grouping = Grouping::None)
{
    Subject subject = TypesOf<Mmad>();
    subject.mixed = true;
    subject.grouping = grouping;
    subject.kernel = [&](const Case& given, const Addresses& at) {
        typename Matmul<Mmad, Epilogue, Scheduler>::Params params{};
        fill(params, at);
        params.problemShape = ShapeOf(given);
        Matmul<Mmad, Epilogue, Scheduler>{}(params);
    };
    std::mt19937 random(1);
    Case given = RandomCase(random, subject, 70, 300, 200, 3);
    given.problem.biasBits = subject.form.biasBits;
    given.config = {{128, 256, 64}, {128, 256, 64}, {}, {.streamK = true}, 4};  // for the launch and the workspace
    if (adjust) {
        adjust(given);
    }
    return Failure(subject, given);
}

TEST(OpsTensor, ShrinksTilesThatDoNotFitAndAlignsOddOnes)
{
    using Mmad = BlockMmad<MatmulMultiBlockBasic<>, float, ND, float, NZ, float, ND, float, ND>;
    for (const uint32_t n : {256, 45}) {
        const auto fill = [&](auto& params, const Addresses& at) {
            params = {{},
                      {at.a, at.b, at.c, at.bias, nullptr, nullptr, 128, n, 128, 128, n, 64, 2, 1},
                      {},
                      {128, n, 128, 128, n, 64, 2, 2, 1, 1, 1, 1, 0, L2_CACHE_DEFAULT}};
        };
        EXPECT_EQ((FailureOf<Mmad, BlockEpilogueEmpty, Basic>(fill)), "");
    }
}

TEST(OpsTensor, StreamK)
{
    using Policy = MatmulMultiBlockWithStreamK<>;
    const auto fill = [](auto& params, const Addresses& at) {
        params = {{},
                  {at.a, at.b, at.c, at.bias, nullptr, at.workspace, 128, 256, 64, 128, 256, 64, 2, 1},
                  {at.c, at.workspace},
                  {4, 128, 256, 64, 100, 64, 0, L2_CACHE_DEFAULT}};
    };
    EXPECT_EQ((FailureOf<BlockMmad<Policy, half, ND, half, DN, half, ND, half, ND>,
                         Block::BlockEpilogueMatmulStreamK<float, half, Policy>,
                         Block::BlockSchedulerMatmulStreamK<MatmulShape>>(fill)),
              "");
}

TEST(OpsTensor, Broadcast)
{
    using Policy = MatmulMultiBlockBasic<B_FULL_LOAD_MODE, 0, KernelMmadMultiBlockBmmBroadcast>;
    const auto fill = [](auto& params, const Addresses& at) {
        params = {{}, {at.a, at.b, at.c, at.bias}, {}, {64, 64, 64, 64, 64, 32}};
        params.batchInfo.aBatchDim2 = params.batchInfo.cBatchDim2 = 3;
    };
    EXPECT_EQ((FailureOf<BlockMmad<Policy, half, ND, half, ND, half, ND, half, ND>, BlockEpilogueEmpty, Basic>(
                  fill, [](Case& given) { given.batchesOfB = {0, 0, 0}; })),
              "");
}

TEST(OpsTensor, ScalesEachChannelInFixpipe)
{
    using Mmad = BlockMmad<MatmulWithScaleFixpipeQuant<>, int8_t, ND, AscendC::Std::tuple<int8_t, uint64_t>, DN,
                           bfloat16_t, ND, int32_t, ND>;
    const auto fill = [](auto& params, const Addresses& at) {
        params = {{},
                  {at.a, at.b, at.c, at.bias, nullptr, at.scaleB},
                  {64, 64, 1, 1, 1, 1, 0, 0},
                  {1, 1, 1, 3, 1, 1, 1, 3, 1, 1, 1, 3, 0, 0, 2, 128, 128, 2, 64, 64, 64, 1, 1}};
    };
    EXPECT_EQ(
        (FailureOf<Mmad, BlockEpilogueEmpty, Block::BlockSchedulerQuantBatchMatmulV3<MatmulShape, 0, ND, DN, int8_t>>(
            fill, [](Case& given) { given.problem.channelScales = true; })),
        "");
}

template <class LayoutA, class LayoutB>
std::string FailureOfGroupedMx(Grouping grouping, uint8_t singleW = 1)
{
    using Mmad = BlockMmad<GroupedMatmulWithScaleMx<>, fp8_e5m2_t, LayoutA, fp8_e5m2_t, LayoutB, float, ND, float, ND>;
    const auto fill = [&](auto& params, const Addresses& at) {
        params = {{},
                  {at.a, at.b, at.c, at.bias, at.scaleA, at.scaleB},
                  {},
                  at.groups,
                  {3, 70, 300, 200, 32, 128, 64, 128, 128, 128, 128, 1, 2, 2, 0, 1, singleW}};
    };
    return FailureOf<Mmad, BlockEpilogueEmpty, Block::BlockSchedulerGmmSwatWithTailSplit>(fill, {}, grouping);
}

TEST(OpsTensor, GroupedMx)
{
    EXPECT_EQ((FailureOfGroupedMx<ND, ZN>(Grouping::M)), "");
    EXPECT_EQ((FailureOfGroupedMx<DN, ND>(Grouping::K)), "");
}

TEST(OpsTensor, GroupedMxCompilesInEveryLayoutAndRefusesAtTheLaunch)
{
    const auto refused = Says("MX groups need A in ND");
    EXPECT_THAT((FailureOfGroupedMx<DN, DN>(Grouping::K)), refused);
    EXPECT_THAT((FailureOfGroupedMx<DN, NZ>(Grouping::K)), refused);
    EXPECT_THAT((FailureOfGroupedMx<DN, ZN>(Grouping::K)), refused);
    EXPECT_THAT((FailureOfGroupedMx<NZ, ND>(Grouping::M)), refused);
    EXPECT_THAT((FailureOfGroupedMx<DN, ND>(Grouping::K, 0)), Says("cannot be a tensor list"));
}

}  // namespace
}  // namespace cubelab::test
