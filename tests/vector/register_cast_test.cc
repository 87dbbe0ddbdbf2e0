// Casts between registers: where narrow elements go, and when they saturate.
#include "tests/vector/register_test.h"

namespace cubelab::test::registers {
namespace {

using testing::ElementsAre;

template <RegLayout LAYOUT, SatMode SATURATION = SatMode::NO_SAT>
constexpr CastTrait TRAIT = {LAYOUT, SATURATION, MaskMergeMode::ZEROING, RoundMode::CAST_RINT};

TEST(Registers, CastsPlaceNarrowElementsByTheLayout)
{
    Ub ub("950");
    ub.Put(A, Iota<half>(128));
    ub.Put(B, Tabulate<uint8_t>(256, [](int i) { return i % 4 == 2 ? 0xf1 : 0; }));
    ub.Run([] {
        RegTensor<float> wide;
        RegTensor<half> narrow;
        Cast<float, half, TRAIT<RegLayout::ONE>>(wide, Loaded<half>(A), Leading<half>(21));
        StoreAll(0, wide);
        Cast<half, float, TRAIT<RegLayout::ONE>>(narrow, wide, Leading<float>(5));
        StoreAll(256, narrow);
        RegTensor<bfloat16_t> values;
        RegTensor<fp4x2_e2m1_t> pairs;
        Cast<bfloat16_t, fp4x2_e2m1_t, TRAIT<RegLayout::TWO>>(values, Loaded<fp4x2_e2m1_t>(B), CreateMask<uint8_t>());
        StoreAll(512, values);
        Cast<fp4x2_e2m1_t, bfloat16_t, TRAIT<RegLayout::ONE>>(pairs, values, Leading<half>(6));
        StoreAll(768, pairs);
    });
    EXPECT_EQ(ub.Get<float>(0, 64), Tabulate<float>(64, [](int i) { return i < 10 ? 2 * i + 1 : 0; }));
    EXPECT_EQ(ub.Get<half>(256, 128), Tabulate<half>(128, [](int i) { return i % 2 == 1 && i < 10 ? i : 0; }));
    EXPECT_EQ(ub.Get<bfloat16_t>(512, 128), Tabulate<bfloat16_t>(128, [](int i) { return i % 2 == 0 ? 0.5 : -6; }));
    EXPECT_EQ(ub.Get<uint32_t>(768, 64), Tabulate<uint32_t>(64, [](int i) { return i < 3 ? 0xf100 : 0; }));
}

template <class T>
struct Widener {
    static void Run(T* from)
    {
        static constexpr CastTrait ODD = {RegLayout::ONE};
        RegTensor<half> narrow;
        RegTensor<float> wide;
        LoadAlign(narrow, reinterpret_cast<half*>(from));
        Cast<float, half, ODD>(wide, narrow, CreateMask<half>());
        StoreAll(0, wide);
    }
};

TEST(Registers, ATraitMayBeLocalToATemplatesFunction)
{
    Ub ub("950");
    ub.Put(A, Iota<half>(128));
    ub.Run([] { Widener<uint16_t>::Run(PointerAt<uint16_t>(A)); });
    EXPECT_EQ(ub.Get<float>(0, 64), Tabulate<float>(64, [](int i) { return 2 * i + 1; }));
}

TEST(Registers, ACastWrapsOnlyWhenTheControlLeavesItTheChoice)
{
    Ub ub("950");
    ub.Put<half>(A, {257});
    ub.Run([] {
        RegTensor<uint8_t> byte;
        Cast<uint8_t, half, TRAIT<RegLayout::ZERO>>(byte, Loaded<half>(A), Leading<half>(1));
        Store(PointerAt<uint8_t>(0), byte, 1);
        SetCtrlSpr<60, 60>(0);
        Cast<uint8_t, half, TRAIT<RegLayout::ZERO>>(byte, Loaded<half>(A), Leading<half>(1));
        Store(PointerAt<uint8_t>(1), byte, 1);
        Cast<uint8_t, half, TRAIT<RegLayout::ZERO, SatMode::SAT>>(byte, Loaded<half>(A), Leading<half>(1));
        Store(PointerAt<uint8_t>(2), byte, 1);
    });
    EXPECT_THAT(ub.Get<uint8_t>(0, 3), ElementsAre(255, 1, 255));
}

}  // namespace
}  // namespace cubelab::test::registers
