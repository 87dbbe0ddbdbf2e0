// Garbage in one lane reaches the lanes that are computed from it, and no others.
#include <set>

#include "tests/check/small_kernel.h"

namespace cubelab::test {
namespace {

using Words = std::set<int>;
using testing::ElementsAre;
using testing::IsEmpty;

constexpr int RESULT_WORDS = 160;
constexpr int A = 256;
constexpr int B = 512;
constexpr int ALL_WORDS = 1024;

template <class T = float>
LocalTensor<T> WordAt(int word)
{
    return {TPosition::VECCALC, static_cast<uint32_t>(4 * word), 0};
}

/// Starts with garbage in those 32-bit words of UB, and zeros in the rest, but for a 4 in the second word at B.
Words SpoiltBy(const Words& garbage, const std::function<void()>& kernel)
{
    const Gm<float> before(ALL_WORDS, Contents::Undefined);
    const Gm<float> after(RESULT_WORDS);
    for (int word = 0; word < ALL_WORDS; ++word) {
        if (const uint32_t value = word == B + 1 ? 4 : 0; !garbage.contains(word)) {
            CurrentDevice().HostCopy(&before[word], &value, 4, nullptr);
        }
    }
    EXPECT_EQ(OnVector([&] {
                  DataCopy(WordAt(0), before.Tensor(), ALL_WORDS);
                  HandOver<MTE2_V>();
                  kernel();
                  HandOver<V_MTE3>();
                  DataCopy(after.Tensor(), WordAt(0), RESULT_WORDS);
              }),
              "");
    Words spoilt;
    for (int word = 0; word < RESULT_WORDS; ++word) {
        float value = 0;
        CurrentDevice().HostCopy(&value, &after[word], 4, nullptr);
        if (!CurrentFindings().Take().empty()) {
            spoilt.insert(word);
        }
    }
    return spoilt;
}

TEST_F(Check, GarbageFollowsTheLanesOfEveryKindOfVectorInstruction)
{
    EXPECT_THAT(SpoiltBy({A + 3, B + 70}, [] { Sub(WordAt(0), WordAt(A), WordAt(B), 70); }), ElementsAre(3));
    EXPECT_THAT(SpoiltBy({A + 3}, [] { Cast(WordAt<half>(0), WordAt(A), RoundMode::CAST_NONE, 64); }), ElementsAre(1));
    EXPECT_THAT(SpoiltBy({A + 1}, [] { Brcb(WordAt(0), WordAt(A), 1, {}); }),
                ElementsAre(8, 9, 10, 11, 12, 13, 14, 15));
    EXPECT_THAT(SpoiltBy({A + 1}, [] { Transpose(WordAt<half>(0), WordAt<half>(A)); }), ElementsAre(16, 24));
    EXPECT_THAT(SpoiltBy({A + 17}, [] { BlockReduceSum(WordAt(0), WordAt(A), 1, 64, 1, 1, 8); }), ElementsAre(2));
    EXPECT_THAT(SpoiltBy({A + 75}, [] { ReduceSum(WordAt(0), WordAt(A), WordAt(B), 100); }), ElementsAre(0));
    EXPECT_THAT(SpoiltBy({0, A + 100}, [] { ReduceSum(WordAt(0), WordAt(A), WordAt(B), 100); }), IsEmpty());
    EXPECT_THAT(SpoiltBy({A + 1}, [] { Gather(WordAt(0), WordAt(A), WordAt<uint32_t>(B), 0, 2); }), ElementsAre(1));
}

TEST_F(Check, SelectingMasksGarbageAway)
{
    // Only lane 34 takes the first input.
    const auto select = [] {
        Select(WordAt(0), WordAt<uint8_t>(B), WordAt(A), WordAt(B + 64), SELMODE::VSEL_CMPMASK_SPR, 64);
    };
    EXPECT_THAT(SpoiltBy({A, A + 34, B + 64 + 5}, select), ElementsAre(5, 34));
    EXPECT_THAT(SpoiltBy({A + 5, B + 64 + 34}, select), IsEmpty());
}

TEST_F(Check, GarbageFollowsAScatter)
{
    // Lane 1 goes to word 1, and lane 0 to word 0.
    const auto scatter = [] { Scatter(WordAt(0), WordAt(A), WordAt<uint32_t>(B), 0, 2); };
    UseChip("950");
    EXPECT_THAT(SpoiltBy({0, 2, A + 1}, scatter), ElementsAre(1, 2));
    EXPECT_THAT(SpoiltBy({0, 1, A + 2}, scatter), IsEmpty());
}

TEST_F(Check, GarbageFollowsTheBitsOfAComparison)
{
    const auto select = [] {
        CompareScalar(WordAt<uint8_t>(B), WordAt(A), 0.0F, CMPMODE::GT, 64);
        Select(WordAt(0), WordAt<uint8_t>(B), WordAt(B + 64), 1.0F, SELMODE::VSEL_TENSOR_SCALAR_MODE, 64);
    };
    EXPECT_THAT(SpoiltBy({A + 3, A + 12, A + 13}, select), ElementsAre(3, 12, 13));
    const auto withAnd = [] {
        CompareScalar(WordAt<uint8_t>(B + 128), WordAt(A), 0.0F, CMPMODE::GT, 64);
        And(WordAt<int16_t>(B), WordAt<int16_t>(B), WordAt<int16_t>(B + 128), 4);
        Select(WordAt(0), WordAt<uint8_t>(B), WordAt(B + 64), 1.0F, SELMODE::VSEL_TENSOR_SCALAR_MODE, 64);
    };
    // Only the bit of lane 34 passes.
    EXPECT_THAT(SpoiltBy({A + 3, A + 33, A + 34}, withAnd), ElementsAre(34));
}

TEST_F(Check, SoDoAndAndOr)
{
    const auto at = WordAt<int16_t>;
    const auto withAnd = [&] { And(at(0), at(A), at(B), 128); };
    // The mask's only bits are in word 1, and its word 7 is garbage too.
    EXPECT_THAT(SpoiltBy({A, A + 1, A + 7, B + 7, B + 9}, withAnd), ElementsAre(1, 7));
    const auto withOr = [&] {
        Duplicate<int16_t>(at(B), -1, 16);
        PipeBarrier<PIPE_V>();
        Or(at(0), at(B), at(A), 128);
    };
    EXPECT_THAT(SpoiltBy({A + 7, A + 8}, withOr), ElementsAre(8));
}

void Triple(float* to, float* from, uint32_t count)
{
    using namespace Reg;
    while (count > 0) {
        RegTensor<float> x;
        MaskReg mask = UpdateMask<float>(count);
        LoadAlign<float, PostLiteral::POST_MODE_UPDATE>(x, from, 64);
        Muls(x, x, 3, mask);
        StoreAlign<float, PostLiteral::POST_MODE_UPDATE>(to, x, 64, mask);
    }
}

TEST_F(Check, GarbageFollowsTheLanesOfRegisters)
{
    UseChip("950");
    const auto pointer = [](int word) { return reinterpret_cast<float*>(WordAt(word).GetPhyAddr()); };
    EXPECT_THAT(SpoiltBy({7, 155, A + 2, A + 149, A + 150}, [&] { asc_vf_call<Triple>(pointer(0), pointer(A), 150); }),
                ElementsAre(2, 149, 155));
}

float* PointerAt(int word) { return reinterpret_cast<float*>(WordAt(word).GetPhyAddr()); }

TEST_F(Check, GarbageFollowsTheIndicesOfARegisterGather)
{
    UseChip("950");
    // Lane 1 has the index 4, and the others 0.
    const auto gather = [] {
        Reg::RegTensor<uint32_t> index;
        Reg::RegTensor<float> x;
        const Reg::MaskReg all = Reg::CreateMask<float>();
        Reg::LoadAlign(index, reinterpret_cast<uint32_t*>(PointerAt(B)));
        Reg::Gather(x, PointerAt(A), index, all);
        Reg::StoreAlign(PointerAt(0), x, all);
    };
    EXPECT_THAT(SpoiltBy({A + 4}, gather), ElementsAre(1));
    EXPECT_THAT(SpoiltBy({A + 1, A + 3}, gather), IsEmpty());
}

TEST_F(Check, GarbageFollowsAComputedMask)
{
    UseChip("950");
    const auto run = [](bool selects) {
        return SpoiltBy({A, A + 1, A + 2}, [&] {
            Reg::RegTensor<int32_t> key;
            Reg::RegTensor<int32_t> x;
            Reg::MaskReg all = Reg::CreateMask<int32_t>();
            Reg::MaskReg chosen;
            Reg::LoadAlign(key, reinterpret_cast<int32_t*>(PointerAt(B)));
            Reg::LoadAlign(x, reinterpret_cast<int32_t*>(PointerAt(A)));
            Reg::CompareScalar<int32_t, CMPMODE::GT>(chosen, key, 0, all);
            selects ? Reg::Select(x, x, key, chosen) : Reg::Adds(x, x, 1, chosen);
            Reg::StoreAlign(reinterpret_cast<int32_t*>(PointerAt(0)), x, all);
        });
    };
    EXPECT_THAT(run(false), ElementsAre(1));
    EXPECT_THAT(run(true), ElementsAre(1));
}

TEST_F(Check, GarbageFollowsASqueezeAndTheWordsOfTwoRegisters)
{
    UseChip("950");
    const auto squeeze = [] {
        Reg::RegTensor<float> x;
        Reg::UnalignReg odd;
        Reg::LoadAlign(x, PointerAt(A));
        ClearSpr<SpecialPurposeReg::AR>();
        for (int round = 0; round < 2; ++round) {
            Reg::RegTensor<float> kept;
            Reg::Squeeze<float, Reg::GatherMaskMode::STORE_REG>(kept, x,
                                                                Reg::CreateMask<float, Reg::MaskPattern::M4>());
            Reg::StoreUnAlign(PointerAt(0), kept, odd);
        }
        Reg::StoreUnAlignPost(PointerAt(0), odd);
    };
    EXPECT_THAT(SpoiltBy({A + 1, A + 8}, squeeze), ElementsAre(2, 18));
    const auto add = [] {
        Reg::RegTensor<int64_t, Reg::RegTraitNumTwo> x;
        const Reg::MaskReg all = Reg::CreateMask<int32_t>();
        Reg::LoadAlign(x, reinterpret_cast<int64_t*>(PointerAt(A)));
        Reg::Adds(x, x, 1, all);
        Reg::StoreAlign(reinterpret_cast<int64_t*>(PointerAt(0)), x, all);
    };
    EXPECT_THAT(SpoiltBy({A + 81}, add), ElementsAre(80, 81));
}

TEST_F(Check, OneByteOfGarbageSpoilsEveryBin)
{
    UseChip("950");
    const auto count = [] {
        Reg::RegTensor<uint8_t> x;
        Reg::RegTensor<uint16_t> bins;
        Reg::LoadAlign(x, reinterpret_cast<uint8_t*>(PointerAt(A)));
        Reg::Duplicate(bins, 0);
        Reg::Histograms<uint8_t, uint16_t, Reg::HistogramsBinType::BIN0, Reg::HistogramsType::FREQUENCY>(
            bins, x, Reg::CreateMask<uint8_t, Reg::MaskPattern::VL8>());
        Reg::Store(reinterpret_cast<uint16_t*>(PointerAt(0)), bins, 4);
    };
    EXPECT_THAT(SpoiltBy({A + 1}, count), ElementsAre(0, 1));
    EXPECT_THAT(SpoiltBy({A + 2}, count), IsEmpty());
}

TEST_F(Check, ANewRegisterHoldsGarbage)
{
    UseChip("950");
    const auto run = [&](bool fills, bool loadsGarbage) {
        const std::string report = OnVector([&] {
            Duplicate(WordAt(A), 1, 64);
            Reg::RegTensor<float> largest;
            Reg::RegTensor<float> x;
            const Reg::MaskReg all = Reg::CreateMask<float>();
            if (fills) {
                Reg::Duplicate(largest, 0);
            }
            Reg::LoadAlign(x, PointerAt(loadsGarbage ? B : A));
            Reg::Max(largest, largest, x, all);
            Reg::StoreAlign(PointerAt(0), largest, all);
            HandOver<V_MTE3>();
            DataCopy(out, WordAt(0), 64);
        });
        return report + CopyBack(64);
    };
    EXPECT_THAT(run(false, false), Says(Line(-7), "Max on vector core 0 reads a register that was never written"));
    EXPECT_THAT(run(true, true), Says(Line(-9), "LoadAlign on vector core 0 reads", "never written"));
    EXPECT_EQ(run(true, false), "");
}

TEST_F(Check, SoDoTheLanesOfOneThatAMergeLeaves)
{
    UseChip("950");
    const auto merge = [] {
        Reg::RegTensor<float> x;
        uint32_t count = 62;
        Reg::Duplicate<float, Reg::MaskMergeMode::MERGING>(x, 1, Reg::UpdateMask<float>(count));
        Reg::StoreAlign(PointerAt(0), x, Reg::CreateMask<float>());
    };
    EXPECT_THAT(SpoiltBy({}, merge), ElementsAre(62, 63));
}

TEST_F(Check, ARaceNamesTheStepOfARegisterFunction)
{
    UseChip("950");
    const auto run = [&](bool waits) {
        return OnVector([&] {
            DataCopy(WordAt(0), out, 64);
            if (waits) {
                HandOver<MTE2_V>();
            }
            Reg::RegTensor<float> x;
            Reg::Duplicate(x, 1);
            Reg::StoreAlign(PointerAt(0), x, Reg::CreateMask<float>());
        });
    };
    EXPECT_THAT(run(false), SaysOnly("race", Line(-3) + ": StoreAlign on V writes"));
    EXPECT_EQ(run(true), "");
}

}  // namespace
}  // namespace cubelab::test
