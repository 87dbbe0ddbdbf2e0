#include "tools/data/product.h"

#include <cmath>
#include <utility>

#include "tools/data/parallel.h"
#include "tools/data/product_kernel.h"

namespace cubelab::data {
namespace {

using product::FloatStep;
using product::Stretch;
using product::Tile;

struct Kernel {
    void (*add)(const Window& a, const Window& b, Tile& tile);
    int steps = 1;
    int bOffset = 0;
};

template <class T>
void AddPortably(const Window& a, const Window& b, Tile& tile)
{
    Stretch<FloatStep<4, 2>, T>::Add(a, b, tile);
}

#if defined(__x86_64__)
#define CUBELAB_AVX512 gnu::target("arch=x86-64-v4,avx512vnni,avx512bf16"), clang::min_vector_width(512)

/// Two steps of bf16, or four of int8 with B made unsigned.
template <class T>
struct DotStep {
    static constexpr bool INTEGER = std::is_integral_v<T>;
    static constexpr int LANES = 16;
    static constexpr int VECTORS = 4;
    static constexpr int STEPS = 4 / sizeof(T);
    static constexpr int B_OFFSET = INTEGER ? 128 : 0;
    using Sum = std::conditional_t<INTEGER, int32_t, float> __attribute__((ext_vector_type(LANES)));
    using Words = uint32_t __attribute__((ext_vector_type(LANES)));

    [[gnu::always_inline]] static uint32_t Bits(T element, int offset)
    {
        return std::bit_cast<std::conditional_t<INTEGER, uint8_t, uint16_t>>(element) ^ offset;
    }

    [[CUBELAB_AVX512]] static void Add(Sum& sum, const Words& a, const Words& b)
    {
        if constexpr (INTEGER) {
            asm("vpdpbusd %1, %2, %0" : "+v"(sum) : "v"(a), "v"(b));
        } else {
            asm("vdpbf16ps %1, %2, %0" : "+v"(sum) : "v"(a), "v"(b));
        }
    }
};

template <class T>
[[gnu::target("arch=x86-64-v3")]] void AddWithAvx2(const Window& a, const Window& b, Tile& tile)
{
    Stretch<FloatStep<8, 2>, T>::Add(a, b, tile);
}

template <class T>
[[gnu::target("arch=x86-64-v4"), clang::min_vector_width(512)]] void AddWithAvx512(const Window& a, const Window& b,
                                                                                   Tile& tile)
{
    Stretch<FloatStep<16, 4>, T>::Add(a, b, tile);
}

template <class T>
[[CUBELAB_AVX512]] void AddWithDot(const Window& a, const Window& b, Tile& tile)
{
    Stretch<DotStep<T>, T>::Add(a, b, tile);
}
#endif

template <class T>
Kernel KernelFor([[maybe_unused]] simd::Width path)
{
#if defined(__x86_64__)
    if constexpr (std::is_same_v<T, int8_t> || std::is_same_v<T, BrainFloat>) {
        if (path == simd::Width::Avx512Dot) {
            return {AddWithDot<T>, DotStep<T>::STEPS, DotStep<T>::B_OFFSET};
        }
    }
    if (path != simd::Width::Portable) {
        return {path == simd::Width::Avx2 ? AddWithAvx2<T> : AddWithAvx512<T>};
    }
#endif
    return {AddPortably<T>};
}

Kernel ChooseKernel(DType a, DType b, simd::Width path)
{
    switch (a == b ? a : DType::Fp64) {
        case DType::Fp16: return KernelFor<_Float16>(path);
        case DType::Bf16: return KernelFor<BrainFloat>(path);
        case DType::Fp32: return KernelFor<float>(path);
        case DType::Int8: return KernelFor<int8_t>(path);
        default: Refuse("the reference does not multiply {} by {}", NameOf(a), NameOf(b));
    }
}

void MultiplyTile(const Kernel& kernel, const Window& a, const Window& b, Tile& tile)
{
    std::fill_n(tile.sums, RoundUp(a.rows, product::STRIP_ROWS) * product::SUM_PITCH, 0);
    std::ranges::fill(tile.rowSquares, 0);
    std::ranges::fill(tile.columnSquares, 0);
    for (int64_t k = 0, depth = 0; k < a.columns; k += depth) {
        depth = std::min(a.columns - k, product::DEPTH_WORDS * kernel.steps);
        kernel.add(a.Part(0, k, a.rows, depth), b.Part(k, 0, depth, b.columns), tile);
    }
    for (int64_t row = 0; row < a.rows && kernel.bOffset != 0; ++row) {
        const double excess = kernel.bOffset * std::exchange(tile.rowSquares[row], 0);
        double* sums = tile.sums + row * product::SUM_PITCH;
        std::transform(sums, sums + b.columns, sums, [=](double sum) { return sum - excess; });
    }
    std::ranges::transform(tile.columnSquares, tile.columnSquares, [](double squares) { return std::sqrt(squares); });
}

}  // namespace

Window Window::Of(const Matrix& matrix, int64_t batch)
{
    return {&matrix, matrix.IndexOf(batch, 0, 0), matrix.GetExtent().rows, matrix.GetExtent().columns};
}

Window Window::Part(int64_t row, int64_t column, int64_t partRows, int64_t partColumns) const
{
    return {matrix, IndexOf(row, column), partRows, partColumns};
}

void Multiply(const Window& a, const Window& b, const std::function<void(const ProductRow&)>& take, simd::Width path)
{
    const Kernel kernel = ChooseKernel(a.matrix->Type(), b.matrix->Type(), path);
    const int64_t across = DivideUp(b.columns, product::TILE_COLUMNS);
    ParallelFor(DivideUp(a.rows, product::TILE_ROWS) * across, 1, [&](int64_t index, int64_t /*end*/) {
        thread_local const Buffer memory(sizeof(Tile));
        Tile& tile = *memory.Data<Tile>();
        const int64_t top = index / across * product::TILE_ROWS;
        const int64_t left = index % across * product::TILE_COLUMNS;
        const int64_t rows = std::min(product::TILE_ROWS, a.rows - top);
        const int64_t columns = std::min(product::TILE_COLUMNS, b.columns - left);
        MultiplyTile(kernel, a.Part(top, 0, rows, a.columns), b.Part(0, left, b.rows, columns), tile);
        for (int64_t row = 0; row < rows; ++row) {
            take({top + row, left, columns, tile.sums + row * product::SUM_PITCH, std::sqrt(tile.rowSquares[row]),
                  tile.columnSquares});
        }
    });
}

}  // namespace cubelab::data
