// Parts of a TPipe's memory that are handed out again and again, and the part that it has not handed out.
#pragma once

#include "sdk/ascendc/queue.h"

/// Makes a class a pool. Its constructor calls Init, and it has an InitBuffer of its own.
#define EXTERN_IMPL_BUFPOOL(Name, position, bufferLimit)                                              \
public:                                                                                               \
    static constexpr ::AscendC::TPosition poolPos = position;                                         \
    [[maybe_unused]] static constexpr bool isTbufPool = true;                                         \
    CUBELAB_API ~Name() { ::cubelab::sdk::sub_pool::Close(cubelabPool_); }                            \
    CUBELAB_API void Init() { ::cubelab::sdk::sub_pool::Open(cubelabPool_, bufferLimit); }            \
    CUBELAB_API void Reset() { ::cubelab::sdk::sub_pool::Reset(cubelabPool_); }                       \
    CUBELAB_API ::AscendC::TBufHandle GetBufHandle(uint8_t index)                                     \
    {                                                                                                 \
        return reinterpret_cast<::AscendC::TBufHandle>(&cubelabPool_.buffers[index]);                 \
    }                                                                                                 \
    CUBELAB_API uint32_t GetCurAddr() const { return cubelabPool_.next; }                             \
    CUBELAB_API void SetCurAddr(uint32_t cubelabAddress) { cubelabPool_.next = cubelabAddress; }      \
    CUBELAB_API uint8_t GetCurBufSize() const { return cubelabPool_.bufferCount; }                    \
    CUBELAB_API void SetCurBufSize(uint8_t cubelabCount) { cubelabPool_.bufferCount = cubelabCount; } \
    ::cubelab::sdk::SubPool cubelabPool_;                                                             \
                                                                                                      \
private:                                                                                              \
    static_assert(::AscendC::GetPhyType(position) == ::AscendC::Hardware::UB ||                       \
                      ::AscendC::GetPhyType(position) == ::AscendC::Hardware::L1 ||                   \
                      ::AscendC::GetPhyType(position) == ::AscendC::Hardware::L0C,                    \
                  "a pool lies in UB, L1 or L0C")

namespace AscendC {

template <TPosition POSITION, uint32_t BUFFERS>
class TBufPool {
public:
    CUBELAB_API TBufPool() { Init(); }

    template <TPosition FROM, TPosition TO, int32_t DEPTH, auto MASK>
    CUBELAB_API bool InitBuffer(TQueBind<FROM, TO, DEPTH, MASK>& queue, uint8_t count, uint32_t bytes)
    {
        ExpectMemory<cubelab::sdk::BufferEnd(FROM, TO)>();
        cubelab::sdk::sub_pool::AddBuffers(cubelabPool_, queue.queue_, count, bytes);
        return true;
    }

    template <TPosition PLACE>
    CUBELAB_API bool InitBuffer(TBuf<PLACE>& buffer, uint32_t bytes)
    {
        ExpectMemory<PLACE>();
        buffer.InitBufHandle(this, 0, nullptr, cubelab::sdk::sub_pool::Reserve("InitBuffer", cubelabPool_, 1, bytes),
                             bytes);
        return true;
    }

    template <class Part>
    CUBELAB_API bool InitBufPool(Part& part, uint32_t bytes)
    {
        cubelab::sdk::sub_pool::Place(part.cubelabPool_,
                                      cubelab::sdk::sub_pool::Reserve("InitBufPool", cubelabPool_, 0, bytes), bytes);
        return true;
    }

    template <class Part, class Other>
    CUBELAB_API bool InitBufPool(Part& part, uint32_t bytes, Other& other)
    {
        return GetTPipePtr()->InitBufPool(part, bytes, other);
    }

    EXTERN_IMPL_BUFPOOL(TBufPool, POSITION, BUFFERS);

    template <TPosition PLACE>
    CUBELAB_API static void ExpectMemory()
    {
        if constexpr (GetPhyType(PLACE) != GetPhyType(POSITION)) {
            cubelab::sdk::sub_pool::ReportMemory(cubelab::sdk::SpaceOf(POSITION), cubelab::sdk::SpaceOf(PLACE));
        }
    }
};

/// All the UB that the TPipe has left. It stays free, so a high-level call without a work buffer uses it too.
template <class T, TPosition POSITION>
CUBELAB_API bool PopStackBuffer(LocalTensor<T>& tensor)
{
    static_assert(GetPhyType(POSITION) == Hardware::UB, "PopStackBuffer takes a position in UB");
    const cubelab::Operand rest = cubelab::sdk::queue::Remainder();
    tensor.SetAddr(LocalTensor<uint8_t>(POSITION, rest.address, rest.tensorBytes).address_);
    return true;
}

}  // namespace AscendC
