// Small kernels whose times follow by hand from the documented rates.
#include "model/timing/prediction.h"
#include "model/timing/recorder.h"
#include "tests/check/small_kernel.h"

namespace cubelab::test {
namespace {

using testing::DoubleNear;
using timing::L2State;

class Timer : public Check {
protected:
    Timer()
    {
        // Only rates remain.
        for (const TimingConstant& constant : TimingConstantTable()) {
            const std::string_view name = constant.name;
            if (name.ends_with("SetupCycles") || name.ends_with("LatencyCycles") || name.ends_with("Microseconds") ||
                name == "issueCycles" || name == "sameAddressShare") {
                constants.*constant.field = 0;
            }
        }
    }

    template <class Kernel>
    timing::Prediction Time(KernelType type, int blocks, const Kernel& kernel, L2State l2 = L2State::Cold)
    {
        std::optional<timing::Trace> trace;
        timing::Recorder recorder(
            [&](const LaunchInfo&, std::optional<timing::Trace> made) { trace = std::move(made); });
        CurrentDevice().Rehearse(recorder, [&] { Launch(type, blocks, kernel); });
        return Predict(trace.value(), constants, l2);
    }

    static double Cycles(const timing::Prediction& prediction)
    {
        return prediction.microseconds * prediction.chip->megahertz;
    }

    template <class Kernel>
    double Cycles(const Kernel& kernel, L2State l2 = L2State::Cold)
    {
        return Cycles(Time(CUBE, 1, kernel, l2));
    }

    static auto About(double value, double share = 1e-6) { return DoubleNear(value, value * share); }

    TimingConstants constants = PublishedTiming(*DefaultChip().arch);
};

TEST_F(Timer, TheVectorUnitHasItsDocumentedRateForEachOperation)
{
    constexpr int COUNT = 8192;
    const auto x = At<float>(TPosition::VECCALC, 0);
    const auto work = At<uint8_t>(TPosition::VECCALC, 4 * COUNT, 12 * COUNT);
    const auto perCycle = [&](const auto& kernel) { return COUNT / Cycles(Time(VECTOR, 1, kernel)); };
    const auto halves = x.ReinterpretCast<half>();
    EXPECT_THAT(perCycle([&] { Abs(x, x, COUNT); }), About(64));
    EXPECT_THAT(perCycle([&] { Exp(x, x, COUNT); }), About(32));
    EXPECT_THAT(perCycle([&] { Exp(halves, halves, COUNT); }), About(32));
    EXPECT_THAT(perCycle([&] { Rsqrt(x, x, COUNT); }), About(64));
    EXPECT_THAT(perCycle([&] { MulAddDst(x, x, x, COUNT); }), About(32));
    uint64_t kept = 0;
    EXPECT_THAT(perCycle([&] { GatherMask(x, x, 1, false, 0, {1, COUNT / 64, 8, 0}, kept); }), About(32));
    const auto sortHalf = [&] { Sort32(x[COUNT], x, x.ReinterpretCast<uint32_t>(), COUNT / 64); };
    EXPECT_THAT(perCycle(sortHalf) / 2, About(2));
    // Ten plain steps, two powers and a division.
    EXPECT_THAT(perCycle([&] { Gelu(x, x, work, COUNT); }), About(64.0 / (10 + 3 * 2)));

    UseChip("950PR");
    const auto onRegisters = [&](const auto& step) {
        return perCycle([&] {
            Reg::RegTensor<float> value;
            for (int round = 0; round < COUNT / 64; ++round) {
                step(value, Reg::CreateMask<float>());
            }
        });
    };
    EXPECT_THAT(onRegisters([](auto& value, const auto& all) { Reg::Abs(value, value, all); }), About(64));
    EXPECT_THAT(onRegisters([](auto& value, const auto& all) { Reg::Exp(value, value, all); }), About(16));
    // With a load and a store, at a quarter of a step each.
    EXPECT_THAT(perCycle([&] { Gelu(x, x, COUNT); }), About(64.0 / (10 + 3 * 4 + 0.5)));
}

TEST_F(Timer, TheCubeHasItsDocumentedRateForEachType)
{
    const auto multiply = [&]<class In, class Out>(In, Out, bool hf32 = false) {
        return 64.0 * 64 * 64 / Cycles([&] {
                   SetHF32Mode(hf32);
                   Mmad(At<Out>(TPosition::CO1, 0), At<In>(TPosition::A2, 0), At<In>(TPosition::B2, 0),
                        Sizes(64, 64, 64));
               });
    };
    EXPECT_THAT(multiply(half(), 0.0F), About(4096));
    EXPECT_THAT(multiply(int8_t(), 0), About(8192));
    EXPECT_THAT(multiply(0.0F, 0.0F), About(1024));
    EXPECT_THAT(multiply(0.0F, 0.0F, true), About(2048));
    EXPECT_THAT(Cycles([&] { Mmad(c0, a0, b0, Sizes(17, 1, 17)); }), About(4));
}

TEST_F(Timer, PipesOverlapUnlessAFlagOrABarrierOrdersThem)
{
    const auto run = [&](const auto& between) {
        return Cycles([&] {
            Load(b0, b1, 100);  // 4 cycles a fractal
            between();
            Mmad(c0, a0, b0, Sizes(64, 64, 256));
        });
    };
    EXPECT_THAT(run([] {}), About(400));
    EXPECT_THAT(run([] { HandOver<MTE1_M>(); }), About(400 + 256));
    EXPECT_THAT(run([] { PipeBarrier<PIPE_ALL>(); }), About(400 + 256));
    EXPECT_THAT(run([] { PipeBarrier<PIPE_MTE1>(); }), About(400));
    EXPECT_THAT(Cycles([&] {
                    WaitFlag<MTE1_M>(0);
                    Mmad(c0, a0, b0, Sizes(64, 64, 256));
                    Load(a0, a1, 100);
                    SetFlag<MTE1_M>(0);
                }),
                About(200 + 256));
}

TEST_F(Timer, TheScalarUnitStallsAtAFullQueue)
{
    const auto run = [&](int loads) {
        return Cycles([&] {
            for (int load = 0; load < loads; ++load) {
                Load(a0, a1, 5);
            }
            Mmad(c0, a0, b0, Sizes(128, 256, 128));
        });
    };
    EXPECT_THAT(run(32), About(1024));
    EXPECT_THAT(run(43), About(10 * 10 + 1024));
}

TEST_F(Timer, TheUnitFlagLetsFixpipeFollowTheMmad)
{
    const auto run = [&](uint8_t unitFlag) {
        return Cycles([&] {
            Mmad(c0, a0, b0, Sizes(128, 128, 256, true, unitFlag));
            if (unitFlag == 0) {
                HandOver<M_FIX>();
            }
            Store(out, c0, 128, 128, 0, unitFlag);
        });
    };
    const double store = 128 * 128 * 4 / constants.writeBytesPerCycle;
    EXPECT_THAT(run(0), About(1024 + store));
    EXPECT_THAT(run(3), About(std::max(1024.0, store)));
}

TEST_F(Timer, RowsThatAreAlignedToLessTakeMoreRequests)
{
    const auto run = [&](int pitch) {
        return Cycles([&] { DataCopy(a1, in, Nd2NzParams(1, 128, 256, 0, pitch, 128, 1, 0)); }, L2State::Warm);
    };
    EXPECT_THAT(run(512), About(128 * 512 / constants.hitBytesPerCycle));
    EXPECT_THAT(run(384), About(128 * 2 * constants.hitRequestCycles));
    EXPECT_THAT(run(320), About(128 * 4 * constants.hitRequestCycles));
}

/// Each core sweeps its part, or all of them the same.
void Sweep(const Gm<half>& matrix, int64_t bytes, int times, bool shared)
{
    constexpr int64_t PIECE = 32768;
    const int64_t count = bytes / 2 / (shared ? 1 : GetBlockNum());
    for (int64_t at = 0; at + PIECE <= times * count; at += PIECE) {
        DataCopy(LocalTensor<half>(TPosition::A1, 0, PIECE),
                 matrix.Tensor()[(shared ? 0 : GetBlockIdx() * count) + at % count], PIECE);
    }
}

TEST_F(Timer, CoresShareTheBandwidthOfHbm)
{
    const Gm<half> matrix(40 * MIB);
    const auto run = [&](int cores) { return Time(CUBE, cores, [&] { Sweep(matrix, 80 * MIB, 1, false); }); };
    EXPECT_THAT(Cycles(run(2)), About(40 * MIB / constants.missBytesPerCycle, 0.01));
    EXPECT_THAT(Cycles(run(20)), About(80 * MIB / constants.HbmBytesPerCycle(DefaultChip()), 0.02));
    EXPECT_EQ(run(20).Loads()[0].what, "HBM bandwidth");
}

TEST_F(Timer, L2KeepsWhatFitsAndSharesItBetweenCores)
{
    const Gm<half> matrix(160 * MIB);
    const auto hitRate = [&](int64_t mebibytes, int times, bool shared, L2State l2 = L2State::Cold) {
        return Time(CUBE, 4, [&] { Sweep(matrix, mebibytes * MIB, times, shared); }, l2).L2HitRate();
    };
    // The vendor measured 75.00% and 0.006% for these two.
    EXPECT_THAT(hitRate(72, 4, false), About(0.75));
    EXPECT_EQ(hitRate(288, 4, false), 0);
    EXPECT_THAT(hitRate(8, 1, true), About(0.75));
    EXPECT_EQ(hitRate(72, 1, false, L2State::Warm), 1);
    EXPECT_EQ(hitRate(288, 1, false, L2State::Warm), 0);
}

TEST_F(Timer, CoresThatReadTheSameBytesAtOnceSlowEachOther)
{
    constants.sameAddressShare = 0.05;
    const Gm<half> matrix(MIB);
    const auto run = [&](bool shared) {
        return Cycles(Time(CUBE, 8, [&] { Sweep(matrix, shared ? 64 * KIB : 512 * KIB, 1, shared); }, L2State::Warm));
    };
    EXPECT_THAT(run(true) / run(false), About(1 + 7 * 0.05, 0.01));
}

TEST_F(Timer, ASignalBetweenCoresWaitsForTheLastSender)
{
    const auto prediction = Time(MIXED, 1, [&] {
        if (CurrentCoreKind() == CoreKind::Vector) {
            Duplicate(ub, 0.0F, 6400 * (1 + GetSubBlockIdx()));
            CrossCoreSetFlag<2, PIPE_V>(0);
        } else {
            CrossCoreWaitFlag(0);
            Mmad(c0, a0, b0, Sizes(64, 64, 64));
        }
    });
    EXPECT_THAT(Cycles(prediction), About(200 + constants.crossCoreCycles + 64));
}

TEST_F(Timer, ACoreThatPollsTwoFlagsWaitsForTheStoreThatItSees)
{
    constants.scalarAccessCycles = 1;
    const Gm<int32_t> flags(std::vector<int32_t>(16));
    const auto prediction = Time(MIXED, 1, [&] {
        if (CurrentCoreKind() == CoreKind::Cube) {
            while (flags.Tensor().GetValue(0) + flags.Tensor().GetValue(8) == 0) {
            }
            Mmad(c0, a0, b0, Sizes(64, 64, 64));
        } else if (GetSubBlockIdx() == 1) {
            Duplicate(ub, 0.0F, 12800);
            PipeBarrier<PIPE_ALL>();
            flags.Tensor().SetValue(8, 1);
        }
    });
    EXPECT_THAT(Cycles(prediction), About(200 + 1 + constants.crossCoreCycles + 64));
}

TEST_F(Timer, BlocksBeyondTheCoresRunInTurn)
{
    EXPECT_THAT(Cycles(Time(CUBE, 41, [&] { Mmad(c0, a0, b0, Sizes(64, 64, 64)); })), About(3 * 64));
}

TEST_F(Timer, ARehearsalMovesNothing)
{
    result[0] = 5;
    Cycles([&] { Store(out, c0, 16, 16); });
    EXPECT_EQ(result[0], 5);
}

}  // namespace
}  // namespace cubelab::test
