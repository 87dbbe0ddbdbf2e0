// A register function becomes several instructions when it is long, or when scalar code interrupts it.
#include "tests/check/small_kernel.h"

namespace cubelab::test {
namespace {

class LongFunction : public Check {
protected:
    LongFunction() { UseChip("950PR"); }

    /// Takes the first register of UB through so many steps, to the second and on to GM.
    void Carry(int steps, bool startsAfresh = false) const
    {
        auto* values = reinterpret_cast<float*>(ub.GetPhyAddr());
        Reg::RegTensor<float> x;
        const Reg::MaskReg all = Reg::CreateMask<float>();
        Reg::LoadAlign(x, values);
        for (int step = 0; step < steps; ++step) {
            Reg::Adds(x, x, 1.0F, all);
        }
        if (startsAfresh) {
            Reg::Duplicate(x, 2.0F);
        }
        Reg::StoreAlign(values + 64, x, all);
        PipeBarrier<PIPE_ALL>();
        DataCopy(out, ub[64], 64);
    }
};

TEST_F(LongFunction, KeepsUninitialisedDataInItsRegisters)
{
    for (const int steps : {10, 1100, 16382, 16383, 16384, 40000}) {
        SCOPED_TRACE(steps);
        EXPECT_EQ(OnVector([&] { Carry(steps); }), "");
        EXPECT_THAT(CopyBack(64), SaysOnly("uninitialized", "of UB, of which 0 were loaded"));
        EXPECT_EQ(OnVector([&] { Carry(steps, true); }), "");
        EXPECT_EQ(CopyBack(64), "");
        EXPECT_EQ(OnVector([&] {
                      Duplicate(ub, 1.0F, 64);
                      Carry(steps);
                  }),
                  "");
        EXPECT_EQ(CopyBack(64), "");
    }
}

TEST_F(LongFunction, ItsFirstLoadStillRaces)
{
    const auto run = [&](bool waits) {
        return OnVector([&] {
            DataCopy(ub, in.ReinterpretCast<float>(), 64);
            if (waits) {
                HandOver<MTE2_V>();
            }
            Carry(20000);
        });
    };
    EXPECT_THAT(run(false), SaysOnly("race", "race on UB [0x0, 0x100)"));
    EXPECT_EQ(run(true), "");
}

}  // namespace
}  // namespace cubelab::test
