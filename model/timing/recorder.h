#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>

#include "model/timing/core_recorder.h"

namespace cubelab::timing {

/// Makes a trace of each launch that runs to its end.
class Recorder : public StreamReader {
public:
    /// A longer launch is not timed, since its trace would take more than a quarter of a gigabyte.
    static constexpr int64_t MOST_INSTRUCTIONS = 48'000'000;

    /// Gets no trace for a launch that is too long.
    using OnTrace = std::function<void(const LaunchInfo& launch, std::optional<Trace> trace)>;

    explicit Recorder(OnTrace onTrace) : onTrace_(std::move(onTrace)) {}

    void Allocated(int64_t address, int64_t bytes, bool /*defined*/) override { allocations_[address] = bytes; }
    void Freed(int64_t address) override { allocations_.erase(address); }
    void LaunchBegan(const LaunchInfo& launch) override;
    void BlockBegan(const CoreId& core, int64_t block, const MemoryView& memory) override;
    void Issued(const CoreId& core, const Instruction& instruction) override;
    void BlockEnded(const CoreId& core) override { cores_[FlatIndex(launch_, core)]->EndBlock(); }
    void LaunchEnded(bool completed) override;

private:
    Trace Assemble();

    OnTrace onTrace_;
    std::map<int64_t, int64_t> allocations_;  // their bytes, by address
    LaunchInfo launch_ = {};
    FlagStores flags_;
    std::vector<std::unique_ptr<CoreRecorder>> cores_;
    std::atomic<int64_t> instructions_ = 0;  // roughly
};

}  // namespace cubelab::timing
