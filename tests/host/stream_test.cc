#include <atomic>
#include <thread>

#include "acl/acl_prof.h"
#include "model/machine/core.h"
#include "model/rules/host.h"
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
    uint8_t* pinned = nullptr;
    aclrtMallocHost(reinterpret_cast<void**>(&pinned), 2);
    uint8_t& input = pinned[0] = 1;
    uint8_t& output = pinned[1] = 0;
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
    aclrtRecordEvent(fork, side);
    aclrtStreamWaitEvent(stream, fork);
    ExpectFailure(aclrtSynchronizeStream(side), ACL_ERROR_RT_STREAM_CAPTURED, "being captured");
    ExpectFailure(aclmdlRICaptureEnd(side, &graph), ACL_ERROR_RT_STREAM_CAPTURE_UNMATCHED, "another stream");
    ASSERT_EQ(aclmdlRICaptureEnd(stream, &graph), ACL_SUCCESS);
    EXPECT_EQ(coresRun + output, 0);
    for (input = 7; input < 9; ++input) {
        ASSERT_EQ(aclmdlRIExecuteAsync(graph, side), ACL_SUCCESS);
        ASSERT_EQ(aclrtSynchronizeStream(side), ACL_SUCCESS);
        EXPECT_EQ(output, input);
    }
    EXPECT_EQ(coresRun, 10);
    EXPECT_EQ(aclmdlRIDestroy(graph), ACL_SUCCESS);
    ExpectFailure(aclmdlRIExecuteAsync(graph, stream), ACL_ERROR_RT_INVALID_HANDLE, "destroyed");
    aclrtFreeHost(pinned);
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
    ExpectFailure(aclrtEventElapsedTime(&ms, first, second), 507000, "endEvent has not been recorded");
    LaunchCounter(stream, 1);
    ASSERT_EQ(aclrtRecordEvent(second, stream), ACL_SUCCESS);
    ASSERT_EQ(aclrtSynchronizeEvent(second), ACL_SUCCESS);
    EXPECT_EQ(aclrtEventElapsedTime(&ms, first, second), ACL_SUCCESS);
    EXPECT_GT(ms, 0);
    EXPECT_EQ(aclrtEventElapsedTime(&ms, second, first), ACL_SUCCESS);
    EXPECT_LT(ms, 0);
    ASSERT_EQ(aclrtCreateEventWithFlag(&second, ACL_EVENT_SYNC), ACL_SUCCESS);
    ASSERT_EQ(aclrtRecordEvent(second, stream), ACL_SUCCESS);
    ExpectFailure(aclrtEventElapsedTime(&ms, first, second), 107006, "ACL_EVENT_TIME_LINE");
}

TEST_F(AclStream, AnEventsLife)
{
    aclrtEvent event = nullptr;
    const auto status = [&] {
        aclrtEventRecordedStatus value{};
        EXPECT_EQ(aclrtQueryEventStatus(event, &value), ACL_SUCCESS);
        return value;
    };
    ExpectFailure(aclrtCreateEventExWithFlag(&event, 0x40), 207000, "0x40");
    ASSERT_EQ(aclrtCreateEventExWithFlag(&event, ACL_EVENT_SYNC), ACL_SUCCESS);
    EXPECT_EQ(status(), ACL_EVENT_RECORDED_STATUS_COMPLETE);
    ASSERT_EQ(aclrtCreateEventWithFlag(&event, ACL_EVENT_SYNC), ACL_SUCCESS);
    EXPECT_EQ(status(), ACL_EVENT_RECORDED_STATUS_NOT_READY);
    ASSERT_EQ(aclrtRecordEvent(event, stream), ACL_SUCCESS);
    EXPECT_EQ(status(), ACL_EVENT_RECORDED_STATUS_COMPLETE);
    EXPECT_EQ(aclrtStreamWaitEvent(nullptr, event), ACL_SUCCESS);
    EXPECT_EQ(aclrtResetEvent(event, stream), ACL_SUCCESS);
    EXPECT_EQ(status(), ACL_EVENT_RECORDED_STATUS_NOT_READY);
    EXPECT_EQ(aclrtDestroyEvent(event), ACL_SUCCESS);
    ExpectFailure(aclrtStreamWaitEvent(stream, event), 107017, "destroyed");
    ExpectFailure(aclrtDestroyEvent(event), 107017, "destroyed");
}

TEST_F(AclStream, AnEventsFlagsSayWhatItCanDo)
{
    aclrtEvent event = nullptr;
    aclrtCreateEventWithFlag(&event, ACL_EVENT_TIME_LINE);
    aclrtRecordEvent(event, stream);
    ExpectFailure(aclrtStreamWaitEvent(stream, event), 207000, "ACL_EVENT_SYNC");
    ExpectFailure(aclrtResetEvent(event, stream), 207000, "ACL_EVENT_SYNC");
    aclrtCreateEventExWithFlag(&event, ACL_EVENT_SYNC);
    EXPECT_EQ(aclrtStreamWaitEvent(stream, event), ACL_SUCCESS);
    ExpectFailure(aclrtResetEvent(event, stream), 207000, "no reset");
    aclrtCreateEvent(&event);
    EXPECT_EQ(aclrtResetEvent(event, stream), ACL_SUCCESS);
    ExpectBreach(rules::RESET_NEEDS_SYNC_FLAG);
    aclrtCreateEventWithFlag(&event, ACL_EVENT_SYNC);
    EXPECT_EQ(aclrtResetEvent(event, stream), ACL_SUCCESS);
}

TEST_F(AclStream, AWaitNeedsARecord)
{
    aclrtEvent event = nullptr;
    aclrtCreateEventWithFlag(&event, ACL_EVENT_SYNC);
    aclrtRecordEvent(event, nullptr);
    aclrtStreamWaitEvent(stream, event);
    aclrtResetEvent(event, stream);
    EXPECT_THAT(CurrentFindings().Take(), testing::IsEmpty());
    aclrtStreamWaitEvent(stream, event);
    ExpectBreach(rules::WAIT_FOLLOWS_RECORD);
}

TEST_F(AclStream, ATimeOutIsPositiveOrEndless)
{
    aclrtEvent event = nullptr;
    aclrtCreateEvent(&event);
    for (const auto& [timeout, code] : {std::pair(-2, 107000), {-1, 0}, {0, 107000}, {1, 0}}) {
        EXPECT_EQ(aclrtSynchronizeStreamWithTimeout(stream, timeout), code);
        EXPECT_EQ(aclrtSynchronizeEventWithTimeout(event, timeout), code);
        EXPECT_EQ(aclrtSynchronizeDeviceWithTimeout(timeout), code);
    }
}

TEST_F(AclStream, StreamsAndEventsAreLimited)
{
    Runtime runtime(FindChip("910B3"));
    const Runtime::Scope scope(runtime);
    aclrtSetDevice(0);
    void* handle = nullptr;
    int count = 1;
    for (; count < 5000 && aclrtCreateStream(&handle) == ACL_SUCCESS; ++count) {
    }
    EXPECT_EQ(count, 1984);
    EXPECT_EQ(aclrtGetLastError(ACL_RT_THREAD_LEVEL), 207008);
    for (count = 0; count < 70000 && aclrtCreateEventWithFlag(&handle, ACL_EVENT_SYNC) == ACL_SUCCESS; ++count) {
    }
    EXPECT_EQ(count, 65536);
    EXPECT_EQ(aclrtGetLastError(ACL_RT_THREAD_LEVEL), 207007);
    aclrtDestroyEvent(handle);
    EXPECT_EQ(aclrtCreateEventWithFlag(&handle, ACL_EVENT_SYNC), ACL_SUCCESS);
}

class AclCapture : public AclStream {
protected:
    void SetUp() override
    {
        AclStream::SetUp();
        aclrtCreateStream(&side);
        aclrtCreateEventExWithFlag(&event, ACL_EVENT_SYNC);
        device = DeviceBytes(1);
    }

    aclError Begin(aclmdlRICaptureMode mode = ACL_MODEL_RI_CAPTURE_MODE_GLOBAL)
    {
        return aclmdlRICaptureBegin(stream, mode);
    }
    aclError End() { return aclmdlRICaptureEnd(stream, &graph); }

    static aclError OnAnotherThread(const std::function<aclError()>& call)
    {
        aclError code = aclrtSetDevice(0);
        aclrtContext context = nullptr;
        aclrtGetCurrentContext(&context);
        std::thread([&] { code = aclrtSetCurrentContext(context) + call(); }).join();
        return code;
    }

    aclrtStream side = nullptr;
    aclrtEvent event = nullptr;
    aclmdlRI graph = nullptr;
    uint8_t* device = nullptr;
};

TEST_F(AclCapture, BeginsAndEndsOnOneStream)
{
    aclrtStream byDefault = nullptr;
    aclrtCtxGetCurrentDefaultStream(&byDefault);
    EXPECT_EQ(aclmdlRICaptureBegin(nullptr, ACL_MODEL_RI_CAPTURE_MODE_GLOBAL), 100000);
    EXPECT_EQ(aclmdlRICaptureBegin(byDefault, ACL_MODEL_RI_CAPTURE_MODE_GLOBAL), 207000);
    EXPECT_EQ(Begin(), ACL_SUCCESS);
    EXPECT_EQ(Begin(), 107027);
    EXPECT_EQ(aclmdlRICaptureGetInfo(stream, nullptr, nullptr), 100000);
    EXPECT_EQ(aclmdlRICaptureEnd(side, &graph), 107029);
    EXPECT_EQ(End(), ACL_SUCCESS);
}

TEST_F(AclCapture, ItsModeSaysWhatThreadsMayDo)
{
    const auto fill = [&] { return aclrtMemset(device, 1, 0, 1); };
    for (const auto& [mode, here, there, end] : {std::tuple(ACL_MODEL_RI_CAPTURE_MODE_GLOBAL, 107030, 107030, 107038),
                                                 {ACL_MODEL_RI_CAPTURE_MODE_THREAD_LOCAL, 107030, 0, 107038},
                                                 {ACL_MODEL_RI_CAPTURE_MODE_RELAXED, 0, 0, 0}}) {
        ASSERT_EQ(Begin(mode), ACL_SUCCESS);
        EXPECT_EQ(fill(), here);
        EXPECT_EQ(OnAnotherThread(fill), there);
        EXPECT_EQ(OnAnotherThread([&] { return End(); }), end);
        EXPECT_EQ(fill(), ACL_SUCCESS);
    }
}

TEST_F(AclCapture, TheHostCannotWaitForIt)
{
    const uint8_t plain = 0;
    const auto upload = [&](aclrtStream on) {
        return aclrtMemcpyAsync(device, 1, &plain, 1, ACL_MEMCPY_HOST_TO_DEVICE, on);
    };
    aclrtStreamStatus status{};
    Begin();
    aclrtRecordEvent(event, stream);
    EXPECT_EQ(aclrtSynchronizeEvent(event), 107028);
    EXPECT_EQ(aclrtStreamQuery(stream, &status), 107027);
    EXPECT_EQ(aclrtSynchronizeDevice(), 107027);
    EXPECT_EQ(upload(stream), 107000);
    EXPECT_EQ(upload(side), 107041);
    EXPECT_EQ(aclrtSynchronizeStream(side), ACL_SUCCESS);
    End();
    EXPECT_EQ(upload(stream), ACL_SUCCESS);
}

TEST_F(AclCapture, BranchesAreJoined)
{
    for (const bool joins : {false, true}) {
        aclrtRecordEvent(event, side);
        Begin();
        EXPECT_EQ(aclrtStreamWaitEvent(stream, event), 107024);
        aclrtRecordEvent(event, stream);
        EXPECT_EQ(aclrtStreamWaitEvent(nullptr, event), 107031);
        EXPECT_EQ(aclrtStreamWaitEvent(side, event), ACL_SUCCESS);
        LaunchCounter(side, 1);
        aclrtRecordEvent(event, side);
        if (joins) {
            aclrtStreamWaitEvent(stream, event);
        }
        EXPECT_EQ(End(), joins ? ACL_SUCCESS : 107025);
    }
}

TEST_F(AclStream, ProfilerMarksComeInPairs)
{
    EXPECT_EQ(aclprofStr2Id("add"), aclprofStr2Id(std::string("add").c_str()));
    EXPECT_NE(aclprofStr2Id("add"), aclprofStr2Id("mul"));
    aclprofTensorInfo operands = {};
    aclprofEventAttributes range = {ACL_PROF_EVENT_ATTR_VERSION, sizeof range, 0, {&operands}};
    EXPECT_EQ(aclprofRangePushEx(&range), ACL_SUCCESS);
    EXPECT_EQ(aclprofRangePop(), ACL_SUCCESS);
    EXPECT_THAT(CurrentFindings().Take(), testing::IsEmpty());
    EXPECT_EQ(aclprofRangePop(), ACL_SUCCESS);
    ExpectBreach(rules::POP_FOLLOWS_PUSH);
    EXPECT_EQ(aclprofRangePushEx(nullptr), ACL_ERROR_INVALID_PARAM);
}

}  // namespace
}  // namespace cubelab
