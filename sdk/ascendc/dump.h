// DumpTensor prints the elements of any memory, as they lie in it.
#pragma once

#include "sdk/ascendc/tensor.h"
#include "sdk/lower/dump.h"

namespace AscendC {

template <class T, template <class> class Tensor>
CUBELAB_API void DumpTensor(const Tensor<T>& tensor, uint32_t label, uint32_t count, const ShapeInfo& shape = {})
{
    if (CUBELAB_PRINTS) {
        cubelab::sdk::Dump("DumpTensor", tensor.Operand(), label, count, shape);
    }
}

template <class T, template <class> class Tensor>
CUBELAB_API void DumpAccChkPoint(const Tensor<T>& tensor, uint32_t label, uint32_t first, uint32_t count)
{
    DumpTensor(tensor[first], label, count);
}

}  // namespace AscendC
