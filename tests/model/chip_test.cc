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

TEST(Chip, AnUnknownNameListsTheKnownOnes)
{
    EXPECT_THAT([] { FindChip("310P"); },
                testing::ThrowsMessage<std::invalid_argument>(testing::ContainsRegex("'310P'.*dav-3510.*910B4")));
}

}  // namespace
}  // namespace cubelab
