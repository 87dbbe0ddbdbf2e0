#include "platform/platform_ascendc.h"
#include "platform/platform_info.h"
#include "tests/host/acl_fixture.h"

namespace cubelab {
namespace {

using namespace platform_ascendc;
using enum CoreMemType;
using testing::ElementsAre;

std::vector<uint64_t> Sizes(const PlatformAscendC& platform, std::initializer_list<CoreMemType> types)
{
    std::vector<uint64_t> sizes;
    for (const CoreMemType type : types) {
        platform.GetCoreMemSize(type, sizes.emplace_back(1));
    }
    return sizes;
}

TEST(Platform, DescribesAnAtlasA2)
{
    const PlatformAscendC platform(FindChip("910B3"));
    EXPECT_EQ(platform.GetCoreNumAic(), 20);
    EXPECT_EQ(platform.GetCoreNumAiv(), 40);
    EXPECT_EQ(platform.GetCoreNum(), 40);
    EXPECT_EQ(platform.GetSocVersion(), SocVersion::ASCEND910B);
    EXPECT_EQ(platform.GetCurNpuArch(), NpuArch::DAV_2201);
    EXPECT_EQ(platform.GetVecRegLen(), 0);
    EXPECT_THAT(Sizes(platform, {L0_A, L0_B, L0_C, L1, L2, UB, HBM, FB, BT}),
                ElementsAre(65536, 65536, 131072, 524032, 201326592, 196352, 68719476736, 2048, 1024));

    uint64_t wholeL1 = 0;
    fe::PlatFormInfos(FindChip("910B3")).GetLocalMemSize(fe::LocalMemType::L1, wholeL1);
    EXPECT_EQ(wholeL1, 524288);
}

TEST(Platform, DescribesA950)
{
    const PlatformAscendC platform(FindChip("950PR"));
    EXPECT_EQ(platform.GetSocVersion(), SocVersion::ASCEND950);
    EXPECT_EQ(platform.GetCurNpuArch(), NpuArch::DAV_3510);
    EXPECT_EQ(platform.GetVecRegLen(), 256);
    EXPECT_THAT(Sizes(platform, {L0_C, UB, FB, BT, RESERVED}), ElementsAre(262144, 253952, 4096, 4096, 0));
    uint64_t bandwidth = 0;
    platform.GetCoreMemBw(L2, bandwidth);
    EXPECT_EQ(bandwidth, 100);
    platform.GetCoreMemBw(UB, bandwidth);
    EXPECT_EQ(bandwidth, 0);
    EXPECT_THAT(aclGetRecentErrMsg(), testing::HasSubstr("only L2 and HBM"));
}

TEST(Platform, TheLastReservationComesOffUb)
{
    PlatformAscendC platform(FindChip("910B1"));
    platform.ReserveLocalMemory(ReservedSize::RESERVED_SIZE_8K);
    platform.ReserveLocalMemory(ReservedSize::RESERVED_SIZE_32K);
    EXPECT_THAT(Sizes(platform, {UB, L1}), ElementsAre(163584, 524032));
}

TEST(Platform, AMixedBlockTakesTwoSlices)
{
    const PlatformAscendC platform(FindChip("910B3"));
    EXPECT_EQ(platform.CalcTschNumBlocks(40, 20, 40), 20);
    EXPECT_EQ(platform.CalcTschBlockDim(7, 20, 40), 4);
    EXPECT_EQ(platform.CalcTschNumBlocks(7, 0, 40), 7);
    EXPECT_EQ(platform.CalcTschNumBlocks(7, 20, 0), 7);
}

TEST(Platform, TheFirstValidNameFixesTheInstance)
{
    EXPECT_EQ(PlatformAscendCManager::GetInstance("Ascend999"), nullptr);
    EXPECT_THAT(aclGetRecentErrMsg(), testing::HasSubstr("unknown chip 'Ascend999'"));
    const PlatformAscendC* platform = PlatformAscendCManager::GetInstance("Ascend910B1");
    ASSERT_NE(platform, nullptr);
    EXPECT_EQ(platform->GetCoreNumAic(), 24);
    EXPECT_EQ(PlatformAscendCManager::GetInstance(), platform);
}

}  // namespace
}  // namespace cubelab
