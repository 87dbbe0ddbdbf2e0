#include "tools/driver/system/files.h"

#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

namespace cubelab::driver {
namespace {

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

void Require(bool succeeded, const char* action, const std::string& path)
{
    if (!succeeded) {
        const int cause = errno;
        throw std::system_error(cause, std::generic_category(), std::string("cannot ") + action + " '" + path + "'");
    }
}

}  // namespace

std::string ReadFile(const std::string& path)
{
    const File file(std::fopen(path.c_str(), "rbe"), std::fclose);
    Require(file != nullptr, "read", path);
    std::string bytes;
    char chunk[1 << 16];
    while (const size_t count = std::fread(chunk, 1, sizeof(chunk), file.get())) {
        bytes.append(chunk, count);
    }
    Require(std::ferror(file.get()) == 0, "read", path);
    return bytes;
}

void WriteFile(const std::string& path, std::string_view bytes)
{
    const File file(std::fopen(path.c_str(), "wbe"), std::fclose);
    Require(file != nullptr && std::fwrite(bytes.data(), 1, bytes.size(), file.get()) == bytes.size() &&
                std::fflush(file.get()) == 0,
            "write", path);
}

}  // namespace cubelab::driver
