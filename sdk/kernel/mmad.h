// Mmad: C in L0C = start + A in L0A * B in L0B. MmadMx first multiplies A and B by the scales loaded with them.
#pragma once

#include "sdk/kernel/tensor.h"

namespace AscendC {

struct MmadParams {
    MmadParams() = default;
    MmadParams(int32_t rows, int32_t columns, int32_t depth, uint8_t flag, bool fromBiasTable, bool fromZero)
        : m(rows), n(columns), k(depth), unitFlag(flag), cmatrixSource(fromBiasTable), cmatrixInitVal(fromZero)
    {
    }
    MmadParams(int32_t rows, int32_t columns, int32_t depth, bool accumulates, int32_t /*fmOffset*/, bool /*enSsparse*/,
               bool /*enWinogradA*/, bool /*enWinogradB*/)
        : m(rows), n(columns), k(depth), isBias(accumulates)
    {
    }

    cubelab::Wide<uint16_t> m = 0, n = 0, k = 0;
    uint8_t unitFlag = 0;
    bool cmatrixSource = false;
    bool cmatrixInitVal = true;
    bool isBias = false;  // the old way to accumulate
    bool kDirectionAlign = false;
    bool CUBELAB_3510_FIELD(disableGemv) = false;
    // Neither architecture reads these (documented).
    int32_t fmOffset = 0;
    bool enSsparse = false, enWinogradA = false, enWinogradB = false;
};

/// The card packs these into a word, which saves its scalar unit some work.
struct MmadBitModeParams : MmadParams {
    MmadBitModeParams(const MmadParams& params = {}) : MmadParams(params) {}

#if CUBELAB_3510_OR_HOST
    CUBELAB_ACCESSORS(M, m)
    CUBELAB_ACCESSORS(K, k)
    CUBELAB_ACCESSORS(N, n)
    CUBELAB_ACCESSORS(UnitFlag, unitFlag)
    CUBELAB_ACCESSORS(DisableGemv, disableGemv)
    CUBELAB_ACCESSORS(CmatrixSource, cmatrixSource)
    CUBELAB_ACCESSORS(CmatrixInitVal, cmatrixInitVal)
#endif
};

enum class HF32Mode { ENABLE, DISABLE };
enum class HF32TransMode { NEAREST_ZERO, NEAREST_EVEN };

CUBELAB_LOWERING void SetHF32Mode(bool enable);
CUBELAB_LOWERING void SetHF32TransMode(bool nearestZero);
CUBELAB_API void SetHF32Mode(HF32Mode mode) { SetHF32Mode(mode == HF32Mode::ENABLE); }
CUBELAB_API void SetHF32TransMode(HF32TransMode mode) { SetHF32TransMode(mode == HF32TransMode::NEAREST_ZERO); }

// The order in which Mmad produces its fractals changes no value.
CUBELAB_API void SetMMLayoutTransform(bool /*rowMajor*/) {}
CUBELAB_API void SetMMRowMajor() {}
CUBELAB_API void SetMMColumnMajor() {}

template <class T = int32_t, class U = int8_t>
void MmadWithSparse(const LocalTensor<T>& /*dst*/, const LocalTensor<U>& /*fm*/, const LocalTensor<U>& /*filter*/,
                    const MmadParams& /*params*/)
{
    CUBELAB_NOT_SUPPORTED(T, "MmadWithSparse");
}

}  // namespace AscendC

namespace cubelab::sdk::cube {
CUBELAB_LOWERING void Multiply(const Operand& c, const Operand& a, const Operand& b, const Operand* bias,
                               const AscendC::MmadParams& params, bool scaled = false);
}

namespace AscendC {

template <class C, class A, class B>
CUBELAB_API void Mmad(const LocalTensor<C>& dst, const LocalTensor<A>& fm, const LocalTensor<B>& filter,
                      const MmadParams& params)
{
    cubelab::sdk::cube::Multiply(dst.Operand(), fm.Operand(), filter.Operand(), nullptr, params,
                                 cubelab::sdk::IS_MX<A>);
}

template <class C, class A, class B, class Bias>
CUBELAB_API void Mmad(const LocalTensor<C>& dst, const LocalTensor<A>& fm, const LocalTensor<B>& filter,
                      const LocalTensor<Bias>& bias, const MmadParams& params)
{
    const cubelab::Operand start = bias.Operand();
    cubelab::sdk::cube::Multiply(dst.Operand(), fm.Operand(), filter.Operand(), &start, params, cubelab::sdk::IS_MX<A>);
}

template <class C, class A, class B>
CUBELAB_API void MmadMx(const LocalTensor<C>& dst, const LocalTensor<A>& fm, const LocalTensor<B>& filter,
                        const MmadParams& params)
{
    cubelab::sdk::cube::Multiply(dst.Operand(), fm.Operand(), filter.Operand(), nullptr, params, true);
}

template <class C, class A, class B, class Bias>
CUBELAB_API void MmadMx(const LocalTensor<C>& dst, const LocalTensor<A>& fm, const LocalTensor<B>& filter,
                        const LocalTensor<Bias>& bias, const MmadParams& params)
{
    const cubelab::Operand start = bias.Operand();
    cubelab::sdk::cube::Multiply(dst.Operand(), fm.Operand(), filter.Operand(), &start, params, true);
}

}  // namespace AscendC
