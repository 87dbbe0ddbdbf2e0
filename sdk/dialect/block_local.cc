// A __BLOCK_LOCAL__ variable is one for each core. The driver makes it thread_local, has clang emulate that with a
// call at each use, and renames the call to this one. The variables lie at the far end of the core's stack.
#include <cstring>

#include "sdk/lower/call.h"

namespace cubelab::dialect {

/// The record that clang passes, in its layout.
struct EmulatedVariable {
    int64_t bytes;
    int64_t alignment;
    void* unused;
    const void* initialValue;  // null for zeros
};

extern "C" void* cubelab_block_local(const EmulatedVariable* variable)
{
    constexpr int64_t MOST_BYTES = 32 * KIB;
    const sdk::Call call = CUBELAB_CALL("a __BLOCK_LOCAL__ variable");
    if (variable == nullptr) {
        call.Fail(FindingKind::Unsupported, "is declared extern, and no source with a kernel defines it");
    }
    std::byte* const memory = call.GetCore().Stack().data();
    std::vector<sdk::PlacedVariable>& placed = call.Regs().blockLocals;
    if (const auto known = std::ranges::find(placed, variable, &sdk::PlacedVariable::declaration);
        known != placed.end()) {
        return memory + known->begin;
    }
    const int64_t begin = placed.empty() ? 0 : RoundUp(placed.back().end, variable->alignment);
    if (variable->bytes > MOST_BYTES - begin) {
        call.Fail(FindingKind::Limit, fmt::format("needs {} bytes after {}; together they may take {}", variable->bytes,
                                                  begin, MOST_BYTES));
    }
    placed.push_back({variable, begin, begin + variable->bytes});
    return variable->initialValue == nullptr ? std::memset(memory + begin, 0, variable->bytes)
                                             : std::memcpy(memory + begin, variable->initialValue, variable->bytes);
}

}  // namespace cubelab::dialect
