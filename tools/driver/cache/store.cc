#include "tools/driver/cache/store.h"

#include <unistd.h>

#include <charconv>
#include <filesystem>
#include <map>
#include <random>

#include "tools/driver/cache/fingerprint.h"
#include "tools/driver/cache/held_file.h"

namespace cubelab::driver {
namespace {

namespace fs = std::filesystem;

// The user may have other files in the directory.
constexpr const char* FILE_PREFIX = "cubelab-cached-";

std::string_view Environment(const char* name)
{
    const char* value = std::getenv(name);
    return value == nullptr ? "" : value;
}

std::string Directory()
{
    for (const auto& [variable, below] :
         {std::pair{"CUBELAB_CACHE_DIR", ""}, {"XDG_CACHE_HOME", "/cubelab"}, {"HOME", "/.cache/cubelab"}}) {
        if (const std::string_view value = Environment(variable); !value.empty()) {
            return fs::absolute(std::string(value) + below);
        }
    }
    throw std::invalid_argument("there is no place for the compile cache; set CUBELAB_CACHE_DIR or HOME");
}

uint64_t CapacityBytes()
{
    const std::string_view text = Environment("CUBELAB_CACHE_MB");
    uint32_t mebibytes = 512;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), mebibytes);
    if (!text.empty() && (error != std::errc() || end != text.end())) {
        throw std::invalid_argument("CUBELAB_CACHE_MB is '" + std::string(text) + "'; it must be a whole number");
    }
    return uint64_t{mebibytes} << 20;
}

}  // namespace

Store::Store() : directory_(Directory()), capacityBytes_(CapacityBytes()) {}

void Store::PrepareToWrite() const
{
    std::error_code error;
    fs::create_directories(directory_, error);
    if (!error && access(directory_.c_str(), W_OK) != 0) {
        error = std::error_code(errno, std::generic_category());
    }
    if (error) {
        throw std::system_error(error,
                                "this build is not cached yet, and '" + directory_ +
                                    "' cannot be written; set CUBELAB_CACHE_DIR to a place for the compile cache");
    }
}

std::string Store::Path(const std::string& name) const { return directory_ + "/" + FILE_PREFIX + name; }

std::string Store::NewName()
{
    std::random_device random;
    return Hash({std::to_string(random()), std::to_string(random()), std::to_string(getpid())});
}

void Store::Trim() const
{
    const auto abandoned = fs::file_time_type::clock::now() - std::chrono::hours(1);
    std::multimap<fs::file_time_type, std::pair<std::string, uint64_t>> byAge;
    uint64_t total = 0;
    for (const fs::directory_entry& entry : fs::directory_iterator(directory_)) {
        const std::string name = entry.path().filename();
        std::error_code gone;
        const uint64_t bytes = entry.file_size(gone);
        const fs::file_time_type used = gone ? abandoned : entry.last_write_time(gone);
        const bool beingWritten = name.find(PARTIAL_EXTENSION) != std::string::npos && used > abandoned;
        if (!gone && name.starts_with(FILE_PREFIX) && !beingWritten) {
            byAge.insert({used, {entry.path(), bytes}});
            total += bytes;
        }
    }
    for (auto file = byAge.begin(); file != byAge.end() && total > capacityBytes_; ++file) {
        total -= HeldFile::RemoveIfIdle(file->second.first) ? file->second.second : 0;
    }
}

}  // namespace cubelab::driver
