// Reaches into a core's buffers from inside a kernel, so that a test of one instruction depends on no other.
#pragma once

#include "model/machine/core.h"
#include "tests/sdk/kernel_test.h"

namespace cubelab::test {

// The checker does not see what these functions write.
inline const bool IGNORES_GARBAGE = (CurrentFindings().Ignore(ParseKinds("uninitialized")), true);

template <class T>
AscendC::LocalTensor<T> Place(AscendC::TPosition position, const std::vector<T>& values, uint32_t address = 0)
{
    const AscendC::LocalTensor<T> tensor(position, address, values.size());
    std::memcpy(Core::Current()->HostAddress(tensor.Operand()), values.data(), values.size() * sizeof(T));
    return tensor;
}

template <class T>
std::vector<T> Peek(const AscendC::LocalTensor<T>& tensor)
{
    const auto* first = reinterpret_cast<const T*>(Core::Current()->HostAddress(tensor.Operand()));
    return {first, first + tensor.GetSize()};
}

/// Values that differ from their neighbours, so that a misplaced one shows.
template <class T>
std::vector<T> Distinct(size_t count)
{
    std::vector<T> values(count);
    for (size_t index = 0; index < count; ++index) {
        values[index] = static_cast<T>((index + 1) * 2654435761U >> 7);
    }
    return values;
}

}  // namespace cubelab::test
