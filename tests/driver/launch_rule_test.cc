#include "model/rules/dialect.h"
#include "tests/driver/workspace.h"

namespace cubelab::driver {
namespace {

using LaunchRules = Workspace;

TEST_F(LaunchRules, BlocksAndDynamicUbFitTheChip)
{
    Write("a.asc", R"(#include <cstdlib>
        #include "acl/acl.h"
        __global__ __mix__(1, 2) void K() {}
        int main(int, char** values) { aclInit(nullptr), aclrtSetDevice(0); K<<<atoi(values[1]), atoi(values[2]), nullptr>>>(); })");
    CompileCleanly({"a.asc"});
    const auto report = [](const char* blocks, const char* bytes) { return Execute({"./a.out", blocks, bytes}).err; };
    EXPECT_EQ(report("20", "196608"), "");
    EXPECT_THAT(report("21", "0"), testing::AllOf(HasSubstr("a.asc:4: warning: K is launched with 21 blocks on 20"),
                                                  HasSubstr(std::string(rules::MIXED_BLOCKS.text))));
    EXPECT_THAT(report("1", "196640"),
                testing::AllOf(HasSubstr("a.asc:4: error: "), HasSubstr(std::string(rules::DYNAMIC_UB.text))));
    EXPECT_THAT(report("65536", "0"), testing::AllOf(HasSubstr("the range is 1 to 65535"), Not(HasSubstr("warning"))));
}

TEST_F(LaunchRules, TheHostOnlyLaunchesKernels)
{
    Write("a.asc", R"(__aicore__ inline void Helper() { __asm__(""); }
        __global__ __vector__ void K() { Helper(); }
        int main(int count, char**) { count == 1 ? K<<<1, 0, nullptr>>>() : count == 2 ? K() : Helper(); })");
    EXPECT_EQ(Launches({"a.asc"}), "K<1> 0:1\n");
    EXPECT_THAT(Refusal(Execute({"./program", "2"})), HasSubstr("called like a function"));
    EXPECT_THAT(Refusal(Execute({"./program", "2", "3"})), HasSubstr("the host called Helper"));
}

TEST_F(LaunchRules, OneThatOnlyTheCoresSeeIsWarnedOf)
{
    Write("a.asc", R"(template <class T> __global__ __vector__ void K() {}
        void Start() {
            K<half><<<1, 0, nullptr>>>();
        #if __CCE_AICORE__ >= 220 || defined(MENDED)
            K<float><<<1, 0, nullptr>>>();
        #endif
        })");
    const ProcessResult result = Compile({"-c", "a.asc"});
    EXPECT_EQ(result.status, 0);
    EXPECT_THAT(result.err, HasSubstr("a.asc:5:13: warning: 'K<float>' is never launched"));
    EXPECT_EQ(Count(result.err, "warning"), 1);
    CompileCleanly({"-c", "a.asc", "-DMENDED"});
}

}  // namespace
}  // namespace cubelab::driver
