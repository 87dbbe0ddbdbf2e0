#include "model/simd/scratch.h"

#include <vector>

#include "model/numeric/integer.h"

namespace cubelab::simd {

std::byte* Scratch(int64_t bytes)
{
    struct alignas(64) Line {
        std::byte bytes[64];
    };
    thread_local std::vector<Line> lines;
    const auto count = static_cast<size_t>(DivideUp(bytes, sizeof(Line)));
    if (lines.size() < count) {
        lines.resize(count);
    }
    return reinterpret_cast<std::byte*>(lines.data());
}

}  // namespace cubelab::simd
