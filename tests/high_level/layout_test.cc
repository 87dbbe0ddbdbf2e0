// Broadcast, Pad, Transpose, TransData and Fill, with the tilings and the smallest buffers that the host gives.
#include "sdk/host/tiling/layout.h"

#include "tests/high_level/operands.h"

namespace cubelab::test {
namespace {

using namespace AscendC;
using namespace operands;
using testing::ElementsAre;

const platform_ascendc::PlatformAscendC& Platform() { return *platform_ascendc::PlatformAscendCManager::GetInstance(); }

template <class T>
void CheckBroadcast(const char* chip, std::array<uint32_t, 2> from, std::array<uint32_t, 2> to)
{
    Ub ub(chip);
    ub.Put(SOURCE, Iota<T>(100));
    uint32_t most = 0;
    uint32_t least = 0;
    GetBroadCastMaxMinTmpSize(Platform(), TensorShape({from[0], from[1]}), TensorShape({to[0], to[1]}), sizeof(T),
                              false, most, least);
    const auto run = [&](uint32_t bytes) {
        return ub.Try([&] {
            from[1] == 1 ? Broadcast<T, 2, 1>(At<T>(0), At<T>(SOURCE), to.data(), from.data(), Spare(bytes))
                         : BroadCast<T, 2, 0>(At<T>(0), At<T>(SOURCE), to.data(), from.data(), Spare(bytes));
        });
    };
    Watcher watcher;
    EXPECT_EQ(run(least), "");
    EXPECT_EQ(ub.Get<T>(0, to[0] * to[1]),
              Tabulate<T>(to[0] * to[1], [&](int i) { return from[1] == 1 ? i / to[1] : i % to[1]; }));
    EXPECT_EQ(watcher.written.contains(SPARE), !HasRegisters(chip));
    if (!HasRegisters(chip)) {
        EXPECT_THAT(run(least - 32), Says("at least " + std::to_string(least) + " bytes"));
    }
}

TEST(Broadcast, RepeatsRowsAndColumnsInTheSmallestBuffer)
{
    for (const char* chip : CHIPS) {
        CheckBroadcast<float>(chip, {19, 1}, {19, 72});
        CheckBroadcast<float>(chip, {19, 1}, {19, 13});
        CheckBroadcast<float>(chip, {1, 72}, {19, 72});
        CheckBroadcast<int8_t>(chip, {19, 1}, {19, 13});
        CheckBroadcast<int8_t>(chip, {1, 32}, {19, 32});
    }
}

TEST(Broadcast, HasRulesOnDav2201)
{
    const uint32_t whole[] = {3, 5};
    const uint32_t row[] = {1, 5};
    const uint32_t column[] = {3, 1};
    const auto [y, x] = std::array{At<float>(0), At<float>(SOURCE)};
    const auto ragged = [&] { Broadcast<float, 2, 0>(y, x, whole, row, Spare(32)); };
    EXPECT_THAT(Ub().Try(ragged), Says("multiple of 32 bytes"));
    EXPECT_EQ(Ub("950").Try(ragged), "");
    EXPECT_THAT(Ub().Try([&] { Broadcast<float, 2, 0>(y, x, whole, column, Spare(512)); }),
                Says("the axis that is named"));
    EXPECT_THAT(Ub().Try([&] { Broadcast<float, 2, 0>(y, x, column, row); }), Says("1 x 5 over 3 x 1"));
}

TEST(Broadcast, TakesAnyRankWithATiling)
{
    const auto run = [] {
        const uint32_t to[] = {2, 3, 1, 4, 2, 5};
        const uint32_t from[] = {1, 3, 1, 1, 1, 5};
        BroadcastTiling tiling;
        GetBroadcastTilingInfo<int64_t>(6, to, from, false, tiling);
        Broadcast(At<int64_t>(0), At<int64_t>(SOURCE), to, from, &tiling);
    };
    EXPECT_THAT(Ub().Try(run), Says("dav-3510 has it"));
    Ub ub("950");
    ub.Put(SOURCE, Iota<int64_t>(15));
    ub.Run(run);
    EXPECT_EQ(ub.Get<int64_t>(0, 240), Tabulate<int64_t>(240, [](int i) { return i / 40 % 3 * 5 + i % 5; }));
}

TEST(Pad, FillsMarginsAndUnPadTakesThemAway)
{
    PadTiling ragged;
    PadTiling aligned;
    UnPadTiling back;
    PadTilingFunc(TensorShape({8, 21}), TensorShape({8, 21}), 1024, 4, ragged);
    PadTilingFunc(TensorShape({7, 24}), TensorShape({7, 19}), 0, 4, aligned);
    UnPadTilingFunc(TensorShape({7, 24}), 0, 4, back);
    for (const char* chip : CHIPS) {
        Ub ub(chip);
        ub.Put(SOURCE, Iota<float>(168));
        const auto x = At<float>(SOURCE);
        ub.Run([&] {
            Pad(At<float>(0), x, {1, 2, -7}, Spare(1024), ragged);
            Pad(At<float>(1024), x, {0, 3, -7}, aligned);
            UnPad(x, x, {0, 5}, back);
        });
        EXPECT_EQ(ub.Get<float>(0, 192), Tabulate<float>(192, [](int i) {
                      return i % 24 < 1 || i % 24 > 21 ? -7 : i / 24 * 21 + i % 24 - 1;
                  }));
        EXPECT_EQ(ub.Get<float>(1024, 168),
                  Tabulate<float>(168, [](int i) { return i % 24 >= 19 && i % 24 < 22 ? -7 : i; }));
        EXPECT_EQ(ub.Get<float>(SOURCE, 133), Tabulate<float>(133, [](int i) { return i / 19 * 24 + i % 19; }));
        EXPECT_THAT(ub.Try([&] { Pad(At<float>(0), x, {1, 1, 0}, Spare(1024), ragged); }), Says("next multiple of 32"));
    }
    EXPECT_THAT(Ub().Try([&] { Pad(At<float>(0), At<float>(SOURCE), {1, 2, 0}, Spare(512), ragged); }),
                Says("at least 1024"));
}

/// Transposes the numbers from 0 on, so each result says where it came from.
template <class T>
std::vector<T> Transposed(const char* chip, int scene, const std::vector<int64_t>& shape)
{
    uint32_t most = 0;
    uint32_t least = 0;
    ConfusionTransposeTiling tiling;
    GetTransposeMaxMinTmpSize(TensorShape(shape), sizeof(T), scene, most, least);
    GetTransposeTilingInfo(TensorShape(shape), least, sizeof(T), scene, tiling);
    Ub ub(chip);
    ub.Put(SOURCE, Iota<T>(SOURCE / sizeof(T)));
    ub.Run([&] { Transpose(At<T>(0), At<T>(SOURCE), Spare(least), static_cast<TransposeType>(scene), tiling); });
    return ub.Get<T>(0, SOURCE / sizeof(T));
}

/// In a row-major array, from the pairs of an index and its axis's length.
int IndexIn(std::initializer_list<std::pair<int, int>> axes)
{
    int index = 0;
    for (const auto& [position, length] : axes) {
        index = index * length + position;
    }
    return index;
}

TEST(Transpose, SplitsAndJoinsHeads)
{
    // Two batches of two heads, each 32 x 20. Padded, a head has 32 columns and both together have 48.
    for (const char* chip : CHIPS) {
        for (int scene = 1; scene <= 6; ++scene) {
            const auto result = Transposed<uint16_t>(chip, scene, {2, 2, 32, 20});
            for (int i = 0; i < 2 * 2 * 32 * 20; ++i) {
                const auto [b, n, s, d] = std::array{i / 1280, i / 640 % 2, i / 20 % 32, i % 20};
                const int h = n * 20 + d;
                const int nzApart = IndexIn({{b, 2}, {n, 2}, {d / 16, 2}, {s, 32}, {d % 16, 16}});
                const int nzJoined = IndexIn({{b, 2}, {h / 16, 3}, {s, 32}, {h % 16, 16}});
                const int to[] = {IndexIn({{b, 2}, {s, 32}, {n, 2}, {d, 32}}),
                                  IndexIn({{b, 2}, {s, 32}, {d / 16, 2}, {n, 2}, {d % 16, 16}}),
                                  nzApart,
                                  IndexIn({{b, 2}, {n, 2}, {s, 32}, {d, 32}}),
                                  IndexIn({{b, 2}, {s, 32}, {h, 48}}),
                                  nzJoined};
                ASSERT_EQ(result[to[scene - 1]], scene == 3 || scene == 4 ? nzJoined : nzApart) << "scene " << scene;
            }
        }
    }
}

TEST(Transpose, PermutesAxes)
{
    for (const char* chip : CHIPS) {
        const auto halves = Transposed<uint16_t>(chip, 7, {32, 48});
        const auto words = Transposed<int32_t>(chip, 7, {32, 48});
        for (int i = 0; i < 32 * 48; ++i) {
            ASSERT_THAT((std::array<int, 2>{halves[i], words[i]}), testing::Each(i % 32 * 48 + i / 32));
        }
    }
    for (const int scene : {13, 14, 15}) {
        const auto result = Transposed<uint16_t>("950", scene, {3, 5, 7});
        for (int i = 0; i < 105; ++i) {
            const auto [n, h, w] = std::array{std::pair{i / 35, 3}, std::pair{i / 7 % 5, 5}, std::pair{i % 7, 7}};
            const int to[] = {IndexIn({n, w, h}), IndexIn({h, n, w}), IndexIn({w, h, n})};
            ASSERT_EQ(result[to[scene - 13]], i) << "scene " << scene;
        }
    }
    const auto pairs = Transposed<uint8_t>("950", 16, {6, 32});
    for (int i = 0; i < 192; ++i) {
        ASSERT_EQ(pairs[IndexIn({{i % 32 / 16, 2}, {i / 64, 3}, {i % 16, 16}, {i / 32 % 2, 2}})], i);
    }
    const auto inPlace = [] {
        ConfusionTranspose(At<float>(0), At<float>(0), TransposeType::TRANSPOSE_ND2ND_021, {1, 2, 3});
    };
    EXPECT_THAT(Ub().Try(inPlace), Says("dav-3510 has it"));
    EXPECT_THAT(Ub("950").Try(inPlace), Says("overlaps its source"));
}

/// N = 2, C = 18, D = 2, H = 1 and W = 3. A plane is padded to 16 elements.
struct Ncdhw {
    static auto GetShape() { return MakeShape(2, 18, 2, 1, 3); }
};

template <DataFormat FORMAT>
void CheckTransData(const std::vector<int64_t>& shape, int (*indexOf)(int n, int c, int d, int w))
{
    static constexpr TransDataConfig THERE = {DataFormat::NCDHW, FORMAT};
    static constexpr TransDataConfig BACK = {FORMAT, DataFormat::NCDHW};
    const TensorShape plain({2, 18, 2, 1, 3});
    const TensorShape packed(shape);
    uint32_t there = 0;
    uint32_t back = 0;
    ASSERT_TRUE(GetTransDataMaxMinTmpSize(Platform(), plain, packed, ge::DT_INT16, THERE, there, there));
    ASSERT_TRUE(GetTransDataMaxMinTmpSize(Platform(), packed, plain, ge::DT_INT16, BACK, back, back));
    EXPECT_FALSE(GetTransDataMaxMinTmpSize(Platform(), plain, plain, ge::DT_INT16, THERE, there, there));
    for (const char* chip : CHIPS) {
        Ub ub(chip);
        ub.Put(SOURCE, Iota<int16_t>(1152));
        ub.Run([&] {
            const TransDataParams<Ncdhw, Ncdhw> params;
            TransData<THERE>(At<int16_t>(0), At<int16_t>(SOURCE), Sized<uint8_t>(Ub::BYTES, there), params);
            TransData<BACK>(At<int16_t>(SCALES), At<int16_t>(0), Sized<uint8_t>(Ub::BYTES, back), params);
        });
        std::vector<int16_t> expected(packed.GetShapeSize());
        const auto returned = ub.Get<int16_t>(SCALES, 1152);
        for (int i = 0; i < 1152; i += i % 16 == 2 ? 14 : 1) {
            expected[indexOf(i / 576, i / 32 % 18, i / 16 % 2, i % 16)] = static_cast<int16_t>(i);
            ASSERT_EQ(returned[i], i);
        }
        EXPECT_EQ(ub.Get<int16_t>(0, expected.size()), expected);
    }
}

TEST(TransData, GoesToEachFormatAndBack)
{
    CheckTransData<DataFormat::NDC1HWC0>({2, 2, 2, 1, 3, 16}, [](int n, int c, int d, int w) {
        return IndexIn({{n, 2}, {d, 2}, {c / 16, 2}, {w, 3}, {c % 16, 16}});
    });
    CheckTransData<DataFormat::FRACTAL_Z_3D>({2, 2, 1, 3, 1, 16, 16}, [](int n, int c, int d, int w) {
        return IndexIn({{d, 2}, {c / 16, 2}, {w, 3}, {n, 16}, {c % 16, 16}});
    });
}

TEST(Fill, NeedsAFlagOnlyBetweenDifferentValues)
{
    for (const char* chip : CHIPS) {
        UseChip(chip);
        const Gm<int32_t> out(40001);
        const auto run = [&](int32_t second) {
            return OnVector([&] {
                TPipe pipe;
                Fill(out.Tensor(), 40000, 7);
                InitGlobalMemory(out.Tensor()[40000], 1, second);
            });
        };
        EXPECT_EQ(run(7), "");
        EXPECT_EQ(std::count(&out[0], &out[0] + 40001, 7), 40001);
        EXPECT_THAT(run(8), Says("[race]", "InitGlobalMemory"));
        EXPECT_EQ(OnVector([&] {
                      TPipe pipe;
                      TBuf<> nearlyAll;
                      pipe.InitBuffer(nearlyAll, (HasRegisters(chip) ? 247 : 191) * KIB);
                      InitOutput(out.Tensor(), 1000);
                  }),
                  "");
        EXPECT_EQ(std::count(&out[0], &out[0] + 40001, 0), 1000);
    }
}

TEST(LayoutTiling, BothFormsHoldTheVendorsNumbers)
{
    optiling::ConfusionTransposeTiling swapped;
    GetTransposeTilingInfo(TensorShape({1, 2, 80, 20}), 1024, 2, 1, swapped);
    std::array<uint32_t, 18> words = {};
    swapped.SaveToBuffer(words.data(), sizeof words);
    EXPECT_THAT(words, ElementsAre(16, 1, 2, 32, 80, 2, 512, 32, 1280, 2, 256, 2560, 5120, 64, 32, 4096, 0, 0));
    optiling::PadTiling pad;
    PadTilingFunc(TensorShape({300, 37}), TensorShape({300, 37}), 2048, 2, pad);
    EXPECT_THAT((std::array{pad.get_tailBlockOffset(), pad.get_tmpBuffer2Offset(), pad.get_widthFractalTailAlingned(),
                            pad.get_brcbFractal(), pad.get_brcbFractalTailRepeatTimesTail()}),
                ElementsAre(9456, 512, 16, 346, 3));
}

}  // namespace
}  // namespace cubelab::test
