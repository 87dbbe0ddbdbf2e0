// Several devices in one process.
#include <filesystem>
#include <future>

#include "acl/acl.h"
#include "model/runtime/program.h"
#include "model/timing/recorder.h"
#include "tests/sdk/kernel_test.h"
#include "tiling/platform/platform_ascendc.h"

namespace cubelab::test {
namespace {

using namespace AscendC;
using testing::ElementsAre;
using testing::IsEmpty;

template <class Kernel>
LaunchStatus Start(int64_t blocks, const Kernel& kernel)
{
    const auto entry = [](const void* closure, CoreKind) { (*static_cast<const Kernel*>(closure))(); };
    return cubelab::Launch({.type = VECTOR, .blockCount = blocks, .entry = entry, .closure = &kernel});
}

void LeaveAFlagSet() { SetFlag<HardEvent::V_MTE2>(EVENT_ID0); }

std::vector<FindingKind> KindsIn(Runtime& runtime)
{
    std::vector<FindingKind> kinds;
    for (const Finding& finding : runtime.Findings().Take()) {
        kinds.push_back(finding.kind);
    }
    return kinds;
}

class Runtimes : public testing::Test {
protected:
    ~Runtimes() override { EXPECT_THAT(KindsIn(ProgramRuntime()), IsEmpty()); }

    Runtime first{FindChip("910B3")};
    Runtime second{FindChip("950PR")};
};

TEST_F(Runtimes, EachReportsTheSameBugForItself)
{
    const Runtime::Scope outer(first);
    {
        const Runtime::Scope inner(second);
        Start(1, [] { LeaveAFlagSet(); });
        EXPECT_THAT(KindsIn(first), IsEmpty());
    }
    Start(1, [] { LeaveAFlagSet(); });
    EXPECT_THAT(KindsIn(first), ElementsAre(FindingKind::State));
    EXPECT_THAT(KindsIn(second), ElementsAre(FindingKind::State));
}

TEST_F(Runtimes, EachHasItsOwnSettings)
{
    Runtime third(FindChip("910B3"));
    first.Findings().Ignore({FindingKind::State});
    second.SetChecking(false);
    for (Runtime* runtime : {&first, &second, &third}) {
        const Runtime::Scope scope(*runtime);
        Start(1, [] { LeaveAFlagSet(); });
        EXPECT_EQ(KindsIn(*runtime).size(), runtime == &third ? 1 : 0);
        EXPECT_EQ(platform_ascendc::PlatformAscendCManager::GetInstance()->GetCoreNumAic(),
                  runtime->GetDevice().GetChip().cubeCores);
    }
}

TEST_F(Runtimes, MemoryAndHandlesBelongToOne)
{
    const Runtime::Scope outer(first);
    const Gm<int32_t> word(1);
    aclrtStream stream = nullptr;
    ASSERT_EQ(aclInit(nullptr), ACL_SUCCESS);
    ASSERT_EQ(aclrtSetDevice(0), ACL_SUCCESS);
    ASSERT_EQ(aclrtCreateStream(&stream), ACL_SUCCESS);
    {
        const Runtime::Scope inner(second);
        aclrtStream own = nullptr;
        EXPECT_EQ(aclInit(nullptr), ACL_SUCCESS);
        EXPECT_EQ(aclrtCreateStream(&own), ACL_ERROR_RT_CONTEXT_NULL);
        ASSERT_EQ(aclrtSetDevice(0), ACL_SUCCESS);
        ASSERT_EQ(aclrtCreateStream(&own), ACL_SUCCESS);
        EXPECT_EQ(aclrtSynchronizeStream(stream), ACL_ERROR_RT_STREAM_CONTEXT);
        EXPECT_EQ(Start(1, [&] { word.Tensor().SetValue(0, 7); }), LaunchStatus::Fault);
        EXPECT_EQ(aclrtResetDevice(0), ACL_SUCCESS);
    }
    EXPECT_EQ(word[0], 0);
    EXPECT_EQ(aclrtSynchronizeStream(stream), ACL_SUCCESS);
    EXPECT_EQ(aclrtSynchronizeDevice(), ACL_SUCCESS);
    EXPECT_THAT(KindsIn(first), IsEmpty());
    EXPECT_THAT(KindsIn(second), ElementsAre(FindingKind::Bounds));
}

TEST_F(Runtimes, ARehearsalOfOneDoesNotStopAnotherRunning)
{
    timing::Recorder recorder([](const LaunchInfo&, const std::optional<timing::Trace>&) { ADD_FAILURE(); });
    const Runtime::Scope scope(second);
    first.GetDevice().Rehearse(recorder, [] { Start(1, [] { LeaveAFlagSet(); }); });
    EXPECT_THAT(KindsIn(second), ElementsAre(FindingKind::State));
}

TEST_F(Runtimes, TwoRunAtTheSameTime)
{
    constexpr int BLOCKS = 8;
    constexpr int WORDS = 64;
    std::array<std::promise<void>, 2> isInKernel;
    // Each block copies its own part, and block 0 waits until the other device is in its kernel too.
    const auto run = [&](int side, Runtime& runtime, bool isRacy) {
        const Runtime::Scope scope(runtime);
        runtime.GetDevice().SetThreads(2);
        const std::future<void> other = isInKernel[1 - side].get_future();
        const Gm<int32_t> from(std::vector<int32_t>(BLOCKS * WORDS, side + 1));
        const Gm<int32_t> to(BLOCKS * WORDS);
        Start(BLOCKS, [&] {
            if (GetBlockIdx() == 0) {
                isInKernel[side].set_value();
                EXPECT_EQ(other.wait_for(std::chrono::minutes(1)), std::future_status::ready);
            }
            const LocalTensor<int32_t> ub(TPosition::VECCALC, 0, WORDS);
            DataCopy(ub, from.Tensor()[GetBlockIdx() * WORDS], WORDS);
            if (!isRacy) {
                PipeBarrier<PIPE_ALL>();
            }
            DataCopy(to.Tensor()[GetBlockIdx() * WORDS], ub, WORDS);
        });
        return to.Values();
    };
    auto racy = std::async(std::launch::async, [&] { return run(1, second, true); });
    EXPECT_THAT(run(0, first, false), testing::Each(1));
    EXPECT_THAT(racy.get(), testing::Each(2));
    EXPECT_THAT(KindsIn(first), IsEmpty());
    const std::vector<Finding> findings = second.Findings().Take();
    ASSERT_EQ(findings.size(), 1);
    EXPECT_EQ(findings[0].kind, FindingKind::Race);
    EXPECT_EQ(findings[0].cores, BLOCKS);
}

TEST(Runtime, GivesBackItsThreads)
{
    const auto threads = [] { return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {}); };
    const auto use = [] {
        Runtime runtime(FindChip("910B3"));
        const Runtime::Scope scope(runtime);
        runtime.GetDevice().SetThreads(4);
        EXPECT_EQ(Start(4, [] {}), LaunchStatus::Done);
    };
    use();
    const auto before = threads();
    for (int round = 0; round < 10; ++round) {
        use();
    }
    // A thread that has been joined may stay in the list for a moment.
    EXPECT_LE(threads(), before + 3);
}

}  // namespace
}  // namespace cubelab::test
