// Flags, barriers, mutexes and signals between cores.
#pragma once

#include "model/rules/rule.h"

namespace cubelab::rules {

// Within a core.

CUBELAB_COVERED("核内同步能力概述, 静态Tensor编程", "a flag orders two pipes that use the same bytes",
                "Race.RefillsASlotOfL1ThatIsStillBeingRead");
CUBELAB_COVERED("PipeBarrier(ISASI), asc_sync_pipe", "a barrier stands between copies of one pipe to the same bytes",
                "Race.OverlapsTwoCopiesOfOnePipe");
CUBELAB_COVERED("核内同步能力概述", "a barrier stands between Fixpipes to the same bytes",
                "Order.OverlappingFixpipesNeedABarrier");
CUBELAB_COVERED("关键特性说明", "the kernel itself orders what uses pointers, which the compiler does not",
                "Order.TheCompilerDoesNotOrderPointers");
CUBELAB_COVERED("关键特性说明", "the kernel itself orders scalar atomic operations against its copies",
                "Order.TheCompilerDoesNotOrderScalarAtomics");
CUBELAB_COVERED("关键特性说明", "a queue orders a tensor only if it passes through EnQue and DeQue",
                "Order.AMissingWaitIsPartOfItsRace");
CUBELAB_COVERED("SetFlag-WaitFlag(ISASI), SetFlag-WaitFlag", "a set and its wait name the same event and id",
                "Order.AMixedUpFlagIsBlamedOnItsSet");
CUBELAB_COVERED("SetFlag-WaitFlag(ISASI), SetFlag-WaitFlag", "every set has its wait", "Rules.LeavesAFlagSet");
CUBELAB_COVERED("SetFlag-WaitFlag(ISASI), FetchEventID", "a flag is not set again before its wait",
                "Rules.SetsAnEventThatIsStillPending");
CUBELAB_COVERED("SetFlag-WaitFlag(ISASI)", "beside queues, an event id comes from AllocEventID or FetchEventID",
                "Order.AnIdPickedByHandMeetsAQueues");
CUBELAB_RULE(EVENT_ID_RANGE, Warning, Limit, "SetFlag-WaitFlag(ISASI), SetFlag-WaitFlag", "an event id is 0 to 7",
             "see that the id is given a value", "SyncRules.WithinACore");
CUBELAB_RULE(RESERVED_EVENT_IDS, Warning, Sync, "静态Tensor编程, SetFlag-WaitFlag(ISASI)",
             "a kernel without a TPipe leaves the event ids 6 and 7 to the system", "use the ids 0 to 5",
             "SyncRules.WithinACore");
CUBELAB_RULE(NO_SCALAR_BARRIER, Warning, Sync, "PipeBarrier(ISASI), asc_sync_pipe", "the scalar pipe has no barrier",
             "remove it, since that pipe is in order; for dav-3510 it does not compile", "SyncRules.WithinACore");
CUBELAB_UNCHECKED("静态Tensor编程, InitSocState", "a kernel without a TPipe begins with InitSocState",
                  "it matters only after another kernel has left a mode on, which a run of this one cannot know");
CUBELAB_UNCHECKED("静态Tensor编程", "a kernel without a TPipe ends with PipeBarrier<PIPE_ALL>",
                  "a launch ends only once its pipes are empty (assumed); a flag that is left set is reported");
CUBELAB_UNCHECKED("核内同步能力概述", "a barrier stands between loads to the same bytes of L0",
                  "the pages that name the barriers which a kernel needs leave MTE1 out, and no failure is on record");
CUBELAB_UNCHECKED("asc_sync_data_barrier", "the argument is a literal",
                  "it concerns the spelling, which is gone when the call runs");

// Mutexes.

CUBELAB_COVERED("Lock, Unlock, asc_lock, asc_unlock", "a Lock is followed by its Unlock, and the two do not nest",
                "Mutex.IsTakenInProgramOrder");
CUBELAB_COVERED("Lock, asc_lock, asc_unlock", "a barrier, not a mutex, orders two sections of one pipe",
                "Race.AMutexOrdersPipesButNotOnePipe");
CUBELAB_COVERED("asc_lock, asc_unlock", "a mutex id is 0 to 31", "SyncRules.MutexIdsAreLimited");
CUBELAB_COVERED("AllocMutexID-(ISASI), ReleaseMutexID-(ISASI)", "mutex ids are released before they run out",
                "SyncRules.MutexIdsAreLimited");
CUBELAB_RULE(UNLOCK_ON_ITS_PIPE, Warning, Sync, "Lock, Unlock", "the pipe that locks a mutex unlocks it",
             "unlock it on the first pipe, then lock it on the second", "SyncRules.Mutexes");
CUBELAB_RULE(RESERVED_MUTEXES, Warning, Sync, "Lock, Unlock", "the system reserves the mutexes 28 to 31",
             "use the ids below 28", "SyncRules.Mutexes");
CUBELAB_RULE(MUTEX_FROM_PIPE, Warning, Sync, "Lock, Unlock",
             "beside queues, which take mutexes from 0 up, an id comes from AllocMutexID", "call AllocMutexID",
             "SyncRules.Mutexes");
CUBELAB_UNCHECKED("asc_lock, asc_unlock", "a lock and its unlock have the same mode",
                  "cubelab has only the mode that blocks, and stops at the other");

// Cross-core flags.

CUBELAB_COVERED("CrossCoreSetFlag(ISASI), CrossCoreWaitFlag(ISASI), asc_sync_block_arrive",
                "a kernel with cross-core flags is declared __mix__", "CrossCore.RefusesWhatHangsTheCard");
CUBELAB_COVERED("CrossCoreWaitFlag(ISASI)", "every core of its group sets the flag that a core waits for",
                "Rules.AVectorCoreWithNoRowsReturnsWithoutSignalling");
CUBELAB_COVERED("CrossCoreSetFlag(ISASI)", "every signal has its wait", "Rules.LeavesACrossCoreSignalUntaken");
CUBELAB_COVERED("CrossCoreSetFlag(ISASI), CrossCoreWaitFlag(ISASI), asc_sync_intra_arrive, asc_sync_intra_wait",
                "in mode 4 a vector core's ids are 0 to 15, and the cube core has 16 for each vector core",
                "SyncRules.PairFlagsNameACore");
CUBELAB_RULE(COUNTER_DEPTH, Error, Sync,
             "CrossCoreSetFlag(ISASI), CrossCoreWaitFlag(ISASI), asc_sync_block_arrive, asc_sync_block_wait, "
             "asc_sync_inter_arrive, asc_sync_inter_wait, and 4 more",
             "a flag's counter holds at most 15 signals",
             "let the receiver answer on another flag, and the sender wait for that at least once in 15 signals",
             "Order.ASenderStaysWithinFifteenSignals");
CUBELAB_RULE(CROSS_ID_RANGE, Warning, Limit,
             "CrossCoreSetFlag(ISASI), CrossCoreWaitFlag(ISASI), asc_sync_block_arrive, asc_sync_block_wait",
             "in modes 0 to 2 an id is 0 to 15", "use an id below 16 that no other signal has",
             "SyncRules.AcrossCores");
CUBELAB_RULE(SIGNAL_FROM_ONE_PIPE, Warning, Limit, "CrossCoreSetFlag(ISASI)",
             "its pipe is not PIPE_ALL, and the card need not wait for all pipes",
             "name the pipe whose work the signal announces", "SyncRules.AcrossCores");
CUBELAB_RULE(NO_SIGNAL_FROM_SCALAR, Warning, Limit, "CrossCoreSetFlag(ISASI)",
             "in modes 0 to 2 the scalar pipe sends no signal", "name the pipe whose work the signal announces",
             "SyncRules.AcrossCores");
CUBELAB_RULE(MODE_NEEDS_MIXED, Warning, Sync, "CrossCoreSetFlag(ISASI), CrossCoreWaitFlag(ISASI)",
             "modes 1, 2 and 4 are for a kernel with both kinds of core", "use mode 0, or declare it __mix__(1, 2)",
             "SyncRules.AcrossCores");
CUBELAB_RULE(ONE_MODE_AT_A_TIME, Warning, Sync, "CrossCoreSetFlag(ISASI), CrossCoreWaitFlag(ISASI), SyncAll",
             "a core finishes with an id in one mode before it uses it in another",
             "use another id; SyncAll has 11 to 14", "SyncRules.AcrossCores");
CUBELAB_RULE(ONE_PIPE_WAITS, Warning, Sync,
             "asc_sync_block_wait, asc_sync_inter_wait, asc_sync_subblock_wait, asc_sync_intra_wait",
             "one pipe at a time waits for a flag", "give each pipe a flag of its own", "SyncRules.AcrossCores");
CUBELAB_RULE(BATCH_MODE, Warning, Sync, "SyncAll, CrossCoreSetFlag(ISASI), CrossCoreWaitFlag(ISASI)",
             "a kernel whose cores all meet starts them together, or two such kernels can deadlock",
             "declare the kernel __schedmode__(1); in an operator's tiling, call SetScheduleMode(1)",
             "SyncRules.AcrossCores");
CUBELAB_UNCHECKED("SyncAll, CrossCoreSetFlag(ISASI)", "on dav-2201 too, such a kernel asks for batch mode",
                  "the vendor's samples for it do without, and it matters only with several streams");
CUBELAB_UNCHECKED("CrossCoreSetFlag(ISASI)", "mode 4 is for a kernel with two vector cores to a cube core",
                  "an id names one vector core, so a kernel with only the first works alike");
CUBELAB_UNCHECKED("asc_set_ffts_base_addr", "the signals' address is set before the first signal",
                  "a launch with <<<>>> sets it, and the vendor's samples rely on that");

// Meetings of all cores, and signals through GM.

CUBELAB_COVERED("SyncAll, IBSet, IBWait, InitDetermineComputeWorkspace, WaitPreBlock, NotifyNextBlock",
                "the chip runs all blocks of the launch at once", "SyncRules.AllBlocksRunAtOnce");
CUBELAB_COVERED("SyncAll", "in a mixed kernel, isAIVOnly is false if the cube cores have to meet too",
                "SyncRules.OnlyVectorCoresMeetByDefault");
CUBELAB_COVERED("SyncAll, IBSet, IBWait, InitDetermineComputeWorkspace, WaitPreBlock, NotifyNextBlock",
                "the GM workspace has 32 bytes for each core, and for each event", "SyncRules.WorkspacesHoldEveryCore");
CUBELAB_COVERED("InitDetermineComputeWorkspace, WaitPreBlock, NotifyNextBlock",
                "the UB workspace has 32 bytes for each core, and 32 more", "SyncRules.WorkspacesHoldEveryCore");
CUBELAB_COVERED("IBSet, IBWait", "the two calls of a pair name the same core and event",
                "SyncRules.AWaitInMemoryHasItsSignal");
CUBELAB_COVERED("WaitPreBlock, NotifyNextBlock", "each core calls the two equally often",
                "SyncRules.AWaitInMemoryHasItsSignal");
CUBELAB_RULE(SYNC_ALL_NEEDS_MIX, Warning, Limit, "SyncAll",
             "a kernel of vector cores that calls it is declared __mix__(0, 1)",
             "write that in the place of __vector__", "SyncRules.Meetings");
CUBELAB_RULE(SYNC_ALL_HAS_CUBES, Error, Deadlock, "SyncAll", "in a kernel of vector cores, isAIVOnly is true",
             "call SyncAll<true>", "SyncRules.Meetings");
CUBELAB_RULE(SYNC_ALL_PIPES, Warning, Limit, "SyncAll", "its pipes are PIPE_MTE2, PIPE_MTE3 or PIPE_ALL",
             "use the default config", "SyncRules.Meetings");
CUBELAB_RULE(USED_CORES, Error, Deadlock, "SyncAll", "usedCores is at most the launch's number of vector cores",
             "pass the number of cores that call it, or 0 for all", "SyncRules.Meetings");
CUBELAB_RULE(SYNC_SCRATCH_SIZE, Error, Bounds, "SyncAll, IBSet, IBWait",
             "the UB workspace has 8 values, and for SyncAll 8 for each core", "make the tensor larger",
             "SyncRules.Meetings");
CUBELAB_RULE(SYNC_WORKSPACE_IS_ZERO, Warning, Sync, "SyncAll, IBSet, IBWait", "the GM workspace is zero at first",
             "clear it before each launch", "SyncRules.Meetings");
CUBELAB_RULE(TOKEN_BLOCK, Warning, Limit, "IBSet, IBWait", "blockIdx is the index of a vector core",
             "pass the index of the core that calls IBSet", "SyncRules.Meetings");
CUBELAB_RULE(TURNS_ARE_STARTED, Error, State, "WaitPreBlock, NotifyNextBlock",
             "InitDetermineComputeWorkspace prepares the workspaces", "call it first, on every core",
             "SyncRules.Meetings");
CUBELAB_RULE(GROUP_INDEX, Warning, Limit, "Arrive, Wait-75", "the index is below the size of its group",
             "number the cores of each group from 0", "SyncRules.Meetings");
CUBELAB_COVERED("WaitPreBlock, NotifyNextBlock, IBSet, IBWait", "only vector cores are ordered",
                "SyncRules.OnlyVectorCoresMeetByDefault");
CUBELAB_UNCHECKED("SetNextTaskStart, WaitPreTaskEnd",
                  "in a SuperKernel, each core calls it once under every tiling key, with a pipe that it has",
                  "cubelab builds no SuperKernel, and elsewhere the calls do nothing");

}  // namespace cubelab::rules
