// Each rule of the vector calls on memory, broken and kept.
#include "model/rules/vector.h"

#include "c_api/asc_simd.h"
#include "tests/rules/breaks.h"
#include "tests/vector/ub_test.h"

namespace cubelab::test {
namespace {

namespace vec = sdk::vector;
using namespace rules;
using Kernel = std::function<void()>;
using Report = testing::Matcher<std::string>;

constexpr const char* OLD = "910B3";
constexpr const char* NEW = "950PR";
constexpr uint32_t Y = 8192;
constexpr uint32_t Z = 16384;
constexpr uint64_t ALL[] = {UINT64_MAX, UINT64_MAX};

LocalTensor<float> X(uint32_t element = 0) { return At<float>(0)[element]; }
LocalTensor<float> Other() { return At<float>(Y); }

/// Runs `kernel(true)`, which must give one finding that matches, and `kernel(false)`, which must give none.
void ExpectOnly(const Report& report, const char* chip, const std::function<void(bool)>& kernel,
                std::source_location here = std::source_location::current())
{
    const testing::ScopedTrace trace(here.file_name(), static_cast<int>(here.line()), chip);
    EXPECT_THAT(Ub(chip).Try([&] { kernel(true); }),
                testing::AllOf(report, testing::Not(testing::ContainsRegex("\n[^ ]"))));
    EXPECT_EQ(Ub(chip).Try([&] { kernel(false); }), "");
}

/// Puts offsets at Z.
LocalTensor<uint32_t> Offsets(int count, const std::function<int(int)>& offsetOf)
{
    for (int lane = 0; lane < count; ++lane) {
        At<uint32_t>(Z).SetValue(lane, offsetOf(lane));
    }
    return At<uint32_t>(Z);
}

void Scatter(const LocalTensor<uint32_t>& offsets, int count)
{
    vec::GatherOrScatter(vec::Count(count), vec::Packed(Other()), X().Operand(), offsets.Operand(), true);
}

void Interleave(uint32_t low, int count)
{
    vec::Interleave(X().Operand(), X(128).Operand(), X(low).Operand(), Other().Operand(), count, false);
}

void Merge(uint32_t to, uint16_t length, uint16_t valid, int repeats = 1, bool suspends = false)
{
    const uint16_t lengths[] = {length, 8, 8, 8};
    const LocalTensor<float> result(TPosition::VECCALC, to, 16384);
    MrgSort(result, {X(), X(16), X(32), X(48)}, {lengths, suspends, valid, repeats});
}

TEST(VectorOverlap, BetweenRepeats)
{
    const Report late = Breaks(READS_EARLIER_REPEAT);
    for (const char* chip : {OLD, NEW}) {
        ExpectOnly(
            Breaks(READS_EARLIER_REPEAT, "element 64 of its source at UB 0x0 in repeat 0, and reads it in repeat 1"),
            chip, [](bool bug) { bug ? Abs(X(64), X(), 256) : Abs(X(), X(64), 256); });
        // A widening cast in place reads from the upper half.
        ExpectOnly(late, chip, [](bool bug) { Cast(X(), At<half>(bug ? 0 : 512), RoundMode::CAST_NONE, 256); });
        ExpectOnly(late, chip, [](bool bug) { Cast(At<half>(bug ? 256 : 0), X(), RoundMode::CAST_NONE, 256); });
    }
    // Masks and strides count: these rows interleave without touching.
    ExpectOnly(late, OLD, [](bool bug) { Abs(X(96), X(), bug ? 33 : 32, 4, {1, 1, 8, 8}); });
    ExpectOnly(late, OLD, [](bool bug) { Abs(X(bug ? 128 : 136), X(), 64, 4, {2, 2, 16, 16}); });
    ExpectOnly(late, OLD, [](bool bug) { Abs(X(), X(), 64, bug ? 5 : 4, {4, 4, 1, 1}); });
    // A row that is copied onto itself stays what it was.
    ExpectOnly(late, OLD, [](bool bug) { Muls(X(), X(), bug ? 2 : 1, 64, 4, {1, 1, 8, 0}); });
    ExpectOnly(late, OLD, [](bool bug) { WholeReduceSum(X(bug ? 128 : 0), X(), 64, 4, 1, 1, 8); });
    ExpectOnly(late, OLD, [](bool bug) { ReduceMax(Other(), X(), X(bug ? 128 : 0), 256); });
    ExpectOnly(late, OLD, [](bool bug) { Sort32(X(), X(bug ? 0 : 128), At<uint32_t>(Z), 4); });
    ExpectOnly(Breaks(REPEATS_ARE_INDEPENDENT), OLD, [](bool bug) { Abs(X(104), X(), bug ? 128 : 104); });
    ExpectOnly(Breaks(REPEATS_ARE_INDEPENDENT), NEW,
               [](bool bug) { Add(X(), X(), Other(), 64, bug ? 4 : 1, {1, 1, 1, 0, 0, 8}); });
}

TEST(VectorOverlap, IsFoundWhereTheDefinitionHasIt)
{
    std::mt19937 random(1);
    const auto pick = [&](int low, int high) { return Between(random, low, high); };
    std::array<int, 2> seen = {};
    for (int trial = 0; trial < 300 && !HasFailure(); ++trial) {
        const UnaryRepeatParams params(pick(1, 3), pick(0, 3), pick(0, 20), pick(0, 20));
        const int to = 8 * pick(0, 24);
        const int from = 8 * pick(0, 24);
        const int repeats = pick(1, 4);
        const uint64_t mask[] = {(uint64_t{random()} << 32 | random()) >> pick(0, 56), 0};
        std::set<int64_t> written;
        bool readsResult = false;
        for (int repeat = 0; repeat < repeats; ++repeat) {
            const std::set<int64_t> before = written;
            for (int lane = 0; lane < 64; ++lane) {
                if ((mask[0] >> lane & 1) != 0) {
                    const auto at = [&](int64_t block, int64_t next) {
                        return 8 * (lane / 8 * block + repeat * next) + lane % 8;
                    };
                    readsResult |= before.contains(from + at(params.srcBlkStride, params.srcRepStride));
                    written.insert(to + at(params.dstBlkStride, params.dstRepStride));
                }
            }
        }
        const std::string report = Ub().Try([&] { Abs(X(to), X(from), mask, repeats, params); });
        EXPECT_EQ(report.find("and reads it in repeat") != std::string::npos, readsResult) << trial;
        ++seen[readsResult ? 1 : 0];
    }
    EXPECT_THAT(seen, testing::Each(testing::Gt(50)));
}

TEST(VectorOverlap, Accumulators)
{
    const Report elsewhere = Breaks(ACCUMULATES_IN_SECOND_SOURCE);
    const BinaryRepeatParams second(1, 1, 1, 0, 8, 0);
    ExpectOnly(elsewhere, OLD, [&](bool bug) {
        bug ? Add(X(), X(), X(64), 64, 4, {1, 1, 1, 0, 0, 8}) : Add(X(), X(64), X(), 64, 4, second);
    });
    ExpectOnly(elsewhere, OLD, [&](bool bug) {
        bug ? Div(X(), Other(), X(), 64, 4, second) : MulAddDst(X(), Other(), Other(), 64, 4, second);
    });
    ExpectOnly(elsewhere, OLD,
               [&](bool bug) { Max(At<int16_t>(0), At<int16_t>(Y), At<int16_t>(0), 128, bug ? 2 : 1, second); });
}

TEST(VectorOverlap, WithinARepeat)
{
    ExpectOnly(Breaks(OVERLAPS_WHOLLY, "element 0 of its source at UB 0x40"), OLD,
               [](bool bug) { Sub(X(), X(), X(16), bug ? 24 : 16); });
    ExpectOnly(Breaks(OVERLAPS_WHOLLY), OLD, [](bool bug) { Transpose(At<half>(bug ? 64 : 0), At<half>(0)); });
    ExpectOnly(Breaks(SCALAR_LIES_APART), NEW, [](bool bug) { Muls(X(), Other(), X(bug ? 63 : 64), 64); });
    ExpectOnly(Breaks(WIDENED_SUM_LIES_APART), OLD, [](bool bug) { Axpy(X(), At<half>(bug ? 128 : 256), 2, 64); });
}

TEST(VectorOverlap, HoldsForIntrinsicsAndTheCApi)
{
    const auto at = [](int element) { return PointerAt<float>(4 * element); };
    ExpectOnly(Breaks(READS_EARLIER_REPEAT, "vabs"), OLD,
               [&](bool bug) { vabs(at(bug ? 64 : 0), at(0), 3, 1, 1, 8, 8); });
    ExpectOnly(Breaks(READS_EARLIER_REPEAT, "asc_abs"), OLD, [&](bool bug) { asc_abs(at(bug ? 64 : 0), at(0), 192); });
}

TEST(VectorOverlap, CallsThatMoveElements)
{
    const Report late = Breaks(READS_EARLIER_REPEAT);
    ExpectOnly(Breaks(BROADCASTS_ELSEWHERE), OLD, [](bool bug) { Brcb(X(), X(bug ? 56 : 64), 1, {1, 8}); });
    ExpectOnly(late, OLD, [](bool bug) { Brcb(X(), X(bug ? 0 : 128), 2, {1, 8}); });
    for (const int distance : {16, 64}) {
        ExpectOnly(distance == 16 ? Report(Breaks(GATHERS_ELSEWHERE)) : late, OLD, [&](bool bug) {
            Gather(X(), X(), Offsets(128, [&](int lane) { return 4 * (lane ^ (bug ? distance : 1)); }), 0, 128);
        });
    }
    ExpectOnly(late, OLD, [](bool bug) {
        uint64_t kept = 0;
        GatherMask(X(bug ? 64 : 0), X(), 1, false, 0, {1, 4, 8, 0}, kept);
    });
    ExpectOnly(late, OLD, [](bool bug) {
        LocalTensor<half> to[16];
        LocalTensor<half> from[16];
        for (int row = 0; row < 16; ++row) {
            to[row] = At<half>((bug ? 512 : 0) + 32 * row);
            from[row] = At<half>(32 * row);
        }
        TransDataTo5HD(to, from, {false, false, 2, 16, 16});
    });
    ExpectOnly(Breaks(INTERLEAVES_ELSEWHERE), NEW, [](bool bug) { Interleave(bug ? 184 : 192, 64); });
}

TEST(VectorMask, FitsARepeat)
{
    ExpectOnly(Breaks(MASK_FITS_A_REPEAT, "mask = 128"), OLD, [](bool bug) { Abs(X(), X(), bug ? 128 : 64, 1, {}); });
    ExpectOnly(Breaks(MASK_FITS_A_REPEAT), OLD, [](bool bug) { SetVectorMask<half>(bug ? 129 : 128); });
}

TEST(VectorMask, CounterModeIsEnded)
{
    const auto kernel = [](bool bug) {
        SetMaskCount();
        if (!bug) {
            SetMaskNorm();
        }
        Abs(X(), X(), 64, 4, {});
    };
    ExpectOnly(Breaks(COUNTER_MODE_TAKES_WORDS), OLD, kernel);
    ExpectOnly(Breaks(COUNTER_MODE_IS_ENDED), NEW, kernel);
}

void AbsUnderTheMask() { Abs<float, false>(X(), X(), MASK_PLACEHOLDER, 1, {}); }

TEST(VectorMask, ACountIsNotTakenForBits)
{
    const auto expectAfter = [](const char* count, const Kernel& leaveCount) {
        ExpectOnly(Breaks(COUNT_IS_NOT_BITS, count), OLD, [&](bool bug) {
            leaveCount();
            if (!bug) {
                ResetMask();
            }
            AbsUnderTheMask();
        });
    };
    expectAfter("count 100", [] { SetVectorMask<float, MaskMode::COUNTER>(100); });
    expectAfter("count 90", [] {
        SetMaskCount();
        SetVectorMask<float>(0, 90);
        AbsUnderTheMask();
        SetMaskNorm();
    });
    expectAfter("asc_abs", [] { asc_abs(PointerAt<float>(0), PointerAt<float>(0), 80); });
    expectAfter("GatherMask", [] {
        uint64_t kept = 0;
        GatherMask(Other(), X(), 1, true, 70, {1, 1, 8, 0}, kept);
    });
}

TEST(VectorMask, CounterModeIsSetAgain)
{
    const auto kernel = [](bool bug) {
        Duplicate(Other(), 0, 8);
        SetMaskCount();
        SetVectorMask<float, MaskMode::COUNTER>(200);
        if (bug) {
            Duplicate(Other(), 0, 8);
        }
        AbsUnderTheMask();
    };
    ExpectOnly(Breaks(COUNTER_MODE_IS_SET_AGAIN, "Duplicate has ended"), OLD, kernel);
    Ub ub(NEW);  // whose calls with a count leave the register alone
    ub.Put(0, std::vector<float>(201, -1));
    ub.Run([&] { kernel(true); });
    EXPECT_THAT(ub.Get<float>(4 * 199, 2), testing::ElementsAre(1, -1));
}

TEST(VectorMask, AnIgnoredCount)
{
    ExpectOnly(Breaks(COUNT_NEEDS_COUNTER_MODE), OLD, [](bool bug) { Adds<float, false>(X(), X(), 1, bug ? 65 : 64); });
    Ub ub(NEW);
    ub.Put(0, std::vector<float>(101));
    ub.Run([] { Adds<float, false>(X(), X(), 1, 100); });
    EXPECT_THAT(ub.Get<float>(4 * 99, 2), testing::ElementsAre(1, 0));
    ExpectOnly(Breaks(SELECT_SETS_ITS_MASK), OLD, [](bool bug) {
        Select<float, uint8_t, false>(X(), At<uint8_t>(Z), X(), Other(), SELMODE::VSEL_TENSOR_TENSOR_MODE,
                                      bug ? MASK_PLACEHOLDER : 64, 1, {});
    });
}

TEST(VectorRules, Alignment)
{
    const auto off = [](const char* unit) { return Says("[alignment]", std::string("multiple of ") + unit); };
    ExpectOnly(off("32"), OLD, [](bool bug) { Abs(X(), Other()[bug ? 4 : 8], 8); });
    ExpectOnly(off("8"), OLD, [](bool bug) { WholeReduceMax(X(bug ? 1 : 2), Other(), 64, 1, 1, 1, 8); });
    ExpectOnly(off("16"), OLD, [](bool bug) { BlockReduceSum(At<half>(bug ? 8 : 16), At<half>(Y), 1, 128, 1, 1, 8); });
    ExpectOnly(off("16"), OLD, [](bool bug) { SetCmpMask(X(bug ? 2 : 4)); });
    ExpectOnly(off("8"), OLD, [](bool bug) {
        const uint16_t lengths[] = {4, 4, 0, 0};
        MrgSort(Other(), {X(), X(bug ? 9 : 10), X(), X()}, {lengths, false, 3, 1});
    });
    ExpectOnly(off("4"), OLD,
               [](bool bug) { Gather(Other(), X(), Offsets(8, [](int) { return 0; }), bug ? 2 : 4, 8); });
    ExpectOnly(off("32"), OLD, [](bool bug) {
        Gatherb(At<uint32_t>(Y), At<uint32_t>(0), Offsets(8, [&](int) { return bug ? 16 : 32; }), 1, {});
    });
}

TEST(VectorRules, Offsets)
{
    ExpectOnly(Says("Gather", "[bounds]"), OLD,
               [](bool bug) { Gather(Other(), X(), Offsets(8, [&](int) { return bug ? 1 << 20 : 0; }), 0, 8); });
    ExpectOnly(Breaks(OFFSETS_DIFFER, "offset 0"), NEW,
               [](bool bug) { Scatter(Offsets(9, [](int lane) { return lane % 8 * 4; }), bug ? 9 : 8); });
    ExpectOnly(Breaks(OFFSET_FITS_ITS_LANE, "131072"), NEW, [](bool bug) {
        const LocalTensor<half> table(TPosition::VECCALC, 32768, 70000);
        Duplicate(table, 0, 70000);
        Gather(At<half>(Y), table, Offsets(8, [&](int) { return bug ? 131072 : 131070; }), 0, 8);
    });
}

TEST(VectorRules, Strides)
{
    ExpectOnly(Says("a repeat stride = 4096"), OLD,
               [](bool bug) { Copy(X(), Other(), 8, 2, {1, 1, 1, bug ? 4096 : 0}); });
    ExpectOnly(Breaks(DESTINATION_BLOCKS_ADVANCE), OLD, [](bool bug) { Duplicate(X(), 0, bug ? 9 : 8, 4, 0, 8); });
    ExpectOnly(Breaks(DESTINATION_BLOCKS_ADVANCE), OLD, [](bool bug) { Brcb(X(), Other(), 1, {bug ? 0 : 1, 8}); });
}

TEST(VectorRules, Types)
{
    const auto longs = At<int64_t>(0);
    ExpectOnly(Breaks(TYPE_TAKES_A_COUNT), NEW,
               [&](bool bug) { bug ? Abs(longs, longs, 32, 1, {}) : Abs(longs, longs, 32); });
    ExpectOnly(Breaks(ONE_SOURCE_IS_A_TENSOR), NEW, [](bool bug) { bug ? Adds(X(), 1, 2, 8) : Adds(X(), 1, X(), 8); });
    Ub ub;
    ub.Put(0, std::vector<int32_t>(16, -1));
    ub.Put(Y, std::vector<int32_t>(16, 6));
    const auto kernel = [] { And(At<int32_t>(0), At<int32_t>(0), At<int32_t>(Y), 16); };
    EXPECT_THAT(ub.Try(kernel), Breaks(LOGIC_ON_16_BITS));
    EXPECT_THAT(ub.Get<int32_t>(4 * 7, 2), testing::ElementsAre(6, -1));
    Ub(NEW).Run(kernel);
}

TEST(VectorRules, Shifts)
{
    const auto x = At<int16_t>(0);
    ExpectOnly(Breaks(SHIFT_FITS, "by 17"), OLD, [&](bool bug) { ShiftLeft(x, x, bug ? 17 : 16, 16); });
    ExpectOnly(Breaks(SHIFT_FITS, "by -1"), OLD, [&](bool bug) { ShiftRight(x, x, bug ? -1 : 0, 16); });
    ExpectOnly(Breaks(SHIFT_DOES_NOT_ROUND), NEW, [&](bool bug) { ShiftRight(x, x, 1, 128, 1, {}, bug); });
    Ub ub;
    ub.Put<int16_t>(0, {5});
    ub.Run([&] { ShiftRight(x, x, 1, 1, 1, {}, true); });
    EXPECT_EQ(ub.Get<int16_t>(0, 1)[0], 3);
}

TEST(VectorRules, Casts)
{
    using enum RoundMode;
    const auto shorts = At<int16_t>(Y);
    ExpectOnly(Breaks(CAST_NAMES_A_ROUNDING), OLD,
               [](bool bug) { Cast(At<int32_t>(Y), X(), bug ? CAST_NONE : CAST_CEIL, 8); });
    ExpectOnly(Breaks(EXACT_CAST_TAKES_NONE), OLD,
               [&](bool bug) { Cast(X(), shorts, bug ? CAST_ROUND : CAST_NONE, 8); });
    ExpectOnly(Breaks(EXACT_CAST_TAKES_NONE), NEW,
               [&](bool bug) { Cast(shorts, At<int32_t>(0), bug ? CAST_TRUNC : CAST_NONE, 8); });
    ExpectOnly(Says("cannot round"), OLD, [&](bool bug) { Cast(shorts, X(), bug ? CAST_ODD : CAST_RINT, 8); });
    ExpectOnly(Breaks(NIBBLES_COME_IN_PAIRS), OLD,
               [](bool bug) { Cast(At<half>(0), At<int4b_t>(Y), CAST_NONE, bug ? 7 : 8); });
    ExpectOnly(Breaks(NIBBLES_COME_IN_PAIRS), OLD, [](bool bug) {
        const uint64_t mask[] = {3, bug ? 6U : 12U};
        Cast(At<half>(0), At<int4b_t>(Y), CAST_NONE, mask, 1, {});
    });
    ExpectOnly(Says("SetDeqScale", "[state]"), OLD, [](bool bug) {
        bug ? SetDeqScale(1.0F, 0, true) : SetDeqScale(half(1));
        Cast(At<half>(0), At<int32_t>(Y), CAST_NONE, 8);
    });
    ExpectOnly(Breaks(SIGN_MODE_MATCHES), OLD, [&](bool bug) {
        SetDeqScale(1.0F, 0, !bug);
        CastDequant<int8_t, int16_t, false>(At<int8_t>(0), shorts, 16);
    });
    ExpectOnly(Breaks(OFFSET_HAS_9_BITS), OLD, [](bool bug) { SetDeqScale(1.0F, bug ? 256 : -256, true); });
    ExpectOnly(Says("SetDeqScale", "[bounds]"), OLD, [](bool bug) {
        const float scales[16] = {};
        const int16_t offsets[16] = {};
        const bool signs[16] = {};
        SetDeqScale(LocalTensor<uint64_t>(TPosition::VECCALC, 0, bug ? 8 : 16), {scales, offsets, signs});
    });
}

TEST(VectorRules, Comparisons)
{
    const auto compare = [](bool bug) { Compares(At<uint8_t>(Y), X(), 0.0F, CMPMODE::LT, bug ? 72 : 128); };
    ExpectOnly(Breaks(COMPARES_WHOLE_REPEATS, "count = 72"), OLD, compare);
    ExpectOnly(Breaks(COMPARED_COUNT_IS_ROUND), NEW, compare);
    ExpectOnly(Says("never set"), OLD, [](bool bug) {
        if (!bug) {
            SetCmpMask(Other());
        }
        GetCmpMask(X());
    });
    ExpectOnly(Breaks(SELECT_MODE_EXISTS), OLD, [](bool bug) {
        Duplicate(Other(), 0, 8);
        SetCmpMask(Other());
        vsel(PointerAt<float>(Z), PointerAt<float>(Z), PointerAt<float>(Z), 1, 1, 1, 1, 8, 8, 8, bug ? 3 : 2);
    });
}

TEST(CompareMask, IsChangedByASelectAndByTheComparedLanesOnDav2201)
{
    for (const char* chip : {OLD, NEW}) {
        Ub ub(chip);
        ub.Put(Z, std::vector<uint32_t>(4, 0xf0));
        ub.Run([] {
            SetCmpMask(At<uint32_t>(Z));
            Compare(X(), X(), CMPMODE::EQ, 2, {});
            GetCmpMask(At<uint32_t>(Y));
            Select(X(), At<uint8_t>(Z), X(), 1.0F, SELMODE::VSEL_TENSOR_SCALAR_MODE, 64);
            GetCmpMask(At<uint32_t>(Y + 32));
        });
        EXPECT_EQ(ub.Get<uint32_t>(Y, 1)[0], chip == OLD ? 0xf3 : 3);
        EXPECT_EQ(ub.Get<uint32_t>(Y + 32, 1)[0], chip == OLD ? std::bit_cast<uint32_t>(1.0F) : 3);
    }
}

TEST(VectorRules, Picking)
{
    const GatherMaskParams params(1, 1, 8, 0);
    const auto pick = [&](const auto& pattern) {
        uint64_t count = 0;
        GatherMask(Other(), X(), pattern, false, 0, params, count);
    };
    ExpectOnly(Says("patterns are 1 to 7"), OLD, [&](bool bug) { pick(static_cast<uint8_t>(bug ? 8 : 7)); });
    ExpectOnly(Breaks(PATTERN_IS_AS_WIDE), OLD, [&](bool bug) { bug ? pick(At<uint16_t>(Z)) : pick(At<uint32_t>(Z)); });
    ExpectOnly(Breaks(INTERLEAVES_PAIRS), NEW, [](bool bug) { Interleave(512, bug ? 63 : 64); });
}

TEST(VectorRules, Reductions)
{
    const auto work = [](uint32_t elements) { return LocalTensor<float>(TPosition::VECCALC, Z, elements); };
    const Report small = Breaks(REDUCTION_HAS_ROOM);
    ExpectOnly(Breaks(REDUCTION_HAS_ROOM, "needs 24 elements", "given 16"), OLD,
               [&](bool bug) { ReduceMin(Other(), X(), work(bug ? 16 : 24), 512, true); });
    ExpectOnly(small, OLD, [&](bool bug) { ReduceMax(Other(), X(), work(bug ? 8 : 16), 512); });
    ExpectOnly(small, OLD, [&](bool bug) { ReduceSum(Other(), X(), work(8), 64, bug ? 9 : 8, 8); });
    Ub().Run([&] { ReduceSum(Other(), X(), work(8), 2048); });
    Ub(NEW).Run([&] { ReduceMax(Other(), X(), work(8), 2048, true); });
    ExpectOnly(Breaks(INDEX_FITS_A_HALF), NEW,
               [](bool bug) { ReduceMax(At<half>(Y), At<half>(0), At<half>(Z), 128, bug ? 513 : 512, 0, true); });
    ExpectOnly(Says("can only add"), OLD, [](bool bug) {
        bug ? ReducePairElem<ReduceType::MAX>(Other(), X(), 64, 1, 1, 1, 8)
            : ReducePairElem<ReduceType::SUM>(Other(), X(), 64, 1, 1, 1, 8);
    });
}

template <class T>
void ReadExtremeAfter(int repeatStride)
{
    WholeReduceMax(Other(), X(), 64, 2, 1, 1, repeatStride);
    T value;
    T index;
    GetReduceRepeatMaxMinSpr(value, index);
}

TEST(VectorRules, Results)
{
    ExpectOnly(Says("no call has left"), OLD, [](bool bug) {
        if (!bug) {
            ReduceSum(Other(), X(), At<float>(Z), 64);
        }
        GetReduceRepeatSumSpr<float>();
    });
    ExpectOnly(Breaks(EXTREME_OF_PACKED_REPEATS), OLD, [](bool bug) { ReadExtremeAfter<float>(bug ? 9 : 8); });
    ExpectOnly(Breaks(EXTREME_HAS_ITS_TYPE), OLD,
               [](bool bug) { bug ? ReadExtremeAfter<half>(8) : ReadExtremeAfter<float>(8); });
    ExpectOnly(Breaks(MERGE_WAS_SUSPENDED), OLD, [](bool bug) {
        Merge(Y, 8, 15, 1, !bug);
        uint16_t taken[4];
        GetMrgSortResult(taken[0], taken[1], taken[2], taken[3]);
    });
}

TEST(VectorRules, Sorting)
{
    ExpectOnly(Breaks(MERGES_ELSEWHERE), OLD, [](bool bug) { Merge(bug ? 224 : 256, 8, 15); });
    ExpectOnly(Breaks(VALID_BITS_LEAD), OLD, [](bool bug) { Merge(Y, 8, bug ? 5 : 3); });
    ExpectOnly(Breaks(LIST_FITS), OLD, [](bool bug) { Merge(Ub::BYTES, bug ? 4096 : 4095, 3); });
    ExpectOnly(Breaks(MERGE_REPEATS_REGULARLY), OLD, [](bool bug) { Merge(Y, bug ? 4 : 8, 15, 2); });
}

/// What a kernel and the copy of its result report, if it keeps that result at `address` during `call`.
std::string KeepDuring(const char* chip, uint32_t address, const Kernel& call)
{
    Gm<float> result(8);
    std::string report = Ub(chip).Try([&] {
        const LocalTensor<float> kept(TPosition::VECCALC, address, 8);
        Duplicate(kept, 3, 8);
        call();
        PipeBarrier<PIPE_ALL>();
        DataCopy(result.Tensor(), kept, 8);
    });
    float copy[8];
    CurrentDevice().HostCopy(copy, result.Address(), sizeof copy, nullptr);
    return report + TakeReport();
}

TEST(ReservedUb, IsOverwrittenOnDav2201)
{
    constexpr uint32_t RESERVED = 184 * KIB;
    const auto select = [](SELMODE mode) { return [=] { Select(X(), At<uint8_t>(Z), X(), Other(), mode, 64); }; };
    const Kernel withScalar = [] { Select(X(), At<uint8_t>(Z), X(), 0.0F, SELMODE::VSEL_TENSOR_SCALAR_MODE, 64); };
    const Kernel dequantise = [] {
        SetDeqScale(half(1));
        AddDeqRelu(At<half>(0), At<int32_t>(Y), At<int32_t>(Z), 512);
    };
    EXPECT_THAT(KeepDuring(OLD, RESERVED + 96, withScalar), Says("error: Select", "[uninitialized]"));
    EXPECT_EQ(KeepDuring(OLD, RESERVED + 128, withScalar), "");
    EXPECT_EQ(KeepDuring(NEW, RESERVED, withScalar), "");
    EXPECT_THAT(KeepDuring(OLD, RESERVED, select(SELMODE::VSEL_TENSOR_TENSOR_MODE)), Says("error: Select"));
    EXPECT_EQ(KeepDuring(OLD, RESERVED, select(SELMODE::VSEL_CMPMASK_SPR)), "");
    EXPECT_THAT(KeepDuring(OLD, RESERVED + 2016, dequantise), Says("error: AddDeqRelu"));
    EXPECT_EQ(KeepDuring(OLD, RESERVED + 2048, dequantise), "");
}

TEST(AddDeqRelu, WorksInItsSourcesOnDav2201)
{
    constexpr uint32_t KEPT = Ub::BYTES;
    const Kernel call = [] {
        const LocalTensor<int32_t> source(TPosition::VECCALC, KEPT, 8);
        SetDeqScale(half(1));
        AddDeqRelu(At<half>(0), source, source, 8);
    };
    EXPECT_THAT(KeepDuring(OLD, KEPT, call), Says("error: AddDeqRelu", "[uninitialized]"));
    EXPECT_EQ(KeepDuring(NEW, KEPT, call), "");
}

TEST(ReservedUb, HoldsTheMaskOnDav3510)
{
    EXPECT_THAT(KeepDuring(NEW, 248 * KIB, [] { Abs(X(), X(), ALL, 1, {}); }), Says("error: Abs", "[uninitialized]"));
    EXPECT_EQ(KeepDuring(NEW, 248 * KIB - 32, [] { Abs(X(), X(), ALL, 1, {}); }), "");
}

}  // namespace
}  // namespace cubelab::test
