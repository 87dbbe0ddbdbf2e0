// The copies of the C API. Its multiplication of MX operands is in mx_test.cc.
#include <numeric>

#include "tests/sdk/on_chip.h"

namespace cubelab::test {
namespace {

using AscendC::LocalTensor;
using AscendC::TPosition;

template <class T>
std::vector<T> Counting(size_t count)
{
    std::vector<T> values(count);
    std::iota(values.begin(), values.end(), 0);
    return values;
}

uint8_t* Ub(uint32_t address)
{
    return reinterpret_cast<uint8_t*>(LocalTensor<uint8_t>(TPosition::VECIN, address, 0).GetPhyAddr());
}

TEST(CApi, CopiesThroughUbToTheCubeCore)
{
    UseChip("950PR");
    const Gm<uint8_t> in(Counting<uint8_t>(256));
    const Gm<uint8_t> out(std::vector<uint8_t>(64, 255));
    std::vector<uint8_t> inL1;
    const std::string report = Launch({1, 1}, 1, [&] {
        if ASC_IS_AIV {
            asc_copy_gm2ub(Ub(0), in.Address(), 4, 32, 64, 32);
            asc_sync();
            asc_copy_ub2ub(Ub(512), Ub(32), 2, 1, 1, 0);
            asc_sync();
            asc_copy_ub2gm(out.Address(), Ub(512), 35);
            asc_copy_ub2l1(reinterpret_cast<__cbuf__ void*>(1024), Ub(512), 64);
            asc_sync_block_arrive(PIPE_MTE3, 5);
        } else {
            asc_sync_block_wait(PIPE_S, 5);
            inL1 = Peek(LocalTensor<uint8_t>(TPosition::A1, 1024, 64));
        }
    });
    ASSERT_EQ(report, "");
    for (int i = 0; i < 64; ++i) {
        const int expected = i < 32 ? 64 + i : 160 + i;
        EXPECT_EQ(inL1[i], expected);
        EXPECT_EQ(out[i], i < 35 ? expected : 255);
    }
}

TEST(CApi, QuantisesEachColumnByATableFromGm)
{
    UseChip("950PR");
    // Every other 64 bytes are scales, and column j has j + 1.
    const Gm<uint64_t> table(std::vector<uint64_t>(32, 0));
    for (int j = 0; j < 16; ++j) {
        table[j / 8 * 16 + j % 8] = std::bit_cast<uint32_t>(static_cast<float>(j + 1));
    }
    const Gm<half> c(16);
    const std::string report = OnCube([&] {
        Place(TPosition::CO1, std::vector<int32_t>(256, 3));
        auto* l1 = reinterpret_cast<__cbuf__ void*>(64);
        asc_copy_gm2l1(l1, table.Address(), 2, 2, 0, 4, 3);
        asc_sync();
        asc_copy_l12fb(reinterpret_cast<__fbuf__ void*>(256), l1, 2, 1, 1, 0);
        asc_set_l0c2gm_config(0, 2, false);
        asc_set_l0c2gm_nz2nd(1, 0, 0);
        asc_sync();
        asc_copy_l0c2gm(&c[0], reinterpret_cast<__cc__ int32_t*>(0UL), 16, 1, 16, 16, 0, 0, 0, VDEQF16, 0, false, true,
                        static_cast<uint64_t>(QuantMode_post::NoConv), 0, false, 0, false, false, false, false);
    });
    ASSERT_EQ(report, "");
    for (int j = 0; j < 16; ++j) {
        EXPECT_EQ(c[j], 3 * (j + 1));
    }
}

}  // namespace
}  // namespace cubelab::test
