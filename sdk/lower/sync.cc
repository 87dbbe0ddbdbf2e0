// Ordering within a core.
#include <bit>

#include "model/rules/sync.h"
#include "sdk/lower/event.h"
#include "sdk/lower/ledger.h"

namespace cubelab::sdk {

namespace {

constexpr int USER_MUTEXES = 28;
constexpr int USER_EVENT_IDS = 6;
constexpr const char* IN_PAIRS = "each Lock is followed by its Unlock before the next Lock of that id";

std::optional<isa::Event> EventOn(const Call& call, Event pipes, int32_t id)
{
    // Public kernels pass ids that they never set, and run on the card. Its field keeps the low bits (assumed).
    const isa::Event event = {pipes.from, pipes.to, id & (isa::Event::IDS - 1)};
    const CoreKind kind = call.GetCore().Id().kind;
    if (!HasPipe(kind, event.from) || !HasPipe(kind, event.to)) {
        return std::nullopt;
    }
    if (id != event.id) {
        ReportOnce(call, rules::EVENT_ID_RANGE, fmt::format("uses event id {}, which wraps to {}", id, event.id));
    }
    return event;
}

/// The pipe that holds the mutex in program order, or null when this core has no such pipe as `pipe`.
std::optional<Pipe>* HolderOf(const Call& call, Pipe pipe, int32_t& id)
{
    call.Require(Feature::Mutex, "mutexes");
    if (id < 0 || id >= isa::MUTEX_IDS) {
        call.Complain(FindingKind::Limit, fmt::format("uses mutex {}; the ids are 0 to {}", id, isa::MUTEX_IDS - 1));
        id &= isa::MUTEX_IDS - 1;  // as its field does (assumed)
    }
    return HasPipe(call.GetCore().Id().kind, pipe) ? &call.Regs().mutexHolders[id] : nullptr;
}

}  // namespace

void IssueSet(const Call& call, Event event, int32_t id)
{
    if (const auto flag = EventOn(call, event, id)) {
        call.Issue(isa::SetFlag{*flag}, flag->from);
    }
}

void IssueWait(const Call& call, Event event, int32_t id)
{
    if (const auto flag = EventOn(call, event, id)) {
        call.Issue(isa::WaitFlag{*flag}, flag->to);
    }
}

void SetFlag(const char* api, Event event, int32_t id)
{
    const Call call = CUBELAB_CALL(api);
    if (USER_EVENT_IDS <= id && id < isa::Event::IDS && call.Regs().pipe == nullptr && !call.Regs().hasMatmul &&
        IsOnTensors(call.Site())) {
        ReportOnce(call, rules::RESERVED_EVENT_IDS, fmt::format("uses event id {}", id));
    }
    IssueSet(call, event, id);
}

void WaitFlag(const char* api, Event event, int32_t id) { IssueWait(CUBELAB_CALL(api), event, id); }

void Barrier(const char* api, pipe_t pipe)
{
    const Call call = CUBELAB_CALL(api);
    if (call.Expect(pipe != PIPE_S, rules::NO_SCALAR_BARRIER, "is given PIPE_S") &&
        HasPipe(call.GetCore().Id().kind, PipeOf(pipe))) {
        call.Issue(isa::Barrier{}, PipeOf(pipe));
    }
}

// The documents want each Lock followed by its Unlock on the same pipe. The vendor's samples do not all keep to that,
// so the kernel goes on, and the mutex passes from pipe to pipe in program order (assumed).

void Lock(Pipe pipe, int32_t id)
{
    const Call call = CUBELAB_CALL("Mutex::Lock");
    if (std::optional<Pipe>* holder = HolderOf(call, pipe, id)) {
        if (id >= USER_MUTEXES) {
            ReportOnce(call, rules::RESERVED_MUTEXES, fmt::format("locks mutex {}", id));
        } else if ((call.Regs().allocatedMutexes >> id & 1) == 0 && id < LedgerOf(call).queueMutexes) {
            ReportOnce(call, rules::MUTEX_FROM_PIPE, fmt::format("locks mutex {} without having allocated it", id));
        }
        if (holder->has_value()) {
            const std::string message =
                fmt::format("locks mutex {}, which pipe {} has not unlocked", id, Name(**holder));
            if (*holder == pipe) {
                call.Fail(FindingKind::Sync, message, IN_PAIRS);
            }
            call.Complain(FindingKind::Sync, message, IN_PAIRS);
            call.Issue(isa::Unlock{id}, **holder);
        }
        *holder = pipe;
        call.Issue(isa::Lock{id}, pipe);
    }
}

void Unlock(Pipe pipe, int32_t id)
{
    const Call call = CUBELAB_CALL("Mutex::Unlock");
    if (std::optional<Pipe>* holder = HolderOf(call, pipe, id)) {
        if (!holder->has_value()) {
            const std::string message = fmt::format("unlocks mutex {}, which pipe {} has not locked", id, Name(pipe));
            call.Complain(FindingKind::Sync, message, IN_PAIRS);
            return;
        }
        if (const Pipe locker = **holder; locker != pipe) {
            call.Expect(false, rules::UNLOCK_ON_ITS_PIPE, "unlocks mutex {} on pipe {}, but pipe {} locked it", id,
                        Name(pipe), Name(locker));
            call.Issue(isa::Unlock{id}, locker);
            call.Issue(isa::Lock{id}, pipe);
        }
        holder->reset();
        call.Issue(isa::Unlock{id}, pipe);
    }
}

}  // namespace cubelab::sdk

AscendC::MutexID AscendC::AllocMutexID()
{
    const cubelab::sdk::Call call = CUBELAB_CALL("AllocMutexID");
    call.Require(cubelab::Feature::Mutex, "mutexes");
    const int id = std::countr_one(call.Regs().allocatedMutexes);
    if (id >= cubelab::sdk::USER_MUTEXES) {
        call.Complain(cubelab::FindingKind::Limit, fmt::format("finds all {} ids in use", cubelab::sdk::USER_MUTEXES),
                      "release some with ReleaseMutexID");
    }
    call.Regs().allocatedMutexes |= 1U << id % cubelab::isa::MUTEX_IDS;
    return id;
}

void AscendC::ReleaseMutexID(MutexID id)
{
    CUBELAB_CALL("ReleaseMutexID").Regs().allocatedMutexes &= ~(1U << id % cubelab::isa::MUTEX_IDS);
}
