#include "tools/data/output_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <random>
#include <set>

#include "tools/data/buffer.h"
#include "tools/data/refuse.h"

namespace cubelab::data {

namespace fs = std::filesystem;

OutputFile::OutputFile(const std::string& path, int64_t bytes) : path_(path), target_(path)
{
    try {
        Open(bytes);
    } catch (...) {
        Close();
        throw;
    }
}

OutputFile::~OutputFile() { Close(); }

void OutputFile::Write(std::string_view bytes)
{
    while (!bytes.empty()) {
        const ssize_t written = write(descriptor_, bytes.data(), bytes.size());
        Check(written >= 0 || errno == EINTR);
        bytes.remove_prefix(std::max<ssize_t>(written, 0));
    }
}

void OutputFile::Finish()
{
    if (partial_.empty()) {
        return;
    }
    // Only a file that replaces another has to be on the disk first.
    Check(!fs::exists(target_) || fsync(descriptor_) == 0);
    const std::string self = fmt::format("/proc/self/fd/{}", descriptor_);
    Check(fs::exists(partial_) || linkat(AT_FDCWD, self.c_str(), AT_FDCWD, partial_.c_str(), AT_SYMLINK_FOLLOW) == 0);
    Check(std::rename(partial_.c_str(), target_.c_str()) == 0);
    partial_.clear();
}

void OutputFile::Open(int64_t bytes)
{
    std::signal(SIGXFSZ, SIG_IGN);  // so that passing `ulimit -f` is an error like any other
    std::error_code error;
    const fs::file_status status = fs::status(path_, error);
    errno = fs::is_directory(status) ? EISDIR : path_.empty() ? ENOENT : error.value();
    Check(fs::status_known(status) && !fs::is_directory(status) && !path_.empty());
    Check(!fs::exists(status) || access(path_.c_str(), W_OK) == 0);
    if (fs::is_other(status)) {
        descriptor_ = open(path_.c_str(), O_WRONLY | O_CLOEXEC);
        Check(descriptor_ >= 0);
        return;
    }
    while (fs::is_symlink(fs::symlink_status(target_, error))) {
        target_ = target_.parent_path() / fs::read_symlink(target_);
    }
    const fs::path directory = target_.parent_path() / ".";
    partial_ = directory / fmt::format(".cubelab-{:x}.partial", std::random_device()());
    // A file with no name leaves nothing behind when the process is killed. Not every file system has them.
    descriptor_ = open(directory.c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666);
    if (descriptor_ < 0) {
        descriptor_ = open(partial_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    }
    Check(descriptor_ >= 0);
    if (fs::exists(status)) {
        fchmod(descriptor_, static_cast<mode_t>(status.permissions()));
    }
    if (const fs::space_info disk = fs::space(directory, error);
        disk.capacity > 0 && disk.available < static_cast<uint64_t>(bytes)) {
        Refuse("cannot write '{}': it takes {}, and the disk has {} of space left", path_, DescribeBytes(bytes),
               DescribeBytes(disk.available));
    }
}

void OutputFile::Close()
{
    if (descriptor_ >= 0) {
        close(descriptor_);
    }
    if (descriptor_ >= 0 && !partial_.empty()) {
        unlink(partial_.c_str());
    }
}

void OutputFile::Check(bool succeeded) const
{
    if (!succeeded) {
        Refuse("cannot write '{}': {}", path_, std::strerror(errno));
    }
}

void RequireWritable(const std::string& path, int64_t bytes)
{
    // Opening a pipe would wait for its reader, and closing it would end that reader's input.
    if (std::error_code error; !fs::is_other(fs::status(path, error))) {
        const OutputFile trial(path, bytes);
    }
}

void RequireDistinct(const std::vector<std::string>& paths)
{
    std::set<fs::path> seen;
    for (const std::string& path : paths) {
        if (!path.empty() && !fs::is_other(path) && !seen.insert(fs::weakly_canonical(fs::absolute(path))).second) {
            Refuse("'{}' is named twice, so one would overwrite the other", path);
        }
    }
}

void WriteWholeFile(const std::string& path, std::string_view bytes)
{
    OutputFile file(path, std::ssize(bytes));
    file.Write(bytes);
    file.Finish();
}

}  // namespace cubelab::data
