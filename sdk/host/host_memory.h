// The memory of aclrtMallocHost, and the addresses of what has been freed, so that copies can be checked against both.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <shared_mutex>

namespace cubelab::sdk {

struct HostBlock {
    uintptr_t begin = 0;
    size_t bytes = 0;
    bool freed = false;
};

class HostMemory {
public:
    static HostMemory& Instance();

    /// Pages that hold a conspicuous pattern, since the card's are undefined. Null when the host has no room.
    void* Allocate(size_t bytes);
    void Free(const HostBlock& block);
    /// Keeps the addresses of freed memory out of use for a while, so that a stale pointer is recognised.
    void Quarantine(void* address, size_t bytes);
    /// The live or lately freed block whose pages hold `address`.
    std::optional<HostBlock> Find(const void* address) const;

    /// Copies share this, and whoever allocates or frees host or device memory holds it alone. So no range goes away
    /// between its check and its use.
    std::shared_mutex lifetimes;

private:
    std::map<uintptr_t, HostBlock> blocks_;
    std::deque<uintptr_t> freed_;
};

}  // namespace cubelab::sdk
