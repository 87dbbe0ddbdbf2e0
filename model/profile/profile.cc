#include "model/profile/profile.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cstring>
#include <fstream>

#include "model/profile/formats.h"

namespace cubelab::profile {
namespace {

void Replace(const std::filesystem::path& path, const std::string& text)
{
    const std::string partial = fmt::format("{}.{}", path.string(), getpid());
    if (!(std::ofstream(partial) << text << std::flush) || std::rename(partial.c_str(), path.c_str()) != 0) {
        const std::string cause = std::strerror(errno);
        std::remove(partial.c_str());
        throw std::invalid_argument(fmt::format("cannot write '{}': {}", path.string(), cause));
    }
}

}  // namespace

void PrepareDirectory(const std::filesystem::path& directory)
{
    std::error_code error;
    if (std::filesystem::create_directories(directory, error); error) {
        throw std::invalid_argument(
            fmt::format("cannot make the directory '{}': {}", directory.string(), error.message()));
    }
    if (access(directory.c_str(), W_OK) != 0) {
        throw std::invalid_argument(fmt::format("cannot write in '{}': {}", directory.string(), std::strerror(errno)));
    }
}

void WriteProfile(const std::filesystem::path& directory, std::span<const timing::Trace* const> traces,
                  timing::L2State l2, std::span<const Finding> findings)
{
    std::deque<Timeline> timelines;
    for (const timing::Trace* trace : traces) {
        timelines.emplace_back(*trace, l2);
    }
    PrepareDirectory(directory);
    Replace(directory / "trace.json", ChromeTrace(timelines));
    Replace(directory / "report.html", ReportPage(timelines, findings));
}

}  // namespace cubelab::profile
