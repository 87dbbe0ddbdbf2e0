#include "model/check/host/host_order.h"

#include "model/isa/cross_route.h"
#include "model/report/finding_log.h"

namespace cubelab::check {
namespace {

/// A core joins a touch to one of its last few, since a loop takes turns between its operands.
constexpr size_t JOINED_TOUCHES = 4;
constexpr size_t MAX_CORE_TOUCHES = 256;
constexpr size_t MAX_POOLED_BLOCKS = 1024;

AccessKind WithoutUpdate(AccessKind kind) { return kind == AccessKind::Update ? AccessKind::Write : kind; }
std::string_view VerbOf(AccessKind kind) { return kind == AccessKind::Read ? "reads" : "writes"; }

/// Decides between races whatever the order in which the cores found them.
auto Rank(const HostRace& race)
{
    return std::tuple(race.earlierNumber, race.earlierWrites, -race.memoryNumber, race.verb == "reads");
}

}  // namespace

HostTouch HostTouch::Of(AccessKind kind, const void* address, int64_t runBytes, std::span<const Axis> axes)
{
    ByteExtent extent = ByteExtent::Dense(reinterpret_cast<int64_t>(address), runBytes);
    for (const Axis& axis : axes) {
        if (extent.depth < std::ssize(extent.axes)) {
            extent.Repeat(axis);
        }
    }
    return {kind, extent};
}

HostOrder::HostOrder(FindingLog& findings, OnExposed onExposed) : findings_(findings), onExposed_(std::move(onExposed))
{
    AddFaultListener(*this);
}

HostOrder::~HostOrder()
{
    RemoveFaultListener(*this);
    SetOn(false);
}

void HostOrder::SetOn(bool isOn)
{
    const Lock lock(mutex_);
    isOn_ = isOn;
    while (!isOn && !memories_.empty()) {
        RemoveMemory(reinterpret_cast<const void*>(memories_.begin()->first));
    }
}

void HostOrder::AddMemory(MemorySide side, const void* address, int64_t bytes, const void* site)
{
    const Lock lock(mutex_);
    const auto begin = reinterpret_cast<uintptr_t>(address);
    if (isOn_) {
        memories_.emplace(begin, PendingMemory{begin, bytes, side, site, ++count_});
        if (side == MemorySide::Device) {
            GuardDevicePages(begin, bytes);
        }
    }
}

void HostOrder::RemoveMemory(const void* address, const HostWork* freeing)
{
    Lock lock(mutex_);
    auto entry = memories_.extract(reinterpret_cast<uintptr_t>(address));
    if (entry.empty()) {
        return;
    }
    PendingMemory& memory = entry.mapped();
    busy_.erase(&memory);
    opened_.erase(&memory);
    memory.OpenPages();
    UnguardDevicePages(memory.begin);
    if (freeing != nullptr) {
        Turn turn = {*freeing};
        FindRaces(turn, memory, AccessKind::Write, ByteExtent::Dense(0, memory.bytes), "frees");
        Conclude(turn, lock);
    }
}

void HostOrder::ReturnToPool(const void* address, StreamId home, int64_t blockBytes)
{
    const Lock lock(mutex_);
    PendingMemory* memory = MemoryAt(reinterpret_cast<uintptr_t>(address));
    if (memory == nullptr) {
        return;
    }
    std::vector<PendingUse> uses = std::exchange(memory->uses, {});
    std::erase_if(uses, [&](const PendingUse& use) { return clocks_.Follows(home, use.work.stream, use.tick); });
    if (!uses.empty() && pooled_.size() < MAX_POOLED_BLOCKS) {
        pooled_.emplace(std::pair(home, blockBytes), std::move(uses));
    }
}

void HostOrder::TakeFromPool(const void* address, StreamId home, int64_t blockBytes)
{
    const Lock lock(mutex_);
    PendingMemory* memory = MemoryAt(reinterpret_cast<uintptr_t>(address));
    auto block = pooled_.extract({home, blockBytes});
    if (memory != nullptr && !block.empty()) {
        memory->uses = std::move(block.mapped());
        std::ranges::for_each(memory->uses, [](PendingUse& use) { use.isOfFormerOwner = true; });
        busy_.insert(memory);
    }
}

PendingMemory* HostOrder::MemoryAt(uintptr_t address)
{
    const auto next = memories_.upper_bound(address);
    PendingMemory* memory = next == memories_.begin() ? nullptr : &std::prev(next)->second;
    return memory != nullptr && address < memory->begin + memory->MappedBytes() ? memory : nullptr;
}

void HostOrder::FindRaces(Turn& turn, const PendingMemory& memory, AccessKind kind, const ByteExtent& extent,
                          std::string_view verb) const
{
    for (const PendingUse& use : memory.uses) {
        const bool commute = use.kind == kind && kind != AccessKind::Write;
        if (commute || use.work.stream == turn.work.stream ||
            clocks_.Follows(turn.work.stream, use.work.stream, use.tick) || !use.bytes.Overlaps(extent)) {
            continue;
        }
        const HostRace race = {use.work,
                               use.number,
                               use.kind != AccessKind::Read,
                               use.isOfFormerOwner,
                               verb,
                               memory.side,
                               memory.bytes,
                               memory.number,
                               memory.site};
        HostRace& kept = turn.races.emplace(use.work.stream, race).first->second;
        kept = Rank(race) > Rank(kept) ? race : kept;
    }
}

PendingMemory* HostOrder::Note(Turn& turn, HostTouch touch)
{
    PendingMemory* memory = MemoryAt(touch.extent.begin);
    if (memory == nullptr) {
        return nullptr;
    }
    touch.extent.Shift(-static_cast<int64_t>(memory->begin));
    FindRaces(turn, *memory, touch.kind, touch.extent, VerbOf(touch.kind));
    if (turn.work.stream != nullptr) {
        memory->Add(turn.work, clocks_.Advance(turn.work.stream), turn.number, touch.kind, touch.extent);
        busy_.insert(memory);
    }
    return memory;
}

void HostOrder::Conclude(Turn& turn, Lock& lock)
{
    std::vector<HostRace> races;
    for (const auto& [stream, race] : std::exchange(turn.races, {})) {
        races.push_back(race);
        Wait(turn.work.stream, clocks_.Record(stream));
    }
    lock.unlock();
    // One missing wait of the host can leave the work of several streams pending.
    const auto latest = std::ranges::max_element(races, {}, Rank);
    if (latest != races.end()) {
        findings_.ReportOnce(DescribeRace(turn.work, *latest));
    }
}

void HostOrder::Begin(const HostWork& work, std::span<const HostTouch> touches)
{
    Lock lock(mutex_);
    Turn turn = {work, ++count_};
    for (const HostTouch& touch : touches) {
        PendingMemory* memory = Note(turn, {WithoutUpdate(touch.kind), touch.extent});
        if (memory != nullptr && memory->side == MemorySide::Pinned) {
            memory->OpenPages();
            opened_.insert(memory);
        }
    }
    Conclude(turn, lock);
}

void HostOrder::End()
{
    const Lock lock(mutex_);
    std::ranges::for_each(std::exchange(opened_, {}), &PendingMemory::CloseBusyPages);
}

StreamClock HostOrder::Record(StreamId stream)
{
    const Lock lock(mutex_);
    return clocks_.Record(stream);
}

void HostOrder::Wait(StreamId stream, const StreamClock& clock)
{
    const Lock lock(mutex_);
    clocks_.Wait(stream, clock);
    if (stream == nullptr) {
        ForgetFinished();
    }
}

void HostOrder::FinishAll()
{
    const Lock lock(mutex_);
    clocks_.WaitForAll();
    ForgetFinished();
}

bool HostOrder::IsFinished(const StreamClock& clock)
{
    const Lock lock(mutex_);
    return std::ranges::all_of(clock,
                               [&](const auto& entry) { return clocks_.Follows(nullptr, entry.first, entry.second); });
}

void HostOrder::ForgetFinished()
{
    const auto isFinished = [&](const PendingUse& use) { return clocks_.Follows(nullptr, use.work.stream, use.tick); };
    std::erase_if(busy_, [&](PendingMemory* memory) {
        if (std::erase_if(memory->uses, isFinished) > 0 && memory->hasClosedPages) {
            memory->CloseBusyPages();
        }
        return memory->uses.empty();
    });
    std::erase_if(pooled_, [&](const auto& block) { return std::ranges::all_of(block.second, isFinished); });
}

void HostOrder::LaunchBegan(const LaunchInfo& launch)
{
    const Lock lock(mutex_);
    launch_ = launch.stream == nullptr || memories_.empty() ? nullptr : &launch;
    if (launch_ != nullptr) {
        launchTurn_ = {{std::string("the launch of ") + launch.kernelName, launch.site.returnAddress, launch.stream},
                       ++count_};
        cores_.resize(std::max<size_t>(cores_.size(), CoreCount(launch)));
        clocks_.Advance(launch.stream);
    }
}

void HostOrder::Executing(const CoreId& core, const Instruction& /*instruction*/, const Footprint& footprint)
{
    if (launch_ == nullptr) {
        return;
    }
    for (const Access& access : footprint) {
        if (access.region.start.space != Space::GM) {
            continue;
        }
        std::vector<HostTouch>& touches = cores_[FlatIndex(*launch_, core)].touches;
        const HostTouch touch = {WithoutUpdate(access.kind), ByteExtent::Of(access.region)};
        const auto absorbs = [&](HostTouch& last) {
            return last.kind == touch.kind && Absorb(last.extent, touch.extent);
        };
        if (std::ranges::none_of(std::span(touches).last(std::min(touches.size(), JOINED_TOUCHES)), absorbs)) {
            touches.push_back(touch);
        }
        if (touches.size() == MAX_CORE_TOUCHES) {
            NoteAll(touches);
        }
    }
}

void HostOrder::NoteAll(std::vector<HostTouch>& touches)
{
    const Lock lock(mutex_);
    for (const HostTouch& touch : touches) {
        Note(launchTurn_, touch);
    }
    touches.clear();
}

void HostOrder::LaunchEnded(bool /*completed*/)
{
    if (launch_ == nullptr) {
        return;
    }
    Lock lock(mutex_);
    for (CoreTouches& core : std::span(cores_).first(CoreCount(*std::exchange(launch_, nullptr)))) {
        NoteAll(core.touches);
    }
    Conclude(launchTurn_, lock);
}

bool HostOrder::Guards(uintptr_t address)
{
    const Lock lock(mutex_);
    return MemoryAt(address) != nullptr;
}

void HostOrder::Faulted(const HostFault& fault)
{
    Lock lock(mutex_);
    PendingMemory* memory = MemoryAt(fault.address);
    if (memory == nullptr) {
        return;
    }
    if (memory->side == MemorySide::Device) {
        // The card's process would have ended here, so later accesses to this allocation add nothing.
        UnguardDevicePages(memory->begin);
        Finding finding = DescribeDereference(fault, *memory);
        const auto [begin, bytes] = std::pair(memory->begin, memory->bytes);
        lock.unlock();
        onExposed_(reinterpret_cast<void*>(begin), bytes);
        return findings_.ReportOnce(std::move(finding));
    }
    Turn turn = {{"host code"}};
    if (!DeviceAccess::IsHeld()) {
        const AccessKind kind = fault.isWrite ? AccessKind::Write : AccessKind::Read;
        const auto offset = static_cast<int64_t>(fault.address - memory->begin);
        FindRaces(turn, *memory, kind, ByteExtent::Dense(offset, 1), VerbOf(kind));
    }
    if (turn.races.empty()) {
        return memory->OpenPageAt(fault.address);
    }
    turn.work.site = SiteOf(fault);
    Conclude(turn, lock);
}

}  // namespace cubelab::check
