// Programs of one source: launches, parameters and kernel types.
#include "tests/driver/workspace.h"

namespace cubelab::driver {
namespace {

using Dialect = Workspace;

TEST_F(Dialect, BufferSizesMinAndMaxNeedNoInclude)
{
    Write("a.asc", R"(#include <algorithm>
        #include "probes.h"
        namespace own { template <class T, class U> constexpr auto max(const T& a, const U& b) { return a + b; } }
        __global__ __cube__ void K(unsigned x) {
            using namespace own;
        #if __NPU_ARCH__ == 3510
            static_assert(std::is_same_v<__fp8e4m3, fp8_e4m3fn_t> && std::is_same_v<__fp4e2m1x2, fp4x2_e2m1_t>);
        #endif
            printf(" %d %d %d", (int)min(ASC_UB_SIZE, ASC_L1_SIZE), (int)ASC_L0C_SIZE, max(x, 2U));
        }
        using namespace std;
        int main() { K<<<1>>>(min(7, 9)); })");
    EXPECT_THAT(Launches({"a.asc", "--npu-arch=dav-2201"}), HasSubstr(" 196352 131072 9"));
    EXPECT_THAT(Launches({"a.asc", "--npu-arch=dav-3510"}), HasSubstr(" 253952 262144 9"));
}

TEST_F(Dialect, EachSideCallsItsOwnOverload)
{
    Write("a.asc", R"(#include "probes.h"
        __aicore__ inline int Side(int) { return 1; }
        template <class T> inline T Side(T) { return 2; }
        __aicore__ inline int Tie(unsigned long) { return 3; }
        __host_aicore__ inline int Tie(long) { return 4; }
        __global__ __cube__ void K(int x) { printf(" %d %d %d %d", Side(0), x, Tie(0), Tie(0L)); }
        int main() { K<<<1>>>(Side(0)); })");
    EXPECT_THAT(Launches({"a.asc"}), HasSubstr(" 1 2 3 4"));
}

TEST_F(Dialect, TheHostDoesNotCompileTheCoresFunctions)
{
    Write("a.asc", R"(#include "probes.h"
        #ifdef __NPU_ARCH__
        constexpr int ARCH = __NPU_ARCH__;
        #endif
        struct Op {
            __aicore__ Op(int x) : first{x}, second(2) { second += ARCH; }
            __aicore__ int operator()() const { return [&]() __aicore__ { return first + second + ARCH; }(); }
            const int first;
            int second;
        };
        __aicore__ constexpr int Three() { return 3; }
        __aicore__ inline auto Deduced() { return 'c'; }
        __host_aicore__ inline int Both() { return Three() + sizeof(Deduced()); }
        __aicore__ inline int CoreOnly() { return ARCH; }
        __global__ __vector__ void K(int x) { printf(" %d", Op(x)()); }
        int main(int argc, char**) { K<<<1>>>(Both()); return argc > 1 ? CoreOnly() : 0; })");
    EXPECT_EQ(Launches({"a.asc"}), "K<1> 0:1 4408\n");
    EXPECT_THAT(Refusal(Execute({"./program", "1"})), HasSubstr("the host called CoreOnly, which is __aicore__"));
}

TEST_F(Dialect, LaunchesResolveLikeCalls)
{
    Write("launch.h", R"(
        template <class T> __global__ __vector__ void Over(T) { printf(" one"); }
        template <class T> __global__ __cube__ void Over(T, uint64_t) { printf(" two"); }
        template <class T> struct Adapter { static void Run() { Over<T><<<7, nullptr, nullptr>>>(T(), 0); } };
        #define LAUNCH(kernel, ...) kernel<<<8, 0>>>(__VA_ARGS__)
    )");
    Write("a.asc", R"(#include "probes.h"
        #include "launch.h"
        extern "C" __global__ __vector__ void InC(GM_ADDR p) { printf(" %d", p == nullptr); }
        static __global__ __vector__ void Static(int x = 5) { printf(" %d", x); }
        namespace { __global__ __vector__ void Unnamed(void) { printf(" unnamed"); } }
        namespace a::b { template <int N> __global__ __vector__ void Deep() { printf(" %d", N); } }
        template <> __global__ __cube__ void a::b::Deep<0>() { printf(" special"); }
        int evaluations = 0;
        int Next() { Unnamed<<<9>>>(); return ++evaluations; }
        int32_t main() {
            char stream[] = "stream";
            InC<<<1, 0, stream>>>(0);
            Static
                <<<2, nullptr>>>();
            a::b::Deep<3><<<3>>>();
            ::a::b::Deep<0><<<4>>>();
            Over<<<5>>>(1.5);
            void (*pointer)(int) = Static;
            pointer<<<6>>>(Next());
            Adapter<char>::Run();
            LAUNCH(Over, 'x', 1);
        })");
    for (const char* level : {"-O0", "-O3"}) {
        EXPECT_EQ(Launches({"a.asc", level, "-Wall", "-Wextra", "-Werror"}),
                  "InC<1> 0:1 on stream 1\nStatic<2> 0:1 5\nDeep<3> 0:1 3\nDeep<4> 1:0 special\nOver<5> 0:1 one\n"
                  "Unnamed<9> 0:1 unnamed\nStatic<6> 0:1 1\nOver<7> 1:0 two\nOver<8> 1:0 two\n");
    }
}

TEST_F(Dialect, EachCoreGetsItsOwnCopyOfTheParameters)
{
    Write("a.asc", R"(#include "probes.h"
        struct Tiling { int m; double pad[40]; char last; };
        template <class A, class B> struct Pair { A a; B b; using Second = B; };
        __global__ __mix__(1, 1) void Struct(Tiling t, const Pair<int, float> p) { printf(" %d%c%g", t.m++, t.last, p.b); }
        __global__ __vector__ void Unnamed(unsigned long long, const Tiling, struct Tiling*, int[], int (*)[2],
                                           Pair<int, int>::Second, ::Tiling const&, unsigned last) { printf(" %u", last); }
        __global__ __vector__ void Named([[maybe_unused]] int a, __gm__ int* __restrict__ b, int (*c)[2], int d[],
                                         const Tiling& e, decltype(a) f __attribute__((unused)), __ubuf__ Tiling*) {
            printf(" %d", a + *b + (*c)[1] + d[0] + e.m + f);
        }
        template <class... T> __global__ __vector__ void Pack(char c, T... rest) { printf(" %c%g", c, (0.0 + ... + rest)); }
        int main() {
            Tiling t = {1, {}, 'z'};
            int two[2] = {10, 100};
            Struct<<<1>>>(t, {0, 2.5f});
            Unnamed<<<1>>>(0, t, &t, two, &two, 0, t, 8);
            Named<<<1>>>(1000, two, &two, two, t, 10000, nullptr);
            Pack<<<1>>>('a');
            Pack<<<1>>>('b', 1, 2.0f, 3.5, short(4));
        })");
    EXPECT_EQ(
        Launches({"a.asc"}),
        "Struct<1> 1:1 mixed 1z2.5 1z2.5\nUnnamed<1> 0:1 8\nNamed<1> 0:1 11121\nPack<1> 0:1 a0\nPack<1> 0:1 b10.5\n");
}

TEST_F(Dialect, DeclaredTypesReachTheLauncher)
{
    Write("a.asc", R"(#include "probes.h"
        __cube__ __global__ __aicore__ void A() { static_assert(g_coreType == AscendC::AIC); }
        __schedmode__(1) __global__ __mix__(1, 2) void B() {}
        template <int C, int V> __global__ __mix__(C, V) void C2() {}
        [[bisheng::core_ratio(1, 1)]] __global__ __aicore__ void D() {}
        __global__ __aicore__ __attribute__((aic)) void E() {}
        __global__ __attribute__((noinline, aiv)) void F() { cube::Probe(); }
        template <KernelMetaType T> __global__ __aicore__ void G() { KERNEL_TASK_TYPE_DEFAULT(T); vector::Probe(); }
        __global__ __cube__ void H();
        __global__ void H() {}
        int main() {
            A<<<1>>>(); B<<<1>>>(); C2<1, 0><<<1>>>(); C2<0, 1><<<1>>>(); D<<<1>>>(); E<<<1>>>(); F<<<1>>>();
            G<KERNEL_TYPE_AIC_ONLY><<<1>>>(); G<KERNEL_TYPE_MIX_AIC_1_2><<<1>>>(); H<<<1>>>();
        })");
    EXPECT_EQ(Launches({"a.asc"}),
              "A<1> 1:0\nB<1> 1:2 mixed\nC2<1> 1:0 mixed\nC2<1> 0:1 mixed\nD<1> 1:1 mixed\nE<1> 1:0\nF<1> 0:1\n"
              "G<1> 1:0\nG<1> 1:2 mixed\nH<1> 1:0\n");
}

TEST_F(Dialect, AnUndeclaredTypeFollowsFromWhatTheKernelReaches)
{
    Write("a.asc", R"(#include "probes.h"
        template <void (*ON_CUBE)(), void (*ON_VECTOR)()> struct Work {
            template <int32_t CORE = g_coreType> __aicore__ void operator()();
            template <> __aicore__ void operator()<AscendC::AIC>() { ON_CUBE(); }
            template <> __aicore__ void operator()<AscendC::AIV>() { ON_VECTOR(); }
        };
        template <void (*ON_CUBE)(), void (*ON_VECTOR)()> __global__ __aicore__ void K() { Work<ON_CUBE, ON_VECTOR>()(); }
        __aicore__ inline void Idle() {}
        __aicore__ inline void Classic() { copy::Probe(); vector::Probe(); }
        __aicore__ inline void Unguarded() { copy::Probe(); cube::Probe(); }
        int main() {
            K<Idle, Idle><<<1>>>();
            K<Classic, Classic><<<2>>>();
            K<Unguarded, Unguarded><<<3>>>();
            K<Unguarded, Idle><<<4>>>();
            K<Unguarded, Classic><<<5>>>();
            K<cube::Probe, copy::Probe><<<6>>>();
            K<cube::Probe, cross::Probe><<<7>>>();
            K<cross::Probe, cross::Probe><<<8>>>();
        })");
    for (const char* level : {"-O0", "-O2"}) {
        EXPECT_EQ(Launches({"a.asc", level}),
                  "K<1> 0:1\nK<2> 0:1\nK<3> 1:0\nK<4> 1:0\nK<5> 1:2\nK<6> 1:2\nK<7> 1:2 mixed\nK<8> 0:1 mixed\n");
    }
}

TEST_F(Dialect, EachPassHasItsOwnMacrosAndInlineFunctions)
{
    Write("a.asc", R"(#include "probes.h"
        __attribute__((noinline)) __forceinline__ [host, aicore] const char* Who() {
            if ASCEND_IS_AIC { return "cube"; }
            if ASCEND_IS_AIV { return "vector"; }
            return "host";
        }
        inline constexpr int TABLE[] = {g_coreType * 10, 0};
        __global__ __mix__(1, 2) void K(int i) {
            const uint8_t narrowed{i};
            printf(" %s %d %d %d %d", Who(), TABLE[narrowed], __NPU_ARCH__, __CCE_AICORE__, WHERE);
        #if defined(__DAV_CUBE__) == defined(__DAV_VEC__) && defined(__NPU_ARCH__)
        #error
        #endif
        }
        int main() {
        #if defined(__CCE__) && !defined(__NPU_ARCH__)
            printf("%s %d\n", Who(), WHERE);
        #endif
            K<<<1>>>(0);
        })");
    EXPECT_EQ(Launches({"a.asc", "--npu-arch=dav-3510", "-Xhost-start", "-DWHERE=1", "-Xhost-end", "-Xaicore-start",
                        "-DWHERE=2", "-Xaicore-end"}),
              "host 1\nK<1> 1:2 mixed cube 10 3510 310 2 vector 20 3510 310 2\n");
}

TEST_F(Dialect, HostObjectsAreBuiltOnce)
{
    Write("a.asc", R"(#include "probes.h"
        struct Noisy { Noisy(const char* name) : name(name) { printf("+%s ", name); } ~Noisy() { printf("-%s ", name); }
                       const char* name; };
        __global__ __mix__(1, 1) void K() {}
        Noisy global("global");
        static Noisy file("file");
        inline Noisy shared("inline");
        __attribute__((constructor)) void Early() { printf("early "); }
        __attribute__((destructor)) void Late() { printf("late "); }
        const int launched = (K<<<1>>>(), 0);
        int main() { return launched; })");
    const std::string output = Launches({"a.asc"});
    for (const char* event : {"+global", "+file", "+inline", "-global", "-file", "-inline", "early", "late", "K<1>"}) {
        EXPECT_EQ(Count(output, event), 1) << event << " in " << output;
    }
}

TEST_F(Dialect, AKernelAndALaunchNeedEachOther)
{
    Write("a.asc", R"(__global__ __vector__ void Kernel() {}
        void Plain() {}
        int main(int count, char**) { count == 1 ? Kernel() : Plain<<<1>>>(); })");
    CompileCleanly({"a.asc"});
    EXPECT_THAT(Refusal(Execute({"./a.out"})), HasSubstr("kernel Kernel was called like a function"));
    EXPECT_THAT(Refusal(Execute({"./a.out", "plain"})), HasSubstr("not a kernel"));
}

}  // namespace
}  // namespace cubelab::driver
