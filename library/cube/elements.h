// The sizes of elements, and the architecture that is being compiled for.
//
// library/cube/ holds the stages of a matmul that do not depend on its main loop. Blaze and the high-level Matmul each
// have a loop of their own around them. It is built on the Tensor API and on tiling, and knows neither loop.
#pragma once

#include "tensor_api/target.h"
#include "tiling/gemm_problem.h"

namespace Blaze {
namespace Te = AscendC::Te;
}

namespace Blaze::Cube {

using Te::Detail::BLOCK_BYTES;
using Te::Detail::BytesOf;
using Te::Detail::IS_FP4;
using Te::Detail::NEVER;
using Te::Detail::ON_2201;

/// The bits of one element, though an fp4 type holds two.
template <class T>
inline constexpr uint32_t ELEMENT_BITS = Te::Detail::BITS<T>;

/// T's C0 if that is not 32 bytes of elements, and otherwise 0. An int32 matrix is a result, and Fixpipe cannot split
/// the 16 columns of its fractals.
template <class T>
inline constexpr uint32_t FIXED_C0 = AscendC::Std::is_same_v<T, int32_t> ? Tiling::FRACTAL_ROWS : 0;

}  // namespace Blaze::Cube
