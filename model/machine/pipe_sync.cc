#include "model/machine/pipe_sync.h"

namespace cubelab {

void PipeSync::Issue(const Instruction& instruction)
{
    if (const auto* lock = std::get_if<isa::Lock>(&instruction.operation)) {
        lockers_[lock->id].push_back(instruction.sequence);
    }
}

bool PipeSync::IsReady(const Instruction& instruction) const
{
    const Operation& operation = instruction.operation;
    if (const auto* wait = std::get_if<isa::WaitFlag>(&operation)) {
        return flags_[wait->event.Index()] > 0;
    }
    if (const auto* lock = std::get_if<isa::Lock>(&operation)) {
        return lockers_[lock->id].front() == instruction.sequence;
    }
    const isa::UnitFlag* unitFlag = UnitFlagOf(operation);
    return unitFlag == nullptr || (UnitsOf(*unitFlag) & (instruction.pipe == Pipe::FIX ? ~units_ : units_)).none();
}

void PipeSync::Retire(const Instruction& instruction)
{
    const Operation& operation = instruction.operation;
    if (const auto* set = std::get_if<isa::SetFlag>(&operation)) {
        ++flags_[set->event.Index()];
    } else if (const auto* wait = std::get_if<isa::WaitFlag>(&operation)) {
        --flags_[wait->event.Index()];
    } else if (const auto* unlock = std::get_if<isa::Unlock>(&operation)) {
        lockers_[unlock->id].pop_front();
    } else if (std::holds_alternative<isa::ClearUnitFlags>(operation)) {
        units_.reset();
    } else if (const auto* flag = UnitFlagOf(operation); flag != nullptr && flag->mode == isa::UnitFlag::Mode::Flip) {
        units_ ^= UnitsOf(*flag);
    }
}

}  // namespace cubelab
