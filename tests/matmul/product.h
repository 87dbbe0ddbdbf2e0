// A random product, its operands as a Matmul expects them in GM, and its plain result.
#pragma once

#include <fmt/format.h>

#include <bit>

// Public programs have such global names ahead of the headers.
enum ProgramsOwn { FLOAT, INT32 };

#include "lib/matmul_intf.h"
#include "tests/sdk/kernel_test.h"
#include "tiling/tiling_api.h"

namespace cubelab::test {

using namespace AscendC;

template <class T, CubeFormat FORMAT = CubeFormat::ND, LayoutMode LAYOUT = LayoutMode::NONE, bool SHARED = false>
using InGm = MatmulType<TPosition::GM, FORMAT, T, true, LAYOUT, SHARED>;

class SUITE : public testing::Test {
protected:
    void SetUp() override { UseChip(__NPU_ARCH__ == 2201 ? "910B3" : "950PR"); }

    std::mt19937 random{1};
};

/// Small whole numbers, which every type holds and every order of addition sums exactly.
struct Values {
    int rows, columns;
    std::vector<float> all;

    Values(int height, int width) : rows(height), columns(width), all(height * width) {}
    Values(std::mt19937& random, int height, int width, int range = 3)
        : rows(height), columns(width), all(RandomValues<float>(random, height * width, range))
    {
    }

    float& operator()(int row, int column) { return all[row * columns + column]; }
    float operator()(int row, int column) const { return all[row * columns + column]; }
};

inline Values Multiply(const Values& a, const Values& b, const Values* bias = nullptr)
{
    Values c(a.rows, b.columns);
    for (int row = 0; row < a.rows; ++row) {
        float* sums = &c(row, 0);
        if (bias != nullptr) {
            std::copy_n(bias->all.data(), b.columns, sums);
        }
        for (int depth = 0; depth < a.columns; ++depth) {
            const float factor = a(row, depth);
            const float* line = &b.all[depth * b.columns];
            for (int column = 0; column < b.columns; ++column) {
                sums[column] += factor * line[column];
            }
        }
    }
    return c;
}

/// One of the `count` parts of a matrix, which lie side by side or one below another.
inline Values PartOf(const Values& whole, int index, int count, bool sideBySide)
{
    Values part(whole.rows / (sideBySide ? 1 : count), whole.columns / (sideBySide ? count : 1));
    for (int row = 0; row < part.rows; ++row) {
        for (int column = 0; column < part.columns; ++column) {
            part(row, column) =
                sideBySide ? whole(row, index * part.columns + column) : whole(index * part.rows + row, column);
        }
    }
    return part;
}

/// Where an element lies in a matrix that is `outer` by `inner`. `c0` is 0 unless the matrix is fractal.
inline size_t IndexOf(int line, int place, int outer, int inner, int c0)
{
    return c0 == 0 ? line * inner + place : (place / c0 * RoundUp(outer, 16) + line) * c0 + place % c0;
}

template <class T>
uint32_t CodeOf(float value)
{
    if constexpr (std::is_same_v<T, int4b_t>) {
        return static_cast<int>(value) & 15;
    } else if constexpr (std::is_same_v<T, fp4x2_e2m1_t>) {
        constexpr uint32_t MAGNITUDES[] = {0, 2, 4, 5};
        return MAGNITUDES[static_cast<int>(std::abs(value))] | (value < 0 ? 8 : 0);
    } else if constexpr (std::is_same_v<T, fp8_e4m3fn_t>) {
        return EncodeSmallFloat(DType::Fp8E4M3, value, Rounding::NearestEven, false);
    } else {
        uint32_t code = 0;
        const auto typed = static_cast<T>(value);
        std::memcpy(&code, &typed, sizeof typed);
        return code;
    }
}

/// A matrix in GM.
template <class T>
class Stored {
    static constexpr int BITS = sdk::BITS_OF<T>;

public:
    explicit Stored(const Values& values, bool transposed = false, bool fractal = false)
        : outer_(transposed ? values.columns : values.rows),
          inner_(transposed ? values.rows : values.columns),
          c0_(fractal ? 256 / BITS : 0),
          transposed_(transposed),
          bytes_(std::vector<uint8_t>(RoundUp(outer_, 16) * RoundUp(inner_, 64) * BITS / 8))
    {
        for (int row = 0; row < values.rows; ++row) {
            for (int column = 0; column < values.columns; ++column) {
                const size_t bit = Index(row, column) * BITS;
                uint32_t code = CodeOf<T>(values(row, column)) << bit % 8 | bytes_[bit / 8];
                std::memcpy(&bytes_[bit / 8], &code, DivideUp(BITS, 8));
            }
        }
    }

    GlobalTensor<T> From(int row = 0, int column = 0) const { return bytes_.template Tensor<T>()[Index(row, column)]; }

private:
    size_t Index(int row, int column) const
    {
        return IndexOf(transposed_ ? column : row, transposed_ ? row : column, outer_, inner_, c0_);
    }

    int outer_, inner_, c0_;
    bool transposed_;
    Gm<uint8_t> bytes_;
};

/// The first element that differs, or nothing. `index` says where an element of `want` is.
template <class T, class Index>
std::string Difference(const Gm<T>& got, const Values& want, Index index)
{
    for (int row = 0; row < want.rows; ++row) {
        for (int column = 0; column < want.columns; ++column) {
            const auto value = static_cast<float>(got[index(row, column)]);
            if (value != static_cast<float>(static_cast<T>(want(row, column)))) {
                return fmt::format("C({}, {}) is {}, not {}", row, column, value, want(row, column));
            }
        }
    }
    return "";
}

template <class T>
std::string Difference(const Gm<T>& got, const Values& want)
{
    return Difference(got, want, [&](int row, int column) { return row * want.columns + column; });
}

/// A tiling for one core, written by hand.
inline TCubeTiling Blocks(int m, int n, int k, int baseM, int baseN, int baseK)
{
    TCubeTiling tiling = {1, m, n, k, k, m, n, k, baseM, baseN, baseK, 4, 4, 1, 1, 1};
    tiling.stepKa = tiling.stepKb = tiling.dbL0A = tiling.dbL0B = tiling.dbL0C = 2;
    return tiling;
}

/// Half operands and a float bias, as most tests need them.
struct HalfProduct {
    HalfProduct(std::mt19937& random, int m, int n, int k)
        : a(random, m, k),
          b(random, k, n),
          bias(random, 1, n),
          gmA(a),
          gmB(b),
          gmBias(bias),
          c(std::vector<float>(m * n))
    {
    }

    template <class Object>
    void GiveTo(Object& matmul, int firstRow = 0) const
    {
        matmul.SetTensorA(gmA.From(firstRow));
        matmul.SetTensorB(gmB.From());
        matmul.SetBias(gmBias.From());
    }

    Values Want() const { return Multiply(a, b, &bias); }

    Values a, b, bias;
    Stored<half> gmA, gmB;
    Stored<float> gmBias;
    Gm<float> c;
};

}  // namespace cubelab::test
