#include "sdk/dialect/on_chip_variable.h"

#include <algorithm>

#include "sdk/lower/call.h"

namespace cubelab::dialect {
namespace {

/// What the instructions that use each memory need of an address (documented).
constexpr int64_t AlignmentIn(Space space)
{
    switch (space) {
        case Space::L0A:
        case Space::L0B: return FRACTAL_BYTES;
        case Space::L0C: return L0C_FRACTAL_BYTES;
        case Space::BiasTable: return 64;
        case Space::FixpipeBuffer: return 128;
        default: return BLOCK_BYTES;
    }
}

int64_t AddressOf(const sdk::Call& call, const void* declaration, Space space, int64_t bytes)
{
    std::vector<sdk::PlacedVariable>& placed = call.Regs().variables[static_cast<int>(space)];
    if (const auto known = std::ranges::find(placed, declaration, &sdk::PlacedVariable::declaration);
        known != placed.end()) {
        return known->begin;
    }
    const int64_t begin = placed.empty() ? 0 : RoundUp(placed.back().end, AlignmentIn(space));
    const int64_t capacity = call.Arch().Capacity(space);
    if (bytes > capacity - begin) {
        call.Fail(FindingKind::Bounds,
                  fmt::format("needs {} bytes of {}, which holds {}; earlier variables take {}", bytes, Name(space),
                              capacity, begin),
                  "each declaration keeps its place for the whole kernel, so declare fewer or smaller ones");
    }
    placed.push_back({declaration, begin, begin + bytes});
    return begin;
}

}  // namespace

uint64_t PlaceVariable(const void* declaration, Space space, int64_t bytes)
{
    const sdk::Call call = CUBELAB_CALL("an on-chip variable");
    const Operand at{.address = AddressOf(call, declaration, space, bytes), .space = space};
    return space == Space::UB ? reinterpret_cast<uint64_t>(call.GetCore().HostAddress(at)) : at.address;
}

}  // namespace cubelab::dialect
