#include "model/machine/chip_memory.h"

#include <new>

namespace cubelab {
namespace {

constexpr Space CUBE_SPACES[] = {Space::L0A,       Space::L0B,       Space::L0C,
                                 Space::L1,        Space::BiasTable, Space::FixpipeBuffer,
                                 Space::L0AScales, Space::L0BScales, Space::L0BIndex};
constexpr int64_t GUARD_BYTES = 64 * KIB;  // a whole page on every host
constexpr int64_t STACK_PITCH = GUARD_BYTES + ChipMemory::STACK_BYTES;

}  // namespace

ChipMemory::ChipMemory(const Chip& chip)
{
    int64_t cubeCoreBytes = 0;
    for (Space space : CUBE_SPACES) {
        cubeCoreBytes += chip.arch->Capacity(space);
    }
    const int cores = chip.cubeCores + chip.VectorCores();
    const int64_t cubeBytes = RoundUp(chip.cubeCores * cubeCoreBytes, HUGE_PAGE_BYTES);
    cubeBuffers_ = Mapping(HUGE_PAGE_BYTES + cubeBytes);
    unifiedBuffers_ = Mapping((chip.VectorCores() + 1) * static_cast<int64_t>(ON_CHIP_WINDOW));
    stacks_ = Mapping(cores * STACK_PITCH + GUARD_BYTES);
    if (cubeBuffers_.Empty() || unifiedBuffers_.Empty() || stacks_.Empty()) {
        throw std::bad_alloc();
    }
    // Huge pages spread a core's buffers evenly over the host's cache. The sparse UBs would only waste them.
    madvise(cubeBuffers_.Aligned(HUGE_PAGE_BYTES), cubeBytes, MADV_HUGEPAGE);
    madvise(unifiedBuffers_.Begin(), unifiedBuffers_.End() - unifiedBuffers_.Begin(), MADV_NOHUGEPAGE);
    for (int guard = 0; guard <= cores; ++guard) {
        mprotect(stacks_.Begin() + guard * STACK_PITCH, GUARD_BYTES, PROT_NONE);
    }
    for (int cube = 0; cube < chip.cubeCores; ++cube) {
        MemoryView view;
        std::byte* next = cubeBuffers_.Aligned(HUGE_PAGE_BYTES) + cube * cubeCoreBytes;
        const std::span bytes(next, cubeCoreBytes);
        for (Space space : CUBE_SPACES) {
            view.buffers[static_cast<int>(space)] = next;
            next += chip.arch->Capacity(space);
        }
        const int firstVector = cube * VECTOR_CORES_PER_CUBE;
        view.unifiedBuffers = {UnifiedBuffer(firstVector), UnifiedBuffer(firstVector + 1)};
        cubes_.push_back(std::make_unique<DeferringCube>(*chip.arch, view, bytes, loans_));
    }
}

void ChipMemory::AddCubeBuffers(int cubeCore, MemoryView& view) const
{
    view.buffers = cubes_[cubeCore]->Buffers().buffers;
    view.cube = cubes_[cubeCore].get();
}

std::byte* ChipMemory::UnifiedBuffer(int vectorCore) const
{
    return unifiedBuffers_.Aligned(ON_CHIP_WINDOW) + vectorCore * ON_CHIP_WINDOW;
}

std::span<std::byte> ChipMemory::Stack(int core) const
{
    return {stacks_.Begin() + core * STACK_PITCH + GUARD_BYTES, STACK_BYTES};
}

}  // namespace cubelab
