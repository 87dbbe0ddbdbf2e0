// What one block has taken and declared, kept only to check the rules of its use. Not for kernels to include.
#pragma once

#include <set>

#include "sdk/lower/call.h"

namespace cubelab::sdk {

struct Ledger {
    struct LivePipe {
        AscendC::TPipe* pipe;
        CallSite made;
        const void* madeAfter;  // where another was made that was then alive, or null
    };

    /// Memory that a TPipe has handed out.
    struct Grant {
        uint32_t generation;  // of that TPipe
        CallSite site;
        Space space;
        int32_t count;
        int64_t bytes;  // of each
    };

    /// Signals of mode 0 or 1, which come back to their sender, that it has not yet waited for.
    struct OpenSignals {
        isa::CrossMode mode = {};
        int64_t count = 0;
    };

    std::vector<LivePipe> pipes;
    std::vector<Grant> grants;
    EnumSet<Space> overdrawn;
    int32_t releasedUbBytes = 0;
    int32_t queueMutexes = 0;                                     // the ids below it are the queues' on the card
    std::array<const void*, isa::Event::COUNT> eventOwners = {};  // the AllocEventID that took each
    std::array<const void*, SPACE_COUNT> allocators = {};

    std::array<OpenSignals, isa::CrossFlag::IDS> signals;
    std::set<int64_t> syncWorkspaces;
    bool hasTurns = false;

    std::set<const Rule*> reported;
};

inline Ledger& LedgerOf(const Call& call)
{
    std::shared_ptr<Ledger>& ledger = call.Regs().ledger;
    if (ledger == nullptr) {
        ledger = std::make_shared<Ledger>();
    }
    return *ledger;
}

/// For a rule that one mistake breaks at many calls. Only the block's first breach is reported.
inline void ReportOnce(const Call& call, const Rule& rule, std::string_view facts)
{
    if (LedgerOf(call).reported.insert(&rule).second) {
        call.GetCore().Complain(Breach(rule, facts), call.Site());
    }
}

}  // namespace cubelab::sdk
