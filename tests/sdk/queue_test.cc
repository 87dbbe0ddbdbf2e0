#include "tests/sdk/kernel_test.h"

namespace cubelab::test {
namespace {

using namespace AscendC;

/// C[16, 32] = A[16, 16 * steps] * B, with every buffer in a queue.
class QueuedMatmul {
public:
    QueuedMatmul()
    {
        pipe_.InitBuffer(a1_, 2, 512);
        pipe_.InitBuffer(b1_, 2, 1024);
        pipe_.InitBuffer(a2_, 2, 512);
        pipe_.InitBuffer(b2_, 2, 1024);
        pipe_.InitBuffer(c_, 1, 2048);
    }

    void CopyIn(const GlobalTensor<half>& a, const GlobalTensor<half>& b, int k)
    {
        const auto left = a1_.AllocTensor<half>();
        const auto right = b1_.AllocTensor<half>();
        DataCopy(left, a, Nd2NzParams(1, 16, 16, 0, k, 16, 1, 0));
        DataCopy(right, b, Nd2NzParams(1, 16, 32, 0, 32, 16, 1, 0));
        a1_.EnQue(left);
        b1_.EnQue(right);
    }

    void Split()
    {
        Move(a2_, a1_, 1, false);
        Move(b2_, b1_, 2, true);
    }

    void Compute(bool isFirst, bool isLast)
    {
        if (isFirst) {
            sum_ = c_.AllocTensor<float>();
        }
        auto left = a2_.DeQue<half>();
        auto right = b2_.DeQue<half>();
        Mmad(sum_, left, right, MmadParams(16, 32, 16, 0, false, isFirst));
        PipeBarrier<PIPE_M>();
        a2_.FreeTensor(left);
        b2_.FreeTensor(right);
        if (isLast) {
            c_.EnQue(sum_);
        }
    }

    void CopyOut(const GlobalTensor<float>& c)
    {
        auto sum = c_.DeQue<float>();
        Fixpipe(c, sum, FixpipeParamsV220(32, 16, 16, 32, false));
        c_.FreeTensor(sum);
    }

private:
    template <class To, class From>
    static void Move(To& to, From& from, int fractals, bool transpose)
    {
        auto source = from.template DeQue<half>();
        const auto target = to.template AllocTensor<half>();
        LoadData(target, source, LoadData2DParams(0, fractals, 1, 0, 0, transpose, 0));
        to.EnQue(target);
        from.FreeTensor(source);
    }

    TPipe pipe_;
    TQue<TPosition::A1, 2> a1_;
    TQue<TPosition::B1, 2> b1_;
    TQue<TPosition::A2, 1> a2_;
    TQue<TPosition::B2, 1> b2_;
    TQue<TPosition::CO1, 1> c_;
    LocalTensor<float> sum_;
};

TEST(Queue, CarriesAMatmulThroughItsStages)
{
    constexpr int STEPS = 11;
    constexpr int K = 16 * STEPS;
    std::mt19937 random(6);
    const Gm<half> a(RandomValues<half>(random, 32 * K));
    const Gm<half> b(RandomValues<half>(random, K * 32));
    for (const char* chip : {"910B3", "950PR"}) {
        UseChip(chip);
        const Gm<float> c(32 * 32);
        ASSERT_EQ(OnCube([&] {
                      QueuedMatmul matmul;
                      for (int tile = 0; tile < 2; ++tile) {
                          const auto rows = a.Tensor()[tile * 16 * K];
                          matmul.CopyIn(rows, b.Tensor(), K);
                          for (int step = 1; step <= STEPS; ++step) {
                              if (step < STEPS) {
                                  matmul.CopyIn(rows[step * 16], b.Tensor()[step * 16 * 32], K);
                              }
                              matmul.Split();
                              matmul.Compute(step == 1, step == STEPS);
                          }
                          matmul.CopyOut(c.Tensor()[tile * 16 * 32]);
                      }
                  }),
                  "");
        for (int index = 0; index < 32 * 32; ++index) {
            float want = 0;
            for (int p = 0; p < K; ++p) {
                want += static_cast<float>(a[index / 32 * K + p]) * b[p * 32 + index % 32];
            }
            ASSERT_EQ(c[index], want);
        }
    }
}

TEST(Queue, KeepsABufferUntilItsReaderIsDone)
{
    const Gm<int32_t> in({1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 2});
    const Gm<int32_t> out(16);
    ASSERT_EQ(OnVector([&] {
                  TPipe pipe;
                  TQueBind<TPosition::VECIN, TPosition::VECOUT, 1> queue;
                  pipe.InitBuffer(queue, 1, 32);
                  // With the reader held up, only the queue's own flags stop the second copy from overwriting the
                  // first.
                  WaitFlag<HardEvent::V_MTE3>(EVENT_ID0);
                  for (int part = 0; part < 2; ++part) {
                      auto tensor = queue.AllocTensor<int32_t>();
                      DataCopy(tensor, in.Tensor()[part * 8], 8);
                      queue.EnQue(tensor);
                      tensor = queue.DeQue<int32_t>();
                      DataCopy(out.Tensor()[part * 8], tensor, 8);
                      queue.FreeTensor(tensor);
                  }
                  SetFlag<HardEvent::V_MTE3>(EVENT_ID0);
              }),
              "");
    EXPECT_EQ(out.Values(), in.Values());
}

TEST(Pipe, HandsOutMemoryAndEventIdsInOrder)
{
    std::vector<int64_t> got;
    ASSERT_EQ(OnCube([&] {
                  TPipe pipe;
                  TBuf<TPosition::A1> first;
                  TBuf<TPosition::B1> second;
                  GetTPipePtr()->InitBuffer(first, 33);
                  pipe.InitBuffer(second, 128);
                  got.push_back(second.GetWithOffset<half>(8, 32).GetPhyAddr());
                  got.push_back(second.Get<float>().GetSize());
                  got.push_back(pipe.AllocEventID<HardEvent::M_FIX>());
                  got.push_back(pipe.FetchEventID(HardEvent::M_FIX));
                  got.push_back(pipe.AllocEventID<HardEvent::M_FIX>());
                  pipe.ReleaseEventID<HardEvent::M_FIX>(0);
                  got.push_back(pipe.FetchEventID<HardEvent::M_FIX>());
                  pipe.Reset();
                  pipe.InitBuffer(second, 128);
                  got.push_back(second.Get<half>().GetPhyAddr());
              }),
              "");
    EXPECT_THAT(got, testing::ElementsAre(96, 32, 0, 1, 1, 0, 0));
}

template <class Misuse>
std::string WithQueue(const Misuse& misuse)
{
    return OnVector([&] {
        TPipe pipe;
        TQue<TPosition::VECIN, 1> queue;
        pipe.InitBuffer(queue, 2, 32);
        misuse(queue, queue.AllocTensor<float>());
    });
}

TEST(Pipe, ACopyLeavesTheOriginalInCharge)
{
    const std::string report = OnVector([] {
        TPipe pipe;
        TQue<TPosition::VECIN, 1> queue;
        pipe.InitBuffer(queue, 1, 64);
        queue.FreeTensor(queue.AllocTensor<float>());
        [](TPipe /*copy*/) {}(pipe);  // NOLINT(performance-unnecessary-value-param): the copy is the point
        EXPECT_EQ(GetTPipePtr(), &pipe);
        queue.FreeTensor(queue.AllocTensor<float>());
    });
    EXPECT_EQ(report, "");
}

TEST(Queue, AnAssignedPipeGoesOnWhereTheOtherHasGotTo)
{
    const std::string report = OnVector([] {
        TPipe pipe, member;
        TBuf<> first, second;
        pipe.InitBuffer(first, 96);
        member = pipe;
        member.InitBuffer(second, 32);
        EXPECT_EQ(second.Get<float>().GetPhyAddr() - first.Get<float>().GetPhyAddr(), 96U);
    });
    EXPECT_THAT(report, testing::AllOf(Says("one TPipe is alive"), testing::Not(Says("error"))));
}

TEST(Queue, NamesEachMisuse)
{
    using Queue = TQue<TPosition::VECIN, 1>;
    using Tensor = LocalTensor<float>;
    EXPECT_THAT(WithQueue([](Queue& queue, Tensor) { queue.DeQue<float>(); }), Says("queue empty"));
    EXPECT_THAT(WithQueue([](Queue& queue, Tensor tensor) {
                    queue.EnQue(tensor);
                    queue.EnQue(queue.AllocTensor<float>());
                }),
                Says("queue full"));
    EXPECT_THAT(WithQueue([](Queue& queue, Tensor) {
                    queue.AllocTensor<float>();
                    queue.AllocTensor<float>();
                }),
                Says("all 2 of its queue are in use", "[deadlock]"));
    EXPECT_THAT(WithQueue([](Queue& queue, Tensor tensor) {
                    queue.FreeTensor(tensor);
                    queue.FreeTensor(tensor);
                }),
                Says("queued or freed since"));
    EXPECT_THAT(WithQueue([](Queue&, Tensor) { Queue().AllocTensor<float>(); }), Says("InitBuffer"));
}

}  // namespace
}  // namespace cubelab::test
