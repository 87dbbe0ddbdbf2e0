// The words of the findings about order on the host.
#pragma once

#include "model/check/host/pending_memory.h"
#include "model/host/page_guard.h"
#include "model/report/finding.h"

namespace cubelab::check {

/// Pending work that some later work does not follow, though both touch the same bytes.
struct HostRace {
    HostWork earlier;
    int64_t earlierNumber;
    bool earlierWrites;
    bool isOfFormerOwner;
    std::string_view verb;  // of the later work: "reads", "writes" or "frees"
    MemorySide side;
    int64_t memoryBytes;
    int64_t memoryNumber;
    const void* memorySite;
};

Finding DescribeRace(const HostWork& later, const HostRace& race);
Finding DescribeDereference(const HostFault& fault, const PendingMemory& memory);

/// The line of the program that made the access, itself or through the standard library.
const void* SiteOf(const HostFault& fault);

}  // namespace cubelab::check
