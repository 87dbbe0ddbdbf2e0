// Whatever a kernel asks for, and however often, the process stays sound.
#include <fstream>

#include "model/machine/fiber_sanitizer.h"
#include "model/timing/prediction.h"
#include "model/timing/recorder.h"
#include "tests/sdk/kernel_test.h"

namespace cubelab::test {
namespace {

using namespace AscendC;

/// Issues calls whose parameters are mostly small, so that many run, and sometimes at the edge of a field.
template <class T, class Sum>
class RandomCalls {
public:
    RandomCalls(unsigned seed, const Gm<uint8_t>& memory) : random_(seed), memory_(memory) {}

    void OnCube()
    {
        using enum TPosition;
        switch (random_() % 10) {
            case 0: return DataCopy(Local<T>(A1), Global<T>(), DataCopyParams(Any(), Any(), Any(), Any()));
            case 1:
                return DataCopy(Local<T>(A1), Global<T>(),
                                Nd2NzParams(Any(), Any(), Any(), Any(), Any(), Any(), Any(), Any()));
            case 2: return Fill(Local<half>(A1), InitConstValueParams<half>(Any(), Any(), Any(), 1));
            case 3:
                return LoadData(Local<T>(Flip() ? A2 : B2), Local<T>(A1),
                                LoadData2DParams(Any(), Any(), Any(), 0, Any(), Flip(), 0));
            case 4:
                return LoadDataWithTranspose(Local<T>(B2), Local<T>(B1),
                                             LoadData2dTransposeParams(Any(), Any(), Any(), Any(), Any(), 0));
            case 5: return LoadImage();
            case 6:
                return LoadData(Local<T>(Flip() ? A2 : B2), Local<T>(A1),
                                LoadData2DParamsV2(Any(), Any(), Any(), Any(), Any(), Any(), Flip(), 0));
            case 7: return Store();
            default:
                return Mmad(Local<Sum>(CO1), Local<T>(A2), Local<T>(B2),
                            MmadParams(Any(70), Any(70), Any(70), 0, false, Flip()));
        }
    }

    void OnVector()
    {
        const auto ub = [&] { return Local<Sum>(TPosition::VECCALC); };
        const auto byte = [&] { return static_cast<uint8_t>(Any()); };
        switch (random_() % 6) {
            case 0:
                return DataCopyPad(ub(), Global<Sum>(), DataCopyExtParams(Any(), Any(70), Any(), Any(), 0),
                                   DataCopyPadExtParams<Sum>(Flip(), Any(), Any(), 0));
            case 1: return DataCopyPad(Global<Sum>(), ub(), DataCopyExtParams(Any(), Any(70), Any(), Any(), 0));
            case 2: return Add(ub(), ub(), ub(), Any(64), byte(), {byte(), byte(), byte(), byte(), byte(), byte()});
            case 3: return Gather(ub(), ub(), Local<uint32_t>(TPosition::VECCALC), Any(), Any(70));
            case 4:
                return WholeReduceSum(Local<float>(TPosition::VECCALC), Local<float>(TPosition::VECCALC), Any(64),
                                      Any(), Any(), Any(), Any());
            default: return Duplicate(ub(), Sum(1), Any(700));
        }
    }

private:
    bool Flip() { return random_() % 2 == 0; }

    int32_t Any(int most = 6)
    {
        constexpr int32_t EDGES[] = {0, 255, 256, 4095, 65535, 65536, -1, INT32_MAX};
        return random_() % 40 == 0 ? EDGES[random_() % std::size(EDGES)] : Between(random_, 1, most);
    }

    template <class U>
    LocalTensor<U> Local(TPosition position)
    {
        return {position, static_cast<uint32_t>(Any()) * (random_() % 20 == 0 ? 3U : 1024U), 0};
    }

    template <class U>
    GlobalTensor<U> Global()
    {
        GlobalTensor<U> tensor;
        tensor.SetGlobalBuffer(reinterpret_cast<U*>(memory_.Address()) + Any(700));
        return tensor;
    }

    void LoadImage()
    {
        LoadData3DParamsV2<T> params;
        std::tie(params.l1H, params.l1W, params.channelSize) = std::tuple(Any(), Any(), 16 * (Any() % 4096));
        std::tie(params.kExtension, params.mExtension) = std::tuple(16 * (Any(2) % 4096), Any(20));
        std::tie(params.strideW, params.filterW, params.filterH) = std::tuple(Any(2), Any(2), Any(2));
        params.enTranspose = Flip();
        LoadData(Local<T>(TPosition::A2), Local<T>(TPosition::A1), params);
    }

    void Store()
    {
        FixpipeParamsV220 params(Any(70), Any(70), Any(70), Any(700), Flip());
        std::tie(params.ndNum, params.srcNdStride, params.dstNdStride) = std::tuple(Any(2), Any(), Any(700));
        Flip() ? Fixpipe<Sum, Sum, CFG_NZ>(Global<Sum>(), Local<Sum>(TPosition::CO1), params)
               : Fixpipe<Sum, Sum, CFG_ROW_MAJOR>(Global<Sum>(), Local<Sum>(TPosition::CO1), params);
    }

    std::mt19937 random_;
    const Gm<uint8_t>& memory_;
};

template <class T, class Sum>
void RunRandomCalls(unsigned seed, const Gm<uint8_t>& memory)
{
    RandomCalls<T, Sum> calls(seed, memory);
    for (int call = 0; call < 6; ++call) {
        CurrentCoreKind() == CoreKind::Cube ? calls.OnCube() : calls.OnVector();
    }
}

TEST(Robustness, RandomParametersGiveAResultOrAFinding)
{
    int completed = 0;
    timing::Recorder recorder([&](const LaunchInfo&, const std::optional<timing::Trace>& trace) {
        completed += Predict(*trace, timing::L2State::Cold).microseconds > 0 ? 1 : 0;
    });
    CurrentDevice().AddReader(recorder);
    const auto runs = {RunRandomCalls<half, float>, RunRandomCalls<int8_t, int32_t>, RunRandomCalls<float, float>};
    for (const char* chip : {"910B3", "950PR"}) {
        UseChip(chip);
        const Gm<uint8_t> memory(MIB, Contents::Undefined);
        for (unsigned seed = 0; seed < 600; ++seed) {
            testing::internal::CaptureStderr();
            const std::string report =
                Launch(seed % 4 == 0 ? VECTOR : CUBE, 1, [&] { runs.begin()[seed % 3](seed, memory); });
            testing::internal::GetCapturedStderr();
            // A fault of the model's own code would be reported as the kernel's.
            EXPECT_THAT(report, testing::Not(testing::ContainsRegex("crashed|trapped|aborted|by zero \\[|endless")))
                << chip << ", seed " << seed;
        }
    }
    CurrentDevice().RemoveReader(recorder);
    CurrentFindings().Take();
    EXPECT_GT(completed, 50);
}

int64_t ResidentPages()
{
    int64_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> pages;
    return pages;
}

TEST(Robustness, TenThousandLaunchesLeakNothing)
{
    const auto launch = [](int times) {
        for (int time = 0; time < times; ++time) {
            const Gm<int32_t> data(std::vector<int32_t>(16, time));
            ASSERT_EQ(Launch(VECTOR, 2,
                             [&] {
                                 const LocalTensor<int32_t> ub(TPosition::VECCALC, 0, 8);
                                 Duplicate(ub, time + 1, 8);
                                 PipeBarrier<PIPE_ALL>();
                                 DataCopy(data.Tensor()[8 * GetBlockIdx()], ub, 8);
                             }),
                      "");
            ASSERT_EQ(data[15], time + 1);
        }
    };
    launch(500);
    const int64_t before = ResidentPages();
    launch(10000);
    // A sanitizer's own memory grows, and ASan looks for leaks itself.
    if (!CUBELAB_SANITIZES(address) && !CUBELAB_SANITIZES(thread)) {
        EXPECT_LT(ResidentPages() - before, 64);
    }
}

}  // namespace
}  // namespace cubelab::test
