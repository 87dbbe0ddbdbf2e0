#include "model/rules/scalar.h"

#include "c_api/asc_simd.h"
#include "tests/rules/breaks.h"

namespace cubelab::test {
namespace {

class ScalarRules : public Check {};

TEST_F(ScalarRules, EachChipHasItsKindsOfCleaning)
{
    const auto forAtomics = [&] {
        DataCacheCleanAndInvalid<float, CacheLine::ENTIRE_DATA_CACHE, DcciDst::CACHELINE_ATOMIC>(out);
    };
    const auto allOfUb = [] { asc_dcci_entire_ub(); };
    EXPECT_THAT(OnVector(forAtomics), Breaks(rules::CLEANING_FOR_ATOMICS));
    EXPECT_EQ(OnVector(allOfUb), "");
    UseChip("950PR");
    EXPECT_EQ(OnVector(forAtomics), "");
    EXPECT_THAT(OnVector(allOfUb), Breaks(rules::CLEANING_ALL_OF_UB));
}

TEST_F(ScalarRules, PreloadedCodeFitsItsCache)
{
    EXPECT_THAT(OnVector([] { ICachePreLoad(8); }), Breaks(rules::PRELOADED_CODE_FITS, "preFetchLen = 8"));
    EXPECT_EQ(OnVector([] { ICachePreLoad(7); }), "");
    EXPECT_THAT(OnCube([] { ICachePreLoad(16); }), Breaks(rules::PRELOADED_CODE_FITS));
    EXPECT_EQ(OnCube([] { ICachePreLoad(15); }), "");
}

TEST_F(ScalarRules, OnlyOneBitOfCtrlIsSetOnDav2201)
{
    const auto setsScope = [] { SetCtrlSpr<60, 60>(1); };
    EXPECT_THAT(OnVector(setsScope), Breaks(rules::ONLY_THE_OVERFLOW_BIT));
    EXPECT_EQ(OnVector([] { SetCtrlSpr<48, 48>(1); }), "");
    UseChip("950PR");
    EXPECT_EQ(OnVector(setsScope), "");
}

TEST_F(ScalarRules, TheCompilerDoesNotOrderAnAtomicAndACopy)
{
    UseChip("950PR");
    const auto run = [&](bool waitsBefore, bool waitsAfter) {
        return OnVector([&] {
            Duplicate(ub, 1.0F, 8);
            HandOver<V_MTE3>();
            DataCopy(out, ub, 8);
            if (waitsBefore) {
                HandOver<MTE3_S>();
            }
            AtomicAdd(&result[0], 1.0F);
            AtomicAdd(&result[64], 1.0F);
            if (waitsAfter) {
                HandOver<S_MTE2>();
            }
            DataCopy(ub[8], out[64], 8);
        });
    };
    EXPECT_THAT(run(false, true), SaysOnly("race", "MTE3_S"));
    EXPECT_THAT(run(true, false), SaysOnly("race", "S_MTE2"));
    EXPECT_EQ(run(true, true), "");
}

TEST_F(ScalarRules, AtomicCopiesHaveTheirPathsAndTypes)
{
    const auto fromL1 = [&] {
        DataCopy(a1, in, 256);
        HandOver<MTE2_MTE3>();
        SetAtomicAdd<half>();
        DataCopy(result.Tensor<half>(), a1, 256);
        SetAtomicNone();
    };
    EXPECT_EQ(OnCube(fromL1), "");
    EXPECT_THAT(OnVector([] { SetAtomicAdd<uint16_t>(); }), Says("has no atomic operation on"));
    UseChip("950PR");
    EXPECT_THAT(OnCube(fromL1), Says("[unsupported]"));
}

}  // namespace
}  // namespace cubelab::test
