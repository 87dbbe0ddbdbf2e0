#include "model/rules/sync.h"

#include "tests/rules/breach_table.h"
#include "tests/sdk/racing.h"

namespace cubelab::test {
namespace {

using namespace rules;
using SyncRules = Check;

constexpr KernelType VECTORS = {0, 1, true};

LocalTensor<int32_t> Scratch(uint32_t count = 64) { return {TPosition::VECCALC, 0, count}; }

template <pipe_t PIPE = PIPE_V>
void Hold(MutexID id)
{
    Mutex::Lock<PIPE>(id);
    Mutex::Unlock<PIPE>(id);
}

template <uint8_t MODE, pipe_t PIPE = PIPE_MTE3>
void Meet(uint16_t id)
{
    CrossCoreSetFlag<MODE, PIPE>(id);
    CrossCoreWaitFlag(id);
}

TEST_F(SyncRules, WithinACore)
{
    ExpectBreaches({
        {EVENT_ID_RANGE, [](bool breaks) { HandOver<V_MTE3>(breaks ? 8 : 0); }},
        {RESERVED_EVENT_IDS, [](bool breaks) { HandOver<V_MTE3>(breaks ? 6 : 5); }},
        {NO_SCALAR_BARRIER, [](bool breaks) { breaks ? PipeBarrier<PIPE_S>() : PipeBarrier<PIPE_V>(); }},
    });
}

TEST_F(SyncRules, Mutexes)
{
    UseChip("950PR");
    ExpectBreaches({
        {RESERVED_MUTEXES, [](bool breaks) { Hold(breaks ? 28 : 27); }},
        {UNLOCK_ON_ITS_PIPE,
         [](bool breaks) {
             Mutex::Lock<PIPE_V>(1);
             breaks ? Mutex::Unlock<PIPE_MTE3>(1) : Mutex::Unlock<PIPE_V>(1);
         }},
        {MUTEX_FROM_PIPE,
         [](bool breaks) {
             TPipe pipe;
             TQue<TPosition::VECIN, 1> queue;
             pipe.InitBuffer(queue, 2, 32);
             Hold(breaks ? 1 : AllocMutexID());
         }},
    });
}

TEST_F(SyncRules, MutexIdsAreLimited)
{
    UseChip("950PR");
    const auto allocate = [](bool releases) {
        return OnVector([&] {
            for (int round = 0; round < 29; ++round) {
                const MutexID id = AllocMutexID();
                releases ? ReleaseMutexID(id) : void();
            }
        });
    };
    EXPECT_THAT(allocate(false), SaysOnly("limit", "all 28 ids"));
    EXPECT_EQ(allocate(true), "");
    EXPECT_THAT(OnVector([] { Hold(32); }), Says("error", "uses mutex 32"));
    EXPECT_EQ(OnVector([] { Hold(0); }), "");
}

TEST_F(SyncRules, AcrossCores)
{
    UseChip("950PR");
    ExpectBreaches({
        {CROSS_ID_RANGE, [](bool breaks) { Meet<0>(breaks ? 16 : 15); }, VECTORS, 2},
        {SIGNAL_FROM_ONE_PIPE, [](bool breaks) { breaks ? Meet<0, PIPE_ALL>(0) : Meet<0>(0); }, VECTORS, 2},
        {NO_SIGNAL_FROM_SCALAR, [](bool breaks) { breaks ? Meet<0, PIPE_S>(0) : Meet<0>(0); }, VECTORS, 2},
        {MODE_NEEDS_MIXED, [](bool breaks) { breaks ? Meet<1>(0) : Meet<0>(0); }, VECTORS, 2},
        {ONE_MODE_AT_A_TIME,
         [](bool breaks) {
             if ASCEND_IS_AIV {
                 CrossCoreSetFlag<1, PIPE_MTE3>(breaks ? 14 : 10);
                 SyncAll();
                 CrossCoreWaitFlag(breaks ? 14 : 10);
             }
         },
         MIXED},
        {ONE_PIPE_WAITS,
         [](bool breaks) {
             if ASCEND_IS_AIC {
                 CrossCoreSetFlag<4, PIPE_FIX>(0);
                 CrossCoreSetFlag<4, PIPE_FIX>(breaks ? 0 : 1);
             } else if (GetSubBlockIdx() == 0) {
                 CrossCoreWaitFlag<4, PIPE_V>(0);
                 CrossCoreWaitFlag<4, PIPE_MTE2>(breaks ? 0 : 1);
             }
         },
         MIXED},
    });
    const auto meetTwice = [](bool startsPiecemeal) {
        return Launch({.cubeCores = 0, .vectorCores = 1, .declaredMixed = true, .startsPiecemeal = startsPiecemeal}, 2,
                      [] {
                          SyncAll();
                          SyncAll();
                      });
    };
    EXPECT_THAT(meetTwice(true), testing::AllOf(Breaks(BATCH_MODE), SaysOnly("sync")));
    EXPECT_EQ(meetTwice(false), "");
}

TEST_F(SyncRules, PairFlagsNameACore)
{
    UseChip("950PR");
    const auto run = [](uint16_t id) {
        return Launch({1, 1}, 1, [&] {
            CurrentCoreKind() == CoreKind::Vector ? CrossCoreSetFlag<4, PIPE_V>(id) : CrossCoreWaitFlag<4, PIPE_S>(15);
        });
    };
    EXPECT_THAT(run(16), SaysOnly("limit", "no core at that id"));
    EXPECT_EQ(run(15), "");
}

TEST_F(SyncRules, Meetings)
{
    static constexpr SyncAllConfig FROM_VECTOR = {PIPE_V, PIPE_ALL};
    // Each line that asks, in each of its two launches, gets a part of the memory that is still zero.
    const int firstLine = std::source_location::current().line();
    const Gm<int32_t> memory(std::vector<int32_t>(128 * 256));
    const auto workspace = [&](bool breaks, std::source_location here = std::source_location::current()) {
        return memory.Tensor()[(2 * (here.line() - firstLine) + (breaks ? 1 : 0)) * 256];
    };
    const Gm<int32_t> used(std::vector<int32_t>(16, 7));
    ExpectBreaches({
        {SYNC_ALL_HAS_CUBES, [](bool breaks) { breaks ? SyncAll<false>() : SyncAll<true>(); }, VECTORS},
        {SYNC_ALL_PIPES, [](bool breaks) { breaks ? SyncAll<true, FROM_VECTOR>() : SyncAll(); }, VECTORS},
        {USED_CORES, [&](bool breaks) { SyncAll(workspace(breaks), Scratch(), breaks ? 3 : 2); }, VECTOR, 2},
        {SYNC_SCRATCH_SIZE, [&](bool breaks) { SyncAll(workspace(breaks), Scratch(breaks ? 8 : 16)); }, VECTOR, 2},
        {SYNC_WORKSPACE_IS_ZERO, [&](bool breaks) { SyncAll(breaks ? used.Tensor() : workspace(breaks), Scratch()); }},
        {SYNC_WORKSPACE_IS_ZERO,
         [&](bool breaks) { IBSet(breaks ? used.Tensor() : workspace(breaks), Scratch(), 0, 0); }},
        {TOKEN_BLOCK, [&](bool breaks) { IBSet(workspace(breaks), Scratch(), breaks ? 1 : 0, 0); }},
        {TURNS_ARE_STARTED,
         [&](bool breaks) {
             const auto turns = workspace(breaks);
             breaks ? void() : InitDetermineComputeWorkspace(turns, Scratch());
             WaitPreBlock(turns, Scratch());
             NotifyNextBlock(turns, Scratch());
         }},
        {GROUP_INDEX,
         [&](bool breaks) {
             GroupBarrier<PipeMode::MTE3_MODE>(reinterpret_cast<GM_ADDR>(workspace(breaks).GetPhyAddr(0)), 1, 1)
                 .Arrive(breaks ? 1 : 0);
         }},
    });
    EXPECT_THAT(Launch(VECTOR, 2, [] { SyncAll(); }), Breaks(SYNC_ALL_NEEDS_MIX));
    EXPECT_EQ(Launch(VECTORS, 2, [] { SyncAll(); }), "");
}

TEST_F(SyncRules, SyncAllOverwritesItsUbWorkspace)
{
    const Gm<int32_t> workspace(std::vector<int32_t>(8));
    EXPECT_EQ(OnVector([&] {
                  Duplicate(Scratch(), 5, 8);
                  SyncAll(workspace.Tensor(), Scratch());
                  EXPECT_EQ(Scratch().GetValue(0), 1);
              }),
              "");
}

TEST_F(SyncRules, AllBlocksRunAtOnce)
{
    const auto run = [](int blocks) {
        const Gm<int32_t> workspace(std::vector<int32_t>(8 * blocks));
        return Launch(VECTOR, blocks, [&] { IBSet(workspace.Tensor(), Scratch(), GetBlockIdx(), 0); });
    };
    EXPECT_THAT(run(41), SaysOnly("deadlock", "at most 40 blocks"));
    EXPECT_EQ(run(40), "");
}

TEST_F(SyncRules, OnlyVectorCoresMeetByDefault)
{
    const RacesAllowed racing;
    const auto run = [&](bool withCubes) {
        return Launch({1, 1}, 1, [&] {
            Duplicate(ub, 1.0F, 64);
            HandOver<V_MTE3>();
            DataCopy(out, ub, 64);
            withCubes ? SyncAll<false>() : SyncAll();
            DataCopy(a1.ReinterpretCast<float>(), out, 64);
        });
    };
    EXPECT_THAT(run(false), SaysOnly("race"));
    EXPECT_EQ(run(true), "");
}

TEST_F(SyncRules, WorkspacesHoldEveryCore)
{
    const auto run = [](int inGm, int inUb) {
        const Gm<int32_t> workspace(std::vector<int32_t>(inGm * 8));
        return Launch(VECTOR, 4, [&] { InitDetermineComputeWorkspace(workspace.Tensor(), Scratch(inUb * 8)); });
    };
    EXPECT_THAT(run(2, 5), Says("error", "[bounds]", "GM allocation"));
    EXPECT_THAT(run(4, 4), SaysOnly("bounds", "error"));
    EXPECT_EQ(run(4, 5), "");
}

TEST_F(SyncRules, AWaitInMemoryHasItsSignal)
{
    const auto run = [](int awaitedEvent, bool notifies) {
        const Gm<int32_t> tokens(std::vector<int32_t>(32));
        const Gm<int32_t> turns(16);
        return Launch(VECTOR, 2, [&] {
            GetBlockIdx() == 0 ? IBSet(tokens.Tensor(), Scratch(), 0, 0)
                               : IBWait(tokens.Tensor(), Scratch(), 0, awaitedEvent);
            InitDetermineComputeWorkspace(turns.Tensor(), Scratch());
            WaitPreBlock(turns.Tensor(), Scratch());
            notifies ? NotifyNextBlock(turns.Tensor(), Scratch()) : void();
        });
    };
    EXPECT_THAT(run(1, true), SaysOnly("deadlock", "IBWait"));
    EXPECT_THAT(run(0, false), SaysOnly("deadlock", "WaitPreBlock"));
    EXPECT_EQ(run(0, true), "");
}

}  // namespace
}  // namespace cubelab::test
