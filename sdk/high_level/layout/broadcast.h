// Broadcast repeats a tensor along the axes on which it has one element.
#pragma once

#include "sdk/high_level/work_buffer.h"

namespace AscendC {

struct BroadcastTiling {
    uint32_t oriRank;
    uint32_t rank;
    uint32_t dstSize;
    uint32_t srcSize;
    uint32_t loopNum = 0;
    uint32_t oriSrcShape[9];
    uint32_t oriDstShape[9];
    uint32_t dstShape[9];
    uint32_t dstStride[9];
    uint32_t srcStride[10];
};

}  // namespace AscendC

namespace cubelab::sdk::high_level {

struct BroadcastShapes {
    const uint32_t* to;
    const uint32_t* from;
    int64_t rank;
};

CUBELAB_VECTOR_LOWERING void Broadcast(const char* api, const Operand& to, const Operand& from,
                                       const BroadcastShapes& shapes, int32_t axis, const WorkBuffer& work);
CUBELAB_LOWERING void PlanBroadcast(const BroadcastShapes& shapes, bool isInnerPadded,
                                    AscendC::BroadcastTiling& tiling);
CUBELAB_VECTOR_LOWERING void BroadcastAsPlanned(const Operand& to, const Operand& from, const BroadcastShapes& shapes,
                                                const AscendC::BroadcastTiling& tiling);

}  // namespace cubelab::sdk::high_level

// clang-format off
#define CUBELAB_BROADCAST_FORM(Name, work, ...)                                                                        \
    template <class T, int32_t RANK, int32_t AXIS, bool = false>                                                       \
    CUBELAB_API void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t* dstShape, __VA_ARGS__) \
    {                                                                                                                  \
        cubelab::sdk::high_level::Broadcast(#Name, dst.Operand(), src.Operand(), {dstShape, srcShape, RANK}, AXIS,     \
                                            work);                                                                     \
    }
#define CUBELAB_BROADCAST(Name)                                                                                        \
    CUBELAB_BROADCAST_FORM(Name, {}, const uint32_t* srcShape)                                                         \
    CUBELAB_BROADCAST_FORM(Name, work, const uint32_t* srcShape, const LocalTensor<uint8_t>& work)

namespace AscendC {

CUBELAB_BROADCAST(Broadcast)
CUBELAB_BROADCAST(BroadCast)
// clang-format on

template <class T, int = -1, uint32_t* = nullptr, uint32_t* = nullptr>
CUBELAB_API void GetBroadcastTilingInfo(uint32_t rank, const uint32_t* dstShape, const uint32_t* srcShape,
                                        bool srcInnerPad, BroadcastTiling& tiling)
{
    cubelab::sdk::high_level::PlanBroadcast({dstShape, srcShape, rank}, srcInnerPad, tiling);
}

template <class T, int = -1, uint32_t* = nullptr, uint32_t* = nullptr, bool = false>
CUBELAB_API void Broadcast(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t* dstShape,
                           const uint32_t* srcShape, const BroadcastTiling* tiling)
{
    cubelab::sdk::high_level::BroadcastAsPlanned(dst.Operand(), src.Operand(), {dstShape, srcShape, tiling->oriRank},
                                                 *tiling);
}

}  // namespace AscendC

#undef CUBELAB_BROADCAST_FORM
#undef CUBELAB_BROADCAST
