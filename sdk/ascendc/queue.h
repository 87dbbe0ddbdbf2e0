// TPipe hands out on-chip memory and event ids. A queue turns the passing of a buffer from the pipe that fills it to
// the pipe that reads it, and back, into flags. A mistake in their use is reported, and has its effect on the card.
#pragma once

#include "sdk/ascendc/queue_state.h"
#include "sdk/lower/copy.h"

namespace AscendC {

/// Only scmBlockGroup changes anything.
struct TQueConfig {
    bool nd2nz = false, nz2nd = false, scmBlockGroup = false;
    uint32_t bufferLen = 0, bufferNumber = 0, consumerSize = 0;
    TPosition consumer[8] = {};
    bool enableStaticEvtId = false, enableLoopQueue = false;
};

constexpr TQueConfig GetTQueConfig(bool nd2nz, bool nz2nd, bool scmBlockGroup, uint32_t bufferLen,
                                   uint32_t bufferNumber, uint32_t consumerSize, const TPosition consumers[],
                                   bool enableStaticEvtId, bool enableLoopQueue)
{
    TQueConfig config = {nd2nz,        nz2nd, scmBlockGroup,     bufferLen,      bufferNumber,
                         consumerSize, {},    enableStaticEvtId, enableLoopQueue};
    for (uint32_t index = 0; index < consumerSize; ++index) {
        config.consumer[index] = consumers[index];
    }
    return config;
}

constexpr TQueConfig GetTQueConfig(int32_t mask) { return {(mask & 1) != 0, (mask & 2) != 0, (mask & 4) != 0}; }
constexpr TQueConfig GetTQueConfig(const TQueConfig* config) { return *config; }

inline constexpr TEventID INVALID_TEVENTID = -1;

template <TPosition POSITION, uint32_t BUFFERS = 4>
class TBufPool;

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
        ExpectInPlace<false>("AllocTensor");
        return TensorOf<T>(cubelab::sdk::queue::Allocate(queue_));
    }

    template <class T>
    CUBELAB_API void AllocTensor(LocalTensor<T>& tensor)
    {
        ExpectInPlace<true>("AllocTensor");
        tensor = TensorOf<T>(cubelab::sdk::queue::Allocate(queue_));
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
        if constexpr (!cubelab::sdk::IsLeg(LEG_FROM, LEG_TO)) {
            cubelab::sdk::queue::ReportLeg();
        }
        ExpectInPlace<false>("EnQue");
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
        ExpectInPlace<false>("DeQue");
        return TensorOf<T>(cubelab::sdk::queue::Dequeue(queue_, nullptr));
    }

    template <class T>
    CUBELAB_API void DeQue(LocalTensor<T>& tensor)
    {
        ExpectInPlace<true>("DeQue");
        const cubelab::Operand which = tensor.Operand();
        cubelab::sdk::queue::Dequeue(queue_, &which);
    }

    template <class T>
    CUBELAB_API void FreeTensor(const LocalTensor<T>& tensor)
    {
        cubelab::sdk::queue::Free(queue_, tensor.Operand());
    }

    // The same by a buffer's handle.

    CUBELAB_API TBuffAddr GetBufferAddr(TBufHandle handle) const { return TensorAt(handle).address_; }
    CUBELAB_API bool EnQue(TBufHandle handle) { return EnQue(TensorAt(handle)); }
    CUBELAB_API TBufHandle DeQue() { return DeQue<uint8_t>().GetBufferHandle(); }
    CUBELAB_API void FreeBuffer(TBufHandle handle) { FreeTensor(TensorAt(handle)); }

    // A pool of the program's own gives a queue its buffers with these two.

    CUBELAB_API void InitStartBufHandle(TBufHandle first, uint8_t count, uint32_t /*bytes*/)
    {
        cubelab::sdk::queue::Adopt(queue_, first, count);
    }

    template <class Pool>
    CUBELAB_API void InitBufHandle(Pool* /*pool*/, uint32_t index, TBufHandle /*handle*/, uint32_t address,
                                   uint32_t bytes)
    {
        cubelab::sdk::queue::PlaceBuffer(queue_, index, address, bytes);
    }

    CUBELAB_API void FreeAllEvent()
    {
        ExpectInPlace<false>("FreeAllEvent");
        cubelab::sdk::queue::Settle(queue_);
    }

    CUBELAB_API bool HasIdleBuffer()
    {
        ExpectInPlace<false>("HasIdleBuffer");
        return cubelab::sdk::queue::HasFreeBuffer(queue_);
    }

    CUBELAB_API int32_t GetTensorCountInQue() const
    {
        ExpectInPlace<false>("GetTensorCountInQue");
        return queue_.queued;
    }

    CUBELAB_API bool HasTensorInQue() const
    {
        ExpectInPlace<false>("HasTensorInQue");
        return queue_.queued > 0;
    }

    CUBELAB_API bool VacantInQue() const
    {
        ExpectInPlace<false>("VacantInQue");
        return queue_.queued < DEPTH;
    }

private:
    friend class TPipe;
    template <TPosition, uint32_t>
    friend class TBufPool;

    template <bool IN_PLACE>
    CUBELAB_API static void ExpectInPlace([[maybe_unused]] const char* api)
    {
        if constexpr (IN_PLACE != (DEPTH == 0)) {
            cubelab::sdk::queue::ReportDepth(api, DEPTH);
        }
    }

    CUBELAB_API LocalTensor<uint8_t> TensorAt(TBufHandle handle) const
    {
        return TensorOf<uint8_t>(*reinterpret_cast<const cubelab::sdk::QueueBuffer*>(handle));
    }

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
template <TPosition FROM, int32_t DEPTH = 1, auto MASK = 0>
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
        const bool isCut = byteOffset <= bytes_.GetLength() && count > tensor.GetSize();
        tensor.address_.dataLen = cubelab::sdk::ByteOffset<T>(isCut ? tensor.GetSize() : count);
        return tensor;
    }

    template <class T>
    CUBELAB_API LocalTensor<T> AllocTensor() const
    {
        return Get<T>();
    }

    template <class T>
    CUBELAB_API LocalTensor<T> DeQue() const
    {
        return Get<T>();
    }

    // A TBuf's memory stays its own until the TPipe ends, and it orders nothing.

    template <class T>
    CUBELAB_API void EnQue(const LocalTensor<T>& /*tensor*/) const
    {
    }

    template <class T>
    CUBELAB_API void FreeTensor(const LocalTensor<T>& /*tensor*/) const
    {
    }

    /// A TBuf has one buffer, so every handle means that one.
    CUBELAB_API TBuffAddr GetBufferAddr(TBufHandle /*handle*/) const { return bytes_.address_; }
    CUBELAB_API bool EnQue(TBufHandle /*handle*/) const { return true; }
    CUBELAB_API TBufHandle DeQue() const { return bytes_.GetBufferHandle(); }
    CUBELAB_API void FreeBuffer(TBufHandle /*handle*/) const {}

    CUBELAB_API void InitStartBufHandle(TBufHandle /*first*/, uint8_t /*count*/, uint32_t /*bytes*/) {}

    template <class Pool>
    CUBELAB_API void InitBufHandle(Pool* /*pool*/, uint32_t /*index*/, TBufHandle /*handle*/, uint32_t address,
                                   uint32_t bytes)
    {
        bytes_ = LocalTensor<uint8_t>(POSITION, address, cubelab::RoundUp(bytes, cubelab::BLOCK_BYTES));
    }

private:
    friend class TPipe;

    LocalTensor<uint8_t> bytes_;
};

class TPipe {
public:
    CUBELAB_API TPipe() { cubelab::sdk::queue::Open(this, true, cubelab::sdk::RELEASED_UB_BYTES); }
    CUBELAB_API ~TPipe() { Destroy(); }
    /// A copy owns nothing. Public programs make one when they pass a struct around it by value.
    CUBELAB_API TPipe(const TPipe& /*other*/) : pool_{} {}
    /// This one goes on handing out memory and event ids from where `other` has got to.
    CUBELAB_API TPipe& operator=(const TPipe& other)
    {
        __builtin_memmove(pool_.usedBytes, other.pool_.usedBytes, sizeof pool_.usedBytes);
        __builtin_memmove(pool_.usedEventIds, other.pool_.usedEventIds, sizeof pool_.usedEventIds);
        return *this;
    }

    CUBELAB_API void Init() { cubelab::sdk::queue::Open(this, false, cubelab::sdk::RELEASED_UB_BYTES); }
    CUBELAB_API void Destroy() { cubelab::sdk::queue::Close(pool_, true); }
    CUBELAB_API void DestroyWithoutPipeAll() { cubelab::sdk::queue::Close(pool_, false); }
    CUBELAB_API void Reset() { cubelab::sdk::queue::Reset(this); }

    template <TPosition FROM, TPosition TO, int32_t DEPTH, auto MASK>
    CUBELAB_API bool InitBuffer(TQueBind<FROM, TO, DEPTH, MASK>& queue, uint8_t count, uint32_t bytes)
    {
        cubelab::sdk::queue::AddBuffers(pool_, queue.queue_, count, bytes);
        return true;
    }

    /// Each buffer is a tuple of its address and its length. The TPipe does not count them as handed out.
    template <TPosition FROM, TPosition TO, int32_t DEPTH, auto MASK, class... Addresses, class... Lengths>
    CUBELAB_API bool InitBuffer(TQueBind<FROM, TO, DEPTH, MASK>& queue,
                                const Std::tuple<Addresses, Lengths>&... buffers)
    {
        cubelab::sdk::queue::AddBuffers(pool_, queue.queue_, sizeof...(buffers), 0);
        uint32_t index = 0;
        (cubelab::sdk::queue::PlaceBuffer(queue.queue_, index++, Std::get<0>(buffers), Std::get<1>(buffers)), ...);
        return true;
    }

    template <TPosition POSITION>
    CUBELAB_API bool InitBuffer(TBuf<POSITION>& buffer, uint32_t bytes)
    {
        const uint32_t rounded = cubelab::RoundUp(bytes, cubelab::BLOCK_BYTES);
        buffer.bytes_ =
            LocalTensor<uint8_t>(POSITION, cubelab::sdk::queue::Reserve(pool_, POSITION, rounded, true), rounded);
        return true;
    }

    template <class Part>
    CUBELAB_API bool InitBufPool(Part& part, uint32_t bytes)
    {
        const uint32_t rounded = cubelab::RoundUp(bytes, cubelab::BLOCK_BYTES);
        cubelab::sdk::sub_pool::Place(part.cubelabPool_,
                                      cubelab::sdk::queue::Reserve(pool_, Part::poolPos, rounded, false), rounded);
        return true;
    }

    /// The new pool lies on top of `other`.
    template <class Part, class Other>
    CUBELAB_API bool InitBufPool(Part& part, uint32_t bytes, Other& other)
    {
        static_assert(GetPhyType(Part::poolPos) == GetPhyType(Other::poolPos), "pools that share lie in one memory");
        cubelab::sdk::sub_pool::Share(part.cubelabPool_, other.cubelabPool_, bytes);
        return true;
    }

    template <TPosition POSITION>
    CUBELAB_API TBuffAddr GetAbsAddr(int32_t address, int32_t bytes) const
    {
        return GetAbsAddr<POSITION, uint8_t>(address, bytes).address_;
    }

    template <TPosition POSITION, class T>
    CUBELAB_API LocalTensor<T> GetAbsAddr(int32_t address, int32_t count) const
    {
        return LocalTensor<T>(POSITION, address, count);
    }

    // UB spills to a workspace and comes back, with the flags that order it against the vector unit and other copies.

    template <class T>
    CUBELAB_API void InitSpmBuffer(const GlobalTensor<T>& workspace, int32_t bytes)
    {
        pool_.spillBytes = bytes;
        pool_.spillAddress = workspace.Operand().address;
    }

    template <class T = void>
    CUBELAB_API void InitSpmBuffer(int32_t /*size*/)
    {
        static_assert(!std::is_void_v<T>, "dav-2201 and dav-3510 cannot spill to L1: give InitSpmBuffer a workspace");
    }

    template <class T>
    CUBELAB_API void WriteSpmBuffer(const LocalTensor<T>& from, const DataCopyParams& params, int32_t offset = 0)
    {
        namespace sdk = cubelab::sdk;
        Order<HardEvent::V_MTE3, HardEvent::MTE2_MTE3>();
        sdk::copy::Blocks("WriteSpmBuffer",
                          sdk::queue::SpillMemory("WriteSpmBuffer", pool_, sdk::DTYPE_OF<T>, offset, BytesOf(params)),
                          from.Operand(), params);
        Order<HardEvent::MTE3_MTE2, HardEvent::MTE3_V>();
    }

    template <class T>
    CUBELAB_API void ReadSpmBuffer(const LocalTensor<T>& to, const DataCopyParams& params, int32_t offset = 0)
    {
        namespace sdk = cubelab::sdk;
        Order<HardEvent::V_MTE2>();
        sdk::copy::Blocks("ReadSpmBuffer", to.Operand(),
                          sdk::queue::SpillMemory("ReadSpmBuffer", pool_, sdk::DTYPE_OF<T>, offset, BytesOf(params)),
                          params);
        Order<HardEvent::MTE2_V, HardEvent::MTE2_MTE3>();
    }

    template <class T>
    CUBELAB_API void WriteSpmBuffer(const LocalTensor<T>& from, int32_t count, int32_t offset = 0)
    {
        WriteSpmBuffer(from, BlocksOf(from, count), offset);
    }

    template <class T>
    CUBELAB_API void ReadSpmBuffer(const LocalTensor<T>& to, int32_t count, int32_t offset = 0)
    {
        ReadSpmBuffer(to, BlocksOf(to, count), offset);
    }

    CUBELAB_API MutexID AllocMutexID() { return AscendC::AllocMutexID(); }
    CUBELAB_API void ReleaseMutexID(MutexID id) { AscendC::ReleaseMutexID(id); }

    template <HardEvent EVENT>
    CUBELAB_API TEventID AllocEventID()
    {
        return cubelab::sdk::queue::FindEventId(pool_, EVENT, true);
    }

    template <HardEvent EVENT>
    CUBELAB_API void ReleaseEventID(TEventID id)
    {
        cubelab::sdk::queue::ReleaseEventId(pool_, EVENT, id);
    }

    CUBELAB_API TEventID FetchEventID(HardEvent event) { return cubelab::sdk::queue::FindEventId(pool_, event, false); }

    template <HardEvent EVENT>
    CUBELAB_API TEventID FetchEventID()
    {
        return FetchEventID(EVENT);
    }

    CUBELAB_API cubelab::sdk::Pool& Pool() { return pool_; }

private:
    template <HardEvent... EVENTS>
    CUBELAB_API void Order()
    {
        ((SetFlag<EVENTS>(FetchEventID(EVENTS)), WaitFlag<EVENTS>(FetchEventID(EVENTS))), ...);
    }

    CUBELAB_API static int64_t BytesOf(const DataCopyParams& params)
    {
        return cubelab::BLOCK_BYTES * params.blockCount * params.blockLen;
    }

    /// A count of 0 stands for the tensor's shape.
    template <class T>
    CUBELAB_API static DataCopyParams BlocksOf(const LocalTensor<T>& tensor, int32_t count)
    {
        const int64_t elements = count != 0 ? count : GetShapeSize(tensor.GetShapeInfo());
        return DataCopyParams(1, cubelab::sdk::ByteOffset<T>(elements) / cubelab::BLOCK_BYTES, 0, 0);
    }

    cubelab::sdk::Pool pool_;
};

}  // namespace AscendC

/// The core's latest TPipe.
CUBELAB_LOWERING AscendC::TPipe* GetTPipePtr();
