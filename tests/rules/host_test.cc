// Order on the host.
#include "model/rules/host.h"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include "acl/acl.h"
#include "model/check/host/coverage.h"
#include "sdk/host/stream_launch.h"
#include "tests/rules/breaks.h"

namespace cubelab::test {
namespace {

constexpr int COUNT = 64;
constexpr size_t BYTES = COUNT * sizeof(float);

class HostOrder : public testing::Test {
protected:
    HostOrder()
    {
        aclrtSetDevice(0);
        aclrtCreateStream(&first);
        aclrtCreateStream(&second);
        aclrtCreateEvent(&event);
        x = OnDevice(COUNT * 4), y = OnDevice(COUNT * 4), z = OnDevice(COUNT * 4);
    }
    ~HostOrder() override { EXPECT_EQ(TakeReport(), ""); }

    static float* OnDevice(size_t count)
    {
        void* address = nullptr;
        aclrtMalloc(&address, count * sizeof(float), ACL_MEM_MALLOC_HUGE_FIRST);
        aclrtMemset(address, count * sizeof(float), 0, count * sizeof(float));
        return static_cast<float*>(address);
    }

    static float* Pinned(size_t count)
    {
        void* address = nullptr;
        aclrtMallocHost(&address, count * sizeof(float));
        return static_cast<float*>(address);
    }

    /// Copies `pieces` runs of 8 values, `step` values apart.
    static void Move(aclrtStream stream, float* to, float* from, int pieces = COUNT / 8, int step = 8,
                     bool adds = false)
    {
        const auto kernel = [=] {
            GlobalTensor<float> source;
            GlobalTensor<float> target;
            source.SetGlobalBuffer(from);
            target.SetGlobalBuffer(to);
            const LocalTensor<float> values(TPosition::VECCALC, 0, 8);
            adds ? SetAtomicAdd<float>() : void();
            for (int piece = 0; piece < pieces; ++piece) {
                DataCopy(values, source[piece * step], 8);
                PipeBarrier<PIPE_ALL>();
                DataCopy(target[piece * step], values, 8);
                PipeBarrier<PIPE_ALL>();
            }
            SetAtomicNone();
        };
        sdk::LaunchOnStream(
            {.kernelName = "Move",
             .type = VECTOR,
             .blockCount = 1,
             .stream = stream,
             .entry = [](const void* closure, CoreKind) { (*static_cast<decltype(kernel)*>(closure))(); },
             .closure = &kernel,
             .closureBytes = sizeof kernel});
    }

    std::string Download(const float* from)
    {
        aclrtMemcpy(plain, BYTES, from, BYTES, ACL_MEMCPY_DEVICE_TO_HOST);
        return TakeReport();
    }

    void Chain(aclrtStream earlier, aclrtStream later) const
    {
        aclrtRecordEvent(event, earlier);
        aclrtStreamWaitEvent(later, event);
    }

    static void Read(const volatile float& value) { [[maybe_unused]] const float copy = value; }

    Runtime runtime{FindChip("910B3")};
    const Runtime::Scope scope{runtime};
    aclrtStream first = nullptr;
    aclrtStream second = nullptr;
    aclrtEvent event = nullptr;
    float* x;
    float* y;
    float* z;
    float plain[COUNT] = {};
};

TEST_F(HostOrder, ABlockingCallWaitsForNoStream)
{
    for (aclrtStream stream : {first, aclrtStream{}}) {
        Move(stream, y, x);
        EXPECT_EQ(Download(x) + Download(y + COUNT), "");
        aclrtSynchronizeStream(second);
        EXPECT_THAT(
            Download(y),
            SaysOnly("race", "error: aclrtMemcpy reads device memory that the launch of Move may still be writing"));
        EXPECT_EQ(Download(y), "");
        Move(stream, y, x);
        aclrtMemset(x, BYTES, 0, BYTES);
        EXPECT_THAT(TakeReport(), SaysOnly("race", Line(-1), "aclrtMemset writes", "still be reading"));
    }
}

TEST_F(HostOrder, EachWayOfWaitingCounts)
{
    aclrtStreamStatus streamStatus{};
    aclrtEventRecordedStatus eventStatus{};
    const std::function<void()> waits[] = {
        [&] { aclrtSynchronizeStream(first); },
        [&] { aclrtSynchronizeDevice(); },
        [&] { aclrtStreamQuery(first, &streamStatus); },
        [&] { aclrtRecordEvent(event, first), aclrtSynchronizeEvent(event); },
        [&] { aclrtRecordEvent(event, first), aclrtQueryEventStatus(event, &eventStatus); },
        [&] { Chain(first, second), aclrtSynchronizeStream(second); },
        [&] { aclrtMemcpyAsync(plain, 4, z, 4, ACL_MEMCPY_DEVICE_TO_HOST, first); },
        [&] { aclrtMemcpyAsync(z, 4, plain, 4, ACL_MEMCPY_HOST_TO_DEVICE, first); },
        [&] { aclrtDestroyStream(first); }};
    for (const auto& wait : waits) {
        Move(first, y, x);
        wait();
        EXPECT_EQ(Download(y), "") << &wait - waits;
    }
}

TEST_F(HostOrder, AnEventCoversOnlyWhatCameBeforeItsRecord)
{
    Move(first, y, x);
    aclrtRecordEvent(event, first);
    Move(first, z, x);
    aclrtSynchronizeEvent(event);
    EXPECT_EQ(Download(y), "");
    EXPECT_THAT(Download(z), SaysOnly("race"));
}

TEST_F(HostOrder, StreamsAreOrderedByEvents)
{
    Move(first, y, x);
    Chain(first, nullptr);
    Chain(nullptr, second);
    Move(second, z, y);
    EXPECT_EQ(TakeReport(), "");
    Move(first, y, x);
    EXPECT_THAT(
        TakeReport(),
        SaysOnly("race", "Move writes device memory that the launch of Move, on another stream, may still be reading"));
    aclrtMemsetAsync(y, BYTES, 0, BYTES, second);
    EXPECT_THAT(TakeReport(), SaysOnly("race", "aclrtMemsetAsync writes", "still be writing"));
}

TEST_F(HostOrder, StreamsMayShareInputsAndAtomicSums)
{
    Move(first, y, x, 8, 8, true);
    Move(second, y, x, 8, 8, true);
    EXPECT_EQ(TakeReport(), "");
    Move(second, y, x);
    EXPECT_THAT(TakeReport(), SaysOnly("race"));
}

TEST_F(HostOrder, InterleavedPiecesAreToldApart)
{
    constexpr int PIECES = 1000;
    float* from = OnDevice(PIECES * 16);
    float* to = OnDevice(PIECES * 16);
    Move(first, to, from, PIECES, 16);
    Move(second, to + 8, from, PIECES, 16);
    EXPECT_EQ(TakeReport(), "");
    Move(second, to + 160, from, 1);
    EXPECT_THAT(TakeReport(), SaysOnly("race"));
}

TEST_F(HostOrder, AFreeWaitsForNothing)
{
    float* pinned = Pinned(COUNT);
    Move(first, y, x);
    aclrtFree(z);
    EXPECT_EQ(TakeReport(), "");
    aclrtFree(x);
    EXPECT_THAT(TakeReport(), SaysOnly("race", "aclrtFree frees device memory"));
    aclrtMemcpyAsync(y, BYTES, pinned, BYTES, ACL_MEMCPY_HOST_TO_DEVICE, first);
    aclrtFreeHost(pinned);
    EXPECT_THAT(TakeReport(), SaysOnly("race", "aclrtFreeHost frees pinned memory", Line(-2)));
    aclrtFree(y);
}

TEST_F(HostOrder, PinnedMemoryIsBusyUntilItsCopyIsDone)
{
    volatile float* pinned = Pinned(COUNT);
    auto* address = const_cast<float*>(pinned);
    aclrtMemcpyAsync(address, BYTES, x, BYTES, ACL_MEMCPY_DEVICE_TO_HOST, first);
    aclrtMemcpyAsync(y, BYTES, address, BYTES, ACL_MEMCPY_HOST_TO_DEVICE, first);
    Read(pinned[3]);
    EXPECT_THAT(TakeReport(),
                SaysOnly("race", "host code reads pinned memory that aclrtMemcpyAsync may still be writing", Line(-4)));
    aclrtMemcpyAsync(y, BYTES, address, BYTES, ACL_MEMCPY_HOST_TO_DEVICE, first);
    Read(pinned[3]);
    EXPECT_EQ(TakeReport(), "");
    pinned[3] = 1;
    EXPECT_THAT(TakeReport(), SaysOnly("race", Line(-1) + ": error: host code writes", "still be reading"));
    aclrtMemcpyAsync(address, BYTES, x, BYTES, ACL_MEMCPY_DEVICE_TO_HOST, first);
    aclrtSynchronizeStream(first);
    EXPECT_EQ(pinned[3] + 0, 0);
}

TEST_F(HostOrder, TheOtherHalfOfAPinnedBufferIsFree)
{
    for (const size_t half : {COUNT, 5000}) {
        float* pinned = Pinned(2 * half);
        float* device = OnDevice(half);
        aclrtMemcpyAsync(pinned, half * 4, device, half * 4, ACL_MEMCPY_DEVICE_TO_HOST, first);
        std::fill_n(pinned + half, half, 1.0F);
        aclrtMemcpyAsync(x, 4, pinned + half, 4, ACL_MEMCPY_HOST_TO_DEVICE, second);
        EXPECT_EQ(TakeReport(), "");
        Read(pinned[1]);
        EXPECT_THAT(TakeReport(), SaysOnly("race", "host code reads"));
        aclrtSynchronizeDevice();
    }
}

TEST_F(HostOrder, ASystemCallMayFillTheOtherHalf)
{
    float* pinned = Pinned(10000);
    aclrtMemcpyAsync(OnDevice(5000), 20000, pinned, 20000, ACL_MEMCPY_HOST_TO_DEVICE, first);
    EXPECT_EQ(getentropy(pinned + 5000, 256), 0);
}

TEST_F(HostOrder, HostCodeCannotReachDeviceMemory)
{
    Move(first, y, x);
    aclrtSynchronizeStream(first);
    *static_cast<volatile float*>(y) = 2;
    EXPECT_THAT(TakeReport(), SaysOnly("bounds", Line(-1) + ": error: host code writes device memory"));
    EXPECT_EQ(Download(y), "");
    EXPECT_EQ(plain[0], 2);
    void* fresh = nullptr;
    aclrtMalloc(&fresh, BYTES, ACL_MEM_MALLOC_HUGE_FIRST);
    std::memset(fresh, 0, BYTES);
    EXPECT_THAT(Download(static_cast<float*>(fresh)), SaysOnly("bounds", Line(-1)));
    const volatile size_t count = COUNT;
    std::copy_n(x, count + 0, plain);
    EXPECT_THAT(TakeReport(), SaysOnly("bounds", Line(-1) + ": error: host code reads device memory"));
    runtime.SetChecking(false);
    Read(z[0]);
}

TEST(HostOrderDeathTest, AHostWithoutProtectionKeysIsCheckedToo)
{
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    const auto program = [] {
        while (pkey_alloc(0, 0) >= 0) {
        }
        void* device = nullptr;
        char byte = 1;
        aclrtSetDevice(0);
        aclrtMalloc(&device, 1, ACL_MEM_MALLOC_HUGE_FIRST);
        aclrtMemcpy(device, 1, &byte, 1, ACL_MEMCPY_HOST_TO_DEVICE);
        std::exit(TakeReport().empty() && *static_cast<volatile char*>(device) == 1 ? 0 : 3);
    };
    EXPECT_EXIT(program(), testing::ExitedWithCode(1), "host code reads device memory");
}

TEST(HostOrderDeathTest, AnAbruptExitKeepsTheStatus)
{
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    const auto program = [](void (*leave)(int), Severity severity) {
        CurrentFindings().Report({.kind = FindingKind::Race, .message = "on purpose", .severity = severity});
        leave(0);
    };
    for (void (*leave)(int) : std::initializer_list<void (*)(int)>{_exit, std::_Exit, std::quick_exit}) {
        EXPECT_EXIT(program(leave, Severity::Error), testing::ExitedWithCode(1), "on purpose");
        EXPECT_EXIT(program(leave, Severity::Warning), testing::ExitedWithCode(0), "on purpose");
    }
}

TEST_F(HostOrder, TheBranchesOfAGraphAreOrderedByItsEvents)
{
    for (const bool joinsFirst : {true, false}) {
        aclmdlRI graph = nullptr;
        aclmdlRICaptureBegin(first, ACL_MODEL_RI_CAPTURE_MODE_GLOBAL);
        Chain(first, second);
        Move(second, y, x);
        joinsFirst ? Chain(second, first) : void();
        Move(first, z, y);
        Chain(second, first);
        ASSERT_EQ(aclmdlRICaptureEnd(first, &graph), ACL_SUCCESS);
        aclmdlRIExecuteAsync(graph, second);
        aclmdlRIExecuteAsync(graph, second);
        aclrtSynchronizeStream(second);
        EXPECT_EQ(TakeReport().empty(), joinsFirst);
        EXPECT_EQ(Download(y) + Download(z), "");
    }
}

TEST_F(HostOrder, EventsAreTimedOnceTheyAreComplete)
{
    aclrtEvent end = nullptr;
    aclrtCreateEvent(&end);
    float milliseconds = 0;
    for (const bool waits : {true, false}) {
        aclrtRecordEvent(event, first);
        Move(first, y, x);
        aclrtRecordEvent(end, first);
        aclrtSynchronizeEvent(waits ? end : event);
        EXPECT_EQ(aclrtEventElapsedTime(&milliseconds, event, end), ACL_SUCCESS);
        EXPECT_EQ(testing::Value(TakeReport(), Breaks(rules::TIMED_EVENTS_ARE_COMPLETE)), !waits);
    }
}

TEST_F(HostOrder, FreshMemoryIsUndefined)
{
    void* fresh = nullptr;
    aclrtMalloc(&fresh, BYTES, ACL_MEM_MALLOC_HUGE_FIRST);
    EXPECT_THAT(Download(static_cast<float*>(fresh)), SaysOnly("output", "never written"));
    EXPECT_EQ(Download(x), "");
    const float value = Pinned(COUNT)[COUNT - 1];
    EXPECT_TRUE(std::isfinite(value) && value > 1e9);
}

TEST_F(HostOrder, PendingWorkTakesBoundedMemory)
{
    const auto pipeline = [&](int rounds) {
        for (int round = 0; round < rounds; ++round) {
            aclrtMemsetAsync(y, BYTES, 0, BYTES, first);
            Chain(first, second);
            aclrtMemcpyAsync(z, BYTES, y, BYTES, ACL_MEMCPY_DEVICE_TO_DEVICE, second);
            Chain(second, first);
        }
        return static_cast<int64_t>(mallinfo2().uordblks);
    };
    const int64_t before = pipeline(200);
    EXPECT_LT(pipeline(5000) - before, 100 * KIB);
    EXPECT_THAT(Download(z), SaysOnly("race"));
}

TEST(HostCoverage, HoldsExactlyTheTilesThatItWasGiven)
{
    constexpr int64_t PITCH = 64;
    constexpr int64_t SIZE = PITCH * PITCH;
    std::mt19937 random(1);
    for (int round = 0; round < 40; ++round) {
        check::Coverage coverage(SIZE);
        std::vector<bool> expected(SIZE);
        for (int tile = 0; tile < 3 * round; ++tile) {
            const int64_t begin = random() % 16 * 4 * PITCH + random() % 16 * 4;
            auto extent = check::ByteExtent::Dense(begin, random() % 2 * 4 + 4);
            extent.Repeat({random() % 3 == 0 ? 1 : 4, PITCH});
            coverage.Add(extent);
            extent.ForEachRun([&](int64_t from, int64_t to) {
                std::fill(expected.begin() + from, expected.begin() + std::min(to, SIZE), true);
            });
        }
        for (int64_t byte = 0; byte < SIZE; ++byte) {
            ASSERT_EQ(coverage.Overlaps(check::ByteExtent::Dense(byte, 1)), expected[byte]) << round << " " << byte;
        }
    }
}

}  // namespace
}  // namespace cubelab::test
