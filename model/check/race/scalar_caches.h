// Each scalar unit reaches GM through a write-back cache of its own, which nothing keeps coherent. It fills and writes
// back whole lines, and the compiler cleans it at the end of the kernel (documented). The model's stores go straight to
// GM. This follows which lines the card would hold, and reports where that would give other values.
#pragma once

#include "model/check/race/conflicts.h"
#include "model/check/race/gm_history.h"

namespace cubelab::check {

/// An access to GM by any pipe, once the race check has seen it.
struct GmAccess {
    const Use& use;
    const Clock& clock;
    int allocation;
    int64_t base;
    GmHistory& history;
    bool polls;  // it is what orders the flag that it reads
};

class ScalarCaches {
public:
    ScalarCaches(int cores, size_t allocations, Conflicts& conflicts);
    ~ScalarCaches();

    void Issued(const CoreStep& step);
    void Control(const CoreStep& step, const isa::CacheControl& control, const Clock& clock);
    void Access(const GmAccess& access);
    void Written(int core);
    void EndBlock(int core, int64_t sequence);
    /// Also finds those that never invalidate their line, even if their flag was already set.
    void FindPolls(const PollTest& waits);
    void EndLaunch();

private:
    struct DirtyLine;
    struct Line;
    struct Cache;
    struct Ledger;

    void CheckAgainstStores(const GmAccess& access, Ledger& ledger, int64_t begin, int64_t end);
    void CheckRead(const GmAccess& access, int64_t offset, std::span<const std::shared_ptr<DirtyLine>> lines);
    void CheckHit(const GmAccess& access, const Line& line, int64_t offset);
    void Store(const GmAccess& access, Line& line, int64_t offset);
    void MakeDirty(const GmAccess& access, Line& line, int64_t offset);

    Conflicts& conflicts_;
    std::vector<Cache> caches_;
    /// By allocation. Only a store makes or extends one, and a core runs alone while it stores.
    std::vector<std::unique_ptr<Ledger>> ledgers_;
    /// Lines that two cores hold dirty at once.
    std::vector<std::pair<std::shared_ptr<DirtyLine>, std::shared_ptr<DirtyLine>>> shared_;
};

}  // namespace cubelab::check
