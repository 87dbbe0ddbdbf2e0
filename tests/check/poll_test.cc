// A scalar read of another core's small write is a race, unless it is a poll. Which it is must not depend on whether
// the value was already there, so each kernel runs with the reader first and last, on several numbers of threads.
#include "tests/check/small_kernel.h"

namespace cubelab::test {
namespace {

constexpr int CORES = 6;
constexpr int APART = 16;  // values

class Poll : public Check {
protected:
    ~Poll() override { CurrentDevice().SetThreads(threads_); }

    /// `kernel` takes the core that reads. GM starts with `initial` everywhere.
    void Expect(const testing::Matcher<std::string>& report, const std::function<void(int reader)>& kernel,
                uint32_t initial = 0)
    {
        for (const int threads : {1, 2, CORES}) {
            for (const int reader : {0, CORES - 1}) {
                CurrentDevice().SetThreads(threads);
                std::fill_n(&words[0], CORES * APART, initial);
                EXPECT_THAT(Launch({0, 1, true}, CORES, [&] { kernel(reader); }), report) << threads << " " << reader;
            }
        }
    }

    uint32_t Word(int64_t core) const
    {
        dcci(&words[core * APART], SINGLE_CACHE_LINE);
        return words.Tensor().GetValue(core * APART);
    }

    void SetWord(int64_t core, uint32_t value) const
    {
        words.Tensor().SetValue(core * APART, value);
        dcci(&words[core * APART], SINGLE_CACHE_LINE);
    }

    void CopyOutWord(int64_t core, uint32_t value) const
    {
        Duplicate(ub.ReinterpretCast<uint32_t>(), value, 8);
        HandOver<V_MTE3>();
        DataCopy(words.Tensor()[core * APART], ub.ReinterpretCast<uint32_t>(), 8);
    }

    const Gm<uint32_t> words{CORES * APART};

private:
    int threads_ = CurrentDevice().Threads();
};

TEST_F(Poll, OneReadOfEachPartialSumIsNone)
{
    for (const bool copies : {false, true}) {
        const auto sum = [&](bool meets, int reader) {
            copies ? CopyOutWord(GetBlockIdx(), 3) : SetWord(GetBlockIdx(), 3);
            PipeBarrier<PIPE_ALL>();
            if (meets) {
                SyncAll();
            }
            if (GetBlockIdx() == reader) {
                uint32_t total = 0;
                for (int core = 0; core < CORES; ++core) {
                    total += Word(core);
                }
                out.SetValue(0, static_cast<float>(total));
            }
        };
        Expect(SaysOnly("race", "error: race on GM", "GetValue on S", "SyncAll between the two"),
               std::bind_front(sum, false));
        Expect("", std::bind_front(sum, true));
        EXPECT_EQ(result[0], 3 * CORES);
    }
}

TEST_F(Poll, NorIsAValueThatALoopUsesInEveryRound)
{
    Expect(
        SaysOnly("race", "GetValue on S"),
        [&](int reader) {
            if (GetBlockIdx() == 1) {
                SetWord(0, 5);
            }
            for (int round = 0; round < 100 && GetBlockIdx() == reader; ++round) {
                out.SetValue(round, 996.0F / static_cast<float>(Word(0) + 1));
            }
        },
        5);
    // Finding that out has left no trace.
    EXPECT_THAT(std::vector(&result[0], &result[100]), testing::Each(166));
    EXPECT_EQ(words[0], 5);
}

TEST_F(Poll, NorIsAReadThatALongLoopOverATableFollows)
{
    Expect(SaysOnly("race", "race on GM [0x0, 0x4)"), [&](int reader) {
        if (GetBlockIdx() == 1) {
            SetWord(0, 1);
        }
        for (int round = 0; round < 10000 && GetBlockIdx() == reader; ++round) {
            Word(round == 0 ? 0 : 1 + round % 2);
        }
    });
}

TEST_F(Poll, NorIsAFlagThatIsLookedAtOnce)
{
    Expect(SaysOnly("race", "GetValue on S"), [&](int reader) {
        if (GetBlockIdx() == 1) {
            SetWord(0, 1);
        } else if (GetBlockIdx() == reader && Word(0) == 1) {
            out.SetValue(0, 1);
        }
    });
}

TEST_F(Poll, NorIsABoundThatALoopReadsInEveryRound)
{
    const std::function<bool(uint32_t)> conditions[] = {
        [&](uint32_t round) { return round < Word(0); },
        [&](uint32_t round) { return round <= Word(0); },
        [&](uint32_t round) { return round != Word(0); },
        [&](uint32_t round) { return round < Word(0) * 64; },
    };
    for (const auto& goesOn : conditions) {
        for (const uint32_t initial : {0, 3, 200}) {
            const auto count = [&](bool meets, int reader) {
                if (GetBlockIdx() == 1) {
                    CopyOutWord(0, 3);
                    PipeBarrier<PIPE_ALL>();
                }
                if (meets) {
                    SyncAll();
                }
                for (uint32_t round = 0; GetBlockIdx() == reader && goesOn(round) && round < 100000; ++round) {
                }
            };
            Expect(SaysOnly("race", "GetValue on S"), std::bind_front(count, false), initial);
            Expect("", std::bind_front(count, true), initial);
        }
    }
}

TEST_F(Poll, ALoopOverEachCoresFlagIsOne)
{
    for (const uint32_t unset : {0U, 0xdeadbeefU}) {
        Expect(
            "",
            [&](int reader) {
                CopyOutWord(GetBlockIdx(), 7);
                for (int core = 0; core < CORES && GetBlockIdx() == reader; ++core) {
                    while (core != reader && Word(core) == unset) {
                    }
                }
            },
            unset);
    }
}

TEST_F(Poll, SoIsOneOnACounterOfAtomicAdds)
{
    Expect("", [&](int /*reader*/) {
        SetAtomicAdd<int32_t>();
        CopyOutWord(0, 1);
        SetAtomicNone();
        PipeBarrier<PIPE_ALL>();
        while (Word(0) != CORES) {
        }
    });
}

TEST_F(Poll, SoIsOneThatHasNothingToWaitForAtFirst)
{
    Expect("", [&](int reader) {
        // The producer stays at most two items ahead.
        for (uint32_t item = 0; item < 6; ++item) {
            if (GetBlockIdx() == 1) {
                while (uint64_t{Word(1)} + 2 <= item) {
                }
                SetWord(0, item + 1);
            } else if (GetBlockIdx() == reader) {
                while (Word(0) <= item) {
                }
                SetWord(1, item + 1);
            }
        }
    });
}

TEST_F(Poll, SoIsOneThatGivesUpInTheEnd)
{
    Expect("", [&](int reader) {
        if (GetBlockIdx() == 1) {
            SetWord(0, 1);
        }
        for (int tries = 0; tries < 500 && GetBlockIdx() == reader && Word(0) == 0; ++tries) {
        }
    });
}

TEST_F(Poll, SoIsOneThatTrapsWhenItGivesUp)
{
    for (const int limit : {10000, 100000000}) {
        CurrentDevice().SetThreads(1);
        words[0] = 0;
        const auto kernel = [&] {
            if (GetBlockIdx() == 0) {
                return SetWord(0, 7);
            }
            for (int tries = 0; Word(0) != 7; ++tries) {
                if (tries > limit) {
                    Trap();
                }
            }
        };
        EXPECT_EQ(Launch({0, 1, true}, 2, kernel), "") << limit;
    }
}

}  // namespace
}  // namespace cubelab::test
