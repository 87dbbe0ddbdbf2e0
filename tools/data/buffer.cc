#include "tools/data/buffer.h"

#include <algorithm>
#include <fstream>
#include <limits>

#include "tools/data/refuse.h"

namespace cubelab::data {
namespace {

int64_t AvailableBytes()
{
    int64_t available = std::numeric_limits<int64_t>::max();
    std::ifstream info("/proc/meminfo");
    for (std::string word; info >> word;) {
        if (int64_t kibibytes = 0; word == "MemAvailable:" && info >> kibibytes) {
            available = kibibytes * KIB;
        }
    }
    // In a container the figure above is the whole machine's.
    for (const char* path : {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
        if (int64_t limit = 0; std::ifstream(path) >> limit) {
            available = std::min(available, limit);
        }
    }
    return available;
}

}  // namespace

Buffer::Buffer(int64_t bytes) : bytes_(bytes)
{
    if (bytes >= HUGE_PAGE_BYTES) {
        RequireHostMemory(bytes, "the data");
    }
    mapping_ = Mapping(std::max<int64_t>(bytes, 1));
    if (mapping_.Empty()) {
        Refuse("this process cannot get {} more of memory", DescribeBytes(bytes));
    }
    madvise(Data(), bytes, MADV_HUGEPAGE);
}

void RequireHostMemory(int64_t bytes, std::string_view purpose)
{
    if (const int64_t available = AvailableBytes(); bytes > available) {
        Refuse("{} would take {} of memory, and this computer has {} available", purpose, DescribeBytes(bytes),
               DescribeBytes(available));
    }
}

std::string DescribeBytes(int64_t bytes)
{
    constexpr const char* UNITS[] = {"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    double count = bytes;
    int unit = 0;
    for (; count >= KIB; count /= KIB) {
        ++unit;
    }
    return fmt::format("{:.4g} {}", count, UNITS[unit]);
}

}  // namespace cubelab::data
