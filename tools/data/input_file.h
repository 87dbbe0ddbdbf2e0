#pragma once

#include <cstdint>
#include <fstream>
#include <string>

namespace cubelab::data {

/// A regular file. Failures name it and the cause.
class InputFile {
public:
    explicit InputFile(const std::string& path);

    const std::string& Path() const { return path_; }
    int64_t Bytes() const { return bytes_; }

    void Read(int64_t offset, int64_t bytes, void* to);

private:
    std::string path_;
    int64_t bytes_;
    std::ifstream stream_;
};

}  // namespace cubelab::data
