#include "tests/driver/workspace.h"

#include <filesystem>

#include "tools/driver/system/files.h"

namespace cubelab::driver {

namespace fs = std::filesystem;

Workspace::Workspace() : formerDirectory_(fs::current_path())
{
    const std::string directory = scratch_.Path() + "/我的 kernels";
    fs::create_directory(directory);
    fs::current_path(directory);
    setenv("CUBELAB_CACHE_DIR", (scratch_.Path() + "/缓存 cache").c_str(), 1);
    for (const char* variable : {"CUBELAB_CACHE_MB", "CUBELAB_CHIP", "CUBELAB_CHECK", "CUBELAB_REPORT"}) {
        unsetenv(variable);
    }
    Write("probes.h", R"(#pragma once
        #include <stdio.h>
        namespace cubelab::sdk {
        namespace cube { CUBELAB_CUBE_LOWERING void Probe(); }
        namespace vector { CUBELAB_VECTOR_LOWERING void Probe(); }
        namespace cross { CUBELAB_CROSS_LOWERING void Probe(); }
        namespace copy { CUBELAB_COPY_LOWERING void Probe(); }
        }
        using namespace cubelab::sdk;
    )");
}

Workspace::~Workspace()
{
    std::error_code ignored;
    fs::current_path(formerDirectory_, ignored);
}

std::string Workspace::Installed(const std::string& path) { return PREFIX "/" + path; }
std::string Workspace::RecordingLauncher() { return RECORDING_LAUNCHER; }

void Workspace::Write(const std::string& path, const std::string& text)
{
    fs::create_directories(fs::absolute(path).parent_path());
    WriteFile(path, text);
}

ProcessResult Workspace::Compile(const Words& arguments)
{
    return driver::Run(Command{{Installed("bin/cubelab-c++")}}.Add(arguments));
}

std::string Workspace::Output(const Words& words)
{
    const ProcessResult result = Execute(words);
    EXPECT_EQ(result.status, 0) << words[0] << " printed:\n" << result.out << result.err;
    return result.out;
}

std::string Workspace::CompileCleanly(const Words& arguments)
{
    const ProcessResult result = Compile(arguments);
    EXPECT_EQ(result.status, 0);
    EXPECT_EQ(result.err, "");
    return result.out;
}

std::string Workspace::Launches(const Words& arguments)
{
    CompileCleanly(Command{arguments}.Add({RecordingLauncher(), "-o", "program"}).words);
    return Output({"./program"});
}

std::string Workspace::Refusal(const ProcessResult& result)
{
    EXPECT_EQ(result.status, 2) << result.err;
    return result.err;
}

int Count(const std::string& text, const std::string& part)
{
    int count = 0;
    for (size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) {
        ++count;
    }
    return count;
}

}  // namespace cubelab::driver
