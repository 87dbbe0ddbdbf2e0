// cubelab run: compile through the cache, then become the program, so that its streams, signals and status are its own.
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <memory>

#include "model/timing/l2_state.h"
#include "tools/cli/check_options.h"
#include "tools/cli/options.h"
#include "tools/driver/cache/cached_build.h"
#include "tools/driver/system/process.h"

namespace cubelab::cli {
namespace {

struct RunOptions {
    driver::ProgramRequest program;
    CheckOptions check;
    std::optional<timing::L2State> l2;
    std::string profile;
    bool noTime = false;
};

void Run(const RunOptions& options, Invocation& invocation)
{
    for (const std::string& file : std::span(options.program.files).subspan(1)) {
        if (!std::filesystem::exists(file)) {
            throw std::invalid_argument("there is no file '" + file + "'; arguments for the program go after --");
        }
    }
    const driver::CachedFile program = driver::BuildCached(options.program);
    std::fputs(program.diagnostics.c_str(), stderr);
    if (program.path.empty()) {
        invocation.status = BAD_INPUT_STATUS;
        return;
    }
    setenv("CUBELAB_CHIP", options.program.chip.c_str(), 1);
    options.check.Export();
    setenv("CUBELAB_TIME", options.noTime ? "0" : "1", options.noTime ? 1 : 0);
    if (options.l2) {
        setenv("CUBELAB_L2", Name(*options.l2), 1);
    }
    if (!options.profile.empty()) {
        setenv("CUBELAB_PROFILE", options.profile.c_str(), 1);
    }
    driver::Become(program.path, driver::Command{{options.program.files[0]}}.Add(invocation.programArguments));
}

}  // namespace

void AddRun(CLI::App& app, Invocation& invocation)
{
    const auto options = std::make_shared<RunOptions>();
    driver::ProgramRequest& program = options->program;

    CLI::App* run = app.add_subcommand("run", "Compile Ascend C sources (cached) and run the program");
    run->add_option("FILE", program.files, "Sources, objects and libraries")->required();
    AddBuildOptions(*run, program.includeDirectories, program.macros, program.chip);
    options->check.AddTo(*run);
    AddL2Option(*run, options->l2);
    AddProfileOption(*run, options->profile);
    run->add_flag("--no-time", options->noTime, "Predict no time")->excludes("--profile");
    run->footer("Arguments after -- go to the program.");
    run->callback([options, &invocation] { Run(*options, invocation); });
}

}  // namespace cubelab::cli
