// The findings of an earlier report, which a team knows of and does not want its runs to fail on.
//
// An entry is recognised by its kind and by the code at its sites: the file's name, the function, and the statement.
// Lines, folders, shapes, addresses and cores play no part. Where a function has the statement twice, the lines around
// it decide. An entry stands for one place, so a second place that looks the same is a new finding.
#pragma once

#include <map>
#include <mutex>

#include "model/report/record.h"

namespace cubelab {

/// Safe from any thread.
class Baseline {
public:
    /// Throws std::invalid_argument for a file that is not a report.
    explicit Baseline(const std::string& path);

    bool Accepts(const FindingRecord& finding);

    bool IsAt(const std::string& path) const;
    /// The file as it was read.
    const std::string& Text() const { return text_; }
    /// The numbers of the entries that have accepted it.
    std::vector<size_t> EntriesOf(const FindingRecord& finding) const;
    /// How many findings it has accepted, and which of its entries have not occurred. Each line ends in a newline.
    std::string Summary() const;

private:
    struct Entry {
        FindingRecord finding;
        std::vector<size_t> numbers;  // in the file, where format 1 repeats a finding for each launch that it stops
        std::string place = {};       // of what it has accepted
    };

    std::string path_;
    std::string text_;
    mutable std::mutex mutex_;
    std::vector<Entry> entries_;
    std::map<std::string, size_t> acceptedBy_;  // by a finding's identity
};

}  // namespace cubelab
