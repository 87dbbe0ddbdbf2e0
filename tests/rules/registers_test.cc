#include "model/rules/registers.h"

#include "tests/vector/register_test.h"
#include "utils/debug/asc_dump.h"

namespace cubelab::test::registers {
namespace {

using enum MemType;

std::string InFunction(const std::function<void()>& steps)
{
    return Ub("950").Try([&] {
        __VEC_SCOPE__ { steps(); }
    });
}

auto Has(const Rule& rule)
{
    return Says(std::string(rule.text), rule.severity == Severity::Error ? "error" : "warning");
}

TEST(RegisterOrder, ALoadWaitsForAStoreOnlyAtABarrier)
{
    const auto run = [](const std::function<void()>& between) {
        return InFunction([&] {
            RegTensor<float> x;
            RegTensor<float> y;
            Duplicate(x, 1.0F);
            StoreAll(A, x);
            between();
            LoadAlign(y, PointerAt<float>(A + 128));
            StoreAll(0, y);
        });
    };
    EXPECT_THAT(run([] {}), Says("error: race on UB 0x2080", "LocalMemBar<MemType::VEC_STORE, MemType::VEC_LOAD>"));
    EXPECT_THAT(run([] { LocalMemBar<VEC_LOAD, VEC_STORE>(); }), Says("error: race"));
    EXPECT_EQ(run([] { LocalMemBar<VEC_STORE, VEC_LOAD>(); }), "");
    EXPECT_EQ(run([] { LocalMemBar<VEC_ALL, VEC_ALL>(); }), "");
    EXPECT_EQ(run([] { const sdk::VectorScope anotherFunction; }), "");
}

TEST(RegisterOrder, ARegisterKeepsItsOwnAccessesInOrder)
{
    const auto accumulate = [](bool inPlace) {
        return InFunction([&] {
            RegTensor<float> x;
            RegTensor<float> y;
            RegTensor<float>& sum = inPlace ? x : y;
            for (int round = 0; round < 3; ++round) {
                LoadAlign(x, PointerAt<float>(A));
                Adds(sum, x, 1.0F, CreateMask<float>());
                StoreAll(A, sum);
            }
        });
    };
    EXPECT_EQ(accumulate(true), "");
    EXPECT_THAT(accumulate(false), Says("error: race", "LoadAlign reads", "StoreAlign may still be writing"));
}

TEST(RegisterOrder, SpareLanesOfALoadMeetNothing)
{
    EXPECT_EQ(InFunction([] {
                  RegTensor<float> x;
                  RegTensor<float> y;
                  for (uint32_t row = 4; row-- > 0;) {
                      LoadAlign(x, PointerAt<float>(A + 32 * row));
                      Adds(y, x, 1.0F, Leading<float>(8));
                      StoreAlign(PointerAt<float>(A + 32 * row), y, Leading<float>(8));
                  }
              }),
              "");
}

TEST(RegisterOrder, AStoreThatIsReadyFirstCanOvertake)
{
    const auto pad = [](bool padsFirst, bool waits) {
        return InFunction([&] {
            RegTensor<float> zeros;
            RegTensor<float> x;
            Duplicate(zeros, 0.0F);
            LoadAlign(x, PointerAt<float>(A));
            StoreAll(0, padsFirst ? zeros : x);
            if (waits) {
                LocalMemBar<VEC_STORE, VEC_STORE>();
            }
            StoreAlign(PointerAt<float>(64), padsFirst ? x : zeros, Leading<float>(8));
        });
    };
    EXPECT_THAT(pad(false, false), Says("error: race", "MemType::VEC_STORE, MemType::VEC_STORE"));
    EXPECT_THAT(pad(true, false), Says("warning: race"));
    EXPECT_EQ(pad(false, true), "");
}

TEST(RegisterOrder, ScalarCodeNeedsABarrierToo)
{
    const auto run = [](bool waits) {
        return InFunction([&] {
            StoreAll(0, Loaded<float>(A));
            At<float>(B).GetValue(0);
            if (waits) {
                LocalMemBar<VEC_STORE, SCALAR_LOAD>();
            }
            At<float>(0).GetValue(3);
        });
    };
    EXPECT_THAT(run(false), Says("error: race on UB 0xc", "MemType::VEC_STORE, MemType::SCALAR_LOAD"));
    EXPECT_EQ(run(true), "");
}

TEST(RegisterRules, TheStoresOfACallStayInTheirTensor)
{
    UseChip("950");
    const auto run = [](uint32_t pitch, uint32_t lanes, uint32_t neighbour) {
        return OnVector([&] {
            auto* rows = reinterpret_cast<float*>(LocalTensor<float>(TPosition::VECCALC, 0, 64).GetPhyAddr());
            LocalTensor<float>(TPosition::VECCALC, neighbour, 64).GetPhyAddr();
            __VEC_SCOPE__
            {
                RegTensor<float> x;
                Duplicate(x, 1.0F);
                for (uint32_t row = 0; row < 4; ++row) {
                    StoreAlign(rows + row * pitch, x, Leading<float>(lanes));
                }
            }
        });
    };
    EXPECT_EQ(run(16, 16, 256), "");
    EXPECT_THAT(run(24, 16, 256), Says("error", "elements [72, 88) of the tensor at UB 0x0, which has 64"));
    EXPECT_THAT(run(16, 17, 256), Says("error", "elements [48, 65)"));
    EXPECT_THAT(run(16, 17, 1024), Says("warning", "whatever lies next"));
}

TEST(RegisterRules, UnalignedAccessesGoOnWhereTheLastEnded)
{
    const auto run = [](uint32_t loadPitch, uint32_t storeGap) {
        return InFunction([&] {
            UnalignReg loaded;
            UnalignReg stored;
            RegTensor<float> x;
            float* to = PointerAt<float>(0);
            LoadUnAlignPre(loaded, PointerAt<float>(A + 4));
            for (uint32_t row = 0; row < 2; ++row) {
                LoadUnAlign(x, loaded, PointerAt<float>(A + 4 + row * loadPitch));
                to += row * storeGap;
                StoreUnAlign(to, x, stored, 5);
            }
            StoreUnAlignPost(to, stored, 0);
        });
    };
    EXPECT_EQ(run(256, 0), "");
    EXPECT_THAT(run(512, 0), Has(rules::LOAD_IS_PRIMED));
    EXPECT_THAT(run(256, 8), Has(rules::STORE_IS_FINISHED));
}

TEST(RegisterRules, AlignmentOfBlocksAndMasks)
{
    const auto blocks = [](uint32_t address) {
        return InFunction([&] {
            RegTensor<float> x;
            LoadAlign<float, DataCopyMode::DATA_BLOCK_COPY>(x, PointerAt<float>(address), 2, CreateMask<float>());
        });
    };
    EXPECT_EQ(blocks(32), "");
    EXPECT_THAT(blocks(16), Says("not a multiple of 32"));
    const auto mask = [](uint32_t address) {
        return InFunction([&] {
            UnalignReg odd;
            auto* to = PointerAt<uint32_t>(address);
            StoreUnAlign(to, CreateMask<float>(), odd);
            StoreUnAlignPost(to, odd, 0);
        });
    };
    EXPECT_EQ(mask(8), "");
    EXPECT_THAT(mask(4), Says("not a multiple of 8"));
}

TEST(RegisterRules, FormsForTwoRegisters)
{
    using Long = RegTensor<int64_t, RegTraitNumTwo>;
    const auto run = [](const auto& load) {
        return InFunction([&] {
            Long x;
            load(x, PointerAt<int64_t>(A));
        });
    };
    EXPECT_EQ(run([](Long& x, int64_t* at) { LoadAlign(x, at); }), "");
    EXPECT_THAT(run([](Long& x, int64_t* at) { LoadAlign<int64_t, LoadDist::DIST_BRC_B32>(x, at); }),
                Has(rules::LONG_ELEMENT_DISTRIBUTION));
    EXPECT_THAT(run([](Long& x, int64_t* at) { Reg::Load(x, at); }), Has(rules::LOAD_TAKES_ONE_REGISTER));
    EXPECT_THAT(run([](Long& x, int64_t* at) {
                    LoadAlign<int64_t, DataCopyMode::DATA_BLOCK_COPY>(x, at, 1, CreateMask<float>());
                }),
                Says("RegTraitNumTwo, which this form does not take"));
}

TEST(RegisterRules, AScatterHasNoIndexTwice)
{
    Ub ub("950");
    ub.Put<uint32_t>(B, {3, 1, 3});
    const auto run = [&](uint32_t lanes) {
        return ub.Try(
            [&] { Reg::Scatter(PointerAt<float>(0), Loaded<float>(A), Loaded<uint32_t>(B), Leading<float>(lanes)); });
    };
    EXPECT_EQ(run(2), "");
    EXPECT_THAT(run(3), testing::AllOf(Has(rules::SCATTER_INDICES_DIFFER), Says("the index 3 twice")));
}

TEST(RegisterRules, Operands)
{
    const auto run = [](const auto& step) {
        return InFunction([&] {
            RegTensor<int32_t> x = Loaded<int32_t>(A);
            RegTensor<int32_t> y = Loaded<int32_t>(B);
            step(x, y);
        });
    };
    EXPECT_EQ(run([](auto& x, auto& y) { Reg::Interleave(x, y, x, y); }), "");
    EXPECT_THAT(run([](auto& x, auto& y) { Reg::Interleave(x, x, x, y); }), Has(rules::RESULTS_DIFFER));
    EXPECT_THAT(run([](auto& x, auto& y) {
                    using Long = RegTensor<int64_t>&;
                    Reg::Interleave((Long)x, (Long)y, (Long)x, (Long)y);
                }),
                Has(rules::INTERLEAVES_TWO_REGISTERS));
    EXPECT_EQ(run([](auto& x, auto& y) { ShiftLefts(x, y, int16_t{100}, CreateMask<int32_t>()); }), "");
    EXPECT_THAT(run([](auto& x, auto& y) { ShiftLefts(x, y, int16_t{-1}, CreateMask<int32_t>()); }),
                Has(rules::SHIFT_IS_NOT_NEGATIVE));
    const auto narrow = [](auto& to, auto& from) {
        MulsCast((RegTensor<half>&)to, (RegTensor<float>&)from, 2.0F, CreateMask<float>());
    };
    EXPECT_EQ(run(narrow), "");
    EXPECT_THAT(run([&](auto& x, auto&) { narrow(x, x); }), Has(rules::OTHER_WIDTH_OTHER_REGISTER));
    testing::internal::CaptureStdout();
    EXPECT_THAT(run([](auto& x, auto&) { asc_dump_reg<int32_t>(x, 0, 65); }), Has(rules::DUMP_FITS_REGISTER));
    testing::internal::GetCapturedStdout();
}

}  // namespace
}  // namespace cubelab::test::registers
