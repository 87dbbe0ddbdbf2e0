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

/// An unaligned store takes the elements that lie before those of its loop's next round (assumed).
template <class T>
CUBELAB_API int64_t CountOf(AscendC::Reg::AddrReg offset)
{
    return (offset.strideBytes < REGISTER_BYTES ? offset.strideBytes : REGISTER_BYTES) /
           static_cast<int64_t>(sizeof(T));
}

}  // namespace cubelab::sdk::vector::reg

// clang-format off
#define CUBELAB_REG(...) { namespace reg = cubelab::sdk::vector::reg; __VA_ARGS__; }
#define CUBELAB_ADVANCE(elements) reg::Advance<MODE>(at, (elements) * static_cast<int64_t>(sizeof(T)))

#define CUBELAB_LOADS(Name)                                                                                            \
    template <class T, LoadDist DIST = LoadDist::DIST_NORM, class U>                                                   \
    CUBELAB_API void Name(U& dst, const T* at, AddrReg offset = {})                                                    \
    CUBELAB_REG(reg::Load(#Name, reg::Plus(at, offset.bytes), DIST, dst))                                              \
    template <class T, PostLiteral MODE, LoadDist DIST = LoadDist::DIST_NORM, class U>                                 \
    CUBELAB_API void Name(U& dst, T*& at, int32_t stride)                                                              \
    CUBELAB_REG(reg::Load(#Name, CUBELAB_ADVANCE(stride), DIST, dst))                                                  \
    template <class T, LoadDist DIST, class U>                                                                         \
    CUBELAB_API void Name(U& even, U& odd, const T* at, AddrReg offset = {})                                           \
    CUBELAB_REG(reg::Load(#Name, reg::Plus(at, offset.bytes), DIST, even, odd.reg))                                    \
    template <class T, PostLiteral MODE, LoadDist DIST, class U>                                                       \
    CUBELAB_API void Name(U& even, U& odd, T*& at, int32_t stride)                                                     \
    CUBELAB_REG(reg::Load(#Name, CUBELAB_ADVANCE(stride), DIST, even, odd.reg))                                        \
    template <class T, DataCopyMode, class U>                                                                          \
    CUBELAB_API void Name(U& dst, const T* at, uint32_t blockStride, const MaskReg& mask)                              \
    CUBELAB_REG(reg::LoadBlocks(#Name, at, blockStride, mask, dst))                                                    \
    template <class T, DataCopyMode, PostLiteral MODE, class U>                                                        \
    CUBELAB_API void Name(U& dst, T*& at, uint32_t blockStride, int32_t blocks, const MaskReg& mask)                   \
    CUBELAB_REG(reg::LoadBlocks(#Name, reg::Advance<MODE>(at, blocks * cubelab::BLOCK_BYTES), blockStride, mask, dst)) \
    template <class T, MaskDist DIST = MaskDist::DIST_NORM>                                                            \
    CUBELAB_API void Name(MaskReg& dst, const T* at, AddrReg offset = {})                                              \
    CUBELAB_REG(reg::LoadMask(#Name, reg::Plus(at, offset.bytes), DIST, dst))                                          \
    template <class T, PostLiteral MODE, MaskDist DIST = MaskDist::DIST_NORM>                                          \
    CUBELAB_API void Name(MaskReg& dst, T*& at, int32_t bytes)                                                         \
    CUBELAB_REG(reg::LoadMask(#Name, reg::Advance<MODE>(at, bytes), DIST, dst))

#define CUBELAB_STORES(Name)                                                                                           \
    template <class T, StoreDist DIST = StoreDist::DIST_NORM, class U>                                                 \
    CUBELAB_API void Name(T* at, const U& src, const MaskReg& mask)                                                    \
    CUBELAB_REG(reg::Store(#Name, at, DIST, sizeof(T), mask, src))                                                     \
    template <class T, StoreDist DIST = StoreDist::DIST_NORM, class U>                                                 \
    CUBELAB_API void Name(T* at, const U& src, AddrReg offset, const MaskReg& mask)                                    \
    CUBELAB_REG(reg::Store(#Name, reg::Plus(at, offset.bytes), DIST, sizeof(T), mask, src))                            \
    template <class T, PostLiteral MODE, StoreDist DIST = StoreDist::DIST_NORM, class U>                               \
    CUBELAB_API void Name(T*& at, const U& src, int32_t stride, const MaskReg& mask)                                   \
    CUBELAB_REG(reg::Store(#Name, CUBELAB_ADVANCE(stride), DIST, sizeof(T), mask, src))                                \
    template <class T, StoreDist DIST, class U>                                                                        \
    CUBELAB_API void Name(T* at, const U& even, const U& odd, const MaskReg& mask)                                     \
    CUBELAB_REG(reg::Store(#Name, at, DIST, sizeof(T), mask, even, odd.reg))                                           \
    template <class T, StoreDist DIST, class U>                                                                        \
    CUBELAB_API void Name(T* at, const U& even, const U& odd, AddrReg offset,                                          \
                          const MaskReg& mask)                                                                         \
    CUBELAB_REG(reg::Store(#Name, reg::Plus(at, offset.bytes), DIST, sizeof(T), mask, even, odd.reg))                  \
    template <class T, DataCopyMode, class U>                                                                          \
    CUBELAB_API void Name(T* at, const U& src, uint32_t blockStride, const MaskReg& mask)                              \
    CUBELAB_REG(reg::StoreBlocks(#Name, at, blockStride, sizeof(T), mask, src))                                        \
    template <class T, DataCopyMode, PostLiteral MODE, class U>                                                        \
    CUBELAB_API void Name(T*& at, const U& src, uint32_t blockStride, int32_t blocks, const MaskReg& mask)             \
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
    CUBELAB_API void LoadName##Pre(UnalignReg& odd, const T* at, AddrReg offset = {})                                  \
    CUBELAB_REG(odd.Prime(reg::Plus(at, offset.bytes)))                                                                \
    template <class T, class U>                                                                                        \
    CUBELAB_API void LoadName(U& dst, UnalignReg& odd, const T* at)                                                    \
    CUBELAB_REG(reg::LoadUnaligned(#LoadName, at, sizeof(T), dst, &odd))                                               \
    template <class T, class U>                                                                                        \
    CUBELAB_API void LoadName(U& dst, UnalignReg& odd, const T* at, AddrReg offset, uint32_t /*unused*/)               \
    CUBELAB_REG(reg::LoadUnaligned(#LoadName, reg::Plus(at, offset.bytes), sizeof(T), dst, &odd);                      \
                odd.nextPointer = reg::OddBytes::ANYWHERE)                                                             \
    template <class T, PostLiteral MODE = PostLiteral::POST_MODE_UPDATE, class U>                                      \
    CUBELAB_API void LoadName(U& dst, UnalignReg& odd, T*& at, uint32_t stride)                                        \
    CUBELAB_REG(static_assert(MODE == PostLiteral::POST_MODE_UPDATE, #LoadName " always moves its pointer on");        \
                reg::LoadUnaligned(#LoadName, CUBELAB_ADVANCE(stride), sizeof(T), dst, &odd);                          \
                odd.nextPointer = reg::OddBytes::OffsetOf(at))                                                         \
    template <class T, PostLiteral MODE = PostLiteral::POST_MODE_UPDATE, class U>                                      \
    CUBELAB_API void StoreName(T*& at, const U& src, UnalignReg& odd, uint32_t count)                                  \
    CUBELAB_REG(reg::StoreUnaligned(#StoreName, CUBELAB_ADVANCE(count), sizeof(T), count, src, &odd))                  \
    template <class T, PostLiteral = PostLiteral::POST_MODE_UPDATE, class U>                                           \
    CUBELAB_API void StoreName(T* at, const U& src, UnalignReg& odd, AddrReg offset)                                   \
    CUBELAB_REG(reg::StoreUnaligned(#StoreName, reg::Plus(at, offset.bytes), sizeof(T), reg::CountOf<T>(offset), src,  \
                                    &odd))                                                                             \
    template <class T, PostLiteral MODE = PostLiteral::POST_MODE_UPDATE, class U, class = typename U::ActualT>         \
    CUBELAB_API void StoreName(T* base, const U& src, UnalignReg& odd)                                                 \
    CUBELAB_REG(reg::StoreSqueezed(#StoreName, base, src, MODE == PostLiteral::POST_MODE_UPDATE, odd))                 \
    template <class T>                                                                                                 \
    CUBELAB_API void StoreName(T*& at, const MaskReg& src, UnalignReg& odd)                                            \
    CUBELAB_REG(static_assert(sizeof(T) == 2 || sizeof(T) == 4, "the mask is of 16-bit or 32-bit elements");           \
                reg::StoreMask(#StoreName, at, sizeof(T), src, &odd);                                                  \
                at = reg::Plus(at, cubelab::BLOCK_BYTES / sizeof(T)))                                                  \
    template <class T, PostLiteral MODE = PostLiteral::POST_MODE_UPDATE>                                               \
    CUBELAB_API void StoreName##Post(T*& at, UnalignReg& odd, int32_t stride)                                          \
    CUBELAB_REG(const T* before = at;                                                                                  \
                CUBELAB_ADVANCE(stride);                                                                               \
                reg::FinishStore(odd, before, reg::Plus(before, stride * static_cast<int64_t>(sizeof(T)))))            \
    template <class T>                                                                                                 \
    CUBELAB_API void StoreName##Post(T* /*at*/, UnalignReg& odd, AddrReg /*offset*/ = {}) { odd.storeApi = nullptr; }

// An index counts elements, and a byte has a lane of 16 bits to itself. The offset of a block counts bytes.
#define CUBELAB_INDEXED(GatherName, ScatterName)                                                                       \
    template <class = DefaultType, class T, class = DefaultType, class U, class V>                                     \
    CUBELAB_API void GatherName(U& dst, const T* table, const V& index, const MaskReg& mask)                           \
    CUBELAB_REG(reg::GatherOrScatter(#GatherName, dst, table, sizeof(T), index, mask, false))                          \
    template <class T, class U, class V>                                                                               \
    CUBELAB_API void GatherName##B(U& dst, const T* table, const V& offset, const MaskReg& mask)                       \
    CUBELAB_REG(static_assert(std::is_same_v<typename V::ActualT, uint32_t>, "the offsets of blocks are uint32_t");    \
                reg::GatherBlocks(#GatherName "B", dst, table, offset, mask))                                          \
    template <class T, class = DefaultType, class U, class V>                                                          \
    CUBELAB_API void ScatterName(T* table, const U& src, const V& index, const MaskReg& mask)                          \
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
CUBELAB_API void Load(U& dst, const T* at)
{
    cubelab::sdk::vector::reg::LoadUnaligned("Load", at, sizeof(T), dst);
}

template <class T, class U>
CUBELAB_API void Store(T* at, const U& src, uint32_t count = VECTOR_REG_WIDTH / sizeof(T))
{
    cubelab::sdk::vector::reg::StoreUnaligned("Store", at, sizeof(T), count, src);
}

/// The sum of the products of up to four pairs of an index and a stride in elements.
template <class T, class... Outer>
CUBELAB_API AddrReg CreateAddrReg(uint16_t index, uint32_t stride, Outer... rest)
{
    static_assert(sizeof...(rest) <= 6, "an address register follows at most four loops");
    constexpr int64_t BYTES = sizeof(T);
    AddrReg offset = {0, stride * BYTES};
    if constexpr (sizeof...(rest) > 0) {
        offset = CreateAddrReg<T>(rest...);
    }
    offset.bytes += static_cast<int32_t>(index * stride) * BYTES;
    return offset;
}

template <MemType FROM, MemType TO>
CUBELAB_API void LocalMemBar()
{
    cubelab::sdk::vector::reg::WaitForAccesses("LocalMemBar", FROM, TO);
}

}  // namespace AscendC::Reg

#undef CUBELAB_REG
#undef CUBELAB_ADVANCE
#undef CUBELAB_LOADS
#undef CUBELAB_STORES
#undef CUBELAB_UNALIGNED
#undef CUBELAB_INDEXED
