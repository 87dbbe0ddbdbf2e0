// Prints the elements of any memory, as they lie in it.
#pragma once

#include "sdk/lower/print.h"
#include "sdk/types/shape_info.h"

namespace cubelab::sdk {

CUBELAB_LOWERING void Dump(const char* api, const Operand& from, uint32_t label, uint32_t count,
                           const AscendC::ShapeInfo& shape);

/// Prints a copy of what lies at `from`.
CUBELAB_LOWERING void PrintDump(const Operand& from, const char* position, const std::byte* data, uint32_t label,
                                uint32_t count, const AscendC::ShapeInfo& shape);

/// A mark for the profiler does nothing else here.
CUBELAB_LOWERING void CheckStamp(const char* api, uint16_t index);

/// UB for a pointer into this core's UB, and otherwise GM. The two have the same type.
CUBELAB_LOWERING Space SpaceOfPointer(const void* pointer);

template <class T>
CUBELAB_API void DumpAddress(const char* api, Space space, int64_t address, uint32_t label, uint32_t count)
{
    if (CUBELAB_PRINTS) {
        Dump(api, {space == Space::GM ? address : OnChipOffset(address), 0, 0, space, DTYPE_OF<T>}, label, count, {});
    }
}

}  // namespace cubelab::sdk
