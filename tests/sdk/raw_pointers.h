// Pointers into a core's buffers, for tests of the intrinsics and of the C API.
#pragma once

#include <numeric>

#include "tests/sdk/on_chip.h"

namespace cubelab::test {

// clang-format off
template <class T = uint8_t> T* Ub(uint64_t offset) { return reinterpret_cast<T*>(get_imm(offset)); }
template <class T> __cbuf__ T* L1(uint64_t offset) { return reinterpret_cast<__cbuf__ T*>(get_imm(offset)); }
template <class T> __ca__ T* L0A(uint64_t offset = 0) { return reinterpret_cast<__ca__ T*>(offset); }
template <class T> __cb__ T* L0B(uint64_t offset = 0) { return reinterpret_cast<__cb__ T*>(offset); }
template <class T> __cc__ T* L0C(uint64_t offset = 0) { return reinterpret_cast<__cc__ T*>(offset); }
// clang-format on

template <class T>
std::vector<T> Counting(size_t count, int first = 0)
{
    std::vector<T> values(count);
    std::iota(values.begin(), values.end(), first);
    return values;
}

template <class T>
T* InUb(uint32_t offset, const std::vector<T>& values)
{
    Place(AscendC::TPosition::VECIN, values, offset);
    return Ub<T>(offset);
}

/// What is there once all pipes have finished.
template <class T>
std::vector<T> Held(AscendC::TPosition position, uint32_t offset, uint32_t count)
{
    pipe_barrier(PIPE_ALL);
    return Peek(AscendC::LocalTensor<T>(position, offset, count));
}

template <class T>
std::vector<T> HeldInUb(uint32_t offset, uint32_t count)
{
    return Held<T>(AscendC::TPosition::VECIN, offset, count);
}

/// Row-major, as are its factors.
template <class Sum, class T>
std::vector<Sum> PlainProduct(const std::vector<T>& a, const std::vector<T>& b, int m, int k, int n)
{
    std::vector<Sum> c(m * n);
    for (int cell = 0; cell < m * n; ++cell) {
        for (int depth = 0; depth < k; ++depth) {
            c[cell] += static_cast<Sum>(a[cell / n * k + depth]) * static_cast<Sum>(b[depth * n + cell % n]);
        }
    }
    return c;
}

}  // namespace cubelab::test
