// What queues and pools keep, apart from their template arguments, and the lowerings that work on it.
#pragma once

#include "sdk/ascendc/sync.h"

namespace AscendC {
class TPipe;
}

namespace cubelab::sdk {

struct QueueBuffer;

/// The part of a queue that does not depend on its template arguments.
struct Queue {
    AscendC::TPosition position;
    Pipe producer;
    Pipe consumer;
    int32_t depth;
    bool sharedByVectorCores = false;  // of TSCM
    int32_t firstBuffer = 0;
    int32_t bufferCount = 0;
    int32_t nextBuffer = 0;
    int32_t queued = 0;
    uint32_t generation = 0;        // of the TPipe that its buffers are from
    QueueBuffer* pooled = nullptr;  // its buffers, if they are a TBufPool's

    // The order of queuing. An entry is a buffer's place in the TPipe plus 1, and stays there when it is taken. The
    // places of a TBufPool's buffers count on from the TPipe's last.
    static constexpr int32_t MAX_DEPTH = 64;
    uint8_t head = 0;
    uint8_t tail = 0;
    uint8_t ring[MAX_DEPTH] = {};
};

struct QueueBuffer {
    enum class State : uint8_t { Free, Taken, Queued };

    int32_t address;
    int32_t bytes;
    AscendC::TTagType tag;
    Space space;
    State state;
    Event event;     // what its next owner must wait for
    int8_t eventId;  // negative for nothing
    AscendC::TPosition position;
    bool isFresh;        // from AllocTensor, and not queued since
    bool isRetired;      // by a Reset of its TBufPool
    const void* holder;  // the call that took or queued it
};

struct Pool {
    static constexpr int MAX_BUFFERS = 64;

    QueueBuffer buffers[MAX_BUFFERS];
    int32_t bufferCount;
    int32_t plainBufferCount;  // of TBufs, which need no record here
    uint32_t generation;
    int32_t usedBytes[SPACE_COUNT];
    uint8_t usedEventIds[PIPE_COUNT * PIPE_COUNT];
    int64_t spillAddress;  // the GM of InitSpmBuffer
    int64_t spillBytes;
};

/// The memory of a TBufPool, and the records of its buffers.
struct SubPool {
    QueueBuffer buffers[Pool::MAX_BUFFERS];
    int32_t bufferCount;
    int32_t declaredBuffers;
    uint32_t begin;
    uint32_t next;
    uint32_t bytes;
};

/// What --cce-disable-*-reserved-ubuf gives a kernel.
#ifdef CUBELAB_RELEASED_BYTES
inline constexpr int32_t RELEASED_UB_BYTES = CUBELAB_RELEASED_BYTES;
#else
inline constexpr int32_t RELEASED_UB_BYTES = 0;
#endif

namespace sub_pool {
CUBELAB_LOWERING void Open(SubPool& pool, int32_t declaredBuffers);
CUBELAB_LOWERING void Place(SubPool& pool, uint32_t begin, uint32_t bytes);
CUBELAB_LOWERING void Share(SubPool& pool, const SubPool& other, uint32_t bytes);
/// `buffers` is the number of records that the memory needs.
CUBELAB_LOWERING uint32_t Reserve(const char* api, SubPool& pool, int32_t buffers, uint32_t bytes);
CUBELAB_LOWERING void AddBuffers(SubPool& pool, Queue& queue, int32_t count, uint32_t bytes);
CUBELAB_LOWERING void ReportMemory(Space ofPool, Space ofBuffer);
CUBELAB_LOWERING void Reset(SubPool& pool);
CUBELAB_LOWERING void Close(SubPool& pool);
}  // namespace sub_pool

namespace queue {
CUBELAB_LOWERING void Open(AscendC::TPipe* owner, bool isNew, int32_t releasedBytes);
CUBELAB_LOWERING void Close(Pool& pool, bool withBarrier);
CUBELAB_LOWERING void Reset(AscendC::TPipe* owner);
/// For a TBuf, or else for a TBufPool.
CUBELAB_LOWERING int32_t Reserve(Pool& pool, AscendC::TPosition position, uint32_t bytes, bool isBuffer);
/// For a call that the vendor's headers have only for the other kind of queue.
CUBELAB_LOWERING void ReportDepth(const char* api, int32_t depth);
CUBELAB_LOWERING void ReportLeg();
CUBELAB_LOWERING void AddBuffers(Pool& pool, Queue& queue, int32_t count, uint32_t bytes);
/// Gives a queue records that a pool keeps. Each buffer then needs its PlaceBuffer.
CUBELAB_LOWERING void Adopt(Queue& queue, uint8_t* records, int32_t count);
CUBELAB_LOWERING void PlaceBuffer(Queue& queue, uint32_t index, uint32_t address, uint32_t bytes);
/// The UB that the TPipe has not handed out.
CUBELAB_LOWERING Operand Remainder();
CUBELAB_LOWERING Operand SpillMemory(const char* api, const Pool& pool, DType type, int32_t index, int64_t bytes);
CUBELAB_LOWERING int8_t FindEventId(Pool& pool, AscendC::HardEvent event, bool take);
CUBELAB_LOWERING void ReleaseEventId(Pool& pool, AscendC::HardEvent event, int8_t id);
CUBELAB_LOWERING const QueueBuffer& Allocate(Queue& queue);
CUBELAB_LOWERING void Enqueue(Queue& queue, const Operand& tensor, AscendC::TTagType tag, Pipe from, Pipe to);
/// With a tensor, takes that one; otherwise the oldest.
CUBELAB_LOWERING const QueueBuffer& Dequeue(Queue& queue, const Operand* tensor);
CUBELAB_LOWERING void Free(Queue& queue, const Operand& tensor);
CUBELAB_LOWERING void Settle(Queue& queue);
CUBELAB_LOWERING bool HasFreeBuffer(Queue& queue);
}  // namespace queue

/// Of the two ends of a queue, the one where its buffers are.
constexpr AscendC::TPosition BufferEnd(AscendC::TPosition from, AscendC::TPosition to)
{
    return SpaceOf(to) == Space::GM || SpaceOf(from) == Space::L0C ? from : to;
}

constexpr Queue QueueBetween(AscendC::TPosition from, AscendC::TPosition to, int32_t depth, bool shared)
{
    const AscendC::TPosition position = BufferEnd(from, to);
    const bool fromGm = SpaceOf(from) == Space::GM;
    const bool toGm = SpaceOf(to) == Space::GM;
    switch (SpaceOf(position)) {
        case Space::L1:
            return {position, SpaceOf(from) == Space::UB ? Pipe::MTE3 : Pipe::MTE2, toGm ? Pipe::MTE3 : Pipe::MTE1,
                    depth, shared};
        case Space::L0C: return {position, Pipe::M, Pipe::FIX, depth};
        case Space::FixpipeBuffer: return {position, Pipe::FIX, Pipe::FIX, depth};
        case Space::UB:
            return {position, fromGm || from == AscendC::TPosition::VECIN ? Pipe::MTE2 : Pipe::V,
                    toGm || to == AscendC::TPosition::VECOUT ? Pipe::MTE3 : Pipe::V, depth};
        default: return {position, fromGm ? Pipe::MTE2 : Pipe::MTE1, Pipe::M, depth};
    }
}

constexpr bool IsLeg(AscendC::TPosition from, AscendC::TPosition to)
{
    return SpaceOf(from) == Space::UB ? SpaceOf(to) == Space::UB || SpaceOf(to) == Space::GM
                                      : SpaceOf(from) == Space::GM && SpaceOf(to) == Space::UB;
}

/// Whether a queue's mask puts the TSCM buffers of both vector cores in one place.
template <class Mask>
constexpr bool IsShared(Mask mask)
{
    if constexpr (std::is_pointer_v<Mask>) {
        return mask->scmBlockGroup;
    } else {
        return (mask & 4) != 0;
    }
}

// The ends that a TQue's single position stands for.

constexpr AscendC::TPosition SourceOf(AscendC::TPosition position)
{
    using P = AscendC::TPosition;
    if (position == P::VECOUT || position == P::VECCALC || position == P::CO1) {
        return position;
    }
    return SpaceOf(position) == Space::L1 || SpaceOf(position) == Space::UB ? P::GM : P::A1;
}

constexpr AscendC::TPosition TargetOf(AscendC::TPosition position)
{
    using P = AscendC::TPosition;
    return position == P::VECOUT || position == P::CO1 ? P::GM : position;
}

}  // namespace cubelab::sdk
