// Projects that use find_package(ASC).
#include "tests/driver/workspace.h"

namespace cubelab::driver {
namespace {

class CMakeLanguage : public Workspace {
protected:
    /// Runs a command as after `source set_env.sh`.
    static std::string InEnvironment(const Words& words)
    {
        return Output(Command{{"bash", "-c", R"(source "$0" && exec "$@")", Installed("set_env.sh")}}.Add(words).words);
    }

    static void BuildsEveryKindOfTarget(const std::string& generator)
    {
        Write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.16)
            set(CMAKE_ASC_ARCHITECTURES dav-2201 CACHE STRING "")
            find_package(ASC REQUIRED)
            project(demo LANGUAGES ASC CXX)
            set(CMAKE_SKIP_RPATH TRUE)
            add_compile_options("SHELL:$<$<COMPILE_LANGUAGE:ASC>:-Xhost-start -fstack-protector-strong -Xhost-end>")
            add_link_options(-s)
            link_directories($ENV{ASCEND_HOME_PATH}/lib64)
            add_library(fixed STATIC fixed.asc)
            target_include_directories(fixed PRIVATE "my include")
            add_library(dynamic SHARED dynamic.cpp)
            set_source_files_properties(dynamic.cpp PROPERTIES LANGUAGE ASC)
            target_compile_options(dynamic PRIVATE $<$<COMPILE_LANGUAGE:ASC>:--npu-arch=dav-2201>)
            add_executable(demo main.cpp ${LAUNCHER})
            target_link_options(demo PRIVATE LINKER:-rpath,build)
            target_link_libraries(demo fixed dynamic ascendcl tiling_api platform m dl)
        )");
        Write("my include/value.h", "#define VALUE 1\n");
        Write("fixed.asc", R"(#include "probes.h"
            #ifdef __DAV_CUBE__
            #include "value.h"
            #endif
            __global__ __cube__ void K() { printf(" %d %d", VALUE, __NPU_ARCH__); }
            void Fixed() { K<<<1>>>(); })");
        Write("dynamic.cpp", R"(#include "probes.h"
            __global__ __vector__ void L() { printf(" %d", __NPU_ARCH__); }
            void Dynamic() { L<<<2>>>(); })");
        Write("main.cpp", R"(#include "acl/acl.h"
            #ifdef __clang__
            #error
            #endif
            void Fixed();
            void Dynamic();
            int main() { Fixed(); Dynamic(); return aclInit(nullptr); })");
        InEnvironment({"cmake", "-B", "build", "-G", generator, "-DCMAKE_CXX_COMPILER=g++",
                       "-DCMAKE_BUILD_TYPE=Release", "-DCMAKE_ASC_ARCHITECTURES=dav-3510",
                       "-DLAUNCHER=" + RecordingLauncher()});
        Output({"cmake", "--build", "build"});
        EXPECT_EQ(Output({"build/demo"}), "K<1> 1:0 1 3510\nL<2> 0:1 2201\n");

        Write("my include/value.h", "#define VALUE 2\n");
        EXPECT_EQ(Count(Output({"cmake", "--build", "build"}), "Building"), 1);
        EXPECT_EQ(Output({"build/demo"}), "K<1> 1:0 2 3510\nL<2> 0:1 2201\n");
    }
};

TEST_F(CMakeLanguage, WorksWithMake) { BuildsEveryKindOfTarget("Unix Makefiles"); }
TEST_F(CMakeLanguage, WorksWithNinja) { BuildsEveryKindOfTarget("Ninja"); }

TEST_F(CMakeLanguage, NeedsOnlyThePrefixAndNoOtherLanguage)
{
    Write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.16)
        set(CMAKE_ASC_STANDARD 20)
        find_package(ASC REQUIRED)
        project(demo LANGUAGES ASC)
        add_library(part STATIC part.asc)
        add_executable(demo main.asc)
        target_link_libraries(demo part)
    )");
    Write("part.asc", "int Part() { return __cplusplus / 100 % 100; }");
    Write("main.asc", "int Part();\nint main() { return Part(); }");
    Output({"cmake", "-B", "build", "-G", "Ninja", "-DCMAKE_PREFIX_PATH=" + Installed(""),
            "-DCMAKE_ASC_COMPILER_LAUNCHER=env;LAUNCHED=1"});
    EXPECT_EQ(Count(Output({"cmake", "--build", "build", "--verbose"}), "env LAUNCHED=1"), 2);
    EXPECT_EQ(Execute({"build/demo"}).status, 20);
}

TEST_F(CMakeLanguage, HasTheVendorsFunctionsForKernelTargets)
{
    Write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.16)
        find_package(ASC REQUIRED)
        project(demo LANGUAGES ASC)
        ascendc_library(part SHARED part.cpp)
        ascendc_compile_definitions(part PRIVATE -DONE=1 TWO=2)
        ascendc_include_directories(part "my include")
        ascendc_compile_options(part PRIVATE -DSIDE=4 -forward-options-to-host-compiler -DSIDE=5)
        add_executable(demo main.asc ${LAUNCHER})
        target_link_libraries(demo part)
    )");
    Write("my include/three.h", "#define THREE 3\n");
    Write("part.cpp", R"(#include "probes.h"
        #include "three.h"
        __global__ __cube__ void K(int host) { printf(" %d%d%d%d%d", ONE, TWO, THREE, SIDE, host); }
        void Part() { K<<<1>>>(SIDE); })");
    Write("main.asc", "void Part();\nint main() { Part(); }");
    InEnvironment({"cmake", "-B", "build", "-G", "Ninja", "-DLAUNCHER=" + RecordingLauncher()});
    Output({"cmake", "--build", "build"});
    EXPECT_EQ(Output({"build/demo"}), "K<1> 1:0 12345\n");
}

TEST_F(CMakeLanguage, TheDriverCanBeTheCAndCxxCompilerToo)
{
    Write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.16)
        find_package(ASC)
        project(demo LANGUAGES C CXX ASC)
        add_executable(demo main.cpp part.c)
    )");
    Write("part.c", "int Part(void) { int class = 7; return class; }");
    Write("main.cpp", "extern \"C\" int Part();\nint main() { return Part(); }");
    InEnvironment(
        {"cmake", "-B", "build", "-G", "Ninja", "-DCMAKE_C_COMPILER=bisheng", "-DCMAKE_CXX_COMPILER=bisheng"});
    Output({"cmake", "--build", "build"});
    EXPECT_EQ(Execute({"build/demo"}).status, 7);
}

}  // namespace
}  // namespace cubelab::driver
