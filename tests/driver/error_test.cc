// What a user sees when a source is wrong, or meant for another chip.
#include "tests/driver/workspace.h"

namespace cubelab::driver {
namespace {

class CompileError : public Workspace {
protected:
    static ProcessResult CompileText(const std::string& source, const Words& options = {})
    {
        Write("a.asc", source);
        return Compile(Command{{"-c", "a.asc"}}.Add(options).words);
    }
};

TEST_F(CompileError, IsShownOnceOnTheUsersLine)
{
    Write("子目录/b.h", "\n__aicore__ inline void Helper() { inHeader(); }\n");
    const std::string errors = Refusal(CompileText(R"(#include "子目录/b.h"
        __global__ __mix__(1, 2) void K(int) {
            if ASCEND_IS_AIC { inKernel(); }
        }
        int main() {
            K<<<1,
                0>>>(1, 2);  // one too many
            afterLaunch();
        })"));
    EXPECT_EQ(Count(errors, "error"), 4) << errors;
    for (const char* pattern :
         {"子目录/b.h:2:[0-9]+: error: [^\n]*inHeader", "a.asc:3:[0-9]+: error: [^\n]*inKernel",
          "a.asc:6:[0-9]+: error: no matching function", "a.asc:8:13: error: [^\n]*afterLaunch"}) {
        EXPECT_THAT(errors, testing::ContainsRegex(pattern));
    }
    EXPECT_THAT(errors, HasSubstr("K<<<1,"));
    EXPECT_THAT(errors, HasSubstr("cubelab lacks it"));
    EXPECT_EQ(Count(errors, "cubelab"), 1) << "none of the driver's own names and files shows: " << errors;
    EXPECT_THAT(errors, Not(HasSubstr("--npu-arch")));
}

TEST_F(CompileError, SuggestsTheSpellingOfACallThatNothingElseUses)
{
    EXPECT_THAT(Refusal(CompileText(R"(#include "kernel_operator.h"
        __global__ __vector__ void K() { AscendC::GetSubBlokNum(); })")),
                HasSubstr("did you mean 'GetSubBlockNum'"));
}

TEST_F(CompileError, NamesWhatTheDialectForbids)
{
    const std::string errors = Refusal(CompileText(R"(__global__ __mix__(2, 1) void Ratio() {}
        __global__ __cube__ void Good() {}
        __global__ __cube__ int Value() { return 0; }
        int main() { Ratio<<<1>>(); })"));
    EXPECT_THAT(errors, HasSubstr("mixed in the ratio 1:0, 0:1, 1:1 or 1:2"));
    EXPECT_THAT(errors, testing::ContainsRegex("a.asc:3:[0-9]+: error: a kernel must return void"));
    EXPECT_THAT(errors, testing::ContainsRegex("a.asc:4:[0-9]+: error: a launch has the form"));
    EXPECT_THAT(errors, Not(HasSubstr("_Pragma")));
}

TEST_F(CompileError, NamesAKernelThatOnlyTheHostInstantiates)
{
    EXPECT_THAT(Refusal(CompileText(R"(template <int N> __global__ __vector__ void K() {}
                                       int main() { K<g_coreType><<<1>>>(); })")),
                HasSubstr("K<0>()' exists only for the host"));
}

TEST_F(CompileError, WarnsOfAVariableThatTheCoresNeverInitialise)
{
    const ProcessResult result = CompileText(R"(int Compute();
        static const int scale = Compute();
        static const int hostOnly = Compute();
        int Host() { return hostOnly; }
        __global__ __mix__(1, 2) void K(int* out) { *out = scale; })");
    EXPECT_EQ(result.status, 0);
    EXPECT_EQ(Count(result.err, "warning"), 1) << result.err;
    EXPECT_THAT(result.err, HasSubstr("'scale'"));
}

TEST_F(CompileError, PointsToWhatIsSupported)
{
    const auto errors = [](const std::string& body) {
        return Refusal(CompileText("__global__ __cube__ void K() { " + body + "; }"));
    };
    EXPECT_THAT(errors("AscendC::Unheard()"), testing::ContainsRegex("'Unheard'.*docs/compatibility.md"));
    EXPECT_THAT(errors("int x = nullptr"), Not(HasSubstr("docs/")));
}

TEST_F(CompileError, NamesAMatmulSettingThatTheChipLacks)
{
    const char* source = R"(#include "lib/matmul_intf.h"
        using namespace AscendC;
        constexpr MatmulConfig RELU = [] { MatmulConfig config = CFG_NORM; config.enableRelu = true; return config; }();
        using Half = MatmulType<TPosition::GM, CubeFormat::ND, half>;
        __global__ __cube__ void K() { MatmulImpl<Half, Half, Half, Half, RELU>().IterateAll(GlobalTensor<half>()); })";
    EXPECT_THAT(Refusal(CompileText(source)), HasSubstr("enableRelu needs dav-3510"));
}

TEST_F(CompileError, HintsAtTheOtherArchitecture)
{
    for (const char* source : {
             "#if __NPU_ARCH__ != 3510\n#error needs Ascend 950\n#endif\n__global__ __cube__ void K() {}",
             "#if __NPU_ARCH__ == 3510\n__global__ __cube__ void K() {}\n#endif\nint main() { K<<<1>>>(); }",
         }) {
        EXPECT_THAT(Refusal(CompileText(source)), HasSubstr("pass --npu-arch=dav-3510"));
        const ProcessResult right = CompileText(source, {"--npu-arch=dav-3510"});
        EXPECT_EQ(right.status, 0);
        EXPECT_THAT(right.err, HasSubstr("warning: the host code compiles only with __NPU_ARCH__ defined"));
    }
    EXPECT_THAT(Refusal(CompileText("__global__ __cube__ void K() { static_assert(__NPU_ARCH__ == 2201); }",
                                    {"--npu-soc=Ascend950PR_9599"})),
                HasSubstr("pass --npu-arch=dav-2201"));
}

TEST_F(CompileError, WarnsOfAKernelThatIsEmptyOnThisArchitecture)
{
    const char* source = R"(#include "probes.h"
        __global__ __vector__ void EmptyEverywhere() {}
        __global__ __cube__ void For950() {
        #if __NPU_ARCH__ == 3510
            cube::Probe();
        #endif
        })";
    const ProcessResult result = CompileText(source);
    EXPECT_EQ(result.status, 0);
    EXPECT_EQ(result.err,
              "a.asc: warning: kernel 'For950()' does nothing on dav-2201, but it has code for dav-3510; "
              "pass --npu-arch=dav-3510\n");
    EXPECT_EQ(CompileText(source, {"--npu-arch=dav-3510"}).err, "");
}

}  // namespace
}  // namespace cubelab::driver
