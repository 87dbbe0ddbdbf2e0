// Gathers and scatters of registers, whose footprints depend on data.
#include "tests/vector/register_test.h"
#include "tests/vector/watcher.h"

namespace cubelab::test::registers {
namespace {

TEST(RegisterGather, ReadsWhatItsComputedIndicesName)
{
    Ub ub("950");
    Watcher watcher;
    ub.Put(A, Iota<float>(1000));
    ub.Put(B, Iota<uint32_t>(64));
    ub.Run([] {
        RegTensor<uint32_t> index = Loaded<uint32_t>(B);
        RegTensor<float> x;
        Muls(index, index, 10, CreateMask<uint32_t>());
        Reg::Gather(x, PointerAt<float>(A), index, Leading<float>(3));
        StoreAll(0, x);
    });
    EXPECT_EQ(ub.Get<float>(0, 64), Tabulate<float>(64, [](int i) { return i < 3 ? 10 * i : 0; }));
    EXPECT_EQ(watcher.read, Range(B, 12) | Range(A, 4) | Range(A + 40, 4) | Range(A + 80, 4));
}

TEST(RegisterGather, BytesHaveLanesOfSixteenBits)
{
    Ub ub("950");
    ub.Put<int8_t>(A, {40, -40, 7});
    ub.Put<uint16_t>(B, {2, 1, 0});
    ub.Run([] {
        RegTensor<int16_t> x;
        Reg::Gather(x, PointerAt<int8_t>(A), Loaded<uint16_t>(B), Leading<int16_t>(3));
        StoreAll(0, x);
        Reg::Scatter(PointerAt<int8_t>(256), Loaded<int8_t>(A), Loaded<uint16_t>(B), Leading<int16_t>(2));
    });
    EXPECT_THAT(ub.Get<int16_t>(0, 3), testing::ElementsAre(7, 216, 40));
    EXPECT_THAT(ub.Get<uint8_t>(256, 4), testing::ElementsAre(SKIPPED, 7, 40, SKIPPED));
}

TEST(RegisterGather, AScatterWritesTheLanesOfAComputedMask)
{
    Ub ub("950");
    Watcher watcher;
    ub.Put(A, Iota<float>(64));
    ub.Put(B, Tabulate<uint32_t>(64, [](int i) { return i < 62 ? UINT32_MAX : 100 - i; }));
    ub.Run([] {
        const RegTensor<float> x = Loaded<float>(A);
        MaskReg isLarge;
        Compares<float, CMPMODE::GT>(isLarge, x, 61, CreateMask<float>());
        Reg::Scatter(PointerAt<float>(0), x, Loaded<uint32_t>(B), isLarge);
    });
    EXPECT_THAT(ub.Get<float>(37 * 4, 2), testing::ElementsAre(63, 62));
    EXPECT_EQ(watcher.written, Range(37 * 4, 8));
}

TEST(RegisterGather, SoDoesAPlainStore)
{
    Ub ub("950");
    Watcher watcher;
    ub.Put(A, Iota<float>(64));
    ub.Run([] {
        const RegTensor<float> x = Loaded<float>(A);
        MaskReg isSmall;
        Compares<float, CMPMODE::LT>(isSmall, x, 5, CreateMask<float>());
        StoreAlign(PointerAt<float>(0), x, isSmall);
    });
    EXPECT_EQ(ub.Get<float>(0, 5), Iota<float>(5));
    EXPECT_EQ(watcher.written, Range(0, 20));
}

TEST(RegisterGather, FaultsAreNamed)
{
    Ub ub("950");
    ub.Put<uint32_t>(B, {0, 70000});
    const auto gather = [](const auto& index) {
        RegTensor<float> x;
        Reg::Gather(x, PointerAt<float>(A), index, Leading<float>(2));
    };
    EXPECT_THAT(ub.Try([&] { gather(Loaded<uint32_t>(B)); }), Says("Gather", "an index of 70000"));
    EXPECT_THAT(ub.Try([&] { gather(Loaded<uint16_t>(B)); }), Says("Gather", "indices of uint16_t"));
}

}  // namespace
}  // namespace cubelab::test::registers
