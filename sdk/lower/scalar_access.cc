#include "sdk/lower/scalar_access.h"

#include <atomic>
#include <bit>
#include <cstring>

#include "model/machine/garbage_trials.h"
#include "sdk/lower/call.h"
#include "sdk/lower/reg/recorder.h"
#include "sdk/lower/reg/store_bounds.h"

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

template <class T>
T Updated(ScalarAtomic op, T old, T value, T expected)
{
    switch (op) {
        case ScalarAtomic::Add:
            if constexpr (std::is_integral_v<T>) {
                return static_cast<T>(static_cast<uint64_t>(old) + static_cast<uint64_t>(value));
            } else {
                return old + value;
            }
        case ScalarAtomic::Max: return std::max(old, value);
        case ScalarAtomic::Min: return std::min(old, value);
        case ScalarAtomic::Exchange: return value;
        case ScalarAtomic::CompareAndSwap: break;
    }
    return old == expected ? value : old;
}

template <class T>
uint64_t Update(const Call& call, ScalarAtomic op, const Operand& at, uint64_t value, uint64_t expected)
{
    using Word = std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>;
    if (at.address % sizeof(T) != 0) {
        call.Fail(FindingKind::Alignment, fmt::format("is given an address that is no multiple of {}", sizeof(T)));
    }
    const auto typed = [](uint64_t word) { return std::bit_cast<T>(static_cast<Word>(word)); };
    std::byte* place = call.GetCore().TouchAtomically(at, sizeof(T), op == ScalarAtomic::Exchange, call.Site());
    const std::atomic_ref word(*reinterpret_cast<Word*>(place));
    Word old = word.load();
    Word updated = 0;
    do {
        updated = std::bit_cast<Word>(Updated(op, typed(old), typed(value), typed(expected)));
    } while (!word.compare_exchange_weak(old, updated));
    if (updated != old) {
        call.GetCore().NoteProgress();
    }
    return old;
}

/// A trial may record register functions, but runs none. It reports nothing, and so needs no past in its ledger.
void UnshareRegisters(std::any& copy)
{
    auto* registers = std::any_cast<Registers>(&copy);
    if (registers == nullptr) {
        return;
    }
    registers->ledger = nullptr;
    if (registers->recorder != nullptr) {
        registers->recorder = std::make_shared<vector::reg::Recorder>(*registers->recorder);
        registers->recorder->program = nullptr;
    }
}

[[maybe_unused]] const auto UNSHARES = ScalarFollower::unshareSdkState = UnshareRegisters;

}  // namespace

uint64_t UpdateAtomically(const char* api, ScalarAtomic op, const Operand& at, uint64_t value, uint64_t expected)
{
    const Call call = CUBELAB_CALL(api);
    call.Require(Feature::ScalarAtomics, "atomic operations of the scalar unit");
    switch (at.type) {
        case DType::Int32: return Update<int32_t>(call, op, at, value, expected);
        case DType::Uint32: return Update<uint32_t>(call, op, at, value, expected);
        case DType::Int64: return Update<int64_t>(call, op, at, value, expected);
        case DType::Uint64: return Update<uint64_t>(call, op, at, value, expected);
        default: return Update<float>(call, op, at, value, expected);
    }
}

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
    vector::reg::NoteAddressTaken(call, operand);
    return operand.space == Space::UB ? reinterpret_cast<uint64_t>(call.GetCore().HostAddress(operand))
                                      : operand.address;
}

}  // namespace cubelab::sdk
