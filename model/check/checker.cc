#include "model/check/checker.h"

namespace cubelab::check {

void Checker::Allocated(int64_t address, int64_t bytes, bool defined)
{
    if (freeNumbers_.empty()) {
        freeNumbers_.push_back(static_cast<int>(allocationBytes_.size()));
        allocationBytes_.emplace_back();
    }
    const int number = freeNumbers_.back();
    freeNumbers_.pop_back();
    allocationBytes_[number] = RoundUp(bytes, BLOCK_BYTES);
    byEnd_[address + allocationBytes_[number]] = {address, address + allocationBytes_[number], number};
    garbage_.Allocate(number, bytes, defined);
}

void Checker::Freed(int64_t address)
{
    const auto entry = byEnd_.lower_bound(address);
    if (entry != byEnd_.end() && entry->second.begin == address) {
        garbage_.Free(entry->second.number);
        freeNumbers_.push_back(entry->second.number);
        byEnd_.erase(entry);
        tally_.Flush();
    }
}

Checker::Allocation Checker::AllocationAt(int64_t address) const
{
    const auto entry = byEnd_.upper_bound(address);
    return entry != byEnd_.end() && entry->second.Has(address) ? entry->second : Allocation{};
}

void Checker::HostCopied(int64_t to, int64_t from, int64_t bytes, const CallSite& site)
{
    const auto placeOf = [&](int64_t address) {
        const Allocation allocation = AllocationAt(address);
        return GarbageCheck::Place{allocation.number, address - allocation.begin};
    };
    garbage_.HostCopy(placeOf(to), placeOf(from), bytes, site);
    tally_.Flush();
}

void Checker::ReportUnread()
{
    garbage_.ReportUnread();
    tally_.Flush();
}

void Checker::LaunchBegan(const LaunchInfo& launch)
{
    launch_ = &launch;
    sharesBuffers_ = launch.cubeCoresPerSlot > 0 && launch.vectorCoresPerSlot > 0 &&
                     launch.chip->arch->FindRoute(Space::L0C, Space::UB) != nullptr;
    races_.emplace(launch, allocationBytes_, tally_);
    garbage_.BeginLaunch(launch);
    cores_.resize(CoreCount(launch));
    slots_ = std::vector<SlotState>(launch.slots);
}

void Checker::BlockBegan(const CoreId& core, int64_t /*block*/, const MemoryView& memory)
{
    const int index = FlatIndex(*launch_, core);
    if (cores_[index] == nullptr) {
        cores_[index] = std::make_unique<CoreState>(&memory);
        races_->BeginCore(index, core.kind);
    }
}

void Checker::Issued(const CoreId& core, const Instruction& instruction)
{
    const int index = FlatIndex(*launch_, core);
    races_->Issue(index, instruction);
    cores_[index]->signals.Issue({*launch_, core, index, instruction, {}, tally_});
}

bool Checker::AddTouch(const CoreId& core, CoreState& state, const Access& access) const
{
    const Operand& start = access.region.start;
    if (start.space != Space::GM) {
        const int subBlock = core.kind == CoreKind::Vector ? core.subBlock : start.subBlock;
        state.touches.emplace_back(access.kind, &start, BufferIndex(core.slot, start.space, subBlock), 0,
                                   ByteExtent::Of(access.region));
        return true;
    }
    if (!state.recent[0].Has(start.address)) {
        std::swap(state.recent[0], state.recent[1]);
        state.recent[0] = state.recent[0].Has(start.address) ? state.recent[0] : AllocationAt(start.address);
    }
    const Allocation& allocation = state.recent[0];
    const ByteExtent extent = ByteExtent::Of(access.region, allocation.begin);
    // The kernel's constants are in no allocation, and an access that runs on past one has its own finding.
    const int64_t bytes = allocation.end - allocation.begin;
    const bool isInside = allocation.number >= 0 && extent.end <= bytes;
    if (isInside || (allocation.number >= 0 && extent.depth == 0)) {
        state.touches.emplace_back(access.kind, &start, allocation.number, allocation.begin,
                                   isInside ? extent : ByteExtent::Dense(extent.begin, bytes - extent.begin));
    }
    return isInside;
}

void Checker::Executing(const CoreId& core, const Instruction& instruction, const Footprint& footprint)
{
    const int index = FlatIndex(*launch_, core);
    if (footprint.empty() && !std::holds_alternative<isa::VectorFunction>(instruction.operation)) {
        return races_->Execute({*launch_, core, index, instruction, {}, tally_});
    }
    CoreState& state = *cores_[index];
    state.touches.clear();
    bool isWhole = true;
    for (const Access& access : footprint) {
        isWhole &= AddTouch(core, state, access);
    }
    const CoreStep step = {*launch_, core, index, instruction, state.touches, tally_};
    SlotState& slot = slots_[core.slot];
    // On either chip a vector core can fill L1, through a TSCM queue.
    const auto isInL1 = [](const Touch& touch) { return touch.start->space == Space::L1; };
    const bool isShared =
        sharesBuffers_ || (launch_->vectorCoresPerSlot > 0 && std::ranges::any_of(step.touches, isInL1));
    const auto lock = isShared ? std::unique_lock(slot.mutex) : std::unique_lock<std::mutex>();
    state.operands.Execute(step);
    races_->Execute(step, state.memory);
    if (instruction.pipe != Pipe::V && instruction.pipe != Pipe::S && (core.kind == CoreKind::Cube || sharesBuffers_)) {
        slot.layout = slot.layout != nullptr ? std::move(slot.layout) : std::make_unique<LayoutCheck>();
        slot.layout->Execute(step);
    }
    garbage_.Execute(step, *state.memory, isWhole);
}

void Checker::BlockEnded(const CoreId& core)
{
    const int index = FlatIndex(*launch_, core);
    races_->EndBlock(index);
    cores_[index]->operands.EndBlock(index, tally_);
    cores_[index]->signals.EndBlock(*launch_, index, tally_);
}

void Checker::LaunchEnded(bool completed)
{
    if (completed) {
        races_->EndLaunch();
    }
    races_.reset();
    cores_.clear();
    garbage_.EndLaunch(completed);
    tally_.Flush();
}

}  // namespace cubelab::check
