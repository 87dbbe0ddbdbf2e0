#pragma once

#include "kernel_operator.h"

template <class T>
__aicore__ inline AscendC::GlobalTensor<T> At(__gm__ void* address)
{
    AscendC::GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(static_cast<__gm__ T*>(address));
    return tensor;
}
