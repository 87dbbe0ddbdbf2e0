// Sort32, MrgSort, and the high-level sorts, against a sort by value and place.
#include <cmath>

#include "sdk/host/tiling/sort.h"
#include "tests/vector/ub_test.h"
#include "tests/vector/watcher.h"

namespace cubelab::test {
namespace {

using namespace AscendC;
using platform_ascendc::PlatformAscendC;
using testing::ElementsAre;

constexpr uint32_t VALUES = 8192;
constexpr uint32_t INDICES = 12288;
constexpr uint32_t OUT_INDICES = 16384;
constexpr uint32_t WORK = 20480;
constexpr const char* CHIPS[] = {"910B3", "950"};

LocalTensor<uint8_t> Work(uint32_t bytes) { return {TPosition::VECCALC, WORK, bytes}; }

/// The places of `count` values from `first` on, in sorted order.
template <class T>
std::vector<uint32_t> Ranked(const std::vector<T>& values, int first, int count, bool ascends = false)
{
    auto places = Iota<uint32_t>(count);
    std::ranges::sort(places, {}, [&](uint32_t place) {
        return std::pair(static_cast<float>(values[first + place]) * (ascends ? 1.F : -1.F), place);
    });
    return places;
}

template <class T>
std::vector<T> Picked(const std::vector<T>& values, const std::vector<uint32_t>& places, int first = 0)
{
    return Tabulate<T>(static_cast<int>(places.size()), [&](int i) { return values[first + places[i]]; });
}

std::vector<uint32_t> TagsOf(const Ub& ub, uint32_t address, int pairs)
{
    return Tabulate<uint32_t>(pairs, [&](int i) { return ub.Get<uint32_t>(address + 8 * i + 4, 1)[0]; });
}

template <class T>
void CheckWholeSort(const char* chip, int groups)
{
    std::mt19937 random(groups);
    const int count = 32 * groups;
    const auto values = RandomValues<T>(random, count, 20);
    Ub ub(chip);
    ub.Put(VALUES, values);
    ub.Put(INDICES, Iota<uint32_t>(count));
    ub.Run([&] {
        LocalTensor<T> scores;
        Concat(scores, At<T>(VALUES), {}, 2 * groups);
        Sort<T, true>(At<T>(0), scores, At<uint32_t>(INDICES), Work(8 * count).template ReinterpretCast<T>(), groups);
        Extract(At<T>(VALUES), At<uint32_t>(OUT_INDICES), At<T>(0), groups);
    });
    const auto order = Ranked(values, 0, count);
    EXPECT_EQ(ub.Get<uint32_t>(OUT_INDICES, count), order) << chip << ' ' << groups;
    EXPECT_EQ(ub.Get<T>(VALUES, count), Picked(values, order));
    EXPECT_EQ(TagsOf(ub, WORK, count), order);
}

TEST(Sorting, AWholeSortIsStableForAnyNumberOfGroups)
{
    for (const int groups : {1, 2, 3, 4, 5, 6, 16, 17, 21, 31}) {
        CheckWholeSort<float>(CHIPS[groups % 2], groups);
        CheckWholeSort<half>(CHIPS[1 - groups % 2], groups);
    }
    static_assert(GetSortLen<half>(3) == 12 && GetSortOffset<float>(3) == 6);
}

TEST(Sorting, ZerosTieAndANanLiesBeyondTheInfinityOfItsSign)
{
    std::vector<float> values(64, -5);
    std::ranges::copy(std::array{-NAN, -INFINITY, -0.F, 0.F, INFINITY, NAN, -0.F}, values.begin() + 32);
    Ub ub;
    ub.Put(VALUES, values);
    ub.Put(INDICES, Iota<uint32_t>(64));
    ub.Run([] { Sort32(At<float>(0), At<float>(VALUES), At<uint32_t>(INDICES), 2); });
    EXPECT_EQ(TagsOf(ub, 0, 32), Iota<uint32_t>(32));
    EXPECT_THAT(TagsOf(ub, 256, 6), ElementsAre(37, 36, 34, 35, 38, 39));
    EXPECT_THAT(TagsOf(ub, 256 + 30 * 8, 2), ElementsAre(33, 32));
}

/// Lists of pairs at VALUES, whose tags are their places.
void PutPairs(Ub& ub, const std::vector<float>& scores)
{
    for (uint32_t place = 0; place < scores.size(); ++place) {
        ub.Put<float>(VALUES + 8 * place, {scores[place]});
        ub.Put<uint32_t>(VALUES + 8 * place + 4, {place});
    }
}

LocalTensor<float> ListAt(uint32_t pair) { return At<float>(VALUES + 8 * pair); }

TEST(Merging, StopsWhenAListRunsOutAndSaysHowFarItCame)
{
    for (const char* chip : CHIPS) {
        Ub ub(chip);
        PutPairs(ub, {9, 7, 2, /**/ 8, 7, /**/ 7, 6, 1});
        const uint16_t lengths[] = {3, 2, 3, 77};
        uint32_t taken[4] = {};
        std::array<uint16_t, 4> again = {};
        const Watcher watcher;
        ub.Run([&] {
            MrgSort<float, true>(At<float>(0), {ListAt(0), ListAt(3), ListAt(5), {}}, lengths, taken, 0b111, 1);
            GetMrgSortResult(again[0], again[1], again[2], again[3]);
        });
        EXPECT_THAT(TagsOf(ub, 0, 4), ElementsAre(0, 3, 1, 4));
        EXPECT_THAT(taken, ElementsAre(2, 2, 0, 0));
        EXPECT_THAT(again, ElementsAre(2, 2, 0, 0));
        EXPECT_EQ(watcher.written, Range(0, 32));
    }
}

TEST(Merging, RepeatsAndDoesNotMendListsThatAreNotSorted)
{
    Ub ub;
    PutPairs(ub, {4, 1, 3, 2, 8, 0, 3, 3, /**/ 1, 9, 5, 4, 3, 2, 0, 0});
    const uint16_t lengths[] = {2, 2, 2, 2};
    const MrgSortSrcList lists(ListAt(0), ListAt(2), ListAt(4), ListAt(6));
    ub.Run([&] { MrgSort(At<float>(0), lists, {lengths, false, 15, 2}); });
    EXPECT_THAT(TagsOf(ub, 0, 16), ElementsAre(4, 0, 2, 6, 7, 3, 1, 5, /**/ 10, 11, 12, 13, 8, 9, 14, 15));
    EXPECT_THAT(ub.Try([&] { MrgSort(ListAt(4), lists, {lengths, false, 15, 1}); }), Says("error", "overlaps"));
    EXPECT_THAT(ub.Try([&] { MrgSort(At<float>(0), lists, {lengths, false, 3, 2}); }), Says("repeats only"));
    EXPECT_THAT(ub.Try([&] { MrgSort4(At<float>(0), lists, MrgSort4Info()); }), Says("MrgSort4", "older chips"));
}

TEST(Sorting, ScoresThatWereNotPaddedSpoilTheResultButSpareIndicesDoNot)
{
    const Gm<float> scores(Iota<float>(32));
    const Gm<uint32_t> indices(Iota<uint32_t>(32));
    const auto run = [&](bool pads) {
        UseChip("910B3");
        auto out = std::make_optional<Gm<uint32_t>>(1);
        const std::string report = OnVector([&] {
            DataCopy(At<float>(VALUES), scores.Tensor(), 24);
            DataCopy(At<uint32_t>(INDICES), indices.Tensor(), 24);
            Duplicate(At<float>(VALUES + 96), -INFINITY, pads ? 8 : 0);
            PipeBarrier<PIPE_ALL>();
            Sort32(At<float>(0), At<float>(VALUES), At<uint32_t>(INDICES), 1);
            Extract(At<float>(WORK), At<uint32_t>(OUT_INDICES), At<float>(0), 1);
            PipeBarrier<PIPE_ALL>();
            out->Tensor().SetValue(0, At<uint32_t>(OUT_INDICES).GetValue(23));
        });
        out.reset();  // an output is judged when it is freed
        return report + TakeReport();
    };
    EXPECT_EQ(run(true), "");
    EXPECT_THAT(run(false), Says("[uninitialized]", "never written"));
}

template <class T, const SortConfig& CONFIG>
void CheckConfiguredSort(int count)
{
    std::mt19937 random(count);
    const auto values = RandomValues<T>(random, count, 50);
    const auto order = Ranked(values, 0, count, !CONFIG.isDescend);
    Ub ub("950");
    const uint32_t bytes = CONFIG.type == SortType::MERGE_SORT ? 8 * count : 512 + 23 * RoundUp(count, 32);
    ub.Put(INDICES, Tabulate<uint32_t>(count, [](int i) { return 1000 + i; }));
    // An ascending merge leaves its source negated.
    const auto sort = [&](const std::function<void()>& kernel) {
        ub.Put(VALUES, values);
        ub.Run(kernel);
    };
    sort([&] { Sort<T, false, CONFIG>(At<T>(0), At<uint32_t>(OUT_INDICES), At<T>(VALUES), Work(bytes), count); });
    sort([&] {
        Sort<T, uint32_t, false, CONFIG>(At<T>(2048), At<uint32_t>(OUT_INDICES + 2048), At<T>(VALUES),
                                         At<uint32_t>(INDICES), Work(bytes), count);
    });
    sort([&] { Sort<T, false, CONFIG>(At<T>(4096), At<T>(VALUES), Work(bytes), count); });
    for (const int address : {0, 2048, 4096}) {
        EXPECT_EQ(ub.Get<T>(address, count), Picked(values, order));
    }
    EXPECT_EQ(ub.Get<uint32_t>(OUT_INDICES, count), order);
    EXPECT_EQ(ub.Get<uint32_t>(OUT_INDICES + 2048, count),
              Tabulate<uint32_t>(count, [&](int i) { return 1000 + order[i]; }));
    EXPECT_THAT(ub.Try([&] { Sort<T, false, CONFIG>(At<T>(0), At<T>(VALUES), Work(512), count); }),
                Says("needs a work buffer"));
}

constexpr SortConfig RADIX_DOWN = {SortType::RADIX_SORT, true};
constexpr SortConfig MERGE_UP = {SortType::MERGE_SORT, false};

TEST(Sorting, TheFormWithAConfigSortsEveryTypeEitherWay)
{
    CheckConfiguredSort<int8_t, DEFAULT_SORT_CONFIG>(201);
    CheckConfiguredSort<uint16_t, RADIX_DOWN>(32);
    CheckConfiguredSort<int64_t, RADIX_DOWN>(77);
    CheckConfiguredSort<bfloat16_t, DEFAULT_SORT_CONFIG>(130);
    CheckConfiguredSort<half, MERGE_UP>(160);
    Ub ub;
    EXPECT_THAT(ub.Try([] { Sort(At<float>(0), At<float>(VALUES), 8); }), Says("SortConfig", "dav-3510"));
}

constexpr TopKConfig MERGING = {};
constexpr TopKConfig SMALLEST_BY_RADIX = {TopKAlgo::RADIX_SELECT, TopKOrder::SMALLEST};

template <class T, TopKMode MODE, const TopKConfig& CONFIG = MERGING>
void CheckTopK(const char* chip, TopKInfo info, int k, bool isLargest)
{
    constexpr bool BY_RADIX = CONFIG.algo == TopKAlgo::RADIX_SELECT;
    std::mt19937 random(k);
    const auto values = RandomValues<T>(random, info.outter * info.inner, 30);
    Ub ub(chip);
    const PlatformAscendC platform(FindChip(chip));
    TopkTiling tiling;
    uint32_t bytes = 4096;
    if (!BY_RADIX) {
        ASSERT_TRUE(TopKTilingFunc(platform, info.inner, info.outter, k, sizeof(T), false, MODE, isLargest, tiling));
        bytes = tiling.tmpLocalSize * sizeof(T);
    }
    ub.Put(VALUES, values);
    const auto call = [&](uint32_t work) {
        TopK<T, false, false, false, MODE, CONFIG>(At<T>(0), At<int32_t>(OUT_INDICES), At<T>(VALUES), {}, {},
                                                   Work(work), k, tiling, info, isLargest);
    };
    ub.Run([&] { call(bytes); });
    const int64_t unit = MODE == TopKMode::TOPK_NORMAL ? 32 : 1;
    for (int row = 0; row < info.outter; ++row) {
        auto order = Ranked(values, row * info.inner, info.n, BY_RADIX || !isLargest);
        order.resize(k);
        EXPECT_EQ(ub.Get<uint32_t>(OUT_INDICES + row * RoundUp(4 * k, unit), k), order) << chip << ' ' << row;
        EXPECT_EQ(ub.Get<T>(row * RoundUp(sizeof(T) * k, unit), k), Picked(values, order, row * info.inner));
    }
    EXPECT_EQ(ub.Get<T>(VALUES, values.size()), values);
    EXPECT_THAT(ub.Try([&] { call(BY_RADIX ? 512 : bytes - 32); }), Says("needs a work buffer"));
}

TEST(TopK, GivesTheBestOfEachRowInBothModes)
{
    for (const char* chip : CHIPS) {
        CheckTopK<float, TopKMode::TOPK_NORMAL>(chip, {3, 224, 224}, 11, true);
        CheckTopK<half, TopKMode::TOPK_NORMAL>(chip, {2, 96, 96}, 37, false);
        CheckTopK<float, TopKMode::TOPK_NSMALL>(chip, {5, 32, 32}, 3, false);
        CheckTopK<half, TopKMode::TOPK_NSMALL>(chip, {7, 32, 32}, 19, true);
    }
    CheckTopK<int32_t, TopKMode::TOPK_NORMAL, SMALLEST_BY_RADIX>("950", {3, 96, 70}, 9, true);
    CheckTopK<int8_t, TopKMode::TOPK_NSMALL, SMALLEST_BY_RADIX>("950", {3, 32, 17}, 5, true);
}

TEST(TopK, PutsNanFirstEitherWayAndMarksFinishedRows)
{
    std::vector<float> values(64, 1);
    std::ranges::copy(std::array{-INFINITY, INFINITY, -NAN, NAN}, values.begin() + 4);
    Ub ub;
    ub.Put(VALUES, values);
    ub.Put(INDICES, Tabulate<int32_t>(32, [](int i) { return 100 + i; }));
    ub.Put<uint8_t>(4096, {0, 1});
    TopkTiling tiling;
    const auto call = [&](bool isLargest) {
        TopK<float, true, true>(At<float>(0), At<int32_t>(OUT_INDICES), At<float>(VALUES), At<int32_t>(INDICES),
                                At<bool>(4096), Work(512), 4, tiling, {2, 32, 30}, isLargest);
    };
    EXPECT_THAT(ub.Try([&] { call(true); }), Says("error", "its tiling was made for 0 and 0"));
    TopKTilingFunc(PlatformAscendC(FindChip("910B3")), 32, 2, 4, 4, true, TopKMode::TOPK_NORMAL, true, tiling);
    for (const bool isLargest : {true, false}) {
        ub.Run([&] { call(isLargest); });
        EXPECT_THAT(ub.Get<int32_t>(OUT_INDICES, 4), ElementsAre(106, 107, isLargest ? 105 : 104, 100));
        EXPECT_THAT(ub.Get<int32_t>(OUT_INDICES + 32, 4), ElementsAre(30, 30, 30, 30));
    }
}

TEST(SortTiling, GivesTheVendorsSizes)
{
    Runtime runtime(FindChip("950"));
    const Runtime::Scope scope(runtime);
    const PlatformAscendC narrow(FindChip("910B3"));
    const PlatformAscendC wide(FindChip("950"));
    uint32_t most = 0;
    uint32_t least = 0;
    EXPECT_EQ(GetSortTmpSize(narrow, 128, 2), 1024U);
    EXPECT_EQ(GetConcatTmpSize(narrow, 128, 2), 0U);
    GetSortMaxMinTmpSize(TensorShape({1000}), ge::DT_FLOAT, ge::DT_UINT32, false, {.hasDstIndex = true}, most, least);
    EXPECT_EQ(least, 15872U);
    GetSortMaxMinTmpSize(TensorShape({1000}), ge::DT_INT8, ge::DT_UINT32, false, {.hasDstIndex = true}, most, least);
    EXPECT_EQ(most, 5632U);
    GetTopKMaxMinTmpSize(narrow, 64, 2, false, false, TopKMode::TOPK_NORMAL, true, 4, most, least);
    EXPECT_EQ(least, 1280U);
    GetTopKMaxMinTmpSize(narrow, 32, 3, false, false, TopKMode::TOPK_NSMALL, false, 2, most, least);
    EXPECT_EQ(least, 1600U);
    GetTopKMaxMinTmpSize(wide, 32, 3, false, false, TopKMode::TOPK_NSMALL, false, 2, most, least);
    EXPECT_EQ(least, 1152U);
    EXPECT_TRUE(GetTopKMaxMinTmpSize(64, 2, 5, false, false, TopKMode::TOPK_NORMAL, true, ge::DT_FLOAT,
                                     SMALLEST_BY_RADIX, most, least));
    EXPECT_EQ(least, 2272U);
    optiling::TopkTiling tiling;
    TopKTilingFunc(narrow, 32, 3, 18, 2, false, TopKMode::TOPK_NSMALL, false, tiling);
    EXPECT_EQ(tiling.get_tmpLocalSize(), 704);
    EXPECT_EQ(tiling.get_topkNSmallSrcIndexOffset(), 512);
    EXPECT_EQ(tiling.get_vreduceIdxMask1(), 0b1010U);
    EXPECT_EQ(tiling.get_vreducehalfValMask4(), 0x11);
}

}  // namespace
}  // namespace cubelab::test
