// Squeezes, the AR register, histograms and masks made of bits, against plain loops.
#include "tests/vector/register_test.h"
#include "tests/vector/watcher.h"

namespace cubelab::test::registers {
namespace {

using testing::ElementsAre;
constexpr SpecialPurposeReg AR = SpecialPurposeReg::AR;

template <class T>
MaskReg Positive(const RegTensor<T>& x, const MaskReg& among)
{
    MaskReg mask;
    Compares<T, CMPMODE::GT>(mask, x, 0, among);
    return mask;
}

template <class T>
void CheckFilter()
{
    constexpr uint32_t COUNT = 333;
    Ub ub("950");
    Watcher watcher;
    std::mt19937 random(1);
    const std::vector<T> values = RandomValues<T>(random, COUNT);
    ub.Put(A, values);
    int64_t bytes = -1;
    ub.Run([&] {
        Reg::ClearSpr<AR>();
        UnalignReg odd;
        uint32_t left = COUNT;
        for (uint32_t from = A; left > 0; from += 256) {
            RegTensor<T> x = Loaded<T>(from);
            Squeeze<T, Reg::GatherMaskMode::STORE_REG>(x, x, Positive(x, UpdateMask<T>(left)));
            StoreUnAlign(PointerAt<T>(4), x, odd);
            // AR outlasts the function that this ends.
            bytes = GetSpr<AR>();
        }
        StoreUnAlignPost(PointerAt<T>(4), odd);
    });
    std::vector<T> kept;
    std::ranges::copy_if(values, std::back_inserter(kept), [](T value) { return value > 0; });
    EXPECT_EQ(bytes, kept.size() * sizeof(T));
    EXPECT_EQ(ub.Get<T>(4, kept.size()), kept);
    EXPECT_EQ(watcher.read, Range(A, COUNT * sizeof(T)));
    EXPECT_EQ(watcher.written, Range(4, bytes));
}

TEST(RegisterCount, SqueezedElementsAreStoredOneAfterAnother)
{
    CheckFilter<int8_t>();
    CheckFilter<float>();
}

TEST(RegisterCount, SqueezeAndUnsqueezeFollowAPattern)
{
    Ub ub("950");
    ub.Put(A, Iota<int16_t>(128));
    ub.Run([] {
        RegTensor<int16_t> x;
        Reg::GatherMask(x, Loaded<int16_t>(A), CreateMask<int16_t, MaskPattern::M3>());
        StoreAll(0, x);
        Unsqueeze(x, CreateMask<int16_t, MaskPattern::M3>());
        StoreAll(256, x);
        PrefixSum(x, Leading<int16_t>(5));
        StoreAll(512, x);
        EXPECT_EQ(GetSpr<AR>(), 0);
    });
    EXPECT_EQ(ub.Get<int16_t>(0, 128), Tabulate<int16_t>(128, [](int i) { return 3 * i < 128 ? 3 * i : 0; }));
    EXPECT_EQ(ub.Get<int16_t>(256, 128), Tabulate<int16_t>(128, [](int i) { return (i + 2) / 3; }));
    EXPECT_EQ(ub.Get<int16_t>(512, 128), Tabulate<int16_t>(128, [](int i) { return std::min(i, 5); }));
}

TEST(RegisterCount, TheRulesOfSqueezingAreChecked)
{
    Ub ub("950");
    const auto run = [&](bool clears, int squeezes, bool finishes) {
        return ub.Try([&] {
            if (clears) {
                ClearSpr<AR>();
            }
            UnalignReg odd;
            RegTensor<float> x = Loaded<float>(A);
            for (int squeeze = 0; squeeze < squeezes; ++squeeze) {
                Squeeze<float, Reg::GatherMaskMode::STORE_REG>(x, x, Leading<float>(3));
            }
            StoreUnAlign<float, PostLiteral::POST_MODE_NORMAL>(PointerAt<float>(0), x, odd);
            EXPECT_EQ(GetSpr<AR>(), 12 * (squeezes - 1));
            if (finishes) {
                StoreUnAlignPost(PointerAt<float>(0), odd);
            }
        });
    };
    EXPECT_EQ(run(true, 1, true), "");
    EXPECT_THAT(run(false, 1, true), Says("warning", "ClearSpr comes before"));
    EXPECT_THAT(run(true, 2, true), Says("warning", "stored before the next"));
    EXPECT_THAT(run(true, 0, true), Says("error", "StoreUnAlign", "no squeeze"));
    EXPECT_THAT(run(true, 1, false), Says("error", "call StoreUnAlignPost"));
}

TEST(RegisterCount, HistogramsAddToTheirBins)
{
    Ub ub("950");
    std::mt19937 random(2);
    const auto values = Tabulate<uint8_t>(300, [&](int) { return random(); });
    ub.Put(A, values);
    ub.Run([] {
        std::array<RegTensor<uint16_t>, 4> bins;
        for (RegTensor<uint16_t>& part : bins) {
            Duplicate(part, 1);
        }
        for (uint32_t left = 300, from = A; left > 0; from += 256) {
            using enum HistogramsBinType;
            using enum HistogramsType;
            const MaskReg mask = UpdateMask<uint8_t>(left);
            Histograms<uint8_t, uint16_t, BIN0, FREQUENCY>(bins[0], Loaded<uint8_t>(from), mask);
            Histograms<uint8_t, uint16_t, BIN1, FREQUENCY>(bins[1], Loaded<uint8_t>(from), mask);
            Histograms<uint8_t, uint16_t, BIN0, ACCUMULATE>(bins[2], Loaded<uint8_t>(from), mask);
            Histograms<uint8_t, uint16_t, BIN1, ACCUMULATE>(bins[3], Loaded<uint8_t>(from), mask);
        }
        for (int part = 0; part < 4; ++part) {
            StoreAll(256 * part, bins[part]);
        }
    });
    EXPECT_EQ(ub.Get<uint16_t>(0, 512), Tabulate<uint16_t>(512, [&](int bin) {
                  return 1 +
                         std::ranges::count_if(values, [&](int x) { return bin < 256 ? x == bin : x <= bin - 256; });
              }));
}

TEST(RegisterCount, EachBitCoversAnElementOfAMask)
{
    Ub ub("950");
    ub.Put<uint64_t>(A, {1, 2, 0b101, uint64_t{1} << 63});
    ub.Run([] {
        MaskReg mask;
        MaskGenWithRegTensor<uint16_t, 1>(mask, Loaded<uint16_t>(A));
        StoreAlign(PointerAt<uint8_t>(0), mask);
        MaskGenWithRegTensor<float, 2>(mask, Loaded<float>(A));
        StoreAlign(PointerAt<uint8_t>(32), mask);
        SetVectorMask<half>(1, 0b110);
        StoreAlign(PointerAt<uint8_t>(64), MoveMask<half>());
        SetVectorMask<half>(1, 0b111);
        StoreAlign(PointerAt<uint8_t>(96), MoveMask<float>());
    });
    EXPECT_THAT(ub.Get<uint64_t>(0, 4), ElementsAre(0b110011, 0, 0, uint64_t{3} << 62));
    EXPECT_THAT(ub.Get<uint64_t>(32, 4), ElementsAre(0xf0f, 0, 0, 0));
    EXPECT_THAT(ub.Get<uint64_t>(64, 4), ElementsAre(0b111100, 0, 0b11, 0));
    EXPECT_THAT(ub.Get<uint64_t>(96, 4), ElementsAre(0xfff, 0, 0, 0));
}

TEST(RegisterCount, TheIntrinsicsMakeMasksToo)
{
    static_assert(std::is_same_v<TypeGet<half>::T, vector_f16> && !std::is_same_v<TypeGet<float>::T, vector_f16>);
    Ub ub("950");
    ub.Run([] {
        uint32_t count = 67;
        plt_b32(count, POST_UPDATE);
        const std::array<vector_bool, 5> masks = {plt_b32(count, POST_UPDATE), pset_b8(PAT_VL16), pset_b16(PAT_VL3),
                                                  pset_b8(PAT_Q), pset_b32(PAT_VL128)};
        for (int index = 0; index < 5; ++index) {
            StoreAlign(PointerAt<uint8_t>(32 * index), masks[index]);
        }
    });
    constexpr uint64_t WORDS = 0x1111111111111111;
    EXPECT_THAT(ub.Get<uint64_t>(0, 20), ElementsAre(0x111, 0, 0, 0, 0xffff, 0, 0, 0, 0b10101, 0, 0, 0, UINT64_MAX, 0,
                                                     0, 0, WORDS, WORDS, WORDS, WORDS));
}

}  // namespace
}  // namespace cubelab::test::registers
