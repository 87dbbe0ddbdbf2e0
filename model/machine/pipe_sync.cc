#include "model/machine/pipe_sync.h"

namespace cubelab {
namespace {

using Role = SyncEffect::Role;

int MutexOf(SyncChannel channel) { return channel.index - SyncChannel::FIRST_MUTEX; }

}  // namespace

void PipeSync::Issue(const Instruction& instruction, SyncEffect sync)
{
    if (sync.role == Role::Await && sync.channel.IsMutex()) {
        lockers_[MutexOf(sync.channel)].push_back(instruction.sequence);
    }
}

bool PipeSync::IsReady(const Instruction& instruction, SyncEffect sync) const
{
    if (const SyncChannel channel = sync.channel; sync.role == Role::Await) {
        return channel.InitialSignals() + balances_[channel.index] > 0 &&
               (!channel.IsMutex() || lockers_[MutexOf(channel)].front() == instruction.sequence);
    }
    const isa::UnitFlag* flag = UnitFlagOf(instruction.operation);
    return flag == nullptr || MayStart(*flag, instruction.pipe, units_);
}

void PipeSync::Retire(const Instruction& instruction, SyncEffect sync)
{
    switch (sync.role) {
        case Role::Send: ++balances_[sync.channel.index]; break;
        case Role::Await:
            --balances_[sync.channel.index];
            if (sync.channel.IsMutex()) {
                lockers_[MutexOf(sync.channel)].pop_front();
            }
            break;
        case Role::ClearUnitFlags: units_.reset(); break;
        default:
            if (const isa::UnitFlag* flag = UnitFlagOf(instruction.operation); flag != nullptr && Flips(*flag)) {
                units_ ^= UnitsOf(*flag);
            }
    }
}

}  // namespace cubelab
