#include <fstream>
#include <thread>

#include "tests/host/acl_fixture.h"

namespace cubelab {
namespace {

using AclDevice = AclTest;

TEST_F(AclDevice, InitAndFinalizeAlternate)
{
    EXPECT_EQ(aclInit(nullptr), ACL_SUCCESS);
    ExpectFailure(aclInit(nullptr), 100002, "already");
    EXPECT_EQ(aclFinalize(), ACL_SUCCESS);
    ExpectFailure(aclFinalize(), 100037, "already");
    EXPECT_EQ(aclInit(""), ACL_SUCCESS);
    EXPECT_EQ(aclFinalize(), ACL_SUCCESS);
}

TEST_F(AclDevice, InitNamesTheSettingsThatItIgnores)
{
    const std::string path = testing::TempDir() + "acl" + std::to_string(getpid()) + ".json";
    ExpectFailure(aclInit(path.c_str()), 100003, "cannot open");
    std::ofstream(path) << "{";
    ExpectFailure(aclInit(path.c_str()), 100006, "JSON");
    std::ofstream(path) << R"({"dump": {}})";
    testing::internal::CaptureStderr();
    EXPECT_EQ(aclInit(path.c_str()), ACL_SUCCESS);
    EXPECT_THAT(testing::internal::GetCapturedStderr(), testing::HasSubstr("ignores \"dump\""));
    EXPECT_EQ(aclFinalize(), ACL_SUCCESS);
    std::remove(path.c_str());
}

TEST_F(AclDevice, ThereIsOneDevice)
{
    uint32_t count = 0;
    int32_t device = -1;
    aclrtContext context = nullptr;
    EXPECT_EQ(aclrtGetDeviceCount(&count), ACL_SUCCESS);
    EXPECT_EQ(aclrtGetDevice(&device), ACL_SUCCESS);
    EXPECT_EQ(count, 1);
    EXPECT_EQ(device, 0);
    ExpectFailure(aclrtSetDevice(1), 107001, "no device 1");
    ExpectFailure(aclrtResetDevice(-1), 107001, "no device -1");
    ExpectFailure(aclrtCreateContext(&context, 7), 107001, "no device 7");
    ExpectFailure(aclrtGetDeviceCount(nullptr), 100000, "count is null");
}

TEST_F(AclDevice, DescribesTheSelectedChip)
{
    const auto info = [](aclrtDevAttr attr) {
        int64_t value = -1;
        EXPECT_EQ(aclrtGetDeviceInfo(0, attr, &value), ACL_SUCCESS);
        return value;
    };
    const char* first = aclrtGetSocName();
    EXPECT_EQ(info(ACL_DEV_ATTR_CUBE_CORE_NUM), 20);
    CurrentDevice().SelectChip(FindChip("950PR"));
    EXPECT_STREQ(aclrtGetSocName(), "Ascend950PR_9589");
    EXPECT_STREQ(first, "Ascend910B3");
    EXPECT_EQ(info(ACL_DEV_ATTR_VECTOR_CORE_NUM), 64);
    EXPECT_EQ(info(ACL_DEV_ATTR_UBUF_PER_VECTOR_CORE), 253952);
    EXPECT_EQ(info(ACL_DEV_ATTR_TOTAL_GLOBAL_MEM_SIZE), 137438953472);
    EXPECT_EQ(info(ACL_DEV_ATTR_NPU_ARCH), 3510);
    int64_t value = 0;
    EXPECT_EQ(aclGetDeviceCapability(0, ACL_DEVICE_INFO_L2_SIZE, &value), ACL_SUCCESS);
    EXPECT_EQ(value, 134217728);
    ExpectFailure(aclrtGetDeviceInfo(0, static_cast<aclrtDevAttr>(402), &value), 107000, "attribute 402");
}

TEST_F(AclDevice, ResetIsCounted)
{
    aclrtStream stream = nullptr;
    ASSERT_EQ(aclrtCreateStream(&stream), ACL_SUCCESS);
    ASSERT_EQ(aclrtSetDevice(0), ACL_SUCCESS);
    EXPECT_EQ(aclrtResetDevice(0), ACL_SUCCESS);
    EXPECT_EQ(aclrtSynchronizeStream(stream), ACL_SUCCESS);
    EXPECT_EQ(aclrtResetDevice(0), ACL_SUCCESS);
    ExpectFailure(aclrtSynchronizeStream(stream), 107003, "destroyed");
    ExpectFailure(aclrtResetDevice(0), 107002, "not set");
    ASSERT_EQ(aclrtSetDevice(0), ACL_SUCCESS);
}

TEST_F(AclDevice, EachThreadNeedsAContext)
{
    aclrtContext context = nullptr;
    ASSERT_EQ(aclrtGetCurrentContext(&context), ACL_SUCCESS);
    std::thread([&] {
        int32_t device = 0;
        EXPECT_EQ(aclrtGetDevice(&device), 107002);
        void* address = nullptr;
        ExpectFailure(aclrtGetHardwareSyncAddr(&address), 107002, "aclrtSetDevice");
        EXPECT_EQ(aclrtSetCurrentContext(context), ACL_SUCCESS);
        EXPECT_EQ(aclrtGetHardwareSyncAddr(&address), ACL_SUCCESS);
        EXPECT_NE(address, nullptr);
    }).join();
    EXPECT_EQ(aclrtPeekAtLastError(ACL_RT_THREAD_LEVEL), ACL_SUCCESS);
}

TEST_F(AclDevice, AContextOwnsItsStreams)
{
    aclrtContext original = nullptr;
    aclrtContext context = nullptr;
    aclrtStream stream = nullptr;
    uint8_t* memory = DeviceBytes(32);
    ASSERT_EQ(aclrtGetCurrentContext(&original), ACL_SUCCESS);
    ASSERT_EQ(aclrtCreateContext(&context, 0), ACL_SUCCESS);
    ASSERT_EQ(aclrtCreateStream(&stream), ACL_SUCCESS);
    EXPECT_EQ(aclrtMemsetAsync(memory, 32, 1, 32, stream), ACL_SUCCESS);
    ASSERT_EQ(aclrtSetCurrentContext(original), ACL_SUCCESS);
    ExpectFailure(aclrtMemsetAsync(memory, 32, 1, 32, stream), 107003, "another context");
    ExpectFailure(aclrtDestroyStream(stream), 107003, "another context");
    EXPECT_EQ(aclrtDestroyContext(context), ACL_SUCCESS);
    ExpectFailure(aclrtDestroyStream(stream), 107003, "destroyed");
    ExpectFailure(aclrtSetCurrentContext(context), 107002, "destroyed");
    ExpectFailure(aclrtDestroyContext(original), 107000, "default context");
}

TEST_F(AclDevice, TheLastErrorIsOfAThread)
{
    volatile int level = 1;
    EXPECT_EQ(aclrtPeekAtLastError(ACL_RT_THREAD_LEVEL), ACL_SUCCESS);
    ExpectFailure(aclrtGetLastError(static_cast<aclrtLastErrLevel>(level)), 107000, "level");
}

TEST_F(AclDevice, AFailureIsPrintedOnceAndKeptUntilItIsRead)
{
    testing::internal::CaptureStderr();
    aclrtSetDevice(3);
    EXPECT_EQ(testing::internal::GetCapturedStderr(),
              "cubelab: aclrtSetDevice failed with 107001: there is no device 3; cubelab has one, number 0\n");
    EXPECT_EQ(aclrtSynchronizeDevice(), ACL_SUCCESS);
    EXPECT_EQ(aclrtPeekAtLastError(ACL_RT_THREAD_LEVEL), 107001);
    EXPECT_EQ(aclrtGetLastError(ACL_RT_THREAD_LEVEL), 107001);
    EXPECT_EQ(aclrtGetLastError(ACL_RT_THREAD_LEVEL), ACL_SUCCESS);
    EXPECT_NE(aclGetRecentErrMsg(), nullptr);
    EXPECT_EQ(aclGetRecentErrMsg(), nullptr);
}

}  // namespace
}  // namespace cubelab
