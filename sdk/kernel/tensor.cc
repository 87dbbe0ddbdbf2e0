#include "sdk/kernel/tensor.h"

#include <cstring>

#include "sdk/kernel/call.h"

namespace cubelab::sdk {
namespace {

/// Null when the memory is the other kind of core's, and the call is dropped.
std::byte* Reach(const Call& call, const Operand& at, int64_t bytes, bool isWrite)
{
    call.RequireAddress(at);
    if (at.space != Space::GM && at.space != Space::UB) {
        call.Fail(FindingKind::Unsupported, fmt::format("is given a tensor in {}", Name(at.space)),
                  "the scalar unit reaches only GM and UB");
    }
    return at.space == Space::GM || call.IsFor(CoreKind::Vector) ? call.Touch(at, bytes, isWrite) : nullptr;
}

}  // namespace

void LoadScalar(const Operand& from, void* value, int64_t bytes)
{
    if (const std::byte* source = Reach(CUBELAB_CALL("GetValue"), from, bytes, false)) {
        std::memcpy(value, source, bytes);
    } else {
        std::memset(value, 0, bytes);
    }
}

void StoreScalar(const Operand& to, const void* value, int64_t bytes)
{
    if (std::byte* target = Reach(CUBELAB_CALL("SetValue"), to, bytes, true)) {
        std::memcpy(target, value, bytes);
    }
}

uint64_t PhysicalAddress(const Operand& operand)
{
    const Call call = CUBELAB_CALL("GetPhyAddr");
    return operand.space == Space::UB ? reinterpret_cast<uint64_t>(call.GetCore().HostAddress(operand))
                                      : operand.address;
}

}  // namespace cubelab::sdk
