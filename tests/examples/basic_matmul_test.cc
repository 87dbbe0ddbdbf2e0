#include "examples/basic_matmul_kernel.h"

#include "tests/mutation/mutants.h"
#include "tests/sdk/kernel_test.h"

namespace cubelab::test {
namespace {

template <class In, class Out>
std::vector<Out> Multiply(const std::vector<In>& a, const std::vector<In>& b, int m, int n, int k, int cores)
{
    CurrentDevice().SelectChip(FindChip(FindArchitecture(__NPU_ARCH__)->name));
    const Gm<In> left(a);
    const Gm<In> right(b);
    const Gm<Out> product(m * n);
    EXPECT_EQ(Launch(CUBE, cores,
                     [&] { BasicMatmul<In, Out>(left.Address(), right.Address(), product.Address(), m, n, k).Run(); }),
              "");
    return product.Values();
}

template <class In, class Out>
void CheckShape(std::mt19937& random, int m, int n, int k)
{
    const auto a = RandomValues<In>(random, m * k);
    const auto b = RandomValues<In>(random, k * n);
    const std::vector<Out> got = Multiply<In, Out>(a, b, m, n, k, Between(random, 1, 5));
    const std::vector<float> left(a.begin(), a.end());
    const std::vector<float> right(b.begin(), b.end());
    for (int index = 0; index < m * n; ++index) {
        const float* row = &left[index / n * k];
        const float* column = &right[index % n];
        float want = 0;
        for (int p = 0; p < k; ++p) {
            want += row[p] * column[p * n];
        }
        ASSERT_EQ(got[index], static_cast<Out>(want)) << m << " x " << n << " x " << k << " at " << index;
    }
}

template <class In, class Out>
void CheckShapes()
{
    std::mt19937 random(8);
    CheckShape<In, Out>(random, 1, 1, 1);
    CheckShape<In, Out>(random, 129, 257, 70);
    CheckShape<In, Out>(random, 2, 3, 66000);
    CheckShape<In, Out>(random, 2, 66000, 3);
    for (int round = 0; round < 5; ++round) {
        const int m = Between(random, 1, 140);
        const int n = Between(random, 1, 100);
        CheckShape<In, Out>(random, m, n, Between(random, 1, 1100));
    }
}

TEST(SUITE, Fp16) { CheckShapes<half, half>(); }
TEST(SUITE, Bf16) { CheckShapes<bfloat16_t, bfloat16_t>(); }
TEST(SUITE, Fp32) { CheckShapes<float, float>(); }
TEST(SUITE, Int8) { CheckShapes<int8_t, int32_t>(); }

TEST(SUITE, NoMutantEscapesTheChecker)
{
    CurrentDevice().SelectChip(FindChip(FindArchitecture(__NPU_ARCH__)->name));
    for (const auto& [m, n, k] : {std::array{300, 270, 1100}, {20, 30, 600}}) {
        const Gm<half> a(m * k);
        const Gm<half> b(k * n);
        const Gm<half> c(m * n);
        const Recording recording;
        ASSERT_EQ(
            Launch(CUBE, 2, [&] { BasicMatmul<half, half>(a.Address(), b.Address(), c.Address(), m, n, k).Run(); }),
            "");
        EXPECT_EQ(FirstMisjudgedMutant(recording), "");
    }
}

TEST(SUITE, GivesTheSameBitsOnAnyNumberOfThreads)
{
    std::mt19937 random(9);
    std::vector<half> values(600 * 300);
    for (half& value : values) {
        value = std::uniform_real_distribution<float>(-1, 1)(random);
    }
    CurrentDevice().SetThreads(1);
    const std::vector<float> alone = Multiply<half, float>(values, values, 600, 600, 300, 20);
    CurrentDevice().SetThreads(7);
    EXPECT_TRUE((Multiply<half, float>(values, values, 600, 600, 300, 20) == alone));
}

}  // namespace
}  // namespace cubelab::test
