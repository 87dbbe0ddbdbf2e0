// A bug in a loop that runs on every core is one finding, with a count.
#pragma once

#include <bitset>
#include <map>
#include <mutex>
#include <tuple>

#include "model/report/finding_log.h"

namespace cubelab {

class Tally {
public:
    /// What makes two occurrences the same finding. `rule` is any address that stands for the rule.
    struct Key {
        const void* rule;
        const void* site;
        const void* otherSite = nullptr;

        auto operator<=>(const Key&) const = default;
    };

    /// The lowest core's first occurrence is the one described, so `describe` is called only for one that may be it. In
    /// its fix, <0> and <1> stand for the lines of its sites.
    template <class Describe>
    void Note(const Key& key, int core, Describe describe)
    {
        const std::lock_guard lock(mutex_);
        Entry& entry = entries_[key];
        if (entry.count++ == 0 || core < entry.order.first) {
            entry.finding = describe();
            entry.order = {core, described_++};
        }
        entry.cores.set(core);
    }

    /// For a finding between cores, which has its counts already. These come first, since they explain others.
    void Add(Finding finding);

    /// Reports what has been noted, core by core and in the order of their programs, and forgets it.
    void Flush(FindingLog& findings);

private:
    struct Entry {
        Finding finding = {};
        std::pair<int, size_t> order;
        int64_t count = 0;
        std::bitset<256> cores = {};
    };

    size_t described_ = 0;
    std::vector<Finding> betweenCores_;
    std::mutex mutex_;
    std::map<Key, Entry> entries_;
};

}  // namespace cubelab
