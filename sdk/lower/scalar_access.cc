#include "sdk/lower/scalar_access.h"

#include <cstring>

#include "sdk/lower/call.h"

namespace cubelab::sdk {
namespace {

/// Null when the memory is the other kind of core's, and the call is dropped.
std::byte* Reach(const Call& call, const Operand& at, int64_t bytes, bool isWrite)
{
    if (at.space == Space::GM && !IsUnset(at.address)) {
        return call.Touch(at, bytes, isWrite);
    }
    if (at.space != Space::UB && !IsUnset(at.address)) {
        call.Fail(FindingKind::Unsupported, fmt::format("is given a tensor in {}", Name(at.space)),
                  "the scalar unit reaches only GM and UB");
    }
    return call.IsFor(CoreKind::Vector) ? call.Touch(call.Placed(at, "a tensor", Space::UB), bytes, isWrite) : nullptr;
}

/// Cores on other threads poll such values, and must then see what was written before them, on an Arm host too.
template <class Word>
bool MoveAtomically(void* to, const void* from, int64_t bytes)
{
    if (bytes != sizeof(Word) ||
        (reinterpret_cast<uintptr_t>(to) | reinterpret_cast<uintptr_t>(from)) % sizeof(Word) != 0) {
        return false;
    }
    __atomic_store_n(static_cast<Word*>(to), __atomic_load_n(static_cast<const Word*>(from), __ATOMIC_ACQUIRE),
                     __ATOMIC_RELEASE);
    return true;
}

void MoveValue(void* to, const void* from, int64_t bytes)
{
    if (!MoveAtomically<uint32_t>(to, from, bytes) && !MoveAtomically<uint64_t>(to, from, bytes) &&
        !MoveAtomically<uint16_t>(to, from, bytes) && !MoveAtomically<uint8_t>(to, from, bytes)) {
        std::memcpy(to, from, bytes);
    }
}

}  // namespace

void LoadScalar(const Operand& from, void* value, int64_t bytes)
{
    if (const std::byte* source = Reach(CUBELAB_CALL("GetValue"), from, bytes, false)) {
        MoveValue(value, source, bytes);
    } else {
        std::memset(value, 0, bytes);
    }
}

void StoreScalar(const Operand& to, const void* value, int64_t bytes)
{
    if (std::byte* target = Reach(CUBELAB_CALL("SetValue"), to, bytes, true)) {
        MoveValue(target, value, bytes);
    }
}

uint64_t PhysicalAddress(const Operand& operand)
{
    const Call call = CUBELAB_CALL("GetPhyAddr");
    return operand.space == Space::UB ? reinterpret_cast<uint64_t>(call.GetCore().HostAddress(operand))
                                      : operand.address;
}

}  // namespace cubelab::sdk
