#include "sdk/host/host_memory.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "model/numeric/integer.h"

namespace cubelab::sdk {
namespace {

constexpr size_t FREED_BLOCKS_KEPT = 1024;
/// Large and finite in every floating-point type.
constexpr int FRESH_BYTE = 0x5a;
/// The rest of a larger block costs nothing until it is touched.
constexpr size_t MAX_FILLED_BYTES = 64 * MIB;

}  // namespace

HostMemory& HostMemory::Instance()
{
    // Never destroyed: programs free memory from the destructors of their own statics.
    static auto* memory = new HostMemory;
    return *memory;
}

void* HostMemory::Allocate(size_t bytes)
{
    void* address = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (address == MAP_FAILED) {
        return nullptr;
    }
    const auto begin = reinterpret_cast<uintptr_t>(address);
    blocks_[begin] = {begin, bytes};
    return std::memset(address, FRESH_BYTE, std::min(bytes, MAX_FILLED_BYTES));
}

void HostMemory::Free(const HostBlock& block)
{
    auto* address = reinterpret_cast<void*>(block.begin);
    blocks_.erase(block.begin);
    munmap(address, block.bytes);
    Quarantine(address, block.bytes);
}

void HostMemory::Quarantine(void* address, size_t bytes)
{
    if (mmap(address, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0) != address) {
        return;  // another thread has the addresses already
    }
    const auto begin = reinterpret_cast<uintptr_t>(address);
    blocks_[begin] = {begin, bytes, true};
    freed_.push_back(begin);
    if (freed_.size() > FREED_BLOCKS_KEPT) {
        const HostBlock oldest = blocks_.extract(freed_.front()).mapped();
        freed_.pop_front();
        munmap(reinterpret_cast<void*>(oldest.begin), oldest.bytes);
    }
}

std::optional<HostBlock> HostMemory::Find(const void* address) const
{
    const auto at = reinterpret_cast<uintptr_t>(address);
    const auto next = blocks_.upper_bound(at);
    if (next == blocks_.begin()) {
        return std::nullopt;
    }
    const HostBlock& block = std::prev(next)->second;
    const auto mapped = static_cast<size_t>(RoundUp(block.bytes, getpagesize()));
    return at - block.begin < mapped ? std::optional(block) : std::nullopt;
}

}  // namespace cubelab::sdk
