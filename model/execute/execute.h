// The executor moves the bytes and does the arithmetic. Order and bounds have been settled before it is called.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <vector>

#include "model/isa/instruction.h"

namespace cubelab {

class DeferringCube;

/// The memories that one core can reach, as host addresses.
struct MemoryView {
    std::array<std::byte*, SPACE_COUNT> buffers = {};
    std::array<std::byte*, VECTOR_CORES_PER_CUBE> unifiedBuffers = {};
    DeferringCube* cube = nullptr;  // knows which bytes of `buffers` have not been written yet

    std::byte* At(const Operand& operand) const
    {
        if (operand.space == Space::GM) {
            return reinterpret_cast<std::byte*>(operand.address);
        }
        const bool isUb = operand.space == Space::UB;
        return (isUb ? unifiedBuffers[operand.subBlock] : buffers[static_cast<int>(operand.space)]) + operand.address;
    }

    /// A byte of L1, L0A or L0B. A reader of the stream has to ask here, since a copy to them may have been put off.
    std::byte ByteAt(const Operand& at) const;
};

void Execute(const isa::Copy& copy, const MemoryView& memory);
void Execute(const isa::ToNz& copy, const MemoryView& memory);
void Execute(const isa::Fill& fill, const MemoryView& memory);
void Execute(const isa::LoadFractals& load, const MemoryView& memory);
void Execute(const isa::LoadImage& load, const MemoryView& memory);
void Execute(const isa::LoadPixels& load, const MemoryView& memory);
void Execute(const isa::Mmad& mmad, const MemoryView& memory);
void Execute(const isa::Fixpipe& fix, const MemoryView& memory);
void Execute(const isa::VectorMap& map, const MemoryView& memory);
void Execute(const isa::VectorReduce& reduce, const MemoryView& memory);
void Execute(const isa::VectorTranspose& transpose, const MemoryView& memory);
void Execute(const isa::VectorFunction& function, const MemoryView& memory);
void Execute(const isa::VectorGather& gather, const MemoryView& memory);
void Execute(const isa::VectorCompress& compress, const MemoryView& memory);
void Execute(const isa::VectorSort& sort, const MemoryView& memory);

/// Where each result of one repeat comes from: its distance, in keys or in pairs, from that repeat's first list.
void FindOrder(const isa::VectorSort& sort, int64_t repeat, const std::byte* ub, std::vector<int32_t>& order);
/// How much a merge has taken from each list when the first of them runs out.
std::array<int32_t, isa::VectorSort::LISTS> TakenUntilExhausted(const isa::VectorSort& merge, const std::byte* ub);

/// Instructions that only order others, and the scalar unit's own accesses, leave nothing to do.
void Execute(const Operation& operation, const MemoryView& memory);

/// The same move as a 2D load, when the image is a plain matrix of whole squares.
std::optional<isa::LoadFractals> AsFractalLoad(const isa::LoadImage& load);

}  // namespace cubelab
