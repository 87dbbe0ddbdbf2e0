#include "model/check/checker.h"

#include <utility>

namespace cubelab::check {

Checker::Checker(FindingLog& findings) : findings_(findings)
{
    for (int number = 0; const CheckEntry& entry : entries_) {
        const auto subscribe = [&](Subscribers& subscribers, OperationSet operations) {
            for (size_t operation = 0; operation < subscribers.size(); ++operation) {
                if ((operations >> operation & 1) != 0) {
                    subscribers[operation].push_back(number);
                }
            }
        };
        subscribe(onIssued_, entry.issued);
        subscribe(onExecuting_, entry.executing);
        subscribe(onExecutingWithoutData_,
                  entry.executing == ALL_OPERATIONS ? ALL_OPERATIONS : entry.executing & ORDERING_OPERATIONS);
        ++number;
    }
    Make(Lifetime::Device, shared_);
}

void Checker::Make(Lifetime lifetime, Checks& checks)
{
    checks.resize(entries_.size());
    for (size_t number = 0; number < entries_.size(); ++number) {
        if (entries_[number].lifetime == lifetime) {
            checks[number] = entries_[number].make(context_);
        }
    }
}

template <class... Parameters, class... Arguments>
void Checker::TellShared(void (Check::*event)(Parameters...), const Arguments&... arguments)
{
    for (const std::unique_ptr<Check>& check : shared_) {
        if (check != nullptr) {
            std::invoke(event, check, arguments...);
        }
    }
}

void Checker::Allocated(int64_t address, int64_t bytes, bool defined)
{
    std::vector<int64_t>& sizes = context_.allocationBytes;
    if (freeNumbers_.empty()) {
        freeNumbers_.push_back(static_cast<int>(sizes.size()));
        sizes.emplace_back();
    }
    const int number = freeNumbers_.back();
    freeNumbers_.pop_back();
    sizes[number] = RoundUp(bytes, BLOCK_BYTES);
    byEnd_[address + sizes[number]] = {address, address + sizes[number], number};
    context_.allocationAddresses.resize(sizes.size());
    context_.allocationAddresses[number] = address;
    TellShared(&Check::Allocated, number, bytes, defined);
}

void Checker::Freed(int64_t address)
{
    const auto entry = byEnd_.lower_bound(address);
    if (entry != byEnd_.end() && entry->second.begin == address) {
        TellShared(&Check::Freed, entry->second.number);
        freeNumbers_.push_back(entry->second.number);
        byEnd_.erase(entry);
        context_.tally.Flush(findings_);
    }
}

Checker::NumberedAllocation Checker::AllocationAt(int64_t address) const
{
    const auto entry = byEnd_.upper_bound(address);
    return entry != byEnd_.end() && entry->second.Has(address) ? entry->second : NumberedAllocation{};
}

GmPlace Checker::PlaceOf(int64_t address) const
{
    const NumberedAllocation allocation = AllocationAt(address);
    return {allocation.number, address - allocation.begin};
}

void Checker::HostCopied(int64_t to, int64_t from, int64_t bytes, const CallSite& site)
{
    TellShared(&Check::HostCopied, PlaceOf(to), PlaceOf(from), bytes, site);
    context_.tally.Flush(findings_);
}

std::vector<uint8_t> Checker::ReadMarks(int64_t address, int64_t bytes)
{
    std::vector<uint8_t> marks;
    if (AllocationAt(address).Has(address + bytes - 1)) {
        TellShared(&Check::ReadMarks, PlaceOf(address), bytes, std::ref(marks));
    }
    return marks;
}

void Checker::WriteMarks(int64_t address, int64_t bytes, const uint8_t* marks, int64_t source)
{
    if (AllocationAt(address).Has(address + bytes - 1)) {
        TellShared(&Check::WriteMarks, PlaceOf(address), bytes, marks, PlaceOf(source));
    }
}

void Checker::EndProgram()
{
    TellShared(&Check::ProgramEnded);
    context_.tally.Flush(findings_);
}

void Checker::LaunchBegan(const LaunchInfo& launch)
{
    context_.launch = &launch;
    sharesBuffers_ = SharesBuffers(launch);
    cores_.resize(std::max<size_t>(cores_.size(), CoreCount(launch)));
    slots_ = std::vector<SlotLock>(launch.slots);
    Make(Lifetime::Launch, shared_);
    TellShared(&Check::LaunchBegan);
}

void Checker::BlockBegan(const CoreId& core, int64_t /*block*/, const MemoryView& memory)
{
    const int index = FlatIndex(*context_.launch, core);
    CoreState& state = cores_[index];
    if (std::exchange(state.memory, &memory) != nullptr) {
        return;
    }
    state.recent = {};
    Make(Lifetime::Core, state.own);
    state.checks.resize(entries_.size());
    std::ranges::transform(state.own, shared_, state.checks.begin(),
                           [](const auto& own, const auto& shared) { return own ? own.get() : shared.get(); });
    TellShared(&Check::CoreBegan, index, core.kind);
}

void Checker::Issued(const CoreId& core, const Instruction& instruction)
{
    const int index = FlatIndex(*context_.launch, core);
    const CoreState& state = cores_[index];
    const CoreStep step = {*context_.launch, core, index, instruction, *state.memory, context_.tally};
    for (const std::span checks = state.checks; const int number : onIssued_[instruction.operation.index()]) {
        checks[number]->Issued(step);
    }
}

bool Checker::AddTouch(const CoreId& core, CoreState& state, const Access& access, const CallSite& site) const
{
    const Operand& start = access.region.start;
    if (start.space != Space::GM) {
        const int subBlock = core.kind == CoreKind::Vector ? core.subBlock : start.subBlock;
        state.touches.emplace_back(access.kind, &start, BufferIndex(core.slot, start.space, subBlock), 0,
                                   ByteExtent::Of(access.region), &site);
        return true;
    }
    if (!state.recent[0].Has(start.address)) {
        std::swap(state.recent[0], state.recent[1]);
        state.recent[0] = state.recent[0].Has(start.address) ? state.recent[0] : AllocationAt(start.address);
    }
    const NumberedAllocation& allocation = state.recent[0];
    const ByteExtent extent = ByteExtent::Of(access.region, allocation.begin);
    // The kernel's constants are in no allocation, and an access that runs on past one has its own finding.
    const int64_t bytes = allocation.end - allocation.begin;
    const bool isInside = allocation.number >= 0 && extent.end <= bytes;
    if (isInside || (allocation.number >= 0 && extent.depth == 0)) {
        state.touches.emplace_back(access.kind, &start, allocation.number, allocation.begin,
                                   isInside ? extent : ByteExtent::Dense(extent.begin, bytes - extent.begin), &site);
    }
    return isInside;
}

void Checker::Executing(const CoreId& core, const Instruction& instruction, const Footprint& footprint)
{
    const LaunchInfo& launch = *context_.launch;
    const int index = FlatIndex(launch, core);
    CoreState& state = cores_[index];
    CoreStep step = {launch, core, index, instruction, *state.memory, context_.tally};
    const auto tell = [&](const Subscribers& subscribers) {
        for (const std::span checks = state.checks; const int number : subscribers[instruction.operation.index()]) {
            checks[number]->Executing(step);
        }
    };
    if (footprint.empty() && !std::holds_alternative<isa::VectorFunction>(instruction.operation)) {
        return tell(onExecutingWithoutData_);
    }
    state.touches.clear();
    for (const Access& access : footprint) {
        step.isWhole &= AddTouch(core, state, access, access.SiteIn(instruction));
    }
    step.touches = state.touches;
    // On either chip a vector core can fill L1, through a TSCM queue.
    const auto isInL1 = [](const Touch& touch) { return touch.start->space == Space::L1; };
    const bool isShared =
        sharesBuffers_ || (launch.vectorCoresPerSlot > 0 && std::ranges::any_of(step.touches, isInL1));
    const auto lock = isShared ? std::unique_lock(slots_[core.slot].mutex) : std::unique_lock<std::mutex>();
    tell(onExecuting_);
}

void Checker::Written(const CoreId& core) { TellShared(&Check::Written, FlatIndex(*context_.launch, core)); }

void Checker::BlockEnded(const CoreId& core)
{
    const int index = FlatIndex(*context_.launch, core);
    for (Check* check : cores_[index].checks) {
        check->BlockEnded(index);
    }
}

void Checker::CoresFinished(const PollTest& isPoll) { TellShared(&Check::CoresFinished, isPoll); }

void Checker::LaunchEnded(bool completed)
{
    TellShared(&Check::LaunchEnded, completed);
    for (CoreState& state : std::span(cores_).first(CoreCount(*context_.launch))) {
        state.memory = nullptr;
        state.own.clear();
    }
    for (size_t number = 0; number < entries_.size(); ++number) {
        if (entries_[number].lifetime == Lifetime::Launch) {
            shared_[number].reset();
        }
    }
    context_.launch = nullptr;
    context_.tally.Flush(findings_);
}

}  // namespace cubelab::check
