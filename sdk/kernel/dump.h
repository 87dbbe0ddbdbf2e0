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

template <class T>
CUBELAB_API void DumpPointer(Space space, const T* pointer, uint32_t label, uint32_t count)
{
    const auto address = reinterpret_cast<int64_t>(pointer);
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

#define CUBELAB_DUMP(name, space)                                             \
    template <class T>                                                        \
    CUBELAB_API void name(const T* from, uint32_t label, uint32_t count)      \
    {                                                                         \
        cubelab::sdk::DumpPointer(cubelab::Space::space, from, label, count); \
    }

CUBELAB_DUMP(asc_dump_gm, GM)
CUBELAB_DUMP(asc_dump_ubuf, UB)
CUBELAB_DUMP(asc_dump_l1buf, L1)
CUBELAB_DUMP(asc_dump_cbuf, L0C)

#undef CUBELAB_DUMP
