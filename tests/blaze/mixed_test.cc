// Kernels with vector cores. Their random configurations also pad operands and split K.
#include "tests/blaze/subject.h"
#include "tests/sdk/kernel_test.h"

namespace cubelab::test {
namespace {

using namespace Blaze::Epilogue;
using Plain = MatmulTunable<>;
using Cast = BlockEpilogueVector<>;

TEST(SUITE, SplitsKAndPads)
{
    ExpectRight<BlockMmad<Plain, half, ND, half, DN, float, ND, half>, Cast>(60);
    ExpectRight<BlockMmad<Plain, bfloat16_t, DN, bfloat16_t, ND, bfloat16_t, NZ>, Cast>(20);
    ExpectRight<BlockMmad<Plain, int8_t, ND, int8_t, NZ, int32_t, NZ, int32_t>, Cast>(20);
}

TEST(SUITE, IntegerSumsSaturateHoweverKIsCut)
{
    using Blaze::Tiling::Reduction;
    const Subject subject = SubjectOf<BlockMmad<Plain, int8_t, ND, int8_t, NZ, int32_t, NZ, int32_t>, Cast>();
    UseChip(FindArchitecture(__NPU_ARCH__)->name);
    // A is -128 throughout, and the columns of B are -128, 127, 1 and then 0.
    const auto run = [&](int64_t k, std::vector<int32_t> bias, uint32_t parts, Reduction reduction) {
        Case given = {subject.form};
        std::tie(given.problem.m, given.problem.n, given.problem.k) = std::tuple(1, 16, k);
        given.problem.biasBits = bias.empty() ? 0 : 32;
        given.config = {.l1 = {16, 32, 512}, .l0 = {16, 32, 512}, .cores = 4};
        given.config.schedule.splitK = parts;
        given.config.schedule.reduction = reduction;
        bias.resize(16);
        const Gm<int8_t> a(std::vector<int8_t>(k, -128)), b(32 * k);
        const Gm<int32_t> c(256), biases(bias);
        const Gm<uint8_t> workspace(WorkspaceBytes(given.problem, given.config) + 1);
        for (int64_t row = 0; row < k; ++row) {
            std::copy_n(std::array<int8_t, 3>{-128, 127, 1}.begin(), 3, &b[32 * row]);
        }
        const Addresses at = {a.Address(), b.Address(), c.Address(),
                              given.problem.biasBits == 0 ? nullptr : biases.Address(), workspace.Address()};
        EXPECT_EQ(test::Launch(MIXED, 4, [&] { subject.kernel(given, at); }), "");
        return std::array{c[0], c[1], c[2]};
    };
    for (const auto& [parts, reduction] :
         {std::pair(1, Reduction::Workspace), {2, Reduction::Workspace}, {3, Reduction::Atomic}}) {
        EXPECT_THAT(run(140000, {}, parts, reduction), testing::ElementsAre(INT32_MAX, INT32_MIN, -128 * 140000));
        EXPECT_THAT(run(2048, {INT32_MAX - 20'000'000, INT32_MIN, INT32_MAX}, parts, reduction),
                    testing::ElementsAre(INT32_MAX, INT32_MIN, INT32_MAX - 128 * 2048));
    }
}

TEST(SUITE, PadsRowsLongerThanABuffer)
{
    const Subject subject = SubjectOf<BlockMmad<Plain, half, ND, half, DN, float, ND, half>, Cast>();
    std::mt19937 random(1);
    Case given = RandomCase(random, subject, 3, 5, 66001);
    given.config.padA = given.config.padB = Blaze::Tiling::Padding::Rows;
    EXPECT_EQ(Failure(subject, given), "");
}

/// Runs random cases whose epilogue reads arrays. `finish` has the problem as its first argument.
template <class Finish>
void ExpectFinished(const Subject& subject, double tolerance, Finish finish)
{
    std::mt19937 random(2);
    for (int round = 0; round < 16; ++round) {
        Case given = round == 0 ? RandomCase(random, subject, 1, 1, 0) : RandomCase(random, subject);
        if (round == 1) {  // several patches in each half of the largest tile
            given = RandomCase(random, subject, 255, 250, 40);
            given.config = ChooseConfig(given.problem,
                                        Blaze::Tiling::QueryHardware(platform_ascendc::PlatformAscendC(
                                            FindChip(FindArchitecture(__NPU_ARCH__)->name))),
                                        {.cores = 1});
        }
        given.tolerance = tolerance;
        given.finish = std::bind_front(finish, given.problem);
        ASSERT_EQ(Failure(subject, given), "");
    }
}

template <class T>
std::vector<T> Values(size_t count)
{
    UseChip(FindArchitecture(__NPU_ARCH__)->name);
    std::mt19937 random(count);
    return RandomValues<T>(random, count);
}

/// A user's own.
struct Clamp {
    float most = 0;
    void operator()(const Patch& patch) const { AscendC::Mins(patch.values, patch.values, most, patch.Count()); }
};

TEST(SUITE, ChainsOperations)
{
    const Gm<half> residual(Values<half>(255 * 250));
    const Gm<float> bias(Values<float>(250));
    using Epilogue = BlockEpilogueVector<AddBias<float>, Relu, AddMatrix<half>, Clamp>;
    const Subject subject = SubjectOf<BlockMmad<Plain, half, ND, half, ND, half, ND>, Epilogue>(
        [&](auto& params) { params.epilogueParams = {{bias.Address()}, {}, {residual.Address()}, {90}}; });
    ExpectFinished(subject, 0, [&](const auto& problem, double sum, int64_t batch, int64_t row, int64_t column) {
        const float added = residual[(batch * problem.m + row) * problem.n + column];
        return std::min(std::max(sum + bias[column], 0.0) + added, 90.0);
    });
}

TEST(SUITE, GeluAndSilu)
{
    const Subject subject =
        SubjectOf<BlockMmad<Plain, half, ND, half, ZN, float, NZ>, BlockEpilogueVector<Scale, Silu, Scale, Gelu>>(
            [&](auto& params) { params.epilogueParams = {{0.03125F}, {}, {-1}, {}}; });
    ExpectFinished(subject, 1e-5, [](const auto&, double sum, int64_t, int64_t, int64_t) {
        const double x = -sum / 32 / (1 + std::exp(-sum / 32));
        return 0.5 * x * (1 + std::tanh(std::sqrt(2 / std::numbers::pi) * (x + 0.044715 * x * x * x)));
    });
}

TEST(SUITE, DequantisesGroupsPerTokenAndChannel)
{
    const Gm<float> tokens(Values<float>(255));
    const Gm<float> channels(Values<float>(5 * 250));
    const Subject subject = SubjectOf<BlockMmad<Plain, int8_t, ND, int8_t, ZN, bfloat16_t, ND, int32_t>,
                                      BlockEpilogueVector<ScaleColumns<>, ScaleRows>,
                                      Blaze::Gemm::Block::BlockSchedulerGrouped<GroupAxis::M>>(
        [&](auto& params) { params.epilogueParams = {{channels.Address(), 250}, {tokens.Address()}}; });
    ExpectFinished(subject, 0, [&](const auto&, double sum, int64_t group, int64_t row, int64_t column) {
        return sum * channels[group * 250 + column] * tokens[row];
    });
}

TEST(SUITE, WidensInt4Weights)
{
    ExpectRight<BlockMmad<Plain, int8_t, ND, AscendC::int4b_t, ND, int32_t, ND>, Cast>();
    ExpectRight<BlockMmad<Plain, int8_t, ND, AscendC::int4b_t, ZN, float, ND>, BlockEpilogueVector<Scale>>();
}

#if __NPU_ARCH__ == 3510
TEST(SUITE, WidensFp4Weights)
{
    ExpectRight<BlockMmad<MatmulTunable<Scaling::Micro>, fp8_e4m3fn_t, ND, fp4x2_e2m1_t, DN, float, ND, half>, Cast>(
        20);
    ExpectRight<BlockMmad<MatmulTunable<Scaling::Micro>, fp8_e4m3fn_t, ND, fp4x2_e1m2_t, NZ, float, ND>, Cast>();
}
#endif

}  // namespace
}  // namespace cubelab::test
