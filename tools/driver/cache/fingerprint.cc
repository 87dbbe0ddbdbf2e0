#include "tools/driver/cache/fingerprint.h"

#include <fmt/format.h>
#include <xxhash.h>

#include <filesystem>

#include "tools/driver/system/files.h"

namespace cubelab::driver {
namespace {

namespace fs = std::filesystem;

/// Lists the files under a directory whose paths are made of these names alone. Only such a file can shadow an input,
/// so the program's own output beside its source does not count.
void ListNamesakes(const fs::path& directory, const std::set<std::string>& names, int depth,
                   std::set<std::string>& found)
{
    std::error_code unreadable;
    for (const fs::directory_entry& entry : fs::directory_iterator(directory, unreadable)) {
        if (!names.contains(entry.path().filename())) {
            continue;
        }
        if (!entry.is_directory(unreadable)) {
            found.insert(entry.path());
        } else if (depth > 0) {
            ListNamesakes(entry.path(), names, depth - 1, found);
        }
    }
}

}  // namespace

std::string Hash(const std::vector<std::string>& fields)
{
    std::string bytes;
    for (const std::string& field : fields) {
        bytes.append(std::to_string(field.size())).append(":").append(field);
    }
    const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
    return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::string Fingerprint(const std::set<std::string>& inputs, const std::vector<std::string>& includeDirectories)
{
    std::vector<std::string> fields;
    std::set<std::string> names;
    std::set<std::string> directories(includeDirectories.begin(), includeDirectories.end());
    for (const std::string& input : inputs) {
        std::error_code missing;
        fields.push_back(input);
        fields.push_back(fs::is_regular_file(input, missing) ? Hash({ReadFile(input)}) : "");
        const fs::path path = fs::absolute(input);
        names.insert(path.begin(), path.end());
        // A quoted #include looks beside the file that has it. The system's own directories are taken as settled.
        if (!path.native().starts_with("/usr/")) {
            directories.insert(path.parent_path());
        }
    }
    constexpr int DEEPEST_INCLUDE = 6;
    std::set<std::string> namesakes;
    for (const std::string& directory : directories) {
        ListNamesakes(directory, names, DEEPEST_INCLUDE, namesakes);
    }
    fields.insert(fields.end(), namesakes.begin(), namesakes.end());
    return Hash(fields);
}

}  // namespace cubelab::driver
