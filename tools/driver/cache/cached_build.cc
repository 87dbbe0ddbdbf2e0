#include "tools/driver/cache/cached_build.h"

#include <algorithm>
#include <filesystem>
#include <sstream>

#include "tools/driver/build.h"
#include "tools/driver/cache/fingerprint.h"
#include "tools/driver/cache/held_file.h"
#include "tools/driver/cache/store.h"
#include "tools/driver/system/files.h"
#include "tools/driver/toolchain.h"

namespace cubelab::driver {
namespace {

namespace fs = std::filesystem;

/// The latest build of one command line.
struct Record {
    std::string program;
    std::string fingerprint;
    std::string diagnostics;
    std::set<std::string> inputs;
};

std::string Serialize(const Record& record)
{
    std::string bytes = record.program + '\0' + record.fingerprint + '\0' + record.diagnostics + '\0';
    for (const std::string& input : record.inputs) {
        bytes += input + '\0';
    }
    return bytes;
}

/// A damaged record needs no check of its own, since its fingerprint will not match.
Record Deserialize(const std::string& bytes)
{
    Record record;
    std::istringstream fields(bytes);
    for (std::string* field : {&record.program, &record.fingerprint, &record.diagnostics}) {
        std::getline(fields, *field, '\0');
    }
    for (std::string input; std::getline(fields, input, '\0');) {
        record.inputs.insert(input);
    }
    return record;
}

std::vector<std::string> CompilerArguments(const ProgramRequest& request)
{
    std::vector<std::string> arguments{"-O2", "--npu-arch=" + std::string(FindChip(request.chip).arch->name)};
    for (const std::string& directory : request.includeDirectories) {
        arguments.insert(arguments.end(), {"-I", directory});
    }
    for (const std::string& macro : request.macros) {
        arguments.insert(arguments.end(), {"-D", macro});
    }
    for (const std::string& file : request.files) {
        const std::string language = LanguageOf(file);
        const std::string path = file.starts_with('@') || file.starts_with('-') ? "./" + file : file;
        arguments.insert(arguments.end(), {"-x", language == "c" ? "c" : "asc", path});
    }
    return arguments;
}

/// Covers everything that affects the program, other than the files that the compiler reads.
std::string Key(std::vector<std::string> fields)
{
    for (const std::string& tool : {DriverPath(), LibraryDirectory() + "/libcubelab.so", Llvm().clang}) {
        fields.insert(fields.end(), {tool, std::to_string(fs::file_size(tool)),
                                     std::to_string(fs::last_write_time(tool).time_since_epoch().count())});
    }
    for (const char* variable : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH"}) {
        const char* value = std::getenv(variable);
        fields.emplace_back(value == nullptr ? "" : value);
    }
    return Hash(fields);
}

bool EditedSince(const std::set<std::string>& inputs, fs::file_time_type start)
{
    return std::ranges::any_of(inputs, [&](const std::string& input) {
        std::error_code gone;
        const fs::file_time_type edited = fs::last_write_time(input, gone);
        // A date in the future comes from another machine's clock.
        return gone || (edited >= start && edited <= fs::file_time_type::clock::now());
    });
}

/// `directory` is what relative paths start from, if there are any.
CachedProgram FindOrBuild(const ProgramRequest& request, const std::vector<std::string>& flags,
                          const std::string& directory, void (HeldFile::*keep)())
{
    std::vector<std::string> arguments = CompilerArguments(request);
    arguments.insert(arguments.end(), flags.begin(), flags.end());
    Options options = ParseOptions(arguments);
    arguments.push_back(directory);
    options.archOption = "--chip ";
    const Store store;
    // A source that the cache holds is named after its text. Nothing else of it counts, so the cache may be moved.
    const auto isInStore = [prefix = store.Path("")](const std::string& path) { return path.starts_with(prefix); };
    for (std::string& argument : arguments) {
        argument = isInStore(argument) ? fs::path(argument).filename().string() : argument;
    }
    const std::string recordPath = store.Path(Key(arguments) + ".record");

    std::vector<std::string> searched = request.includeDirectories;
    searched.push_back(KernelLibraryDirectory());
    const HeldFile oldRecord(recordPath);
    const Record old = oldRecord ? Deserialize(ReadFile(recordPath)) : Record();
    if (old.fingerprint == Fingerprint(old.inputs, searched)) {
        if (HeldFile program(store.Path(old.program)); program) {
            (program.*keep)();
            return {store.Path(old.program), old.diagnostics};
        }
    }

    store.PrepareToWrite();
    const std::string name = Store::NewName();
    const std::string program = store.Path(name);
    const std::string partial = program + PARTIAL_EXTENSION;
    const fs::file_time_type start = fs::file_time_type::clock::now();
    options.output = partial;
    Outcome outcome = Build(options);
    std::erase_if(outcome.inputs, isInStore);
    if (!outcome.succeeded) {
        return {"", outcome.diagnostics};
    }
    (HeldFile(partial).*keep)();
    fs::rename(partial, program);

    const Record record{name, Fingerprint(outcome.inputs, searched), outcome.diagnostics, outcome.inputs};
    if (!EditedSince(outcome.inputs, start)) {
        WriteFile(partial, Serialize(record));
        fs::rename(partial, recordPath);
        HeldFile::RemoveIfIdle(store.Path(old.program));
    }
    const HeldFile newRecord(recordPath);
    store.Trim();
    return {program, outcome.diagnostics, true};
}

}  // namespace

CachedProgram BuildCached(const ProgramRequest& request)
{
    return FindOrBuild(request, {}, fs::current_path(), &HeldFile::KeepAcrossExec);
}

CachedProgram BuildCachedLibrary(const std::string& source, ProgramRequest request)
{
    const Store store;
    const std::string path = store.Path(Hash({source}) + ".asc");
    HeldFile held(path);
    if (!held || ReadFile(path) != source) {
        store.PrepareToWrite();
        const std::string partial = store.Path(Store::NewName()) + PARTIAL_EXTENSION;
        WriteFile(partial, source);
        held = HeldFile(partial);
        fs::rename(partial, path);
    }
    request.files.push_back(path);
    return FindOrBuild(request, {"-shared"}, "", &HeldFile::KeepUntilExit);
}

}  // namespace cubelab::driver
