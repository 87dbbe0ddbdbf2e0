// TPipe, queues, buffers and tensors, and the system's calls.
#pragma once

#include "model/rules/rule.h"

namespace cubelab::rules {

// The TPipe.

CUBELAB_RULE(ONE_PIPE, Error, State, "TPipe构造函数", "one TPipe is alive at a time",
             "make one in the kernel and pass pointers to it, or call Destroy on the first", "PipeRules.Pipes");
CUBELAB_RULE(INIT_FOLLOWS_DESTROY, Warning, State, "Init", "Init follows Destroy",
             "remove it, since the constructor has called it; or call Destroy first", "PipeRules.Pipes");
CUBELAB_RULE(PIPE_EXISTS, Warning, Sync, "GetTPipePtr", "it gives the TPipe that the kernel has made",
             "make one before this call", "PipeRules.Pipes");
CUBELAB_RULE(BUFFERS_FIT, Warning, Bounds, "InitBuffer", "the buffers fit their memory",
             "use smaller tiles or fewer buffers, or let buffers that are not needed together share a TBufPool",
             "PipeRules.TheBufferThatPassesTheEndIsBlamed");
CUBELAB_RULE(RESERVED_UB, Error, Bounds, "NPU架构版本3510",
             "the last 8 KiB of UB hold the compiler's spilled registers and the library's work buffer",
             "use less, or release them with --cce-disable-vf-stack-reserved-ubuf and --cce-disable-asc-reserved-ubuf",
             "PipeRules.Pipes");
CUBELAB_RULE(BUFFER_COUNT, Error, Limit, "InitBuffer", "a TPipe has at most 64 buffers, of queues and TBufs together",
             "cut several tensors from one TBuf with GetWithOffset, or call Reset between the kernel's phases",
             "PipeRules.Pipes");
CUBELAB_RULE(QUEUE_HAS_BUFFERS, Warning, Limit, "InitBuffer", "a queue has at least 1 buffer",
             "pass 1, or 2 for double buffering", "PipeRules.Pipes");
CUBELAB_RULE(NO_ARRAYS_BESIDE_BUFFERS, Warning, State, "InitBuffer, Alloc",
             "a memory of the cube has either arrays or a TPipe's buffers", "take the array's memory from a TBuf",
             "PipeRules.Pipes");
CUBELAB_RULE(SPILL_FITS, Warning, Bounds, "WriteSpmBuffer", "what is spilled fits the size given to InitSpmBuffer",
             "give that size in bytes", "PipeRules.Pipes");
CUBELAB_COVERED("InitBuffer", "after Reset, a queue gets its buffers again", "Queue.NamesEachMisuse");
CUBELAB_COVERED("DestroyWithoutPipeAll, InitBuffer", "the kernel orders the uses of memory that is handed out again",
                "PipeRules.ResetIsNoBarrier");
CUBELAB_UNCHECKED("InitBuffer, 静态Tensor编程", "tensors at given addresses are not mixed with a TPipe's buffers",
                  "shipping kernels mix them all the time; where they overlap, the values or a race show it");

// Event ids.

CUBELAB_RULE(EVENT_IDS_LAST, Error, Limit, "AllocEventID, ReleaseEventID, AllocTensor",
             "two pipes have 8 event ids, for AllocEventID and for the buffers of queues",
             "call ReleaseEventID after an id's last wait; use fewer buffers, or FreeAllEvent on a queue that is done",
             "PipeRules.ALeakOfIdsIsBlamed");
CUBELAB_RULE(RELEASE_OWN_ID, Warning, Sync, "ReleaseEventID", "the id comes from AllocEventID, for the same event",
             "release only what AllocEventID gave, once", "PipeRules.Queues");

// Queues.

CUBELAB_RULE(DEPTH_SUITS_THE_CALL, Error, Unsupported,
             "AllocTensor, DeQue, FreeAllEvent, HasIdleBuffer, HasTensorInQue, VacantInQue, and 7 more",
             "a queue of depth 0 has only the forms that take the tensor as an argument, and no other queue has those",
             "change the form or the depth: the vendor's headers do not compile this", "PipeRules.Queues");
CUBELAB_RULE(LEGS_PASS_UB, Error, Unsupported, "EnQue, DeQue", "given positions lead from GM through UB to GM",
             "name GM, VECIN, VECOUT or VECCALC", "PipeRules.Queues");
CUBELAB_RULE(TENSORS_AT_A_POSITION, Warning, Limit, "AllocTensor",
             "the queues of one position give at most 8 tensors in a row",
             "put several inputs in one buffer, or queue and free some first", "PipeRules.Queues");
CUBELAB_COVERED("DeQue, DeQue-67", "the queue is not empty", "Queue.NamesEachMisuse");
CUBELAB_COVERED("TBufPool简介", "AllocTensor pairs with FreeTensor, and EnQue with DeQue",
                "PipeRules.ATensorThatIsNeverFreedIsNamed");
CUBELAB_COVERED("AllocTensor, AllocTensor-64", "a new tensor is written before it is used",
                "PipeRules.ANewTensorHoldsNothing");
CUBELAB_COVERED("Get, GetWithOffset", "the tensor ends within its TBuf", "DocumentedUse.ATensorOfATBufEndsWithIt");
CUBELAB_COVERED("GetWithOffset, LocalTensor构造函数", "a tensor starts at a multiple of 32 bytes",
                "Rules.StartsBetweenBlocks");

// Pools and allocators.

CUBELAB_RULE(POOL_HOLDS_ITS_BUFFERS, Warning, Bounds, "TBufPool简介",
             "a pool hands out the memory that InitBufPool gave it",
             "give the pool more in InitBufPool; on dav-2201 call that again after each Reset", "PipeRules.Pools");
CUBELAB_RULE(POOL_BUFFER_COUNT, Warning, Limit, "TBufPool构造函数, InitBuffer-56", "a pool has at most 16 buffers",
             "use a second pool", "PipeRules.Pools");
CUBELAB_RULE(POOL_MEMORY, Warning, Bounds, "InitBuffer-56", "a buffer is in the memory of its pool",
             "take it from a pool of its own position", "PipeRules.Pools");
CUBELAB_RULE(SHARED_POOL_LENGTH, Warning, Limit, "InitBufPool, InitBufPool-55",
             "a pool is no longer than the one whose memory it shares", "make the longer pool first",
             "PipeRules.Pools");
CUBELAB_RULE(SHARED_POOL_BUFFERS, Warning, Limit, "TBufPool构造函数",
             "a pool is declared with no more buffers than the one whose memory it shares",
             "raise the second template argument of the other", "PipeRules.Pools");
CUBELAB_RULE(POOL_IS_NOT_RESET, Warning, State, "TBufPool简介, Reset-58", "a pool's buffers end with its Reset",
             "call InitBuffer again", "PipeRules.Pools");
CUBELAB_COVERED("InitBuffer-56, GetBufHandle", "a pool gives no more buffers than it is declared with",
                "BufferPool.ReportsWhatDoesNotFit");
CUBELAB_COVERED("TBufPool简介", "pools that share memory are not in use together", "PipeRules.SharedPoolsTakeTurns");
CUBELAB_UNCHECKED("TBufPool构造函数", "a pool cut from another has no more buffers than that one has left",
                  "each pool keeps the records of its own buffers, so nothing is taken from the other's");
CUBELAB_RULE(ONE_ALLOCATOR, Warning, State, "LocalMemAllocator构造函数", "a memory has one allocator",
             "pass a reference to the first", "PipeRules.Pools");
CUBELAB_COVERED("LocalTensor构造函数, Alloc, asc_get_phy_buf_addr", "a tensor lies within its memory",
                "Bounds.EachBufferEndsWhereTheChipsDoes");
CUBELAB_COVERED("PopStackBuffer", "its tensor is not kept across a high-level call, which takes the same memory",
                "PipeRules.TheStackIsSharedWithHighLevelCalls");
CUBELAB_UNCHECKED("PopStackBuffer", "it is not called while an earlier call's tensor is in use",
                  "nothing marks the end of that use; both calls give the same memory, as on the card");
CUBELAB_UNCHECKED("asc_get_phy_buf_addr", "addresses from it are not mixed with arrays",
                  "both start at address 0 as on the card, so where they overlap the values or a race show it");

// Tensors, and the data of tiling.

CUBELAB_RULE(LIST_INDEX, Warning, Bounds, "ListTensorDesc", "the index is below the number of tensors",
             "keep the index below GetSize()", "PipeRules.Tools");
CUBELAB_UNCHECKED("TensorTrait简介, MakeTensorTrait",
                  "only some calls and types take a TensorTrait, and no call mixes it with plain tensors",
                  "cubelab's calls erase the types before they run, and the page's list lags behind the headers");
CUBELAB_UNCHECKED("GET_TILING_DATA, TILING_KEY_IS, TILING_KEY_LIST, REGISTER_TILING_DEFAULT, and 7 more",
                  "the macros are for registered operators, not for a launch with <<<>>>",
                  "cubelab lets a test launch an operator's kernel directly, on purpose");
CUBELAB_UNCHECKED("TILING_KEY_IS, TILING_KEY_LIST, REGISTER_TILING_FOR_TILINGKEY, REGISTER_NONE_TILING, 设置Kernel类型",
                  "each key has a branch, one struct and a kernel type, and the ways of registering are not mixed",
                  "it concerns how the vendor's build scans the source for all keys; cubelab builds the one in use");
CUBELAB_COVERED("设置Kernel类型", "a kernel does only the work of the cores that its type has",
                "PipeRules.AKernelHasTheCoresForItsWork");

// Debugging.

CUBELAB_RULE(DUMP_MEMORY, Warning, Limit, "DumpTensor, DumpAccChkPoint",
             "the card prints GM, UB, L1 and L0C, and on dav-3510 the cube's two tables",
             "print the tensor in L1 that it is loaded from", "PipeRules.Tools");
CUBELAB_RULE(DUMP_SIZE, Warning, Limit, "DumpTensor, DumpAccChkPoint", "the card drops a print of more than 30 KiB",
             "print less, or raise simd_printf_fifo_size_per_core in the settings of aclInit", "PipeRules.Tools");
CUBELAB_RULE(DUMP_ALIGNMENT, Warning, Alignment, "DumpTensor, DumpAccChkPoint",
             "a tensor on the chip starts at a multiple of 32 bytes", "start at the block that has the value",
             "PipeRules.Tools");
CUBELAB_RULE(STAMP_INDEX, Warning, Limit, "MarkStamp", "the index is below 256", "number the stamps from 0",
             "PipeRules.Tools");
CUBELAB_UNCHECKED("assert, ascendc_assert", "a message has at most 30 KiB",
                  "it is printed only when the assertion fails, which is an error already");
CUBELAB_UNCHECKED("asc_set_ctrl", "only the bits 48, 53, 56 and 59 are changed",
                  "the vendor's library sets others through it; one that cubelab does not model stops the launch");

}  // namespace cubelab::rules
