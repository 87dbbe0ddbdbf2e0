#pragma once

#include "model/check/race/use.h"

namespace cubelab::check {

/// The uses of one on-chip buffer: for each actor, the latest of each extent, in time order. A check reads back only
/// to its horizon, which in a correct kernel is a step or two.
class BufferHistory {
public:
    /// Calls `onRace` with each earlier use that races with this one, then remembers it.
    template <class OnRace>
    void Add(const Viewpoint& view, OnRace onRace)
    {
        Track* own = nullptr;
        for (Track& track : tracks_) {
            own = track.actor == view.use.actor ? &track : own;
            const int64_t horizon = view.Horizon(track.actor);
            for (auto use = track.uses.rbegin(); use != track.uses.rend() && use->sequence >= horizon; ++use) {
                if (Overlap(use->extent, view.use.extent)) {
                    onRace(*use);
                }
            }
        }
        Track& track = own != nullptr ? *own : tracks_.emplace_back(view.use.actor);
        track.uses.push_back(view.use);
        if (track.uses.size() >= track.limit) {
            Compact(track);
        }
    }

private:
    static constexpr size_t LEAST_LIMIT = 32;

    struct Track {
        Actor actor;
        std::vector<Use> uses = {};
        size_t limit = LEAST_LIMIT;
    };

    void Compact(Track& track);

    std::vector<Track> tracks_;
    std::vector<const Use*> kept_;  // a hash table for Compact
};

}  // namespace cubelab::check
