// Each byte of garbage has a one-byte mark. It numbers an origin: where the garbage arose, and the calls that it
// passed.
#pragma once

#include <array>
#include <atomic>
#include <map>
#include <mutex>

#include "model/report/finding.h"

namespace cubelab::check {

using Mark = uint8_t;
inline constexpr Mark CLEAN = 0;
/// Bytes that nothing has written, and that no instruction has carried anywhere yet.
inline constexpr Mark UNWRITTEN = 0xff;

inline constexpr uint8_t ALL_BITS = 0xff;

struct Origin {
    Finding finding;           // what to report if the garbage reaches an output
    bool isFinite = false;     // earlier values of the kernel, which a factor of zero makes harmless
    bool isPadding = false;    // beyond the m or n of an Mmad, in its last fractal
    bool repeatsData = false;  // copies of an element beside it, which change no maximum or minimum
    uint8_t bits = ALL_BITS;   // of the byte that are garbage, where it holds several results
    Mark cause = CLEAN;        // the first mark that this garbage had
};

/// The origins of one device.
class OriginTable {
public:
    /// Frees the marks, none of which is in use.
    void Forget()
    {
        origins_.resize(UNTRACED_PADDING + 1);
        marks_.clear();
    }

    /// For a new launch, whose sizes may differ: the next core that comes to an origin describes it again.
    void Reopen()
    {
        for (auto& [key, entry] : marks_) {
            entry.core = INT32_MAX;
        }
    }

private:
    friend class Origins;

    struct Entry {
        Mark mark;
        int core;  // that described it
    };

    /// For garbage that arises after the marks have run out.
    static constexpr Mark UNTRACED = 1;
    static constexpr Mark UNTRACED_PADDING = 2;
    static inline const Finding NO_ORIGIN = {FindingKind::Uninitialized, "a kernel uses data that it has not written"};

    std::mutex mutex_;
    std::vector<Origin> origins_ = {{NO_ORIGIN}, {NO_ORIGIN}, {.finding = NO_ORIGIN, .isPadding = true}};
    std::map<std::tuple<Mark, const void*, const char*>, Entry> marks_;
    std::array<std::atomic<uint8_t>, UNWRITTEN + 1> cleanBits_ = {};  // asked for each lane, so without the lock
};

/// One core's way to the table. Safe from any thread.
class Origins {
public:
    Origins(OriginTable& table, int core) : table_(table), core_(core) {}

    /// The mark that garbage marked `parent` gets at `site`. `extend` adds to a copy of its origin. The lowest core's
    /// description is the one that stays, whichever core comes first.
    template <class Extend>
    Mark After(Mark parent, const void* site, const char* event, Extend extend)
    {
        const std::lock_guard lock(table_.mutex_);
        std::vector<Origin>& origins = table_.origins_;
        const auto known = table_.marks_.find({parent, site, event});
        const bool isNew = known == table_.marks_.end();
        if (!isNew && known->second.core <= core_) {
            return known->second.mark;
        }
        const bool isFirst = parent == CLEAN || parent == UNWRITTEN;
        if (isNew && origins.size() == UNWRITTEN) {
            return isFirst ? OriginTable::UNTRACED : parent;
        }
        const Mark mark = isNew ? static_cast<Mark>(origins.size()) : known->second.mark;
        Origin origin = isFirst ? Origin{.finding = {FindingKind::Uninitialized, ""}, .cause = mark} : origins[parent];
        extend(origin);
        table_.cleanBits_[mark] = ~origin.bits;
        if (isNew) {
            origins.push_back(std::move(origin));
        } else {
            origins[mark] = std::move(origin);
        }
        table_.marks_[{parent, site, event}] = {mark, core_};
        return mark;
    }

    /// The mark of garbage that lies beyond the m or n of the Mmad at `site`.
    Mark AsPadding(Mark mark, const void* site)
    {
        const Mark padding = After(mark, site, "padding", [](Origin& origin) { origin.isPadding = true; });
        return Of(padding).isPadding ? padding : OriginTable::UNTRACED_PADDING;
    }

    uint8_t BitsOf(Mark mark) const { return mark == CLEAN ? 0 : ~table_.cleanBits_[mark]; }

    /// The mark of a byte in which only `bits` hold that garbage. It has an origin already.
    Mark InBits(Mark mark, uint8_t bits)
    {
        if (mark == CLEAN || bits == 0 || BitsOf(mark) == bits) {
            return bits == 0 ? CLEAN : mark;
        }
        const Mark part = After(mark, &table_.cleanBits_[bits], "bits", [&](Origin& origin) { origin.bits = bits; });
        return BitsOf(part) == bits ? part : CLEAN;
    }

    Origin Of(Mark mark) const
    {
        const std::lock_guard lock(table_.mutex_);
        return table_.origins_[mark < table_.origins_.size() ? mark : OriginTable::UNTRACED];
    }

    /// What garbage with this mark does to the result of a reduction.
    Mark Reduced(Mark mark, bool isSum) const
    {
        if (mark == CLEAN || mark == UNWRITTEN || isSum) {
            return mark;
        }
        const std::lock_guard lock(table_.mutex_);
        return mark < table_.origins_.size() && table_.origins_[mark].repeatsData ? CLEAN : mark;
    }

private:
    OriginTable& table_;
    int core_;
};

}  // namespace cubelab::check
