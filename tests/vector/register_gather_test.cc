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

TEST(RegisterGather, ARegisterIsATableThatWraps)
{
    Ub ub("950");
    Watcher watcher;
    ub.Put(A, Iota<half>(128));
    ub.Put<uint16_t>(B, {168, 3, 0, 100});
    ub.Run([] {
        RegTensor<half> x = Loaded<half>(A);
        Reg::Gather(x, x, Loaded<uint16_t>(B));
        Store(PointerAt<half>(0), x, 3);
    });
    EXPECT_THAT(ub.Get<half>(0, 3), testing::ElementsAre(40, 3, 0));
    EXPECT_EQ(watcher.read, Range(A, 82) | Range(B, 6));
}

TEST(RegisterGather, BlocksHaveOffsetsInBytes)
{
    Ub ub("950");
    Watcher watcher;
    ub.Put(A, Iota<int16_t>(512));
    ub.Put<uint32_t>(B, {96, 0, 992, 1, 70000 * 32});
    const auto gather = [](uint32_t first, uint32_t blocks) {
        RegTensor<uint32_t> offsets;
        RegTensor<int16_t> x;
        Load(offsets, PointerAt<uint32_t>(B + 4 * first));
        GatherB(x, PointerAt<int16_t>(A), offsets, Leading<uint32_t>(blocks));
        StoreAll(0, x);
    };
    ub.Run([&] { gather(0, 3); });
    EXPECT_EQ(ub.Get<int16_t>(0, 128),
              Tabulate<int16_t>(128, [](int i) { return i < 48 ? std::array{48, 0, 496}[i / 16] + i % 16 : 0; }));
    EXPECT_EQ(watcher.read, Range(B, 12) | Range(A, 32) | Range(A + 96, 32) | Range(A + 992, 32));
    EXPECT_THAT(ub.Try([&] { gather(0, 4); }), Says("GatherB", "an offset of 1,"));
    EXPECT_THAT(ub.Try([&] { gather(4, 1); }), Says("GatherB", "reaches UB"));
}

TEST(RegisterGather, AComputedMaskLoadsTheBlocksThatItHasAnElementOf)
{
    Ub ub("950");
    Watcher watcher;
    ub.Put(A, Iota<int16_t>(512));
    // Element 3 of block 0, a bit inside an element of block 1, and element 15 of block 2.
    ub.Put<uint32_t>(B, {1 << 6, 1 << 1, 1 << 30, 0, 0, 0, 0, 0});
    ub.Run([] {
        MaskReg mask;
        RegTensor<int16_t> x;
        LoadAlign(mask, PointerAt<uint32_t>(B));
        LoadAlign<int16_t, DataCopyMode::DATA_BLOCK_COPY>(x, PointerAt<int16_t>(A), 5, mask);
        StoreAll(0, x);
        // A masked block may lie outside UB.
        Xor(mask, mask, mask, CreateMask<uint8_t>());
        LoadAlign<int16_t, DataCopyMode::DATA_BLOCK_COPY>(x, PointerAt<int16_t>(A), 60000, mask);
    });
    EXPECT_EQ(ub.Get<int16_t>(0, 128), Tabulate<int16_t>(128, [](int i) {
                  return i / 16 == 0 ? i : i / 16 == 2 ? 160 + i % 16 : 0;
              }));
    EXPECT_EQ(watcher.read, Range(B, 32) | Range(A, 32) | Range(A + 320, 32));
}

TEST(RegisterGather, ATableInsideABlockOnlyBreaksARule)
{
    Ub ub("950");
    ub.Put(A, Iota<float>(8));
    ub.Put<uint32_t>(B, {1});
    EXPECT_THAT(ub.Try([] {
        RegTensor<float> x;
        DataCopyGather(x, PointerAt<float>(A + 16), Loaded<uint32_t>(B), Leading<float>(1));
        StoreAll(0, x);
    }),
                Says("warning", "a multiple of 32 bytes"));
    EXPECT_EQ(ub.Get<float>(0, 1)[0], 5);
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
