// The options of cubelab-c++.
#include <filesystem>

#include "tests/driver/workspace.h"
#include "tools/driver/options.h"
#include "tools/driver/system/files.h"

namespace cubelab::driver {
namespace {

using testing::ElementsAre;

class CommandLine : public Workspace {
protected:
    CommandLine() { Write("a.asc", "__global__ __cube__ void K() {}\nint main() { K<<<1>>>(); }\n"); }
};

TEST_F(CommandLine, TakesTheVendorsOptions)
{
    const Options options =
        ParseOptions({"--npu-arch", "dav-3510", "--npu-soc=Ascend910B1", "--run-mode=sim", "--sanitizer", "-mllvm",
                      "-cce-aicore-record-overflow=true", "-mllvm", "-other", "--cce-disable-asc-reserved-ubuf",
                      "-Xhost-start", "-fstack-protector-all", "-Xhost-end", "-Wall", "-D", "A", "a.asc"});
    EXPECT_EQ(options.arch->number, 3510);
    EXPECT_THAT(options.compilerFlags, ElementsAre("-mllvm", "-other", "-Wall"));
    EXPECT_THAT(options.hostFlags, ElementsAre("-fstack-protector-all"));
    EXPECT_THAT(options.preprocessorFlags, ElementsAre("-D__ASC_DISABLE_RESERVED_UBUF__", "-D", "A"));
    EXPECT_THAT(ParseOptions({"--cce-auto-sync=off", "a.asc"}).preprocessorFlags, ElementsAre(HasSubstr("SYNC=false")));
    EXPECT_THAT(ParseOptions({"--cce-auto-sync=off", "--cce-auto-sync", "a.asc"}).preprocessorFlags, ElementsAre());
}

TEST_F(CommandLine, ALinkTakesOptionsThatOnlyGccKnows)
{
    CompileCleanly({"-c", "a.asc", "-o", "a.o"});
    CompileCleanly({"-shared", "a.o", "-fno-gnu-unique", "-fipa-pta", "-o", "a.so"});
    EXPECT_TRUE(std::filesystem::exists("a.so"));
}

TEST_F(CommandLine, AProgramRunsOnTheChipThatWasNamed)
{
    Write("name.cpp", R"(#include <stdio.h>
        #include "acl/acl.h"
        int main() { printf("%s", aclrtGetSocName()); })");
    Write("empty.asc", "");
    const auto chipOf = [](const Words& arguments) {
        CompileCleanly(Command{{"name.cpp"}}.Add(arguments).words);
        return Output({"./a.out"});
    };
    EXPECT_EQ(chipOf({"--npu-soc=ascend910b4", "--npu-arch=dav-2201"}), "Ascend910B4");
    EXPECT_EQ(Output({"env", "CUBELAB_CHIP=910B1", "./a.out"}), "Ascend910B1");
    EXPECT_EQ(chipOf({"--npu-soc=Ascend910B4", "--npu-arch=dav-3510", "empty.asc"}), "Ascend950PR_9589");

    CompileCleanly({"-c", "--npu-soc=950DT_9578", "empty.asc", "-o", "named.o"});
    EXPECT_EQ(chipOf({"empty.asc", "named.o"}), "Ascend950DT_9578");
    EXPECT_EQ(chipOf({"--npu-soc=950DT_9571", "named.o"}), "Ascend950DT_9571");
    EXPECT_THAT(Execute({"./a.out"}).err, HasSubstr("built for the 950DT_9578, but it runs on the 950DT_9571"));
}

TEST_F(CommandLine, KeepsTheOrderOfALinkAndNeverStrips)
{
    Write("b.o", "");
    Write("c d.cpp", "");
    Write("arguments", "-x asc \"c d.cpp\"\n b.o -DQ=\\\"a\\ b\\\"");
    const Options options = ParseOptions({"-s", "-g0", "-Wl,-s", "-lm", "@arguments", "-Wl,-z,now,--strip-all"});
    EXPECT_THAT(options.linkArguments, ElementsAre("-lm", "", "b.o", "-Wl,-z,now"));
    EXPECT_THAT(options.compilerFlags, ElementsAre());
    EXPECT_THAT(options.preprocessorFlags, ElementsAre("-DQ=\"a b\""));
    ASSERT_EQ(options.sources.size(), 1U);
    EXPECT_EQ(options.sources[0].language, "asc");
}

TEST_F(CommandLine, RefusesBadUsageByName)
{
    Write("loop", "@loop");
    const std::pair<Words, std::string> cases[] = {
        {{}, "no input files"},
        {{"missing.asc"}, "'missing.asc': No such file"},
        {{"."}, "Is a directory"},
        {{"a.asc", "-o"}, "-o needs a value"},
        {{"a.asc", "--npu-arch=dav-2002"}, "unknown chip 'dav-2002'"},
        {{"a.asc", "--enable-simt"}, "--enable-simt is not supported"},
        {{"a.asc", "--cce-unheard-of"}, "--cce-unheard-of is not supported"},
        {{"a.asc", "--unheard-of"}, "--unheard-of"},
        {{"a.asc", "-o", "./a.asc"}, "would overwrite"},
        {{"-c", "a.asc", "a.asc", "-o", "a.o"}, "several sources"},
        {{"-c", "a.asc", "-o", "nowhere/a.o"}, "nowhere/a.o"},
        {{"@loop"}, "includes itself"},
    };
    for (const auto& [arguments, message] : cases) {
        EXPECT_EQ(Count(Refusal(Compile(arguments)), message), 1) << message;
    }
}

TEST_F(CommandLine, PreprocessesWithoutRewriting)
{
    EXPECT_THAT(CompileCleanly({"-E", "a.asc", "-DK=Named"}), HasSubstr("Named<<<1>>>();"));
}

TEST_F(CommandLine, ADepfileListsTheHeadersOfEveryPass)
{
    Write("b.asc",
          "#ifdef __DAV_CUBE__\n#include \"立方 $#.h\"\n#elif defined(__DAV_VEC__)\n#include \"v.h\"\n#endif\n");
    Write("立方 $#.h", "");
    Write("v.h", "");
    CompileCleanly({"-c", "b.asc", "-MMD", "-MP", "-o", "out put.o"});
    const std::string rule = ReadFile("out put.d");
    EXPECT_THAT(rule, testing::StartsWith("out\\ put.o: b.asc"));
    EXPECT_EQ(Count(rule, "立方\\ $$\\#.h"), 2) << rule;
    EXPECT_THAT(rule, HasSubstr("\nv.h:\n"));
    EXPECT_THAT(rule, Not(HasSubstr("stdint.h")));
}

TEST_F(CommandLine, LeavesNoTemporaryFiles)
{
    std::filesystem::create_directory("tmp");
    Write("bad.asc", "wrong");
    for (const char* source : {"a.asc", "bad.asc"}) {
        Execute({"env", "TMPDIR=tmp", Installed("bin/cubelab-c++"), source});
        EXPECT_TRUE(std::filesystem::is_empty("tmp"));
    }
    EXPECT_TRUE(std::filesystem::exists("a.out"));
}

}  // namespace
}  // namespace cubelab::driver
