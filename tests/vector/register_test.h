// What the tests of the register API share.
#pragma once

#include "tests/vector/ub_test.h"

namespace cubelab::test::registers {

using namespace AscendC;
using namespace AscendC::Reg;

constexpr uint32_t A = 8192;
constexpr uint32_t B = 16384;
constexpr int SKIPPED = Ub::UNTOUCHED;

template <class T>
RegTensor<T> Loaded(uint32_t address)
{
    RegTensor<T> values;
    LoadAlign(values, PointerAt<T>(address));
    return values;
}

template <class T>
void StoreAll(uint32_t address, const RegTensor<T>& values)
{
    StoreAlign(PointerAt<uint8_t>(address), values, CreateMask<uint8_t>());
}

template <class T>
MaskReg Leading(uint32_t count)
{
    return UpdateMask<T>(count);
}

}  // namespace cubelab::test::registers
