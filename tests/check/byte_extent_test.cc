#include <gtest/gtest.h>

#include <random>
#include <set>

#include "model/check/byte_set.h"

namespace cubelab::check {
namespace {

constexpr int64_t MEMORY = 2048;

Region RandomRegion(std::mt19937& random)
{
    const auto upTo = [&](int64_t most) { return static_cast<int64_t>(random() % (most + 1)); };
    Region region = {{.address = MEMORY / 2 - 40 + upTo(80)}, 1 + upTo(random() % 4 == 0 ? 70 : 5)};
    for (Axis& axis : region.axes) {
        // Few strides, so that two regions often share one.
        axis = {1 + upTo(3), (upTo(8) - 4) * (random() % 2 == 0 ? 16 : 3)};
    }
    return region;
}

std::set<int64_t> BytesOf(const Region& region)
{
    std::set<int64_t> bytes;
    region.ForEachRun([&](int64_t begin) {
        for (int64_t at = begin; at < begin + region.runBytes; ++at) {
            bytes.insert(at);
        }
    });
    return bytes;
}

TEST(ByteExtent, AgreesWithASetOfBytes)
{
    std::mt19937 random(1);
    int overlapping = 0;
    constexpr int ROUNDS = 1500;
    for (int round = 0; round < ROUNDS; ++round) {
        const Region a = RandomRegion(random);
        const Region b = RandomRegion(random);
        const std::set<int64_t> inA = BytesOf(a);
        std::vector<int64_t> common;
        std::ranges::set_intersection(inA, BytesOf(b), std::back_inserter(common));
        ASSERT_EQ(Overlap(ByteExtent::Of(a), ByteExtent::Of(b)), !common.empty()) << "round " << round;
        if (!common.empty()) {
            ++overlapping;
            EXPECT_EQ(CommonSpan(ByteExtent::Of(a), ByteExtent::Of(b)),
                      ByteExtent::Dense(common.front(), common.back() + 1 - common.front()));
        }
        ByteSet set(MEMORY);
        set.Add(ByteExtent::Of(a));
        EXPECT_EQ(set.HasAny(ByteExtent::Of(b)), !common.empty());
        EXPECT_EQ(set.HasAll(ByteExtent::Of(b)), common.size() == BytesOf(b).size());
        int64_t missing = 0;
        set.ForEachGap(ByteExtent::Dense(0, MEMORY), [&](int64_t begin, int64_t end) { missing += end - begin; });
        EXPECT_EQ(missing, MEMORY - inA.size());
    }
    EXPECT_GT(overlapping, ROUNDS / 5);
    EXPECT_LT(overlapping, ROUNDS * 4 / 5);
}

TEST(ByteSet, AgreesWithAFlagForEachByte)
{
    constexpr int64_t BYTES = 4000;
    std::mt19937 random(1);
    const auto someRun = [&] {
        // Ends often fall on the edges of words and of fractals.
        const auto place = [&] { return random() % BYTES & ~0U << std::array{0, 6, 9, 9}[random() % 4]; };
        const auto [begin, end] = std::minmax({place(), place()});
        return ByteExtent::Dense(begin, (end - begin) / (random() % 2 == 0 ? 1 : 8));
    };
    ByteSet set(BYTES);
    std::vector<char> flags(BYTES);
    for (int round = 0; round < 3000; ++round) {
        const ByteExtent changed = someRun();
        const bool adds = random() % 2 == 0;
        adds ? set.Add(changed) : set.Remove(changed);
        std::fill_n(flags.begin() + changed.begin, changed.runBytes, adds);
        if (round % 100 == 0) {
            set.Clear();
            flags.assign(BYTES, 0);
        }
        const ByteExtent asked = someRun();
        const auto next = [&](char isIn) {
            return std::find(flags.begin() + asked.begin, flags.begin() + asked.end, isIn) - flags.begin();
        };
        ASSERT_EQ(set.Next(asked.begin, asked.end, true), next(1)) << "round " << round;
        ASSERT_EQ(set.Next(asked.begin, asked.end, false), next(0)) << "round " << round;
        ASSERT_EQ(set.HasAny(asked), next(1) < asked.end) << "round " << round;
        ASSERT_EQ(set.HasAll(asked), next(0) == asked.end) << "round " << round;
    }
}

}  // namespace
}  // namespace cubelab::check
