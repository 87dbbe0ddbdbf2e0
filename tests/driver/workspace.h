#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "tools/driver/system/process.h"
#include "tools/driver/system/scratch_directory.h"

namespace cubelab::driver {

using testing::HasSubstr;
using testing::Not;

/// A test that uses the tools as a person would, in a directory whose name has a space and Chinese characters.
/// The directory has probes.h, which declares printf and the functions of recording_launcher.cc.
class Workspace : public testing::Test {
protected:
    using Words = std::vector<std::string>;

    Workspace();
    ~Workspace() override;

    /// A path in the build tree.
    static std::string Installed(const std::string& path);
    static std::string RecordingLauncher();

    static void Write(const std::string& path, const std::string& text);
    static ProcessResult Execute(const Words& words) { return driver::Run({words}); }
    static ProcessResult Compile(const Words& arguments);

    /// These fail the test if a command fails, and return its standard output.
    static std::string Output(const Words& words);
    static std::string CompileCleanly(const Words& arguments);
    /// Builds with the recording launcher, and runs.
    static std::string Launches(const Words& arguments);
    /// Fails the test unless the status is 2. Returns standard error.
    static std::string Refusal(const ProcessResult& result);

private:
    ScratchDirectory scratch_;
    std::string formerDirectory_;
};

int Count(const std::string& text, const std::string& part);

}  // namespace cubelab::driver
