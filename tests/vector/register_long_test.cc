// Elements of 64 bits in two registers, carries and long products, against the host's own integers.
#include <numeric>

#include "tests/vector/register_test.h"
#include "tests/vector/watcher.h"

namespace cubelab::test::registers {
namespace {

using testing::ElementsAre;
using Long = RegTensor<int64_t, RegTraitNumTwo>;

template <class T>
std::vector<T> RandomBits(int seed, int dropped = 0)
{
    std::mt19937_64 random(seed);
    return Tabulate<T>(64, [&](int) { return static_cast<T>(random()) >> dropped; });
}

MaskReg Lanes(uint32_t count) { return UpdateMask<int64_t, RegTraitNumTwo>(count); }

Long LoadedLong(uint32_t address)
{
    Long values;
    LoadAlign(values, PointerAt<int64_t>(address));
    return values;
}

/// `a` and `b` are in UB, and leave room for a sum of them all.
class RegisterLong : public testing::Test {
protected:
    RegisterLong()
    {
        ub.Put(A, a);
        ub.Put(B, b);
    }

    static void Keep(int row, const Long& x) { StoreAlign(PointerAt<int64_t>(512 * row), x, Lanes(64)); }

    void Expect(int row, const std::function<int64_t(int)>& lane) const
    {
        EXPECT_EQ(ub.Get<int64_t>(512 * row, 64), Tabulate<int64_t>(64, std::cref(lane))) << "row " << row;
    }

    // NOLINTBEGIN(readability-identifier-naming): the tests' own variables
    Ub ub{"950"};
    const std::vector<int64_t> a = RandomBits<int64_t>(1, 8);
    const std::vector<int64_t> b = RandomBits<int64_t>(2, 28);
    // NOLINTEND(readability-identifier-naming)
};

TEST_F(RegisterLong, ATailHasTheFootprintOfItsElements)
{
    for (const int count : {5, 32, 45}) {
        Watcher watcher;
        ub.Run([&] {
            Long x = LoadedLong(A);
            Div(x, x, LoadedLong(B), Lanes(count));
            StoreAlign(PointerAt<int64_t>(0), x, Lanes(count));
        });
        EXPECT_EQ(ub.Get<int64_t>(0, count), Tabulate<int64_t>(count, [&](int i) { return a[i] / b[i]; }));
        EXPECT_EQ(watcher.read, Range(A, 8 * count) | Range(B, 8 * count));
        EXPECT_EQ(watcher.written, Range(0, 8 * count));
    }
}

TEST_F(RegisterLong, ArithmeticFollowsComputedMasks)
{
    ub.Run([] {
        const Long x = LoadedLong(A);
        Long y = LoadedLong(B);
        Long z;
        MaskReg less;
        Compare<int64_t, CMPMODE::LT>(less, x, y, Lanes(50));
        Select(z, x, y, less);
        Keep(0, z);
        Add<int64_t, MaskMergeMode::MERGING>(z, x, y, less);
        Keep(1, z);
        Axpy(y, x, -3, CreateMask<int64_t, MaskPattern::M3, RegTraitNumTwo>());
        Keep(2, y);
        Arange(y, int64_t{UINT32_MAX} - 40);
        Keep(3, y);
        Arange<int64_t, IndexOrder::DECREASE_ORDER>(y, 0);
        ShiftRight(z, x, y, Lanes(64));
        Keep(4, z);
        Duplicate<int64_t, HighLowPart::HIGHEST>(z, x, Lanes(33));
        Keep(5, z);
        Interleave(y, z, x, LoadedLong(B));
        Keep(6, z);
    });
    const auto isLess = [&](int i) { return i < 50 && a[i] < b[i]; };
    Expect(0, [&](int i) { return isLess(i) ? a[i] : b[i]; });
    Expect(1, [&](int i) { return isLess(i) ? a[i] + b[i] : b[i]; });
    Expect(2, [&](int i) { return i % 3 == 0 ? b[i] - 3 * a[i] : 0; });
    Expect(3, [](int i) { return int64_t{UINT32_MAX} - 40 + i; });
    Expect(4, [&](int i) { return a[i] >> (63 - i); });
    Expect(5, [&](int i) { return i < 33 ? a[63] : 0; });
    Expect(6, [&](int i) { return (i % 2 == 0 ? a : b)[32 + i / 2]; });
}

TEST_F(RegisterLong, ReductionsCoverBothHalves)
{
    for (const int count : {20, 63}) {
        ub.Run([&] {
            Long result;
            Reduce<ReduceType::SUM>(result, LoadedLong(A), Lanes(count));
            Keep(0, result);
            Reduce<ReduceType::MAX>(result, LoadedLong(A), Lanes(count));
            Keep(1, result);
            Arange<int64_t, IndexOrder::DECREASE_ORDER>(result, 0);
            Reduce<ReduceType::MIN>(result, result, Lanes(count));
            Keep(2, result);
        });
        const auto largest = std::max_element(a.begin(), a.begin() + count);
        Expect(0, [&](int i) { return i == 0 ? std::reduce(a.begin(), a.begin() + count) : 0; });
        Expect(1, [&](int i) { return i == 0 ? *largest : i == 1 ? largest - a.begin() : 0; });
        Expect(2, [&](int i) { return i == 0 ? 64 - count : i == 1 ? count - 1 : 0; });
    }
}

constexpr CastTrait NEAREST = {RegLayout::ONE, SatMode::SAT, MaskMergeMode::ZEROING, RoundMode::CAST_RINT};

TEST_F(RegisterLong, OneRegisterHasAsManyNarrowElements)
{
    ub.Run([] {
        Long x = LoadedLong(B);
        RegTensor<float> real;
        Cast<float, int64_t, NEAREST>(real, x, Lanes(40));
        Cast<int64_t, float, NEAREST>(x, real, Lanes(64));
        Keep(0, x);
        const Long y = LoadedLong(A);
        UnPack(x, reinterpret_cast<const RegTensor<int32_t>&>(y.reg[1]));
        Keep(1, x);
        RegTensor<uint32_t> low;
        Pack(low, y);
        StoreAll(1024, low);
    });
    Expect(0, [&](int i) { return i < 40 ? static_cast<int64_t>(static_cast<float>(b[i])) : 0; });
    Expect(1, [&](int i) { return a[i] >> 32; });
    EXPECT_EQ(ub.Get<uint32_t>(1024, 64), Tabulate<uint32_t>(64, [&](int i) { return a[i]; }));
}

TEST_F(RegisterLong, GathersScattersAndUnalignedAccesses)
{
    ub.Run([] {
        Long index;
        Arange<int64_t, IndexOrder::DECREASE_ORDER>(index, 0);
        auto& unsignedIndex = reinterpret_cast<RegTensor<uint64_t, RegTraitNumTwo>&>(index);
        Reg::Scatter(PointerAt<int64_t>(0), LoadedLong(A), unsignedIndex, Lanes(64));
        Reg::Gather(index, PointerAt<int64_t>(B), unsignedIndex, Lanes(50));
        Keep(1, index);
        UnalignReg odd;
        int64_t* from = PointerAt<int64_t>(A + 8);
        LoadUnAlignPre(odd, from);
        LoadUnAlign(index, odd, from, 64);
        Reg::Store(PointerAt<int64_t>(1032), index, 41);
        StoreAlign<int64_t, StoreDist::DIST_NORM_B32>(PointerAt<int64_t>(2048), Loaded<int64_t>(A),
                                                      Leading<int64_t>(2));
    });
    Expect(0, [&](int i) { return a[63 - i]; });
    Expect(1, [&](int i) { return i < 50 ? b[63 - i] : 0; });
    EXPECT_EQ(ub.Get<int64_t>(1032, 41), std::vector(a.begin() + 1, a.begin() + 42));
    EXPECT_EQ(ub.Get<uint8_t>(1032 + 41 * 8, 1)[0], SKIPPED);
    EXPECT_THAT(ub.Get<int64_t>(2048, 2), ElementsAre(a[0], a[1]));
}

TEST_F(RegisterLong, CarriesMakeLongSumsOfWords)
{
    ub.Run([] {
        const auto word = [](const Long& of, int which) -> auto& {
            return reinterpret_cast<RegTensor<uint32_t>&>(const_cast<Long&>(of).reg[which]);
        };
        const Long x = LoadedLong(A);
        const Long y = LoadedLong(B);
        const Long z;
        MaskReg carry = CreateMask<uint8_t>();
        AddC(carry, word(z, 0), word(x, 0), word(y, 0), carry, Lanes(45));
        AddCarryOuts(carry, word(z, 1), word(x, 1), word(y, 1), carry, Lanes(45));
        Keep(0, z);
        Sub(carry, word(z, 0), word(x, 0), word(y, 0), Lanes(64));
        SubC(carry, word(z, 1), word(x, 1), word(y, 1), carry, Lanes(64));
        Keep(1, z);
        Add(carry, word(z, 0), word(x, 0), word(y, 0), Lanes(64));
        Duplicate(word(z, 0), 1, carry);
        Duplicate(word(z, 1), 0);
        Keep(2, z);
    });
    Expect(0, [&](int i) { return i < 45 ? a[i] + b[i] + 1 : 0; });
    Expect(1, [&](int i) { return a[i] - b[i]; });
    Expect(2, [&](int i) { return ((a[i] & UINT32_MAX) + (b[i] & UINT32_MAX)) >> 32; });
}

template <class T, class Product>
void CheckMull()
{
    Ub ub("950");
    const std::vector<T> a = RandomBits<T>(3);
    const std::vector<T> b = RandomBits<T>(4);
    ub.Put(A, a);
    ub.Put(B, b);
    ub.Run([] {
        RegTensor<T> x = Loaded<T>(A);
        RegTensor<T> y = Loaded<T>(B);
        Reg::Mull(x, y, x, y, Leading<T>(61));
        StoreAlign<T, StoreDist::DIST_INTLV_B32>(PointerAt<T>(0), x, y, CreateMask<T>());
    });
    EXPECT_EQ(ub.Get<Product>(0, 64), Tabulate<Product>(64, [&](int i) { return i < 61 ? Product{a[i]} * b[i] : 0; }));
}

TEST(Registers, MullKeepsBothWordsOfAProduct)
{
    CheckMull<int32_t, int64_t>();
    CheckMull<uint32_t, uint64_t>();
}

}  // namespace
}  // namespace cubelab::test::registers
