// Some faults do harm only if what they spoil reaches an output, and are then reported there as errors. Otherwise they
// deserve a warning. So that one fault is one finding, that warning waits for the end of the launch.
#pragma once

#include <bitset>

#include "model/check/garbage/origins.h"
#include "model/report/tally.h"

namespace cubelab::check {

/// Safe from any thread.
class Suspicions {
public:
    using Causes = std::bitset<UNWRITTEN + 1>;

    /// `cause` is that of the garbage which the fault makes, or CLEAN.
    template <class Describe>
    void Note(const Tally::Key& key, int core, Mark cause, Describe describe)
    {
        const std::lock_guard lock(mutex_);
        auto entry = entries_.find({core, key});
        if (entry == entries_.end()) {
            entry = entries_.emplace(std::pair(core, key), Entry{describe()}).first;
            entry->second.warning.severity = Severity::Warning;
        }
        ++entry->second.count;
        causes_[key][cause] = cause != CLEAN;
    }

    bool Empty() const { return entries_.empty(); }

    /// Warns of the faults that have left no garbage in GM, and forgets all.
    void Flush(const Causes& inGm, Tally& tally)
    {
        for (const auto& [where, entry] : entries_) {
            const auto& [core, key] = where;
            for (int64_t time = 0; time < entry.count && (causes_[key] & inGm).none(); ++time) {
                tally.Note(key, core, [&] { return entry.warning; });
            }
        }
        entries_.clear();
        causes_.clear();
    }

private:
    struct Entry {
        Finding warning;
        int64_t count = 0;
    };

    std::mutex mutex_;
    std::map<std::pair<int, Tally::Key>, Entry> entries_;
    std::map<Tally::Key, Causes> causes_;
};

}  // namespace cubelab::check
