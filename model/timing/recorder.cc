#include "model/timing/recorder.h"

#include <unordered_map>

#include "model/timing/transfer_survey.h"

namespace cubelab::timing {

void Recorder::LaunchBegan(const LaunchInfo& launch)
{
    launch_ = launch;
    cores_.resize(CoreCount(launch));
    instructions_ = 0;
    flags_.Clear();
}

void Recorder::BlockBegan(const CoreId& core, int64_t /*block*/, const MemoryView& /*memory*/)
{
    if (auto& recorder = cores_[FlatIndex(launch_, core)]; recorder == nullptr) {
        recorder = std::make_unique<CoreRecorder>(core, FlatIndex(launch_, core), flags_);
    }
}

void Recorder::Issued(const CoreId& core, const Instruction& instruction)
{
    constexpr size_t BATCH = 4096;
    if (instructions_.load(std::memory_order_relaxed) > MOST_INSTRUCTIONS) {
        return;
    }
    CoreRecorder& recorder = *cores_[FlatIndex(launch_, core)];
    const size_t before = recorder.trace.program.size();
    recorder.Add(instruction);
    if (recorder.trace.program.size() / BATCH != before / BATCH) {
        instructions_ += BATCH;
    }
}

void Recorder::LaunchEnded(bool completed)
{
    if (completed) {
        onTrace_(launch_, instructions_ > MOST_INSTRUCTIONS ? std::nullopt : std::optional(Assemble()));
    }
    cores_.clear();
}

Trace Recorder::Assemble()
{
    Trace trace = {launch_, launch_.kernelName};
    std::map<int64_t, int> numbers;  // of allocations, by address
    std::map<GmShape, std::unordered_map<int64_t, uint32_t>> known;
    const auto add = [&](int64_t address, const GmShape& shape) {
        // Outside the allocations are only a kernel's constants.
        const auto after = allocations_.upper_bound(address);
        const bool isInside =
            after != allocations_.begin() && address - std::prev(after)->first < std::prev(after)->second;
        const int64_t base = isInside ? std::prev(after)->first : address;
        const int number = numbers.try_emplace(base, static_cast<int>(numbers.size())).first->second;
        trace.transfers.push_back({number, address - base, shape});
    };
    for (const auto& core : cores_) {
        std::vector<std::unordered_map<int64_t, uint32_t>*> byShape;
        for (const GmShape& shape : core->shapes) {
            byShape.push_back(&known[shape]);
        }
        core->trace.transfers.reserve(core->transfers.size());
        for (const auto& [address, shape] : core->transfers) {
            const auto [entry, isNew] = byShape[shape]->try_emplace(address, trace.transfers.size());
            if (isNew) {
                add(address, core->shapes[shape]);
            }
            core->trace.transfers.push_back(entry->second);
        }
        trace.cores.push_back(std::move(core->trace));
    }
    SurveyTransfers(trace, static_cast<int>(numbers.size()));
    return trace;
}

}  // namespace cubelab::timing
