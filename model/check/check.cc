#include "model/check/check.h"

namespace cubelab::check {
namespace {

std::vector<CheckEntry>& Entries()
{
    // Never destroyed: a program may use a device from the destructors of its own statics.
    static auto* entries = new std::vector<CheckEntry>;
    return *entries;
}

}  // namespace

void Register(const CheckEntry& entry)
{
    const auto rank = [](const CheckEntry& check) { return std::pair(check.stage, check.name); };
    Entries().insert(std::ranges::upper_bound(Entries(), rank(entry), {}, rank), entry);
}

std::vector<CheckEntry> RegisteredChecks() { return Entries(); }

}  // namespace cubelab::check
