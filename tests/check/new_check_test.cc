// A check takes one file. Nothing outside this one names the check in it.
#include "model/check/check.h"
#include "tests/sdk/kernel_test.h"

namespace cubelab::test {
namespace {

using namespace AscendC;

/// Counts the barriers of each core. It asks for no other instruction, and must not get any.
class BarrierCheck : public check::Check {
public:
    using Check::Check;

    // The other tests of this program also run with it.
    static inline bool isArmed = false;

    void Executing(const check::CoreStep& step) override
    {
        if (isArmed && ++barriers_ > 1) {
            step.Note("barriers", nullptr, [] { return Finding{FindingKind::Sync, "is one barrier too many"}; });
        }
    }

private:
    int barriers_ = 0;
};

const check::Registered<BarrierCheck> REGISTERED({.name = "barrier",
                                                  .lifetime = check::Lifetime::Core,
                                                  .executing = check::OPERATIONS<isa::Barrier>});

TEST(NewCheck, RunsOnEachCoreAndReportsLikeTheOthers)
{
    Runtime runtime(FindChip("910B3"));
    const Runtime::Scope scope(runtime);
    const auto run = [](int barriers) {
        return Launch(VECTOR, 3, [&] {
            SetFlag<HardEvent::V_MTE2>(EVENT_ID0);
            WaitFlag<HardEvent::V_MTE2>(EVENT_ID0);
            for (int barrier = 0; barrier < barriers; ++barrier) {
                PipeBarrier<PIPE_MTE2>();
            }
        });
    };
    BarrierCheck::isArmed = true;
    EXPECT_THAT(run(3), Says("new_check_test.cc", "error: PipeBarrier on vector core", "is one barrier too many [sync]",
                             "seen 6 times, on 3 cores"));
    EXPECT_EQ(run(1), "");
    BarrierCheck::isArmed = false;
}

}  // namespace
}  // namespace cubelab::test
