// Code that the vendor's compiler refuses is an error on its own line, and its mended twin compiles.
#include <fmt/format.h>

#include "tests/driver/workspace.h"

namespace cubelab::driver {
namespace {

struct Twins {
    std::string wrong;
    std::string mended;
    std::string message;  // a pattern
};

class Refusals : public Workspace {
protected:
    /// Each pair stands on a line of its own between `before` and `after`.
    static void Expect(const std::string& before, const std::vector<Twins>& lines, const std::string& after,
                       const std::string& arch = "dav-2201")
    {
        std::string wrong = before + "\n";
        std::string mended = wrong;
        for (const Twins& line : lines) {
            wrong += line.wrong + "\n";
            mended += line.mended + "\n";
        }
        Write("a.asc", wrong + after);
        const std::string errors = Refusal(Compile({"-c", "a.asc", "-w", "--npu-arch=" + arch}));
        int number = Count(before, "\n") + 1;
        for (const Twins& line : lines) {
            EXPECT_THAT(errors, testing::ContainsRegex(
                                    fmt::format("a.asc:{}:[0-9]+: error: [^\n]*{}", ++number, line.message)));
        }
        EXPECT_EQ(Count(errors, "error: "), lines.size()) << errors;
        Write("mended.asc", mended + after);
        CompileCleanly({"-c", "mended.asc", "--npu-arch=" + arch});
    }

    static void ExpectInKernel(const std::string& before, std::vector<Twins> lines,
                               const std::string& arch = "dav-2201")
    {
        for (Twins& line : lines) {
            line = {"{ " + line.wrong + " }", "{ " + line.mended + " }", line.message};
        }
        Expect(before + "\n__global__ __vector__ void K(__gm__ float* out, uint32_t n, float x) {", lines, "}", arch);
    }
};

TEST_F(Refusals, TheCoresCallNoHostCode)
{
    ExpectInKernel(R"(#include <algorithm>
        #include <array>
        #include <cmath>
        #include <cstdio>
        #include <string>
        inline float Twice(float x) { return 2 * x; }
        __host_aicore__ inline float Thrice(float x) { return 3 * x; }
        constexpr float Half(float x) { return x / 2; }
        float Elsewhere(float);
        __aicore__ float OnCoresElsewhere(float);
        struct Tile { Tile() {} float x = 0; };
        struct CoreTile { __aicore__ CoreTile(); float x = 0; };
        inline CoreTile::CoreTile() {}
        struct Plain { Plain() = default; float x = 0; };
        template <class T> __aicore__ inline void NeverInstantiated(T x) { Twice(x); }
        __host_aicore__ inline float OnlyTheHostCalls(float x) { return std::exp(x); }
        float Host(float x) { return std::string("host").size() * OnlyTheHostCalls(Twice(x)); })",
                   {{"*out = Twice(x);", "*out = Thrice(x) + Half(x);", "'Twice' is a host function"},
                    {"*out = Elsewhere(x);", "*out = OnCoresElsewhere(x);", "'Elsewhere' is a host function"},
                    {"Tile t; *out = t.x;", "CoreTile t; Plain p; *out = t.x + p.x;", "'Tile::Tile' is a host"},
                    {"[&] { *out = Twice(x); }();", "[&] { *out = Thrice(x); }();", "'Twice'"},
                    {"*out = std::log(x);", "*out = sqrt(x) + abs(x);", "'std::log' is a function of the host's"},
                    {"*out = powf(x, x);", "*out = std::max(x, 1.0f);", "'powf'"},
                    {"*out = floorf(x);", "*out = int(x);", "'floorf'"},
                    {"std::sort(out, out + n);", "std::array<float, 2> a = {x, x}; *out = a[n];", "'std::sort'"},
                    {"fopen(\"a\", \"r\");", "printf(\"%f\", x);", "'fopen'"}});
}

TEST_F(Refusals, TheCoresLackTheRunTimeOfTheLanguage)
{
    const std::string before = R"(#include <cstdlib>
        #include <new>
        #include <typeinfo>
        struct Shape { __aicore__ virtual float Area() { return 1; } };
        struct Root { float x = 0; };
        struct Shared : virtual Root {};
        struct Owned : Root {};)";
    ExpectInKernel(before,
                   {{"float* p = new float[n]; *out = p[0];", "float s; *out = *new (&s) float(x);", "no heap"},
                    {"*out = malloc(n) != nullptr;", "", "no heap"},
                    {"if (n == 0) { throw 1; }", "if (n == 0) { return; }", "exception"},
                    {"Shape s; Shape& r = s; *out = r.Area();", "Shape s; *out = s.Area();", "virtual function"},
                    {"Shape s; Shape& r = s; *out = *typeid(r).name();", "", "typeid"},
                    {"Shared s; *out = s.x;", "Owned s; *out = s.x;", "virtual base"}});
    Expect(
        "__aicore__ int Odd(int n);\n__aicore__ int Even(int n) { return n == 0 ? 1 : 2 * Odd(n - 1); }",
        {{"__aicore__ int Odd(int n) { return n == 0 ? 0 : 3 * Even(n - 1); }",
          "__aicore__ int Odd(int n) { return n; }", "recursive"},
         {"__aicore__ int Sum(int n) { return n < 2 ? n : Sum(n - 1) + Sum(n - 2); }",
          "__aicore__ int Gcd(int a, int b) { return b == 0 ? a : Gcd(b, a % b); }", "'Sum' is recursive"}},
        R"(template <int N> __aicore__ inline int Down() { if constexpr (N > 0) { return N + Down<N - 1>(); } return 0; }
              __aicore__ constexpr int Log(int n) { return n < 2 ? 0 : 1 + Log(n / 2); }
              __aicore__ int Both() { return Down<3>() + Log(8); })");
}

TEST_F(Refusals, TheScalarUnitLacksSomeArithmetic)
{
    const std::string before = R"(#include "kernel_operator.h"
        struct Tiling { double scale; float single; };
        constexpr uint32_t COUNT = 8;
        constexpr double Third(double x) { return x / 3; })";
    const std::vector<Twins> everywhere = {
        {"*out = double(x) / 3;", "*out = x * 0.5 + 1.0 / 3;", "double"},
        {"*out = ((__gm__ Tiling*)out)->scale;", "constexpr float T = Third(1); *out = T;", "double"},
        {"bfloat16_t b = x; (void)b;", "float one = 1; bfloat16_t b = one; *out = AscendC::ToFloat(b);", "bfloat16_t"},
        {"*out = float(((__gm__ bfloat16_t*)out)[n]);", "*out = float(((__gm__ half*)out)[n]);", "bfloat16_t"}};
    std::vector<Twins> older = {{"*out = 1.0f / n;", "*out = 1.0f / int32_t(n) / COUNT + (n > 1);", "unsigned"},
                                {"n = x;", "n = int32_t(x);", "unsigned"},
                                {"half h = n; *out = h;", "half h = 1U; *out = h;", "unsigned"},
                                {"half h = x; *out = h * h;", "half h = x; *out = float(h) * float(h);", "half"},
                                {"half h = x; *out = 1.0f / h;", "half h = x; *out = 1.0f / float(h);", "half"},
                                {"half h = x; *out = h < h;", "half h = x; *out = float(h) < x;", "half"},
                                {"half h = x; h += 1;", "half h = x; h = float(h) + 1;", "half"}};
    std::vector<Twins> newer = everywhere;
    for (const Twins& line : older) {
        newer.front().mended += "{" + line.wrong + "}";
    }
    older.insert(older.end(), everywhere.begin(), everywhere.end());
    ExpectInKernel(before, older);
    ExpectInKernel(before, newer, "dav-3510");
}

TEST_F(Refusals, PointersKeepTheirAddressSpace)
{
    ExpectInKernel(
        "using Global = __gm__ int;",
        {{"*(int*)out = 1;", "*(__gm__ int*)out = *(Global*)out;", "'out' is a __gm__ pointer"},
         {"*reinterpret_cast<int*>(out + 1) = 1;", "*reinterpret_cast<__gm__ int*>(out) = 1;", "without"},
         {"float* p = out; *p = 1;", "auto* p = out; *p = 1;", "'out' is a __gm__ pointer"},
         {"__ubuf__ float* u = out; *u = 1;", "float own[1]; float* out = own; *(int*)out = 1;", "a __ubuf__ one"},
         {"__ubuf__ __gm__ int* two;", "static_assert(sizeof(\"a __gm__\") == 9 && \"a __gm__\"[2] == '_');",
          "two address spaces"}});
    Expect(
        "",
        {{"__aicore__ __gm__ int F() { return 1; }", "__aicore__ __gm__ int* F() { return nullptr; }", "return type"},
         {"__aicore__ void G(__gm__ int x) {}", "__aicore__ void G(__gm__ int* x) {}", "parameter"}},
        "");
}

TEST_F(Refusals, KernelsKeepTheirForm)
{
    Expect("",
           {{"__global__ __host__ __vector__ void A() {}", "__global__ __vector__ void A() {}", "__host__"},
            {"struct S { static __global__ __vector__ void B() {} };",
             "namespace s { __global__ __vector__ void B() {} }", "member"},
            {"__global__ __cube__ void C(__ca__ int* p) {}", "__global__ __cube__ void C(__gm__ int* p) {}", "__ca__"},
            {"__simd_vf__ inline void D(uint32_t& n) {}", "__simd_vf__ inline void D(uint32_t n) {}", "reference"}},
           "", "dav-3510");
    Expect("",
           {{"__global__ __vector__ int E() { return 0; }", "__global__ __vector__ void E() {}", "void"},
            {"__global__ __mix__(2, 2) void F() {}", "__global__ __mix__(1, 2) void F() {}", "ratio"}},
           "");
}

TEST_F(Refusals, AFrameFitsTheStackOfACore)
{
    const auto fill = [](int count) {
        return fmt::format("volatile float a[{0}], b[{0}]; a[n] = b[n] = x; *out = a[1] + b[1];", count);
    };
    ExpectInKernel("", {{fill(4100), fill(4000) + "} {" + fill(4000), "32800 bytes"}});
    CompileCleanly({"-c", "a.asc", "-mllvm", "-cce-aicore-stack-size=0x10000"});
    Write("a.asc", "__global__ __vector__ void K(__gm__ float* out) { float unused[9000]; *out = 1; }");
    CompileCleanly({"-c", "a.asc"});
}

TEST_F(Refusals, AFileWithNoKernelIsCheckedToo)
{
    Expect("template <class T> struct Box { __aicore__ inline void Unused() { T::Missing(); } }; Box<int> box;",
           {{"__aicore__ inline float A(uint64_t n) { return n; }",
             "__aicore__ inline float A(int64_t n) { return n; }", "unsigned"},
            {"struct S { __aicore__ int* B() { return new int; } };",
             "struct S { __aicore__ int* B() { return {}; } };", "heap"}},
           "");
    Expect("", {{"__aicore__ inline void C() { Missing(); }", "__aicore__ inline void C() {}", "Missing"}}, "");
}

TEST_F(Refusals, AHostFunctionIsNoRivalOfItsOverloadForTheCores)
{
    Write("a.asc", R"(template <class T> T Half(T a) { return a / 2; }
        __aicore__ inline long Half(long a) { return a / 2; }
        __global__ __vector__ void K(__gm__ int* out) { *out = Half(*out); })");
    CompileCleanly({"-c", "a.asc"});
}

TEST_F(Refusals, AnUnsignedFieldIsPromotedButNotCast)
{
    Expect("struct Sizes { uint32_t n; }; __global__ __vector__ void K(__gm__ float* out, Sizes sizes) {",
           {{"*out = 1.0f / static_cast<float>(sizes.n);", "*out = 1.0f / sizes.n;", "unsigned integer"}}, "}");
}

TEST_F(Refusals, DebuggingMayUseHostCode)
{
    Write("a.asc", "int Host(); __global__ __vector__ void K(__gm__ int* out) { *out = Host(); }");
    EXPECT_THAT(Refusal(Compile({"-fsyntax-only", "a.asc"})), HasSubstr("host function"));
    CompileCleanly({"-c", "a.asc", "--allow-host-code"});
    CompileCleanly({"-c", "a.asc", "-DASCENDC_CPU_DEBUG"});
}

}  // namespace
}  // namespace cubelab::driver
