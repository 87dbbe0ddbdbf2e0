#include <nlohmann/json.hpp>

#include "model/chip/chip.h"
#include "tests/cli/cli_fixture.h"

namespace cubelab::driver {
namespace {

using Cli = CliFixture;

TEST_F(Cli, DescribesItself)
{
    EXPECT_THAT(Output({Installed("bin/cubelab"), "--version"}), testing::MatchesRegex("cubelab [0-9.]+\n"));
    EXPECT_THAT(Output({Installed("bin/cubelab"), "--help"}), HasSubstr("chips"));
    EXPECT_THAT(Output({Installed("bin/cubelab"), "run", "--help"}), HasSubstr("--no-check"));
}

TEST_F(Cli, ListsTheChips)
{
    EXPECT_THAT(Cubelab({"chips"}).out, testing::ContainsRegex("910B3 +dav-2201 +20 +40 [^\n]*default"));
    const auto json = nlohmann::json::parse(Cubelab({"chips", "--json"}).out);
    EXPECT_EQ(json["default"], "910B3");
    ASSERT_EQ(json["chips"].size(), Chips().size());
    EXPECT_EQ(json["chips"][0]["name"], "910B1");
    EXPECT_EQ(json["chips"][0]["cube_cores"], 24);
    EXPECT_EQ(json["chips"][0]["buffer_bytes"]["l0c"], 128 * 1024);
}

TEST_F(Cli, BadInputHasStatus2AndACause)
{
    Write("950.asc", "#if __NPU_ARCH__ == 2201\n#error\n#endif\nint main() {}");
    Write("no_main.asc", "__global__ __cube__ void K() {}");
    Write("notes.txt", "words");
    const std::pair<Words, std::string> cases[] = {
        {{}, "Usage"},
        {{"walk"}, "walk"},
        {{"run"}, "FILE is required"},
        {{"run", "missing.asc"}, "'missing.asc': No such file"},
        {{"run", "950.asc", "--fast"}, "--fast"},
        {{"run", "950.asc", "--chip", "H100"}, "unknown chip 'H100'"},
        {{"run", "950.asc"}, "pass --chip dav-3510"},
        {{"run", "no_main.asc"}, "no source defines main"},
        {{"run", "notes.txt"}, "notes.txt:1"},
        {{"run", "950.asc", "128"}, "arguments for the program go after --"},
    };
    for (const auto& [arguments, message] : cases) {
        const ProcessResult result = Cubelab(arguments);
        EXPECT_THAT(Refusal(result), HasSubstr(message));
        EXPECT_EQ(result.out, "");
    }
}

TEST_F(Cli, RunPassesOnArgumentsSettingsAndStatus)
{
    Write("主 程序.cpp", R"(#include <stdio.h>
        #include <stdlib.h>
        int Status();
        int main(int count, char** arguments) {
            for (int i = 1; i < count; ++i) { printf("[%s]", arguments[i]); }
            const char* names[] = {"CUBELAB_CHIP", "CUBELAB_CHECK", "CUBELAB_REPORT"};
            for (const char* name : names) { printf(" %s", getenv(name) ? getenv(name) : "-"); }
            return Status();
        })");
    Write("status.asc", "#include <base.h>\nint Status() { return BASE + EXTRA; }");
    Write("头 文件/base.h", "#define BASE 40\n");
    const Words sources = {"run", "-I", "头 文件", "主 程序.cpp", "-DEXTRA=2", "status.asc"};
    const ProcessResult result = Cubelab(Command{sources}
                                             .Add({"--chip", "910b1", "--no-check", "--report", "r.json"})
                                             .Add({"--", "a b", "--help", "--", "$HOME", ""})
                                             .words);
    EXPECT_EQ(result.out, "[a b][--help][--][$HOME][] 910b1 0 r.json") << result.err;
    EXPECT_EQ(result.status, 42);
    EXPECT_EQ(Cubelab(sources).out, " 910B3 - -");
    setenv("CUBELAB_CHIP", "910B4", 1);
    EXPECT_EQ(Cubelab(sources).out, " 910B4 - -");
}

TEST_F(Cli, RunReadsSourcesSavedOnWindows)
{
    Write("a.asc",
          "\xEF\xBB\xBF#include \"probes.h\"\r\n// \xBE\xD8\xD5\xF3 in GBK\r\n#define GO K \\\r\n<<<3>>>()\r\n"
          "__global__ __cube__ void K()\r\n{\r\n printf(\" line %d\", __LINE__);\r\n}\r\nint main() { GO; }");
    const ProcessResult result = Cubelab({"run", "a.asc", RecordingLauncher()});
    EXPECT_EQ(result.out, "K<3> 1:0 line 7\n");
    EXPECT_EQ(result.err, "");
}

}  // namespace
}  // namespace cubelab::driver
