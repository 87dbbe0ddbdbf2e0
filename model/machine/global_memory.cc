#include "model/machine/global_memory.h"

#include <algorithm>

#include "model/machine/largest_allocation.h"

namespace cubelab {

void* GlobalMemory::Allocate(int64_t bytes)
{
    const bool huge = bytes >= HUGE_PAGE_BYTES;
    const int64_t alignment = huge ? HUGE_PAGE_BYTES : 64 * KIB;
    const int64_t margin = std::clamp(bytes, MIN_MARGIN, GIB);
    Mapping mapping(margin + alignment + bytes + margin);
    if (mapping.Empty()) {
        return nullptr;
    }
    std::byte* begin = mapping.Aligned(alignment, margin);
    if (huge) {
        madvise(begin, bytes, MADV_HUGEPAGE);
    }
    const auto end = reinterpret_cast<uintptr_t>(mapping.End());
    byMappingEnd_.emplace(end, Entry{std::move(mapping), {reinterpret_cast<uintptr_t>(begin), bytes}});
    allocatedBytes_ += bytes;
    for (int64_t known = 0; known < bytes && !largestAllocationBytes.compare_exchange_weak(known, bytes);) {
    }
    return begin;
}

bool GlobalMemory::Free(void* address)
{
    const auto begin = reinterpret_cast<uintptr_t>(address);
    const auto entry = byMappingEnd_.upper_bound(begin);
    if (entry == byMappingEnd_.end() || entry->second.allocation.begin != begin) {
        return false;
    }
    allocatedBytes_ -= entry->second.allocation.bytes;
    byMappingEnd_.erase(entry);
    return true;
}

std::vector<Allocation> GlobalMemory::Allocations() const
{
    std::vector<Allocation> allocations;
    allocations.reserve(byMappingEnd_.size());
    for (const auto& [end, entry] : byMappingEnd_) {
        allocations.push_back(entry.allocation);
    }
    return allocations;
}

std::optional<Allocation> GlobalMemory::Around(uintptr_t address) const
{
    const auto entry = byMappingEnd_.upper_bound(address);
    if (entry == byMappingEnd_.end() || !entry->second.mapping.Contains(address)) {
        return std::nullopt;
    }
    return entry->second.allocation;
}

}  // namespace cubelab
