// What goes wrong because each scalar unit has a write-back cache of its own.
#include "tests/check/every_schedule.h"
#include "tests/rules/breaks.h"

#include "model/rules/scalar.h"

namespace cubelab::test {
namespace {

class ScalarCache : public EverySchedule {};

template <class... Parts>
auto BreaksOnly(const Rule& rule, const Parts&... parts)
{
    return testing::AllOf(Breaks(rule, parts...), SaysOnly(Name(rule.kind)));
}

TEST_F(ScalarCache, CoresStoreInOneLine)
{
    EXPECT_THAT(Report(CORES, [&](int core) { Publish(core * 4, core + 1); }),
                BreaksOnly(rules::ONE_CORE_A_LINE, "vector core 1 stores GM [0x10, 0x14)", "on 4 cores"));
    EXPECT_EQ(Report(CORES, [&](int core) { Publish(core * LINE, core + 1); }), "");
    EXPECT_EQ(Report(CORES, [&](int core) { WriteGmByPassDCache(&memory[core], core + 1); }), "");
    EXPECT_EQ(Report(CORES, [&](int core) { st_dev(core + 1, &memory[0], core * sizeof(int32_t)); }), "");
    EXPECT_EQ(memory[CORES - 1], CORES);
}

TEST_F(ScalarCache, RowsThatEndInsideALineShareIt)
{
    const auto fill = [&](int length, int core) {
        for (int word = 0; word < length; ++word) {
            words.SetValue(core * length + word, 1);
        }
    };
    EXPECT_THAT(Report(2, std::bind_front(fill, 5000)), BreaksOnly(rules::ONE_CORE_A_LINE, "[0x4e20, 0x4e24)"));
    EXPECT_EQ(Report(2, std::bind_front(fill, 5008)), "");
}

TEST_F(ScalarCache, CoresMayTakeTurnsInALineIfEachCleansItAndStartsAfresh)
{
    const auto inTurn = [&](bool cleans, bool looksEarly, int value, int core) {
        if (core == 0) {
            cleans ? Publish(0, 7) : words.SetValue(0, 7);
        } else if (looksEarly) {
            words.GetValue(2);
        }
        SyncAll();
        if (core == 1) {
            words.SetValue(looksEarly ? 1 : 0, value);
        }
    };
    EXPECT_EQ(Report(2, std::bind_front(inTurn, true, false, 8)), "");
    EXPECT_THAT(Report(2, std::bind_front(inTurn, false, false, 8)), BreaksOnly(rules::ONE_CORE_A_LINE));
    EXPECT_THAT(Report(2, std::bind_front(inTurn, true, true, 8)), BreaksOnly(rules::ONE_CORE_A_LINE));
    EXPECT_EQ(Report(2, std::bind_front(inTurn, false, false, 7)), "");
}

TEST_F(ScalarCache, AnotherCoreReadsAStoreThatIsNotCleaned)
{
    for (const bool copies : {false, true}) {
        const auto hand = [&](int cleansAt, int core) {
            for (int phase = 0; phase < 2; ++phase) {
                if (core == 0 && phase == 0) {
                    words.SetValue(0, 7);
                }
                if (core == 0 && phase == cleansAt) {
                    Clean(0);
                }
                if (core > 0 && phase == 1) {
                    copies ? CopyIn(0) : words.GetValue(0);
                }
                SyncAll();
            }
        };
        EXPECT_EQ(Report(3, std::bind_front(hand, 0)), "");
        for (const int late : {1, 2}) {
            EXPECT_THAT(
                Report(3, std::bind_front(hand, late)),
                BreaksOnly(rules::STORE_IS_CLEANED, "SetValue on vector core 0 leaves", "core 1 reads the old"));
        }
    }
}

TEST_F(ScalarCache, CleaningTakesOneLineOfGm)
{
    const auto run = [&](const std::function<void()>& clean) {
        return OnVector([&] {
            words.SetValue(LINE - 1, 7);
            words.SetValue(LINE, 7);
            clean();
            CopyIn(8, LINE);
        });
    };
    EXPECT_THAT(run([&] { Clean(8); }), BreaksOnly(rules::STORE_IS_CLEANED, "[0x40, 0x44)"));
    EXPECT_THAT(run([&] { dcci(nullptr, ENTIRE_DATA_CACHE, CACHELINE_UB); }), Breaks(rules::STORE_IS_CLEANED));
    EXPECT_EQ(run([&] {
                  Clean(8);
                  dcci(&memory[LINE + 3], SINGLE_CACHE_LINE);
              }),
              "");
    EXPECT_EQ(run([&] { DataCacheCleanAndInvalid<int32_t, CacheLine::ENTIRE_DATA_CACHE>(words); }), "");
}

TEST_F(ScalarCache, TheEndOfAKernelCleansItAndACoreSeesItsOwnStores)
{
    EXPECT_EQ(OnVector([&] {
                  words.SetValue(0, words.GetValue(0) + 7);
                  words.SetValue(1, words.GetValue(0));
              }),
              "");
    EXPECT_EQ(OnVector([&] { EXPECT_EQ(CopyIn(0), 7); }), "");
    EXPECT_EQ(CopyBack(memory.Address(), 8), "");
}

TEST_F(ScalarCache, AReadHitsALineThatACopyHasChanged)
{
    const auto run = [&](int32_t value, int reread, const std::function<void()>& before,
                         const std::function<void()>& between) {
        return Report(1, [&](int) {
            before();
            CopyOut(0, value);
            between();
            words.GetValue(reread);
        });
    };
    const auto readsNeighbour = [&] { words.GetValue(12); };
    const auto readsMuchElse = [&] {
        for (int line = 1; line < 600; ++line) {
            words.GetValue(line * LINE);
        }
    };
    const auto nothing = [] {};
    EXPECT_THAT(run(9, 3, readsNeighbour, nothing),
                BreaksOnly(rules::READ_IS_FRESH, "[0xc, 0x10)", "keeps the old value"));
    EXPECT_THAT(
        run(9, 3, [&] { DataCachePreload(memory.Tensor<uint64_t>(), 8); }, nothing), BreaksOnly(rules::READ_IS_FRESH));
    EXPECT_EQ(run(9, 3, nothing, nothing), "");
    EXPECT_EQ(run(9, 3, readsNeighbour, [&] { Clean(0); }), "");
    EXPECT_EQ(run(9, 3, readsNeighbour, readsMuchElse), "");
    EXPECT_EQ(run(9, 8, readsNeighbour, nothing), "");
    EXPECT_EQ(run(0, 3, readsNeighbour, nothing), "");
}

TEST_F(ScalarCache, ItOutlastsSyncAll)
{
    const auto rounds = [&](bool cleans, int core) {
        for (int round = 1; round <= 2; ++round) {
            CopyOut(core * 64, round, 64);
            SyncAll();
            const int word = (core + 1) % CORES * 64;
            cleans ? Fresh(word) : words.GetValue(word);
            SyncAll();
        }
    };
    EXPECT_THAT(Report(CORES, std::bind_front(rounds, false)), BreaksOnly(rules::READ_IS_FRESH, "on 6 cores"));
    EXPECT_EQ(Report(CORES, std::bind_front(rounds, true)), "");
}

TEST_F(ScalarCache, APollNeverInvalidates)
{
    for (const bool isLate : {false, true}) {
        const auto wait = [&](const std::function<int32_t()>& look, int core) {
            if (core == 0) {
                return Publish(0, 1);
            }
            if (isLate) {
                CopyOut(64, 1);
            }
            while (look() == 0) {
            }
        };
        EXPECT_THAT(Report(2, std::bind_front(wait, [&] { return words.GetValue(0); })),
                    BreaksOnly(rules::READ_IS_FRESH));
        EXPECT_EQ(Report(2, std::bind_front(wait, [&] { return Fresh(0); })), "");
        EXPECT_EQ(Report(2, std::bind_front(wait, [&] { return ReadGmByPassDCache(&memory[0]); })), "");
    }
}

TEST_F(ScalarCache, AFlagStaysInItWhileItsCoreWaits)
{
    const auto meet = [&](bool cleans, int core) {
        cleans ? Publish(core * LINE, 1) : words.SetValue(core * LINE, 1);
        while (Fresh((1 - core) * LINE) == 0) {
        }
    };
    EXPECT_THAT(Report(2, std::bind_front(meet, false)), BreaksOnly(rules::STORE_IS_CLEANED, "polls"));
    EXPECT_EQ(Report(2, std::bind_front(meet, true)), "");
}

TEST_F(ScalarCache, AFlagIsCleanedAndItsDataAreNot)
{
    const auto send = [&](bool cleansAll, int core) {
        if (core == 1) {
            words.SetValue(LINE, 42);
            words.SetValue(0, 1);
            return dcci(&memory[0], cleansAll ? ENTIRE_DATA_CACHE : SINGLE_CACHE_LINE);
        }
        while (Fresh(0) == 0) {
        }
        Fresh(LINE);
    };
    EXPECT_THAT(Report(2, std::bind_front(send, false)), BreaksOnly(rules::STORE_IS_CLEANED, "[0x40, 0x44)"));
    EXPECT_EQ(Report(2, std::bind_front(send, true)), "");
}

TEST_F(ScalarCache, AWriteBackUndoesACopy)
{
    const auto storeThenCopy = [&](bool cleans, int) {
        cleans ? Publish(12, 7) : words.SetValue(12, 7);
        CopyOut(0, 9);
    };
    EXPECT_THAT(Report(1, std::bind_front(storeThenCopy, false)),
                BreaksOnly(rules::DIRTY_LINE_IS_LEFT_ALONE, "[0x30, 0x34)", "writes [0x0, 0x20)"));
    EXPECT_EQ(Report(1, std::bind_front(storeThenCopy, true)), "");
    const auto beside = [&](bool meets, int core) {
        if (core == 0) {
            CopyOut(0, 9, 72);
        }
        if (meets) {
            SyncAll();
        }
        if (core == 1) {
            Publish(72, 7);
        }
    };
    EXPECT_THAT(Report(2, std::bind_front(beside, false)), BreaksOnly(rules::DIRTY_LINE_IS_LEFT_ALONE));
    EXPECT_EQ(Report(2, std::bind_front(beside, true)), "");
}

TEST_F(ScalarCache, ScratchInADirtyLineIsSpoiltOnlyByAnEarlyWriteBack)
{
    const auto useScratch = [&](int stored, bool cleans, int) {
        words.SetValue(stored, 7);
        CopyOut(0, 9);
        if (cleans) {
            Clean(stored);
        }
        CopyIn(0);
    };
    EXPECT_THAT(Report(1, std::bind_front(useScratch, 12, false)), BreaksOnly(rules::DIRTY_LINE_HOLDS_NO_SCRATCH));
    EXPECT_THAT(Report(1, std::bind_front(useScratch, 12, true)), BreaksOnly(rules::DIRTY_LINE_IS_LEFT_ALONE));
    EXPECT_EQ(Report(1, std::bind_front(useScratch, LINE, false)), "");
}

TEST_F(ScalarCache, AtomicsPassItBy)
{
    UseChip("950PR");
    const auto run = [&](bool cleansBefore, bool cleansAfter) {
        return Report(1, [&](int) {
            cleansBefore ? Publish(0, 1) : words.SetValue(0, 1);
            DataSyncBarrier<MemDsbT::DDR>();
            AtomicAdd(&memory[0], 1);
            words.GetValue(LINE);
            AtomicAdd(&memory[LINE], 1);
            cleansAfter ? Fresh(LINE) : words.GetValue(LINE);
        });
    };
    EXPECT_THAT(run(false, true), BreaksOnly(rules::DIRTY_LINE_IS_LEFT_ALONE, "AtomicAdd"));
    EXPECT_THAT(run(true, false), BreaksOnly(rules::READ_IS_FRESH, "AtomicAdd"));
    EXPECT_EQ(run(true, true), "");
}

TEST_F(ScalarCache, ADirectStoreWaitsForTheWriteBack)
{
    const auto run = [&](bool waits) {
        return OnVector([&] {
            Publish(0, 1);
            if (waits) {
                dsb(DSB_DDR);
            }
            WriteGmByPassDCache(&memory[1], 2);
        });
    };
    EXPECT_THAT(run(false), BreaksOnly(rules::BARRIER_AFTER_CLEANING));
    EXPECT_EQ(run(true), "");
}

TEST_F(ScalarCache, DroppingIt)
{
    const auto run = [&](bool cleans, int32_t barrier) {
        return OnVector([&] {
            cleans ? Publish(0, 1) : words.SetValue(0, 1);
            dsb(barrier);
            dci();
        });
    };
    EXPECT_THAT(run(false, DSB_ALL), BreaksOnly(rules::NO_DIRTY_LINE_IS_DROPPED));
    EXPECT_THAT(run(true, DSB_DDR), BreaksOnly(rules::BARRIER_BEFORE_DROP));
    EXPECT_EQ(run(true, DSB_ALL), "");
}

}  // namespace
}  // namespace cubelab::test
