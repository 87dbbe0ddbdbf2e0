#include <atomic>

#include "acl/acl_prof.h"
#include "model/machine/core.h"
#include "sdk/host/stream_launch.h"
#include "tests/host/acl_fixture.h"

namespace cubelab {
namespace {

std::atomic<int> coresRun;

class AclStream : public AclTest {
protected:
    void SetUp() override
    {
        AclTest::SetUp();
        ASSERT_EQ(aclrtCreateStream(&stream), ACL_SUCCESS);
        coresRun = 0;
    }

    static void LaunchCounter(aclrtStream on, int64_t blocks)
    {
        const auto count = [](const void*, CoreKind) { ++coresRun; };
        sdk::LaunchOnStream({.kernelName = "Counter", .blockCount = blocks, .stream = on, .entry = count});
    }

    static void LaunchFaulty(aclrtStream on, KernelType type)
    {
        const auto fault = [](const void*, CoreKind) {
            Core::Current()->Fail({FindingKind::Trap, "fails on purpose"}, {});
        };
        sdk::LaunchOnStream({.type = type, .blockCount = 1, .stream = on, .entry = fault});
        ExpectFinding(FindingKind::Trap);
    }

    aclrtStream stream = nullptr;
};

TEST_F(AclStream, AGraphRunsTheWorkOfAllItsStreamsOnlyWhenItIsExecuted)
{
    aclrtStream side = nullptr;
    aclrtEvent fork = nullptr;
    aclmdlRI graph = nullptr;
    aclrtCreateStream(&side);
    aclrtCreateEvent(&fork);
    uint8_t* device = DeviceBytes(1);
    uint8_t input = 1;
    uint8_t output = 0;
    ExpectFailure(aclmdlRICaptureEnd(stream, &graph), ACL_ERROR_RT_STREAM_NOT_CAPTURED, "not being captured");
    ASSERT_EQ(aclmdlRICaptureBegin(stream, ACL_MODEL_RI_CAPTURE_MODE_GLOBAL), ACL_SUCCESS);
    aclrtMemcpyAsync(device, 1, &input, 1, ACL_MEMCPY_HOST_TO_DEVICE, stream);
    aclrtRecordEvent(fork, stream);
    aclrtStreamWaitEvent(side, fork);
    int step = 5;
    sdk::LaunchOnStream({.type = {0, 1},
                         .blockCount = 1,
                         .stream = side,
                         .entry = [](const void* by, CoreKind) { coresRun += *static_cast<const int*>(by); },
                         .closure = &step,
                         .closureBytes = sizeof step});
    step = 100;
    aclrtMemcpyAsync(&output, 1, device, 1, ACL_MEMCPY_DEVICE_TO_HOST, side);
    ExpectFailure(aclrtSynchronizeStream(side), ACL_ERROR_RT_STREAM_CAPTURED, "being captured");
    ExpectFailure(aclmdlRICaptureEnd(side, &graph), ACL_ERROR_RT_STREAM_CAPTURE_UNMATCHED, "another stream");
    ASSERT_EQ(aclmdlRICaptureEnd(stream, &graph), ACL_SUCCESS);
    EXPECT_EQ(coresRun + output, 0);
    for (input = 7; input < 9; ++input) {
        ASSERT_EQ(aclmdlRIExecuteAsync(graph, side), ACL_SUCCESS);
        EXPECT_EQ(output, input);
    }
    EXPECT_EQ(coresRun, 10);
    EXPECT_EQ(aclmdlRIDestroy(graph), ACL_SUCCESS);
    ExpectFailure(aclmdlRIExecuteAsync(graph, stream), ACL_ERROR_RT_INVALID_HANDLE, "destroyed");
}

TEST_F(AclStream, ALaunchRunsOnEveryCore)
{
    LaunchCounter(stream, 2);
    LaunchCounter(nullptr, 1);
    EXPECT_EQ(aclrtSynchronizeStream(stream), ACL_SUCCESS);
    EXPECT_EQ(coresRun, 9);
    aclrtStreamStatus status = ACL_STREAM_STATUS_RESERVED;
    EXPECT_EQ(aclrtStreamQuery(stream, &status), ACL_SUCCESS);
    EXPECT_EQ(status, ACL_STREAM_STATUS_COMPLETE);
}

TEST_F(AclStream, ADestroyedStreamRunsNothing)
{
    ASSERT_EQ(aclrtDestroyStream(stream), ACL_SUCCESS);
    aclrtStream next = nullptr;
    ASSERT_EQ(aclrtCreateStreamWithConfig(&next, 0, ACL_STREAM_FAST_SYNC), ACL_SUCCESS);
    LaunchCounter(stream, 1);
    EXPECT_EQ(coresRun, 0);
    ExpectFinding(FindingKind::State);
    ExpectFailure(aclrtGetLastError(ACL_RT_THREAD_LEVEL), 107003, "the launch of Counter");
    ExpectFailure(aclrtSynchronizeStream(stream), 107003, "destroyed");
    ExpectFailure(aclrtDestroyStream(stream), 107003, "destroyed");
}

TEST_F(AclStream, TheDefaultStreamCannotBeDestroyed)
{
    ASSERT_EQ(aclrtCtxGetCurrentDefaultStream(&stream), ACL_SUCCESS);
    ExpectFailure(aclrtDestroyStream(stream), 107000, "default stream");
    ExpectFailure(aclrtDestroyStream(nullptr), 100000, "null");
    ExpectFailure(aclrtSynchronizeStreamWithTimeout(stream, -2), 107000, "time-out");
}

TEST_F(AclStream, AFaultIsReturnedOnceByItsOwnStream)
{
    LaunchFaulty(stream, {1, 0});
    LaunchCounter(stream, 1);
    EXPECT_EQ(aclrtGetLastError(ACL_RT_THREAD_LEVEL), ACL_SUCCESS);
    EXPECT_EQ(aclrtSynchronizeStream(nullptr), ACL_SUCCESS);
    ExpectFailure(aclrtSynchronizeStream(stream), 507015, "on purpose");
    EXPECT_EQ(aclrtSynchronizeStream(stream), ACL_SUCCESS);
}

TEST_F(AclStream, TheDeviceAndLaterEventsReturnAFaultToo)
{
    aclrtEvent event = nullptr;
    ASSERT_EQ(aclrtCreateEvent(&event), ACL_SUCCESS);
    ASSERT_EQ(aclrtRecordEvent(event, stream), ACL_SUCCESS);
    LaunchFaulty(stream, {0, 1});
    EXPECT_EQ(aclrtSynchronizeEvent(event), ACL_SUCCESS);
    ASSERT_EQ(aclrtRecordEvent(event, stream), ACL_SUCCESS);
    EXPECT_EQ(aclrtSynchronizeEventWithTimeout(event, -1), 507035);
    EXPECT_EQ(aclrtSynchronizeDevice(), 507035);
    EXPECT_EQ(aclrtSynchronizeStream(stream), ACL_SUCCESS);
}

TEST_F(AclStream, ARefusedLaunchIsKnownAtOnce)
{
    LaunchCounter(stream, 0);
    EXPECT_EQ(CurrentFindings().Take().size(), 1);
    EXPECT_EQ(aclrtGetLastError(ACL_RT_THREAD_LEVEL), 107000);
    EXPECT_EQ(aclrtSynchronizeStream(stream), 107000);
}

TEST_F(AclStream, EventsMeasureFromOneRecordToTheNext)
{
    aclrtEvent first = nullptr;
    aclrtEvent second = nullptr;
    float ms = -1;
    ASSERT_EQ(aclrtCreateEvent(&first), ACL_SUCCESS);
    ASSERT_EQ(aclrtCreateEventWithFlag(&second, ACL_EVENT_TIME_LINE), ACL_SUCCESS);
    ASSERT_EQ(aclrtRecordEvent(first, stream), ACL_SUCCESS);
    ExpectFailure(aclrtEventElapsedTime(&ms, first, second), 107006, "endEvent has not been recorded");
    LaunchCounter(stream, 1);
    ASSERT_EQ(aclrtRecordEvent(second, stream), ACL_SUCCESS);
    EXPECT_EQ(aclrtEventElapsedTime(&ms, first, second), ACL_SUCCESS);
    EXPECT_GT(ms, 0);
    ExpectFailure(aclrtEventElapsedTime(&ms, second, first), 107007, "before");
}

TEST_F(AclStream, AnEventsLife)
{
    aclrtEvent event = nullptr;
    const auto status = [&] {
        aclrtEventRecordedStatus value{};
        EXPECT_EQ(aclrtQueryEventStatus(event, &value), ACL_SUCCESS);
        return value;
    };
    float ms = 0;
    ExpectFailure(aclrtCreateEventExWithFlag(&event, 0x40), 207000, "0x40");
    ASSERT_EQ(aclrtCreateEventExWithFlag(&event, ACL_EVENT_SYNC), ACL_SUCCESS);
    ASSERT_EQ(aclrtRecordEvent(event, stream), ACL_SUCCESS);
    EXPECT_EQ(status(), ACL_EVENT_RECORDED_STATUS_COMPLETE);
    EXPECT_EQ(aclrtStreamWaitEvent(nullptr, event), ACL_SUCCESS);
    ExpectFailure(aclrtEventElapsedTime(&ms, event, event), 107006, "ACL_EVENT_TIME_LINE");
    EXPECT_EQ(aclrtResetEvent(event, stream), ACL_SUCCESS);
    EXPECT_EQ(status(), ACL_EVENT_RECORDED_STATUS_NOT_READY);
    EXPECT_EQ(aclrtDestroyEvent(event), ACL_SUCCESS);
    ExpectFailure(aclrtStreamWaitEvent(stream, event), 107017, "destroyed");
    ExpectFailure(aclrtDestroyEvent(event), 107017, "destroyed");
}

TEST(ProfilerMarks, AreAcceptedWithNoProfiler)
{
    EXPECT_EQ(aclprofStr2Id("add"), aclprofStr2Id(std::string("add").c_str()));
    EXPECT_NE(aclprofStr2Id("add"), aclprofStr2Id("mul"));
    aclprofTensorInfo operands = {};
    aclprofEventAttributes range = {ACL_PROF_EVENT_ATTR_VERSION, sizeof range, 0, {&operands}};
    EXPECT_EQ(aclprofRangePushEx(&range), ACL_SUCCESS);
    EXPECT_EQ(aclprofRangePop(), ACL_SUCCESS);
    EXPECT_EQ(aclprofRangePushEx(nullptr), ACL_ERROR_INVALID_PARAM);
}

}  // namespace
}  // namespace cubelab
