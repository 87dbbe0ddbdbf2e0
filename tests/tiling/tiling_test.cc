#include <gmock/gmock.h>

#include <map>
#include <random>
#include <set>

#include "model/chip/chip.h"
#include "tiling/gemm_tiling.h"

namespace Blaze::Tiling {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

Hardware Chip(const char* name) { return QueryHardware(platform_ascendc::PlatformAscendC(cubelab::FindChip(name))); }

GemmProblem Problem(int64_t m, int64_t n, int64_t k, uint32_t bits = 16, Format a = Format::ND, Format b = Format::ND)
{
    return {m, n, k, {bits, a}, {bits, b}, {bits == 8 ? 32 : bits}};
}

GemmConfig Config(TileShape l1, uint32_t l0k, uint32_t cores = 20) { return {l1, {l1.m, l1.n, l0k}, {}, {}, cores}; }

std::vector<int64_t> Kilobytes(const GemmProblem& problem, const GemmConfig& config)
{
    const auto uses = Budget(problem, config, Chip("910B3"));
    return {uses[0].needed / 1024, uses[1].needed / 1024, uses[2].needed / 1024, uses[3].needed / 1024};
}

class Random {
public:
    int64_t Between(int64_t least, int64_t most) { return std::uniform_int_distribution(least, most)(engine_); }
    Matrix AnyMatrix(uint32_t bits) { return {bits, static_cast<Format>(Between(0, 3))}; }

    GemmProblem AnyProblem(int64_t most)
    {
        const uint32_t bits = 8 << Between(0, 2);
        return {Between(0, most), Between(0, most),
                Between(0, most), AnyMatrix(bits),
                AnyMatrix(bits),  {32},
                Between(1, 2),    Between(0, 1) == 0 ? 0U : 32U};
    }

private:
    std::mt19937 engine_{1};
};

// The figures of the next three tests are those of the CATLASS tuning guide.
TEST(Budget, GivesTheDocumentedSizes)
{
    const GemmProblem fp32 = Problem(4096, 4096, 4096, 32);
    EXPECT_THAT(Kilobytes(Problem(4096, 4096, 4096), Config({128, 256, 256}, 64)), ElementsAre(384, 32, 64, 128));
    EXPECT_THAT(Kilobytes(fp32, Config({128, 128, 256}, 64)), ElementsAre(512, 64, 64, 64));
    EXPECT_EQ(Refusal(fp32, Config({128, 128, 256}, 64), Chip("910B3")), "");
}

TEST(Heuristic, BalancesTheDocumentedCases)
{
    const struct {
        GemmProblem problem;
        const char* chip;
        TileShape usual, tuned;
        int64_t before, after;
    } cases[] = {
        {Problem(1024, 576, 6144, 16, Format::ND, Format::DN), "910B3", {128, 256, 256}, {256, 128, 256}, 24, 20},
        {Problem(20, 6144, 16384, 16, Format::ND, Format::NZ), "910B3", {128, 256, 256}, {32, 320, 128}, 24, 20},
        {Problem(1, 768, 5120, 32, Format::ND, Format::DN), "910B1", {128, 128, 256}, {16, 32, 1024}, 6, 24},
    };
    for (const auto& [problem, chip, usual, tuned, before, after] : cases) {
        EXPECT_EQ(Divide(problem, Config(usual, 64)).Tiles(), before);
        EXPECT_EQ(Divide(problem, Config(tuned, tuned.k / 4)).Tiles(), after);
        EXPECT_EQ(Refusal(problem, Config(tuned, tuned.k / 4), Chip(chip)), "");
        EXPECT_EQ(Divide(problem, ChooseConfig(problem, Chip(chip))).Tiles(), after);
    }
}

TEST(Swizzle, LoadsTheDocumentedCores)
{
    const auto busiest = [](uint32_t offset) {
        GemmConfig config = Config({128, 256, 256}, 64);
        config.schedule = {TileOrder::Swizzle, offset, 1};
        std::map<int64_t, std::vector<int>> coresByRows;
        int core = 0;
        for (const CoreLoad& load : CoreLoads(Problem(160, 6144, 2048), config)) {
            coresByRows[load.rows].push_back(core++);
        }
        return *coresByRows.rbegin();
    };
    EXPECT_THAT(busiest(3), testing::Pair(288, ElementsAre(1, 2, 5, 6)));
    EXPECT_THAT(busiest(4), testing::Pair(256, ElementsAre(12, 13, 14, 15)));
}

TEST(NzSize, PadsTheOuterAxisTo16AndTheInnerToC0)
{
    EXPECT_EQ(CalcNzSize(17, 33, 16), 32 * 48 * 2);
    EXPECT_EQ(StoredBytes({8, Format::NZ}, 17, 33), 32 * 64);
    EXPECT_EQ(StoredBytes({8, Format::ZN}, 17, 33), 48 * 32);
    EXPECT_EQ(StoredBytes({32, Format::NZ}, 17, 33), 32 * 40 * 4);
    EXPECT_EQ(StoredBytes({4, Format::NZ}, 17, 33), 32 * 64 / 2);
    EXPECT_EQ(StoredBytes({16, Format::DN}, 70000, 70000), 9'800'000'000);
}

TEST(Refusal, WantsC0AlongTheInnerAxisOfAFractalOperand)
{
    const auto refusal = [](Format a, Format b, TileShape tile, uint32_t bits = 8) {
        return Refusal(Problem(100, 100, 100, bits, a, b), Config(tile, tile.k), Chip("950"));
    };
    // Whether A is transposed has no bearing on N.
    for (Format a : {Format::ND, Format::DN, Format::NZ, Format::ZN}) {
        EXPECT_THAT(refusal(a, Format::NZ, {64, 48, 64}), AllOf(HasSubstr("N is 48"), HasSubstr("try 64")));
        EXPECT_EQ(refusal(a, Format::ZN, {64, 48, 64}), "");
    }
    EXPECT_THAT(refusal(Format::ZN, Format::ND, {48, 48, 64}), HasSubstr("M is 48, but must be a multiple of 32"));
    EXPECT_EQ(refusal(Format::NZ, Format::ND, {48, 48, 64}), "");
    EXPECT_THAT(refusal(Format::ND, Format::ND, {48, 48, 48}), HasSubstr("K is 48, but must be a multiple of 32"));
    EXPECT_THAT(refusal(Format::NZ, Format::NZ, {48, 48, 8}, 32), HasSubstr("K is 8, but must be a multiple of 16"));
}

TEST(Refusal, NamesTheBufferTheBytesAndASizeThatFits)
{
    const GemmProblem problem = Problem(4096, 4096, 4096);
    EXPECT_THAT(Refusal(problem, Config({256, 256, 256}, 64), Chip("910B3")),
                AllOf(HasSubstr("L0C needs 262144 bytes and has 131072"), HasSubstr("L1 176x176x256")));
    EXPECT_EQ(Refusal(problem, Config({256, 256, 256}, 64), Chip("950")), "");
    EXPECT_THAT(Refusal(problem, Config({128, 256, 256}, 128), Chip("910B3")),
                AllOf(HasSubstr("L0B needs 131072 bytes and has 65536"), HasSubstr("L0 128x256x64 fits")));
    GemmConfig whole = Config({128, 256, 256}, 64);
    whole.pipeline.fullLoad = FullLoad::A;
    EXPECT_THAT(Refusal(Problem(16, 16, 100000), whole, Chip("950")), HasSubstr("no tile fits"));
}

TEST(Refusal, SuggestsOnlyWhatItAccepts)
{
    Random random;
    for (int round = 0; round < 300; ++round) {
        const GemmProblem problem = random.AnyProblem(3000);
        const Hardware hardware = Chip(round % 2 == 0 ? "910B3" : "950");
        const auto side = [&] { return static_cast<uint32_t>(32 * random.Between(1, 30)); };
        GemmConfig config = Config({side(), side(), side() + 960}, side());
        config.pipeline.fullLoad = static_cast<FullLoad>(random.Between(0, 2));
        ASSERT_TRUE(ShrinkToFit(problem, config, hardware));
        EXPECT_EQ(Refusal(problem, config, hardware), "");
    }
}

TEST(Heuristic, ChoosesOnlyWhatFitsAndKeepsWhatIsGiven)
{
    Random random;
    for (int round = 0; round < 60; ++round) {
        const GemmProblem problem = random.AnyProblem(round % 3 == 0 ? 20 : 2000);
        const Hardware hardware = Chip(round % 2 == 0 ? "910B3" : "950");
        GemmConfig given = OpenConfig();
        given.pipeline.l1Buffers = random.Between(1, 4);
        given.pipeline.fullLoad = static_cast<FullLoad>(random.Between(0, 2));
        EXPECT_EQ(Refusal(problem, ChooseConfig(problem, hardware, given), hardware), "");
    }
    GemmConfig given = OpenConfig();
    given.l1 = {128, 256, 256};
    EXPECT_EQ(ToString(ChooseConfig(Problem(999, 999, 999), Chip("910B3"), given).l0), "128x256x64");
}

TEST(TileOrder, WalksBandsThereAndBackInsideBlocks)
{
    const auto walk = [](Cell grid, Schedule schedule) {
        std::string cells;
        for (int64_t index = 0; index < grid.row * grid.column; ++index) {
            const Cell cell = TileAt(index, grid, schedule, 4);
            cells += std::to_string(cell.row) + std::to_string(cell.column) + " ";
        }
        return cells;
    };
    EXPECT_EQ(walk({2, 3}, {TileOrder::Serpentine}), "00 01 02 12 11 10 ");
    EXPECT_EQ(walk({5, 2}, {TileOrder::Swizzle, 2}), "00 10 01 11 21 31 20 30 40 41 ");
    EXPECT_EQ(walk({5, 2}, {TileOrder::SlidingWindow}), "00 10 01 11 21 31 41 20 30 40 ");
    EXPECT_EQ(walk({3, 3}, {TileOrder::Serpentine, 1, 0, 2, 2}), "00 01 11 10 02 12 20 21 22 ");
}

TEST(WorkDivision, GivesIdleCoresPartOfTheLastRound)
{
    const auto most = [](Schedule schedule) {
        GemmConfig config = Config({128, 256, 256}, 64);
        config.schedule = schedule;
        int64_t products = 0;
        for (const CoreLoad& load : CoreLoads(Problem(1024, 768, 5120), config)) {
            products = std::max(products, load.products);
        }
        return products / (128.0 * 256 * 5120);
    };
    EXPECT_EQ(most({}), 2);
    EXPECT_EQ(most({.tailM = 2, .tailN = 2}), 1.25);
    EXPECT_EQ(most({.splitK = 5}), 1.2);
    EXPECT_EQ(most({.streamK = true}), 1.2);
    EXPECT_LT(most({.order = TileOrder::Rectangles}), 1.25);
}

TEST(WorkDivision, CoversEveryProductOnce)
{
    Random random;
    for (int round = 0; round < 1500; ++round) {
        const GemmProblem problem = random.AnyProblem(300);
        const TileShape unit = Alignment(problem);
        const auto upTo = [&](int64_t most) { return static_cast<uint32_t>(random.Between(1, most)); };
        GemmConfig config = Config({unit.m * upTo(4), unit.n * upTo(4), unit.k * upTo(3)}, unit.k, upTo(24));
        config.schedule = {
            static_cast<TileOrder>(upTo(4) - 1), upTo(5),       upTo(2) - 1, upTo(4) - 1, upTo(4) - 1, upTo(4), upTo(4),
            round % 3 == 1 ? upTo(6) : 1,        round % 3 == 2};
        const WorkDivision division = Divide(problem, config);

        using Place = std::array<int64_t, 3>;
        std::map<Place, std::map<int64_t, int64_t>> depths;  // of each fractal of C
        std::map<Place, std::set<int64_t>> slots;
        for (uint32_t core = 0; core < config.cores; ++core) {
            Work work;
            for (int64_t turn = 0; division.At(core, turn, work); ++turn) {
                ASSERT_TRUE(work.m <= config.l1.m && work.n <= config.l1.n);
                ASSERT_TRUE(work.row + work.m <= problem.m && work.column + work.n <= problem.n);
                for (int64_t row = work.row; row < work.row + work.m; row += 16) {
                    for (int64_t column = work.column; column < work.column + work.n; column += 16) {
                        ASSERT_TRUE(work.row % unit.m == 0 && work.column % unit.n == 0);
                        ASSERT_TRUE((depths[{work.batch, row, column}].emplace(work.depth, work.k).second));
                    }
                }
                if (work.slot != NO_SLOT) {
                    slots[{work.batch, work.row, work.column}].insert(work.slot);
                }
            }
        }
        ASSERT_EQ(depths.size(), problem.batch * DivideUp(problem.m, 16) * DivideUp(problem.n, 16));
        for (const auto& [place, parts] : depths) {
            int64_t reached = 0;
            for (const auto& [depth, k] : parts) {
                ASSERT_EQ(depth, reached);
                reached += k;
            }
            ASSERT_EQ(reached, problem.k);
        }
        ASSERT_EQ(slots.size(), division.SplitTiles());
        int64_t firstFree = 0;
        for (int64_t index = 0; index < division.SplitTiles(); ++index) {
            const auto [tile, parts] = division.SplitTileAt(index);
            const std::set<int64_t>& used = slots[{tile.batch, tile.row, tile.column}];
            ASSERT_EQ(used.size(), parts);
            ASSERT_TRUE(tile.slot >= firstFree && *used.begin() == tile.slot &&
                        *used.rbegin() == tile.slot + parts - 1);
            firstFree = tile.slot + parts;
        }
        ASSERT_LE(firstFree, division.Slots());
    }
}

}  // namespace
}  // namespace Blaze::Tiling
