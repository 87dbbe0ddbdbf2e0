// The command line of cubelab-c++: the vendor compiler's options, and clang's.
#pragma once

#include <string>
#include <vector>

#include "model/chip/chip.h"

namespace cubelab::driver {

/// When a command line asks for several, the first one wins.
enum class Goal { LaunchHeaders, Preprocess, CheckSyntax, Objects, Archive, Link };

struct Source {
    std::string path;
    std::string language;  // "asc", or a language of clang's -x
    size_t linkPosition;   // of its object, in Options::linkArguments
};

struct DepfileOptions {
    bool wanted = false;
    bool systemHeaders = true;
    bool phonyTargets = false;
    std::string path;
    std::string targets;
};

struct Options {
    Goal goal = Goal::Link;
    const Architecture* arch = DefaultChip().arch;
    std::string archOption = "--npu-arch=";  // how a hint tells this user to choose another architecture
    std::string output;                      // a directory, for launch headers
    bool launchFunctions = false;
    bool leaveOutUnsupported = false;  // see left_out_source.h
    bool allowsHostCode = false;       // and all else that the vendor's compiler refuses on the cores
    int64_t stackBytes = 32768;        // what the vendor's builds give a core
    std::vector<Source> sources;
    std::vector<std::string> preprocessorFlags;
    std::vector<std::string> compilerFlags;  // for every pass
    std::vector<std::string> hostFlags;
    std::vector<std::string> coreFlags;
    std::vector<std::string> linkArguments;  // flags and files in their order, with an empty place for each source
    std::vector<std::string> linkFiles;      // the files among them
    DepfileOptions depfile;
};

/// Throws std::invalid_argument for an option that is wrong or not supported, and for an input that is not there.
Options ParseOptions(const std::vector<std::string>& arguments);

/// The language that a file's name stands for. Empty for a file that goes to the linker.
std::string LanguageOf(const std::string& path);

}  // namespace cubelab::driver
