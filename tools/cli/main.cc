// cubelab, the command line.
#include <algorithm>
#include <cstdio>

#include "tools/cli/commands.h"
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

}  // namespace
}  // namespace cubelab::cli

int main(int argc, char** argv)
{
    try {
        return cubelab::cli::Main({argv + 1, argv + argc});
    } catch (const std::exception& error) {
        std::fprintf(stderr, "cubelab: error: %s\n", error.what());
        return cubelab::cli::BAD_INPUT_STATUS;
    }
}
