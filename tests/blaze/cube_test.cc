// Kernels that need no vector core.
#include "examples/own_block.h"
#include "model/isa/stream_reader.h"
#include "tests/blaze/subject.h"
#include "tests/sdk/kernel_test.h"

namespace cubelab::test {
namespace {

using Plain = MatmulTunable<>;
using Fp16 = BlockMmad<Plain, half, ND, half, ND, half, ND, half>;

// Each layout of A meets each of B, and each width of element meets each layout on both sides. With several tiles on
// every axis, that takes in the usual faults with NZ: a transposition that is not passed on, the C0 of fp16 for another
// type, strides taken from a slice, and tiles that start inside a fractal.
TEST(SUITE, Fp16AndBf16)
{
    ExpectRight<Fp16>(60);
    ExpectRight<BlockMmad<Plain, half, DN, half, DN, float, NZ>>();
    ExpectRight<BlockMmad<Plain, half, NZ, half, NZ, half, NZ>>();
    ExpectRight<BlockMmad<Plain, half, ZN, half, ZN, half, ND>>();
    ExpectRight<BlockMmad<Plain, bfloat16_t, ND, bfloat16_t, ZN, bfloat16_t, ND, float>>();
    ExpectRight<BlockMmad<Plain, bfloat16_t, DN, bfloat16_t, ND, bfloat16_t, NZ>>();
    ExpectRight<BlockMmad<Plain, bfloat16_t, NZ, bfloat16_t, DN, float, ND>>();
    ExpectRight<BlockMmad<Plain, bfloat16_t, ZN, bfloat16_t, NZ, half, ND>>();
}

TEST(SUITE, Fp32)
{
    ExpectRight<BlockMmad<Plain, float, ND, float, DN, float, ND, float>>();
    ExpectRight<BlockMmad<Plain, float, DN, float, NZ, float, ND>>();
    ExpectRight<BlockMmad<Plain, float, NZ, float, ZN, float, NZ>>();
    ExpectRight<BlockMmad<Plain, float, ZN, float, ND, float, ND>>();
}

TEST(SUITE, Int8)
{
    ExpectRight<BlockMmad<Plain, int8_t, ND, int8_t, NZ, int32_t, ND, int32_t>>();
    ExpectRight<BlockMmad<Plain, int8_t, DN, int8_t, ZN, int32_t, NZ>>();
    ExpectRight<BlockMmad<Plain, int8_t, ZN, int8_t, DN, int32_t, ND>>();
    ExpectRight<BlockMmad<MatmulTunable<Scaling::Fixpipe>, int8_t, NZ, int8_t, ND, half, ND, int32_t>>();
}

#if __NPU_ARCH__ == 2201
TEST(SUITE, Int4)
{
    using AscendC::int4b_t;
    ExpectRight<BlockMmad<Plain, int4b_t, ND, int4b_t, DN, int32_t, ND>>();
    ExpectRight<BlockMmad<Plain, int4b_t, NZ, int4b_t, ND, int32_t, ND>>(4);
    ExpectRight<BlockMmad<Plain, int4b_t, ND, int4b_t, NZ, int32_t, ND>>(4);
    ExpectRight<BlockMmad<Plain, int4b_t, NZ, int4b_t, ZN, int32_t, ND>>(4);
}
#else
using Mx = MatmulTunable<Scaling::Micro>;

TEST(SUITE, EightBitFloats)
{
    ExpectRight<BlockMmad<Plain, fp8_e4m3fn_t, ND, fp8_e5m2_t, ND, float, ND, float>>();
    ExpectRight<BlockMmad<MatmulTunable<Scaling::Fixpipe>, hifloat8_t, DN, hifloat8_t, DN, bfloat16_t, ND>>();
    ExpectRight<BlockMmad<Plain, fp8_e5m2_t, NZ, fp8_e4m3fn_t, ZN, float, ND>>(4);
    ExpectRight<BlockMmad<Plain, fp8_e4m3fn_t, ZN, fp8_e4m3fn_t, NZ, float, ND>>(4);
}

TEST(SUITE, MxFormats)
{
    ExpectRight<BlockMmad<Mx, fp8_e4m3fn_t, ND, fp8_e5m2_t, NZ, float, ND, float>>();
    ExpectRight<BlockMmad<Mx, fp4x2_e2m1_t, ND, fp4x2_e2m1_t, DN, bfloat16_t, ND>>();
    ExpectRight<BlockMmad<Mx, fp4x2_e2m1_t, DN, fp4x2_e2m1_t, ND, float, ND>>();
    ExpectRight<BlockMmad<Mx, fp8_e5m2_t, NZ, fp8_e4m3fn_t, ZN, float, ND>>(4);
    ExpectRight<BlockMmad<Mx, fp8_e4m3fn_t, ZN, fp8_e4m3fn_t, DN, float, ND>>(4);
    ExpectRight<BlockMmad<Mx, fp4x2_e2m1_t, NZ, fp4x2_e2m1_t, ZN, float, ND>>(4);
    ExpectRight<BlockMmad<Mx, fp4x2_e2m1_t, ZN, fp4x2_e2m1_t, NZ, float, ND>>(4);
}

TEST(SUITE, MxGroupsAlongK)
{
    ExpectRight<BlockMmad<Mx, fp8_e4m3fn_t, DN, fp8_e4m3fn_t, ND, float, ND>, BlockEpilogueEmpty,
                Block::BlockSchedulerGrouped<GroupAxis::K>>();
}
#endif

TEST(SUITE, Groups)
{
    ExpectRight<Fp16, BlockEpilogueEmpty, Block::BlockSchedulerGrouped<GroupAxis::M>>(30);
    ExpectRight<Fp16, BlockEpilogueEmpty, Block::BlockSchedulerGrouped<GroupAxis::K>>(30);
}

TEST(SUITE, GroupListsOfEveryKind)
{
    using Grouped = Block::BlockSchedulerGrouped<GroupAxis::M>;
    const auto failure = [](Block::GroupList kind, const std::vector<int64_t>& entries) {
        UseChip(FindArchitecture(__NPU_ARCH__)->name);
        const Gm<int64_t> list(entries);
        const Subject subject = SubjectOf<Fp16, BlockEpilogueEmpty, Grouped>(
            [&](auto& params) { params.schedulerParams = {list.Address(), kind}; });
        std::mt19937 random(1);
        Case given = RandomCase(random, subject, 50, 40, 30, 3);
        given.groups = {0, 13, 37};
        return Failure(subject, given);
    };
    EXPECT_EQ(failure(Block::GroupList::Ends, {0, 13, 50}), "");
    EXPECT_EQ(failure(Block::GroupList::Sparse, {1, 13, 2, 37, 0, 0}), "");
    EXPECT_THAT(failure(Block::GroupList::Sizes, {0, 13, 50}), Says("entry 2 of the group list runs from 13 to 63"));
}

TEST(SUITE, BroadcastsBatches)
{
    const Subject subject = SubjectOf<Fp16>([](auto& params) {
        params.mmadParams.placeA.batches = {{2, 1, 1, 2}};
        params.mmadParams.placeB.batches = {{1, 1, 3, 1}};
        params.mmadParams.placeC.batches = {{2, 1, 3, 2}};
    });
    std::mt19937 random(2);
    for (int round = 0; round < 5; ++round) {
        Case given = RandomCase(random, subject, 20, 35, 50, 12);
        given.batchesOfA = {0, 1, 0, 1, 0, 1, 2, 3, 2, 3, 2, 3};
        given.batchesOfB = {0, 0, 1, 1, 2, 2, 0, 0, 1, 1, 2, 2};
        EXPECT_EQ(Failure(subject, given), "");
    }
}

TEST(SUITE, TakesPitchesAbove16Bits)
{
    std::mt19937 random(3);
    const Subject plain = SubjectOf<Fp16>();
    const Subject fractal = SubjectOf<BlockMmad<Plain, half, NZ, half, NZ, half, NZ>>();
    EXPECT_EQ(Failure(plain, RandomCase(random, plain, 3, 2, 66000)), "");
    EXPECT_EQ(Failure(plain, RandomCase(random, plain, 2, 66000, 3)), "");
    EXPECT_EQ(Failure(fractal, RandomCase(random, fractal, 66000, 17, 17)), "");
}

/// C = A * B for matrices of which only a corner is ever touched.
template <class Mmad>
std::string MultiplyInPlace(MatmulShape shape, const GemmOperands& operands, Blaze::Tiling::GemmConfig config)
{
    return Launch(CUBE, 2, [&] { Matmul<Mmad>{}({shape, operands, config}); });
}

constexpr Blaze::Tiling::GemmConfig SMALL_TILES = {{16, 16, 16}, {16, 16, 16}, {}, {}, 2};

TEST(SUITE, ReachesOffsetsAbove32Bits)
{
    UseChip(FindArchitecture(__NPU_ARCH__)->name);
    constexpr int64_t ROWS = 17;
    constexpr int64_t PITCH = (int64_t{1} << 28) + 64;
    // A, B and C are columns of one matrix, so that few of its pages exist.
    const Gm<half> all((ROWS - 1) * PITCH + 64);
    for (int64_t index = 0; index < ROWS * ROWS; ++index) {
        const auto [row, column] = std::lldiv(index, ROWS);
        all[row * PITCH + column] = static_cast<float>(index);
        all[row * PITCH + 20 + column] = row + column == ROWS - 1 ? 1.0F : 0.0F;
    }
    GemmOperands operands = {all.Address(), all.Address() + 20 * sizeof(half), all.Address() + 40 * sizeof(half)};
    operands.placeA.pitch = operands.placeB.pitch = operands.placeC.pitch = PITCH;
    ASSERT_EQ(MultiplyInPlace<Fp16>({ROWS, ROWS, ROWS, 1}, operands, SMALL_TILES), "");
    for (int64_t index = 0; index < ROWS * ROWS; ++index) {
        const auto [row, column] = std::lldiv(index, ROWS);
        ASSERT_EQ(static_cast<float>(all[row * PITCH + 40 + column]), row * ROWS + ROWS - 1 - column);
    }
}

TEST(SUITE, RoundsToHf32OnlyWhenAsked)
{
    UseChip(FindArchitecture(__NPU_ARCH__)->name);
    const Gm<float> a({1.0F + 0x1p-14F, 0.0F});
    const Gm<float> b({1.0F, 0.0F});
    const Gm<float> c(1);
    for (const bool hf32 : {true, false}) {
        Blaze::Tiling::GemmConfig config = SMALL_TILES;
        config.hf32 = hf32;
        using Fp32 = BlockMmad<Plain, float, ND, float, DN, float, ND, float>;
        ASSERT_EQ(MultiplyInPlace<Fp32>({1, 1, 2, 1}, {a.Address(), b.Address(), c.Address()}, config), "");
        EXPECT_EQ(c[0], hf32 ? 1.0F : a[0]);
    }
}

/// The work of a core in program order: L for a copy into L1, M for an Mmad, F for a Fixpipe.
class Trace : public StreamReader {
public:
    Trace(int core, MatmulShape shape, Blaze::Tiling::Pipeline pipeline) : core_(core)
    {
        UseChip(FindArchitecture(__NPU_ARCH__)->name);
        const Gm<half> a(std::vector<half>(64 * 64));
        const Gm<half> c(64 * 64);
        start_ = reinterpret_cast<int64_t>(a.Address());
        Blaze::Tiling::GemmConfig config = SMALL_TILES;
        config.pipeline = pipeline;
        CurrentDevice().AddReader(*this);
        EXPECT_EQ(MultiplyInPlace<Fp16>(shape, {a.Address(), a.Address(), c.Address()}, config), "");
        CurrentDevice().RemoveReader(*this);
    }

    void Issued(const CoreId& core, const Instruction& instruction) override
    {
        const Footprint footprint = FootprintOf(instruction.operation);
        const auto* mmad = std::get_if<isa::Mmad>(&instruction.operation);
        if (core.index != core_ || footprint.empty() || instruction.pipe == Pipe::MTE1) {
            return;
        }
        steps += instruction.pipe == Pipe::MTE2 ? 'L' : mmad == nullptr ? 'F' : mmad->gemv ? 'V' : 'M';
        for (const Access& access : footprint) {
            if (steps == "L" && access.region.start.space == Space::GM) {
                firstElement = (access.region.start.address - start_) / sizeof(half);
            }
        }
    }

    std::string steps;  // V for an Mmad in GEMV mode
    int64_t firstElement = -1;

private:
    int core_;
    int64_t start_;
};

TEST(SUITE, PoliciesReorderTheOneLoop)
{
    const MatmulShape twoTilesEach = {16, 64, 32, 1};
    EXPECT_EQ(Trace(0, twoTilesEach, {.l1Buffers = 1}).steps, "LLMLLMFLLMLLMF");
    EXPECT_EQ(Trace(0, twoTilesEach, {}).steps, "LLLLMMFLLLLMMF");
    EXPECT_EQ(Trace(0, twoTilesEach, {.preload = true}).steps, "LLLLMLLMFLLMMF");
    EXPECT_EQ(Trace(0, twoTilesEach, {.l1Buffers = 4, .preload = true}).steps, "LLLLLLLLMMFMMF");
    EXPECT_EQ(Trace(0, twoTilesEach, {.fullLoad = Blaze::Tiling::FullLoad::A}).steps, "LLLLMMFLLMMF");
    EXPECT_EQ(Trace(0, {1, 16, 16, 1}, {}).steps, "LLVF");
    EXPECT_EQ(Trace(1, twoTilesEach, {}).firstElement, 0);
    EXPECT_EQ(Trace(1, twoTilesEach, {.shuffleK = true}).firstElement, 16);
}

TEST(SUITE, RefusesWhatItCannotRun)
{
    UseChip(FindArchitecture(__NPU_ARCH__)->name);
    const auto report = [](auto change) {
        Blaze::Tiling::GemmConfig config = SMALL_TILES;
        change(config);
        return MultiplyInPlace<Fp16>({64, 64, 64, 1}, {}, config);
    };
    EXPECT_THAT(report([](auto& config) { config.l1.k = 16384; }), Says("Refusal says why"));
    EXPECT_THAT(report([](auto& config) { config = {}; }), Says("Refusal says why"));
    EXPECT_THAT(report([](auto& config) { config.cores = 3; }), Says("launch config.cores blocks"));
    EXPECT_THAT(report([](auto& config) { config.schedule.splitK = 2; }), Says("BlockEpilogueVector"));
}

TEST(SUITE, KnowsEachLayoutsTranspositionAndC0)
{
    static_assert(!TagToTrans<ND>::value && TagToTrans<DN>::value && !TagToTrans<NZ>::value && TagToTrans<ZN>::value);
    static_assert(!IsNzOrZn<ND>::value && !IsNzOrZn<DN>::value && IsNzOrZn<NZ>::value && IsNzOrZn<ZN>::value);
    using AscendC::Te::MakeCoord;
    // (columns / C0, rows / 16, 16, C0), and the same of the transpose.
    EXPECT_EQ((L1LayoutHelper<ND, int8_t, false>::type{}(20, 70)(MakeCoord(17, 33))), (32 + 17) * 32 + 1);
    EXPECT_EQ((L1LayoutHelper<DN, float, true>::type{}(70, 20)(MakeCoord(33, 17))), (4 * 32 + 17) * 8 + 1);
#if __NPU_ARCH__ == 3510
    EXPECT_EQ((L1LayoutHelper<NZ, fp4x2_e2m1_t, false>::type{}(20, 70)(MakeCoord(17, 66))), (32 + 17) * 64 + 2);
#endif
}

TEST(SUITE, RunsABlockOfOnesOwn)
{
    using Own = OwnBlock<half, NZ, half, DN, float>;
    Subject subject = TypesOf<BlockMmad<Plain, half, NZ, half, DN, float, ND>>();
    subject.kernel = [](const Case& given, const Addresses& at) {
        Kernel::MatmulKernel<MatmulShape, Own, BlockSchedulerTunable>{}(
            {ShapeOf(given), {at.a, at.b, at.c}, given.config});
    };
    std::mt19937 random(4);
    for (int round = 0; round < 8; ++round) {
        EXPECT_EQ(Failure(subject, RandomCase(random, subject)), "");
    }
}

}  // namespace
}  // namespace cubelab::test
