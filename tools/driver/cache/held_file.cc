#include "tools/driver/cache/held_file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <mutex>
#include <set>

namespace cubelab::driver {

HeldFile::HeldFile(const std::string& path) : descriptor_(open(path.c_str(), O_RDONLY | O_CLOEXEC))
{
    if (descriptor_ < 0) {
        return;
    }
    flock(descriptor_, LOCK_SH);
    futimens(descriptor_, nullptr);
    if (access(path.c_str(), F_OK) != 0) {
        close(std::exchange(descriptor_, -1));
    }
}

HeldFile& HeldFile::operator=(HeldFile&& other) noexcept
{
    std::swap(descriptor_, other.descriptor_);
    return *this;
}

HeldFile::~HeldFile()
{
    if (descriptor_ >= 0) {
        close(descriptor_);
    }
}

void HeldFile::KeepAcrossExec() { fcntl(std::exchange(descriptor_, -1), F_SETFD, 0); }

void HeldFile::KeepUntilExit()
{
    static std::mutex mutex;
    static std::set<std::pair<dev_t, ino_t>> kept;
    const std::scoped_lock lock(mutex);
    struct stat status = {};
    // The lock belongs to the open file, which a mapping keeps open after its descriptor is closed.
    const bool isNew = fstat(descriptor_, &status) == 0 && kept.emplace(status.st_dev, status.st_ino).second;
    if (isNew && mmap(nullptr, 1, PROT_NONE, MAP_PRIVATE, descriptor_, 0) == MAP_FAILED) {
        descriptor_ = -1;  // left open, as the only way to keep the lock
    }
    *this = {};
}

bool HeldFile::RemoveIfIdle(const std::string& path)
{
    const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return false;
    }
    const bool held = flock(file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    const bool removed = !held && unlink(path.c_str()) == 0;
    close(file);
    return removed;
}

}  // namespace cubelab::driver
