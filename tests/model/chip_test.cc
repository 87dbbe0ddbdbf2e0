#include "model/chip/chip.h"

#include <gmock/gmock.h>

namespace cubelab {
namespace {

TEST(Chip, IsFoundByAnyOfItsNames)
{
    EXPECT_EQ(DefaultChip().name, "910B3");
    EXPECT_EQ(FindChip("ascend910b1").cubeCores, 24);
    EXPECT_EQ(FindChip("910B4-1").l2Mebibytes, 168);
    EXPECT_EQ(FindChip("DAV-2201").name, "910B3");
    EXPECT_EQ(FindChip("950pr").name, "950PR_9589");
    EXPECT_EQ(FindChip("Ascend950DT_9572").cubeCores, 28);
    for (const Chip& chip : Chips()) {
        EXPECT_EQ(&FindChip(chip.SocName()), &chip);
    }
}

// The figures are those of the vendor's platform files.
TEST(Chip, TheMembersOfASeriesDifferInMemory)
{
    const auto figures = [](const char* name) {
        const Chip& chip = FindChip(name);
        return std::array{chip.cubeCores, chip.l2Mebibytes, chip.memoryGibibytes, chip.hbmBytesPerCycle};
    };
    EXPECT_EQ(figures("950DT_9578"), (std::array{28, 112, 56, 54}));
    EXPECT_EQ(figures("950dt_9583"), (std::array{32, 112, 126, 70}));
    EXPECT_EQ(figures("950DT_9582x"), (std::array{32, 128, 96, 80}));
    EXPECT_EQ(figures("950DT_9596"), (std::array{36, 128, 64, 61}));
    EXPECT_EQ(figures("950DT_950y"), (std::array{8, 32, 16, 14}));
    EXPECT_EQ(figures("950DT_957x"), (std::array{28, 128, 144, 80}));
    EXPECT_EQ(figures("950DT"), (std::array{32, 128, 144, 80}));
    EXPECT_THROW(FindChip("950DT_957?"), std::invalid_argument);
}

TEST(Chip, AnUnknownNameListsTheKnownOnes)
{
    EXPECT_THAT([] { FindChip("310P"); },
                testing::ThrowsMessage<std::invalid_argument>(testing::ContainsRegex("'310P'.*dav-3510.*910B4")));
}

}  // namespace
}  // namespace cubelab
