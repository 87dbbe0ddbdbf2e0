// A file is written whole or not at all: the bytes go to a new file beside it, which takes its name at the end. So a
// failure leaves what was there, even if that is one of the inputs. Devices and pipes are written directly.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace cubelab::data {

/// Failures name the file and the cause.
class OutputFile {
public:
    /// Refuses at once if the disk has no room for `bytes`.
    OutputFile(const std::string& path, int64_t bytes);
    OutputFile(const OutputFile&) = delete;
    ~OutputFile();

    const std::string& Path() const { return path_; }

    void Write(std::string_view bytes);
    /// Until this is called, the name keeps what it had.
    void Finish();

private:
    void Open(int64_t bytes);
    void Close();
    void Check(bool succeeded) const;

    std::string path_;
    std::filesystem::path target_;  // where the links lead
    std::filesystem::path partial_;
    int descriptor_ = -1;
};

/// Refuses now what OutputFile is bound to refuse after a long computation.
void RequireWritable(const std::string& path, int64_t bytes);

/// Refuses two paths that lead to one file. Empty ones are skipped.
void RequireDistinct(const std::vector<std::string>& paths);

void WriteWholeFile(const std::string& path, std::string_view bytes);

}  // namespace cubelab::data
