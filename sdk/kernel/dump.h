// DumpTensor prints the elements of any memory, as they lie in it.
#pragma once

#include "sdk/kernel/print.h"
#include "sdk/kernel/tensor.h"

namespace AscendC {

struct ShapeInfo {
    static constexpr int MAX_DIMENSIONS = 8;

    ShapeInfo() = default;
    ShapeInfo(uint8_t dimensions, const uint32_t sizes[], DataFormat format = DataFormat::ND)
        : shapeDim(dimensions < MAX_DIMENSIONS ? dimensions : MAX_DIMENSIONS), dataFormat(format)
    {
        __builtin_memcpy(shape, sizes, shapeDim * sizeof(uint32_t));
    }

    uint8_t shapeDim = 0;
    uint32_t shape[MAX_DIMENSIONS] = {};
    DataFormat dataFormat = DataFormat::ND;
};

}  // namespace AscendC

namespace cubelab::sdk {

CUBELAB_LOWERING void Dump(const Operand& from, uint32_t label, uint32_t count, const AscendC::ShapeInfo& shape);

/// UB for a pointer into this core's UB, and otherwise GM. The two have the same type.
CUBELAB_LOWERING Space SpaceOfPointer(const void* pointer);

template <class T>
CUBELAB_API void DumpAddress(Space space, int64_t address, uint32_t label, uint32_t count)
{
    if (CUBELAB_PRINTS) {
        Dump({space == Space::GM ? address : OnChipOffset(address), 0, 0, space, DTYPE_OF<T>}, label, count, {});
    }
}

}  // namespace cubelab::sdk

namespace AscendC {

template <class T, template <class> class Tensor>
CUBELAB_API void DumpTensor(const Tensor<T>& tensor, uint32_t label, uint32_t count, const ShapeInfo& shape = {})
{
    if (CUBELAB_PRINTS) {
        cubelab::sdk::Dump(tensor.Operand(), label, count, shape);
    }
}

template <class T, template <class> class Tensor>
CUBELAB_API void DumpAccChkPoint(const Tensor<T>& tensor, uint32_t label, uint32_t first, uint32_t count)
{
    DumpTensor(tensor[first], label, count);
}

}  // namespace AscendC
