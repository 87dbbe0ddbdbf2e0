// Mistakes that the card runs through get a finding, and the launch goes on. The others stop it.
#include "tests/check/small_kernel.h"

namespace cubelab::test {
namespace {

using testing::Not;
using Queue = TQue<TPosition::VECOUT, 1>;

class GoingOn : public Check {
protected:
    /// The report, which ends in "went on" if the kernel reached its end.
    static std::string Run(KernelType type, const std::function<void()>& kernel)
    {
        bool ended = false;
        const std::string report = Launch(type, 1, [&] {
            kernel();
            ended = true;
        });
        return report + (ended ? "went on" : "");
    }

    /// With two buffers of 64 bytes.
    static std::string WithQueue(const std::function<void(Queue&)>& kernel)
    {
        return Run(VECTOR, [&] {
            TPipe pipe;
            Queue queue;
            pipe.InitBuffer(queue, 2, 64);
            kernel(queue);
        });
    }
};

TEST_F(GoingOn, ATensorWithNoPlaceIsAtTheStartOfItsInstructionsMemory)
{
    const auto multiply = [&](const LocalTensor<float>& written, const LocalTensor<float>& read) {
        result[0] = 0;
        return Run(CUBE, [&] {
            LoadFactors(in, 1);
            Mmad(written, a0, b0, Sizes(16, 16, 16));
            HandOver<M_FIX>();
            Store(out, read, 16, 16);
        });
    };
    EXPECT_EQ(multiply(c0, c0), "went on");
    EXPECT_THAT(multiply({}, {}), Says("warning: Mmad", "has C in no on-chip buffer", "warning: Fixpipe", "went on"));
    EXPECT_EQ(result[0], 16);
    EXPECT_THAT(multiply(LocalTensor<float>()[512], c0[512]), Says("at L0C 0x800", "went on"));
    EXPECT_EQ(result[0], 16);
    EXPECT_THAT(multiply(ub, c0), Says("error: Mmad", "has C in UB; it must be in L0C", "went on"));
    EXPECT_EQ(result[0], 16);

    EXPECT_THAT(Run(VECTOR,
                    [&] {
                        Duplicate(LocalTensor<float>()[8], 3.0F, 8);
                        out.SetValue(0, ub.GetValue(8));
                    }),
                Says("error: Duplicate", "at UB 0x20", "went on"));
    EXPECT_EQ(result[0], 3);
    EXPECT_THAT(Run(VECTOR, [&] { Duplicate(LocalTensor<float>()[1 << 20], 3.0F, 8); }),
                Says("which holds 192 KiB", "stopped"));
    EXPECT_THAT(Run(VECTOR, [&] { DataCopy(LocalTensor<half>(), in, 16); }), Says("error", "does nothing", "went on"));
}

TEST_F(GoingOn, ASecondDeQueGivesTheSameTensor)
{
    uint64_t first = 0;
    uint64_t second = 1;
    const std::string report = WithQueue([&](Queue& queue) {
        queue.AllocTensor<float>();
        queue.EnQue(queue.AllocTensor<float>());
        first = queue.DeQue<float>().GetPhyAddr();
        const LocalTensor<float> again = queue.DeQue<float>();
        second = again.GetPhyAddr();
        queue.FreeTensor(again);
    });
    EXPECT_THAT(report, testing::AllOf(Says("warning: DeQue", "queue empty", "went on"), Not(Says("error"))));
    EXPECT_EQ(first, second);
    EXPECT_THAT(WithQueue([](Queue& queue) { queue.DeQue<float>(); }), Says("queue empty", "stopped"));
}

TEST_F(GoingOn, AFullQueueLosesItsOlderTensor)
{
    int tag = 0;
    const std::string report = WithQueue([&](Queue& queue) {
        for (const int number : {1, 2}) {
            LocalTensor<float> tensor = queue.AllocTensor<float>();
            tensor.SetUserTag(number);
            queue.EnQue(tensor);
        }
        tag = queue.DeQue<float>().GetUserTag();
    });
    EXPECT_THAT(report, Says("error: EnQue", "queue full", "went on"));
    EXPECT_EQ(tag, 2);
}

TEST_F(GoingOn, AQueueTakesATensorFromElsewhere)
{
    const std::string report = WithQueue([&](Queue& queue) {
        Duplicate(ub[256], 4.0F, 8);
        queue.EnQue(At<float>(TPosition::VECCALC, 1024, 8));
        DataCopy(out, queue.DeQue<float>(), 8);
    });
    EXPECT_THAT(report,
                testing::AllOf(Says("error: EnQue", "not taken from this queue", "went on"), Not(Says("race"))));
    EXPECT_EQ(result[7], 4);
    EXPECT_THAT(WithQueue([](Queue& queue) { queue.FreeTensor(LocalTensor<float>()); }), Says("stopped"));
}

TEST_F(GoingOn, AnyUseOfQueuesEndsInAReportAndNoCrash)
{
    std::mt19937 random(3);
    for (int round = 0; round < 100; ++round) {
        const std::string report = WithQueue([&](Queue& queue) {
            TQue<TPosition::VECIN, 2> other;
            GetTPipePtr()->InitBuffer(other, 3, 32);
            LocalTensor<float> tensor = queue.AllocTensor<float>();
            const auto use = [&](auto& chosen) {
                switch (random() % 8) {
                    case 0: return void(tensor = chosen.template AllocTensor<float>());
                    case 1: return void(tensor = chosen.template DeQue<float>());
                    case 2:
                    case 3: return chosen.FreeTensor(tensor);
                    case 4: return void(tensor = At<float>(TPosition::VECCALC, random() % 99 * 32, 8));
                    default: chosen.EnQue(tensor);
                }
            };
            for (int step = 0; step < 30; ++step) {
                random() % 2 == 0 ? use(queue) : use(other);
            }
        });
        ASSERT_THAT(report, testing::AllOf(Says("error"), Not(Says("crashed")), Not(Says("[trap]"))));
    }
}

TEST_F(GoingOn, TheRuntimesPaddingCanBeReached)
{
    const Gm<half> data(std::vector<half>(10, 2));
    GlobalTensor<half> tensor;
    tensor.SetGlobalBuffer(&data[0]);
    const auto read = [&](int first) {
        return Run(VECTOR, [&] {
            DataCopy(ub.ReinterpretCast<half>(), tensor[first], 16);
            out.SetValue(0, static_cast<float>(ub.ReinterpretCast<half>().GetValue(0)));
        });
    };
    EXPECT_THAT(read(3), testing::AllOf(Says("warning: DataCopy", "padding", "went on"), Not(Says("error"))));
    EXPECT_EQ(result[0], 2);
    EXPECT_THAT(read(17), Says("error", "46 past its end", "stopped"));
    EXPECT_THAT(Run(VECTOR, [&] { tensor.SetValue(31, 1); }), Says("error", "44 past its end", "went on"));
    EXPECT_THAT(Run(VECTOR, [&] { tensor.SetValue(32, 1); }), Says("error", "stopped"));
    // Its runtime promises no extra block.
    UseChip("950PR");
    EXPECT_THAT(read(3), Says("error: DataCopy", "18 past its end", "went on"));
}

TEST_F(GoingOn, BadParametersAreErrors)
{
    const auto expect = [](KernelType type, const char* part, const std::function<void()>& kernel) {
        EXPECT_THAT(Run(type, kernel), Says("error", part, "went on"));
    };
    const LocalTensor<half> halves = ub.ReinterpretCast<half>()[1024];
    const LocalTensor<int32_t> integers = ub.ReinterpretCast<int32_t>();
    expect(VECTOR, "work for a cube core", [&] { Mmad(c0, a0, b0, Sizes(16, 16, 16)); });
    expect(VECTOR, "never set", [&] { Cast(halves, integers, RoundMode::CAST_NONE, 8); });
    expect(VECTOR, "with CAST_ODD", [&] { Cast(integers, halves, RoundMode::CAST_ODD, 8); });
    expect(VECTOR, "8 of the 8 ids", [] {
        TPipe pipe;
        for (int id = 0; id < 10; ++id) {
            pipe.AllocEventID<V_S>();
        }
    });
    expect(CUBE, "ifTranspose is for 16-bit", [&] {
        LoadData(a0.ReinterpretCast<float>(), a1.ReinterpretCast<float>(), LoadData2DParams(0, 1, 1, 0, 0, true, 0));
    });
    expect(CUBE, "QuantMode_t::F322F16", [&] { Fixpipe(in, c0, FixpipeParamsV220(16, 16, 16, 16, false)); });
    expect(CUBE, "without a tensor of parameters",
           [&] { Fixpipe(in, c0.ReinterpretCast<int32_t>(), FixpipeParamsV220(16, 16, 16, 16, false, VDEQF16, 0)); });
    UseChip("950PR");
    expect(VECTOR, "count is even", [&] { Interleave(ub, ub[64], ub[128], ub[192], 9); });
    expect(VECTOR, "all 28 ids", [] {
        for (int id = 0; id < 40; ++id) {
            AllocMutexID();
        }
    });
    expect(VECTOR, "uses mutex 33", [] {
        Mutex::Lock<PIPE_V>(33);
        Mutex::Unlock<PIPE_V>(33);
    });
}

}  // namespace
}  // namespace cubelab::test
