// cubelab has no model of SIMT. A source may have SIMT functions, whose bodies the driver drops, and code that starts
// them. It is an error only if that code is generated.
#pragma once

#include <cstdint>

#if defined(CUBELAB_ARCH) && CUBELAB_ARCH == 3510
#define CUBELAB_SIMT [[gnu::error("cubelab does not support SIMT")]]

struct dim3 {
    uint32_t x, y, z;

    constexpr dim3(uint32_t width = 1, uint32_t height = 1, uint32_t depth = 1) : x(width), y(height), z(depth) {}
};

template <auto FUNCTION, class... Arguments>
CUBELAB_SIMT void asc_vf_call(dim3 threads, Arguments&&... arguments);

namespace AscendC::Simt {

using Dim3 = dim3;

template <auto FUNCTION, class... Arguments>
CUBELAB_SIMT void VF_CALL(Dim3 threads, Arguments&&... arguments);

}  // namespace AscendC::Simt

#undef CUBELAB_SIMT
#endif
