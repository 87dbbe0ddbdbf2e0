// The scalar unit's loads and stores.
#pragma once

#include "sdk/types/position.h"
#include "sdk/types/traits.h"

namespace cubelab::sdk {

/// The address of a LocalTensor that was never given one. Its slices count on from there.
inline constexpr int32_t NO_ADDRESS = INT32_MIN;

constexpr bool IsUnset(int64_t address) { return static_cast<uint64_t>(address) - NO_ADDRESS < ON_CHIP_WINDOW; }

CUBELAB_LOWERING void LoadScalar(const Operand& from, void* value, int64_t bytes);
CUBELAB_LOWERING void StoreScalar(const Operand& to, const void* value, int64_t bytes);
enum class ScalarAtomic : uint8_t { Add, Max, Min, Exchange, CompareAndSwap };
/// Values are the low bytes of their words. Returns the one that GM held.
CUBELAB_LOWERING uint64_t UpdateAtomically(const char* api, ScalarAtomic op, const Operand& at, uint64_t value,
                                           uint64_t expected);
/// A pointer for GM and UB, which the scalar unit can reach; the offset for any other memory.
CUBELAB_LOWERING uint64_t PhysicalAddress(const Operand& operand);

}  // namespace cubelab::sdk
