// Pairs of accesses that conflict, gathered until the launch ends. Which of two cores comes upon a pair, and when,
// depends on the host's threads. So a finding describes the pair at the lowest address, and counts cores, not pairs.
#pragma once

#include <bitset>
#include <unordered_map>

#include "model/check/race/rival_writes.h"
#include "model/rules/rule.h"

namespace cubelab::check {

/// A way to break a rule with two accesses. `deed` and `otherDeed` follow their calls, and {} is their bytes.
struct Hazard {
    const Rule& rule;
    const char* deed;
    const char* otherDeed;
};

/// Safe from any thread while the cores run.
class Conflicts {
public:
    /// What may make a read that races with a write harmless.
    struct Excuses {
        bool mayBePoll;
        bool followsRival;  // another write of those bytes, perhaps of the same values
    };

    explicit Conflicts(int cores) : replaced_(cores) {}

    /// Just before a write that may be a flag.
    void NoteFlag(const Use& write, int64_t base);

    // Races between cores.

    void NoteRead(const Use& read, const Use& write, int allocation, Excuses excuses);
    void NoteWrites(const Use& one, const Use& other, int allocation);
    void NoteOnChip(const Use& one, const Use& other, Space space);

    /// It is dropped if the two calls also race.
    void Note(const Hazard& hazard, const Use& blamed, const Use& other, int allocation);

    /// One that would never see its flag is noted as `stale`.
    void FindPolls(const PollTest& waits, const Hazard& stale);
    void Report(const LaunchInfo& launch, const RivalWrites& rivals, Tally& tally) const;

private:
    /// The pairs of two calls. Those that values may excuse are kept apart by their place.
    struct Key {
        const Hazard* hazard = nullptr;  // or else a race
        const void* site = nullptr;
        const void* otherSite = nullptr;
        Space space = Space::GM;
        bool mayBePoll = false;
        std::optional<std::tuple<int, int64_t, int64_t>> place = {};

        auto operator<=>(const Key&) const = default;
    };

    struct Pair {
        Use blamed;
        Use other;
        int allocation;
        std::bitset<256> cores = {};  // that are blamed for this pair, or for one that it stands for

        void Merge(const Pair& pair);
    };

    void Note(Key key, const Use& blamed, const Use& other, int allocation, bool mayBeEqual);
    static Finding Describe(const LaunchInfo& launch, const Key& key, const Pair& pair);

    std::vector<std::unordered_map<const void*, uint64_t>> replaced_;  // by core and site, what its first flag replaced
    std::mutex mutex_;
    std::map<Key, Pair> pairs_;
    std::optional<std::map<const void*, Waiting>> polls_;  // unknown after a launch that was stopped
};

}  // namespace cubelab::check
