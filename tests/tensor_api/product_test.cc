// Whole products: parts of A and B, in every pattern, go from GM through L1 and L0 to the cube.
#include "tests/tensor_api/matrix.h"

namespace cubelab::test {
namespace {

constexpr uint64_t B_IN_L1 = 128 * 1024;

/// `inGm` is cut from the matrix along both axes at once, and `inL1` from that.
struct Operand {
    Frame frame;
    Part inGm;
    Part inL1;

    int64_t At(int64_t row, int64_t column) const
    {
        return frame.At(inGm.row + inL1.row + row, inGm.column + inL1.column + column);
    }
};

template <class T, class Pattern, class Staged, bool IS_A>
void Load(const Gm<T>& values, const Operand& operand)
{
    const auto l1 = OnChip<Location::L1, Staged, T>(IS_A ? 0 : B_IN_L1, operand.inGm.rows, operand.inGm.columns);
    Move<Te::CopyGM2L1>(l1, Cut(InGm<Pattern>(values, operand.frame.rows, operand.frame.columns), operand.inGm));
    const Part& part = operand.inL1;
    if constexpr (IS_A) {
        Move<Te::CopyL12L0A>(OnChip<Location::L0A, NZ, T>(0, part.rows, part.columns), Cut(l1, part));
    } else {
        Move<Te::CopyL12L0B>(OnChip<Location::L0B, ZN, T>(0, part.rows, part.columns), Cut(l1, part));
    }
}

template <class T>
struct Loader {
    Storage storage;
    void (*load)(const Gm<T>&, const Operand&);
};

template <class T, bool IS_A>
const std::vector<Loader<T>> LOADERS = {
    {Storage::Nd, Load<T, ND, NZ, IS_A>}, {Storage::Dn, Load<T, DN, ZN, IS_A>},
    {Storage::Nz, Load<T, NZ, NZ, IS_A>}, {Storage::Zn, Load<T, ZN, ZN, IS_A>},
#if __NPU_ARCH__ == 3510
    {Storage::Nd, Load<T, ND, ZN, IS_A>}, {Storage::Dn, Load<T, DN, NZ, IS_A>},
#endif
};

class Product : public Route {
protected:
    Operand RandomOperand(Storage storage, int64_t c0, int rows, int columns)
    {
        const Part inL1 = {32 * Between(0, 1), 32 * Between(0, 1), rows, columns};
        const Part inGm = {32 * Between(0, 1), 32 * Between(0, 1), inL1.row + rows + Between(0, 1) * Between(0, 20),
                           inL1.column + columns + Between(0, 1) * Between(0, 20)};
        return {{storage, inGm.row + inGm.rows + Between(0, 40), inGm.column + inGm.columns + Between(0, 40), c0},
                inGm,
                inL1};
    }

    template <class T, class Sum>
    void Check(const Loader<T>& forA, const Loader<T>& forB, int m, int n, int k)
    {
        SCOPED_TRACE(testing::Message() << m << " x " << n << " x " << k << ", storage " << int(forA.storage) << " and "
                                        << int(forB.storage));
        const Operand a = RandomOperand(forA.storage, 32 / sizeof(T), m, k);
        const Operand b = RandomOperand(forB.storage, 32 / sizeof(T), k, n);
        const Gm<T> aValues(RandomValues<T>(random_, a.frame.Elements()));
        const Gm<T> bValues(RandomValues<T>(random_, b.frame.Elements()));
        const Gm<Sum> c(m * n);
        const std::string report = OnCube([&] {
            forA.load(aValues, a);
            forB.load(bValues, b);
            Multiply(Te::MmadParams(m, n, k, 0, true), InL0C<Sum>(m, n), OnChip<Location::L0A, NZ, T>(0, m, k),
                     OnChip<Location::L0B, ZN, T>(0, k, n));
            Move<Te::CopyL0C2GM>(InGm<ND>(c, m, n), InL0C<Sum>(m, n));
        });
        ASSERT_EQ(report, "");
        std::vector<Sum> expected(m * n);
        std::vector<Sum> row(n);
        for (int depth = 0; depth < k; ++depth) {
            for (int j = 0; j < n; ++j) {
                row[j] = static_cast<Sum>(bValues[b.At(depth, j)]);
            }
            for (int i = 0; i < m; ++i) {
                const auto factor = static_cast<Sum>(aValues[a.At(i, depth)]);
                for (int j = 0; j < n; ++j) {
                    expected[i * n + j] += factor * row[j];
                }
            }
        }
        ASSERT_EQ(c.Values(), expected);
    }

    template <class T, class Sum>
    void CheckEveryPair()
    {
        for (const Loader<T>& forA : LOADERS<T, true>) {
            for (const Loader<T>& forB : LOADERS<T, false>) {
                Check<T, Sum>(forA, forB, 1, Between(1, 16), Between(1, 100));
                for (int round = 0; round < 4 && !HasFailure(); ++round) {
                    Check<T, Sum>(forA, forB, Between(1, 100), Between(1, 100), Between(1, 100));
                }
            }
        }
    }
};

TEST_F(Product, OfHalves) { CheckEveryPair<half, float>(); }
TEST_F(Product, OfFloats) { CheckEveryPair<float, float>(); }
TEST_F(Product, OfBytes) { CheckEveryPair<int8_t, int32_t>(); }

TEST_F(Product, OfBfloats)
{
    using T = bfloat16_t;
    Check<T, float>({Storage::Dn, Load<T, DN, ZN, true>}, {Storage::Nz, Load<T, NZ, NZ, false>}, 37, 50, 70);
}

}  // namespace
}  // namespace cubelab::test
