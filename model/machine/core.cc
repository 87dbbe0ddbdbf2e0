#include "model/machine/core.h"

#include <fmt/format.h>

#include "model/execute/deferred/deferring_cube.h"
#include "model/machine/garbage_trials.h"
#include "model/machine/run.h"
#include "model/machine/running_stack.h"

namespace cubelab {
namespace {

/// Deeper than any queue of the card, so that no kernel that works there stalls here.
constexpr size_t QUEUE_DEPTH = 4096;

/// The model must not run out of stack itself, since it may be holding a lock.
constexpr size_t RESERVED_STACK_BYTES = 96 * KIB;

[[gnu::tls_model("initial-exec")]] thread_local Core* current = nullptr;

}  // namespace

Core::Core(Run& run, CoreId id, const MemoryView& memory, std::span<std::byte> stack)
    : run_(run),
      launch_(run.Info()),
      type_(run.Request().type),
      id_(id),
      memory_(memory),
      fiber_(stack, Main, this),
      bounds_(*run.Info().chip->arch, run.Memory())
{
    if (!launch_.isRehearsal) {
        memory_.cube->Wipe(id_.kind, memory_);
    }
}

// Never inlined: the compiler would keep the address of one thread's variable across a move to another thread.
[[gnu::noinline]] Core* Core::Current() { return current; }
void Core::AbandonCurrent() { std::exchange(current, nullptr)->fiber_.Abandon(); }

FindingLog& Core::Findings() const { return run_.Findings(); }

std::string Core::Name() const { return fmt::format("{} core {}", cubelab::Name(id_.kind), id_.index); }

std::byte* Core::HostAddress(const Operand& operand) const
{
    if (IsCubeBuffer(operand.space)) {
        memory_.cube->CatchUp();
    }
    return memory_.At(operand);
}

void Core::Main(void* self)
{
    auto& core = *static_cast<Core*>(self);
    const LaunchRequest& request = core.run_.Request();
    for (core.block_ = core.id_.slot; core.block_ < request.blockCount; core.block_ += core.Launch().slots) {
        core.Beat();
        core.sdkState_.reset();
        core.faultyCall_ = nullptr;
        core.hasDroppedCall_ = false;
        for (StreamReader* reader : core.run_.Readers()) {
            reader->BlockBegan(core.id_, core.block_, core.memory_);
        }
        request.entry(request.closure, core.id_.kind);
        core.IssuePostponed();
        if (core.IsOnTrial()) {
            break;
        }
        for (const auto& [key, inspect] : std::exchange(core.atBlockEnd_, {})) {
            inspect();
        }
        core.Await([&] { return core.queued_ == 0; });
        for (StreamReader* reader : core.run_.Readers()) {
            reader->BlockEnded(core.id_);
        }
    }
    core.Suspend(Pause::Finished);
}

Core::Pause Core::Resume()
{
    current = this;
    runningStack = Stack();
    for (fiber_.Resume(); pause_ == Pause::ToBeCopied; fiber_.Resume()) {
        point_.state = fiber_.Save();
        run_.Probe()->Keep(std::move(point_));
    }
    current = nullptr;
    return pause_;
}

void Core::Rewind(const ReadPoint& point, Trial& trial)
{
    fiber_.Restore(point.state);
    block_ = point.block;
    trial_ = &trial;
}

void Core::Try(GarbageTrial& trial, const std::function<void()>& resume)
{
    const Fiber::Snapshot stack = fiber_.Save();
    const auto before = std::tuple(block_, ticks_, lastSite_, scalarPipe_, elements_, notedElements_, pause_);
    std::any state = std::exchange(sdkState_, std::any(sdkState_));
    if (ScalarFollower::unshareSdkState != nullptr) {
        ScalarFollower::unshareSdkState(sdkState_);
    }
    garbageTrial_ = &trial;
    resume();
    garbageTrial_ = nullptr;
    postponed_ = nullptr;
    sdkState_ = std::move(state);
    std::tie(block_, ticks_, lastSite_, scalarPipe_, elements_, notedElements_, pause_) = before;
    fiber_.Restore(stack);
}

void Core::Suspend(Pause reason)
{
    pause_ = reason;
    fiber_.Suspend();
}

void Core::Beat()
{
    heartbeat_.store(Heartbeat() + 1, std::memory_order_relaxed);
    if (run_.HasFailed() || (trial_ != nullptr && !trial_->Step()) ||
        (garbageTrial_ != nullptr && !garbageTrial_->Beat())) {
        Suspend(Pause::Stopped);
    }
}

template <class Condition>
void Core::Await(Condition isMet)
{
    if (garbageTrial_ != nullptr) {
        return isMet() ? void() : Suspend(Pause::Stopped);
    }
    for (Drain(); !isMet(); Drain()) {
        Suspend(Pause::Blocked);
    }
}

[[gnu::noinline]] void Core::CheckClosely(const Access& access, const Instruction& instruction)
{
    if (std::optional<Violation> violation = bounds_.Check(access, instruction.pipe == Pipe::S)) {
        const Finding* cause = overrunCauses_[static_cast<int>(access.region.start.space)].get();
        if (violation->stops && cause != nullptr && !IsOnTrial()) {
            Finding finding = *cause;
            const CallSite& site = access.SiteIn(instruction);
            finding.sites.insert(finding.sites.begin() + 1,
                                 {site.returnAddress, fmt::format("{} {}", site.api, violation->finding.message)});
            violation.reset();  // the core does not unwind
            run_.Fail(LaunchStatus::Fault, std::move(finding));
            Suspend(Pause::Stopped);
        } else if (violation->stops) {
            Fail(std::move(violation->finding), access.SiteIn(instruction));
        } else {
            Complain(std::move(violation->finding), access.SiteIn(instruction));
        }
    }
}

void Core::CheckBounds(const Instruction& instruction, const Footprint& footprint)
{
    for (const Access& access : footprint) {
        if (!bounds_.IsPlainlyInside(access.region)) [[unlikely]] {
            CheckClosely(access, instruction);
        }
        if (access.kind != AccessKind::Read && (instruction.pipe == Pipe::S ? access.kind != AccessKind::Atomic
                                                                            : access.region.start.space == Space::GM)) {
            polls_.Progress();
        }
    }
}

void Core::IssuePostponed()
{
    if (postponed_) {
        std::exchange(postponed_, nullptr)();
    }
}

void Core::AtBlockEnd(const void* key, std::function<void()> inspect)
{
    if (!IsOnTrial()) {
        std::erase_if(atBlockEnd_, [&](const auto& entry) { return entry.first == key; });
        atBlockEnd_.emplace_back(key, std::move(inspect));
    }
}

/// An error accounts for the results of its call. If the call issued nothing, it is not known where they should be.
void Core::AddWhatIsKnown(Instruction& instruction)
{
    if (faultyCall_ == instruction.site.returnAddress) {
        hasFaultyCallIssued_ = true;
    } else if (faultyCall_ != nullptr) {
        hasDroppedCall_ |= !hasFaultyCallIssued_;
        faultyCall_ = nullptr;
    }
    instruction.isExplained = hasDroppedCall_ || faultyCall_ != nullptr;
}

void Core::Issue(Instruction& instruction, bool mayTouchMemory)
{
    IssuePostponed();
    Beat();
    lastSite_ = instruction.site;
    if (static_cast<std::byte*>(__builtin_frame_address(0)) < Stack().data() + RESERVED_STACK_BYTES) {
        Fail({FindingKind::Bounds, fmt::format("overflows its stack of {} KiB", Stack().size() / KIB)}, lastSite_);
    }
    if (garbageTrial_ != nullptr) {
        const Footprint footprint = FootprintOf(instruction.operation);
        // A register function has not found its addresses.
        CheckBounds(instruction,
                    std::holds_alternative<isa::VectorFunction>(instruction.operation) ? Footprint() : footprint);
        return garbageTrial_->Issuing(instruction, footprint);
    }
    if (IsOnTrial()) {
        return trial_->Issuing(instruction);
    }
    instruction.sequence = issued_++;
    // How often a core polls depends on the host's threads, so the scalar unit's own work does not count.
    ticks_ += instruction.pipe == Pipe::S ? 0 : 1;
    if (Launch().isRehearsal) {
        return run_.Readers()[0]->Issued(id_, instruction);
    }
    const Footprint footprint = mayTouchMemory ? FootprintOf(instruction.operation) : Footprint();
    CheckBounds(instruction, footprint);
    if (mayTouchMemory) {
        AddWhatIsKnown(instruction);
        instruction.dependence = follower_ != nullptr ? follower_->Next(instruction, footprint) : nullptr;
    }
    for (StreamReader* reader : run_.Readers()) {
        reader->Issued(id_, instruction);
    }
    const SyncEffect sync = SyncOf(instruction);
    sync_.Issue(instruction, sync);
    if (queued_ == 0 && IsReady(instruction, sync)) {
        Retire(instruction, sync, footprint);
        return;
    }
    const Pipe pipe = instruction.pipe;
    auto& queue = queues_[static_cast<int>(pipe)];
    queue.push_back(instruction);
    ++queued_;
    Await([&] { return queue.size() < (pipe == Pipe::S ? 1 : QUEUE_DEPTH); });
}

[[gnu::always_inline]] inline bool Core::IsReady(const Instruction& instruction, SyncEffect sync)
{
    switch (sync.role) {
        case SyncEffect::Role::AwaitAcross: return run_.Flags().CanTake(id_, sync.flag);
        case SyncEffect::Role::SendAcross: return run_.Flags().CanSet(id_, sync.flag);
        case SyncEffect::Role::AwaitAllPipes: return queued_ == Queue(Pipe::S).size();
        default: break;
    }
    if (const auto* scalar = std::get_if<isa::ScalarAccess>(&instruction.operation);
        scalar != nullptr && instruction.pipe == Pipe::S) {
        return std::ranges::none_of(PIPES_ON_UB, [&](Pipe pipe) {
            return std::ranges::any_of(Queue(pipe), [&](const auto& earlier) { return WaitsFor(*scalar, earlier); });
        });
    }
    return sync_.IsReady(instruction, sync);
}

[[gnu::always_inline]] inline void Core::Retire(const Instruction& instruction, SyncEffect sync,
                                                const Footprint& footprint)
{
    // Readers hear of a signal, or of a write, before the core that waits for it can.
    for (StreamReader* reader : run_.Readers()) {
        reader->Executing(id_, instruction, footprint);
    }
    // A vector function that touches no memory still changes its registers.
    if (!footprint.empty() || std::holds_alternative<isa::VectorFunction>(instruction.operation)) {
        isExecuting_.store(true, std::memory_order_relaxed);
        memory_.cube->Execute(instruction.operation, footprint, memory_);
        isExecuting_.store(false, std::memory_order_relaxed);
    }
    sync_.Retire(instruction, sync);
    if (sync.role == SyncEffect::Role::SendAcross) {
        polls_.Progress();
        run_.Wake(run_.Flags().Set(id_, sync.flag));
    } else if (sync.role == SyncEffect::Role::AwaitAcross) {
        run_.Wake(run_.Flags().Take(id_, sync.flag));
    }
}

void Core::Drain()
{
    // The oldest ready instruction goes first, which is the order that the kernel's author had in mind.
    while (queued_ > 0) {
        std::list<Instruction>* oldest = nullptr;
        for (auto& queue : queues_) {
            if (!queue.empty() && (oldest == nullptr || queue.front().sequence < oldest->front().sequence) &&
                IsReady(queue.front(), SyncOf(queue.front()))) {
                oldest = &queue;
            }
        }
        if (oldest == nullptr) {
            return;
        }
        Beat();
        Retire(oldest->front(), SyncOf(oldest->front()), FootprintOf(oldest->front().operation));
        oldest->pop_front();
        --queued_;
    }
}

void Core::OfferToProbe(const Operand& at, int64_t bytes, const CallSite& site)
{
    point_ = {this, block_, site.returnAddress, at.address, bytes};
    if (run_.Probe()->Wants(point_, __builtin_frame_address(0), readCounts_)) {
        Suspend(Pause::ToBeCopied);
    }
}

[[gnu::always_inline]] inline void Core::YieldIfPolling(const Operand& at, const CallSite& site)
{
    if (polls_.Read(at.address)) {
        lastSite_ = site;
        polls_.CompareState(site.returnAddress, Stack());
        Suspend(Pause::Polling);
    }
}

std::byte* Core::TouchOnTrial(const Operand& at, int64_t bytes, bool isWrite, const CallSite& site)
{
    Issue(isa::ScalarAccess{at, bytes, isWrite}, Pipe::S, site);
    garbageTrial_->BeforeAccess(memory_.At(at), bytes, isWrite);
    return memory_.At(at);
}

std::byte* Core::Touch(const Operand& at, int64_t bytes, bool isWrite, const CallSite& site)
{
    if (!isWrite && run_.Probe() != nullptr && !IsOnTrial()) {
        OfferToProbe(at, bytes, site);
    }
    if (garbageTrial_ != nullptr) {
        return TouchOnTrial(at, bytes, isWrite, site);
    }
    if (IsOnTrial()) {
        const isa::ScalarAccess access = {at, bytes, isWrite};
        Beat();
        CheckBounds({access, Pipe::S, site}, FootprintOf(access));
        if (!isWrite && trial_->WantsStateAt(at.address)) {
            trial_->NoteState(StateOf(site.returnAddress, Stack()));
        }
        trial_->BeforeAccess(memory_.At(at), bytes, isWrite);
        return memory_.At(at);
    }
    if (!isWrite) {
        YieldIfPolling(at, site);
    }
    const Pipe pipe = at.space == Space::UB ? scalarPipe_ : Pipe::S;
    Instruction access = {
        .operation = isa::ScalarAccess{at, bytes, isWrite}, .pipe = pipe, .site = site, .garbageRead = &garbageRead_};
    Issue(access, true);
    if (pipe != Pipe::S) {
        Await([&] { return Queue(pipe).empty(); });
    }
    if (garbageRead_.mark != 0) [[unlikely]] {
        follower_ = follower_ != nullptr ? follower_ : std::make_shared<ScalarFollower>();
        if (follower_->Prepare(site.returnAddress, memory_.At(at), garbageRead_)) {
            Suspend(Pause::ReadGarbage);
        }
    }
    return memory_.At(at);
}

std::byte* Core::TouchAtomically(const Operand& at, int64_t bytes, bool replaces, const CallSite& site)
{
    if (IsOnTrial()) {
        return Touch(at, bytes, true, site);
    }
    YieldIfPolling(at, site);
    Issue(isa::ScalarAccess{at, bytes, true, true, replaces}, Pipe::S, site);
    return memory_.At(at);
}

int64_t Core::ReadClock()
{
    Beat();
    return ClockAtLaunch() + ++ticks_;
}

const std::byte* Core::Peek(const Operand& at, int64_t bytes, const CallSite& site)
{
    IssuePostponed();
    lastSite_ = site;
    const isa::ScalarAccess access = {at, bytes, false};
    CheckBounds({access, Pipe::V, site}, FootprintOf(access));
    Await([&] { return Queue(Pipe::V).empty(); });
    return memory_.At(at);
}

void Core::TouchPointer(uintptr_t address, uint64_t bytes, bool isWrite, const void* returnAddress)
{
    const auto within = [&](const void* begin, uint64_t size) {
        const uint64_t offset = address - reinterpret_cast<uintptr_t>(begin);
        return offset <= size && bytes <= size - offset;
    };
    if (bytes == 0 || within(Stack().data(), Stack().size()) ||
        within(run_.Request().closure, run_.Request().closureBytes)) {
        return;
    }
    const auto length = static_cast<int64_t>(std::min<uint64_t>(bytes, INT64_MAX / 2));
    Operand at = {static_cast<int64_t>(address)};
    const auto ub = reinterpret_cast<int64_t>(memory_.unifiedBuffers[0]);
    // Half a window on either side counts as UB, so that an overrun is described as one.
    if (id_.kind == CoreKind::Vector && address - ub + ON_CHIP_WINDOW / 2 < ON_CHIP_WINDOW) {
        at = {.address = at.address - ub, .space = Space::UB};
    } else if (!bounds_.InRecentAllocation(at.address, at.address + length) &&
               bounds_.IsStaticData(at.address, length, isWrite)) {
        Beat();
        if (isWrite && garbageTrial_ != nullptr) {
            garbageTrial_->BeforeStaticWrite(reinterpret_cast<std::byte*>(address), length);
        } else if (isWrite && IsOnTrial()) {
            trial_->BeforeAccess(reinterpret_cast<std::byte*>(address), length, true);
        }
        return;
    }
    const bool isElement = std::ranges::find(elements_, address) != elements_.end();
    Touch(at, length, isWrite, {isElement ? "Tensor::operator()" : "a pointer access", returnAddress});
}

void Core::Print(std::string_view text)
{
    Beat();
    output_ += IsOnTrial() ? "" : text;
    if (output_.size() > MIB) {
        FlushOutput();
    }
}

void Core::FlushOutput()
{
    std::fwrite(output_.data(), 1, output_.size(), stdout);
    output_.clear();
}

Finding Core::Completed(Finding finding, const CallSite& site) const
{
    finding.message = fmt::format("{} on {} {}", site.api, Name(), finding.message);
    finding.sites.insert(finding.sites.begin(), {site.returnAddress});
    return finding;
}

void Core::Fail(Finding finding, const CallSite& site)
{
    if (IsOnTrial()) {
        const Finding dropped = std::move(finding);  // the core does not unwind
        garbageTrial_ != nullptr ? garbageTrial_->Fail() : trial_->Fail();
    } else {
        run_.Fail(LaunchStatus::Fault, Completed(std::move(finding), site));
    }
    Suspend(Pause::Stopped);
    __builtin_unreachable();
}

void Core::Complain(Finding finding, const CallSite& site)
{
    if (IsOnTrial()) {
        return;
    }
    // Flags, queues and modes write nothing themselves.
    if (finding.severity == Severity::Error && finding.kind != FindingKind::Sync &&
        finding.kind != FindingKind::State) {
        hasDroppedCall_ |= faultyCall_ != nullptr && faultyCall_ != site.returnAddress && !hasFaultyCallIssued_;
        faultyCall_ = site.returnAddress;
        hasFaultyCallIssued_ = lastSite_.returnAddress == site.returnAddress;
    }
    // A call's warning must not stand in for its error.
    const char* severity = finding.severity == Severity::Error ? "error" : "warning";
    run_.Complaints().Note({cubelab::Name(finding.kind), site.returnAddress, severity}, FlatIndex(Launch(), id_),
                           [&] { return Completed(std::move(finding), site); });
}

CoreKind CurrentCoreKind() { return Core::Current()->Id().kind; }

}  // namespace cubelab
