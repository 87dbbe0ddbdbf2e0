// N-d copies, loop mode, slices, and the rarer forms of ND to NZ.
#include <numeric>

#include "tests/sdk/on_chip.h"

namespace cubelab::test {
namespace {

using namespace AscendC;

constexpr uint8_t UNTOUCHED = 0x5a;

/// What `copy(tensor)` leaves in a buffer of `count` elements. It must report nothing.
template <class T, class Copy>
std::vector<T> Written(TPosition position, size_t count, const Copy& copy)
{
    std::vector<T> got;
    EXPECT_EQ(Launch(position == TPosition::VECIN ? VECTOR : CUBE, 1,
                     [&] {
                         const auto tensor = Place(position, std::vector<T>(count, UNTOUCHED));
                         copy(tensor);
                         got = Peek(tensor);
                     }),
              "");
    return got;
}

/// Sources overlap, repeat and run in any order. The destination's dimensions are shuffled, and may have gaps.
template <uint8_t DIMENSIONS>
NdDmaLoopInfo<DIMENSIONS> RandomLoops(std::mt19937& random, int commonPadding, size_t& elements)
{
    NdDmaLoopInfo<DIMENSIONS> loops;
    std::array<int, DIMENSIONS> order;
    std::iota(order.begin(), order.end(), 0);
    std::shuffle(order.begin(), order.end(), random);
    elements = 1;
    for (const int at : order) {
        loops.loopSize[at] = Between(random, 1, DIMENSIONS > 3 ? 3 : 9);
        loops.loopSrcStride[at] = random() % 2 == 0 ? elements % 100 : Between(random, 0, 20);
        loops.loopLpSize[at] = Between(random, 0, 2) / (DIMENSIONS > 3 ? 2 : 1);
        loops.loopRpSize[at] = Between(random, 0, 2) / (DIMENSIONS > 3 ? 2 : 1);
        loops.loopDstStride[at] = elements + random() % 3 / 2;
        const int left = commonPadding >= 0 ? commonPadding : loops.loopLpSize[at];
        elements = loops.loopDstStride[at] * (left + loops.loopSize[at] + loops.loopRpSize[at]);
    }
    return loops;
}

template <class T, uint8_t DIMENSIONS, const NdDmaConfig& CONFIG>
void CheckNested()
{
    constexpr int COMMON = CONFIG.loopLpSize == NdDmaConfig::unsetPad ? -1 : CONFIG.loopLpSize;
    std::mt19937 random(DIMENSIONS);
    const Gm<T> in(Distinct<T>(3000));
    for (int round = 0; round < 25; ++round) {
        size_t elements = 0;
        const NdDmaParams<T, DIMENSIONS> params = {RandomLoops<DIMENSIONS>(random, COMMON, elements),
                                                   sizeof(T) == 8 ? 0 : 7};
        const auto& loops = params.loopInfo;
        std::vector<T> want(elements + 1, UNTOUCHED);
        const std::function<void(int, int, int, bool)> visit = [&](int at, int to, int from, bool isPadding) {
            if (at == DIMENSIONS) {
                want[to] = isPadding && !CONFIG.isNearestValueMode ? params.constantValue : in[from];
                return;
            }
            const int left = COMMON >= 0 ? COMMON : loops.loopLpSize[at];
            const int size = loops.loopSize[at];
            for (int index = -left; index < size + loops.loopRpSize[at]; ++index) {
                const int inside = std::clamp(index, 0, size - 1);
                visit(at + 1, to + (left + index) * loops.loopDstStride[at], from + inside * loops.loopSrcStride[at],
                      isPadding || inside != index);
            }
        };
        visit(0, 1, 0, false);
        ASSERT_EQ(Written<T>(TPosition::VECIN, want.size(),
                             [&](const LocalTensor<T>& ub) {
                                 NdDmaDci();
                                 DataCopy<T, DIMENSIONS, CONFIG>(ub[1], in.Tensor(), params);
                             }),
                  want)
            << "round " << round;
    }
}

constexpr NdDmaConfig NEAREST = {true};
constexpr MultiCopyConfig ONE_BEFORE = {false, 1};

TEST(NdCopy, PadsTransposesAndBroadcasts)
{
    UseChip("950PR");
    CheckNested<uint8_t, 1, NEAREST>();
    CheckNested<uint16_t, 2, ONE_BEFORE>();
    CheckNested<uint64_t, 3, kDefaultNdDmaConfig>();
    CheckNested<uint32_t, 5, kDefaultNdDmaConfig>();
    CheckNested<uint8_t, 4, NEAREST>();
}

TEST(NdCopy, FaultsAreNamed)
{
    const Gm<float> in(64);
    const auto run = [&](uint32_t rows, uint32_t toPitch) {
        return OnVector([&] {
            const LocalTensor<float> ub(TPosition::VECIN, 0, 128);
            DataCopy(ub, in.Tensor(), MultiCopyParams<float, 2>{{{1, 8}, {1, toPitch}, {8, rows}}, 0});
        });
    };
    UseChip("950PR");
    EXPECT_EQ(run(8, 8), "");
    EXPECT_EQ(run(0, 8), "");
    EXPECT_THAT(run(8, 7), Says("warning", "loopDstStride"));
    EXPECT_THAT(run(12, 8), Says("error", "DataCopy", "[bounds]"));
    UseChip("910B3");
    EXPECT_THAT(run(8, 8), Says("N-d copies", "dav-3510 has it"));
}

TEST(LoopMode, RepeatsCopiesInUntilItIsReset)
{
    UseChip("950PR");
    const Gm<uint8_t> in(Distinct<uint8_t>(1000));
    for (const bool isCompact : {false, true}) {
        std::vector<uint8_t> want(1024, UNTOUCHED);
        for (int step = 0; step < 6; ++step) {
            uint8_t* to = &want[step % 2 * 128 + step / 2 * 288];
            std::fill_n(to, isCompact ? 96 : 128, 9);
            for (int run = 0; run < 2; ++run) {
                std::copy_n(&in[step % 2 * 90 + step / 2 * 201 + run * 43], 40, to + run * (isCompact ? 40 : 64));
            }
        }
        std::copy_n(&in[0], 32, &want[896]);
        EXPECT_EQ(Written<uint8_t>(TPosition::VECIN, want.size(),
                                   [&](const LocalTensor<uint8_t>& ub) {
                                       SetPadValue<uint8_t>(9);
                                       SetLoopModePara({2, 3, 90, 128, 201, 288}, DataCopyMVType::OUT_TO_UB);
                                       const DataCopyExtParams runs(2, 40, 3, 0, 0);
                                       isCompact ? DataCopyPad<uint8_t, PaddingMode::Compact>(ub, in.Tensor(), runs, {})
                                                 : DataCopyPad(ub, in.Tensor(), runs, {});
                                       ResetLoopModePara(DataCopyMVType::OUT_TO_UB);
                                       DataCopy(ub[896], in.Tensor(), 32);
                                   }),
                  want);
    }
}

TEST(LoopMode, EachPathHasItsOwn)
{
    UseChip("950PR");
    const Gm<uint8_t> in(Distinct<uint8_t>(256));
    const Gm<uint8_t> out(std::vector<uint8_t>(400, UNTOUCHED));
    const auto run = [&](uint64_t ubStride) {
        return OnVector([&] {
            const LocalTensor<uint8_t> ub(TPosition::VECIN, 0, 256);
            SetLoopModePara({2, 2, ubStride, 50, 128, 200}, DataCopyMVType::UB_TO_OUT);
            DataCopy(ub, in.Tensor(), 256);
            PipeBarrier<PIPE_ALL>();
            DataCopy(out.Tensor(), ub, 32);
            ResetLoopModePara(DataCopyMVType::UB_TO_OUT);
        });
    };
    ASSERT_EQ(run(64), "");
    std::vector<uint8_t> want(400, UNTOUCHED);
    for (int step = 0; step < 4; ++step) {
        std::copy_n(&in[step * 64], 32, &want[step % 2 * 50 + step / 2 * 200]);
    }
    EXPECT_EQ(out.Values(), want);
    EXPECT_THAT(run(40), Says("SetLoopModePara", "loop1SrcStride = 40"));
}

TEST(SliceCopy, TakesAMissingShapeFromTheTensors)
{
    const Gm<uint32_t> in(Distinct<uint32_t>(48));
    const auto run = [&](bool hasShapes) {
        return OnVector([&] {
            GlobalTensor<uint32_t> from = in.Tensor();
            LocalTensor<uint32_t> to(TPosition::VECCALC, 0, 16);
            const uint32_t whole[] = {16, 3};
            const uint32_t part[] = {8, 2};
            if (hasShapes) {
                from.SetShapeInfo({2, whole});
                to.SetShapeInfo({2, part});
            }
            const SliceInfo picked[] = {{8, 15, 0, 1}, {1, 2, 0, 1}};
            const SliceInfo packed[] = {{0, 7, 0, 1}, {0, 1, 0, 1}};
            DataCopy(to, from, packed, picked, 2);
            PipeBarrier<PIPE_ALL>();
            EXPECT_EQ(to.GetValue(0), in[24]);
            EXPECT_EQ(to.GetValue(15), in[47]);
        });
    };
    EXPECT_EQ(run(true), "");
    EXPECT_THAT(run(false), Says("does not know the shape"));
}

TEST(SliceCopy, PicksPiecesAndPutsThemBack)
{
    // Two pieces of 16 floats from rows 1 and 3 of both planes of 2 x 4 x 45.
    const SliceInfo sparse[] = {{3, 41, 7, 2, 45}, {1, 3, 1, 1, 4}, {0, 1, 0, 1, 2}};
    const SliceInfo packed[] = {{0, 31, 0, 2, 32}, {0, 1, 0, 1, 2}, {0, 1, 0, 1, 2}};
    const Gm<uint32_t> in(Distinct<uint32_t>(360));
    std::vector<uint32_t> picked;
    std::vector<uint32_t> back(360, UNTOUCHED);
    for (int at = 0; at < 360; ++at) {
        const int column = at % 45 - 3;
        if (at / 45 % 2 == 1 && column >= 0 && column < 39 && column % 23 < 16) {
            picked.push_back(back[at] = in[at]);
        }
    }
    for (const char* chip : {"910B3", "950PR"}) {
        UseChip(chip);
        const Gm<uint32_t> out(std::vector<uint32_t>(360, UNTOUCHED));
        EXPECT_EQ(Written<uint32_t>(TPosition::VECIN, 128,
                                    [&](const LocalTensor<uint32_t>& ub) {
                                        DataCopy(ub, in.Tensor(), packed, sparse, 3);
                                        PipeBarrier<PIPE_ALL>();
                                        DataCopy(out.Tensor(), ub, sparse, packed, 3);
                                    }),
                  picked);
        EXPECT_EQ(out.Values(), back);
        const auto firstRow = Written<uint32_t>(TPosition::VECIN, 32, [&](const LocalTensor<uint32_t>& ub) {
            DataCopy(ub, in.Tensor()[45], packed, sparse);
        });
        EXPECT_EQ(firstRow, std::vector(picked.begin(), picked.begin() + 32));
    }
}

template <class T>
void CheckSmallC0(bool columnMajor)
{
    const Gm<T> in(Distinct<T>(400));
    for (int columns = 1; columns <= 4; ++columns) {
        constexpr int ROWS = 11, PITCH = 13, TO_MATRIX = 96;
        std::vector<T> want(2 * TO_MATRIX, UNTOUCHED);
        for (int matrix = 0; matrix < 2; ++matrix) {
            for (int at = 0; at < RoundUp(4 * ROWS, 32 / sizeof(T)); ++at) {
                const int row = at / 4, column = at % 4;
                const int from = matrix * 150 + (columnMajor ? column * PITCH + row : row * PITCH + column);
                want[matrix * TO_MATRIX + at] = row < ROWS && column < columns ? in[from] : 0;
            }
        }
        EXPECT_EQ(Written<T>(TPosition::A1, want.size(),
                             [&](const LocalTensor<T>& l1) {
                                 columnMajor
                                     ? DataCopy<T, true>(l1, in.Tensor(),
                                                         Dn2NzParams(2, ROWS, columns, 150, PITCH, 0, 0, TO_MATRIX))
                                     : DataCopy<T, true>(l1, in.Tensor(),
                                                         {2, ROWS, columns, 150, PITCH, 0, 0, TO_MATRIX});
                             }),
                  want)
            << columns;
    }
}

TEST(ToNz, SmallC0PacksRowsOfFour)
{
    UseChip("950PR");
    for (const bool columnMajor : {false, true}) {
        CheckSmallC0<uint8_t>(columnMajor);
        CheckSmallC0<uint32_t>(columnMajor);
    }
}

TEST(ToNz, FloatFractalsInUbAreSixteenWideOnlyOnDav2201)
{
    constexpr int ROWS = 3, COLUMNS = 37;
    std::mt19937 random(1);
    const Gm<float> in(RandomValues<float>(random, ROWS * COLUMNS, 99));
    for (const auto [chip, c0] : {std::pair{"910B3", 16}, {"950PR", 8}}) {
        UseChip(chip);
        std::vector<float> want(ROWS * 48, UNTOUCHED);
        for (int at = 0; at < ROWS * 40; ++at) {
            const int row = at / 40, column = at % 40;
            want[(column / c0 * ROWS + row) * c0 + column % c0] = column < COLUMNS ? in[row * COLUMNS + column] : 0;
        }
        const Nd2NzParams params(1, ROWS, COLUMNS, 0, COLUMNS, ROWS * c0 / 8, c0 / 8, 0);
        EXPECT_EQ(
            Written<float>(TPosition::VECIN, want.size(), [&](const auto& ub) { DataCopy(ub, in.Tensor(), params); }),
            want);
    }
}

TEST(DataCopyPad, ConvertsRunsOfUbToNzInL1)
{
    UseChip("950PR");
    const std::vector<uint16_t> rows = Distinct<uint16_t>(3 * 48);
    std::vector<uint16_t> want(8 * 16, UNTOUCHED);
    for (int at = 0; at < 3 * 32; ++at) {
        const int row = at / 32, column = at % 32;
        want[(column / 16 * 4 + row) * 16 + column % 16] = column < 21 ? rows[row * 48 + column] : 0;
    }
    std::vector<uint16_t> got;
    const auto run = [&](int pitch) {
        return Launch({1, 1}, 1, [&] {
            if (Core::Current()->Id().kind == CoreKind::Vector) {
                const auto l1 = Place(TPosition::TSCM, std::vector<uint16_t>(want.size(), UNTOUCHED));
                DataCopyPad(l1, Place(TPosition::VECOUT, rows), {3, 42, 1, 6, 0}, {1, 3, 21, 0, pitch, 4, 1, 0});
                got = Peek(l1);
            }
        });
    };
    ASSERT_EQ(run(24), "");
    EXPECT_EQ(got, want);
    EXPECT_THAT(run(21), Says("DataCopyPad", "rows that are not the runs"));
}

TEST(DataCopy, EnhancedParametersAreIgnoredButCannotReachL0C)
{
    UseChip("910B3");
    const Gm<int32_t> in(Distinct<int32_t>(16));
    const DataCopyEnhancedParams enhanced(BlockMode::BLOCK_MODE_MATRIX, DeqScale::DEQ, 0, 0, true, pad_t::PAD_NONE, 0);
    EXPECT_EQ(Written<int32_t>(TPosition::VECIN, 16,
                               [&](const auto& ub) { DataCopy(ub, in.Tensor(), {1, 2, 0, 0}, enhanced); }),
              in.Values());
    EXPECT_THAT(Launch(MIXED, 1,
                       [&] {
                           DataCopy(LocalTensor<half>(TPosition::VECIN, 0, 256),
                                    LocalTensor<float>(TPosition::CO1, 0, 256), {1, 1, 0, 0}, enhanced);
                       }),
                Says("DataCopyEnhancedParams", "Fixpipe"));
}

TEST(DataCopyPad, FillsTheLastBlockWithItsValueOnlyOnDav3510)
{
    const Gm<uint32_t> in(std::vector<uint32_t>{1, 2, 3, 4, 5, 6});
    for (const auto [chip, filler] : {std::pair{"910B3", 1U}, {"950PR", 9U}}) {
        UseChip(chip);
        const auto copy = [&](const auto& ub) { DataCopyPad(ub, in.Tensor(), {1, 24, 0, 0, 0}, {true, 0, 0, 9}); };
        EXPECT_THAT(Written<uint32_t>(TPosition::VECIN, 8, copy),
                    testing::ElementsAre(1, 2, 3, 4, 5, 6, filler, filler));
    }
}

TEST(DataCopyPad, NarrowFloatsArePaddedWithACode)
{
    UseChip("950PR");
    const Gm<uint8_t> in(Distinct<uint8_t>(30));
    DataCopyPadExtParams<fp8_e8m0_t> pad = {true, 0, 2, 0};
    pad.paddingValue = 127;
    std::vector<uint8_t> want = in.Values();
    want.resize(32, 127);
    EXPECT_EQ(Written<uint8_t>(TPosition::VECIN, 32,
                               [&](const LocalTensor<uint8_t>& ub) {
                                   DataCopyPadGm2UBImpl(reinterpret_cast<fp8_e8m0_t*>(ub.GetPhyAddr()),
                                                        reinterpret_cast<fp8_e8m0_t*>(in.Address()), {1, 30, 0, 0, 0},
                                                        pad);
                               }),
              want);
    static_assert(std::is_same_v<decltype(DataCopyPadExtParams{false, 0, 0, 1.0F}), DataCopyPadExtParams<float>>);
}

}  // namespace
}  // namespace cubelab::test
