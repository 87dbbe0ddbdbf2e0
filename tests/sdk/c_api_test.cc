// The C API. Its vector calls are in vector_intrinsics_test.cc, and its multiplication of MX operands in mx_test.cc.
#include "c_api/asc_simd.h"
#include "tests/sdk/raw_pointers.h"

namespace cubelab::test {
namespace {

using AscendC::LocalTensor;
using AscendC::TPosition;
using testing::ElementsAre;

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
            asc_copy_ub2gm(out.Address(), Ub(512), 1, 35, 0, 0);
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

TEST(CApi, CopiesToGmGiveItsStrideFirst)
{
    UseChip("950PR");
    const Gm<uint8_t> in(Counting<uint8_t>(128));
    const Gm<uint8_t> out(std::vector<uint8_t>(12, 255));
    const std::string report = OnVector([&] {
        asc_copy_gm2ub_align(Ub(0), in.Address(), 128);
        asc_sync();
        asc_copy_ub2gm(out.Address(), Ub(0), 2, 2, 3, 64);
        asc_copy_ub2gm_align(&out[6], Ub(32), 2, 2, asc_store_l2_cache_mode::NOTALLOC_CLEAN, 4, 2);
    });
    ASSERT_EQ(report, "");
    EXPECT_THAT(out.Values(), ElementsAre(0, 1, 255, 64, 65, 255, 32, 33, 255, 255, 34, 35));
}

TEST(CApi, PadsWithTheRegisterOnlyWhenAsked)
{
    UseChip("950PR");
    const Gm<int32_t> in(std::vector<int32_t>{4, 5, 6});
    std::vector<int32_t> inUb;
    const std::string report = OnVector([&] {
        asc_set_copy_pad_val(-1);
        for (const int isConstant : {0, 1}) {
            asc_copy_gm2ub_align(reinterpret_cast<int32_t*>(Ub(32 * isConstant)), &in[0], 1, 12, 2, 3, isConstant,
                                 asc_load_l2_cache_mode::NOTALLOC_KEEP, 12, 12);
        }
        asc_sync();
        inUb = Peek(LocalTensor<int32_t>(TPosition::VECIN, 0, 16));
    });
    ASSERT_EQ(report, "");
    EXPECT_THAT(inUb, ElementsAre(4, 4, 4, 5, 6, 4, 4, 4, -1, -1, 4, 5, 6, -1, -1, -1));
}

TEST(CApi, FillsTheTablesByASize)
{
    UseChip("950PR");
    std::vector<float> bias;
    std::vector<half> scales;
    const std::string report = OnCube([&] {
        Place(TPosition::A1, std::vector<half>(64, 1.5));
        auto* l1 = reinterpret_cast<__cbuf__ void*>(0UL);
        asc_copy_l12bt(0, l1, 64);
        asc_copy_l12bt(64, l1, 1, 1, 1, 0, 0);
        asc_copy_l12fb(reinterpret_cast<__fbuf__ void*>(128), l1, 128);
        asc_sync();
        bias = Peek(LocalTensor<float>(TPosition::C2, 64, 16));
        scales = Peek(LocalTensor<half>(TPosition::C2PIPE2GM, 128, 64));
    });
    ASSERT_EQ(report, "");
    EXPECT_EQ(bias, std::vector<float>(16, 1.5));
    EXPECT_EQ(scales, std::vector<half>(64, 1.5));
}

TEST(CApi, SmallC0NeedsAtMostFourColumns)
{
    UseChip("950PR");
    const Gm<uint8_t> in(Counting<uint8_t>(32, 1));
    const auto copy = [&](int columns) {
        std::vector<uint8_t> inL1;
        const std::string report = OnCube([&] {
            asc_set_gm2l1_nz_para(1UL << 32 | 1 << 16 | 1);
            asc_copy_gm2l1_nd2nz(L1<uint8_t>(0), in.Address(), 16, 0, 2, columns, 0, true);
            inL1 = Held<uint8_t>(TPosition::A1, 0, 8);
        });
        EXPECT_EQ(report, "");
        return inL1;
    };
    EXPECT_THAT(copy(5), ElementsAre(1, 2, 3, 4, 5, 0, 0, 0));
    EXPECT_THAT(copy(3), ElementsAre(1, 2, 3, 0, 17, 18, 19, 0));
}

TEST(CApi, FaultsAreNamed)
{
    UseChip("950PR");
    const Gm<uint8_t> gm(std::vector<uint8_t>(70000, 0));
    EXPECT_THAT(OnVector([&] { asc_copy_gm2ub(Ub(0), gm.Address(), 2, 8, 8, 40); }),
                Says("asc_copy_gm2ub", "40 bytes in UB"));
    EXPECT_THAT(OnVector([&] { asc_copy_gm2ub(Ub(0), gm.Address(), 2, 64, 64, 32); }), Says("overlap"));
    EXPECT_THAT(OnVector([&] { asc_copy_gm2ub(Ub(0), gm.Address(), 2, 32, 65536 + 64, 32); }),
                Says("asc_copy_gm2ub", "wraps to 64"));
    EXPECT_THAT(OnVector([&] { asc_copy_ub2ub(Ub(64), Ub(0), 35); }), Says("asc_copy_ub2ub", "32 of its 35"));
    EXPECT_THAT(OnCube([] { asc_copy_l12l0c(L0C<float>(), L1<float>(0), 1, 1, 0, 0); }),
                Says("asc_copy_l12l0c", "does not support"));
}

TEST(CApi, CountsBlocksOn2201)
{
    UseChip("910B3");
    const Gm<uint8_t> in(Counting<uint8_t>(128));
    const Gm<uint8_t> out(std::vector<uint8_t>(100, 255));
    const std::string report = OnVector([&] {
        asc_copy_gm2ub(Ub(0), in.Address(), 2, 1, 2, 0);
        asc_copy_gm2ub_align_sync(Ub(64), &in[7], 3);
        asc_copy_ub2gm(out.Address(), Ub(0), 2, 1, 0, 1);
        asc_copy_ub2gm_align(&out[96], Ub(64), 3);
    });
    ASSERT_EQ(report, "");
    for (int i = 0; i < 100; ++i) {
        EXPECT_EQ(out[i], i < 32 ? i : i < 64 || i == 99 ? 255 : i < 96 ? i + 32 : i - 89) << i;
    }
}

TEST(CApi, OnlyTheSyncFormsWait)
{
    UseChip("910B3");
    const Gm<float> gm(Counting<float>(64));
    auto* x = reinterpret_cast<float*>(256);
    const auto run = [&](int waits) {
        return OnVector([&] {
            waits == 1 ? asc_copy_gm2ub_sync(x, &gm[0], 256) : asc_copy_gm2ub(x, &gm[0], 256);
            if (waits == 2) {
                asc_sync_mte2(1);
            }
            asc_add_sync(x, x, x, 64);
            asc_copy_ub2gm(&gm[0], x, 256);
        });
    };
    EXPECT_EQ(run(1), "");
    EXPECT_EQ(run(2), "");
    EXPECT_EQ(gm[63], 4 * 63);
    EXPECT_THAT(run(0), Says("[race]", "asc_copy_gm2ub on MTE2", "asc_add_sync on V"));
}

TEST(CApi, MultipliesOn2201)
{
    UseChip("910B3");
    std::mt19937 random(2);
    const Gm<int8_t> a(RandomValues<int8_t>(random, 11 * 32));
    const Gm<int8_t> b(RandomValues<int8_t>(random, 32 * 32));
    const Gm<int32_t> c(11 * 32);
    const std::string report = OnCube([&] {
        asc_copy_gm2l1_nd2nz(L1<int8_t>(0), &a[0], 1, 11, 32, 0, 32, 16, 1, 0);
        // With types, these four numbers are in fractals.
        asc_copy_gm2l1_sync(L1<int8_t>(512), &b[0], 0, 2, 1, 0);
        asc_copy_l12l0a(L0A<int8_t>(), L1<int8_t>(0), 0, 1, 0, 0);
        asc_copy_l12l0b_trans_sync(L0B<int8_t>(), L1<int8_t>(512), 0, 1, 0, 0, false, 0);
        asc_mmad_sync(L0C<int32_t>(), L0A<int8_t>(), L0B<int8_t>(), 11, 32, 32, 0, false, false, true);
        asc_set_l0c_copy_params(1, 0, 0);
        asc_copy_l0c2gm(&c[0], L0C<int32_t>(), 32, 11, 32, 16, 0, NoQuant, 0, false, true);
    });
    ASSERT_EQ(report, "");
    EXPECT_EQ(c.Values(), PlainProduct<int32_t>(a.Values(), b.Values(), 11, 32, 32));
}

TEST(CApi, MultipliesByASparseMatrix)
{
    UseChip("910B3");
    std::vector<int32_t> c;
    const std::string report = OnCube([&] {
        // Row i of A is i + 1 at the first of every four columns, and 100 at the third. Index 0 picks the first two.
        std::vector<int8_t> a(16 * 64);
        for (int at = 0; at < 16 * 64; at += 4) {
            a[at] = static_cast<int8_t>(at / 32 % 16 + 1);
            a[at + 2] = 100;
        }
        Place(TPosition::A2, a);
        Place(TPosition::B1, std::vector<int8_t>(512, 2), 1024);
        Place(TPosition::B1, std::vector<int8_t>(128, 0), 4096);
        Place(TPosition::B1, std::vector<int8_t>(128, 0x55), 0);
        asc_copy_l12l0b_sparse_sync(L0B<int8_t>(), L1<int8_t>(1024), L1<int8_t>(4096), 0, 1);
        asc_mmad_sparse(L0C<int32_t>(), L0A<int8_t>(), L0B<int8_t>(), 16, 64, 16, 0, false, true);
        c = Held<int32_t>(TPosition::CO1, 0, 256);
    });
    ASSERT_EQ(report, "");
    for (int cell = 0; cell < 256; ++cell) {
        ASSERT_EQ(c[cell], 16 * 2 * (cell / 16 + 1)) << cell;
    }
}

TEST(CApi, CopiesInLoopsAndInSeveralDimensions)
{
    UseChip("950PR");
    const Gm<int16_t> in(Counting<int16_t>(64));
    const Gm<int16_t> out(std::vector<int16_t>(8, -1));
    std::vector<int16_t> padded;
    const std::string report = OnVector([&] {
        asc_set_gm2ub_loop1_stride(6, 32);
        asc_set_gm2ub_loop2_stride(40, 64);
        asc_set_gm2ub_loop_size(2, 2);
        asc_copy_gm2ub(Ub(0), in.Address(), 1, 2, 0, 0);
        asc_set_gm2ub_loop_size(1, 1);
        asc_sync();
        asc_set_ub2gm_loop_size(4, 1);
        asc_set_ub2gm_loop1_stride(32, 4);
        asc_copy_ub2gm(out.Address(), Ub(0), 1, 2, 0, 0);
        asc_set_ub2gm_loop_size(1, 1);

        asc_ndim_pad_count_config pads;
        pads.loop1_rp_count = 1;
        asc_set_ndim_pad_count(pads);
        asc_set_ndim_pad_value(int16_t{-7});
        asc_set_ndim_loop0_stride(1, 10);
        asc_set_ndim_loop1_stride(3, 1);
        asc_ndim_copy_gm2ub(Ub<int16_t>(256), &in[5], 2, 2, 1, 1, 1, 1, 0, true, 0);
        padded = HeldInUb<int16_t>(256, 9);
    });
    ASSERT_EQ(report, "");
    EXPECT_THAT(out.Values(), ElementsAre(0, -1, 3, -1, 20, -1, 23, -1));
    EXPECT_THAT(padded, ElementsAre(-7, 5, 15, -7, 6, 16, -7, -7, -7));
}

TEST(CApi, ScalarAtomicsGiveTheOldValue)
{
    UseChip("950PR");
    const Gm<uint32_t> word(std::vector<uint32_t>{5});
    const Gm<float> real(std::vector<float>{1});
    std::vector<uint32_t> olds;
    const std::string report = OnVector([&] {
        uint32_t* at = &word[0];
        olds = {asc_atomic_add(at, 4),  asc_atomic_sub(at, 2), asc_atomic_and(at, 13),   asc_atomic_or(at, 9),
                asc_atomic_xor(at, 6),  asc_atomic_min(at, 3), asc_atomic_inc(at, 4),    asc_atomic_inc(at, 4),
                asc_atomic_dec(at, 8),  asc_atomic_dec(at, 8), asc_atomic_cas(at, 7, 1), asc_atomic_max(at, 2),
                asc_atomic_exch(at, 30)};
        asc_atomic_sub(&real[0], 2.5);
    });
    ASSERT_EQ(report, "");
    EXPECT_THAT(olds, ElementsAre(5, 9, 7, 5, 13, 11, 3, 4, 0, 8, 7, 1, 2));
    EXPECT_EQ(word[0], 30);
    EXPECT_EQ(real[0], -1.5);
}

TEST(CApi, AVectorCoreHasTheIndexOfItsBlock)
{
    UseChip("950PR");
    std::array<int64_t, 4> indices = {};
    const std::string report = Launch(MIXED, 2, [&] {
        if ASC_IS_AIV {
            indices[AscendC::GetBlockIdx()] = 10 * asc_get_block_idx() + asc_get_sub_block_id();
        }
    });
    ASSERT_EQ(report, "");
    EXPECT_THAT(indices, ElementsAre(0, 1, 10, 11));
}

TEST(CApi, AMutexOrdersTwoPipes)
{
    UseChip("950PR");
    const Gm<uint8_t> gm(Counting<uint8_t>(64));
    const auto run = [&](int second) {
        return OnVector([&] {
            asc_lock(PIPE_MTE2, 4);
            asc_copy_gm2ub(Ub(0), &gm[32], 32);
            asc_unlock(PIPE_MTE2, 4);
            asc_lock(PIPE_MTE3, second);
            asc_copy_ub2gm(&gm[0], Ub(0), 32);
            asc_unlock(PIPE_MTE3, second);
        });
    };
    EXPECT_EQ(run(4), "");
    EXPECT_EQ(gm[1], 33);
    EXPECT_THAT(run(5), Says("[race]"));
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

TEST(CApi, AFindingNamesTheCallThatWasWritten)
{
    UseChip("950PR");
    const Gm<uint8_t> gm(1024);
    EXPECT_THAT(OnVector([&] { asc_copy_gm2ub(Ub(0), gm.Address(), 4096); }), Says("asc_copy_gm2ub on", "[bounds]"));
    EXPECT_THAT(OnVector([&] { asc_sync_wait(PIPE_MTE2, PIPE_V, 0); }), Says("asc_sync_wait", "[deadlock]"));
    EXPECT_THAT(OnVector([&] {
                    asc_copy_gm2ub_align(Ub(0), gm.Address(), 64);
                    asc_copy_ub2ub(Ub(64), Ub(0), 64);
                }),
                Says("[race]", "asc_copy_gm2ub_align on MTE2", "asc_copy_ub2ub on V"));
    EXPECT_THAT(OnCube([&] {
                    asc_copy_l12l0a(reinterpret_cast<__ca__ half*>(64 * KIB), reinterpret_cast<__cbuf__ half*>(0), 0, 0,
                                    1, 1, 1, 1);
                }),
                Says("asc_copy_l12l0a on", "[bounds]"));
}

}  // namespace
}  // namespace cubelab::test
