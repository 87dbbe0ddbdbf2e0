#include "tools/driver/syntax/unused_declarations.h"

#include <gtest/gtest.h>

#include <array>

#include "tests/driver/workspace.h"
#include "tools/driver/syntax/rewrite.h"
#include "tools/driver/toolchain.h"

namespace cubelab::driver {
namespace {

/// What is left of a header under /api, when the program is `program`.
std::string Kept(const std::string& header, const std::string& program, const std::string& file = "/api/a.h")
{
    const std::string head = "# 1 \"" + file + "\" 1\n";
    const std::string tail = "\n# 2 \"main.asc\" 2\n" + program;
    const std::string text = DropUnusedDeclarations(head + header + tail, std::array{std::string("/api")});
    EXPECT_TRUE(text.starts_with(head) && text.ends_with(tail)) << text;
    return text.substr(head.size(), text.size() - head.size() - tail.size());
}

TEST(UnusedDeclarations, EachKindGoesUnlessItIsNamed)
{
    for (const char* header : {
             "void X(int);",
             "__attribute__((nomerge)) Signature<> X;",
             "template <class T, Config C = Config{}> __attribute__((nodebug)) inline A<T> X(T t) { return {t}; }",
             "template <class T> auto X(T t) -> decltype(t) { return t; }",
             "[[nodiscard]] constexpr A::B<int> X() noexcept { return 1; }",
             "template <> struct alignas(8) X<int> : Base { int a{1}; };",
             "template <class> class X;",
             "enum class X : char { A, B };",
             "template <class T> using X = Y<T>;",
             "using A::X;",
             "inline constexpr Pair<int, int> X = {1, 2};",
             "template <class T> constexpr bool X<Y<T>> = true;",
             "constexpr int X[2]{1, 2};",
             "inline constexpr long X = long{1} << 24;",
             "constexpr int X = int{2} * Y{3}[0] - int{1} ? int{4} : 5;",
         }) {
        EXPECT_EQ(Kept(header, "Y y;"), "") << header;
        EXPECT_EQ(Kept(header, "X"), header);
    }
}

TEST(UnusedDeclarations, WhatActsWithoutBeingNamedStays)
{
    for (const char* header : {
             "template <class T> bool operator<(X<T> a, X<T> b) { return true; }",
             "enum X { A, B };",
             "void X(), Y();",
             "struct X { int a; } b;",
             "inline Registered x;",
             "constexpr int x = 1, y = 2;",
             "[[gnu::constructor(101)]] static void X() {}",
             "template <> struct std::hash<X> {};",
             "inline X::X() : a{1}, b{2} {}",
             "static_assert(sizeof(X) == 1);",
             "template <int I> auto get(X x) { return x; }",
             "using namespace X;",
         }) {
        EXPECT_EQ(Kept(header, ""), header);
    }
}

TEST(UnusedDeclarations, FollowsNamesThroughOtherDeclarations)
{
    EXPECT_EQ(
        Kept("namespace n { struct A {};void B(A);void B(int) {}void C() { D(); }void D() {}void E() { B(); }}", "E"),
        "namespace n { struct A {};void B(A);void B(int) {}void E() { B(); }}");
}

TEST(UnusedDeclarations, AnEnumeratorIsNoUseOfItsNamesake)
{
    EXPECT_EQ(Kept("void A();constexpr int B = 1;enum class E { A, C = B };", "E"),
              "constexpr int B = 1;enum class E { A, C = B };");
}

TEST(UnusedDeclarations, KeepsLinesAndOtherPeoplesFiles)
{
    EXPECT_EQ(Kept("void X()\n{\n# 30 \"/api/a.h\"\n}\nint y;", ""), "\n\n# 30 \"/api/a.h\"\n\nint y;");
    EXPECT_EQ(Kept("void X();", "", "/api2/a.h"), "void X();");
}

using RealHeaders = Workspace;

// The driver would hide a failure here, by compiling again with everything.
TEST_F(RealHeaders, CompileWithoutWhatIsUnused)
{
    for (const char* program : {"", "using AscendC::DataCopy, AscendC::SoftMax, AscendC::Exp, matmul::Matmul;"}) {
        Write("a.asc", std::string(R"(#include "kernel_operator.h"
            #include "blaze/blaze.h"
            #include "c_api/asc_simd.h"
            #include "lib/matmul_intf.h"
            #include "tiling/tiling_api.h"
            )") + program);
        const std::string whole =
            Rewrite(CompileCleanly({"--npu-arch=dav-3510", "-E", "a.asc"}), Pass::Host, 3510).text;
        const std::string kept = DropUnusedDeclarations(whole, std::array{Installed("include"), Installed("library")});
        EXPECT_EQ(Count(kept, " Digamma("), 0);
        EXPECT_GT(Count(whole, " Digamma("), 0);
        Write("a.ii", kept);
        Output({Llvm().clang, "-std=c++17", "-fdeclspec", "-w", "-fsyntax-only", "a.ii"});
    }
}

}  // namespace
}  // namespace cubelab::driver
