#include "model/machine/pipe_sync.h"

namespace cubelab {
namespace {

template <class Visit>
void ForEachUnit(const isa::UnitFlag& flag, int64_t limit, Visit visit)
{
    constexpr int64_t UNIT = isa::UnitFlag::UNIT_BYTES;
    flag.units.ForEachRun([&](int64_t address) {
        const int64_t end = std::min(DivideUp(address + flag.units.runBytes, UNIT), limit);
        for (int64_t unit = address / UNIT; unit < end; ++unit) {
            visit(unit);
        }
    });
}

}  // namespace

const isa::UnitFlag* UnitFlagOf(const Operation& operation)
{
    const auto* mmad = std::get_if<isa::Mmad>(&operation);
    const auto* fix = std::get_if<isa::Fixpipe>(&operation);
    const isa::UnitFlag* flag = mmad != nullptr ? &mmad->unitFlag : fix != nullptr ? &fix->unitFlag : nullptr;
    return flag != nullptr && flag->mode != isa::UnitFlag::Mode::Off ? flag : nullptr;
}

int PipeSync::IndexOf(isa::Event event)
{
    return (static_cast<int>(event.from) * PIPE_COUNT + static_cast<int>(event.to)) * isa::Event::IDS + event.id;
}

bool PipeSync::UnitsAre(bool value, const isa::UnitFlag& flag) const
{
    bool all = true;
    ForEachUnit(flag, MAX_L0C_UNITS, [&](int64_t unit) { all &= units_[unit] == value; });
    return all;
}

void PipeSync::SetUnits(bool value, const isa::UnitFlag& flag)
{
    ForEachUnit(flag, MAX_L0C_UNITS, [&](int64_t unit) { units_[unit] = value; });
}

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
        return flags_[IndexOf(wait->event)] > 0;
    }
    if (const auto* lock = std::get_if<isa::Lock>(&operation)) {
        return lockers_[lock->id].front() == instruction.sequence;
    }
    const isa::UnitFlag* unitFlag = UnitFlagOf(operation);
    return unitFlag == nullptr || UnitsAre(instruction.pipe == Pipe::FIX, *unitFlag);
}

void PipeSync::Retire(const Instruction& instruction)
{
    const Operation& operation = instruction.operation;
    if (const auto* set = std::get_if<isa::SetFlag>(&operation)) {
        ++flags_[IndexOf(set->event)];
    } else if (const auto* wait = std::get_if<isa::WaitFlag>(&operation)) {
        --flags_[IndexOf(wait->event)];
    } else if (const auto* unlock = std::get_if<isa::Unlock>(&operation)) {
        lockers_[unlock->id].pop_front();
    } else if (std::holds_alternative<isa::ClearUnitFlags>(operation)) {
        units_.reset();
    } else if (const auto* flag = UnitFlagOf(operation); flag != nullptr && flag->mode == isa::UnitFlag::Mode::Flip) {
        SetUnits(instruction.pipe == Pipe::M, *flag);
    }
}

}  // namespace cubelab
