// Tensors are addresses with a type. They own nothing, and copying one is free.
#pragma once

#include "model/numeric/integer.h"
#include "sdk/lower/scalar_access.h"
#include "sdk/types/shape_info.h"
#include "sdk/types/tensor_trait.h"

namespace cubelab::sdk {

/// A tensor carries only the number of its shape, so that it stays small. 0 is the empty shape.
CUBELAB_LOWERING uint32_t KeepShape(const AscendC::ShapeInfo& shape);
CUBELAB_LOWERING AscendC::ShapeInfo KeptShape(uint32_t number);

/// The record of the buffer that a tensor lies in, or null if it is no queue's.
CUBELAB_LOWERING uint8_t* HandleOf(const Operand& tensor);

/// What a tensor's operator() gives, the compiler orders like GetValue and SetValue. A raw pointer it does not.
CUBELAB_LOWERING void NoteElement(const void* address);

/// Allocators of one memory would hand out the same bytes.
CUBELAB_LOWERING void OpenAllocator(const void* allocator, Space space);
CUBELAB_LOWERING void CloseAllocator(const void* allocator);

template <class T>
CUBELAB_API T& ElementAt(T* address)
{
    NoteElement(address);
    return *address;
}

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
using TBufHandle = uint8_t*;

template <class T>
class GlobalTensor : public cubelab::sdk::TraitHolder<T> {
public:
    using PrimType = PrimT<T>;

    CUBELAB_API void SetGlobalBuffer(const PrimType* buffer, uint64_t count = 0)
    {
        address_ = const_cast<PrimType*>(buffer);
        begin_ = Address();
        bytes_ = cubelab::sdk::ByteOffset<T>(count);
    }

    CUBELAB_API const PrimType* GetPhyAddr() const { return GetPhyAddr(0); }
    CUBELAB_API PrimType* GetPhyAddr(uint64_t index) const
    {
        return reinterpret_cast<PrimType*>(Address() + cubelab::sdk::ByteOffset<T>(index));
    }

    /// As on the card, a slice has the size of the whole.
    CUBELAB_API uint64_t GetSize() const { return bytes_ * 8 / cubelab::sdk::BITS_OF<T>; }

    CUBELAB_API PrimType GetValue(uint64_t index) const { return cubelab::sdk::LoadValue<PrimType>(Operand(), index); }
    CUBELAB_API void SetValue(uint64_t index, PrimType value) const
    {
        cubelab::sdk::StoreValue(Operand(), index, value);
    }
    CUBELAB_API PrimType& operator()(uint64_t index) const { return cubelab::sdk::ElementAt(GetPhyAddr(index)); }

    CUBELAB_API GlobalTensor operator[](uint64_t index) const
    {
        GlobalTensor part = *this;
        part.address_ = GetPhyAddr(index);
        return part;
    }

    CUBELAB_API void SetAddr(uint64_t index) { address_ = GetPhyAddr(index); }

    CUBELAB_API void SetShapeInfo(const ShapeInfo& shape) { shape_ = cubelab::sdk::KeepShape(shape); }
    CUBELAB_API ShapeInfo GetShapeInfo() const { return cubelab::sdk::KeptShape(shape_); }

#if CUBELAB_3510_OR_HOST
    template <class U>
    CUBELAB_API GlobalTensor<U> ReinterpretCast() const
    {
        GlobalTensor<U> other;
        other.address_ = reinterpret_cast<PrimT<U>*>(address_);
        other.begin_ = begin_;
        other.bytes_ = bytes_;
        other.shape_ = shape_;
        return other;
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

    PrimType* address_ = nullptr;  // public programs assign it

private:
    template <class>
    friend class GlobalTensor;

    CUBELAB_API int64_t Address() const { return reinterpret_cast<int64_t>(address_); }

    int64_t begin_ = 0;
    int64_t bytes_ = 0;
    uint32_t shape_ = 0;
};

/// A LocalTensor without its type.
struct TBuffAddr {
    uint32_t dataLen = 0;  // in bytes
    uint32_t bufferAddr = cubelab::sdk::NO_ADDRESS;
    uint8_t logicPos = static_cast<uint8_t>(TPosition::MAX);
    uint16_t formerEnd = 0;   // in blocks: where it ended before SetSize
    int32_t tensorBegin = 0;  // of the tensor that this one was sliced from

#if CUBELAB_HAS_PROPERTIES
    // The model finds a buffer by its address. Programs that copy a tensor field by field may leave out its length,
    // and then only its memory bounds it.
    __declspec(property(get = CubelabHandle, put = CubelabAdopt)) TBufHandle bufferHandle;
    CUBELAB_API TBufHandle CubelabHandle() const
    {
        return cubelab::sdk::HandleOf({0, tensorBegin, 0, cubelab::sdk::SpaceOf(static_cast<TPosition>(logicPos))});
    }
    CUBELAB_API void CubelabAdopt(TBufHandle /*handle*/) { dataLen = dataLen != 0 ? dataLen : 1 << 24; }
#endif
};

template <class T>
class LocalTensor : public cubelab::sdk::TraitHolder<T> {
public:
    using PrimType = PrimT<T>;

    LocalTensor() = default;

    CUBELAB_API LocalTensor(TPosition position, uint64_t address, uint32_t count)
    {
        address_.logicPos = static_cast<uint8_t>(position);
        InitBuffer(cubelab::OnChipOffset(address), count);
    }

    // A tensor of a TensorTrait has its position from that, and its size from a layout.

    template <class Trait = T, std::enable_if_t<is_tensorTrait_v<Trait>, int> = 0>
    CUBELAB_API LocalTensor(uint64_t address) : LocalTensor(Trait::tPos, address, Trait::LiteLayoutType::size)
    {
    }

    template <class Extents, class Steps>
    CUBELAB_API LocalTensor(uint64_t address, const Layout<Extents, Steps>& layout)
        : LocalTensor(T::tPos, address, layout.GetSize())
    {
        if constexpr (std::is_same_v<typename T::LiteLayoutType, Layout<Extents, Steps>>) {
            this->SetTensorTrait(layout);
        }
    }

    /// Computes `a + b` and its like into this tensor.
    template <class Expression, class = typename Expression::Result>
    CUBELAB_API const LocalTensor& operator=(const Expression& expression) const
    {
        expression.StoreTo(*this);
        return *this;
    }

    CUBELAB_API void SetAddr(const TBuffAddr& address) { address_ = address; }
    /// The new tensor is as long as `from`.
    template <class U>
    CUBELAB_API void SetAddrWithOffset(const LocalTensor<U>& from, uint32_t index)
    {
        address_ = from.address_;
        address_.bufferAddr += cubelab::sdk::ByteOffset<U>(index);
    }
    CUBELAB_API void InitBuffer(uint32_t address, uint32_t count)
    {
        address_.bufferAddr = address_.tensorBegin = address;
        address_.dataLen = cubelab::sdk::ByteOffset<T>(count);
        address_.formerEnd = 0;
    }

    CUBELAB_API uint64_t GetPhyAddr(uint32_t index = 0) const
    {
        return cubelab::sdk::PhysicalAddress((*this)[index].Operand());
    }

    CUBELAB_API int32_t GetPosition() const { return address_.logicPos; }
    CUBELAB_API uint32_t GetLength() const { return address_.dataLen; }
    CUBELAB_API uint32_t GetSize() const { return int64_t{GetLength()} * 8 / cubelab::sdk::BITS_OF<T>; }
    /// A smaller size sets the count of a high-level call. The bytes past it are still this tensor's own.
    CUBELAB_API void SetBufferLen(uint32_t bytes)
    {
        if (address_.formerEnd == 0 && address_.dataLen != 0) {
            address_.formerEnd = End() / cubelab::BLOCK_BYTES;
        }
        address_.dataLen = bytes;
    }
    CUBELAB_API void SetSize(uint32_t count) { SetBufferLen(cubelab::sdk::ByteOffset<T>(count)); }
    CUBELAB_API void SetUserTag(TTagType tag) { tag_ = tag; }
    CUBELAB_API TTagType GetUserTag() const { return tag_; }
    CUBELAB_API TBufHandle GetBufferHandle() const { return cubelab::sdk::HandleOf(Operand()); }
    CUBELAB_API void SetShapeInfo(const ShapeInfo& shape) { shape_ = cubelab::sdk::KeepShape(shape); }
    CUBELAB_API ShapeInfo GetShapeInfo() const { return cubelab::sdk::KeptShape(shape_); }

    CUBELAB_API PrimType GetValue(uint32_t index) const { return cubelab::sdk::LoadValue<PrimType>(Operand(), index); }
    template <class S>
    CUBELAB_API void SetValue(uint32_t index, S value) const
    {
        cubelab::sdk::StoreValue(Operand(), index, static_cast<PrimType>(value));
    }
    CUBELAB_API PrimType& operator()(uint32_t index) const
    {
        return cubelab::sdk::ElementAt(reinterpret_cast<PrimType*>(GetPhyAddr(index)));
    }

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
        if constexpr (is_tensorTrait_v<T> || is_tensorTrait_v<U>) {
            LocalTensor<U> other;
            other.address_ = address_;
            other.tag_ = tag_;
            if constexpr (is_tensorTrait_v<T> && is_tensorTrait_v<U>) {
                other.SetTensorTrait(this->GetLayout());
            }
            return other;
        } else {
            return __builtin_bit_cast(LocalTensor<U>, *this);
        }
    }

    CUBELAB_API cubelab::Operand Operand() const
    {
        // A local tensor in GM is one that has no place on the chip.
        const cubelab::Space space = cubelab::sdk::SpaceOf(static_cast<TPosition>(address_.logicPos));
        return {space == cubelab::Space::GM ? Address() | cubelab::sdk::NO_ADDRESS : Address(), address_.tensorBegin,
                cubelab::sdk::IsUnset(Address()) ? 0 : End() - address_.tensorBegin, space, cubelab::sdk::DTYPE_OF<T>};
    }

    TBuffAddr address_;  // public programs pass it to SetAddr

private:
    template <class>
    friend class LocalTensor;

    CUBELAB_API int32_t Address() const { return static_cast<int32_t>(address_.bufferAddr); }
    CUBELAB_API int64_t End() const
    {
        const int64_t end = static_cast<int32_t>(address_.bufferAddr + address_.dataLen);
        const int64_t former = int64_t{address_.formerEnd} * cubelab::BLOCK_BYTES;
        return end > former ? end : former;
    }

    TTagType tag_ = 0;
    uint32_t shape_ = 0;
};

template <Hardware MEMORY = Hardware::UB>
class LocalMemAllocator {
public:
    CUBELAB_API LocalMemAllocator()
    {
        cubelab::sdk::OpenAllocator(this, cubelab::sdk::SpaceOf(cubelab::sdk::PositionIn(MEMORY)));
    }
    CUBELAB_API ~LocalMemAllocator() { cubelab::sdk::CloseAllocator(this); }
    LocalMemAllocator(const LocalMemAllocator&) = default;
    LocalMemAllocator& operator=(const LocalMemAllocator&) = default;

    CUBELAB_API uint32_t GetCurAddr() const { return next_; }

    template <TPosition POSITION, class T>
    CUBELAB_API LocalTensor<T> Alloc(uint32_t count)
    {
        return Take<POSITION>(LocalTensor<T>(POSITION, next_, count));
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

    template <class Trait>
    CUBELAB_API LocalTensor<Trait> Alloc()
    {
        return Take<Trait::tPos>(LocalTensor<Trait>(next_));
    }

    template <class Trait, class Extents, class Steps>
    CUBELAB_API LocalTensor<Trait> Alloc(const Layout<Extents, Steps>& layout)
    {
        return Take<Trait::tPos>(LocalTensor<Trait>(next_, layout));
    }

private:
    template <TPosition POSITION, class T>
    CUBELAB_API LocalTensor<T> Take(const LocalTensor<T>& tensor)
    {
        static_assert(GetPhyType(POSITION) == MEMORY, "this position is not in the allocator's memory");
        next_ += cubelab::RoundUp(tensor.GetLength(), cubelab::BLOCK_BYTES);
        return tensor;
    }

    uint32_t next_ = 0;
};

}  // namespace AscendC
