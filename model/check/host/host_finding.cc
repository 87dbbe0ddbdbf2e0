#include "model/check/host/host_finding.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include "model/report/source_location.h"

namespace cubelab::check {
namespace {

/// Libraries that have no line information allocate too, and their site would tell the user nothing.
void AddSite(Finding& finding, const void* site, std::string note)
{
    if (site != nullptr && IsUsers(Locate(site)[0])) {
        finding.sites.push_back({site, std::move(note)});
    }
}

bool IsInStandardLibrary(const void* site)
{
    Dl_info binary = {};
    const std::string_view path = dladdr(site, &binary) == 0 ? "" : binary.dli_fname;
    const std::string_view name = path.substr(path.rfind('/') + 1);
    return name.starts_with("libc.so") || name.starts_with("libstdc++.so");
}

bool IsInSystemHeader(const SourceLocation& frame)
{
    return frame.file.find("/include/c++/") != std::string::npos || frame.file.starts_with("/usr/include/");
}

}  // namespace

Finding DescribeRace(const HostWork& later, const HostRace& race)
{
    const bool isHost = later.stream == nullptr;
    Finding finding = {FindingKind::Race,
                       fmt::format("{} {} {} memory that {}{} may still be {}", later.name, race.verb,
                                   race.side == MemorySide::Device ? "device" : "pinned", race.earlier.name,
                                   isHost ? "" : ", on another stream,", race.earlierWrites ? "writing" : "reading"),
                       {{later.site}}};
    AddSite(finding, race.earlier.site,
            isHost ? "the host has not waited for this" : "no event orders the two streams after this");
    AddSite(finding, race.memorySite, fmt::format("its {} bytes were allocated here", race.memoryBytes));
    if (race.isOfFormerOwner) {
        finding.message += ": the allocator may have handed out the memory of a freed tensor again";
        finding.fix = "call record_stream on the tensor that the other stream uses, or keep it until that work is done";
    } else if (isHost) {
        finding.fix = "first synchronise that stream, or an event recorded on it: on the card nothing here waits";
    } else {
        finding.fix =
            "record an event on that stream after its work, and make this stream wait for it; or use one stream";
    }
    return finding;
}

Finding DescribeDereference(const HostFault& fault, const PendingMemory& memory)
{
    Finding finding = {FindingKind::Bounds,
                       fmt::format("host code {} device memory, which is not mapped on the host of a card",
                                   fault.isWrite ? "writes" : "reads"),
                       {{SiteOf(fault)}},
                       fmt::format("keep the values in host memory, and copy them {} the device with aclrtMemcpy",
                                   fault.isWrite ? "to" : "from")};
    AddSite(finding, memory.site, fmt::format("its {} bytes were allocated here", memory.bytes));
    return finding;
}

const void* SiteOf(const HostFault& fault)
{
    for (const void* site : fault.sites) {
        if (IsInStandardLibrary(site)) {
            continue;
        }
        std::vector<SourceLocation> frames = Locate(site);
        const bool hasSystemFrames = std::erase_if(frames, IsInSystemHeader) > 0;
        if (!frames.empty()) {
            return hasSystemFrames ? SiteAt(frames) : site;
        }
    }
    return fault.sites[0];
}

}  // namespace cubelab::check
