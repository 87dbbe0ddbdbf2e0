#include <cfenv>
#include <thread>

#include "model/isa/stream_reader.h"
#include "tests/sdk/on_chip.h"

namespace cubelab::test {
namespace {

using namespace AscendC;
using testing::Each;
using testing::ElementsAre;

TEST(Launch, NumbersTheCoresOfEachKernelType)
{
    UseChip("910B3");
    for (const KernelType type : {CUBE, VECTOR, KernelType{1, 1}, MIXED}) {
        // More blocks than cores: each core takes several in turn.
        constexpr int BLOCKS = 97;
        const Gm<int32_t> cubes(BLOCKS);
        const Gm<int32_t> vectors(2 * BLOCKS);
        ASSERT_EQ(Launch(type, BLOCKS,
                         [&] {
                             const Gm<int32_t>& own = CurrentCoreKind() == CoreKind::Cube ? cubes : vectors;
                             own[GetBlockIdx()] += GetBlockNum() * 100 + GetTaskRatio() * 10 + GetSubBlockIdx();
                         }),
                  "");
        EXPECT_THAT(cubes.Values(), Each(type.cubeCores * 9710));
        for (int index = 0; index < 2 * BLOCKS; ++index) {
            const int ratio = type.vectorCores;
            EXPECT_EQ(vectors[index], index < ratio * BLOCKS ? 9700 + ratio * 10 + index % ratio : 0);
        }
    }
}

TEST(Launch, EveryChipRunsAllItsCoresAtOnce)
{
    for (const Chip& chip : Chips()) {
        CurrentDevice().SelectChip(chip);
        const Gm<int32_t> kept(chip.VectorCores());
        ASSERT_EQ(Launch(MIXED, chip.cubeCores,
                         [&] {
                             const LocalTensor<int32_t> own(TPosition::VECCALC, 64, 1);
                             own.SetValue(0, GetBlockIdx());
                             SyncAll<false>();
                             if ASCEND_IS_AIV {
                                 kept[GetBlockIdx()] = own.GetValue(0) == GetBlockIdx() ? 1 : 0;
                             }
                         }),
                  "");
        EXPECT_THAT(kept.Values(), Each(1)) << chip.name;
    }
}

TEST(Launch, RefusesABadBlockCountOrArchitecture)
{
    UseChip("910B3");
    EXPECT_THAT(Launch(CUBE, 0, [] {}), Says("0 blocks"));
    EXPECT_EQ(cubelab::Launch({.arch = 3510, .blockCount = 1}), LaunchStatus::Refused);
    EXPECT_THAT(ToString(CurrentFindings().Take().at(0)), Says("compiled for dav-3510", "--chip dav-3510"));
}

TEST(Launch, WorksAfterAFailureAndFromSeveralHostThreads)
{
    EXPECT_THAT(Launch(MIXED, 20, [] { CrossCoreWaitFlag(0); }), Says("deadlock"));
    const Gm<int32_t> total(8);
    const auto launchMany = [&] {
        for (int round = 0; round < 50; ++round) {
            Launch(VECTOR, 10, [&] {
                SetAtomicAdd<int32_t>();
                DataCopy(total.Tensor(), Place(TPosition::VECOUT, std::vector<int32_t>(8, 1)), 8);
                SetAtomicNone();
            });
        }
    };
    std::thread other(launchMany);
    launchMany();
    other.join();
    EXPECT_THAT(total.Values(), Each(1000));
}

TEST(Launch, IgnoresAndKeepsTheHostsRoundingMode)
{
    int inKernel = -1;
    std::fesetround(FE_UPWARD);
    EXPECT_EQ(OnCube([&] { inKernel = std::fegetround(); }), "");
    EXPECT_EQ(std::fegetround(), FE_UPWARD);
    std::fesetround(FE_TONEAREST);
    EXPECT_EQ(inKernel, FE_TONEAREST);
}

class Recorder : public StreamReader {
public:
    Recorder() { CurrentDevice().AddReader(*this); }
    ~Recorder() override { CurrentDevice().RemoveReader(*this); }

    void HostCopied(int64_t /*to*/, int64_t /*from*/, int64_t bytes, const CallSite& /*site*/) override
    {
        hostBytes += bytes;
    }
    void Issued(const CoreId& /*core*/, const Instruction& instruction) override { issued.push_back(instruction); }
    void Executing(const CoreId& /*core*/, const Instruction& instruction, const Footprint& /*footprint*/) override
    {
        executed.push_back(instruction.sequence);
    }

    int64_t hostBytes = 0;
    std::vector<Instruction> issued;
    std::vector<uint64_t> executed;
};

TEST(Stream, ShowsProgramOrderExecutionOrderAndFootprints)
{
    const Gm<half> data(1024);
    Recorder recorder;
    CurrentDevice().HostFill(data.Address(), 0, 100, nullptr);
    ASSERT_EQ(OnVector([&] {
                  WaitFlag<HardEvent::V_MTE2>(EVENT_ID0);
                  DataCopy(LocalTensor<half>(TPosition::VECIN, 64, 256), data.Tensor(), DataCopyParams(3, 2, 1, 0));
                  data.Tensor().GetValue(1000);
                  SetFlag<HardEvent::V_MTE2>(EVENT_ID0);
              }),
              "");
    EXPECT_EQ(recorder.hostBytes, 100);
    EXPECT_THAT(recorder.executed, ElementsAre(2, 3, 0, 1));
    const Instruction& copy = recorder.issued.at(1);
    EXPECT_EQ(copy.pipe, Pipe::MTE2);
    const Footprint footprint = FootprintOf(copy.operation);
    std::vector<int64_t> runs;
    footprint.at(0).region.ForEachRun(
        [&](int64_t address) { runs.push_back(address - data.Tensor().Operand().address); });
    EXPECT_THAT(runs, ElementsAre(0, 96, 192));
    EXPECT_EQ(footprint.at(1).kind, AccessKind::Write);
    EXPECT_EQ(footprint.at(1).region.End(), 64 + 192);
    EXPECT_EQ(footprint.at(1).region.start.tensorBytes, 512);
}

template <class T>
void DivideByZero()
{
    const Gm<T> values({41, 0, 1, 1, 1});
    const std::string report = OnVector([&]() __attribute__((no_sanitize("integer-divide-by-zero"))) {
        values[2] = values[0] / values[1];
        asm volatile("" ::: "memory");
        values[3] = values[0] % values[1];
        values[4] = 7;
    });
    EXPECT_THAT(values.Values(), testing::ElementsAre(41, 0, 0, 41, 7));
#ifdef __x86_64__
    EXPECT_THAT(report, Says("launch_test.cc", "warning: vector core 0 divides an integer by zero"));
#endif
    EXPECT_THAT(report, testing::Not(Says("error")));
}

TEST(Launch, RunsThroughADivisionByZero)
{
    DivideByZero<uint8_t>();
    DivideByZero<uint16_t>();
    DivideByZero<int32_t>();
    DivideByZero<int64_t>();
}

}  // namespace
}  // namespace cubelab::test
