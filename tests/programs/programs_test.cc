// Whole programs, through `cubelab run`: the example, and the faults that only compiled kernels can have.
#include <fstream>
#include <nlohmann/json.hpp>

#include "tests/driver/workspace.h"

namespace cubelab::driver {
namespace {

constexpr const char* EXAMPLE = SOURCE_DIR "/examples/basic_matmul.asc";
constexpr const char* FAULTY = SOURCE_DIR "/tests/programs/faulty_kernels.asc";

class Programs : public Workspace {
protected:
    /// Runs one faulty kernel, which must stop its launch alone, and returns the report.
    static std::string Stopped(const std::string& kernel)
    {
        const ProcessResult result =
            Execute({Installed("bin/cubelab"), "run", FAULTY, "--report", "report.json", "--", kernel});
        EXPECT_EQ(result.status, 1) << kernel;
        EXPECT_THAT(result.out, testing::ContainsRegex("^status [1-9][0-9]+, host 0\ngood: 7 5.0\n$")) << kernel;
        return result.err;
    }

    static int TaggedLine(const std::string& kernel)
    {
        std::ifstream source(FAULTY);
        int number = 1;
        for (std::string line; std::getline(source, line) && line.find("// [" + kernel + "]") == std::string::npos;) {
            ++number;
        }
        return number;
    }

    static void ExpectFault(const std::string& kernel, const std::string& kind, const std::string& message)
    {
        const int line = TaggedLine(kernel);
        EXPECT_THAT(Stopped(kernel), testing::AllOf(HasSubstr("faulty_kernels.asc:" + std::to_string(line) + ": error"),
                                                    HasSubstr(message), HasSubstr("launch of " + kernel)));
        const auto finding = nlohmann::json::parse(std::ifstream("report.json")).at("findings").at(0);
        EXPECT_EQ(finding.at("kind"), kind);
        EXPECT_EQ(finding.at("sites").at(0).at("line"), line);
    }
};

TEST_F(Programs, TheExampleVerifiesOnBothArchitectures)
{
    for (const char* chip : {"910B3", "950PR"}) {
        for (const Words& size : {Words{"300", "523", "1031"}, Words{"1", "1", "1"}}) {
            EXPECT_THAT(
                Output({Installed("bin/cubelab"), "run", EXAMPLE, "--chip", chip, "--", size[0], size[1], size[2]}),
                testing::AllOf(HasSubstr(chip), HasSubstr(": verified")));
        }
    }
}

TEST_F(Programs, TheBlazeExampleVerifies)
{
    EXPECT_EQ(Output({Installed("bin/cubelab"), "run", SOURCE_DIR "/examples/blaze_matmul.asc"}),
              "assembled: verified\nown block: verified\nown epilogue: verified\n");
}

TEST_F(Programs, TheHighLevelExampleVerifies)
{
    EXPECT_EQ(Output({Installed("bin/cubelab"), "run", SOURCE_DIR "/examples/matmul_api.asc"}), "verified\n");
}

TEST_F(Programs, AFaultyKernelStopsItsLaunchAndNothingElse)
{
    EXPECT_EQ(Output({Installed("bin/cubelab"), "run", FAULTY, "--", "none"}), "status 0, host 0\ngood: 7 5.0\n");
    ExpectFault("StorePastEnd", "bounds", "on vector core 1 writes bytes [288, 292) of a GM allocation of 256 bytes");
    ExpectFault("LoadFarAway", "bounds", "in no GM allocation");
    ExpectFault("StructPastEnd", "bounds", "reads bytes [216, 296)");
    ExpectFault("HostPointer", "bounds", "not a host pointer");
    ExpectFault("PastUb", "bounds", "of UB, which holds 192 KiB");
    ExpectFault("PollsForEver", "deadlock", "polls memory");
    ExpectFault("LoopsForEver", "deadlock", "endless loop");
    ExpectFault("PastLocalArray", "bounds", "the index 4 in an array of type");
    ExpectFault("Asserts", "trap", "failed: data[0] == 3: it is 0");
    EXPECT_THAT(Stopped("OverflowsStack"), HasSubstr("overflows its stack"));
}

}  // namespace
}  // namespace cubelab::driver
