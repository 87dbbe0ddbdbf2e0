// The compiler's built-in copies, cube instructions, signals and scalar functions.
#include <cmath>

#include "tests/sdk/raw_pointers.h"

namespace cubelab::test {
namespace {

using AscendC::TPosition;
using testing::Each;
using testing::ElementsAre;

constexpr int M = 21;
constexpr int K = 40;
constexpr int N = 27;

struct Factors {
    std::mt19937 random{1};
    Gm<half> a{RandomValues<half>(random, M* K)};
    Gm<half> b{RandomValues<half>(random, K* N)};
    std::vector<float> product = PlainProduct<float>(a.Values(), b.Values(), M, K, N);
};

TEST(Intrinsics, MultiplyWithABiasOn2201)
{
    UseChip("910B3");
    const Factors factors;
    const Gm<half> bias(Counting<half>(32));
    const Gm<float> c(std::vector<float>(M * N, 100));
    const std::string report = OnCube([&] {
        copy_gm_to_cbuf_multi_nd2nz_b16(L1<half>(0), &factors.a[0], 0, 1, M, K, 0, K, 32, 1, 0);
        copy_gm_to_cbuf_multi_nd2nz_b16(L1<half>(8192), &factors.b[0], 0, 1, K, N, 0, N, 48, 1, 0);
        copy_gm_to_cbuf(L1<void>(16384), bias.Address(), 0, 1, 2, 0, 0, PAD_NONE);
        pipe_barrier(PIPE_ALL);
        for (int row = 0; row < 2; ++row) {
            load_cbuf_to_ca(L0A<half>(row * 1536), L1<half>(0), row, 3, 2, 0, 0, false, inc);
        }
        load_cbuf_to_cb(L0B<half>(), L1<half>(8192), 0, 3, 1, 1, 0, true, addr_cal_mode_t::inc);
        load_cbuf_to_cb_transpose(L0B<half>(2560), L1<half>(8192), 5, 1, 0, 0, addr_cal_mode_t::dec, 0);
        load_cbuf_to_cb(L0B<half>(512), L1<half>(8192), 3, 1, 0, 0, true);
        load_cbuf_to_cb(L0B<half>(1536), L1<half>(8192), 4, 1, 0, 0, true);
        copy_cbuf_to_bt(128, L1<half>(16384), true, 1, 1, 0, 0);
        pipe_barrier(PIPE_ALL);
        mad(L0C<float>(128UL << 32), L0A<half>(), L0B<half>(), M, K, N, 0, false, true, false);
        pipe_barrier(PIPE_ALL);
        set_nd_para(1);
        set_atomic_f32();
        set_atomic_add();
        copy_matrix_cc_to_gm(&c[0], L0C<float>(), 0, N, M, N, 32, 0, NoQuant, 0, false, true);
        set_atomic_none();
    });
    ASSERT_EQ(report, "");
    for (int cell = 0; cell < M * N; ++cell) {
        ASSERT_EQ(c[cell], 100 + cell % N + factors.product[cell]) << cell;
    }
}

TEST(Intrinsics, MultiplyIntoColumnsAndIntoBothUbsOn3510)
{
    UseChip("950PR");
    const Factors factors;
    const Gm<float> columns(M * N);
    std::vector<float> inUb[2];
    const std::string report = Launch(MIXED, 1, [&] {
        if ASCEND_IS_AIV {
            wait_intra_block(PIPE_S, 3);
            inUb[get_subblockid()] = HeldInUb<float>(0, 10 * 32);
            return;
        }
        set_mte2_nz_para(32UL << 32 | 1 << 16 | 1);
        copy_gm_to_cbuf_multi_nd2nz(L1<half>(0), &factors.a[0], 0, 2 * K, 0, M, K, 0, false);
        copy_gm_to_cbuf_multi_dn2nz(L1<half>(8192), &factors.b[0], 0, 2 * N, 0, N, K, 0, false);
        pipe_barrier(PIPE_ALL);
        load_cbuf_to_ca(L0A<half>(), L1<half>(0), 0, 0, 2, 3, 2, 2, 0);
        load_cbuf_to_cb(L0B<half>(), L1<half>(8192), 0, 0, 2, 3, 2, 2, 0);
        pipe_barrier(PIPE_ALL);
        mad(L0C<float>(), L0A<half>(), L0B<half>(), M, K, N, 0, true, false, true);
        pipe_barrier(PIPE_ALL);
        set_loop3_para(1);
        set_channel_para(1UL << 48);
        copy_matrix_cc_to_gm(&columns[0], L0C<float>(), 0, N, M, M, 32, 0, 0, 0, NoQuant, 0, false, false, NoConv, 0,
                             false, false, 0, false, false, false, false, false, true);
        copy_matrix_cc_to_ub(Ub<float>(0), L0C<float>(), 0, N, 20, 32, 32, 1, false, 0, 0, NoQuant, 0, false, true,
                             NoConv, 0, false, false, 0, false, false, false, false, false, false);
        set_intra_block(PIPE_FIX, 3);
        set_intra_block(PIPE_FIX, 16 + 3);
    });
    ASSERT_EQ(report, "");
    for (int cell = 0; cell < M * N; ++cell) {
        const int row = cell / N;
        ASSERT_EQ(columns[cell % N * M + row], factors.product[cell]) << cell;
        ASSERT_TRUE(row >= 20 || inUb[row / 10][row % 10 * 32 + cell % N] == factors.product[cell]) << cell;
    }
}

TEST(Intrinsics, MultiplyNibblesThatCameFromGmOrWereFilled)
{
    UseChip("910B3");
    const Gm<uint8_t> a(std::vector<uint8_t>(512, 0xf3));
    const Gm<half> c(16 * 16);
    const std::string report = OnCube([&] {
        load_gm_to_ca(L0A<uint8_t>(), a.Address(), 0, 1, 0, 0);
        create_cb_matrix(L0B<uint32_t>(), 1 << 16 | 1, 0x22222222U);
        pipe_barrier(PIPE_ALL);
        mad_s4(L0C<int32_t>(), L0A<void>(), L0B<void>(), 16, 64, 16, 0, false, false, true);
        pipe_barrier(PIPE_ALL);
        set_quant_pre(std::bit_cast<uint32_t>(0.25F));
        copy_matrix_cc_to_gm(&c[0], L0C<int32_t>(), 0, 16, 16, 16, 16, 0, DEQF16, 0, false, false);
    });
    ASSERT_EQ(report, "");
    EXPECT_THAT(c.Values(), Each(half(32 * (3 - 1) * 2 / 4)));
}

TEST(Intrinsics, AnImageLoadTakesItsMapAndItsPaddingFromTheRegisters)
{
    for (const char* chip : {"910B3", "950PR"}) {
        UseChip(chip);
        std::vector<half> loaded;
        const std::string report = OnCube([&] {
            // Two rows of seven pixels, and a column of padding on the left.
            Place(TPosition::A1, Counting<half>(14 * 16));
            set_fmatrix(1UL << 32 | 2 << 16 | 7);
            set_padding(half(-2).bits);
            img2colv2_cbuf_to_ca(L0A<half>(), L1<half>(0), 16, 16, 0, 0, 1, 1, 1, 1, 1, 1, false, false, false, false,
                                 16);
            loaded = Held<half>(TPosition::A2, 0, 256);
        });
        ASSERT_EQ(report, "");
        for (int at = 0; at < 256; ++at) {
            const int pixel = at / 16;
            ASSERT_EQ(loaded[at], pixel % 8 == 0 ? -2 : (pixel / 8 * 7 + pixel % 8 - 1) * 16 + at % 16) << chip << at;
        }
    }
}

TEST(Intrinsics, CopyBlocksAndBytesWithGaps)
{
    UseChip("910B3");
    const Gm<int16_t> in(Counting<int16_t>(64));
    const Gm<int16_t> out(std::vector<int16_t>(40, -1));
    std::vector<int16_t> padded;
    const std::string report = OnVector([&] {
        set_mov_pad_val(7);
        copy_gm_to_ubuf_align_b16(Ub<int16_t>(0), &in[1], 0, 2, 6, 2, 11, 10, 1);
        copy_gm_to_ubuf(Ub(256), in.Address(), 0, 2, 1, 1, 0);
        padded = HeldInUb<int16_t>(0, 48);
        copy_ubuf_to_ubuf(Ub(512), Ub(256), 0, 2, 1, 0, 1);
        pipe_barrier(PIPE_ALL);
        copy_ubuf_to_gm(out.Address(), Ub(576), 0, 1, 1, 0, 0);
        copy_ubuf_to_gm_align_b16(&out[20], Ub<int16_t>(512), 0, 2, 4, 0, 0, 1, 2);
    });
    ASSERT_EQ(report, "");
    EXPECT_THAT(std::span(padded).first(7), ElementsAre(7, 7, 1, 2, 3, 7, 7));
    EXPECT_THAT(std::span(padded).subspan(32, 7), ElementsAre(7, 7, 9, 10, 11, 7, 7));
    EXPECT_THAT(std::span(&out[14], 12), ElementsAre(46, 47, -1, -1, -1, -1, 0, 1, -1, 32, 33, -1));
}

TEST(Intrinsics, AnAtomicModeGivesAnUntypedCopyItsType)
{
    UseChip("910B3");
    const Gm<half> greatest(std::vector<half>(16, 5));
    const std::string report = OnVector([&] {
        set_atomic_max();
        set_atomic_f16();
        copy_ubuf_to_gm(static_cast<void*>(greatest.Address()), InUb(0, Counting<half>(16)), 0, 1, 1, 0, 0);
        set_atomic_none();
    });
    ASSERT_EQ(report, "");
    for (int i = 0; i < 16; ++i) {
        EXPECT_EQ(greatest[i], std::max(i, 5));
    }
}

TEST(Intrinsics, SignalsOrderTheCoresOfABlock)
{
    for (const char* chip : {"910B3", "950PR"}) {
        UseChip(chip);
        const Gm<int32_t> gm(std::vector<int32_t>(4 * 8, -1));
        std::vector<int32_t> seen[2];
        const auto run = [&](int awaited) {
            return Launch(MIXED, 2, [&] {
                if ASCEND_IS_AIV {
                    const int32_t core = block_idx * get_subblockdim() + get_subblockid();
                    copy_ubuf_to_gm(&gm[8 * core], InUb(0, std::vector<int32_t>(8, 10 * block_num + core)), 0, 1, 1, 0,
                                    0);
                    ffts_cross_core_sync(PIPE_MTE3, 1 | 2 << 4 | 9 << 8);
                } else {
                    wait_flag_dev(awaited);
                    copy_gm_to_cbuf(L1<void>(0), &gm[16 * get_block_idx()], 0, 1, 2, 0, 0, PAD_NONE);
                    seen[get_block_idx()] = Held<int32_t>(TPosition::A1, 28, 2);
                }
            });
        };
        EXPECT_EQ(run(9), "");
        EXPECT_THAT(seen, ElementsAre(ElementsAre(20, 21), ElementsAre(22, 23)));
        EXPECT_THAT(run(8), Says("[deadlock]", "wait_flag_dev"));
    }
}

TEST(Intrinsics, TheControlRegisterHoldsTheModes)
{
    UseChip("910B3");
    std::vector<half> sums;
    const std::string report = OnVector([&] {
        half* large = InUb(0, std::vector<half>(128, 60000));
        set_mask_count();
        EXPECT_EQ(get_ctrl() >> 56 & 1, 1);
        set_ctrl(sbitset0(sbitset0(get_ctrl(), 56), 48));
        vadd(Ub<half>(256), large, large, 1, 1, 1, 1, 8, 8, 8);
        sums = HeldInUb<half>(256, 128);
    });
    ASSERT_EQ(report, "");
    EXPECT_THAT(sums, Each(half(65504)));
}

TEST(Intrinsics, ScalarFunctions)
{
    EXPECT_THAT((std::array{bcnt1(0xf1), bcnt0(0xf1), sff1(0x28), sff0(0x27), sff1(0), clz(0x100), clz(0)}),
                ElementsAre(5, 59, 3, 3, -1, 55, 64));
    EXPECT_THAT((std::array{sflbits(0x0f00000000000000), sflbits(-2), sflbits(-1)}), ElementsAre(3, 62, -1));
    EXPECT_THAT((std::array{sbitset1(1, 66), sbitset0(7, 1)}), ElementsAre(5, 5));
    EXPECT_THAT((std::array{conv_f322s32r(-2.5), conv_f322s32a(-2.5), conv_f322s32f(-2.1), conv_f322s32c(-2.9),
                            conv_f322s32r(1e20), conv_f322s32r(NAN)}),
                ElementsAre(-2, -3, -3, -2, INT32_MAX, 0));
    EXPECT_THAT(
        (std::array<float, 4>{conv_f322f16o(2048), conv_f322f16o(2048.5), conv_f322f16o(-2051.5), conv_f322f16o(1e9)}),
        ElementsAre(2048, 2050, -2050, 65504));
}

TEST(Intrinsics, AFindingNamesTheIntrinsicAndItsLine)
{
    UseChip("910B3");
    const Gm<float> gm(256);
    const auto copy = [&] {
        copy_matrix_cc_to_gm(&gm[0], L0C<float>(), 0, 16, 32, 16, 32, 0, NoQuant, 0, false, true);
    };
    const std::string line = "intrinsics_test.cc:" + std::to_string(__LINE__ - 2);
    EXPECT_THAT(OnCube(copy), Says("copy_matrix_cc_to_gm on", "[bounds]", line));
    // The name is not left behind for the next call.
    EXPECT_THAT(OnVector([&] {
                    vbrcb(Ub<uint32_t>(0), Ub<uint32_t>(4096), 1, 8, 1);
                    AscendC::DataCopy(gm.Tensor(), AscendC::LocalTensor<float>(TPosition::VECIN, 0, 64), 64);
                }),
                Says("[race]", "vbrcb on V", "DataCopy on MTE3"));
    EXPECT_THAT(OnCube([&] { copy_gm_to_cbuf(L1<void>(0), &gm[0], 0, 1, 1, 0, 0, PAD_MODE3); }),
                Says("copy_gm_to_cbuf on", "a padding mode"));
    EXPECT_THAT(OnCube([&] { copy_matrix_cbuf_to_cc(L0C<float>(), L1<float>(0), 1, 1, 0, 0); }),
                Says("copy_matrix_cbuf_to_cc on", "does not support"));
    EXPECT_THAT(OnVector([&] { copy_gm_to_ubuf_align_v2(Ub(0), gm.Address(), 0, 1, 8, 0, 0, false, 0, 8, 8); }),
                Says("copy_gm_to_ubuf_align_v2 on", "dav-3510 has it"));
    UseChip("950PR");
    EXPECT_THAT(OnVector([] { vabs(Ub<half>(0), Ub<half>(0), 1, 1, 1, 8, 8); }), Says("vabs on", "dav-2201 has it"));
}

}  // namespace
}  // namespace cubelab::test
