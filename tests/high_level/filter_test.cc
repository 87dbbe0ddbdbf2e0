// Select with a mask of whole elements, and DropOut.
#include "sdk/host/tiling/filter.h"

#include "tests/high_level/operands.h"

namespace cubelab::test {
namespace {

using namespace AscendC;
using namespace operands;

constexpr uint32_t MASK = SCALES;

bool IsSet(int index) { return index * 7 % 5 < 2; }

template <class T, class U>
void CheckSelect(U set)
{
    for (const char* chip : CHIPS) {
        Ub ub(chip);
        const auto mask = Tabulate<U>(7 * 64, [&](int i) { return IsSet(i) ? set : 0; });
        ub.Put(SOURCE, Iota<T>(7 * 64));
        ub.Put(MASK, mask);
        ub.Run([] {
            SelectWithBytesMask(At<T>(4096), T(-1), Sized<T>(SOURCE, 448), At<U>(MASK), Spare(512), {7, 64, 64});
            Select<T, U, false>(At<T>(0), Sized<T>(SOURCE, 336), T(-1), At<U>(MASK), Spare(1792), {7, 48, 64});
        });
        EXPECT_EQ(ub.Get<U>(MASK, 448), mask);
        ub.Run([] { Select(At<T>(SOURCE), Sized<T>(SOURCE, 336), T(-1), At<U>(MASK), Spare(512), {7, 48, 64}); });
        EXPECT_EQ(ub.Get<U>(MASK, 448) == mask, HasRegisters(chip));
        const auto ragged = Tabulate<float>(336, [](int i) { return IsSet(i / 48 * 64 + i % 48) ? -1 : i; });
        EXPECT_EQ(AsFloats(ub.Get<T>(0, 336)), ragged) << chip;
        EXPECT_EQ(AsFloats(ub.Get<T>(SOURCE, 336)), ragged) << chip;
        EXPECT_EQ(AsFloats(ub.Get<T>(4096, 448)), Tabulate<float>(448, [](int i) { return IsSet(i) ? i : -1; }))
            << chip;
    }
}

TEST(SelectByMask, FloatsByBytes) { CheckSelect<float, int8_t>(-128); }
TEST(SelectByMask, HalvesByWords) { CheckSelect<half, uint32_t>(1 << 20); }

TEST(SelectByMask, OnlyGarbageThatIsChosenCounts)
{
    for (const char* chip : CHIPS) {
        const auto run = [&](int16_t mask) {
            return ReportOfResult(chip, [&] {
                Duplicate(At<int16_t>(MASK), mask, 16);
                PipeBarrier<PIPE_V>();
                Select(At<float>(0), Sized<float>(SOURCE, 16), 0.F, At<int16_t>(MASK), Spare(1024), {1, 16, 16});
                PipeBarrier<PIPE_ALL>();
            });
        };
        EXPECT_EQ(run(256), "");
        EXPECT_THAT(run(0), Says("[uninitialized]")) << chip;
    }
}

template <class T>
void CheckDropOut(const char* chip)
{
    for (const auto& [maskBytes, hasBits] : {std::pair{48U, false}, {64U, false}, {6U, true}, {32U, true}}) {
        const int pitch = static_cast<int>(maskBytes) * (hasBits ? 8 : 1);
        std::vector<uint8_t> mask(5 * maskBytes);
        for (int i = 0; i < 5 * pitch; ++i) {
            mask[hasBits ? i / 8 : i] |= static_cast<int>(IsSet(i)) << (hasBits ? i % 8 : 0);
        }
        Ub ub(chip);
        ub.Put(SOURCE, Iota<T>(240));
        ub.Put(MASK, mask);
        const DropOutShapeInfo info = {5, 48, maskBytes};
        ub.Run([&] { DropOut(At<T>(SOURCE), At<T>(SOURCE), At<uint8_t>(MASK), Spare(512), 0.7F, info); });
        const auto expected = [&](int i) { return IsSet(i / 48 * pitch + i % 48) ? i * float{T(1 / 0.7F)} : 0; };
        EXPECT_EQ(AsFloats(ub.Get<T>(SOURCE, 240)), AsFloats(Tabulate<T>(240, expected))) << chip << ", " << maskBytes;
    }
}

TEST(DropOut, InfersEachMode)
{
    for (const char* chip : CHIPS) {
        CheckDropOut<float>(chip);
        CheckDropOut<half>(chip);
    }
    CheckDropOut<bfloat16_t>("950");
}

TEST(DropOut, TakesAModeThatItWouldNotInfer)
{
    for (const char* chip : CHIPS) {
        Ub ub(chip);
        ub.Put(SOURCE, Iota<float>(32));
        ub.Put(MASK, Tabulate<uint8_t>(64, [](int i) { return i < 32 ? 0x0f : 0xf0; }));
        ub.Run([] {
            DropOut<float, false, DROPOUT_MODE_BIT_MISALIGN>(At<float>(0), At<float>(SOURCE), At<uint8_t>(MASK),
                                                             Spare(256), 0.5, {2, 16, 32});
        });
        EXPECT_EQ(ub.Get<float>(0, 32), Tabulate<float>(32, [](int i) { return i / 4 % 2 == i / 16 ? 2 * i : 0; }));
    }
}

TEST(Filters, ReportMasksAndBuffersThatAreTooSmall)
{
    const auto x = Sized<float>(SOURCE, 64);
    const auto mask = At<uint8_t>(MASK);
    EXPECT_THAT(Ub().Try([&] { Select(x, x, 0.F, mask, Spare(256), {2, 32, 32}); }), Says("at least 320 bytes"));
    EXPECT_THAT(Ub().Try([&] { Select(x, x, 0.F, mask, Spare(512), {2, 32, 16}); }), Says("a mask for 16"));
    EXPECT_THAT(Ub().Try([&] { Select(x, x, 0.F, mask, Spare(512), {2, 32, 48}); }), Says("rows of 48 bytes"));
    EXPECT_THAT(Ub().Try([&] { DropOut(x, x, mask, Spare(512), 0.5, {2, 32, 2}); }), Says("needs 4 bytes of mask"));
    EXPECT_THAT(Ub().Try([&] { DropOut(x, x, mask, Spare(128), 0.5, {2, 32, 32}); }), Says("at least 192 bytes"));
}

TEST(Filters, TheHostGivesTheVendorsSizes)
{
    uint32_t most = 0;
    uint32_t least = 0;
    const TensorShape shape({100, 48});
    GetSelectMaxMinTmpSize(TensorShape(), shape, 4, TensorShape({100, 64}), 1, false, most, least);
    EXPECT_EQ(std::pair(most, least), std::pair(14912U, 13504U));
    GetDropOutMaxMinTmpSize(shape, 2, false, most, least);
    EXPECT_EQ(std::pair(most, least), std::pair(38400U, 512U));
}

}  // namespace
}  // namespace cubelab::test
