#include <cmath>
#include <numeric>
#include <thread>

#include "model/rules/host.h"
#include "tests/host/acl_fixture.h"

namespace cubelab {
namespace {

using testing::Each;
using testing::ElementsAre;

class AclMemory : public AclTest {
protected:
    static void ExpectBadRange(aclError code, const std::string& cause)
    {
        ExpectFailure(code, 107000, cause);
        ExpectFinding(FindingKind::Bounds);
    }
};

std::vector<uint8_t> Ramp(size_t bytes)
{
    std::vector<uint8_t> ramp(bytes);
    std::iota(ramp.begin(), ramp.end(), 1);
    return ramp;
}

TEST_F(AclMemory, CopiesInEveryDirection)
{
    const auto source = Ramp(101);
    uint8_t* first = DeviceBytes(101);
    uint8_t* second = DeviceBytes(108);
    void* host = nullptr;
    ASSERT_EQ(aclrtMallocHost(&host, 101), ACL_SUCCESS);
    EXPECT_EQ(reinterpret_cast<uintptr_t>(second) % 64, 0);
    EXPECT_EQ(aclrtMemcpy(host, 101, source.data(), 101, ACL_MEMCPY_HOST_TO_HOST), ACL_SUCCESS);
    EXPECT_EQ(aclrtMemcpyAsync(first, 101, host, 101, ACL_MEMCPY_HOST_TO_DEVICE, nullptr), ACL_SUCCESS);
    EXPECT_EQ(aclrtSynchronizeStream(nullptr), ACL_SUCCESS);
    EXPECT_EQ(aclrtMemcpy(second + 7, 101, first, 101, ACL_MEMCPY_DEVICE_TO_DEVICE), ACL_SUCCESS);
    EXPECT_EQ(Download(second + 7, 101), source);
    EXPECT_EQ(aclrtMemcpy(first, 101, &source[50], 1, ACL_MEMCPY_DEFAULT), ACL_SUCCESS);
    EXPECT_THAT(Download(first, 2), ElementsAre(51, 2));
    EXPECT_EQ(aclrtFreeHost(host), ACL_SUCCESS);
}

TEST_F(AclMemory, CopiesRows)
{
    const auto source = Ramp(10);
    uint8_t* device = DeviceBytes(8);
    ASSERT_EQ(aclrtMemset(device, 8, 0, 8), ACL_SUCCESS);
    EXPECT_EQ(aclrtMemcpy2d(device, 3, source.data(), 4, 2, 3, ACL_MEMCPY_HOST_TO_DEVICE), ACL_SUCCESS);
    EXPECT_THAT(Download(device, 8), ElementsAre(1, 2, 0, 5, 6, 0, 9, 10));
    std::vector<uint8_t> column(3);
    EXPECT_EQ(aclrtMemcpy2dAsync(column.data(), 1, device + 1, 3, 1, 3, ACL_MEMCPY_DEVICE_TO_HOST, nullptr), 0);
    EXPECT_THAT(column, ElementsAre(2, 6, 10));
    ExpectBadRange(aclrtMemcpy2d(device, 3, source.data(), 3, 3, 3, ACL_MEMCPY_HOST_TO_DEVICE), "9 bytes");
    ExpectFailure(aclrtMemcpy2d(device, 1, source.data(), 4, 2, 1, ACL_MEMCPY_HOST_TO_DEVICE), 100000, "pitch");
    ExpectFailure(aclrtMemcpy2d(device, 1UL << 63, source.data(), 1, 1, 3, ACL_MEMCPY_HOST_TO_DEVICE), 100000, "rows");
    const std::vector<uint8_t> wide(6'000'000);
    uint8_t* large = DeviceBytes(wide.size());
    const auto upload = [&](size_t width, size_t height) {
        return aclrtMemcpy2dAsync(large, width, wide.data(), width, width, height, ACL_MEMCPY_HOST_TO_DEVICE, nullptr);
    };
    EXPECT_EQ(upload(5'000'000, 1), ACL_SUCCESS);
    ExpectFailure(upload(5'000'001, 1), 107000, "5000000 bytes a row");
    ExpectFailure(upload(1, 5'242'881), 107000, "5242880 rows");
}

TEST_F(AclMemory, FillsDeviceAndHostMemory)
{
    uint8_t* device = DeviceBytes(4);
    EXPECT_EQ(aclrtMemset(device, 4, 0x107, 4), ACL_SUCCESS);
    EXPECT_EQ(aclrtMemsetAsync(device + 1, 3, 9, 2, nullptr), ACL_SUCCESS);
    EXPECT_EQ(aclrtSynchronizeStream(nullptr), ACL_SUCCESS);
    ExpectBadRange(aclrtMemset(device, 2, 0, 3), "maxCount");
    ExpectBadRange(aclrtMemset(device + 1, 4, 0, 4), "do not fit");
    EXPECT_THAT(Download(device, 4), ElementsAre(7, 9, 9, 7));
    void* host = nullptr;
    ASSERT_EQ(aclrtMallocHost(&host, 4), ACL_SUCCESS);
    EXPECT_EQ(aclrtMemset(host, 4, 5, 4), ACL_SUCCESS);
    EXPECT_EQ(*static_cast<uint32_t*>(host), 0x05050505);
    EXPECT_EQ(aclrtFreeHost(host), ACL_SUCCESS);
    ExpectBadRange(aclrtMemset(host, 4, 5, 4), "freed");
    uint32_t plain = 0;
    ExpectBadRange(aclrtMemset(&plain, 4, 5, 4), "no live allocation");
}

TEST_F(AclMemory, ABadCopyMovesNothing)
{
    auto source = Ramp(200);
    uint8_t* device = DeviceBytes(100);
    ASSERT_EQ(aclrtMemset(device, 100, 0, 100), ACL_SUCCESS);
    ExpectBadRange(aclrtMemcpy(device, 200, source.data(), 101, ACL_MEMCPY_HOST_TO_DEVICE), "allocation of 100 bytes");
    ExpectBadRange(aclrtMemcpy(device + 99, 2, source.data(), 2, ACL_MEMCPY_HOST_TO_DEVICE), "offset 99");
    ExpectBadRange(aclrtMemcpy(device, 10, source.data(), 11, ACL_MEMCPY_HOST_TO_DEVICE), "destMax");
    ExpectBadRange(aclrtMemcpy(source.data(), SIZE_MAX, device + 1, SIZE_MAX, ACL_MEMCPY_DEVICE_TO_HOST), "src");
    ExpectBadRange(aclrtMemcpy(device + 100, 1, source.data(), 1, ACL_MEMCPY_HOST_TO_DEVICE), "offset 100");
    ExpectBadRange(aclrtMemcpy(reinterpret_cast<void*>(64), 1, source.data(), 1, ACL_MEMCPY_HOST_TO_DEVICE),
                   "not the host's");
    ExpectBadRange(aclrtMemcpyAsync(device, 10, source.data(), 10, ACL_MEMCPY_DEVICE_TO_HOST, nullptr),
                   "is device memory");
    ExpectFailure(aclrtMemcpy(device, 10, nullptr, 10, ACL_MEMCPY_HOST_TO_DEVICE), 100000, "src is null");
    ExpectFailure(aclrtMemcpy(device, 1, device + 1, 1, ACL_MEMCPY_INTER_DEVICE_TO_DEVICE), 100000, "the kind 7");
    EXPECT_EQ(aclrtMemcpy(device, 0, nullptr, 0, ACL_MEMCPY_HOST_TO_DEVICE), ACL_SUCCESS);
    EXPECT_THAT(Download(device, 100), Each(0));
    EXPECT_EQ(source, Ramp(200));
}

TEST_F(AclMemory, EachCopyTakesItsOwnKinds)
{
    uint8_t* device = DeviceBytes(8);
    uint8_t plain[8] = {7};
    uint8_t* pinned = nullptr;
    ASSERT_EQ(aclrtMallocHost(reinterpret_cast<void**>(&pinned), 8), ACL_SUCCESS);
    // The pointers decide the direction.
    EXPECT_EQ(aclrtMemcpy(device, 8, plain, 8, ACL_MEMCPY_DEVICE_TO_HOST), ACL_SUCCESS);
    EXPECT_EQ(aclrtMemcpyAsync(pinned, 8, device, 8, ACL_MEMCPY_HOST_TO_DEVICE, nullptr), ACL_SUCCESS);
    EXPECT_EQ(aclrtMemcpy2dAsync(device + 4, 2, device, 2, 1, 2, ACL_MEMCPY_DEVICE_TO_DEVICE, nullptr), ACL_SUCCESS);
    EXPECT_EQ(aclrtSynchronizeStream(nullptr), ACL_SUCCESS);
    EXPECT_EQ(pinned[0], 7);
    EXPECT_EQ(Download(device, 8)[4], 7);

    EXPECT_EQ(aclrtMemcpy(device + 4, 4, device, 4, ACL_MEMCPY_INNER_DEVICE_TO_DEVICE), 100000);
    EXPECT_EQ(aclrtMemcpyAsync(device + 4, 4, device, 4, ACL_MEMCPY_INNER_DEVICE_TO_DEVICE, nullptr), 100000);
    EXPECT_EQ(aclrtMemcpyAsync(pinned, 8, plain, 8, ACL_MEMCPY_HOST_TO_HOST, nullptr), 207000);
    EXPECT_EQ(aclrtMemcpyAsync(pinned, 8, plain, 8, ACL_MEMCPY_DEFAULT, nullptr), 207000);
    EXPECT_EQ(aclrtMemcpy2d(pinned, 2, plain, 2, 1, 2, ACL_MEMCPY_HOST_TO_HOST), 100000);
    EXPECT_EQ(aclrtMemcpy2dAsync(pinned, 2, plain, 2, 1, 2, ACL_MEMCPY_HOST_TO_HOST, nullptr), 100000);
    EXPECT_EQ(aclrtMemcpy2dAsync(pinned, 2, plain, 2, 1, 2, ACL_MEMCPY_DEFAULT, nullptr), 107000);
    EXPECT_EQ(aclrtMemcpy2d(device + 4, 2, device, 2, 1, 2, ACL_MEMCPY_DEVICE_TO_DEVICE), 207000);
    EXPECT_EQ(aclrtMemcpy2d(device + 4, 2, device, 2, 1, 2, ACL_MEMCPY_DEFAULT), 107000);
    EXPECT_EQ(aclrtFreeHost(pinned), ACL_SUCCESS);
}

TEST_F(AclMemory, AResetReleasesDeviceMemory)
{
    uint8_t* device = DeviceBytes(8);
    ASSERT_EQ(aclrtSetDevice(0), ACL_SUCCESS);
    ASSERT_EQ(aclrtResetDevice(0), ACL_SUCCESS);
    EXPECT_EQ(aclrtMemset(device, 8, 0, 8), ACL_SUCCESS);
    ASSERT_EQ(aclrtResetDevice(0), ACL_SUCCESS);
    ASSERT_EQ(aclrtSetDevice(0), ACL_SUCCESS);
    ExpectBadRange(aclrtMemset(device, 8, 0, 8), "reset");
}

TEST_F(AclMemory, APolicyIsOneEnumerator)
{
    void* device = nullptr;
    const auto both = static_cast<aclrtMemMallocPolicy>(ACL_MEM_MALLOC_HUGE_ONLY | ACL_MEM_TYPE_HIGH_BAND_WIDTH);
    ASSERT_EQ(aclrtMalloc(&device, 8, both), ACL_SUCCESS);
    ExpectBreach(rules::ONE_MALLOC_POLICY);
    aclrtFree(device);
    ASSERT_EQ(aclrtMallocCached(&device, 8, ACL_MEM_MALLOC_HUGE_FIRST_P2P), ACL_SUCCESS);
    ExpectBreach(rules::ONE_MALLOC_POLICY);
    aclrtFree(device);
    ASSERT_EQ(aclrtMalloc(&device, 8, ACL_MEM_MALLOC_HUGE_FIRST_P2P), ACL_SUCCESS);
    aclrtFree(device);
}

TEST_F(AclMemory, ABufferWithoutDataIsEmpty)
{
    aclDestroyDataBuffer(aclCreateDataBuffer(nullptr, 4));
    ExpectBreach(rules::EMPTY_BUFFER_HAS_NO_SIZE);
    aclDestroyDataBuffer(aclCreateDataBuffer(nullptr, 0));
}

TEST_F(AclMemory, HostAllocationsHaveBoundsToo)
{
    uint8_t* device = DeviceBytes(100);
    void* host = nullptr;
    ASSERT_EQ(aclrtMallocHost(&host, 50), ACL_SUCCESS);
    ExpectBadRange(aclrtMemcpy(host, 100, device, 100, ACL_MEMCPY_DEVICE_TO_HOST), "host allocation of 50 bytes");
    ExpectBadRange(aclrtMemcpy(device, 1, static_cast<char*>(host) + 60, 1, ACL_MEMCPY_HOST_TO_DEVICE), "offset 60");
    ASSERT_EQ(aclrtFreeHost(host), ACL_SUCCESS);
    ExpectBadRange(aclrtMemcpy(host, 1, device, 1, ACL_MEMCPY_DEVICE_TO_HOST), "freed");
}

TEST_F(AclMemory, FreedDeviceMemoryIsRefusedWhateverTheKind)
{
    void* device = nullptr;
    char byte = 0;
    ASSERT_EQ(aclrtMalloc(&device, 64, ACL_MEM_MALLOC_NORMAL_ONLY), ACL_SUCCESS);
    ASSERT_EQ(aclrtFree(device), ACL_SUCCESS);
    for (const auto kind : {ACL_MEMCPY_HOST_TO_DEVICE, ACL_MEMCPY_HOST_TO_HOST, ACL_MEMCPY_DEFAULT}) {
        ExpectBadRange(aclrtMemcpy(device, 1, &byte, 1, kind), "freed");
    }
}

TEST_F(AclMemory, ABadFreeSaysWhatThePointerIs)
{
    void* device = nullptr;
    void* host = nullptr;
    ASSERT_EQ(aclrtMalloc(&device, 64, ACL_MEM_MALLOC_HUGE_ONLY), ACL_SUCCESS);
    ASSERT_EQ(aclrtMallocHost(&host, 64), ACL_SUCCESS);
    ExpectFailure(aclrtFree(host), 107000, "aclrtFreeHost frees");
    ExpectFailure(aclrtFreeHost(device), 107000, "aclrtFree frees");
    ExpectFailure(aclrtFree(static_cast<char*>(device) + 8), 107000, "8 bytes into");
    ExpectFailure(aclrtFree(nullptr), 100000, "null");
    EXPECT_EQ(aclrtFree(device), ACL_SUCCESS);
    EXPECT_EQ(aclrtFreeHost(host), ACL_SUCCESS);
    ExpectFailure(aclrtFree(device), 107000, "freed already");
    ExpectFailure(aclrtFreeHost(host), 107000, "freed already");
}

TEST_F(AclMemory, AllocationIsLimitedByTheChip)
{
    size_t before = 0;
    size_t after = 0;
    size_t total = 0;
    ASSERT_EQ(aclrtGetMemInfo(ACL_HBM_MEM, &before, &total), ACL_SUCCESS);
    DeviceBytes(1 << 20);
    ASSERT_EQ(aclrtGetMemInfo(ACL_HBM_MEM, &after, &total), ACL_SUCCESS);
    EXPECT_EQ(total, 64UL << 30);
    EXPECT_EQ(before - after, 1 << 20);
    void* address = &total;
    ExpectFailure(aclrtMalloc(&address, total, ACL_MEM_MALLOC_HUGE_FIRST), 207001, "910B3");
    EXPECT_EQ(address, nullptr);
    ExpectFailure(aclrtMalloc(&address, SIZE_MAX, ACL_MEM_MALLOC_HUGE_FIRST), 207001, "left");
    ExpectFailure(aclrtMallocHost(&address, SIZE_MAX), 207001, "no room");
    ExpectFailure(aclrtMalloc(&address, 0, ACL_MEM_MALLOC_HUGE_FIRST), 100000, "size is 0");
    ExpectFailure(aclrtMallocHost(&address, 0), 100000, "size is 0");
}

TEST_F(AclMemory, ThreadsWorkSideBySide)
{
    const auto work = [](int value) {
        ASSERT_EQ(aclrtSetDevice(0), ACL_SUCCESS);
        // More rounds in all than the freed host blocks that are remembered.
        for (int round = 0; round < 300; ++round) {
            aclrtStream stream = nullptr;
            void* device = nullptr;
            void* host = nullptr;
            ASSERT_EQ(aclrtCreateStream(&stream), ACL_SUCCESS);
            ASSERT_EQ(aclrtMalloc(&device, 64, ACL_MEM_MALLOC_HUGE_FIRST), ACL_SUCCESS);
            ASSERT_EQ(aclrtMallocHost(&host, 64), ACL_SUCCESS);
            ASSERT_EQ(aclrtMemset(host, 64, value, 64), ACL_SUCCESS);
            ASSERT_EQ(aclrtMemcpyAsync(device, 64, host, 64, ACL_MEMCPY_HOST_TO_DEVICE, stream), ACL_SUCCESS);
            ASSERT_EQ(aclrtSynchronizeStream(stream), ACL_SUCCESS);
            ASSERT_THAT(Download(device, 64), Each(value));
            ASSERT_EQ(aclrtFree(device), ACL_SUCCESS);
            ASSERT_EQ(aclrtFreeHost(host), ACL_SUCCESS);
            ASSERT_EQ(aclrtDestroyStream(stream), ACL_SUCCESS);
        }
    };
    const std::jthread threads[] = {std::jthread(work, 1), std::jthread(work, 2), std::jthread(work, 3),
                                    std::jthread(work, 4)};
}

TEST(AclTypes, DataBuffersAndSizes)
{
    int data[2] = {};
    aclDataBuffer* buffer = aclCreateDataBuffer(data, 8);
    EXPECT_EQ(aclGetDataBufferSizeV2(buffer), 8);
    EXPECT_EQ(aclUpdateDataBuffer(buffer, &data[1], 4), ACL_SUCCESS);
    EXPECT_EQ(aclGetDataBufferAddr(buffer), &data[1]);
    EXPECT_EQ(aclDestroyDataBuffer(buffer), ACL_SUCCESS);
    EXPECT_EQ(aclDataTypeSize(ACL_BF16), 2);
    EXPECT_EQ(aclDataTypeSize(ACL_INT64), 8);
    EXPECT_EQ(aclDataTypeSize(ACL_STRING), 0);
    EXPECT_EQ(aclDataTypeSize(ACL_INT4), 1);
    EXPECT_EQ(aclDataTypeSize(ACL_UINT1), 1);
}

TEST(AclTypes, HalvesHaveNoInfinity)
{
    EXPECT_EQ(aclFloatToFloat16(-1.5F), 0xbe00);
    EXPECT_EQ(aclFloatToFloat16(1e9F), 0x7bff);
    EXPECT_EQ(aclFloatToFloat16(-INFINITY), 0xfbff);
    EXPECT_EQ(aclFloatToFloat16(NAN), 0x7bff);
    EXPECT_EQ(aclFloat16ToFloat(0xbe00), -1.5F);
    EXPECT_EQ(aclFloat16ToFloat(0xfc00), -65536.0F);
    EXPECT_EQ(aclFloat16ToFloat(0x7e00), 98304.0F);
}

}  // namespace
}  // namespace cubelab
