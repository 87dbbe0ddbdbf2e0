// The runtime's calls on the host. A page here is a call's section of the runtime's reference.
#pragma once

#include "model/rules/rule.h"

namespace cubelab::rules {

// The device and its contexts.

CUBELAB_COVERED("aclInit, aclFinalize", "aclInit and aclFinalize take turns", "AclDevice.InitAndFinalizeAlternate");
CUBELAB_COVERED("aclInit", "the configuration is a JSON file", "AclDevice.InitNamesTheSettingsThatItIgnores");
CUBELAB_UNCHECKED("aclInit", "the settings for dumps, profiling and stacks are in range, and do not exclude each other",
                  "cubelab applies none of them, and names each one as ignored");
CUBELAB_UNCHECKED("aclInit, aclFinalize",
                  "a program calls aclInit first, and aclFinalize last and not from a destructor",
                  "shipping libraries and samples leave out either call, and the runtime lets them");
CUBELAB_COVERED("aclrtSetDevice, aclrtResetDevice, aclrtCreateContext, aclrtGetDeviceInfo, aclGetDeviceCapability",
                "the device's number is below the count of devices", "AclDevice.ThereIsOneDevice");
CUBELAB_COVERED("aclrtResetDevice, aclrtResetDeviceForce", "a reset follows a set that no other reset has used up",
                "AclDevice.ResetIsCounted");
CUBELAB_COVERED("aclrtResetDevice", "device memory is not used after the last reset",
                "AclMemory.AResetReleasesDeviceMemory");
CUBELAB_UNCHECKED("aclrtResetDevice", "events, streams and contexts are destroyed before the reset",
                  "the page only advises it, and says itself that the reset waits for the streams and releases them");
CUBELAB_COVERED("aclrtGetDevice, aclrtGetMemInfo", "the thread has set a device", "AclDevice.EachThreadNeedsAContext");
CUBELAB_COVERED("aclrtDestroyContext, aclrtSetCurrentContext",
                "only a created context is destroyed, and only a live one is set", "AclDevice.AContextOwnsItsStreams");
CUBELAB_UNCHECKED("aclrtSetCurrentContext, aclrtDestroyStream, aclrtDestroyEvent, aclrtQueryEventStatus",
                  "threads that share a stream or an event order their calls on it",
                  "how host threads wait for each other cannot be seen from the runtime's calls");
CUBELAB_COVERED("aclrtGetLastError, aclrtPeekAtLastError", "the level is the thread's",
                "AclDevice.TheLastErrorIsOfAThread");

// Streams and events.

CUBELAB_COVERED("aclrtCreateStream", "a device has at most 1984 streams", "AclStream.StreamsAndEventsAreLimited");
CUBELAB_COVERED("aclrtDestroyStream, aclrtDestroyStreamForce", "the stream belongs to the current context",
                "AclDevice.AContextOwnsItsStreams");
CUBELAB_UNCHECKED("aclrtDestroyStream", "the stream is synchronised before it is destroyed",
                  "the page says itself that the call waits, and the vendor's samples rely on that");
CUBELAB_COVERED(
    "aclrtSynchronizeStreamWithTimeout, aclrtSynchronizeEventWithTimeout, aclrtSynchronizeDeviceWithTimeout",
    "a time-out is positive or -1", "AclStream.ATimeOutIsPositiveOrEndless");
CUBELAB_COVERED("aclrtCreateEventWithFlag", "a device has at most 65536 events with ACL_EVENT_SYNC",
                "AclStream.StreamsAndEventsAreLimited");
CUBELAB_UNCHECKED("aclrtCreateEvent, aclrtCreateEventExWithFlag", "at most 65536 records are pending",
                  "a further record only blocks until an earlier one is done");
CUBELAB_COVERED("aclrtCreateEventWithFlag, aclrtCreateEventExWithFlag",
                "a stream waits for an event, or resets it, only if it has ACL_EVENT_SYNC",
                "AclStream.AnEventsFlagsSayWhatItCanDo");
CUBELAB_COVERED("aclrtCreateEventExWithFlag", "its events are not reset", "AclStream.AnEventsFlagsSayWhatItCanDo");
CUBELAB_RULE(RESET_NEEDS_SYNC_FLAG, Warning, State, "aclrtResetEvent, aclrtCreateEvent",
             "an event that is reset was created with ACL_EVENT_SYNC",
             "create it with aclrtCreateEventWithFlag(&event, ACL_EVENT_SYNC)",
             "AclStream.AnEventsFlagsSayWhatItCanDo");
CUBELAB_RULE(WAIT_FOLLOWS_RECORD, Warning, Sync, "aclrtResetEvent, aclrtStreamWaitEvent",
             "a stream waits for an event after its record and before its reset",
             "record the event first: on the card the stream may stall until the next record, and here it goes on",
             "AclStream.AWaitNeedsARecord");
CUBELAB_COVERED("aclrtEventElapsedTime, aclrtCreateEventWithFlag",
                "timed events are recorded, and have ACL_EVENT_TIME_LINE",
                "AclStream.EventsMeasureFromOneRecordToTheNext");
CUBELAB_RULE(TIMED_EVENTS_ARE_COMPLETE, Error, Race, "aclrtEventElapsedTime", "the host has waited for both events",
             "first synchronise the later event or its stream: until then the card returns 107006 and no time",
             "HostOrder.EventsAreTimedOnceTheyAreComplete");
CUBELAB_UNCHECKED("aclrtEventElapsedTime", "both events are recorded on one stream",
                  "the runtime subtracts any two time stamps, and torch_npu's events rely on that");

// Memory.

CUBELAB_COVERED("aclrtMalloc, aclrtMallocAlign32, aclrtMallocCached, aclrtMallocHost", "the size is not 0",
                "AclMemory.AllocationIsLimitedByTheChip");
CUBELAB_RULE(ONE_MALLOC_POLICY, Warning, Limit, "aclrtMalloc, aclrtMallocAlign32, aclrtMallocCached",
             "the policy is one enumerator, and for aclrtMallocCached one without P2P",
             "pass ACL_MEM_MALLOC_HUGE_FIRST", "AclMemory.APolicyIsOneEnumerator");
CUBELAB_COVERED("aclrtMalloc, aclrtMallocAlign32", "device memory is written before it is read",
                "HostOrder.FreshMemoryIsUndefined");
CUBELAB_UNCHECKED(
    "aclrtMallocHost", "pinned memory is written before it is read",
    "the host's own loads and stores are not traced; the memory holds a pattern, so that the values show it");
CUBELAB_UNCHECKED("aclrtMalloc, aclrtMallocAlign32",
                  "the parts of a block that a program divides itself are padded, and start at 64 bytes",
                  "the runtime is not told where the parts are, and shipping operators divide workspaces more finely");
CUBELAB_COVERED("aclrtMalloc", "host code does not dereference device memory",
                "HostOrder.HostCodeCannotReachDeviceMemory");
CUBELAB_COVERED("aclrtFree, aclrtFreeHost", "the pointer is one that the matching call has allocated",
                "AclMemory.ABadFreeSaysWhatThePointerIs");
CUBELAB_COVERED("aclrtFree, aclrtFreeHost", "no pending work uses the memory", "HostOrder.AFreeWaitsForNothing");
CUBELAB_COVERED("aclrtFree, aclrtFreeHost", "freed memory is not used",
                "AclMemory.FreedDeviceMemoryIsRefusedWhateverTheKind");
CUBELAB_RULE(EMPTY_BUFFER_HAS_NO_SIZE, Warning, Limit, "aclCreateDataBuffer", "a buffer without data has the size 0",
             "pass 0, or the data", "AclMemory.ABufferWithoutDataIsEmpty");

// Copies and fills.

CUBELAB_COVERED("aclrtMemcpy, aclrtMemcpyAsync, aclrtMemset, aclrtMemsetAsync", "the count fits the destination",
                "AclMemory.ABadCopyMovesNothing");
CUBELAB_COVERED("aclrtMemcpy, aclrtMemset", "the host waits for a stream before a blocking call on its memory",
                "HostOrder.ABlockingCallWaitsForNoStream");
CUBELAB_COVERED("aclrtMemcpyAsync, aclrtMemcpy2dAsync", "the host waits for a copy before it uses the pinned memory",
                "HostOrder.PinnedMemoryIsBusyUntilItsCopyIsDone");
CUBELAB_COVERED("aclrtStreamWaitEvent, aclrtRecordEvent", "an event orders two streams that use the same bytes",
                "HostOrder.StreamsAreOrderedByEvents");
CUBELAB_COVERED("aclrtMemcpyAsync", "the copy is not from the host to the host", "AclMemory.EachCopyTakesItsOwnKinds");
CUBELAB_COVERED("aclrtMemcpy2d", "the copy is between the host and the device", "AclMemory.EachCopyTakesItsOwnKinds");
CUBELAB_COVERED("aclrtMemcpy2dAsync", "one end of the copy is on the device", "AclMemory.EachCopyTakesItsOwnKinds");
CUBELAB_COVERED("aclrtMemcpy2dAsync",
                "there are at most 5242880 rows, of at most 5000000 bytes, which fit both pitches",
                "AclMemory.CopiesRows");
CUBELAB_COVERED("aclrtMemset, aclrtMemsetAsync", "host memory that is filled comes from ACL",
                "AclMemory.FillsDeviceAndHostMemory");

// Graphs, and marks for the profiler.

CUBELAB_COVERED("aclmdlRICaptureBegin, aclmdlRICaptureEnd",
                "a capture begins and ends on one stream, which is not the default one",
                "AclCapture.BeginsAndEndsOnOneStream");
CUBELAB_COVERED("aclmdlRICaptureEnd", "a capture that is not relaxed ends on the thread where it began",
                "AclCapture.ItsModeSaysWhatThreadsMayDo");
CUBELAB_COVERED("aclmdlRICaptureBegin", "no blocking copy or fill is made where the capture's mode forbids it",
                "AclCapture.ItsModeSaysWhatThreadsMayDo");
CUBELAB_COVERED("aclmdlRICaptureBegin",
                "the host does not wait for captured work, nor capture a copy of pageable memory",
                "AclCapture.TheHostCannotWaitForIt");
CUBELAB_COVERED("aclmdlRICaptureBegin",
                "a stream that joins a capture is waited for in it, and waits only for its events",
                "AclCapture.BranchesAreJoined");
CUBELAB_COVERED("aclmdlRIDebugJsonPrint, aclmdlRIExecuteAsync", "the graph is live",
                "AclStream.AGraphRunsTheWorkOfAllItsStreamsOnlyWhenItIsExecuted");
CUBELAB_RULE(POP_FOLLOWS_PUSH, Warning, State, "aclprofRangePop, aclprofRangePushEx", "a pop follows its push",
             "call aclprofRangePushEx first", "AclStream.ProfilerMarksComeInPairs");

}  // namespace cubelab::rules
