// Matrix products by the loops of Mmad, so that a kernel that does not split K gives the very same bits.
#include <atomic>
#include <thread>

#include "model/numeric/integer.h"
#include "model/runtime/runtime.h"
#include "model/simd/simd.h"
#include "torch_npu/stand_in/library.h"

namespace cubelab::npu {
namespace {

constexpr int64_t TILE = 256;
constexpr int64_t TILE_DEPTH = 512;
constexpr int64_t COLUMN_OF_BLOCKS = TILE * BLOCK_BYTES;
constexpr int64_t C_FRACTAL_ROW_BYTES = FRACTAL_ROWS * sizeof(float);

struct Buffers {
    alignas(64) std::byte a[TILE * TILE_DEPTH * sizeof(float)];
    alignas(64) std::byte b[TILE * TILE_DEPTH * sizeof(float)];
    alignas(64) std::byte c[TILE * TILE * sizeof(float)];
    float bias[TILE];
};

void MultiplyTile(const Product& product, int64_t matrix, int64_t row, int64_t column, simd::InputRounding rounding,
                  Buffers& buffers)
{
    const DType type = product.type == ACL_FLOAT ? DType::Fp32 : product.type == ACL_BF16 ? DType::Bf16 : DType::Fp16;
    const int64_t rows = std::min(TILE, product.m - row);
    const int64_t columns = std::min(TILE, product.n - column);
    const int64_t pitch = BytesOf(type, product.k);
    const std::byte* a = static_cast<const std::byte*>(product.a) + (matrix * product.m + row) * pitch;
    const std::byte* b = static_cast<const std::byte*>(product.b) + (matrix * product.n + column) * pitch;
    simd::Accumulator start = simd::Accumulator::Zero;
    if (product.bias != nullptr) {
        std::copy_n(product.bias + column, columns, buffers.bias);
        start = simd::Accumulator::Bias;
    }
    for (int64_t depth = 0; depth < product.k; depth += TILE_DEPTH, start = simd::Accumulator::Keep) {
        const int64_t k = std::min(TILE_DEPTH, product.k - depth);
        const int64_t offset = BytesOf(type, depth);
        simd::NdToNz({buffers.a, a + offset, rows, BytesOf(type, k), pitch, BLOCK_BYTES, COLUMN_OF_BLOCKS});
        simd::NdToNz({buffers.b, b + offset, columns, BytesOf(type, k), pitch, BLOCK_BYTES, COLUMN_OF_BLOCKS});
        simd::Multiply({type, buffers.a, buffers.b, buffers.c, rows, columns, k, FRACTAL_BYTES, COLUMN_OF_BLOCKS,
                        COLUMN_OF_BLOCKS, TILE * C_FRACTAL_ROW_BYTES, start,
                        reinterpret_cast<const std::byte*>(buffers.bias),
                        type == DType::Fp32 ? rounding : simd::InputRounding{}});
    }
    simd::Drain({reinterpret_cast<std::byte*>(product.c + (matrix * product.m + row) * product.n + column), buffers.c,
                 rows, columns, TILE * C_FRACTAL_ROW_BYTES, BytesOf(DType::Fp32, product.n), C_FRACTAL_ROW_BYTES,
                 DType::Fp32, false});
}

}  // namespace

void Multiply(const Product& product)
{
    simd::InputRounding rounding;
    if (CubelabNpuOptions()->allowMatmulHf32) {
        rounding.mantissaBits = CurrentDevice().GetChip().arch->hf32MantissaBits;
    }
    const int64_t down = DivideUp(product.m, TILE);
    const int64_t across = DivideUp(product.n, TILE);
    const int64_t tiles = product.batch * down * across;
    std::atomic<int64_t> next = 0;
    const auto work = [&] {
        thread_local const auto buffers = std::make_unique<Buffers>();
        for (int64_t tile = next++; tile < tiles; tile = next++) {
            MultiplyTile(product, tile / (down * across), tile / across % down * TILE, tile % across * TILE, rounding,
                         *buffers);
        }
    };
    // A thread is worth starting for about this many multiplications.
    const int64_t shares = product.batch * product.m * product.n * product.k / (TILE * TILE * TILE_DEPTH);
    std::vector<std::jthread> helpers;
    while (std::ssize(helpers) + 1 < std::min<int64_t>({CurrentDevice().Threads(), tiles, shares})) {
        helpers.emplace_back(work);
    }
    work();
}

}  // namespace cubelab::npu
