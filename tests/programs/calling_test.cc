// The ways to call a kernel from a source that has no <<<>>>.
#include "tests/driver/workspace.h"

namespace cubelab::driver {
namespace {

class Calling : public Workspace {
protected:
    static ProcessResult Run(const Words& arguments)
    {
        return driver::Run(Command{{Installed("bin/cubelab"), "run"}}.Add(arguments));
    }

    static void WriteLaunchedKernel()
    {
        Write("include/scale.h", "struct Scale { int times; int plus; };\n");
        Write("kernel.cpp", R"(#include "scale.h"
            extern "C" __global__ __aicore__ void affine(GM_ADDR out, Scale scale, const float, uint32_t x = 0) {
                *(__gm__ int*)out = scale.times * x + scale.plus + OFFSET;
            }
            template <int> __global__ __aicore__ void generic() {})");
        Write("main.cpp", R"(#include <cstdio>
            #include "acl/acl.h"
            #include "aclrtlaunch_affine.h"
            #include "scale.h"
            int main() {
                void* out;
                int result = 0;
                Scale scale{3, 4};
                aclrtSetDevice(0);
                aclrtMalloc(&out, 4, ACL_MEM_MALLOC_HUGE_FIRST);
                const uint32_t status = ACLRT_LAUNCH_KERNEL(affine)(1, nullptr, out, &scale, 0.5F, 10);
                aclrtSynchronizeDevice();
                aclrtMemcpy(&result, 4, out, 4, ACL_MEMCPY_DEVICE_TO_HOST);
                std::printf("%u %d %s\n", status, result, aclrtGetSocName());
            })");
    }
};

TEST_F(Calling, RunWritesTheLaunchHeadersItself)
{
    WriteLaunchedKernel();
    const ProcessResult result = Run({"main.cpp", "kernel.cpp", "-I", "include", "-D", "OFFSET=100", "--no-time"});
    EXPECT_EQ(result.out + result.err, "0 134 Ascend910B3\n");
}

TEST_F(Calling, AProjectOfTheOlderKindBuildsAndInstalls)
{
    WriteLaunchedKernel();
    Write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.16)
        project(demo CXX)
        include(${ASCEND_CANN_PACKAGE_PATH}/compiler/tikcpp/ascendc_kernel_cmake/ascendc.cmake)
        ascendc_library(kernels SHARED kernel.cpp)
        ascendc_compile_definitions(kernels PRIVATE -DOFFSET=200)
        ascendc_include_directories(kernels PRIVATE include)
        add_executable(demo main.cpp)
        target_include_directories(demo PRIVATE include)
        target_link_libraries(demo PRIVATE host_intf_pub kernels))");
    Output({"cmake", "-B", "build", "-G", "Ninja", "-DCMAKE_CXX_COMPILER=g++", "-DSOC_VERSION=ascend950pr_9599",
            "-DASCEND_CANN_PACKAGE_PATH=" + Installed("")});
    Output({"cmake", "--build", "build", "--target", "kernels"});
    EXPECT_THAT(Output({"ls", "build/include/kernels"}), HasSubstr("aclrtlaunch_affine.h"));
    Output({"cmake", "--build", "build"});
    EXPECT_EQ(Output({"build/demo"}), "0 234 Ascend950PR_9599\n");
    EXPECT_THAT(Output({"cmake", "--install", "build", "--prefix", "out"}),
                HasSubstr("out/include/kernels/aclrtlaunch_affine.h"));
}

TEST_F(Calling, AProjectOfTheOlderKindKeepsTheHostsOptionsFromItsKernels)
{
    WriteLaunchedKernel();
    Write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.16)
        project(demo CXX)
        add_compile_options(-fconcepts-diagnostics-depth=2)
        add_definitions(-DFOR_HOST -fno-var-tracking-assignments)
        include_directories(include for_host)
        include(${ASCEND_CANN_PACKAGE_PATH}/compiler/tikcpp/ascendc_kernel_cmake/ascendc.cmake)
        add_subdirectory(ops)
        add_executable(demo main.cpp)
        target_link_libraries(demo PRIVATE kernels))");
    Write("ops/CMakeLists.txt", R"(ascendc_library(kernels STATIC kernel.cpp)
        target_compile_options(kernels PRIVATE -fipa-pta)
        ascendc_compile_definitions(kernels PRIVATE $<0:FOR_HOST> "$<1:-DFIRST=(1 + 1)>" SECOND=5)
        ascendc_compile_options(kernels PRIVATE "SHELL:-D WANTED" -mllvm -cce-any=1 -mllvm -cce-other=1)
        ascendc_include_directories(kernels PRIVATE ../include))");
    Write("for_host/host.h", "");
    Write("ops/kernel.cpp", R"(#include "scale.h"
        #if defined(FOR_HOST) || __has_include("host.h")
        #error
        #elif defined(WANTED) && __CCE_AICORE__ == 310
        #define OFFSET FIRST * SECOND * THIRD
        extern "C" __global__ __aicore__ void affine(GM_ADDR out, Scale, float, uint32_t) { *(__gm__ int*)out = OFFSET; }
        #endif)");
    for (const std::string generator : {"Ninja", "Unix Makefiles"}) {
        Output({"cmake", "-B", generator, "-G", generator, "-DCMAKE_CXX_COMPILER=g++", "-DSOC_VERSION=Ascend950DT_9578",
                "-DASCEND_CANN_PACKAGE_PATH=" + Installed("")});
        for (const std::string third : {"3", "4"}) {
            Write("include/scale.h", "struct Scale { int times; int plus; };\n#define THIRD " + third);
            Output({"cmake", "--build", generator});
            EXPECT_EQ(Output({generator + "/demo"}), "0 " + third + "0 Ascend950DT_9578\n");
        }
    }
}

TEST_F(Calling, ALibraryLeavesOutASourceThatNeedsAnUnsupportedPart)
{
    WriteLaunchedKernel();
    Write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.16)
        project(demo CXX)
        include(${ASCEND_CANN_PACKAGE_PATH}/compiler/tikcpp/ascendc_kernel_cmake/ascendc.cmake)
        ascendc_library(kernels STATIC kernel.cpp tiles.cpp)
        ascendc_compile_definitions(kernels PRIVATE -DOFFSET=0)
        ascendc_include_directories(kernels PRIVATE include)
        add_executable(demo main.cpp tiles_call.cpp)
        target_include_directories(demo PRIVATE include)
        target_link_libraries(demo PRIVATE kernels))");
    Write("tiles.cpp", R"(
        #include <pto/pto-inst.hpp>
        #include "lib/hccl/hccl.h"
        using namespace pto;
        extern "C" __global__ AICORE void tiled(GM_ADDR out, int64_t count) { TLOAD(out, count); })");
    Write("tiles_call.cpp", R"(#include <cstdio>
        #include <cstdlib>
        #include "acl/acl.h"
        #include "aclrtlaunch_tiled.h"
        static const bool called = [] {
            if (std::getenv("TILED") == nullptr) return false;
            aclrtSetDevice(0);
            ACLRT_LAUNCH_KERNEL(tiled)(8, nullptr, nullptr, 5);
            std::printf("%d ", aclrtSynchronizeDevice() != ACL_SUCCESS);
            return true;
        }();)");
    Output({"cmake", "-B", "build", "-G", "Ninja", "-DASCEND_CANN_PACKAGE_PATH=" + Installed("")});
    EXPECT_THAT(Output({"cmake", "--build", "build"}),
                HasSubstr("tiles.cpp:2:18: warning: 'pto/pto-inst.hpp' belongs to PTO, which cubelab does not "
                          "support. tiles.cpp is left out, and to launch tiled is an error"));
    EXPECT_EQ(Output({"build/demo"}), "0 34 Ascend910B3\n");

    const ProcessResult result = Execute({"env", "TILED=1", "build/demo"});
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.out, testing::StartsWith("1 "));
    EXPECT_THAT(result.err, testing::AllOf(HasSubstr("tiles.cpp:2: error"), HasSubstr("uses PTO")));
}

TEST_F(Calling, ASourceIsLeftOutOnlyIfLaunchFunctionsCanTakeItsPlace)
{
    const auto compile = [](const std::string& text) {
        Write("a.asc", text);
        return Compile({"--aclrtlaunch", "--leave-out-unsupported", "-c", "a.asc"});
    };
    const std::string kernel = "__global__ __aicore__ void K() { Hccl<1> cards; }\n";
    const ProcessResult alone = compile(kernel);
    EXPECT_EQ(alone.status, 0);
    EXPECT_THAT(alone.err, HasSubstr("warning: 'Hccl' belongs to communication between cards"));
    EXPECT_THAT(Refusal(compile(kernel + "void Start() { K<<<1>>>(); }")), HasSubstr("error: 'Hccl' belongs"));
    EXPECT_THAT(Refusal(compile("template <int> " + kernel)), HasSubstr("error: 'Hccl' belongs"));
    EXPECT_THAT(Refusal(compile("__global__ __aicore__ void K() { Misspelt(); }")), HasSubstr("'Misspelt'"));
}

TEST_F(Calling, ATestRunsAnOperatorWithItsTilingDataAndKey)
{
    Write("tiling.h", "struct Inner { int a; };\nstruct Tiling { int first; Inner inner; int list[2]; };\n");
    Write("op.cpp", R"(#include "kernel_operator.h"
        #include "tiling.h"
        extern "C" __global__ __aicore__ void op(GM_ADDR out, GM_ADDR workspace, GM_ADDR tiling) {
            REGISTER_TILING_DEFAULT(Tiling);
            REGISTER_TILING_FOR_TILINGKEY("TILING_KEY_VAR == 2", Inner);
            __gm__ int* cell = (__gm__ int*)out + 16 * (g_coreType == AscendC::AIV ? AscendC::GetBlockIdx() : 4);
            if (TILING_KEY_IS(1)) {
                GET_TILING_DATA(data, tiling);
                *cell = data.first + (workspace - GetSysWorkSpacePtr()) / (1 << 20);
                assert(AscendC::GetUserWorkspace(workspace) == workspace);
            } else if (TILING_KEY_LIST(2, 3)) {
                KERNEL_TASK_TYPE(3, KERNEL_TYPE_MIX_AIC_1_1);
                GET_TILING_DATA_MEMBER(Tiling, inner, inner, tiling);
                GET_TILING_DATA_PTR_WITH_STRUCT(Tiling, all, tiling);
                COPY_TILING_WITH_STRUCT(Inner, all->inner, again);
                COPY_TILING_WITH_ARRAY(int, 2, all->list, list);
                *cell = inner.a + again->a + (*list)[1];
            }
        })");
    Write("test.cpp", R"(#include <cstdio>
        #include "tikicpulib.h"
        #include "tiling.h"
        extern "C" __global__ __aicore__ void op(GM_ADDR out, GM_ADDR workspace, GM_ADDR tiling);
        int main(int argc, char** argv) {
            auto* out = (int*)AscendC::GmAlloc(80 * sizeof(int));
            auto* workspace = (uint8_t*)AscendC::GmAlloc((16 << 20) + 32);
            auto* tiling = (uint8_t*)AscendC::GmAlloc(sizeof(Tiling));
            const Tiling values{1, {20}, {300, 400}};
            if (memcpy_s(tiling, 4, &values, sizeof values) == EOK) { return 3; }
            memcpy_s(tiling, sizeof values, &values, sizeof values);
            ICPU_SET_TILING_KEY(argv[1][0] - '0');
            if (argc > 2) { AscendC::SetKernelMode(argv[2][0] == 'c' ? KernelMode::AIC_MODE : KernelMode::MIX_MODE); }
            ICPU_RUN_KF(op, 1, (uint8_t*)out, workspace, tiling);
            std::printf("%d %d %d", out[0], out[16], out[64]);
            AscendC::GmFree(out);
        })");
    CompileCleanly({"-c", "test.cpp"});
    CompileCleanly({"test.o", "-DHAVE_WORKSPACE", "-DHAVE_TILING", "-x", "asc", "op.cpp"});
    EXPECT_EQ(Output({"./a.out", "1"}), "17 0 0");
    EXPECT_EQ(Output({"./a.out", "2", "cube"}), "0 0 440");
    EXPECT_EQ(Output({"./a.out", "2", "mixed"}), "440 440 440");
    EXPECT_EQ(Output({"./a.out", "4"}), "0 0 0");
    const ProcessResult otherType = Execute({"./a.out", "3"});
    EXPECT_EQ(otherType.status, 1);
    EXPECT_THAT(otherType.err, testing::AllOf(HasSubstr("op.cpp:12: error"), HasSubstr("-D TILING_KEY_VAR=3")));

    CompileCleanly({"test.o", "-DTILING_KEY_VAR=3", "-x", "asc", "op.cpp"});
    EXPECT_EQ(Output({"./a.out", "0"}), "440 0 440");
}

TEST_F(Calling, AMarkedParameterBecomesTheUsersWorkspace)
{
    Write("a.asc", R"(#include <cstdio>
        #include "acl/acl.h"
        __global__ __vector__ void K(__kfc_workspace__ __gm__ uint8_t* workspace, GM_ADDR whole) {
            std::printf("%td %td", GetSysWorkSpacePtr() - whole, workspace - whole);
        }
        int main() {
            void* whole;
            aclrtSetDevice(0);
            aclrtMalloc(&whole, 16 << 20, ACL_MEM_MALLOC_HUGE_FIRST);
            K<<<1>>>((uint8_t*)whole, (uint8_t*)whole);
        })");
    CompileCleanly({"a.asc"});
    EXPECT_EQ(Output({"./a.out"}), "0 16777216");
}

}  // namespace
}  // namespace cubelab::driver
