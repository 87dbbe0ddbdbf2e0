// Masks, repeats and strides: the values and the footprints, against their definition.
#include "tests/vector/ub_test.h"
#include "tests/vector/watcher.h"

namespace cubelab::test {
namespace {

using namespace AscendC;
using testing::Each;

constexpr uint32_t A = 8192;
constexpr uint32_t B = 16384;

template <class T>
void CheckRandomSubtraction(std::mt19937& random)
{
    constexpr int LANES = 256 / sizeof(T);
    constexpr int PER_BLOCK = LANES / 8;
    const auto pick = [&](int low, int high) { return Between(random, low, high); };
    const BinaryRepeatParams params =
        pick(0, 2) == 0 ? BinaryRepeatParams()
                        : BinaryRepeatParams(pick(1, 3), pick(0, 3), pick(0, 3), 24, pick(0, 24), pick(0, 24));
    const int form = pick(0, 2);
    const int repeats = pick(1, 5);
    const int count = pick(1, form == 2 ? 5 * LANES : LANES);
    const uint64_t bits[] = {uint64_t{random()} << 32 | random(), sizeof(T) == 2 ? random() : 0};

    Ub ub;
    Watcher watcher;
    ub.Put(A, RandomValues<T>(random, 8192 / sizeof(T), 100));
    ub.Put(B, RandomValues<T>(random, 8192 / sizeof(T), 100));
    Ub expected;
    expected.Put(0, ub.Get<uint8_t>(0, Ub::BYTES));
    Bytes read;
    Bytes written;
    for (int index = 0; index < (form == 2 ? count : repeats * LANES); ++index) {
        const int lane = index % LANES;
        if ((form == 0 && lane >= count) || (form == 1 && (bits[lane / 64] >> lane % 64 & 1) == 0)) {
            continue;
        }
        const auto place = [&](int base, int block, int repeat) {
            return base + (index / LANES * repeat + lane / PER_BLOCK * block) * 32 + lane % PER_BLOCK * sizeof(T);
        };
        const int to = place(0, params.dstBlkStride, params.dstRepStride);
        const int a = place(A, params.src0BlkStride, params.src0RepStride);
        const int b = place(B, params.src1BlkStride, params.src1RepStride);
        expected.Put<T>(to, {static_cast<T>(ub.Get<T>(a, 1)[0] - ub.Get<T>(b, 1)[0])});
        read.merge(Range(a, sizeof(T)) | Range(b, sizeof(T)));
        written.merge(Range(to, sizeof(T)));
    }

    ub.Run([&] {
        if (form == 0) {
            return Sub(At<T>(0), At<T>(A), At<T>(B), count, repeats, params);
        }
        const uint64_t words[] = {static_cast<uint64_t>(count), 0};
        form == 2 ? SetMaskCount() : SetMaskNorm();
        Sub(At<T>(0), At<T>(A), At<T>(B), form == 2 ? words : bits, repeats, params);
        SetMaskNorm();
    });
    EXPECT_EQ(ub.Get<uint64_t>(0, 4096), expected.Get<uint64_t>(0, 4096));
    EXPECT_EQ(watcher.read, read);
    EXPECT_EQ(watcher.written, written);
}

TEST(VectorAddressing, MatchesItsDefinition)
{
    std::mt19937 random(1);
    for (int trial = 0; trial < 40 && !HasFailure(); ++trial) {
        CheckRandomSubtraction<int16_t>(random);
        CheckRandomSubtraction<float>(random);
    }
}

TEST(VectorAddressing, ACountIsExactAcrossBatches)
{
    Ub ub;
    ub.Put(0, Iota<float>(4000));
    ub.Run([] { Adds(At<float>(0), At<float>(0), 1, 3001); });
    EXPECT_EQ(ub.Get<float>(0, 4000), Tabulate<float>(4000, [](int i) { return i < 3001 ? i + 1 : i; }));
}

TEST(VectorAddressing, TheMaskLastsUntilACountResetsIt)
{
    Ub ub;
    Watcher watcher;
    ub.Run([] {
        const auto fill = [](uint32_t at) { Duplicate<float, false>(At<float>(at), 0, MASK_PLACEHOLDER, 1, 1, 8); };
        SetVectorMask<float>(0, 0b101);
        fill(0);
        Duplicate(At<float>(256), 0, 3, 1, 1, 8);
        fill(512);
        SetMaskCount();
        SetVectorMask<float, MaskMode::COUNTER>(70);
        fill(1024);
        Duplicate(At<float>(2048), 0, 1);
        SetMaskNorm();
        fill(4096);
    });
    EXPECT_EQ(watcher.written, Range(0, 4) | Range(8, 4) | Range(256, 12) | Range(512, 12) | Range(1024, 280) |
                                   Range(2048, 4) | Range(4096, 256));
}

TEST(VectorAddressing, ARepeatSeesTheOneBeforeIt)
{
    Ub ub;
    ub.Put(0, std::vector<float>(256, 1));
    EXPECT_THAT(ub.Try([] { Adds(At<float>(256), At<float>(0), 1, 192); }), Says("reads it in repeat 1"));
    EXPECT_EQ(ub.Get<float>(0, 256), Tabulate<float>(256, [](int i) { return 1 + i / 64; }));
}

TEST(VectorAddressing, ARepeatReadsBeforeItWrites)
{
    Ub ub;
    ub.Put(0, Iota<float>(64));
    EXPECT_THAT(ub.Try([] { Muls(At<float>(32), At<float>(0), 2, 64); }), Says("warning", "within a repeat"));
    EXPECT_EQ(ub.Get<float>(32, 64), Tabulate<float>(64, [](int i) { return 2 * i; }));
}

TEST(VectorAddressing, CopyCountsTheElementsOfEachRepeat)
{
    Ub ub;
    ub.Put(A, Iota<int32_t>(400));
    ub.Run([] {
        SetMaskCount();
        SetVectorMask<int32_t, MaskMode::COUNTER>(80);
        Copy<int32_t, false>(At<int32_t>(0), At<int32_t>(A), MASK_PLACEHOLDER, 2, {1, 1, 10, 20});
        SetMaskNorm();
    });
    EXPECT_EQ(ub.Get<int32_t>(0, 160), Tabulate<int32_t>(160, [](int i) { return i < 80 ? i : i + 80; }));
}

TEST(VectorAddressing, NoLanesAreNoInstruction)
{
    Ub ub;
    ub.Run([] {
        Duplicate(At<half>(0), 1, 0);
        Duplicate(At<half>(0), 1, 128, 0, 1, 8);
        Duplicate(At<half>(0), 1, 0, 1, 1, 8);
    });
    EXPECT_THAT(ub.Get<uint8_t>(0, 256), Each(Ub::UNTOUCHED));
}

TEST(VectorAddressing, FaultsAreNamed)
{
    Ub ub;
    const auto x = At<float>(0);
    EXPECT_THAT(ub.Try([&] { Abs(x[1], x, 8); }), Says("Abs", "a destination at UB 0x4", "32 bytes"));
    EXPECT_THAT(ub.Try([&] { Abs(x, x, -1); }), Says("-1 elements"));
    EXPECT_THAT(ub.Try([&] { Abs(x, x, 50000); }), Says("Abs", "UB"));
    EXPECT_THAT(ub.Try([&] { Abs(x, x, 64, 256, {}); }), Says("repeatTime = 256", "wraps to 0"));
    EXPECT_THAT(ub.Try([&] { Abs(x, x, 64, 2, {1, 1, 256, 8}); }), Says("a repeat stride = 256"));
    EXPECT_THAT(ub.Try([&] { Abs(x, LocalTensor<float>(TPosition::A1, 0, 8), 8); }), Says("a source in L1"));
    EXPECT_THAT(OnCube([&] { Abs(x, x, 8); }), Says("work for a vector core"));
}

}  // namespace
}  // namespace cubelab::test
