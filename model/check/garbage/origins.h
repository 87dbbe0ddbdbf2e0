// Garbage is marked with one byte, which stands for the story of where it came from.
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
    Finding finding;         // as far as the story goes
    bool isFinite = false;   // earlier values of the kernel, which a factor of zero makes harmless
    bool isPadding = false;  // beyond the m or n of an Mmad, in its last fractal
};

/// Safe from any thread.
class Origins {
public:
    /// The mark of `parent`'s story after it has passed `site`. `tell` continues a copy of it, the first time only.
    template <class Tell>
    Mark After(Mark parent, const void* site, const char* event, Tell tell)
    {
        const std::lock_guard lock(mutex_);
        if (const auto known = marks_.find({parent, site, event}); known != marks_.end()) {
            return known->second;
        }
        const bool isFirst = parent == CLEAN || parent == UNWRITTEN;
        if (origins_.size() == UNWRITTEN) {
            return isFirst ? UNTOLD : parent;
        }
        Origin origin = isFirst ? Origin{{FindingKind::Uninitialized, ""}} : origins_[parent];
        tell(origin);
        origins_.push_back(std::move(origin));
        return marks_[{parent, site, event}] = static_cast<Mark>(origins_.size() - 1);
    }

    /// The mark of garbage that lies beyond the m or n of the Mmad at `site`.
    Mark AsPadding(Mark mark, const void* site)
    {
        const Mark padding = After(mark, site, "padding", [](Origin& origin) { origin.isPadding = true; });
        return Of(padding).isPadding ? padding : UNTOLD_PADDING;
    }

    /// Frees the marks, none of which is in use.
    void Forget()
    {
        origins_.resize(UNTOLD_PADDING + 1);
        marks_.clear();
    }

    Origin Of(Mark mark)
    {
        const std::lock_guard lock(mutex_);
        return origins_[mark < origins_.size() ? mark : UNTOLD];
    }

private:
    /// For garbage that arises after the marks have run out.
    static constexpr Mark UNTOLD = 1;
    static constexpr Mark UNTOLD_PADDING = 2;
    static inline const Finding NO_STORY = {FindingKind::Uninitialized, "a kernel uses data that it has not written"};

    std::mutex mutex_;
    std::vector<Origin> origins_ = {{NO_STORY}, {NO_STORY}, {.finding = NO_STORY, .isPadding = true}};
    std::map<std::tuple<Mark, const void*, const char*>, Mark> marks_;
};

}  // namespace cubelab::check
