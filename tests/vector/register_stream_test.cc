// The register API's place in the instruction stream, and its faults.
#include "tests/vector/register_test.h"
#include "tests/vector/watcher.h"
#include "utils/debug/asc_dump.h"

namespace cubelab::test::registers {
namespace {

void ScaleAndShift(float* to, float* from, uint32_t count)
{
    while (count > 0) {
        RegTensor<float> x;
        MaskReg mask = UpdateMask<float>(count);
        LoadAlign<float, PostLiteral::POST_MODE_UPDATE>(x, from, 64);
        Muls(x, x, 3, mask);
        Adds(x, x, 1, mask);
        StoreAlign<float, PostLiteral::POST_MODE_UPDATE>(to, x, 64, mask);
    }
}

TEST(Registers, ALoopWithATailHasTheFootprintOfItsElements)
{
    Ub ub("950");
    Watcher watcher;
    ub.Put(A, Iota<float>(200));
    ub.Run([] { asc_vf_call<ScaleAndShift>(PointerAt<float>(0), PointerAt<float>(A), 150); });
    EXPECT_EQ(ub.Get<float>(0, 150), Tabulate<float>(150, [](int i) { return 3 * i + 1; }));
    EXPECT_EQ(ub.Get<uint8_t>(600, 1)[0], SKIPPED);
    EXPECT_EQ(watcher.read, Range(A, 600));
    EXPECT_EQ(watcher.written, Range(0, 600));
}

TEST(Registers, AFunctionWaitsBehindItsPipe)
{
    Ub ub("950");
    const Gm<float> input(Iota<float>(64));
    ub.Run([&] {
        WaitFlag<HardEvent::MTE2_V>(0);
        ScaleAndShift(PointerAt<float>(0), PointerAt<float>(A), 64);
        DataCopy(At<float>(A), input.Tensor(), 64);
        SetFlag<HardEvent::MTE2_V>(0);
    });
    EXPECT_EQ(ub.Get<float>(0, 64), Tabulate<float>(64, [](int i) { return 3 * i + 1; }));
}

TEST(Registers, KeepTheirValuesThroughALongFunction)
{
    Ub ub("950");
    ub.Run([] {
        RegTensor<int32_t> sum;
        RegTensor<int32_t> lanes;
        Duplicate(sum, 0);
        Arange(lanes, 1);
        for (int step = 0; step < 20000; ++step) {
            Add(sum, sum, lanes, CreateMask<int32_t>());
        }
        StoreAll(0, sum);
        EXPECT_EQ(At<int32_t>(0).GetValue(1), 40000);
    });
    EXPECT_EQ(ub.Get<int32_t>(0, 64), Tabulate<int32_t>(64, [](int i) { return 20000 * (i + 1); }));
}

TEST(Registers, TheScalarCodeOfAFunctionIsWorkOfPipeV)
{
    Ub ub("950");
    const Gm<float> input(Iota<float>(8));
    const auto run = [&](bool waits) {
        return ub.Try([&] {
            if (waits) {
                WaitFlag<HardEvent::MTE2_V>(0);
            }
            DataCopy(At<float>(A), input.Tensor(), 8);
            if (waits) {
                SetFlag<HardEvent::MTE2_V>(0);
            }
            __VEC_SCOPE__
            {
                RegTensor<float> x;
                Duplicate(x, At<float>(A).GetValue(7));
                StoreAll(0, x);
                LocalMemBar<MemType::VEC_STORE, MemType::SCALAR_STORE>();
                At<float>(0).SetValue(1, 3);
            }
            // The compiler makes the scalar unit wait for this copy.
            DataCopy(At<float>(B), input.Tensor(), 8);
            EXPECT_EQ(At<float>(B).GetValue(2), 2);
        });
    };
    EXPECT_EQ(run(true), "");
    EXPECT_THAT(ub.Get<float>(0, 3), testing::ElementsAre(7, 3, 7));
    EXPECT_THAT(run(false), Says("race", "GetValue on V"));
}

TEST(Registers, ADumpShowsWhatTheStepsSoFarHaveLeft)
{
    Ub ub("950");
    testing::internal::CaptureStdout();
    ub.Run([] {
        RegTensor<int16_t> x;
        RegTensor<int64_t, RegTraitNumTwo> y;
        Arange(x, -1);
        asc_dump_reg<int16_t>(x, 5, 3);
        Arange(y, -1);
        asc_dump<int64_t>(y, 6, 2);
        Adds(x, x, 10, CreateMask<int16_t>());
        asc_dump<int16_t>(x, 7, 1);
    });
    EXPECT_THAT(testing::internal::GetCapturedStdout(),
                Says("desc=5", "int16, position=REG, dump_size=3\n[-1, 0, 1]", "=2\n[-1, 0]", "=1\n[9]"));
}

TEST(Registers, FaultsAreNamed)
{
    EXPECT_THAT(Ub().Try([] { Loaded<float>(0); }), Says("LoadAlign", "vector registers", "--chip dav-3510"));
    Ub ub("950");
    EXPECT_THAT(ub.Try([] { Loaded<float>(4); }), Says("LoadAlign", "UB 0x4", "32 bytes"));
    EXPECT_THAT(ub.Try([] { Loaded<float>(256 * 1024 - 32); }), Says("LoadAlign", "reads UB [0x3ffe0, 0x400e0)"));
    EXPECT_THAT(ub.Try([] { Store(PointerAt<float>(0), Loaded<float>(0), 65); }), Says("65 elements"));
    EXPECT_THAT(ub.Try([] {
        RegTensor<int8_t> x;
        Exp(x, x, CreateMask<int8_t>());
    }),
                Says("Exp", "int8_t"));
}

}  // namespace
}  // namespace cubelab::test::registers
