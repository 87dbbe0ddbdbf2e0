// Loads and stores between UB and registers. DataCopy is the older name of all the aligned ones.
#pragma once

#include "sdk/ascendc/reg/tensor.h"

namespace cubelab::sdk::vector::reg {

template <class T>
CUBELAB_API T* Plus(T* address, int64_t bytes)
{
    return reinterpret_cast<T*>(reinterpret_cast<uintptr_t>(address) + bytes);
}

/// The address of an access that either moves the pointer on afterwards, or is offset from it.
template <AscendC::Reg::PostLiteral MODE, class T>
CUBELAB_API T* Advance(T*& address, int64_t bytes)
{
    T* before = address;
    if constexpr (MODE == AscendC::Reg::PostLiteral::POST_MODE_UPDATE) {
        address = Plus(before, bytes);
        return before;
    }
    return Plus(before, bytes);
}

}  // namespace cubelab::sdk::vector::reg

// clang-format off
#define CUBELAB_REG(...) { namespace reg = cubelab::sdk::vector::reg; __VA_ARGS__; }
#define CUBELAB_ADVANCE(elements) reg::Advance<MODE>(at, (elements) * static_cast<int64_t>(sizeof(T)))

#define CUBELAB_LOADS(Name)                                                                                            \
    template <class T, LoadDist DIST = LoadDist::DIST_NORM, class U>                                                   \
    CUBELAB_API void Name(RegTensor<U>& dst, const T* at, AddrReg offset = {})                                         \
    CUBELAB_REG(reg::Load(#Name, reg::Plus(at, offset.bytes), DIST, dst))                                              \
    template <class T, PostLiteral MODE, LoadDist DIST = LoadDist::DIST_NORM, class U>                                 \
    CUBELAB_API void Name(RegTensor<U>& dst, T*& at, int32_t stride)                                                   \
    CUBELAB_REG(reg::Load(#Name, CUBELAB_ADVANCE(stride), DIST, dst))                                                  \
    template <class T, LoadDist DIST, class U>                                                                         \
    CUBELAB_API void Name(RegTensor<U>& even, RegTensor<U>& odd, const T* at, AddrReg offset = {})                     \
    CUBELAB_REG(reg::Load(#Name, reg::Plus(at, offset.bytes), DIST, even, &odd))                                       \
    template <class T, PostLiteral MODE, LoadDist DIST, class U>                                                       \
    CUBELAB_API void Name(RegTensor<U>& even, RegTensor<U>& odd, T*& at, int32_t stride)                               \
    CUBELAB_REG(reg::Load(#Name, CUBELAB_ADVANCE(stride), DIST, even, &odd))                                           \
    template <class T, DataCopyMode, class U>                                                                          \
    CUBELAB_API void Name(RegTensor<U>& dst, const T* at, uint32_t blockStride, const MaskReg& mask)                   \
    CUBELAB_REG(reg::LoadBlocks(#Name, at, blockStride, mask, dst))                                                    \
    template <class T, DataCopyMode, PostLiteral MODE, class U>                                                        \
    CUBELAB_API void Name(RegTensor<U>& dst, T*& at, uint32_t blockStride, int32_t blocks, const MaskReg& mask)        \
    CUBELAB_REG(reg::LoadBlocks(#Name, reg::Advance<MODE>(at, blocks * cubelab::BLOCK_BYTES), blockStride, mask, dst)) \
    template <class T, MaskDist DIST = MaskDist::DIST_NORM>                                                            \
    CUBELAB_API void Name(MaskReg& dst, const T* at, AddrReg offset = {})                                              \
    CUBELAB_REG(reg::LoadMask(#Name, reg::Plus(at, offset.bytes), DIST, dst))                                          \
    template <class T, PostLiteral MODE, MaskDist DIST = MaskDist::DIST_NORM>                                          \
    CUBELAB_API void Name(MaskReg& dst, T*& at, int32_t bytes)                                                         \
    CUBELAB_REG(reg::LoadMask(#Name, reg::Advance<MODE>(at, bytes), DIST, dst))

#define CUBELAB_STORES(Name)                                                                                           \
    template <class T, StoreDist DIST = StoreDist::DIST_NORM, class U>                                                 \
    CUBELAB_API void Name(T* at, const RegTensor<U>& src, const MaskReg& mask)                                         \
    CUBELAB_REG(reg::Store(#Name, at, DIST, sizeof(T), mask, src))                                                     \
    template <class T, StoreDist DIST = StoreDist::DIST_NORM, class U>                                                 \
    CUBELAB_API void Name(T* at, const RegTensor<U>& src, AddrReg offset, const MaskReg& mask)                         \
    CUBELAB_REG(reg::Store(#Name, reg::Plus(at, offset.bytes), DIST, sizeof(T), mask, src))                            \
    template <class T, PostLiteral MODE, StoreDist DIST = StoreDist::DIST_NORM, class U>                               \
    CUBELAB_API void Name(T*& at, const RegTensor<U>& src, int32_t stride, const MaskReg& mask)                        \
    CUBELAB_REG(reg::Store(#Name, CUBELAB_ADVANCE(stride), DIST, sizeof(T), mask, src))                                \
    template <class T, StoreDist DIST, class U>                                                                        \
    CUBELAB_API void Name(T* at, const RegTensor<U>& even, const RegTensor<U>& odd, const MaskReg& mask)               \
    CUBELAB_REG(reg::Store(#Name, at, DIST, sizeof(T), mask, even, &odd))                                              \
    template <class T, StoreDist DIST, class U>                                                                        \
    CUBELAB_API void Name(T* at, const RegTensor<U>& even, const RegTensor<U>& odd, AddrReg offset,                    \
                          const MaskReg& mask)                                                                         \
    CUBELAB_REG(reg::Store(#Name, reg::Plus(at, offset.bytes), DIST, sizeof(T), mask, even, &odd))                     \
    template <class T, DataCopyMode, class U>                                                                          \
    CUBELAB_API void Name(T* at, const RegTensor<U>& src, uint32_t blockStride, const MaskReg& mask)                   \
    CUBELAB_REG(reg::StoreBlocks(#Name, at, blockStride, sizeof(T), mask, src))                                        \
    template <class T, DataCopyMode, PostLiteral MODE, class U>                                                        \
    CUBELAB_API void Name(T*& at, const RegTensor<U>& src, uint32_t blockStride, int32_t blocks, const MaskReg& mask)  \
    CUBELAB_REG(reg::StoreBlocks(#Name, reg::Advance<MODE>(at, blocks * cubelab::BLOCK_BYTES), blockStride, sizeof(T), \
                                 mask, src))                                                                           \
    template <class T, MaskDist DIST = MaskDist::DIST_NORM>                                                            \
    CUBELAB_API void Name(T* at, const MaskReg& src, AddrReg offset = {})                                              \
    CUBELAB_REG(reg::StoreMask(#Name, reg::Plus(at, offset.bytes), DIST == MaskDist::DIST_PACK ? 2 : 1, src))          \
    template <class T, PostLiteral MODE, MaskDist DIST = MaskDist::DIST_NORM>                                          \
    CUBELAB_API void Name(T*& at, const MaskReg& src, int32_t bytes)                                                   \
    CUBELAB_REG(reg::StoreMask(#Name, reg::Advance<MODE>(at, bytes), DIST == MaskDist::DIST_PACK ? 2 : 1, src))

#define CUBELAB_UNALIGNED(LoadName, StoreName)                                                                         \
    template <class T>                                                                                                 \
    CUBELAB_API void LoadName##Pre(UnalignReg& /*carry*/, const T* /*at*/, AddrReg /*offset*/ = {}) {}                 \
    template <class T, class U>                                                                                        \
    CUBELAB_API void LoadName(RegTensor<U>& dst, UnalignReg& /*carry*/, const T* at)                                   \
    CUBELAB_REG(reg::LoadUnaligned(#LoadName, at, sizeof(T), dst))                                                     \
    template <class T, class U>                                                                                        \
    CUBELAB_API void LoadName(RegTensor<U>& dst, UnalignReg& /*carry*/, const T* at, AddrReg offset,                   \
                              uint32_t /*unused*/)                                                                     \
    CUBELAB_REG(reg::LoadUnaligned(#LoadName, reg::Plus(at, offset.bytes), sizeof(T), dst))                            \
    template <class T, PostLiteral MODE = PostLiteral::POST_MODE_UPDATE, class U>                                      \
    CUBELAB_API void LoadName(RegTensor<U>& dst, UnalignReg& /*carry*/, T*& at, uint32_t stride)                       \
    CUBELAB_REG(reg::LoadUnaligned(#LoadName, CUBELAB_ADVANCE(stride), sizeof(T), dst))                                \
    template <class T, PostLiteral MODE = PostLiteral::POST_MODE_UPDATE, class U>                                      \
    CUBELAB_API void StoreName(T*& at, const RegTensor<U>& src, UnalignReg& /*carry*/, uint32_t count)                 \
    CUBELAB_REG(reg::StoreUnaligned(#StoreName, CUBELAB_ADVANCE(count), sizeof(T), count, src))                        \
    template <class T>                                                                                                 \
    CUBELAB_API void StoreName(T*& at, const MaskReg& src, UnalignReg& /*carry*/)                                      \
    CUBELAB_REG(static_assert(sizeof(T) == 2 || sizeof(T) == 4, "the mask is of 16-bit or 32-bit elements");           \
                reg::StoreMask(#StoreName, at, sizeof(T), src);                                                        \
                at = reg::Plus(at, cubelab::BLOCK_BYTES / sizeof(T)))                                                  \
    template <class T, PostLiteral MODE = PostLiteral::POST_MODE_UPDATE>                                               \
    CUBELAB_API void StoreName##Post(T*& at, UnalignReg& /*carry*/, int32_t stride)                                    \
    CUBELAB_REG(CUBELAB_ADVANCE(stride))

// An index counts elements. A byte has a lane of 16 bits to itself.
#define CUBELAB_INDEXED(GatherName, ScatterName)                                                                       \
    template <class = DefaultType, class T, class = DefaultType, class U, class Index>                                 \
    CUBELAB_API void GatherName(RegTensor<U>& dst, const T* table, const RegTensor<Index>& index, const MaskReg& mask) \
    CUBELAB_REG(reg::GatherOrScatter(#GatherName, dst, table, sizeof(T), index, mask, false))                          \
    template <class T, class = DefaultType, class U, class Index>                                                      \
    CUBELAB_API void ScatterName(T* table, const RegTensor<U>& src, const RegTensor<Index>& index, const MaskReg& mask) \
    CUBELAB_REG(reg::GatherOrScatter(#ScatterName, src, table, sizeof(T), index, mask, true))

namespace AscendC::Reg {

CUBELAB_INDEXED(Gather, Scatter)
CUBELAB_INDEXED(DataCopyGather, DataCopyScatter)
CUBELAB_LOADS(LoadAlign)
CUBELAB_LOADS(DataCopy)
CUBELAB_STORES(StoreAlign)
CUBELAB_STORES(DataCopy)
CUBELAB_UNALIGNED(LoadUnAlign, StoreUnAlign)
CUBELAB_UNALIGNED(DataCopyUnAlign, DataCopyUnAlign)
// clang-format on

template <class T, class U>
CUBELAB_API void Load(RegTensor<U>& dst, const T* at)
{
    cubelab::sdk::vector::reg::LoadUnaligned("Load", at, sizeof(T), dst);
}

template <class T, class U>
CUBELAB_API void Store(T* at, const RegTensor<U>& src, uint32_t count = VECTOR_REG_WIDTH / sizeof(T))
{
    cubelab::sdk::vector::reg::StoreUnaligned("Store", at, sizeof(T), count, src);
}

/// The sum of the products of up to four pairs of an index and a stride in elements.
template <class T, class... Outer>
CUBELAB_API AddrReg CreateAddrReg(uint16_t index, uint32_t stride, Outer... rest)
{
    static_assert(sizeof...(rest) <= 6, "an address register follows at most four loops");
    AddrReg offset = {static_cast<int32_t>(index * stride) * static_cast<int64_t>(sizeof(T))};
    if constexpr (sizeof...(rest) > 0) {
        offset.bytes += CreateAddrReg<T>(rest...).bytes;
    }
    return offset;
}

/// The steps of a function run in program order here, so there is nothing to wait for.
template <MemType FROM, MemType TO>
CUBELAB_API void LocalMemBar()
{
}

}  // namespace AscendC::Reg

// The intrinsic under StoreUnAlignPost, which public kernels call directly.
inline constexpr auto POST_UPDATE = AscendC::Reg::PostLiteral::POST_MODE_UPDATE;

template <class T>
CUBELAB_API void vstas(AscendC::Reg::UnalignReg& carry, T*& at, int32_t stride, AscendC::Reg::PostLiteral /*updates*/)
{
    AscendC::Reg::StoreUnAlignPost(at, carry, stride);
}

#undef CUBELAB_REG
#undef CUBELAB_ADVANCE
#undef CUBELAB_LOADS
#undef CUBELAB_STORES
#undef CUBELAB_UNALIGNED
#undef CUBELAB_INDEXED
