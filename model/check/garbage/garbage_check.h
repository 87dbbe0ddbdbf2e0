// Uninitialised and stale data is followed from instruction to instruction, and reported where it becomes an output.
#pragma once

#include <atomic>
#include <memory>

#include "model/check/garbage/buffer_shadow.h"
#include "model/check/garbage/gm_shadow.h"
#include "model/execute/execute.h"

namespace cubelab::check {

class GarbageCheck {
public:
    /// A place in an allocation, or on the host when `allocation` is negative.
    struct Place {
        int allocation = -1;
        int64_t offset = 0;
    };

    explicit GarbageCheck(Tally& tally) : tally_(tally) {}

    void Allocate(int allocation, int64_t bytes, bool defined);
    void Free(int allocation);
    void HostCopy(Place to, Place from, int64_t bytes, const CallSite& site);
    /// Reports the garbage in GM that nothing has read.
    void ReportUnread();

    void BeginLaunch(const LaunchInfo& launch);
    /// Garbage is followed only when the step `isWhole`, with a touch for each of its regions.
    void Execute(const CoreStep& step, const MemoryView& values, bool isWhole);
    void EndLaunch(bool completed);

private:
    BufferShadow& BufferOf(const CoreStep& step, const Touch& touch);
    void ReportUnread(GmShadow& memory);

    Tally& tally_;
    Origins origins_;
    std::vector<std::unique_ptr<GmShadow>> allocations_;
    const Architecture* arch_ = nullptr;
    std::atomic<bool> hasReadList_ = false;  // in this launch
    // Kept between launches, and reset on first use.
    std::vector<std::pair<bool, std::unique_ptr<BufferShadow>>> buffers_;
    std::vector<std::vector<Mark>> registers_;  // by core
};

}  // namespace cubelab::check
