// Variables that are one for each core, what build modes remove, and what is refused by name.
#include "tests/driver/workspace.h"

namespace cubelab::driver {
namespace {

using Scope = Workspace;

TEST_F(Scope, ABlockLocalVariableIsOneForEachCoreAndLaunchInAllSources)
{
    Write("shared.h", R"(#include "kernel_operator.h"
        __BLOCK_LOCAL__ __inline__ int64_t total = 100;
        __aicore__ void Count(int by);)");
    Write("count.asc", R"(#include "shared.h"
        __aicore__ void Count(int by) { total += by; })");
    Write("a.asc", R"(#include <ctime>
        #include <mutex>
        #include "shared.h"
        #include "acl/acl.h"
        struct Pair { char tag; int64_t value; };
        [[block_local]] static Pair pair;
        __global__ __mix__(1, 2) void Kernel() {
            const uint64_t start = clock();
            Count(AscendC::GetBlockIdx() + 1);
            pair.value += g_coreType;
            AscendC::SyncAll<false>();
            Count(10);
            AscendC::printf("%d:%d:%d ", total, (int)pair.value, clock() > start);
        }
        void Prepare() { static std::once_flag once; std::call_once(once, [] { aclInit(nullptr); aclrtSetDevice(0); }); }
        int main() { Prepare(); for (int i = 0; i < 2; ++i) { Kernel<<<2, nullptr, nullptr>>>(); } })");
    CompileCleanly({"a.asc", "count.asc"});
    const std::string output = Output({"./a.out"});
    for (const char* core : {"111:1:1", "112:1:1", "111:2:1", "112:2:1", "113:2:1", "114:2:1"}) {
        EXPECT_EQ(Count(output, core), 2) << output;
    }
}

TEST_F(Scope, AssertionsLastAsLongAsTheVendorsDo)
{
    Write("a.asc", R"(#include "basic_api/kernel_operator_common_intf.h"
        #include "kernel_common.h"
        #include "acl/acl.h"
        __global__ __vector__ void Kernel(int n) {
            __local_mem__ float* unused = nullptr;
            PRELOAD(4);
            AscendC::PrintTimeStamp(70000);
            ASSERT(n > 0 && "positive");
            ASCENDC_ASSERT(n > 1, { KERNEL_LOG(KERNEL_ERROR, "n is %d", n); });
            ascendc_assert(n > 2, "too few");
        }
        int main() { aclInit(nullptr); aclrtSetDevice(0); Kernel<<<1, nullptr, nullptr>>>(1); })");
    CompileCleanly({"a.asc", "-DNDEBUG"});
    EXPECT_EQ(Output({"./a.out"}), "");
    CompileCleanly({"a.asc", "-DASCENDC_CPU_DEBUG=1", "-DASCENDC_TIME_STAMP_ON"});
    const ProcessResult result = Execute({"./a.out"});
    EXPECT_THAT(result.out, testing::AllOf(HasSubstr("descId is 70000"), HasSubstr("[KERNEL_ERROR] n is 1")));
    EXPECT_THAT(result.err, HasSubstr("n > 1"));

    // The Matmul reports its misuse in every build.
    Write("b.asc", "#include \"lib/matmul_intf.h\"\nascendc_assert(own);");
    const std::string text = CompileCleanly({"b.asc", "-E", "-DNDEBUG"});
    EXPECT_THAT(text, testing::AllOf(HasSubstr("IterateBatch needs a tiling"), Not(HasSubstr("(own)"))));
}

TEST_F(Scope, SimtIsAnErrorOnlyWhereItWouldRun)
{
    Write("a.asc", R"(#include "kernel_operator.h"
        __simt_callee__ __aicore__ inline int Lane() { return threadIdx.x; }
        template <class T> __simt_vf__ __launch_bounds__(64) inline void Threads(T* to) { to[Lane()] = blockIdx.x; }
        __aicore__ inline void Start(GM_ADDR to) { asc_vf_call<Threads<uint8_t>>(dim3(64), to); }
        __global__ __vector__ void Kernel(GM_ADDR to) { if constexpr (STARTS) { Start(to); } })");
    CompileCleanly({"--npu-arch=dav-3510", "-c", "a.asc", "-DSTARTS=0"});
    const ProcessResult result = Compile({"--npu-arch=dav-3510", "-c", "a.asc", "-DSTARTS=1"});
    EXPECT_NE(result.status, 0);
    EXPECT_THAT(result.err, testing::ContainsRegex("^a.asc:4:[0-9]+: error: cubelab does not support SIMT"));
    EXPECT_EQ(Count(result.err, "error"), 1);
}

TEST_F(Scope, WhatIsLeftOutIsNamedInOneError)
{
    for (const auto& [code, part] : {std::pair{"#include \"simt_api/asc_simt.h\"", "SIMT"},
                                     {"#include \"lib/hccl/hccl.h\"", "between cards"},
                                     {"Hccl<HCCL_SERVER_TYPE_AICPU> cards;", "between cards"},
                                     {"__aicpu__ int Kernel(void*);", "AI CPU"},
                                     {"auto made = aclrtcCreateProg();", "run-time compilation"},
                                     {"ConvApi::Conv3D<float> convolution;", "Conv3D"},
                                     {"KfcWorkspace messages(nullptr);", "cube groups"}}) {
        Write("a.asc", code);
        const ProcessResult result = Compile({"-fsyntax-only", "a.asc"});
        EXPECT_NE(result.status, 0);
        EXPECT_EQ(Count(result.err, "\n"), 1) << result.err;
        EXPECT_THAT(result.err, testing::AllOf(HasSubstr("a.asc:1:"), HasSubstr(part), HasSubstr("does not support")));
    }
}

}  // namespace
}  // namespace cubelab::driver
