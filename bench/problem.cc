#include "bench/problem.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <new>
#include <random>
#include <stdexcept>

#include "model/numeric/small_float.h"
#include "model/runtime/runtime.h"

namespace cubelab::bench {

std::string ToString(Shape shape) { return fmt::format("{}x{}x{}", shape.m, shape.n, shape.k); }

Matrix::Matrix(DType type, int64_t count)
    : type_(type),
      count_(count),
      data_(CurrentDevice().Allocate(BytesOf(type, count)), [](void* data) { CurrentDevice().Free(data); })
{
    if (data_ == nullptr) {
        throw std::bad_alloc();
    }
}

double Matrix::At(int64_t index) const
{
    switch (type_) {
        case DType::Fp16: return Data<Fp16>()[index];
        case DType::Bf16: return Data<Bf16>()[index];
        case DType::Fp8E4M3:
        case DType::Fp8E8M0: return DecodeSmallFloat(type_, Data<uint8_t>()[index]);
        case DType::Fp4E2M1: return DecodeSmallFloat(type_, Data<uint8_t>()[index / 2] >> index % 2 * 4);
        case DType::Int8: return Data<int8_t>()[index];
        case DType::Int32: return Data<int32_t>()[index];
        default: return Data<float>()[index];
    }
}

void Matrix::Randomize(uint64_t seed)
{
    std::mt19937 random(seed);
    const auto uniform = [&] { return static_cast<float>(static_cast<int32_t>(random()) >> 8) * 0x1p-23F; };
    switch (type_) {
        case DType::Fp16: std::generate_n(Data<Fp16>(), count_, uniform); break;
        case DType::Bf16: std::generate_n(Data<Bf16>(), count_, uniform); break;
        case DType::Fp8E4M3:
            std::generate_n(Data<uint8_t>(), count_, [&] { return random() % 0x7f | (random() & 0x80); });
            break;
        case DType::Fp4E2M1:
        case DType::Int8: std::generate_n(Data<int8_t>(), BytesOf(type_, count_), std::ref(random)); break;
        default: std::generate_n(Data<float>(), count_, uniform); break;
    }
}

Problem::Problem(DType input, Shape shape) : shape(shape), a(input, shape.m * shape.k), b(input, shape.k * shape.n)
{
    a.Randomize(1);
    b.Randomize(2);
}

Matrix Problem::NewResult() const
{
    return {IsSmallFloat(a.Type()) ? DType::Fp16 : IsFloat(a.Type()) ? a.Type() : DType::Int32, shape.m * shape.n};
}

Operands Problem::Into(const Matrix& c) const
{
    return {&CurrentDevice().GetChip(),
            a.Type(),
            a.Data<uint8_t>(),
            b.Data<uint8_t>(),
            c.Data<uint8_t>(),
            static_cast<uint32_t>(shape.m),
            static_cast<uint32_t>(shape.n),
            static_cast<uint32_t>(shape.k)};
}

int64_t CountWrong(const Problem& problem, const Matrix& result, const Matrix& reference)
{
    // Sums wander to about sqrt(k), and each of k roundings moves them by 2^-24 of that, with a random sign.
    // Integer sums are exact in the reference's floats, since they stay far below 2^24.
    const double summing = IsFloat(result.Type()) ? problem.shape.k * 0x1p-22 : 0;
    const double storing = result.Type() == DType::Fp16 ? 0x1p-11 : result.Type() == DType::Bf16 ? 0x1p-8 : 0;
    int64_t wrong = 0;
    for (int64_t i = 0; i < result.Count(); ++i) {
        const double expected = reference.At(i);
        wrong += std::abs(result.At(i) - expected) <= summing + storing * std::abs(expected) ? 0 : 1;
    }
    return wrong;
}

void Verify(const Problem& problem, const Matrix& result, const Matrix& reference)
{
    if (const int64_t wrong = CountWrong(problem, result, reference); wrong > 0) {
        throw std::runtime_error(fmt::format("{} elements differ from the peer's, at {} in {}", wrong,
                                             ToString(problem.shape), Name(problem.a.Type())));
    }
}

}  // namespace cubelab::bench
