// The state that a kernel leaves for the next one. Its event flags are judged with its races (race/flag_watch.h).
#include <fmt/format.h>

#include <utility>

#include "model/check/check.h"
#include "model/isa/unit_flags.h"

namespace cubelab::check {
namespace {

class SignalCheck : public Check {
public:
    using Check::Check;

    void Issued(const CoreStep& step) override;
    void BlockEnded(int core) override;

private:
    std::array<const void*, isa::MUTEX_IDS> mutexHolders_ = {};
    UnitSet units_;
    CallSite lastMarking_;
    CallSite lastDraining_;
    std::optional<CallSite> atomicSince_;
};

void SignalCheck::Issued(const CoreStep& step)
{
    const CallSite& site = step.instruction.site;
    if (const isa::UnitFlag* unitFlag = UnitFlagOf(step.instruction.operation)) {
        if (Flips(*unitFlag)) {
            units_ ^= UnitsOf(*unitFlag);
            (step.instruction.pipe == Pipe::M ? lastMarking_ : lastDraining_) = site;
        }
    } else if (step.As<isa::ClearUnitFlags>() != nullptr) {
        units_.reset();
    } else if (const auto* atomic = step.As<isa::SetAtomic>()) {
        atomicSince_ = atomic->atomic.op == isa::Atomic::Op::None ? std::nullopt : std::optional(site);
    } else if (const auto* unlock = step.As<isa::Unlock>()) {
        mutexHolders_[unlock->id] = nullptr;
    } else if (const auto* lock = step.As<isa::Lock>()) {
        mutexHolders_[lock->id] = site.returnAddress;
    }
}

void SignalCheck::BlockEnded(int core)
{
    const auto note = [&](const char* rule, const void* site, const std::string& what, const char* fix,
                          std::vector<FindingSite> sites = {}) {
        GetTally().Note({rule, site}, core, [&] {
            sites.insert(sites.begin(), {site});
            return Finding{FindingKind::State,
                           fmt::format("{} ends on {} with {}, which the next kernel inherits", Launch().kernelName,
                                       CoreName(Launch(), core), what),
                           std::move(sites), fix};
        });
    };
    if (const size_t marked = std::exchange(units_, {}).count(); marked > 0) {
        std::vector<FindingSite> drain;
        if (lastDraining_.returnAddress != nullptr) {
            drain.push_back({lastDraining_.returnAddress, "this Fixpipe drains only a part"});
        }
        note("units left", lastMarking_.returnAddress,
             fmt::format("the unit flags of {} blocks of L0C still marked", marked),
             "drain all that this Mmad computes with unitFlag 3", std::move(drain));
    }
    if (const auto since = std::exchange(atomicSince_, std::nullopt)) {
        note("atomic left", since->returnAddress, "atomic stores still on", "call SetAtomicNone after the last one");
    }
    for (size_t id = 0; id < mutexHolders_.size(); ++id) {
        if (const void* site = std::exchange(mutexHolders_[id], nullptr)) {
            note("mutex left", site, fmt::format("mutex {} still locked", id), "unlock it on the same pipe");
        }
    }
}

const Registered<SignalCheck> REGISTERED(
    {.name = "signal",
     .lifetime = Lifetime::Core,
     .stage = Stage::Order,
     .issued = OPERATIONS<isa::Mmad, isa::Fixpipe, isa::ClearUnitFlags, isa::SetAtomic, isa::Lock, isa::Unlock>});

}  // namespace
}  // namespace cubelab::check
