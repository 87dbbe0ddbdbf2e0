// Each byte of garbage has a one-byte mark. It numbers an origin: where the garbage arose, and the calls that it
// passed.
#pragma once

#include <map>
#include <mutex>

#include "model/report/finding.h"

namespace cubelab::check {

using Mark = uint8_t;
inline constexpr Mark CLEAN = 0;
/// Bytes that nothing has written, and that no instruction has carried anywhere yet.
inline constexpr Mark UNWRITTEN = 0xff;

struct Origin {
    Finding finding;           // what to report if the garbage reaches an output
    bool isFinite = false;     // earlier values of the kernel, which a factor of zero makes harmless
    bool isPadding = false;    // beyond the m or n of an Mmad, in its last fractal
    bool repeatsData = false;  // copies of an element beside it, which change no maximum or minimum
};

/// Safe from any thread.
class Origins {
public:
    /// The mark that garbage marked `parent` gets at `site`. The first time, `extend` adds to a copy of its origin.
    template <class Extend>
    Mark After(Mark parent, const void* site, const char* event, Extend extend)
    {
        const std::lock_guard lock(mutex_);
        if (const auto known = marks_.find({parent, site, event}); known != marks_.end()) {
            return known->second;
        }
        const bool isFirst = parent == CLEAN || parent == UNWRITTEN;
        if (origins_.size() == UNWRITTEN) {
            return isFirst ? UNTRACED : parent;
        }
        Origin origin = isFirst ? Origin{{FindingKind::Uninitialized, ""}} : origins_[parent];
        extend(origin);
        origins_.push_back(std::move(origin));
        return marks_[{parent, site, event}] = static_cast<Mark>(origins_.size() - 1);
    }

    /// The mark of garbage that lies beyond the m or n of the Mmad at `site`.
    Mark AsPadding(Mark mark, const void* site)
    {
        const Mark padding = After(mark, site, "padding", [](Origin& origin) { origin.isPadding = true; });
        return Of(padding).isPadding ? padding : UNTRACED_PADDING;
    }

    /// Frees the marks, none of which is in use.
    void Forget()
    {
        origins_.resize(UNTRACED_PADDING + 1);
        marks_.clear();
    }

    Origin Of(Mark mark)
    {
        const std::lock_guard lock(mutex_);
        return origins_[mark < origins_.size() ? mark : UNTRACED];
    }

    /// What garbage with this mark does to the result of a reduction.
    Mark Reduced(Mark mark, bool isSum)
    {
        if (mark == CLEAN || mark == UNWRITTEN || isSum) {
            return mark;
        }
        const std::lock_guard lock(mutex_);
        return mark < origins_.size() && origins_[mark].repeatsData ? CLEAN : mark;
    }

private:
    /// For garbage that arises after the marks have run out.
    static constexpr Mark UNTRACED = 1;
    static constexpr Mark UNTRACED_PADDING = 2;
    static inline const Finding NO_ORIGIN = {FindingKind::Uninitialized, "a kernel uses data that it has not written"};

    std::mutex mutex_;
    std::vector<Origin> origins_ = {{NO_ORIGIN}, {NO_ORIGIN}, {.finding = NO_ORIGIN, .isPadding = true}};
    std::map<std::tuple<Mark, const void*, const char*>, Mark> marks_;
};

}  // namespace cubelab::check
