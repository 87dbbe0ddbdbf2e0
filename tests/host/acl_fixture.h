#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "acl/acl.h"
#include "model/rules/rule.h"
#include "model/runtime/runtime.h"

namespace cubelab {

/// A thread that has set the device. Whatever a test allocates with it is freed afterwards.
class AclTest : public testing::Test {
protected:
    void SetUp() override
    {
        CurrentDevice().SelectChip(FindChip("910B3"));
        ASSERT_EQ(aclrtSetDevice(0), ACL_SUCCESS);
        aclrtGetLastError(ACL_RT_THREAD_LEVEL);
        aclGetRecentErrMsg();
    }

    void TearDown() override
    {
        for (void* allocation : allocations_) {
            EXPECT_EQ(aclrtFree(allocation), ACL_SUCCESS);
        }
        EXPECT_EQ(aclrtResetDeviceForce(0), ACL_SUCCESS);
        EXPECT_THAT(CurrentFindings().Take(), testing::IsEmpty());
    }

    uint8_t* DeviceBytes(size_t bytes)
    {
        EXPECT_EQ(aclrtMalloc(&allocations_.emplace_back(), bytes, ACL_MEM_MALLOC_HUGE_FIRST), ACL_SUCCESS);
        return static_cast<uint8_t*>(allocations_.back());
    }

    static std::vector<uint8_t> Download(const void* from, size_t bytes)
    {
        std::vector<uint8_t> host(bytes);
        EXPECT_EQ(aclrtMemcpy(host.data(), bytes, from, bytes, ACL_MEMCPY_DEVICE_TO_HOST), ACL_SUCCESS);
        return host;
    }

    /// The call that returned `code` failed in that way, and said why.
    static void ExpectFailure(aclError code, aclError expected, const std::string& cause)
    {
        EXPECT_EQ(code, expected) << cause;
        const char* message = aclGetRecentErrMsg();
        EXPECT_THAT(message ? message : "", testing::HasSubstr(cause));
    }

    static void ExpectFinding(FindingKind kind)
    {
        EXPECT_THAT(CurrentFindings().Take(), testing::ElementsAre(testing::Field(&Finding::kind, kind)));
    }

    static void ExpectBreach(const Rule& rule)
    {
        const auto hasText = testing::Field(&Finding::message, testing::HasSubstr(std::string(rule.text)));
        EXPECT_THAT(CurrentFindings().Take(), testing::ElementsAre(hasText));
    }

private:
    std::vector<void*> allocations_;
};

}  // namespace cubelab
