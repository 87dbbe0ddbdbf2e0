#include "tools/data/input_file.h"

#include <cstring>
#include <filesystem>

#include "tools/data/refuse.h"

namespace cubelab::data {

InputFile::InputFile(const std::string& path) : path_(path)
{
    std::error_code error;
    bytes_ = std::filesystem::file_size(path, error);
    if (error) {
        Refuse("cannot read '{}': {}", path,
               error == std::errc::not_supported ? "it is not a regular file" : error.message());
    }
    stream_.open(path, std::ios::binary);
    if (!stream_) {
        Refuse("cannot read '{}': {}", path, std::strerror(errno));
    }
}

void InputFile::Read(int64_t offset, int64_t bytes, void* to)
{
    if (!stream_.seekg(offset).read(static_cast<char*>(to), bytes)) {
        Refuse("cannot read '{}': {}", path_, stream_.eof() ? "it is truncated" : std::strerror(errno));
    }
}

}  // namespace cubelab::data
