#pragma once

#include "model/check/core_step.h"
#include "model/check/garbage/shadow.h"

namespace cubelab::check {

/// What is known of the content of one GM allocation. Garbage here is a bug once it is an output: when the host copies
/// it, or when no kernel has read the allocation since. A workspace may hold any that its reader crops.
struct GmShadow {
    /// The last store of a kernel, which lets a report give a range of bytes as rows and columns.
    struct Store {
        CallSite site;
        DType type;
        int64_t pitch;  // 0 when its rows are not known
        bool isFractal;
        bool followsList;  // its launch had read single values of a tensor, such as the sizes of groups
    };

    GmShadow(int64_t bytes, bool defined);

    /// Bytes that the host has written.
    void Define(int64_t offset, int64_t count);
    void NoteStore(const CoreStep& step, const Touch& touch, bool followsList);
    /// `copy` is the host's, or null when the allocation is given up.
    void ReportGarbage(const ByteExtent& extent, const CallSite* copy, Origins& origins, Tally& tally) const;

    int64_t bytes;
    Shadow shadow;  // to the end of the last block, which copies may use
    std::mutex mutex;
    std::optional<Store> lastStore;
    bool hasUnreadGarbage = false;
    bool lastLaunchFollowedList = false;  // even if it stored nothing here
    bool wasRead = false;                 // by this launch
};

}  // namespace cubelab::check
