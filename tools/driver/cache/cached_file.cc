#include "tools/driver/cache/cached_file.h"

#include <algorithm>
#include <filesystem>
#include <sstream>

#include "tools/driver/cache/fingerprint.h"
#include "tools/driver/cache/store.h"
#include "tools/driver/system/files.h"
#include "tools/driver/toolchain.h"

namespace cubelab::driver {
namespace {

namespace fs = std::filesystem;

/// The latest build of one recipe.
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

/// Covers everything that affects the program, other than the files that the compiler reads.
std::string Key(std::vector<std::string> fields)
{
    // libcubelab is loaded anew at each run, so only its place counts, and its headers, which are among those files.
    static const std::string driver = Hash({ReadFile(DriverPath())});
    const std::string& clang = Llvm().clang;
    fields.insert(fields.end(), {driver, LibraryDirectory(), clang, std::to_string(fs::file_size(clang)),
                                 std::to_string(fs::last_write_time(clang).time_since_epoch().count())});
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

}  // namespace

CachedFile FindOrMake(const Recipe& recipe, const std::function<Outcome(const std::string& output)>& make)
{
    const Store store;
    const std::string recordPath = store.Path(Key(recipe.words) + ".record");

    std::vector<std::string> searched = recipe.includeDirectories;
    searched.push_back(KernelLibraryDirectory());
    const HeldFile oldRecord(recordPath);
    const Record old = oldRecord ? Deserialize(ReadFile(recordPath)) : Record();
    if (old.fingerprint == Fingerprint(old.inputs, searched)) {
        if (HeldFile program(store.Path(old.program)); program) {
            (program.*recipe.keep)();
            return {store.Path(old.program), old.diagnostics, false, old.inputs};
        }
    }

    store.PrepareToWrite();
    const std::string name = Store::NewName();
    const std::string program = store.Path(name);
    const std::string partial = program + PARTIAL_EXTENSION;
    const fs::file_time_type start = fs::file_time_type::clock::now();
    Outcome outcome = make(partial);
    std::erase_if(outcome.inputs, [&](const std::string& input) { return store.Holds(input); });
    if (!outcome.succeeded) {
        return {"", outcome.diagnostics, false, outcome.inputs};
    }
    (HeldFile(partial).*recipe.keep)();
    fs::rename(partial, program);

    const Record record{name, Fingerprint(outcome.inputs, searched), outcome.diagnostics, outcome.inputs};
    if (!EditedSince(outcome.inputs, start)) {
        WriteFile(partial, Serialize(record));
        fs::rename(partial, recordPath);
        HeldFile::RemoveIfIdle(store.Path(old.program));
    }
    const HeldFile newRecord(recordPath);
    store.Trim();
    return {program, outcome.diagnostics, true, outcome.inputs};
}

std::string StoreText(const std::string& text, const std::string& extension)
{
    const Store store;
    const std::string path = store.Path(Hash({text}) + extension);
    HeldFile held(path);
    if (!held || ReadFile(path) != text) {
        store.PrepareToWrite();
        const std::string partial = store.Path(Store::NewName()) + PARTIAL_EXTENSION;
        WriteFile(partial, text);
        held = HeldFile(partial);
        fs::rename(partial, path);
    }
    held.KeepUntilExit();
    return path;
}

}  // namespace cubelab::driver
