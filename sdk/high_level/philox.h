// PhiloxRandom: the Philox 4x32 generator of Salmon and others. Each counter gives four numbers.
#pragma once

#include "sdk/ascendc/tensor.h"

namespace AscendC {

inline constexpr uint16_t PHILOX_KEY_SIZE = 2;
inline constexpr uint16_t PHILOX_COUNTER_SIZE = 4;
using PhiloxKey = uint32_t[PHILOX_KEY_SIZE];
using PhiloxCounter = uint32_t[PHILOX_COUNTER_SIZE];

/// The result has no gaps. Each row starts `stride` numbers of the stream after the one before.
struct PhiloxRandomParams {
    uint32_t stride;
    uint32_t row;
    uint32_t column;
};

}  // namespace AscendC

namespace cubelab::sdk::high_level {

/// `isStrided` says that the kernel gave `shape`, and not just a count.
CUBELAB_VECTOR_LOWERING void WriteRandom(const Operand& to, int rounds, const AscendC::PhiloxKey& key,
                                         const AscendC::PhiloxCounter& counter, AscendC::PhiloxRandomParams shape,
                                         bool isStrided);

}  // namespace cubelab::sdk::high_level

namespace AscendC {

template <uint16_t ROUNDS = 7, class T>
CUBELAB_API void PhiloxRandom(const LocalTensor<T>& dst, const PhiloxKey& key, const PhiloxCounter& counter,
                              uint16_t count)
{
    cubelab::sdk::high_level::WriteRandom(dst.Operand(), ROUNDS, key, counter, {count, 1, count}, false);
}

template <uint16_t ROUNDS = 7, class T>
CUBELAB_API void PhiloxRandom(const LocalTensor<T>& dst, const PhiloxKey& key, const PhiloxCounter& counter,
                              const PhiloxRandomParams& params)
{
    cubelab::sdk::high_level::WriteRandom(dst.Operand(), ROUNDS, key, counter, params, true);
}

}  // namespace AscendC
