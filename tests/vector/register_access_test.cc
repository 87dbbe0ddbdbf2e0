// Loads and stores of registers, against the definition of each distribution.
#include "tests/vector/register_test.h"
#include "tests/vector/watcher.h"

namespace cubelab::test::registers {
namespace {

using testing::ElementsAre;

template <LoadDist DIST>
void CheckLoad(int (*source)(int byte))
{
    Ub ub("950");
    const auto bytes = Tabulate<uint8_t>(512, [](int i) { return 1 + i % 251; });
    ub.Put(A, bytes);
    ub.Run([] {
        RegTensor<uint8_t> x;
        LoadAlign<uint8_t, DIST>(x, PointerAt<uint8_t>(A - 64), CreateAddrReg<half>(1, 8, 3, 8));
        StoreAll(0, x);
    });
    EXPECT_EQ(ub.Get<uint8_t>(0, 256),
              Tabulate<uint8_t>(256, [&](int i) { return source(i) < 0 ? 0 : bytes[source(i)]; }))
        << static_cast<int>(DIST);
}

TEST(Registers, LoadsSpreadTheirElements)
{
    using enum LoadDist;
    CheckLoad<DIST_NORM>([](int i) { return i; });
    CheckLoad<DIST_BRC_B32>([](int i) { return i % 4; });
    CheckLoad<DIST_US_B8>([](int i) { return i / 2; });
    CheckLoad<DIST_US_B16>([](int i) { return i / 4 * 2 + i % 2; });
    CheckLoad<DIST_DS_B16>([](int i) { return i / 2 * 4 + i % 2; });
    CheckLoad<DIST_UNPACK_B16>([](int i) { return i % 4 < 2 ? i / 4 * 2 + i % 2 : -1; });
    CheckLoad<DIST_UNPACK4_B8>([](int i) { return i % 4 == 0 ? i / 4 : -1; });
    CheckLoad<DIST_BLK>([](int i) { return i % 32; });
    CheckLoad<DIST_E2B_B16>([](int i) { return i / 32 * 2 + i % 2; });
}

template <StoreDist DIST>
void CheckStore(int count, int (*source)(int byte))
{
    Ub ub("950");
    Watcher watcher;
    ub.Put(A, Iota<uint8_t>(256));
    ub.Run([] { StoreAlign<uint8_t, DIST>(PointerAt<uint8_t>(0), Loaded<uint8_t>(A), Leading<uint8_t>(100)); });
    EXPECT_EQ(ub.Get<uint8_t>(0, 256), Tabulate<uint8_t>(256, [&](int i) { return i < count ? source(i) : SKIPPED; }))
        << static_cast<int>(DIST);
    EXPECT_EQ(watcher.written, Range(0, count));
}

TEST(Registers, StoresPackTheirElements)
{
    using enum StoreDist;
    CheckStore<DIST_NORM_B32>(100, [](int i) { return i; });
    CheckStore<DIST_FIRST_ELEMENT_B16>(2, [](int i) { return i; });
    CheckStore<DIST_PACK_B16>(50, [](int i) { return 2 * i; });
    CheckStore<DIST_PACK_B32>(50, [](int i) { return i / 2 * 4 + i % 2; });
    CheckStore<DIST_PACK4_B32>(25, [](int i) { return 4 * i; });
}

TEST(Registers, BlocksAndUnalignedAccesses)
{
    Ub ub("950");
    Watcher watcher;
    ub.Put(A, Iota<int32_t>(256));
    ub.Run([] {
        RegTensor<int32_t> x;
        LoadAlign<int32_t, DataCopyMode::DATA_BLOCK_COPY>(x, PointerAt<int32_t>(A), 3, Leading<int32_t>(10));
        StoreAlign<int32_t, DataCopyMode::DATA_BLOCK_COPY>(PointerAt<int32_t>(0), x, 2, Leading<int32_t>(17));
        UnalignReg carry;
        int32_t* to = PointerAt<int32_t>(B + 4);
        Load(x, PointerAt<int32_t>(A + 404));
        StoreUnAlign(to, x, carry, 2);
        StoreUnAlign(to, x, carry, 1);
        StoreUnAlignPost(to, carry, 0);
    });
    EXPECT_THAT(ub.Get<int32_t>(64, 8), ElementsAre(24, 25, 26, 27, 28, 29, 30, 31));
    EXPECT_THAT(ub.Get<int32_t>(128, 1), ElementsAre(0));
    EXPECT_THAT(ub.Get<int32_t>(B + 4, 3), ElementsAre(101, 102, 101));
    EXPECT_EQ(watcher.read, Range(A, 32) | Range(A + 96, 32) | Range(A + 404, 8));
    EXPECT_EQ(watcher.written, Range(0, 32) | Range(64, 32) | Range(128, 4) | Range(B + 4, 12));
}

TEST(Registers, InterleaveInRegistersAndInMemory)
{
    Ub ub("950");
    ub.Put(A, Iota<int16_t>(256));
    ub.Run([] {
        RegTensor<int16_t> x;
        RegTensor<int16_t> y;
        LoadAlign<int16_t, LoadDist::DIST_DINTLV_B16>(x, y, PointerAt<int16_t>(A));
        StoreAlign<int16_t, StoreDist::DIST_INTLV_B16>(PointerAt<int16_t>(0), y, x, Leading<int16_t>(1));
        Interleave(x, y, x, y);
        StoreAll(512, y);
        DeInterleave(x, y, x, y);
        StoreAll(768, y);
    });
    EXPECT_EQ(ub.Get<int16_t>(0, 256), Tabulate<int16_t>(256, [](int i) { return i ^ 1; }));
    EXPECT_EQ(ub.Get<int16_t>(512, 128), Tabulate<int16_t>(128, [](int i) { return 128 + i; }));
    EXPECT_EQ(ub.Get<int16_t>(768, 128), Tabulate<int16_t>(128, [](int i) { return 2 * i + 1; }));
}

TEST(Registers, AnAddressRegisterPlacesAndCountsAnUnalignedStore)
{
    Ub ub("950");
    Watcher watcher;
    ub.Put(A, Iota<float>(64));
    ub.Run([] {
        UnalignReg odd;
        AddrReg offset;
        float* to = PointerAt<float>(4);
        for (uint16_t round = 0; round < 2; ++round) {
            offset = CreateAddrReg<float>(1, 64, round, 3);
            StoreUnAlign(to, Loaded<float>(A), odd, offset);
        }
        StoreUnAlignPost(to, odd, offset);
    });
    EXPECT_THAT(ub.Get<float>(260, 6), ElementsAre(0, 1, 2, 0, 1, 2));
    EXPECT_EQ(watcher.written, Range(260, 24));
}

TEST(Registers, OddBytesNeedTheirPreAndPost)
{
    Ub ub("950");
    const auto run = [&](uint32_t from, uint32_t count, bool begins, bool ends) {
        return ub.Try([&] {
            UnalignRegForLoad loaded;
            UnalignRegForStore stored;
            RegTensor<float> x;
            float* to = PointerAt<float>(0);
            if (begins) {
                LoadUnAlignPre(loaded, PointerAt<float>(from));
            }
            LoadUnAlign(x, loaded, PointerAt<float>(from));
            StoreUnAlign(to, x, stored, count);
            if (ends) {
                vstas(stored, to, 0, POST_UPDATE);
            }
        });
    };
    EXPECT_EQ(run(A + 4, 9, true, true), "");
    EXPECT_EQ(run(A, 8, false, false), "");
    EXPECT_THAT(run(A + 4, 9, false, true), Says("error", "call LoadUnAlignPre"));
    EXPECT_THAT(run(A + 4, 9, true, false), Says("error", "call StoreUnAlignPost"));
}

TEST(Registers, UnalignedOffsetsAndMasks)
{
    Ub ub("950");
    ub.Put(A, Iota<float>(128));
    ub.Run([] {
        UnalignReg carry;
        RegTensor<float> x;
        AddrReg offset = CreateAddrReg<float>(2, 3);
        float* from = PointerAt<float>(A + 4);
        LoadUnAlignPre(carry, from, offset);
        LoadUnAlign(x, carry, from, offset, 0);
        MaskReg small;
        Compares<float, CMPMODE::LT>(small, x, 10, CreateMask<float>());
        uint32_t* to = PointerAt<uint32_t>(8);
        StoreUnAlign(to, small, carry);
        StoreUnAlign(to, CreateMask<float, MaskPattern::M4>(), carry);
        StoreUnAlignPost(to, carry, 0);
    });
    EXPECT_THAT(ub.Get<uint64_t>(8, 2), ElementsAre(0b111, 0x1111111111111111));
    EXPECT_EQ(ub.Get<uint8_t>(24, 1)[0], SKIPPED);
}

}  // namespace
}  // namespace cubelab::test::registers
