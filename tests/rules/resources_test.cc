#include "model/rules/resources.h"

#include <optional>

#include "kernel_operator_list_tensor_intf.h"
#include "sdk/dialect/on_chip_variable.h"
#include "tests/rules/breach_table.h"
#include "tests/sdk/racing.h"

namespace cubelab::test {
namespace {

using namespace rules;
using PipeRules = Check;
using InQueue = TQue<TPosition::VECIN, 1>;
using UbPool = TBufPool<TPosition::VECCALC>;

template <TPosition POSITION = TPosition::VECCALC, class Source>
LocalTensor<float> Take(Source& source, uint32_t bytes)
{
    TBuf<POSITION> buffer;
    source.InitBuffer(buffer, bytes);
    return buffer.template Get<float>();
}

/// A kernel whose `body` is given a TPipe, and whether to break the rule.
template <class Body>
auto WithPipe(Body body)
{
    return [body](bool breaks) {
        TPipe pipe;
        body(pipe, breaks);
    };
}

TEST_F(PipeRules, Pipes)
{
    UseChip("950PR");
    ExpectBreaches({
        {ONE_PIPE, WithPipe([](TPipe& first, bool breaks) {
             InQueue queue;
             first.InitBuffer(queue, 1, 32);
             breaks ? void() : first.Destroy();
             TPipe second;
             Take(second, 32);
             breaks ? queue.FreeTensor(queue.AllocTensor<float>()) : void();
         })},
        {INIT_FOLLOWS_DESTROY, WithPipe([](TPipe& pipe, bool breaks) {
             breaks ? void() : pipe.Destroy();
             pipe.Init();
         })},
        {PIPE_EXISTS,
         [](bool breaks) {
             std::optional<TPipe> pipe;
             if (!breaks) {
                 pipe.emplace();
             }
             GetTPipePtr();
         }},
        {RESERVED_UB, WithPipe([](TPipe& pipe, bool breaks) { Take(pipe, 248 * KIB + (breaks ? 32 : 0)); })},
        {BUFFER_COUNT, WithPipe([](TPipe& pipe, bool breaks) {
             InQueue queue;
             pipe.InitBuffer(queue, 2, 32);
             for (int buffer = 0; buffer < (breaks ? 70 : 62); ++buffer) {
                 Take(pipe, 32);
             }
         })},
        {QUEUE_HAS_BUFFERS, WithPipe([](TPipe& pipe, bool breaks) {
             InQueue queue;
             pipe.InitBuffer(queue, breaks ? 0 : 1, 32);
         })},
        {NO_ARRAYS_BESIDE_BUFFERS, WithPipe([](TPipe& pipe, bool breaks) {
             dialect::PlaceVariable(&pipe, breaks ? Space::L1 : Space::L0A, 512);
             Take<TPosition::A1>(pipe, 512);
         }),
         CUBE},
        {SPILL_FITS, WithPipe([&](TPipe& pipe, bool breaks) {
             pipe.InitSpmBuffer(out, breaks ? 64 : 256);
             Duplicate(ub, 1.0F, 64);
             pipe.WriteSpmBuffer(ub, 64);
         })},
    });
}

TEST_F(PipeRules, ASecondPipeThatHandsOutNothingGetsAWarning)
{
    const std::string report = OnVector([] {
        TPipe first;
        InQueue queue;
        first.InitBuffer(queue, 1, 32);
        const TPipe second;
        queue.FreeTensor(queue.AllocTensor<float>());
    });
    EXPECT_THAT(report, SaysOnly("state", Line(-3) + ": warning", Line(-6) + ": the first TPipe"));
}

TEST_F(PipeRules, TheBufferThatPassesTheEndIsBlamed)
{
    const std::string blamed = Line(7);
    const auto run = [](uint32_t bytes, bool isUsed) {
        return OnVector([&] {
            TPipe pipe;
            InQueue queue;
            TBuf<> sums;
            pipe.InitBuffer(queue, 2, 64 * KIB);
            pipe.InitBuffer(sums, bytes);
            const LocalTensor<float> last = Take(pipe, 1024);
            isUsed ? Duplicate(last, 0.0F, 8) : void();
        });
    };
    const auto listsThem = Says(std::string(BUFFERS_FIT.text), "2 x 65536 bytes from byte 0", "2048 too many");
    EXPECT_THAT(run(65 * KIB, true), testing::AllOf(listsThem, SaysOnly("bounds", blamed + ": error", "Duplicate")));
    EXPECT_THAT(run(65 * KIB, false), testing::AllOf(listsThem, SaysOnly("bounds", blamed + ": warning")));
    EXPECT_EQ(run(63 * KIB, true), "");
}

TEST_F(PipeRules, ResetIsNoBarrier)
{
    const auto run = [&](bool waits) {
        return OnVector([&] {
            TPipe pipe;
            Duplicate(Take(pipe, 256), 1.0F, 64);
            pipe.Reset();
            waits ? HandOver<V_MTE2>() : void();
            DataCopy(Take(pipe, 256), out, 64);
        });
    };
    EXPECT_THAT(run(false), SaysOnly("race", "HardEvent::V_MTE2"));
    EXPECT_EQ(run(true), "");
}

TEST_F(PipeRules, ALeakOfIdsIsBlamed)
{
    const std::string leak = Line(7);
    const auto run = [](bool releases) {
        return OnVector([&] {
            TPipe pipe;
            InQueue queue;
            pipe.InitBuffer(queue, 1, 32);
            for (int round = 0; round < 12; ++round) {
                const TEventID id = pipe.AllocEventID<MTE2_V>();
                HandOver<MTE2_V>(id);
                releases ? pipe.ReleaseEventID<MTE2_V>(id) : void();
                queue.EnQue(queue.AllocTensor<float>());
                queue.FreeTensor(queue.DeQue<float>());
            }
        });
    };
    EXPECT_THAT(run(false), testing::AllOf(Breaks(EVENT_IDS_LAST), SaysOnly("limit", leak + ": error", "EnQue finds")));
    EXPECT_EQ(run(true), "");
}

TEST_F(PipeRules, Queues)
{
    ExpectBreaches({
        {RELEASE_OWN_ID, WithPipe([](TPipe& pipe, bool breaks) {
             InQueue queue;
             pipe.InitBuffer(queue, 1, 32);
             const TEventID id = breaks ? pipe.FetchEventID<V_MTE2>() : pipe.AllocEventID<V_MTE2>();
             queue.FreeTensor(queue.AllocTensor<float>());
             pipe.ReleaseEventID<V_MTE2>(id);
         })},
        {DEPTH_SUITS_THE_CALL, WithPipe([](TPipe& pipe, bool breaks) {
             TQue<TPosition::VECIN, 0> queue;
             pipe.InitBuffer(queue, 1, 32);
             LocalTensor<float> tensor;
             breaks ? void(queue.AllocTensor<float>()) : queue.AllocTensor(tensor);
         })},
        {LEGS_PASS_UB, WithPipe([](TPipe& pipe, bool breaks) {
             InQueue queue;
             pipe.InitBuffer(queue, 1, 32);
             const auto tensor = queue.AllocTensor<float>();
             breaks ? queue.EnQue<TPosition::GM, TPosition::A1>(tensor)
                    : queue.EnQue<TPosition::GM, TPosition::VECIN>(tensor);
             queue.DeQue<float>();
         })},
        {TENSORS_AT_A_POSITION, WithPipe([](TPipe& pipe, bool breaks) {
             std::array<InQueue, 10> queues;
             for (InQueue& queue : std::span(queues).first(breaks ? 10 : 8)) {
                 pipe.InitBuffer(queue, 2, 32);
                 queue.AllocTensor<float>();
             }
         })},
    });
}

TEST_F(PipeRules, ATensorThatIsNeverFreedIsNamed)
{
    const std::string taken = Line(8);
    const auto run = [](bool frees) {
        return OnVector([&] {
            TPipe pipe;
            InQueue queue;
            pipe.InitBuffer(queue, 2, 32);
            for (int round = 0; round < 3; ++round) {
                queue.EnQue(queue.AllocTensor<float>());
                const auto tensor = queue.DeQue<float>();
                frees ? queue.FreeTensor(tensor) : void();
            }
        });
    };
    EXPECT_THAT(run(false), SaysOnly("deadlock", taken + ": a tensor that was taken here has had no FreeTensor"));
    EXPECT_EQ(run(true), "");
}

TEST_F(PipeRules, ANewTensorHoldsNothing)
{
    const auto run = [&](bool fills) {
        const std::string report = OnVector([&] {
            TPipe pipe;
            TQue<TPosition::VECOUT, 1> queue;
            pipe.InitBuffer(queue, 1, 32);
            const auto tensor = queue.AllocTensor<float>();
            fills ? Duplicate(tensor, 0.0F, 8) : void();
            queue.EnQue(tensor);
            DataCopy(out, queue.DeQue<float>(), 8);
        });
        return report + CopyBack(8);
    };
    EXPECT_THAT(run(false), SaysOnly("uninitialized"));
    EXPECT_EQ(run(true), "");
}

TEST_F(PipeRules, Pools)
{
    ExpectBreaches({
        {POOL_HOLDS_ITS_BUFFERS, WithPipe([](TPipe& pipe, bool breaks) {
             UbPool pool;
             pipe.InitBufPool(pool, 64);
             Take(pool, breaks ? 96 : 64);
         })},
        {POOL_BUFFER_COUNT, WithPipe([](TPipe& pipe, bool breaks) {
             TBufPool<TPosition::VECCALC, 20> pool;
             pipe.InitBufPool(pool, 1024);
             for (int buffer = 0; buffer < (breaks ? 20 : 16); ++buffer) {
                 Take(pool, 32);
             }
         })},
        {POOL_MEMORY, WithPipe([](TPipe& pipe, bool breaks) {
             UbPool pool;
             pipe.InitBufPool(pool, 64);
             breaks ? Take<TPosition::A1>(pool, 32) : Take<TPosition::VECIN>(pool, 32);
         })},
        {SHARED_POOL_LENGTH, WithPipe([](TPipe& pipe, bool breaks) {
             UbPool first, second;
             pipe.InitBufPool(first, 64);
             pipe.InitBufPool(second, breaks ? 96 : 64, first);
         })},
        {SHARED_POOL_BUFFERS, WithPipe([](TPipe& pipe, bool breaks) {
             UbPool few;
             TBufPool<TPosition::VECCALC, 8> many;
             breaks ? pipe.InitBufPool(few, 64) : pipe.InitBufPool(many, 64);
             breaks ? pipe.InitBufPool(many, 64, few) : pipe.InitBufPool(few, 64, many);
         })},
        {POOL_IS_NOT_RESET, WithPipe([](TPipe& pipe, bool breaks) {
             UbPool pool;
             InQueue queue;
             pipe.InitBufPool(pool, 64);
             pool.InitBuffer(queue, 1, 64);
             pool.Reset();
             if (!breaks) {
                 pool.InitBuffer(queue, 1, 64);
             }
             queue.AllocTensor<float>();
         })},
        {ONE_ALLOCATOR,
         [](bool breaks) {
             std::optional<LocalMemAllocator<>> first(std::in_place);
             breaks ? void() : first.reset();
             const LocalMemAllocator<> second;
         }},
    });
}

TEST_F(PipeRules, SharedPoolsTakeTurns)
{
    const auto run = [&](bool resets) {
        return OnVector([&] {
            TPipe pipe;
            std::array<UbPool, 2> pools;
            pipe.InitBufPool(pools[0], 256);
            pipe.InitBufPool(pools[1], 256, pools[0]);
            for (UbPool& pool : pools) {
                InQueue queue;
                pool.InitBuffer(queue, 1, 256);
                const auto tensor = queue.AllocTensor<float>();
                DataCopy(tensor, out, 64);
                queue.EnQue(tensor);
                Abs(ub[64], queue.DeQue<float>(), 64);
                queue.FreeTensor(tensor);
                resets ? pool.Reset() : void();
            }
        });
    };
    EXPECT_THAT(run(false), Says("error: race on UB [0x0, 0x100)"));
    EXPECT_EQ(run(true), "");
}

TEST_F(PipeRules, TheStackIsSharedWithHighLevelCalls)
{
    const auto run = [&](bool pops) {
        const std::string report = OnVector([&] {
            TPipe pipe;
            const LocalTensor<float> values = Take(pipe, 512);
            LocalTensor<float> kept = Take(pipe, 256);
            if (pops) {
                PopStackBuffer<float, TPosition::VECCALC>(kept);
            }
            Duplicate(kept, 1.0F, 64);
            Duplicate(values, 1.0F, 64);
            Tanh(values[64], values, 64);
            HandOver<V_MTE3>();
            DataCopy(out, kept, 64);
        });
        return report + CopyBack(64);
    };
    EXPECT_THAT(run(true), SaysOnly("uninitialized"));
    EXPECT_EQ(run(false), "");
}

TEST_F(PipeRules, AKernelHasTheCoresForItsWork)
{
    const auto kernel = [&] { Duplicate(ub, 1.0F, 8); };
    EXPECT_THAT(OnCube(kernel), SaysOnly("unsupported", "this kernel has none"));
    EXPECT_EQ(Launch(MIXED, 1, kernel), "");
}

TEST_F(PipeRules, Tools)
{
    // Where the pointers start; one tensor of one dimension; its extent; the pointers.
    const Gm<uint64_t> list({24, uint64_t{1} << 32 | 1, 4, 0, 0});
    testing::internal::CaptureStdout();
    ExpectBreaches({
        {LIST_INDEX, [&](bool breaks) { ListTensorDesc(list.Address()).GetDataPtr<float>(breaks ? 1 : 0); }},
        {DUMP_MEMORY,
         [&](bool breaks) {
             LoadFactors(in, 1);
             DumpTensor(breaks ? a0 : a1, 0, 16);
         },
         CUBE},
        {DUMP_SIZE, [&](bool breaks) { DumpTensor(in, 0, 15 * KIB + (breaks ? 1 : 0)); }},
        {DUMP_ALIGNMENT,
         [&](bool breaks) {
             Duplicate(ub, 1.0F, 64);
             DumpAccChkPoint(ub, 0, breaks ? 4 : 8, 8);
         }},
        {STAMP_INDEX, [](bool breaks) { MarkStamp(breaks ? 256 : 255); }},
    });
    testing::internal::GetCapturedStdout();
}

}  // namespace
}  // namespace cubelab::test
