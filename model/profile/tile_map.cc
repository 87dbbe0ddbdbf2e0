#include "model/profile/tile_map.h"

#include <cmath>

namespace cubelab::profile {
namespace {

constexpr int64_t MOST_CELLS = 256;

using Store = std::pair<const timing::Transfer*, int>;  // and its slot

std::vector<Store> StoresTo(const timing::Trace& trace, int allocation)
{
    std::vector<Store> stores;
    for (const timing::CoreTrace& core : trace.cores) {
        size_t next = 0;
        for (const uint32_t index : core.program) {
            const timing::Action& action = core.actions[index];
            const timing::Transfer* transfer = action.IsTransfer() ? &trace.transfers[core.transfers[next++]] : nullptr;
            if (action.type == timing::Action::Type::Write && transfer->allocation == allocation) {
                stores.emplace_back(transfer, core.id.slot);
            }
        }
    }
    return stores;
}

}  // namespace

TileMap MapTiles(const timing::Trace& trace, int allocation)
{
    const std::vector<Store> stores = StoresTo(trace, allocation);
    int64_t pitch = 0;
    int64_t end = 0;
    for (const auto& [store, slot] : stores) {
        pitch = std::max(pitch, store->shape.strides[0]);
        end = std::max(end, store->Whole().End());
    }
    if (end == 0) {
        return {};
    }
    pitch = pitch > 0 ? pitch : RoundUp(static_cast<int64_t>(std::sqrt(end)), BLOCK_BYTES);
    TileMap map = {DivideUp(end, pitch), std::max<int64_t>(pitch * 8 / Bits(stores[0].first->shape.type), 1)};
    map.width = static_cast<int>(std::min(map.columns, MOST_CELLS));
    map.height = static_cast<int>(std::min(map.rows, MOST_CELLS));
    map.slots.assign(map.width * map.height, TileMap::NOBODY);
    for (const auto& [store, slot] : stores) {
        store->Whole().ForEachRun([&](int64_t run) {
            for (int64_t at = std::max<int64_t>(run, 0); at < run + store->shape.runBytes;
                 at = RoundUp(at + 1, pitch)) {
                const int64_t last = std::min(at % pitch + run + store->shape.runBytes - at, pitch) - 1;
                const auto row = map.slots.begin() + at / pitch * map.height / map.rows * map.width;
                std::fill(row + at % pitch * map.width / pitch, row + last * map.width / pitch + 1, slot);
            }
        });
    }
    return map;
}

}  // namespace cubelab::profile
