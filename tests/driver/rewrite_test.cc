// The token rewriter by itself, on text that need not compile.
#include "tools/driver/syntax/rewrite.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <boost/algorithm/string/replace.hpp>

#include "tests/driver/workspace.h"

namespace cubelab::driver {
namespace {

std::string Rewritten(const std::string& source, Pass pass = Pass::Host)
{
    std::string text = Rewrite(source, pass, 2201).text;
    std::erase(text, ' ');
    const std::string scope = "::cubelab::dialect::LaunchScope";
    for (size_t at = text.find(scope); at != std::string::npos; at = text.find(scope)) {
        text.replace(at, scope.size(), "S");
    }
    return text;
}

TEST(Rewrite, FindsWhereTheKernelExpressionBegins)
{
    const std::pair<std::string, std::string> cases[] = {
        {"k<<<1>>>(a);", "(S(1),k(a));"},
        {"return ::a::b<c<d>, (1 > 2)>::template k<e><<<1>>>();", "return(S(1),::a::b<c<d>,(1>2)>::templatek<e>());"},
        {"if (x) k<<<1>>>(); else ::k<<<2>>>();", "if(x)(S(1),k());else(S(2),::k());"},
        {"if (x) (*k)<<<1>>>();", "if(x)(S(1),(*k)());"},
        {"if (x) ::k<<<1>>>();", "if(x)(S(1),::k());"},
        {"if constexpr (x) (k)<<<1>>>();", "ifconstexpr(x)(S(1),(k)());"},
        {"table[i].get(2)->k<<<1>>>();", "(S(1),table[i].get(2)->k());"},
        {"x ? a<<<1>>>() : b<<<2>>>();", "x?(S(1),a()):(S(2),b());"},
        {"case 1: k<1 << 2><<<1>>>();", "case1:(S(1),k<1<<2>());"},
        {"k\n<<<1,\n0>>>\n(a);", "(S(1,0),k\n\n\n(a));"},
        {"k<<<n >> 1, 0, Get<A<B<int>>>(s)>>>(f<g<h<int>>>(1));", "(S(n>>1,0,Get<A<B<int>>>(s)),k(f<g<h<int>>>(1)));"},
        {"k<<<size_v<T>>>>();", "(S(size_v<T>),k());"},
        {"k<<<1'000>>>('\"');", "(S(1'000),k('\"'));"},
    };
    for (const auto& [source, expected] : cases) {
        EXPECT_EQ(Rewritten(source), expected);
    }
}

TEST(Rewrite, ConvertsOnlyThePointersOfALaunchThatChooseNothing)
{
    const std::string kernels = R"(__global__ void k(int n, const char* __restrict p, int m = 0, float* = nullptr);
        template <int N, class T> __global__ void t(T* p, char* q);
        template __global__ void t<1, int>(int* p, char* q);
        __global__ void o(int* p, char* q); __global__ void o(float* p, char* q);
        __global__ void v(int n, char* p); template <class... A> __global__ void v(A... all);)";
    const std::pair<std::string, std::string> cases[] = {
        {"k<<<1>>>(1, f(a, b));", "k(1,@(f(a,b))));"},
        {"k<<<1>>>(f<a, b>(), p, 2, q);", "k(f<a,b>(),@(p),2,@(q)));"},
        {"k<<<1>>>(a < b, p, c > d, q);", "k(a<b,@(p),c>d,@(q)));"},
        {"k<<<1>>>(all..., p);", "k(all...,p));"},
        {"t<1><<<1>>>(p, q);", "t<1>(p,@(q)));"},
        {"::t<1, a<b, c>><<<1>>>(p, q);", "t<1,a<b,c>>(@(p),@(q)));"},
        {"v<<<1>>>(1, p);", "v(1,p));"},
        {"o<<<1>>>(p, q);", "o(p,@(q)));"},
    };
    for (const auto& [launch, expected] : cases) {
        EXPECT_THAT(Rewritten(kernels + launch),
                    testing::EndsWith(boost::replace_all_copy(expected, "@", "::cubelab::dialect::PassPointer")));
    }
}

TEST(Rewrite, LeavesOrdinaryCxxAlone)
{
    for (const char* source : {
             R"(puts("k<<<1>>>() \" __global__ [host, aicore] f");)",
             "auto s = u8R\"x(\n k<<<1>>>() )\" __aicore__ )x\";",
             "friend Out& operator<<<T>(Out&, const A<B<T>>&);",
             "# 1 \"dir<<<1>>>()/__global__.h\"\nint x;",
             "a[host] = [host](int) { return b[aicore] and c[host]; }; auto [host, aicore] = f();",
             "int main() { return aic + aiv + core_ratio(1); }",
         }) {
        EXPECT_EQ(Rewrite(source, Pass::Host, 2201).text, source);
    }
}

TEST(Rewrite, ErasesEveryFormOfExecutionSpace)
{
    for (const std::string form : {"[host, aicore]", "[aicore,host]", "[aicore]", "[host]", "__host__ __aicore__"}) {
        EXPECT_EQ(Rewritten("inline " + form + " int f() {}", Pass::Cube), "inlineintf(){}");
        EXPECT_EQ(Rewritten("struct A { " + form + " ~A() {} };", Pass::Cube), "structA{~A(){}};");
    }
}

TEST(Rewrite, KeepsLineMarkersInsideWhatItErases)
{
    const std::string text = Rewritten("__global__ void k() {\n#pragma unroll\nfor (;;) {}\n# 40 \"a.asc\"\n}\nint x;");
    EXPECT_THAT(text, testing::EndsWith("\n\n\n#40\"a.asc\"\n}\nintx;"));
}

TEST(Rewrite, SkipsACorePassWithNothingToCompile)
{
    const auto needs = [](const char* source, Pass pass) { return Rewrite(source, pass, 2201).needed; };
    const char* headerOnly = "struct A { __aicore__ A() {} }; namespace n { template <class T> __aicore__ T f() {} }";
    EXPECT_FALSE(needs(headerOnly, Pass::Cube));
    EXPECT_TRUE(needs(headerOnly, Pass::Host));
    EXPECT_TRUE(needs("__global__ __cube__ void k() {}", Pass::Cube));
    EXPECT_FALSE(needs("__global__ __cube__ void k() {}", Pass::Vector));
    EXPECT_TRUE(needs("namespace a::b { __aicore__ void f() {} }", Pass::Vector));
    EXPECT_TRUE(needs("template <class T> __aicore__ void f() {} template void f<int>();", Pass::Vector));
}

TEST(Rewrite, LeavesARatioWithoutItsValuesToTheCompiler)
{
    EXPECT_THAT(Rewritten("__global__ () __mix__"), HasSubstr("__mix__"));
}

RC_GTEST_PROP(Rewrite, KeepsTheLinesOfAnyText, ())
{
    const auto piece = rc::gen::element<std::string>(
        "__global__", "__aicore__", "__mix__", "__cube__", "__cbuf__", "[host]", "void", "k", "main", "namespace",
        "<<<", ">>>", "<", ">", "(", ")", "()", "[", "]", "{", "}", "{}", ",", ";", "::", "=", "...", "\n", "template",
        "__attribute__((aic))", "__global__ void k(", "){}", "__kfc_workspace__", "__workspace_last__",
        "__ubuf__ int a", "*", ":", "static");
    std::string source;
    for (const std::string& word : *rc::gen::container<std::vector<std::string>>(piece)) {
        source += word + " ";
    }
    for (const Pass pass : {Pass::Host, Pass::Cube}) {
        RC_ASSERT(Count(Rewrite(source, pass, 2201, true).text, "\n") == Count(source, "\n"));
    }
}

}  // namespace
}  // namespace cubelab::driver
