// Order that comes from polling GM: a scalar load that sees another core's store cannot end before it.
#pragma once

#include <cstdint>
#include <mutex>
#include <optional>
#include <unordered_map>

namespace cubelab::timing {

/// One of a core's flag stores, by its number.
struct FlagStore {
    int core;
    uint32_t number;

    bool operator==(const FlagStore&) const = default;
};

/// The latest store to each flag. Safe from any thread.
class FlagStores {
public:
    /// A flag starts a block of its own, since the scalar caches would otherwise lose its neighbours (assumed).
    static bool CanBeFlag(int64_t address) { return address % 32 == 0; }

    void Note(int64_t address, FlagStore store)
    {
        const std::lock_guard lock(mutex_);
        latest_[address] = store;
    }

    std::optional<FlagStore> Latest(int64_t address)
    {
        const std::lock_guard lock(mutex_);
        const auto found = latest_.find(address);
        return found == latest_.end() ? std::nullopt : std::optional(found->second);
    }

    void Clear() { latest_.clear(); }

private:
    std::mutex mutex_;
    std::unordered_map<int64_t, FlagStore> latest_;
};

}  // namespace cubelab::timing
