// Programs of several sources, and libraries.
#include <filesystem>

#include "tests/driver/workspace.h"

namespace cubelab::driver {
namespace {

class Linking : public Workspace {
protected:
    /// A source with names that every such source has, and one function of its own.
    static void WritePart(const std::string& name, int value)
    {
        Write(name + ".asc", "#define VALUE " + std::to_string(value) + "\n#define NAME " + name + R"(
            #include "probes.h"
            static __global__ __vector__ void Static() { printf(" %d", VALUE); }
            namespace { __global__ __cube__ void Unnamed() { printf(" %d", VALUE); } }
            template <class T> __global__ __vector__ void Shared(T t) { printf(" %d", t); }
            __attribute__((visibility("default"))) void NAME() { Static<<<1>>>(); Unnamed<<<1>>>(); Shared<<<1>>>(VALUE); }
        )");
    }

    Linking()
    {
        WritePart("One", 1);
        WritePart("Two", 2);
        Write("main.cpp", "void One(); void Two(); int main() { One(); Two(); }");
    }

    static constexpr const char* BOTH_PARTS =
        "Static<1> 0:1 1\nUnnamed<1> 1:0 1\nShared<1> 0:1 1\nStatic<1> 0:1 2\nUnnamed<1> 1:0 2\nShared<1> 0:1 2\n";
};

TEST_F(Linking, KernelsOfTheSameNameStayApart)
{
    EXPECT_EQ(Launches({"main.cpp", "One.asc", "Two.asc", "-ffunction-sections", "-Wl,--gc-sections", "-flto"}),
              BOTH_PARTS);
}

TEST_F(Linking, ObjectsAndArchivesSuitAnotherLinker)
{
    CompileCleanly({"-c", "One.asc", "main.cpp"});
    CompileCleanly({"-lib", "Two.asc", "-o", "libtwo.a"});
    EXPECT_EQ(Launches({"main.o", "One.o", "-L.", "-ltwo", "-lascendcl", "-l", "tiling_api"}), BOTH_PARTS);
    Output({"g++", "main.o", "One.o", "libtwo.a", RecordingLauncher(), "-Wl,--gc-sections", "-L" + Installed("lib64"),
            "-lascendcl", "-Wl,-rpath," + Installed("lib64")});
    EXPECT_EQ(Output({"./a.out"}), BOTH_PARTS);
}

TEST_F(Linking, SharedLibrariesKeepTheirOwnKernels)
{
    CompileCleanly({"-shared", "One.asc", "-o", "libone.so"});
    CompileCleanly({"--shared", "-fvisibility=hidden", "-Wl,--no-undefined", "Two.asc", "-o", "libtwo.so"});
    EXPECT_EQ(Launches({"main.cpp", "./libone.so", "./libtwo.so"}), BOTH_PARTS);
}

TEST_F(Linking, ALaunchTakesAnyPointerForAnyOther)
{
    Write("a.asc", R"(#include "probes.h"
        template <class T> __global__ __cube__ void K(GM_ADDR a, __gm__ const T* b, __gm__ void* c) {
            printf(" %d %d %d", a ? *a : -1, b ? (int)*b : -1, c != nullptr);
        }
        int main() {
            short values[] = {7, 8};
            void* raw = values;
            K<short><<<1>>>(raw, static_cast<const void*>(values + 1), values);
            K<<<1>>>(values + 1, values, nullptr);
            K<int><<<1>>>(0, NULL, {});
            K<short><<<1>>>(FIRST raw, raw, raw);
        })");
    EXPECT_EQ(Launches({"a.asc", "-DFIRST="}), "K<1> 1:0 7 8 1\nK<1> 1:0 8 7 0\nK<1> 1:0 -1 -1 0\nK<1> 1:0 7 7 1\n");
    EXPECT_THAT(Refusal(Compile({"a.asc", "-DFIRST=(const void*)"})), HasSubstr("a.asc:11"));
}

TEST_F(Linking, AKernelThatOnlyTheCoresSeeHasALaunchFunction)
{
    Write("kernels.asc", R"(#include "probes.h"
        namespace ops {
        struct Shared { int value; };
        #if __CCE_AICORE__ >= 220
        __global__ __vector__ void Inner(Shared shared) { printf(" %d", shared.value); }
        #endif
        void Launch() { Inner<<<1>>>(Shared{5}); }
        }
        #ifdef __DAV_C220_CUBE__
        struct Hidden { int value; };
        extern "C" __global__ __cube__ void outer(__gm__ Hidden* hidden, int) { printf(" %d", hidden->value); }
        #endif
        #if __CCE_AICORE__ == 310
        extern "C" __global__ __cube__ void absent() {}
        #endif)");
    Write("main.cpp", R"(#include "aclrtlaunch_outer.h"
        namespace ops { void Launch(); }
        int main() { int six = 6; ops::Launch(); return ACLRT_LAUNCH_KERNEL(outer)(2, nullptr, &six, 0); })");
    CompileCleanly({"--aclrtlaunch-headers", "kernels.asc"});
    EXPECT_FALSE(std::filesystem::exists("aclrtlaunch_absent.h"));
    EXPECT_EQ(Launches({"--aclrtlaunch", "kernels.asc", "main.cpp"}), "Inner<1> 0:1 5\nouter<2> 1:0 6\n");

    Write("value.asc", "#ifdef __CCE_AICORE__\nstruct Unseen {};\n__global__ __cube__ void K(Unseen) {}\n#endif\n");
    EXPECT_THAT(Compile({"--aclrtlaunch", "-c", "value.asc"}).err,
                HasSubstr("'K' gets no launch function, because the host does not see 'Unseen'"));
}

TEST_F(Linking, KernelsHelpersAndVariablesCrossSources)
{
    Write("api.h", R"(#include "probes.h"
        extern __gm__ int calls;
        __aicore__ void Outer(int depth);
        extern "C" __aicore__ void Inner(int depth);
        template <class T> __aicore__ T Twice(T value);
        struct Op { __aicore__ void Process(); };
        __global__ __aicore__ void Kernel();
        template <int N> __global__ __vector__ void Instance();
    )");
    Write("kernel.asc", R"(#include "api.h"
        __global__ __aicore__ void Kernel() { Outer(1); }
        template <int N> __global__ __vector__ void Instance() { Op().Process(); printf(" %d", Twice(N)); }
        template __global__ __vector__ void Instance<21>();
    )");
    Write("outer.asc", R"(#include "api.h"
        __gm__ int calls = 100;
        __aicore__ void Outer(int depth) { ++calls; Inner(depth); }
        __aicore__ void Op::Process() { printf(" process %d", g_coreType); }
    )");
    Write("inner.asc", R"(#include "api.h"
        extern "C" __aicore__ void Inner(int depth) {
            if (depth > 0) { return Outer(depth - 1); }
            if ASCEND_IS_AIC { cube::Probe(); } else { vector::Probe(); }
            printf(" %d@%d", calls, g_coreType);
        }
        template <class T> __aicore__ T Twice(T value) { return value * 2; }
        template int Twice(int);
    )");
    Write("host.asc", "#include \"api.h\"\nint main() { Kernel<<<1>>>(); Instance<21><<<2>>>(); }");
    CompileCleanly({"-dc", "outer.asc", "inner.asc"});
    EXPECT_EQ(Launches({"host.asc", "kernel.asc", "outer.o", "inner.o"}),
              "Kernel<1> 1:2 102@1 104@2\nInstance<2> 0:1 process 2 42\n");
    EXPECT_THAT(Refusal(Compile({"host.asc", "kernel.asc", "inner.o"})),
                testing::ContainsRegex("undefined .*symbol: Outer\\(int\\)"));
}

}  // namespace
}  // namespace cubelab::driver
