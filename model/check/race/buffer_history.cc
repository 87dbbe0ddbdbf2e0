#include "model/check/race/buffer_history.h"

#include <bit>

namespace cubelab::check {

void BufferHistory::Compact(Track& track)
{
    constexpr uint64_t GOLDEN_RATIO = 0x9e3779b97f4a7c15;
    kept_.assign(std::bit_ceil(2 * track.uses.size()), nullptr);
    auto oldestKept = track.uses.end();
    for (auto use = track.uses.rbegin(); use != track.uses.rend(); ++use) {
        size_t slot = ((use->extent.begin * GOLDEN_RATIO + use->extent.end) * GOLDEN_RATIO >> 32) & (kept_.size() - 1);
        while (kept_[slot] != nullptr && kept_[slot]->extent != use->extent) {
            slot = (slot + 1) & (kept_.size() - 1);
        }
        if (kept_[slot] == nullptr) {
            kept_[slot] = &(*--oldestKept = *use);
        }
    }
    track.uses.erase(track.uses.begin(), oldestKept);
    track.limit = std::max(LEAST_LIMIT, 4 * track.uses.size());
}

}  // namespace cubelab::check
