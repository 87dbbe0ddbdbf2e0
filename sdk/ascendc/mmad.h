// Mmad: C in L0C = start + A in L0A * B in L0B. MmadMx first multiplies A and B by the scales loaded with them.
#pragma once

#include "sdk/ascendc/tensor.h"
#include "sdk/lower/mmad.h"
#include "sdk/types/bit_mode_params.h"

namespace AscendC {

enum class HF32Mode { ENABLE, DISABLE };
enum class HF32TransMode { NEAREST_ZERO, NEAREST_EVEN };

CUBELAB_API void SetHF32Mode(bool enable) { cubelab::sdk::SetHf32("SetHF32Mode", enable); }
// NEAREST_ZERO rounds to nearest with ties away from zero (assumed).
CUBELAB_API void SetHF32TransMode(bool nearestZero) { cubelab::sdk::SetHf32Ties("SetHF32TransMode", !nearestZero); }
CUBELAB_API void SetHF32Mode(HF32Mode mode) { SetHF32Mode(mode == HF32Mode::ENABLE); }
CUBELAB_API void SetHF32TransMode(HF32TransMode mode) { SetHF32TransMode(mode == HF32TransMode::NEAREST_ZERO); }

// The order in which Mmad produces its fractals changes no value.
CUBELAB_API void SetMMLayoutTransform(bool /*rowMajor*/) {}
CUBELAB_API void SetMMRowMajor() {}
CUBELAB_API void SetMMColumnMajor() {}

/// k is the depth of A. B has half as many elements, and was loaded by LoadDataWithSparse.
template <class T = int32_t, class U = int8_t>
CUBELAB_API void MmadWithSparse(const LocalTensor<T>& dst, const LocalTensor<U>& fm, const LocalTensor<U>& filter,
                                const MmadParams& params)
{
    static_assert(std::is_same_v<PrimT<T>, int32_t> && std::is_same_v<PrimT<U>, int8_t>,
                  "MmadWithSparse multiplies int8_t into int32_t");
    cubelab::sdk::cube::SparseMmad("MmadWithSparse", dst.Operand(), fm.Operand(), filter.Operand(), params);
}

template <class C, class A, class B>
CUBELAB_API void Mmad(const LocalTensor<C>& dst, const LocalTensor<A>& fm, const LocalTensor<B>& filter,
                      const MmadParams& params)
{
    cubelab::sdk::cube::Mmad("Mmad", dst.Operand(), fm.Operand(), filter.Operand(), nullptr, params,
                             cubelab::sdk::IS_MX<PrimT<A>>);
}

template <class C, class A, class B, class Bias>
CUBELAB_API void Mmad(const LocalTensor<C>& dst, const LocalTensor<A>& fm, const LocalTensor<B>& filter,
                      const LocalTensor<Bias>& bias, const MmadParams& params)
{
    const cubelab::Operand start = bias.Operand();
    cubelab::sdk::cube::Mmad("Mmad", dst.Operand(), fm.Operand(), filter.Operand(), &start, params,
                             cubelab::sdk::IS_MX<PrimT<A>>);
}

template <class C, class A, class B>
CUBELAB_API void MmadMx(const LocalTensor<C>& dst, const LocalTensor<A>& fm, const LocalTensor<B>& filter,
                        const MmadParams& params)
{
    cubelab::sdk::cube::Mmad("MmadMx", dst.Operand(), fm.Operand(), filter.Operand(), nullptr, params, true);
}

template <class C, class A, class B, class Bias>
CUBELAB_API void MmadMx(const LocalTensor<C>& dst, const LocalTensor<A>& fm, const LocalTensor<B>& filter,
                        const LocalTensor<Bias>& bias, const MmadParams& params)
{
    const cubelab::Operand start = bias.Operand();
    cubelab::sdk::cube::Mmad("MmadMx", dst.Operand(), fm.Operand(), filter.Operand(), &start, params, true);
}

}  // namespace AscendC
