#include "model/machine/device.h"

#include <fmt/format.h>

#include <boost/scope_exit.hpp>
#include <cstring>
#include <mutex>

#include "model/host/page_guard.h"
#include "model/machine/run.h"
#include "model/machine/thread_pool.h"
#include "model/machine/traps.h"

namespace cubelab {
namespace {

constexpr int64_t MAX_BLOCKS = 65535;

/// What this thread is rehearsing.
struct Rehearsal {
    const Device* device = nullptr;
    StreamReader* reader = nullptr;
};

thread_local Rehearsal rehearsal;

std::optional<Finding> Refusal(const LaunchRequest& request, const Chip& chip)
{
    if (request.arch != 0 && request.arch != chip.arch->number) {
        return Finding{FindingKind::Unsupported,
                       fmt::format("{} was compiled for dav-{}, but the chip {} is a {}", request.kernelName,
                                   request.arch, chip.name, chip.arch->name),
                       {{request.site}},
                       fmt::format("pass --chip dav-{0}, or set CUBELAB_CHIP=dav-{0}", request.arch)};
    }
    if (request.blockCount < 1 || request.blockCount > MAX_BLOCKS) {
        return Finding{FindingKind::Limit,
                       fmt::format("{} is launched with {} blocks; the range is 1 to {}", request.kernelName,
                                   request.blockCount, MAX_BLOCKS),
                       {{request.site}}};
    }
    return std::nullopt;
}

LaunchInfo Describe(const LaunchRequest& request, const Chip& chip, bool isRehearsal)
{
    const int slots = request.type.cubeCores > 0 ? chip.cubeCores : chip.VectorCores();
    return {&chip,
            request.kernelName,
            {"a launch", request.site},
            request.stream,
            request.blockCount,
            static_cast<int>(std::min<int64_t>(slots, request.blockCount)),
            request.type.cubeCores,
            request.type.vectorCores,
            request.automaticSync,
            isRehearsal};
}

/// Reaches the running launch without the device's lock, which that launch holds.
class Interrupter {
public:
    void Set(bool isInterrupted)
    {
        const std::lock_guard lock(mutex_);
        isInterrupted_ = isInterrupted;
        Apply();
    }

    void Watch(Run* run)
    {
        const std::lock_guard lock(mutex_);
        run_ = run;
        Apply();
    }

private:
    void Apply()
    {
        if (isInterrupted_ && run_ != nullptr) {
            run_->Fail(LaunchStatus::Interrupted, std::nullopt);
        }
    }

    std::mutex mutex_;
    Run* run_ = nullptr;
    bool isInterrupted_ = false;
};

}  // namespace

struct Device::State {
    FindingLog& findings;
    Defaults defaults;
    std::mutex mutex;  // held for a whole launch, so that cores read the rest without it
    const Chip* chip = nullptr;
    int threads = 0;
    GlobalMemory memory;
    std::optional<ChipMemory> chipMemory;
    std::vector<StreamReader*> readers;
    bool reportsComplaints = true;
    ThreadPool pool;
    Interrupter interrupter;
    int64_t launchCount = 0;

    const Chip& GetChip() { return *(chip = chip != nullptr ? chip : &defaults.chip()); }
    int Threads() { return threads = threads != 0 ? threads : defaults.threads(); }

    void BeforeChanging(uintptr_t address, int64_t bytes)
    {
        if (chipMemory && memory.Around(address)) {
            chipMemory->GetLoans().Recall({{static_cast<int64_t>(address)}, bytes});
        }
    }

    void AnnounceAllocations(StreamReader& reader) const
    {
        for (const Allocation& allocation : memory.Allocations()) {
            reader.Allocated(static_cast<int64_t>(allocation.begin), allocation.bytes, true);
        }
    }

    void Announce(const void* to, const void* from, int64_t bytes, const CallSite& site)
    {
        for (StreamReader* reader : readers) {
            reader->HostCopied(reinterpret_cast<int64_t>(to), reinterpret_cast<int64_t>(from), bytes, site);
        }
    }
};

Device::Device(FindingLog& findings, Defaults defaults) : state_(std::make_unique<State>(findings, std::move(defaults)))
{
}

Device::~Device() = default;

const Chip& Device::GetChip()
{
    const std::lock_guard lock(state_->mutex);
    return state_->GetChip();
}

const Chip* Device::ChosenChip()
{
    const std::lock_guard lock(state_->mutex);
    return state_->chip;
}

void Device::SelectChip(const Chip& chip)
{
    const std::lock_guard lock(state_->mutex);
    state_->chip = &chip;
    state_->chipMemory.reset();
}

int Device::Threads()
{
    const std::lock_guard lock(state_->mutex);
    return state_->Threads();
}

void Device::SetThreads(int threads)
{
    const std::lock_guard lock(state_->mutex);
    state_->threads = std::clamp(threads, 1, MAX_THREADS);
}

void Device::SetReportsComplaints(bool isOn)
{
    const std::lock_guard lock(state_->mutex);
    state_->reportsComplaints = isOn;
}

void* Device::Allocate(int64_t bytes, Contents contents)
{
    CatchHostFaults();
    const std::lock_guard lock(state_->mutex);
    const int64_t left = state_->GetChip().memoryGibibytes * GIB - state_->memory.AllocatedBytes();
    void* address = bytes >= 0 && bytes <= left ? state_->memory.Allocate(bytes) : nullptr;
    if (address != nullptr) {
        for (StreamReader* reader : state_->readers) {
            reader->Allocated(reinterpret_cast<int64_t>(address), bytes, contents == Contents::Defined);
        }
    }
    return address;
}

bool Device::Free(void* address)
{
    const std::lock_guard lock(state_->mutex);
    const DeviceAccess access;
    if (const std::optional<Allocation> around = state_->memory.Around(reinterpret_cast<uintptr_t>(address))) {
        state_->BeforeChanging(around->begin, around->bytes);
    }
    if (!state_->memory.Free(address)) {
        return false;
    }
    for (StreamReader* reader : state_->readers) {
        reader->Freed(reinterpret_cast<int64_t>(address));
    }
    return true;
}

std::optional<Allocation> Device::FindAllocation(const void* address)
{
    const auto at = reinterpret_cast<uintptr_t>(address);
    const std::optional<Allocation> around = AllocationAround(address);
    return around && at - around->begin < static_cast<uint64_t>(around->bytes) ? around : std::nullopt;
}

std::optional<Allocation> Device::AllocationAround(const void* address)
{
    const std::lock_guard lock(state_->mutex);
    return state_->memory.Around(reinterpret_cast<uintptr_t>(address));
}

int64_t Device::AllocatedBytes()
{
    const std::lock_guard lock(state_->mutex);
    return state_->memory.AllocatedBytes();
}

void Device::HostCopy(void* to, const void* from, int64_t bytes, const void* site)
{
    const std::lock_guard lock(state_->mutex);
    const DeviceAccess access;
    state_->Announce(to, from, bytes, {"a host copy", site});
    state_->BeforeChanging(reinterpret_cast<uintptr_t>(to), bytes);
    if (to != from) {
        std::memmove(to, from, bytes);
    }
}

void Device::HostFill(void* to, uint8_t value, int64_t bytes, const void* site)
{
    const std::lock_guard lock(state_->mutex);
    const DeviceAccess access;
    state_->Announce(to, nullptr, bytes, {"a host fill", site});
    state_->BeforeChanging(reinterpret_cast<uintptr_t>(to), bytes);
    std::memset(to, value, bytes);
}

LaunchStatus Device::Launch(const LaunchRequest& request)
{
    const std::lock_guard lock(state_->mutex);
    const DeviceAccess access;
    const Chip& chip = state_->GetChip();
    if (std::optional<Finding> refusal = Refusal(request, chip)) {
        state_->findings.Report(std::move(*refusal));
        return LaunchStatus::Refused;
    }
    ChipMemory& chipMemory = state_->chipMemory ? *state_->chipMemory : state_->chipMemory.emplace(chip);
    chipMemory.GetLoans().BeginLaunch();
    LaunchInfo info = Describe(request, chip, rehearsal.device == this);
    info.number = state_->launchCount++;
    const std::span<StreamReader* const> readers =
        info.isRehearsal ? std::span(&rehearsal.reader, 1) : std::span(state_->readers);
    for (StreamReader* reader : readers) {
        reader->LaunchBegan(info);
    }
    Run run(request, info, chipMemory, state_->memory, readers, state_->findings);
    if (!info.isRehearsal && run.CoreCount() > 1 && std::ranges::any_of(readers, &StreamReader::AsksAboutPolls)) {
        run.StartProbe();
    }
    {
        state_->interrupter.Watch(&run);
        BOOST_SCOPE_EXIT_ALL(&) { state_->interrupter.Watch(nullptr); };
        state_->pool.Run(std::min(state_->Threads(), run.CoreCount()) - 1, [&] { run.Work(); });
    }
    run.FlushOutput();
    if (run.Probe() != nullptr && run.Status() == LaunchStatus::Done) {
        for (StreamReader* reader : readers) {
            reader->CoresFinished(std::bind_front(&WaitProbe::Waits, run.Probe()));
        }
    }
    if (state_->reportsComplaints) {
        run.Complaints().Flush(state_->findings);
    }
    for (StreamReader* reader : readers) {
        reader->LaunchEnded(run.Status() == LaunchStatus::Done);
    }
    if (std::optional<Finding> failure = run.TakeFailure()) {
        failure->sites.push_back({request.site, fmt::format("this launch of {} was stopped", request.kernelName)});
        state_->findings.Report(std::move(*failure));
    }
    return run.Status();
}

void Device::SetInterrupted(bool isInterrupted) { state_->interrupter.Set(isInterrupted); }

void Device::AddReader(StreamReader& reader)
{
    const std::lock_guard lock(state_->mutex);
    state_->readers.push_back(&reader);
    state_->AnnounceAllocations(reader);
}

void Device::Rehearse(StreamReader& reader, const std::function<void()>& launches)
{
    {
        const std::lock_guard lock(state_->mutex);
        state_->AnnounceAllocations(reader);
    }
    const Rehearsal outer = std::exchange(rehearsal, {this, &reader});
    BOOST_SCOPE_EXIT_ALL(&) { rehearsal = outer; };
    launches();
}

void Device::RemoveReader(StreamReader& reader)
{
    const std::lock_guard lock(state_->mutex);
    std::erase(state_->readers, &reader);
}

void Device::IfIdle(const std::function<void()>& work)
{
    if (const std::unique_lock lock(state_->mutex, std::try_to_lock); lock) {
        work();
    }
}

}  // namespace cubelab
