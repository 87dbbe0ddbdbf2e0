// With the real model: reports and breakpoints land on the user's own lines.
#include "tests/driver/workspace.h"

namespace cubelab::driver {
namespace {

using testing::ContainsRegex;

class Debugging : public Workspace {
protected:
    Debugging()
    {
        Write("a.asc", R"(#include "acl/acl.h"
            #include <stdlib.h>
            __aicore__ inline int Sign(int x) { if (x > 0) { return 1; } }
            __global__ __vector__ void Kernel(__gm__ int* out, int fault) {
                int local[4] = {fault};
                if (fault == 1) { out[1000] = 1; }
                if (fault == 2) { out[1000] = 2; }
                if (fault == 3) { out[0] = local[-fault]; }
                if (fault == 4) { out[0] = local[fault]; }
                if (fault == 5) { out[0] = Sign(-fault); }
                out[0] = 42 + local[0];
            }
            int main(int, char** arguments) {
                void* out;
                aclInit(nullptr), aclrtSetDevice(0), aclrtMalloc(&out, 32, ACL_MEM_MALLOC_HUGE_FIRST);
                Kernel<<<atoi(arguments[1]),
                         0, nullptr>>>(static_cast<int*>(out), atoi(arguments[2]));
                int result = 0;
                aclrtSynchronizeDevice(), aclrtMemcpy(&result, 4, out, 4, ACL_MEMCPY_DEVICE_TO_HOST);
                return result == 42 ? 0 : 3;
            })");
    }
};

TEST_F(Debugging, AStrippedReleaseBuildStillReportsLines)
{
    CompileCleanly({"a.asc", "-O3", "-s", "-g0", "-Wno-return-type"});
    EXPECT_EQ(Execute({"./a.out", "1", "0"}).status, 0);
    const std::pair<Words, std::string> cases[] = {
        {{"1", "1"}, "a.asc:6: error: .*writes"},
        {{"1", "2"}, "a.asc:7: error: .*writes"},
        {{"1", "3"}, R"(a.asc:8: error: .*index -3 in an array of type 'int\[4\]')"},
        {{"1", "4"}, "a.asc:9: error: .*index 4 "},
        {{"1", "5"}, "a.asc:3: error: .*must return a value"},
        {{"0", "0"}, "a.asc:16: error: "},
    };
    for (const auto& [arguments, pattern] : cases) {
        const ProcessResult result = Execute(Command{{"./a.out"}}.Add(arguments).words);
        EXPECT_THAT(result.err, ContainsRegex(pattern));
        EXPECT_NE(result.status, 0);
    }
}

TEST_F(Debugging, ASourceThatIsGivenByItsAbsolutePathKeepsIt)
{
    const std::string source = Output({"sh", "-c", "printf %s \"$PWD/a.asc\""});
    const std::string program = source + ".out";
    // From a directory that shares only the root with it.
    Output({"env", "-C", "/usr", Installed("bin/cubelab-c++"), source, "-w", "-o", program});
    EXPECT_THAT(Execute({program, "1", "1"}).err, testing::StartsWith("a.asc:6: error: "));
}

TEST_F(Debugging, GdbStopsInsideAKernel)
{
    CompileCleanly({"a.asc", "-O0", "-g", "-Wno-return-type"});
    const std::string session =
        Output({"gdb", "-nx", "-batch", "-iex", "set debuginfod enabled off", "-ex", "break a.asc:11", "-ex", "run",
                "-ex", "print local", "--args", "./a.out", "1", "7"});
    EXPECT_THAT(session, ContainsRegex(R"(Breakpoint 1, Kernel \(out=[^ ]+ fault=7\) at .*/a.asc:11)"));
    EXPECT_THAT(session, HasSubstr("{7, 0, 0, 0}"));
}

}  // namespace
}  // namespace cubelab::driver
