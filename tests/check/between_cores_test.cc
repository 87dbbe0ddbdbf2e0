// Findings between cores are the same on every run and number of threads, and equal values are no error.
#include "tests/check/every_schedule.h"

namespace cubelab::test {
namespace {

class BetweenCores : public EverySchedule {};

auto WarnsOfEqualValues() { return SaysOnly("race", ": warning", "write the same values"); }

TEST_F(BetweenCores, CopiesThatOverlapInPartAreComparedWhereTheyDo)
{
    const auto store = [&](int oddWord, int core) {
        const int first = core * 40;
        for (int word = first; word < first + 128; ++word) {
            local.SetValue(word - first, word == oddWord && core == 3 ? -1 : word);
        }
        DataCopy(words[first], local, 128);
    };
    EXPECT_THAT(Report(4, std::bind_front(store, -1)), WarnsOfEqualValues());
    EXPECT_THAT(Report(4, std::bind_front(store, 208)), WarnsOfEqualValues());  // where no other core writes
    EXPECT_THAT(Report(4, std::bind_front(store, 207)), SaysOnly("race", ": error", "core 3 and vector core 2"));
}

TEST_F(BetweenCores, ScalarStoresOfEqualValuesLoseNothing)
{
    const auto store = [&](int odd, int core) {
        words.SetValue(0, 5);
        words.SetValue(1, core == odd ? 6 : 7);
    };
    EXPECT_THAT(Report(CORES, std::bind_front(store, -1)), testing::AllOf(Says("same values"), Not(Says("error"))));
    EXPECT_THAT(Report(CORES, std::bind_front(store, 2)), Says("error: race on GM [0x4, 0x8)"));
}

TEST_F(BetweenCores, EachMayBuildTheSameTableAndReadItsOwn)
{
    for (const bool cleans : {false, true}) {
        const std::string report = Report(CORES, [&](int /*core*/) {
            for (int entry = 0; entry < 40; ++entry) {
                words.SetValue(entry, entry == 0 ? 1 : words.GetValue(entry - 1) + 2);
            }
            dcci(nullptr, ENTIRE_DATA_CACHE, cleans ? CACHELINE_OUT : CACHELINE_UB);
            for (int entry = 0; entry < 40; ++entry) {
                Duplicate(local, words.GetValue(entry), 8);
            }
        });
        EXPECT_THAT(report, testing::AllOf(Says("same values"), Not(Says("error"))));
    }
}

TEST_F(BetweenCores, FixpipesAreComparedToo)
{
    const auto store = [&](int step, int core) {
        LoadFactors(in, 2);
        Mmad(c0, a0, b0, Sizes(16, 16, 16 + core % 2 * step));
        HandOver<M_FIX>();
        Store(out[core * 64], c0, 16, 16);
    };
    EXPECT_THAT(Report(CORES, std::bind_front(store, 0), CUBE), WarnsOfEqualValues());
    EXPECT_THAT(Report(CORES, std::bind_front(store, 16), CUBE), SaysOnly("race", ": error"));
}

TEST_F(BetweenCores, AReadFollowsOneOfSeveralEqualWrites)
{
    for (const bool copies : {false, true}) {
        const auto reread = [&](int beyond, int core) {
            CopyOut(core * 32, 3, 128);
            const int word = core * 32 + 96 + beyond;
            copies ? CopyIn(word, 32) : words.GetValue(word) + words.GetValue(word + 1);
        };
        EXPECT_THAT(Report(CORES, std::bind_front(reread, 0)), WarnsOfEqualValues());
        EXPECT_THAT(Report(CORES, std::bind_front(reread, 32)), Says(": error", " reads "));
    }
}

TEST_F(BetweenCores, AMissingSyncAllNamesTheLowestPair)
{
    const auto exchange = [&](bool meets, int core) {
        for (int tile = 0; tile < 8; ++tile) {
            CopyOut((core * 8 + tile) * 256, core + 1, 256);
        }
        if (meets) {
            SyncAll();
        }
        CopyIn((core + 1) % CORES * 2048, 2048);
    };
    EXPECT_THAT(Report(CORES, std::bind_front(exchange, false)),
                SaysOnly("race", "[0x0, 0x400) of its allocation, vector core 5 and vector core 0", "on 6 cores"));
    EXPECT_EQ(Report(CORES, std::bind_front(exchange, true)), "");
}

TEST_F(BetweenCores, APollOrdersOnlyTheValueThatItWaitsFor)
{
    for (const int reader : {0, 1}) {
        const auto stream = [&](int awaited, int core) {
            for (int item = 1; item <= 3 && core != reader; ++item) {
                CopyOut(item * 256, item, 256);
                Publish(0, item);
            }
            for (int row = 0; row < 5 && core == reader; ++row) {
                CopyOut(4096 + row * 8, row);
            }
            while (core == reader && Fresh(0) < awaited) {
            }
            if (core == reader) {
                CopyIn(2 * 256, 256);
            }
        };
        EXPECT_THAT(Report(2, std::bind_front(stream, 1)), SaysOnly("race", "error: race on GM [0x800, 0xc00)"));
        EXPECT_EQ(Report(2, std::bind_front(stream, 2)), "");
    }
}

TEST_F(BetweenCores, ABarrierThatCountsOneCoreTooFewIsARace)
{
    const auto gather = [&](int awaited, int core) {
        CopyOut(256 + core * 64, 1, 64);
        SetAtomicAdd<int32_t>();
        CopyOut(0, 1);
        SetAtomicNone();
        while (Fresh(0) < awaited) {
        }
        CopyIn(256, CORES * 64);
    };
    EXPECT_THAT(Report(CORES, std::bind_front(gather, CORES - 1)), SaysOnly("race", "error: race on GM"));
    EXPECT_EQ(Report(CORES, std::bind_front(gather, CORES)), "");
}

TEST_F(BetweenCores, APollMayCopyItsFlagsToUb)
{
    for (const bool adds : {false, true}) {
        const auto arrivals = [&] {
            int32_t count = CopyIn(0, CORES * 8);
            if (adds) {
                for (int core = 1; core < CORES; ++core) {
                    Add(local, local, local[core * 8], 8);
                }
                return local.GetValue(0);
            }
            for (int core = 1; core < CORES; ++core) {
                count += local.GetValue(core * 8);
            }
            return count;
        };
        const auto gather = [&](bool waits, int core) {
            CopyOut(256 + core * 64, 1, 64);
            CopyOut(core * 8, 1);
            while (arrivals() != CORES && waits) {
            }
            if (waits) {
                CopyIn(256, CORES * 64);
            }
        };
        EXPECT_EQ(Report(CORES, std::bind_front(gather, true)), "");
        EXPECT_THAT(Report(CORES, std::bind_front(gather, false)), SaysOnly("race", "DataCopy on MTE2"));
    }
}

TEST_F(BetweenCores, ALongLoopThatOnlyUsesAValueIsNoPoll)
{
    const auto sum = [&](int core) {
        if (core == 1) {
            return Publish(0, 3);
        }
        int32_t total = 0;
        for (int round = 0; round < 40000; ++round) {
            total += Fresh(0);
        }
        words.SetValue(LINE, total);
    };
    CurrentDevice().SetThreads(2);
    EXPECT_THAT(Launch(VECTOR, 2, [&] { sum(GetBlockIdx()); }), SaysOnly("race", "race on GM [0x0, 0x4)"));
}

TEST_F(BetweenCores, TheLowestCoreThatHasAFindingIsTheOneDescribed)
{
    const std::string report = Report(CORES, [&](int core) {
        // The higher cores get there first.
        for (int step = 0; step < (CORES - core) * 300; ++step) {
            Duplicate(local, 1, 64);
        }
        if (core >= 2) {
            DataCopy(words[core * 64], local, 64);
        }
        if (core >= 3) {
            Duplicate(local[1 << 20], 1, 64);
        }
    });
    EXPECT_THAT(report, Says("race on UB [0x0, 0x100), vector core 2", "on 4 cores", "Duplicate on vector core 3"));
}

}  // namespace
}  // namespace cubelab::test
