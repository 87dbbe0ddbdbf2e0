#include "model/isa/ordering.h"

namespace cubelab {

bool WaitsFor(const isa::ScalarAccess& scalar, const Instruction& earlier)
{
    const auto conflicts = [&](const Access& access) {
        const Region& region = access.region;
        return (scalar.isWrite || access.kind != AccessKind::Read) && region.start.space == Space::UB &&
               region.Begin() < scalar.at.address + scalar.bytes && scalar.at.address < region.End();
    };
    return scalar.at.space == Space::UB && std::ranges::any_of(FootprintOf(earlier.operation), conflicts);
}

Overtaking OvertakingOf(const Instruction& instruction, const Architecture& arch, bool hasAutomaticSync)
{
    switch (instruction.pipe) {
        case Pipe::MTE2:
        case Pipe::MTE3:
        case Pipe::FIX: return {.writes = true};
        case Pipe::V: {
            const bool overlaps =
                !(hasAutomaticSync && IsOnTensors(instruction.site)) && !arch.Has(Feature::InOrderVector);
            return {.writes = overlaps, .reads = overlaps};
        }
        default: break;
    }
    const auto* mmad = std::get_if<isa::Mmad>(&instruction.operation);
    return {.writes = mmad != nullptr && mmad->start == isa::Mmad::Start::Keep &&
                      DivideUp(mmad->m, FRACTAL_ROWS) * mmad->ColumnFractals() < ORDERED_MMAD_FRACTALS};
}

}  // namespace cubelab
