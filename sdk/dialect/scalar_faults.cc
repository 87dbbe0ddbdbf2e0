// Clang's checks of array indices and of missing returns call these on a core. The driver renames the calls.
#include <fmt/format.h>

#include "model/machine/core.h"

namespace cubelab::dialect {

// The records that clang passes, in its layout.
struct CheckedType {
    uint16_t kind;
    uint16_t signedAndLogBits;
    char name[1];
};

struct IndexCheck {
    const char* file;
    uint32_t line;
    uint32_t column;
    const CheckedType* array;
    const CheckedType* index;
};

namespace {

[[noreturn]] void Fail(FindingKind kind, std::string message, const void* returnAddress)
{
    if (Core* core = Core::Current()) {
        core->Fail({kind, std::move(message)}, {"scalar code", returnAddress});
    }
    std::abort();
}

}  // namespace

extern "C" void cubelab_index_out_of_bounds(const IndexCheck* check, uint64_t bits)
{
    const bool isSigned = (check->index->signedAndLogBits & 1) != 0;
    const int unused = 64 - std::min(64, 1 << (check->index->signedAndLogBits >> 1));
    const std::string index =
        isSigned ? std::to_string(static_cast<int64_t>(bits << unused) >> unused) : std::to_string(bits);
    Fail(FindingKind::Bounds, fmt::format("uses the index {} in an array of type {}", index, +check->array->name),
         __builtin_return_address(0));
}

extern "C" void cubelab_missing_return()
{
    Fail(FindingKind::Trap, "reaches the end of a function that must return a value", __builtin_return_address(0));
}

}  // namespace cubelab::dialect
