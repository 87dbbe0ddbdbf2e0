// asc::te, and the copies that came with it: without an atom, and with coordinates.
#include "tests/tensor_api/matrix.h"

namespace cubelab::test {
namespace {

using namespace asc::te;

TEST(SnakeCase, LayoutsAreThoseOfTheOtherSpelling)
{
    const auto frame = make_frame_layout<nz_layout_ptn, layout_trait_default<int8_t>>(40, 70);
    static_assert(std::is_same_v<decltype(frame), const decltype(Te::MakeFrameLayout<NZ, 32>(40, 70))>);
    static_assert(std::is_same_v<decltype(frame), const decltype(make_frame_layout<NZ, 32>(40, 70))>);
    static_assert(is_satisfied_ptn_format_v<decltype(frame), nz_layout_ptn> && c0_element<int8_t> == 32);
    EXPECT_EQ(size(frame), 48 * 96);
    EXPECT_EQ(frame.capacity(), 48 * 96);
    EXPECT_EQ(frame.rank(), 2U);
    EXPECT_EQ((get<1, 1>(frame.stride())), 48 * 32);
    EXPECT_EQ((get_element<attr_info::shape, attr_info::row, 1>(frame)), 3);
    EXPECT_EQ(get_total_column_shape(frame), 96);
    EXPECT_EQ(crd2idx(make_coord(17, 33), frame), (Frame{Storage::Nz, 40, 70, 32}.At(17, 33)));
}

struct WithRelu {
    using trait_type = l0c_to_gm_trait;
    static constexpr trait_type value = {round_mode::default_round, true, false};
};

template <class Place, class Pattern, class T, class Trait = T>
auto Buffer(uint64_t address, int rows, int columns)
{
    return make_tensor(make_mem_ptr<Place, T>(address), make_frame_layout<Pattern, Trait>(rows, columns));
}

TEST_F(Route, MultipliesInSnakeCase)
{
    constexpr int M = 20;
    constexpr int N = 40;
    constexpr int K = 50;
    const Gm<half> a(RandomValues<half>(random_, (M + 3) * K));
    const Gm<half> b(RandomValues<half>(random_, K * (N + 5)));
    const Gm<float> c(std::vector<float>((M + 1) * N, -1));
    const std::string report = OnCube([&] {
        auto gmA = make_tensor(make_mem_ptr<location::gm>(&a[0]), make_frame_layout<nd_ext_layout_ptn>(M + 3, K));
        gmA.set_l2_cache_hint(cache_mode::disable);
        const auto l1A = Buffer<location::l1, nz_layout_ptn, half>(0, M, K);
        const auto l1B = Buffer<location::l1, nz_layout_ptn, half>(8192, K, N);
        const auto l0A = Buffer<location::l0a, nz_layout_ptn, half>(0, M, K);
        const auto l0B = Buffer<location::l0b, zn_layout_ptn, half>(0, K, N);
        const auto sums = Buffer<location::l0c, nz_layout_ptn, float, _16>(0, M, N);
        copy(make_copy(copy_gm_to_l1{}), l1A, gmA.slice(make_coord(3, 0), make_shape(M, K)));
        copy(l1B, InGm<ND>(b, K, N + 5), make_coord(0, 0), make_coord(0, 5), make_shape(K, N));
        AscendC::PipeBarrier<PIPE_ALL>();
        copy(l0A, l1A);
        copy(make_copy(copy_l1_to_l0b{}, l1_to_l0b_trait_default{}), l0B, l1B);
        AscendC::PipeBarrier<PIPE_ALL>();
        const mmad_params params(M, N, K, unit_flag_mode::enable_update, true);
        mmad(mmad_atom<mmad_traits<mmad_operation, mmad_trait_default>>{}.with(params), sums, l0A, l0B);
        copy(make_copy(copy_l0c_to_gm{}, WithRelu{}).with(l0c_to_gm_params(unit_flag_mode::enable_update)),
             InGm<ND>(c, M + 1, N), sums, make_coord(1, 0), make_coord(0, 0), make_shape(M, N));
    });
    ASSERT_EQ(report, "");
    std::vector<float> expected(N, -1);
    for (int i = 0; i < M * N; ++i) {
        float sum = 0;
        for (int k = 0; k < K; ++k) {
            sum += static_cast<float>(a[(i / N + 3) * K + k]) * static_cast<float>(b[k * (N + 5) + i % N + 5]);
        }
        expected.push_back(std::max(sum, 0.0F));
    }
    EXPECT_EQ(c.Values(), expected);
}

}  // namespace
}  // namespace cubelab::test
