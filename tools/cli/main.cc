// cubelab, the command line.
#include <algorithm>
#include <cstdio>
#include <system_error>

#include "tools/cli/commands.h"
#include "tools/data/warnings.h"
#include "tools/driver/toolchain.h"

namespace cubelab::cli {
namespace {

int Main(const std::vector<std::string>& arguments)
{
    CLI::App app("Runs Ascend C kernels on a CPU, through a model of the NPU.", "cubelab");
    app.set_version_flag("--version", std::string("cubelab ") + driver::VERSION);
    app.require_subcommand(0, 1);
    Invocation invocation;
    AddRun(app, invocation);
    AddOp(app, invocation);
    AddGemm(app, invocation);
    AddPredict(app);
    AddTune(app);
    AddGen(app);
    AddPack(app);
    AddCompare(app, invocation);
    AddChips(app);

    const auto dashes = std::ranges::find(arguments, "--");
    invocation.programArguments.assign(dashes == arguments.end() ? dashes : dashes + 1, arguments.end());
    try {
        // CLI11 takes its arguments last first.
        app.parse(std::vector(std::make_reverse_iterator(dashes), arguments.rend()));
    } catch (const CLI::Success& request) {
        return app.exit(request);
    } catch (const CLI::ParseError& error) {
        throw std::invalid_argument(std::string(error.what()) + "\nRun with --help for the usage.");
    }
    if (app.get_subcommands().empty()) {
        std::fputs(app.help().c_str(), stderr);
        return BAD_INPUT_STATUS;
    }
    return invocation.status;
}

/// Standard output is buffered, so a full disk may show only now.
void FinishOutput()
{
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
        throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
    }
}

void PrintWarnings()
{
    for (const std::string& warning : data::TakeWarnings()) {
        std::fprintf(stderr, "cubelab: warning: %s\n", warning.c_str());
    }
}

}  // namespace
}  // namespace cubelab::cli

int main(int argc, char** argv)
{
    using namespace cubelab::cli;
    try {
        const int status = Main({argv + 1, argv + argc});
        FinishOutput();
        PrintWarnings();
        return status;
    } catch (const std::exception& error) {
        PrintWarnings();
        std::fprintf(stderr, "cubelab: error: %s\n", error.what());
        return BAD_INPUT_STATUS;
    }
}
