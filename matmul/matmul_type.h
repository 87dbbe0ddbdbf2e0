// The template arguments of Matmul, other than its configuration and its policy.
#pragma once

#include "matmul/config.h"

namespace AscendC {

template <TPosition POSITION, CubeFormat FORMAT, class TYPE, bool ISTRANS = false, LayoutMode LAYOUT = LayoutMode::NONE,
          bool IBSHARE = false, TPosition SRCPOS = TPosition::GM>
struct MatmulType {
    using T = TYPE;
    static constexpr TPosition pos = POSITION;
    static constexpr CubeFormat format = FORMAT;
    static constexpr bool isTrans = ISTRANS;
    static constexpr LayoutMode layout = LAYOUT;
    static constexpr bool ibShare = IBSHARE;
    static constexpr TPosition srcPos = SRCPOS;
};

template <TPosition POSITION, TPosition SCALE_POSITION, CubeFormat FORMAT, class TYPE, bool ISTRANS = false,
          TPosition SRCPOS = TPosition::GM, CubeFormat SCALE_FORMAT = FORMAT, bool SCALE_ISTRANS = ISTRANS,
          TPosition SCALE_SRCPOS = SRCPOS>
struct MatmulTypeWithScale : MatmulType<POSITION, FORMAT, TYPE, ISTRANS, LayoutMode::NONE, false, SRCPOS> {
    static constexpr TPosition scalePosition = SCALE_POSITION;
    static constexpr CubeFormat scaleFormat = SCALE_FORMAT;
    static constexpr bool isScaleTrans = SCALE_ISTRANS;
    static constexpr TPosition srcScalePos = SCALE_SRCPOS;
};

template <TPosition POSITION, TPosition INDEX_POSITION, CubeFormat FORMAT, class TYPE, bool ISTRANS = false,
          LayoutMode LAYOUT = LayoutMode::NONE, bool IBSHARE = false>
struct SparseMatmulType : MatmulType<POSITION, FORMAT, TYPE, ISTRANS, LAYOUT, IBSHARE> {
    static constexpr TPosition indexPosition = INDEX_POSITION;
};

/// The type in which the cube adds up products of T. A type that it does not take stands for itself.
template <class T>
struct GetMmDstType {
    using Type =
        Std::conditional_t<Std::is_one_of_v<T, int8_t, int4b_t>, int32_t,
                           Std::conditional_t<std::is_integral_v<T> || Std::is_same_v<T, fp8_e8m0_t>, T, float>>;
};

/// What a DataCopyOut callback is told of its tile.
struct DataCopyOutParams {
    uint16_t cBurstNum = 0;  // columns of fractals
    uint16_t burstLen = 0;   // 32-byte blocks in each
    uint16_t srcStride = 0;  // blocks between them
    uint32_t dstStride = 0;  // as Fixpipe takes it
    uint16_t oriNSize = 0;
    bool enUnitFlag = false;
    uint64_t quantScalar = 0;
    uint64_t cbufWorkspaceAddr = 0;  // of the scales in L1
};

namespace CubelabMatmul {

using CopyOutCallback = void (*)(const __gm__ void* gm, const LocalTensor<int8_t>& sums, const void* params,
                                 uint64_t userInfo, uint64_t userData);
using CopyInCallback = void (*)(const LocalTensor<int8_t>& l1, const __gm__ void* gm, int row, int column, int rows,
                                int columns, uint64_t userInfo, uint64_t userData);

}  // namespace CubelabMatmul

template <CubelabMatmul::CopyOutCallback COPY_OUT = nullptr, CubelabMatmul::CopyInCallback COPY_A = nullptr,
          CubelabMatmul::CopyInCallback COPY_B = nullptr>
struct MatmulCallBackFunc {
    static constexpr auto DataCopyOutPtr = COPY_OUT;
    static constexpr auto CopyA1Ptr = COPY_A;
    static constexpr auto CopyB1Ptr = COPY_B;
};

namespace Impl {

inline constexpr int32_t L1_SIZE = 512 * 1024;
inline constexpr int32_t QUEUE_DEPTH = 1;

}  // namespace Impl
}  // namespace AscendC
