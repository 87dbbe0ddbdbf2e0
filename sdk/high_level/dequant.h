// AscendDequant scales integer sums. The scale is a tensor with one for each column, or a scalar.
#pragma once

#include "sdk/ascendc/vector/arguments.h"
#include "sdk/high_level/work_buffer.h"

namespace AscendC {

enum class DeQuantMode : uint8_t { DEQUANT_WITH_SINGLE_ROW, DEQUANT_WITH_MULTI_ROW };

struct DequantParams {
    uint32_t m;
    uint32_t n;
    uint32_t calCount;  // the elements of each row that count
};

}  // namespace AscendC

namespace cubelab::sdk::high_level {

CUBELAB_VECTOR_LOWERING void Dequant(const Operand& to, const Operand& from, const vector::Argument& scale,
                                     AscendC::DequantParams params, AscendC::DeQuantMode mode, const WorkBuffer& work);

}  // namespace cubelab::sdk::high_level

namespace AscendC {

template <class T, class S, DeQuantMode MODE = DeQuantMode::DEQUANT_WITH_SINGLE_ROW>
CUBELAB_API void AscendDequant(const LocalTensor<T>& dst, const LocalTensor<int32_t>& src, const LocalTensor<S>& scale,
                               DequantParams params)
{
    namespace sdk = cubelab::sdk;
    sdk::high_level::Dequant(dst.Operand(), src.Operand(), sdk::vector::Packed(scale), params, MODE, {});
}

template <class T, class S, DeQuantMode MODE = DeQuantMode::DEQUANT_WITH_SINGLE_ROW>
CUBELAB_API void AscendDequant(const LocalTensor<T>& dst, const LocalTensor<int32_t>& src, S scale,
                               DequantParams params)
{
    namespace sdk = cubelab::sdk;
    sdk::high_level::Dequant(dst.Operand(), src.Operand(), sdk::vector::Scalar(scale), params, MODE, {});
}

template <class T, class S = void, DeQuantMode MODE = DeQuantMode::DEQUANT_WITH_SINGLE_ROW, class Scale>
CUBELAB_API void AscendDequant(const LocalTensor<T>& dst, const LocalTensor<int32_t>& src, const Scale& scale,
                               const LocalTensor<uint8_t>& work, DequantParams params)
{
    namespace vec = cubelab::sdk::vector;
    using Element = std::conditional_t<std::is_void_v<S>, Scale, S>;
    cubelab::sdk::high_level::Dequant(dst.Operand(), src.Operand(),
                                      vec::Side<Element, false>(scale, vec::Argument::Kind::Packed, {}), params, MODE,
                                      work);
}

}  // namespace AscendC
