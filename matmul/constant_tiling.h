// Tiling that is fixed when the kernel is compiled.
#pragma once

#include "cube/tensors.h"
#include "matmul/caching.h"
#include "matmul/policy.h"

/// A field that is not positive is taken from the TCubeTiling at run time.
struct MatmulApiStaticTiling : TCubeTiling {
    MatmulConfig cfg = CFG_NORM;
};

namespace AscendC {
namespace CubelabMatmul {

namespace Cube = Blaze::Cube;

inline constexpr int64_t L0_BYTES = 64 * 1024;
inline constexpr int64_t L0C_BYTES = (Cube::ON_2201 ? 128 : 256) * 1024;

template <class Type, class = void>
inline constexpr bool HAS_SCALES = false;
template <class Type>
inline constexpr bool HAS_SCALES<Type, decltype(void(Type::scalePosition))> = true;

template <class Type, class = void>
inline constexpr bool IS_SPARSE = false;
template <class Type>
inline constexpr bool IS_SPARSE<Type, decltype(void(Type::indexPosition))> = true;

/// The type as which a matrix is laid out. A sparse one keeps a byte for two elements.
template <class Type>
using StoredAs = Std::conditional_t<IS_SPARSE<Type>, int4b_t, typename Type::T>;

template <class Type>
inline constexpr Tiling::Matrix MATRIX_OF = {
    Cube::ELEMENT_BITS<typename Type::T>,
    FormatFrom(Type::format == CubeFormat::NZ, Type::format == CubeFormat::COLUMN_MAJOR, Type::isTrans)};

__aicore__ constexpr MatmulApiStaticTiling AsStaticTiling(const MatmulConfig& config) { return {{}, config}; }
__aicore__ constexpr MatmulApiStaticTiling AsStaticTiling(const MatmulApiStaticTiling& tiling) { return tiling; }

/// Not constexpr, so that a constant expression that gets here names it in its error.
void GiveBasicMBasicNAndBasicKThatFitL1();

}  // namespace CubelabMatmul

template <class A_TYPE, class B_TYPE, class C_TYPE, class BIAS_TYPE>
__aicore__ constexpr MatmulApiStaticTiling GetMatmulApiTiling(const MatmulConfig& config,
                                                              int32_t l1Size = Impl::L1_SIZE)
{
    using CubelabMatmul::MATRIX_OF, CubelabMatmul::HAS_SCALES, CubelabMatmul::L0_BYTES, CubelabMatmul::L0C_BYTES;
    MatmulApiStaticTiling tiling = {{}, config};
    const bool hasBase = config.basicM * config.basicN * config.basicK != 0;
    if (!hasBase && (config.singleCoreM == 0 || config.singleCoreN == 0 || config.singleCoreK == 0)) {
        return tiling;
    }
    tiling.singleCoreM = config.singleCoreM;
    tiling.singleCoreN = config.singleCoreN;
    tiling.singleCoreK = config.singleCoreK;
    tiling.baseM = config.basicM;
    tiling.baseN = config.basicN;
    tiling.baseK = config.basicK;
    tiling.isBias = config.enableSetBias;
    tiling.iterateOrder = config.iterateOrder == IterateOrder::ORDER_N;

    const auto orLarge = [](int64_t extent) { return extent > 0 ? extent : INT32_MAX; };
    CubelabMatmul::Tiling::GemmProblem problem = {orLarge(config.singleCoreM), orLarge(config.singleCoreN),
                                                  orLarge(config.singleCoreK), MATRIX_OF<A_TYPE>,
                                                  MATRIX_OF<B_TYPE>,           MATRIX_OF<C_TYPE>};
    problem.biasBits = config.enableSetBias ? 8 * sizeof(typename BIAS_TYPE::T) : 0;
    problem.channelScales = config.enableQuantVector && sizeof(typename C_TYPE::T) < sizeof(float);
    problem.microScales = HAS_SCALES<A_TYPE>;
    if (!hasBase || !CubelabMatmul::ChooseCaching(problem, {1, l1Size, L0_BYTES, L0_BYTES, L0C_BYTES}, tiling)) {
        CubelabMatmul::GiveBasicMBasicNAndBasicKThatFitL1();
    }
    return tiling;
}

}  // namespace AscendC
