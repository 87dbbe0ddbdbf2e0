// cubelab-c++, the compiler driver.
#include <fmt/format.h>

#include <algorithm>
#include <exception>

#include "tools/driver/build.h"
#include "tools/driver/toolchain.h"

namespace {

constexpr const char* HELP = R"(Usage: cubelab-c++ [OPTION]... FILE...
Compiles Ascend C for cubelab's model of the NPU.

  --npu-arch=ARCH    dav-2201 (the default) or dav-3510
  --npu-soc=CHIP     Build for this chip, and run on it; 'cubelab chips' lists them
  -x asc             The files that follow are Ascend C, whatever their names
  -o FILE            The output
  -c, -dc            Compile to object files
  -shared, -lib      Make a shared or a static library
  -E                 Print the preprocessed source of the host pass
  --aclrtlaunch      Define aclrtlaunch_NAME for each kernel, for ACLRT_LAUNCH_KERNEL
  --aclrtlaunch-headers
                     Only write aclrtlaunch_NAME.h, to the directory that -o names
  --leave-out-unsupported
                     If a source of kernels needs a part of CANN that cubelab lacks, warn,
                     and define launch functions that report it
  --allow-host-code  Take on the cores what the vendor's compiler refuses, such as std::cout
  -Xhost-start OPTION... -Xhost-end
  -Xaicore-start OPTION... -Xaicore-end
                     Options for the host alone, or for the cores alone
  --version, --help

Other options go to clang. See docs/compiling.md.
)";

}  // namespace

int main(int argc, char** argv)
{
    using namespace cubelab::driver;
    try {
        const std::vector<std::string> arguments(argv + 1, argv + argc);
        const auto has = [&](const char* option) { return std::ranges::find(arguments, option) != arguments.end(); };
        if (has("--help") || has("-help")) {
            std::fputs(HELP, stdout);
            return 0;
        }
        if (has("--version")) {
            fmt::print("cubelab-c++ {}\n", VERSION);
            return 0;
        }
        const Outcome outcome = Build(ParseOptions(arguments));
        std::fputs(outcome.diagnostics.c_str(), stderr);
        return outcome.succeeded ? 0 : 2;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "cubelab-c++: error: %s\n", error.what());
        return 2;
    }
}
