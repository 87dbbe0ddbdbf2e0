#include "model/check/race/clock.h"

namespace cubelab::check {
namespace {

using Entry = std::pair<int, Times>;

const Times* Find(const std::vector<Entry>& entries, int core)
{
    const auto found = std::ranges::lower_bound(entries, core, {}, &Entry::first);
    return found != entries.end() && found->first == core ? &found->second : nullptr;
}

bool KnowsAllOf(const std::vector<Entry>& entries, const std::vector<Entry>& others)
{
    auto entry = entries.begin();
    return std::ranges::all_of(others, [&](const Entry& other) {
        entry = std::find_if(entry, entries.end(), [&](const Entry& next) { return next.first >= other.first; });
        return entry != entries.end() && entry->first == other.first &&
               std::ranges::equal(entry->second, other.second, std::greater_equal());
    });
}

}  // namespace

int64_t Clock::TimeOf(int core, int lane) const
{
    const Times* times = others_ == nullptr ? nullptr : Find(*others_, core);
    return times == nullptr ? 0 : (*times)[lane];
}

void Clock::JoinOthers(const Others& others)
{
    if (others_ != nullptr && KnowsAllOf(*others_, *others)) {
        return;
    }
    if (others_ == nullptr || KnowsAllOf(*others, *others_)) {
        others_ = others;
        return;
    }
    std::vector<Entry> both(others_->size() + others->size());
    std::ranges::merge(*others_, *others, both.begin(), {}, &Entry::first, &Entry::first);
    std::vector<Entry> joined;
    for (const Entry& entry : both) {
        if (joined.empty() || joined.back().first != entry.first) {
            joined.push_back(entry);
        }
        JoinTimes(joined.back().second, entry.second);
    }
    others_ = std::make_shared<const std::vector<Entry>>(std::move(joined));
}

Clock Clock::Exported(int core) const
{
    Clock exported;
    exported.others_ = others_;
    exported.JoinOthers(std::make_shared<const std::vector<Entry>>(1, Entry{core, own_}));
    return exported;
}

void Clock::Import(int core, const Clock& exported)
{
    JoinOthers(exported.others_);
    if (const Times* ours = Find(*exported.others_, core)) {
        JoinTimes(own_, *ours);
    }
}

}  // namespace cubelab::check
