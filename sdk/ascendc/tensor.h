// Tensors are addresses with a type. They own nothing, and copying one is free.
#pragma once

#include "model/numeric/integer.h"
#include "sdk/lower/scalar_access.h"
#include "sdk/types/shape_info.h"

namespace cubelab::sdk {

template <class T>
CUBELAB_API T LoadValue(const Operand& from, uint64_t index)
{
    T value;
    LoadScalar(from + ByteOffset<T>(index), &value, sizeof value);
    if constexpr (std::is_same_v<T, Int4>) {
        return value.bits >> (index % 2 * 4);
    }
    return value;
}

template <class T>
CUBELAB_API void StoreValue(const Operand& to, uint64_t index, T value)
{
    if constexpr (std::is_same_v<T, Int4>) {
        const int shift = index % 2 * 4;
        value.bits = (LoadValue<uint8_t>(to, index / 2) & (0xf0 >> shift)) | (value.bits << shift);
    }
    StoreScalar(to + ByteOffset<T>(index), &value, sizeof value);
}

}  // namespace cubelab::sdk

namespace AscendC {

enum class CacheMode { CACHE_MODE_DISABLE, CACHE_MODE_NORMAL, CACHE_MODE_LAST, CACHE_MODE_PERSISTENT = 4 };
enum class CacheRwMode { READ = 1, WRITE, RW };
using TTagType = int32_t;

template <class T>
class GlobalTensor {
public:
    using PrimType = T;

    CUBELAB_API void SetGlobalBuffer(const T* buffer, uint64_t count = 0)
    {
        address_ = const_cast<T*>(buffer);
        begin_ = Address();
        bytes_ = cubelab::sdk::ByteOffset<T>(count);
    }

    CUBELAB_API const T* GetPhyAddr() const { return GetPhyAddr(0); }
    CUBELAB_API T* GetPhyAddr(uint64_t index) const
    {
        return reinterpret_cast<T*>(Address() + cubelab::sdk::ByteOffset<T>(index));
    }

    CUBELAB_API uint64_t GetSize() const
    {
        return bytes_ == 0 ? 0 : (begin_ + bytes_ - Address()) * 8 / cubelab::sdk::BITS_OF<T>;
    }

    CUBELAB_API T GetValue(uint64_t index) const { return cubelab::sdk::LoadValue<T>(Operand(), index); }
    CUBELAB_API void SetValue(uint64_t index, T value) const { cubelab::sdk::StoreValue(Operand(), index, value); }
    CUBELAB_API T& operator()(uint64_t index) const { return *GetPhyAddr(index); }

    CUBELAB_API GlobalTensor operator[](uint64_t index) const
    {
        GlobalTensor part = *this;
        part.address_ = GetPhyAddr(index);
        return part;
    }

#if CUBELAB_3510_OR_HOST
    template <class U>
    CUBELAB_API GlobalTensor<U> ReinterpretCast() const
    {
        return __builtin_bit_cast(GlobalTensor<U>, *this);
    }
#endif

    /// A hint for the cache, which changes no value.
    template <CacheRwMode = CacheRwMode::RW>
    CUBELAB_API void SetL2CacheHint(CacheMode /*mode*/)
    {
    }

    CUBELAB_API cubelab::Operand Operand() const
    {
        return {Address(), begin_, bytes_, cubelab::Space::GM, cubelab::sdk::DTYPE_OF<T>};
    }

    T* address_ = nullptr;  // public programs assign it

private:
    CUBELAB_API int64_t Address() const { return reinterpret_cast<int64_t>(address_); }

    int64_t begin_ = 0;
    int64_t bytes_ = 0;
};

/// A LocalTensor without its type.
struct TBuffAddr {
    uint32_t dataLen = 0;  // in bytes
    uint32_t bufferAddr = cubelab::sdk::NO_ADDRESS;
    uint8_t logicPos = static_cast<uint8_t>(TPosition::MAX);
    int32_t tensorBegin = 0;  // of the tensor that this one was sliced from
};

template <class T>
class LocalTensor {
public:
    using PrimType = T;

    LocalTensor() = default;

    CUBELAB_API LocalTensor(TPosition position, uint64_t address, uint32_t count)
    {
        address_.logicPos = static_cast<uint8_t>(position);
        InitBuffer(cubelab::OnChipOffset(address), count);
    }

    /// Computes `a + b` and its like into this tensor.
    template <class Expression, class = typename Expression::Result>
    CUBELAB_API const LocalTensor& operator=(const Expression& expression) const
    {
        expression.StoreTo(*this);
        return *this;
    }

    CUBELAB_API void SetAddr(const TBuffAddr& address) { address_ = address; }
    CUBELAB_API void InitBuffer(uint32_t address, uint32_t count)
    {
        address_.bufferAddr = address_.tensorBegin = address;
        SetSize(count);
    }

    CUBELAB_API uint64_t GetPhyAddr(uint32_t index = 0) const
    {
        return cubelab::sdk::PhysicalAddress((*this)[index].Operand());
    }

    CUBELAB_API int32_t GetPosition() const { return address_.logicPos; }
    CUBELAB_API uint32_t GetLength() const { return address_.dataLen; }
    CUBELAB_API uint32_t GetSize() const { return int64_t{GetLength()} * 8 / cubelab::sdk::BITS_OF<T>; }
    CUBELAB_API void SetBufferLen(uint32_t bytes) { address_.dataLen = bytes; }
    CUBELAB_API void SetSize(uint32_t count) { SetBufferLen(cubelab::sdk::ByteOffset<T>(count)); }
    CUBELAB_API void SetUserTag(TTagType tag) { tag_ = tag; }
    CUBELAB_API TTagType GetUserTag() const { return tag_; }

    CUBELAB_API T GetValue(uint32_t index) const { return cubelab::sdk::LoadValue<T>(Operand(), index); }
    template <class S>
    CUBELAB_API void SetValue(uint32_t index, S value) const
    {
        cubelab::sdk::StoreValue(Operand(), index, static_cast<T>(value));
    }
    CUBELAB_API T& operator()(uint32_t index) const { return *reinterpret_cast<T*>(GetPhyAddr(index)); }

    /// Addresses are 32 bits, so a negative index goes backwards.
    CUBELAB_API LocalTensor operator[](uint32_t index) const
    {
        LocalTensor part = *this;
        const auto bytes = static_cast<uint32_t>(cubelab::sdk::ByteOffset<T>(static_cast<int32_t>(index)));
        part.address_.bufferAddr += bytes;
        part.address_.dataLen -= cubelab::sdk::IsUnset(Address()) ? 0 : bytes;
        return part;
    }

    template <class U>
    CUBELAB_API LocalTensor<U> ReinterpretCast() const
    {
        return __builtin_bit_cast(LocalTensor<U>, *this);
    }

    CUBELAB_API cubelab::Operand Operand() const
    {
        // A local tensor in GM is one that has no place on the chip.
        const cubelab::Space space = cubelab::sdk::SpaceOf(static_cast<TPosition>(address_.logicPos));
        const int64_t end = static_cast<int32_t>(address_.bufferAddr + address_.dataLen);
        return {space == cubelab::Space::GM ? Address() | cubelab::sdk::NO_ADDRESS : Address(), address_.tensorBegin,
                cubelab::sdk::IsUnset(Address()) ? 0 : end - address_.tensorBegin, space, cubelab::sdk::DTYPE_OF<T>};
    }

    TBuffAddr address_;  // public programs pass it to SetAddr

private:
    CUBELAB_API int32_t Address() const { return static_cast<int32_t>(address_.bufferAddr); }

    TTagType tag_ = 0;
};

template <Hardware MEMORY = Hardware::UB>
class LocalMemAllocator {
public:
    CUBELAB_API uint32_t GetCurAddr() const { return next_; }

    template <TPosition POSITION, class T>
    CUBELAB_API LocalTensor<T> Alloc(uint32_t count)
    {
        static_assert(GetPhyType(POSITION) == MEMORY, "this position is not in the allocator's memory");
        const LocalTensor<T> tensor(POSITION, next_, count);
        next_ += cubelab::RoundUp(tensor.GetLength(), cubelab::BLOCK_BYTES);
        return tensor;
    }

    template <TPosition POSITION, class T, uint32_t COUNT>
    CUBELAB_API LocalTensor<T> Alloc()
    {
        return Alloc<POSITION, T>(COUNT);
    }

    template <class T>
    CUBELAB_API LocalTensor<T> Alloc(uint32_t count)
    {
        return Alloc<cubelab::sdk::PositionIn(MEMORY), T>(count);
    }

    template <class T, uint32_t COUNT>
    CUBELAB_API LocalTensor<T> Alloc()
    {
        return Alloc<T>(COUNT);
    }

private:
    uint32_t next_ = 0;
};

}  // namespace AscendC
