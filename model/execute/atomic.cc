#include "model/execute/atomic.h"

#include <mutex>

#include "model/execute/element.h"
#include "model/numeric/float16.h"

namespace cubelab {
namespace {

using Op = isa::Atomic::Op;

template <class T>
T Sum(T a, T b)
{
    // Integers wrap (assumed).
    if constexpr (std::is_integral_v<T>) {
        return static_cast<T>(int64_t{a} + b);
    } else {
        return a + b;
    }
}

template <class T>
void Combine(std::byte* to, const std::byte* from, int64_t bytes, Op op)
{
    constexpr int64_t STEP = sizeof(T);
    for (int64_t at = 0; at + STEP <= bytes; at += STEP) {
        const auto old = LoadElement<T>(to + at);
        const auto value = LoadElement<T>(from + at);
        StoreElement(to + at, op == Op::Add ? Sum(old, value) : (op == Op::Max) == (old < value) ? value : old);
    }
}

}  // namespace

void StoreAtomically(std::byte* to, const std::byte* from, int64_t bytes, isa::Atomic atomic)
{
    static std::mutex mutex;
    const std::lock_guard lock(mutex);
    switch (atomic.type) {
        case DType::Int8: return Combine<int8_t>(to, from, bytes, atomic.op);
        case DType::Int16: return Combine<int16_t>(to, from, bytes, atomic.op);
        case DType::Int32: return Combine<int32_t>(to, from, bytes, atomic.op);
        case DType::Fp16: return Combine<Fp16>(to, from, bytes, atomic.op);
        case DType::Bf16: return Combine<Bf16>(to, from, bytes, atomic.op);
        default: return Combine<float>(to, from, bytes, atomic.op);
    }
}

}  // namespace cubelab
