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
        int64_t launch;
        int core;
        bool isScalar = false;
    };

    /// What a launch has read of single integers in tensors, such as the sizes of groups or the numbers of rows.
    enum class Lists : uint8_t { None, Some, WithZero };

    GmShadow(int64_t bytes, bool defined);

    /// Bytes that the host has written.
    void Define(int64_t offset, int64_t count);
    void NoteStore(const CoreStep& step, const Touch& touch);
    /// `copy` is the host's, or null when the allocation is given up.
    void ReportGarbage(const ByteExtent& extent, const CallSite* copy, Origins& origins, Tally& tally) const;

    /// Whether the data of a launch may have asked for these holes.
    bool MayBeSkipped(int64_t shortest, int64_t total, bool isEnd) const;

    int64_t bytes;
    Shadow shadow;  // to the end of the last block, which copies may use
    std::mutex mutex;
    std::optional<Store> lastStore;
    bool hasUnreadGarbage = false;
    int64_t lastStoringLaunch = -1;
    int64_t shortestCopiedRun = INT64_MAX;
    Lists lists = Lists::None;  // of the launch of the last store, or else of the last launch
    bool wasRead = false;       // by this launch
};

}  // namespace cubelab::check
