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

    /// `describe` is called for the first occurrence only. In its fix, <0> and <1> stand for the lines of its sites.
    template <class Describe>
    void Note(const Key& key, int core, Describe describe)
    {
        const std::lock_guard lock(mutex_);
        auto entry = entries_.find(key);
        if (entry == entries_.end()) {
            entry = entries_.emplace(key, Entry{describe(), entries_.size()}).first;
        } else {
            ++entry->second.finding.count;
        }
        entry->second.cores.set(core);
    }

    /// Reports what has been noted, in the order in which it was first seen, and forgets it.
    void Flush(FindingLog& findings);

private:
    struct Entry {
        Finding finding;
        size_t order;
        std::bitset<256> cores = {};
    };

    std::mutex mutex_;
    std::map<Key, Entry> entries_;
};

}  // namespace cubelab
