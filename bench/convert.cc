#include "bench/convert.h"

#include <algorithm>
#include <atomic>

#include "model/machine/thread_pool.h"
#include "model/runtime/runtime.h"

#if defined(__x86_64__)
#define CUBELAB_FOR_EACH_ISA __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define CUBELAB_FOR_EACH_ISA
#endif

namespace cubelab::bench {
namespace {

template <class From, class To, class Function>
[[gnu::always_inline]] inline void Map(const Matrix& from, const Matrix& to, int64_t first, int64_t count,
                                       Function function)
{
    const From* source = from.Data<From>() + first;
    To* target = to.Data<To>() + first;
#pragma clang loop vectorize(assume_safety)
    for (int64_t i = 0; i < count; ++i) {
        target[i] = static_cast<To>(function(source[i]));
    }
}

CUBELAB_FOR_EACH_ISA void ConvertPart(const Matrix& from, const Matrix& to, int64_t first, int64_t count)
{
    const auto same = [](auto value) { return value; };
    if (from.Type() == DType::Fp16) {
        Map<_Float16, float>(from, to, first, count, same);
    } else if (from.Type() == DType::Bf16) {
        Map<uint16_t, uint32_t>(from, to, first, count, [](uint32_t bits) { return bits << 16; });
    } else if (from.Type() == DType::Int8) {
        Map<int8_t, float>(from, to, first, count, same);
    } else if (to.Type() == DType::Fp16) {
        Map<float, _Float16>(from, to, first, count, same);
    } else if (to.Type() == DType::Bf16) {
        Map<uint32_t, uint16_t>(from, to, first, count,
                                [](uint32_t bits) { return (bits + 0x7fff + (bits >> 16 & 1)) >> 16; });
    } else {
        Map<float, int32_t>(from, to, first, count, same);
    }
}

}  // namespace

void Convert(const Matrix& from, const Matrix& to)
{
    constexpr int64_t PART = 1 << 17;
    static auto* pool = new ThreadPool;
    std::atomic<int64_t> next = 0;
    pool->Run(from.Count() > PART ? CurrentDevice().Threads() - 1 : 0, [&] {
        for (int64_t first = next.fetch_add(PART); first < from.Count(); first = next.fetch_add(PART)) {
            ConvertPart(from, to, first, std::min(PART, from.Count() - first));
        }
    });
}

}  // namespace cubelab::bench
