#include "model/machine/device.h"

#include <fmt/format.h>
#include <sched.h>

#include <boost/scope_exit.hpp>
#include <charconv>
#include <cstring>
#include <mutex>

#include "model/check/checker.h"
#include "model/machine/run.h"
#include "model/machine/thread_pool.h"
#include "model/profile/program_timer.h"
#include "model/report/settings.h"

namespace cubelab {
namespace {

constexpr int64_t MAX_BLOCKS = 65535;
constexpr int MAX_THREADS = 1024;

thread_local StreamReader* rehearsalReader = nullptr;

const Chip& ChipFromEnvironment(std::string_view otherwise)
{
    const std::string name = Setting("CUBELAB_CHIP");
    try {
        return FindChip(name.empty() ? otherwise : name);
    } catch (const std::invalid_argument& error) {
        ExitForBadUsage(fmt::format("CUBELAB_CHIP: {}", error.what()));
    }
}

int ThreadsFromEnvironment()
{
    const std::string setting = Setting("CUBELAB_THREADS");
    const std::string_view text = setting;
    if (text.empty()) {
        cpu_set_t usable;
        return sched_getaffinity(0, sizeof usable, &usable) == 0 ? CPU_COUNT(&usable) : 1;
    }
    int threads = 0;
    if (std::from_chars(text.begin(), text.end(), threads).ptr != text.end() || threads < 1 || threads > MAX_THREADS) {
        ExitForBadUsage(fmt::format("CUBELAB_THREADS is '{}'; it takes a number from 1 to {}", text, MAX_THREADS));
    }
    return threads;
}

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

LaunchInfo Describe(const LaunchRequest& request, const Chip& chip)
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
            rehearsalReader != nullptr};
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
    std::mutex mutex;  // held for a whole launch, so that cores read the rest without it
    const Architecture* declaredArch = nullptr;
    const Chip* declaredChip = nullptr;
    const Chip* chip = nullptr;
    int threads = 0;
    GlobalMemory memory;
    std::optional<ChipMemory> chipMemory;
    std::vector<StreamReader*> readers;
    std::unique_ptr<check::Checker> checker;
    std::unique_ptr<profile::ProgramTimer> timer = profile::ProgramTimer::FromEnvironment();
    ThreadPool pool;
    Interrupter interrupter;

    const Chip& ProgramsChip() const
    {
        if (declaredChip != nullptr) {
            return *declaredChip;
        }
        return declaredArch == nullptr ? DefaultChip() : FindChip(declaredArch->defaultChip);
    }

    const Chip& GetChip() { return *(chip = chip != nullptr ? chip : &ChipFromEnvironment(ProgramsChip().name)); }
    int Threads() { return threads = threads != 0 ? threads : ThreadsFromEnvironment(); }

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

Device::Device() : state_(std::make_unique<State>())
{
    SetChecking(ChecksWanted());
    if (state_->timer != nullptr) {
        AddReader(*state_->timer);
    }
    std::atexit([] {
        Instance().FinishChecks();
        State& state = *Instance().state_;
        if (const std::unique_lock lock(state.mutex, std::try_to_lock); lock && state.timer != nullptr) {
            state.timer->Finish();
        }
    });
}
Device::~Device() = default;

Device& Device::Instance()
{
    // Never destroyed: programs free device memory from their own static destructors.
    static auto* device = new Device;
    return *device;
}

const Chip& Device::GetChip()
{
    const std::lock_guard lock(state_->mutex);
    return state_->GetChip();
}

void Device::SelectChip(const Chip& chip)
{
    const std::lock_guard lock(state_->mutex);
    state_->chip = &chip;
    state_->chipMemory.reset();
}

void Device::DeclareChip(const Chip& chip)
{
    const std::lock_guard lock(state_->mutex);
    const Chip* earlier = state_->chip != nullptr ? state_->chip : state_->declaredChip;
    if (earlier == nullptr) {
        state_->declaredChip = &chip;
    } else if (earlier != &chip && Setting("CUBELAB_CHIP").empty()) {
        ReportOnce(
            {FindingKind::Unsupported,
             fmt::format("a part of the program was built for the {}, but it runs on the {}, which was chosen first",
                         chip.name, earlier->name),
             {},
             "build every part with the same --npu-soc, or set CUBELAB_CHIP",
             Severity::Warning});
    }
}

void Device::DeclareArchitecture(int arch)
{
    const std::lock_guard lock(state_->mutex);
    state_->declaredArch = state_->declaredArch != nullptr ? state_->declaredArch : FindArchitecture(arch);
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

void Device::SetChecking(bool isOn)
{
    const std::lock_guard lock(state_->mutex);
    if (!isOn) {
        std::erase(state_->readers, state_->checker.get());
        state_->checker.reset();
    } else if (state_->checker == nullptr) {
        state_->checker = std::make_unique<check::Checker>();
        state_->readers.push_back(state_->checker.get());
        state_->AnnounceAllocations(*state_->checker);
    }
}

void Device::FinishChecks()
{
    // A program may exit while another of its threads is in a launch.
    const std::unique_lock lock(state_->mutex, std::try_to_lock);
    if (lock && state_->checker != nullptr) {
        state_->checker->ReportUnread();
    }
}

void* Device::Allocate(int64_t bytes, Contents contents)
{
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
    const std::lock_guard lock(state_->mutex);
    const auto at = reinterpret_cast<uintptr_t>(address);
    const std::optional<Allocation> around = state_->memory.Around(at);
    return around && at - around->begin < static_cast<uint64_t>(around->bytes) ? around : std::nullopt;
}

int64_t Device::AllocatedBytes()
{
    const std::lock_guard lock(state_->mutex);
    return state_->memory.AllocatedBytes();
}

void Device::HostCopy(void* to, const void* from, int64_t bytes, const void* site)
{
    const std::lock_guard lock(state_->mutex);
    state_->Announce(to, from, bytes, {"a host copy", site});
    state_->BeforeChanging(reinterpret_cast<uintptr_t>(to), bytes);
    std::memmove(to, from, bytes);
}

void Device::HostFill(void* to, uint8_t value, int64_t bytes, const void* site)
{
    const std::lock_guard lock(state_->mutex);
    state_->Announce(to, nullptr, bytes, {"a host fill", site});
    state_->BeforeChanging(reinterpret_cast<uintptr_t>(to), bytes);
    std::memset(to, value, bytes);
}

LaunchStatus Device::Launch(const LaunchRequest& request)
{
    const std::lock_guard lock(state_->mutex);
    const Chip& chip = state_->GetChip();
    if (std::optional<Finding> refusal = Refusal(request, chip)) {
        Report(std::move(*refusal));
        return LaunchStatus::Refused;
    }
    ChipMemory& chipMemory = state_->chipMemory ? *state_->chipMemory : state_->chipMemory.emplace(chip);
    chipMemory.GetLoans().BeginLaunch();
    const LaunchInfo info = Describe(request, chip);
    const std::span<StreamReader* const> readers =
        info.isRehearsal ? std::span(&rehearsalReader, 1) : std::span(state_->readers);
    for (StreamReader* reader : readers) {
        reader->LaunchBegan(info);
    }
    Run run(request, info, chipMemory, state_->memory, readers);
    if (state_->checker != nullptr && !info.isRehearsal && run.CoreCount() > 1) {
        run.StartProbe();
    }
    {
        state_->interrupter.Watch(&run);
        BOOST_SCOPE_EXIT_ALL(&) { state_->interrupter.Watch(nullptr); };
        state_->pool.Run(std::min(state_->Threads(), run.CoreCount()) - 1, [&] { run.Work(); });
    }
    run.FlushOutput();
    if (run.Probe() != nullptr && run.Status() == LaunchStatus::Done) {
        state_->checker->JudgePolls(std::bind_front(&WaitProbe::Waits, run.Probe()));
    }
    if (state_->checker != nullptr) {
        run.Complaints().Flush();
    }
    for (StreamReader* reader : readers) {
        reader->LaunchEnded(run.Status() == LaunchStatus::Done);
    }
    if (std::optional<Finding> failure = run.TakeFailure()) {
        failure->sites.push_back({request.site, fmt::format("this launch of {} was stopped", request.kernelName)});
        Report(std::move(*failure));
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
    rehearsalReader = &reader;
    BOOST_SCOPE_EXIT_ALL() { rehearsalReader = nullptr; };
    launches();
}

void Device::RemoveReader(StreamReader& reader)
{
    const std::lock_guard lock(state_->mutex);
    std::erase(state_->readers, &reader);
}

LaunchStatus Launch(const LaunchRequest& request) { return Device::Instance().Launch(request); }
void DeclareChip(const char* name) { Device::Instance().DeclareChip(FindChip(name)); }
void DeclareArchitecture(int arch) { Device::Instance().DeclareArchitecture(arch); }

}  // namespace cubelab
