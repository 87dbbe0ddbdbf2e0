// TPipe hands out on-chip memory and event ids. A queue turns the passing of a buffer from the pipe that fills it to
// the pipe that reads it, and back, into flags. A mistake in their use is reported, and has its effect on the card.
#pragma once

#include "sdk/ascendc/sync.h"

namespace AscendC {
class TPipe;
}

namespace cubelab::sdk {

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
    uint32_t generation = 0;  // of the TPipe that its buffers are from

    // The order of queuing. An entry is a buffer's place in the pool plus 1, and stays there when it is taken.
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
};

struct Pool {
    static constexpr int MAX_BUFFERS = 64;

    QueueBuffer buffers[MAX_BUFFERS];
    int32_t bufferCount;
    uint32_t generation;
    int32_t usedBytes[SPACE_COUNT];
    uint8_t usedEventIds[PIPE_COUNT * PIPE_COUNT];
};

namespace queue {
CUBELAB_LOWERING void Open(AscendC::TPipe* owner, Pool& pool);
CUBELAB_LOWERING void Close(Pool& pool, bool withBarrier);
CUBELAB_LOWERING int32_t Reserve(Pool& pool, AscendC::TPosition position, uint32_t bytes);
CUBELAB_LOWERING void AddBuffers(Pool& pool, Queue& queue, int32_t count, uint32_t bytes);
CUBELAB_LOWERING int8_t FindEventId(Pool& pool, AscendC::HardEvent event, bool take);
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

namespace AscendC {

/// Only scmBlockGroup changes anything.
struct TQueConfig {
    bool nd2nz = false, nz2nd = false, scmBlockGroup = false;
    uint32_t bufferLen = 0, bufferNumber = 0, consumerSize = 0;
    TPosition consumer[8] = {};
    bool enableStaticEvtId = false, enableLoopQueue = false;
};

/// With a depth of 0 a queue works in place: its calls take the tensor as an argument.
template <TPosition FROM, TPosition TO, int32_t DEPTH, auto MASK = 0>
class TQueBind {
    static_assert(
        FROM != TPosition::CO2 && (TO != TPosition::CO2 || FROM == TPosition::CO1),
        "CO2 is GM on dav-2201 and dav-3510: take the tensor from the CO1 queue and write it out with Fixpipe");

public:
    template <class T>
    CUBELAB_API LocalTensor<T> AllocTensor()
    {
        return TensorOf<T>(cubelab::sdk::queue::Allocate(queue_));
    }

    template <class T>
    CUBELAB_API void AllocTensor(LocalTensor<T>& tensor)
    {
        tensor = AllocTensor<T>();
    }

    template <class T>
    CUBELAB_API bool EnQue(const LocalTensor<T>& tensor)
    {
        cubelab::sdk::queue::Enqueue(queue_, tensor.Operand(), tensor.GetUserTag(), queue_.producer, queue_.consumer);
        return true;
    }

    /// For a buffer that is both the input and the output of the vector unit: one leg of its way.
    template <TPosition LEG_FROM, TPosition LEG_TO, class T>
    CUBELAB_API bool EnQue(const LocalTensor<T>& tensor)
    {
        constexpr cubelab::sdk::Queue LEG = cubelab::sdk::QueueBetween(LEG_FROM, LEG_TO, DEPTH, false);
        cubelab::sdk::queue::Enqueue(queue_, tensor.Operand(), tensor.GetUserTag(), LEG.producer, LEG.consumer);
        return true;
    }

    template <TPosition LEG_FROM, TPosition LEG_TO, class T>
    CUBELAB_API LocalTensor<T> DeQue()
    {
        return DeQue<T>();
    }

    template <class T>
    CUBELAB_API LocalTensor<T> DeQue()
    {
        return TensorOf<T>(cubelab::sdk::queue::Dequeue(queue_, nullptr));
    }

    template <class T>
    CUBELAB_API void DeQue(LocalTensor<T>& tensor)
    {
        const cubelab::Operand which = tensor.Operand();
        cubelab::sdk::queue::Dequeue(queue_, &which);
    }

    template <class T>
    CUBELAB_API void FreeTensor(const LocalTensor<T>& tensor)
    {
        cubelab::sdk::queue::Free(queue_, tensor.Operand());
    }

    CUBELAB_API void FreeAllEvent() { cubelab::sdk::queue::Settle(queue_); }
    CUBELAB_API bool HasIdleBuffer() { return cubelab::sdk::queue::HasFreeBuffer(queue_); }
    CUBELAB_API int32_t GetTensorCountInQue() const { return queue_.queued; }
    CUBELAB_API bool HasTensorInQue() const { return queue_.queued > 0; }
    CUBELAB_API bool VacantInQue() const { return queue_.queued < DEPTH; }

private:
    friend class TPipe;

    template <class T>
    CUBELAB_API LocalTensor<T> TensorOf(const cubelab::sdk::QueueBuffer& buffer) const
    {
        LocalTensor<uint8_t> bytes(queue_.position, buffer.address, buffer.bytes);
        bytes.SetUserTag(buffer.tag);
        return bytes.ReinterpretCast<T>();
    }

    cubelab::sdk::Queue queue_ = cubelab::sdk::QueueBetween(FROM, TO, DEPTH, cubelab::sdk::IsShared(MASK));
};

template <TPosition POSITION, int32_t DEPTH, auto MASK = 0>
class TQue : public TQueBind<cubelab::sdk::SourceOf(POSITION), cubelab::sdk::TargetOf(POSITION), DEPTH, MASK> {};

/// Buffers in L1 that a vector core fills for its Matmul.
template <TPosition FROM, int32_t DEPTH, auto MASK = 0>
using TSCM = TQueBind<FROM, TPosition::TSCM, DEPTH, MASK>;

template <TPosition POSITION = TPosition::LCM>
class TBuf {
public:
    template <class T>
    CUBELAB_API LocalTensor<T> Get() const
    {
        return bytes_.ReinterpretCast<T>();
    }

    template <class T>
    CUBELAB_API LocalTensor<T> Get(uint32_t count) const
    {
        return GetWithOffset<T>(count, 0);
    }

    template <class T>
    CUBELAB_API LocalTensor<T> GetWithOffset(uint32_t count, uint32_t byteOffset) const
    {
        LocalTensor<T> tensor = bytes_[byteOffset].ReinterpretCast<T>();
        // It never grows past the buffer, so that an overrun is still seen.
        tensor.SetSize(byteOffset <= bytes_.GetLength() && count > tensor.GetSize() ? tensor.GetSize() : count);
        return tensor;
    }

    template <class T>
    CUBELAB_API LocalTensor<T> AllocTensor() const
    {
        return Get<T>();
    }

    /// A TBuf's memory stays its own until the TPipe ends.
    template <class T>
    CUBELAB_API void FreeTensor(const LocalTensor<T>& /*tensor*/) const
    {
    }

private:
    friend class TPipe;

    LocalTensor<uint8_t> bytes_;
};

class TPipe {
public:
    CUBELAB_API TPipe() { Init(); }
    CUBELAB_API ~TPipe() { Destroy(); }
    /// A copy owns nothing. Public programs make one when they pass a struct around it by value.
    CUBELAB_API TPipe(const TPipe& /*other*/) : pool_{} {}
    TPipe& operator=(const TPipe&) = delete;

    CUBELAB_API void Init() { cubelab::sdk::queue::Open(this, pool_); }
    CUBELAB_API void Destroy() { cubelab::sdk::queue::Close(pool_, true); }
    CUBELAB_API void DestroyWithoutPipeAll() { cubelab::sdk::queue::Close(pool_, false); }
    CUBELAB_API void Reset()
    {
        Destroy();
        Init();
    }

    template <TPosition FROM, TPosition TO, int32_t DEPTH, auto MASK>
    CUBELAB_API bool InitBuffer(TQueBind<FROM, TO, DEPTH, MASK>& queue, uint8_t count, uint32_t bytes)
    {
        cubelab::sdk::queue::AddBuffers(pool_, queue.queue_, count, bytes);
        return true;
    }

    template <TPosition POSITION>
    CUBELAB_API bool InitBuffer(TBuf<POSITION>& buffer, uint32_t bytes)
    {
        const uint32_t rounded = cubelab::RoundUp(bytes, cubelab::BLOCK_BYTES);
        buffer.bytes_ = LocalTensor<uint8_t>(POSITION, cubelab::sdk::queue::Reserve(pool_, POSITION, rounded), rounded);
        return true;
    }

    template <HardEvent EVENT>
    CUBELAB_API TEventID AllocEventID()
    {
        return cubelab::sdk::queue::FindEventId(pool_, EVENT, true);
    }

    template <HardEvent EVENT>
    CUBELAB_API void ReleaseEventID(TEventID id)
    {
        constexpr int INDEX = cubelab::sdk::EventOf(EVENT).Index();
        pool_.usedEventIds[INDEX] &= ~(1U << (id & 7));
    }

    CUBELAB_API TEventID FetchEventID(HardEvent event) { return cubelab::sdk::queue::FindEventId(pool_, event, false); }

    template <HardEvent EVENT>
    CUBELAB_API TEventID FetchEventID()
    {
        return FetchEventID(EVENT);
    }

    CUBELAB_API cubelab::sdk::Pool& Pool() { return pool_; }

private:
    cubelab::sdk::Pool pool_;
};

}  // namespace AscendC

/// The core's latest TPipe.
CUBELAB_LOWERING AscendC::TPipe* GetTPipePtr();
