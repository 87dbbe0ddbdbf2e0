#include "model/machine/deadlock.h"

#include <fmt/format.h>

namespace cubelab {
namespace {

constexpr Pipe PIPES[] = {Pipe::S, Pipe::V, Pipe::M, Pipe::MTE1, Pipe::MTE2, Pipe::MTE3, Pipe::FIX};

template <class Op>
const Op* As(const Instruction& instruction)
{
    return std::get_if<Op>(&instruction.operation);
}

/// The first instruction of each pipe that has one, oldest first.
std::vector<const Instruction*> Stuck(const Core& core)
{
    std::vector<const Instruction*> heads;
    for (Pipe pipe : PIPES) {
        if (!core.Queue(pipe).empty()) {
            heads.push_back(&core.Queue(pipe).front());
        }
    }
    std::ranges::sort(heads, {}, &Instruction::sequence);
    return heads;
}

std::string WhatItWaitsFor(const Instruction& head)
{
    if (const auto* wait = As<isa::WaitFlag>(head)) {
        return "waits for " + Name(wait->event);
    }
    if (const auto* wait = As<isa::CrossWait>(head)) {
        return fmt::format("waits for cross-core flag {}", wait->flag.id);
    }
    if (const auto* set = As<isa::CrossSet>(head)) {
        return fmt::format("overflows cross-core flag {}, which counts to {}", set->flag.id, isa::CrossFlag::MAX_COUNT);
    }
    if (const auto* lock = As<isa::Lock>(head)) {
        return fmt::format("waits for mutex {}", lock->id);
    }
    if (UnitFlagOf(head.operation) != nullptr) {
        return head.pipe == Pipe::M ? "waits for the unit flags of its part of L0C to be cleared"
                                    : "waits for the unit flags of its part of L0C to be set";
    }
    return "waits for the other pipes";
}

/// Sets less waits, of all that the core has issued.
int64_t SurplusOf(const Core& core, isa::Event event)
{
    int64_t surplus = core.Sync().Pending(event);
    for (const Instruction& queued : core.Queue(event.from)) {
        surplus += As<isa::SetFlag>(queued) != nullptr && As<isa::SetFlag>(queued)->event == event ? 1 : 0;
    }
    for (const Instruction& queued : core.Queue(event.to)) {
        surplus -= As<isa::WaitFlag>(queued) != nullptr && As<isa::WaitFlag>(queued)->event == event ? 1 : 0;
    }
    return surplus;
}

/// A flag that is set for nothing and looks like `missing`: another id, the pipes swapped, or one of them wrong.
std::optional<isa::Event> SetInPlaceOf(const Core& core, isa::Event missing)
{
    std::vector<isa::Event> similar = {{missing.to, missing.from, missing.id}};
    for (int id = 0; id < isa::Event::IDS; ++id) {
        similar.insert(similar.end() - 1, {missing.from, missing.to, id});
    }
    for (const Pipe pipe : PIPES) {
        similar.push_back({pipe, missing.to, missing.id});
        similar.push_back({missing.from, pipe, missing.id});
    }
    const auto stray = std::ranges::find_if(
        similar, [&](isa::Event event) { return SurplusOf(core, event) > (core.Sync().WasAwaited(event) ? 1 : 0); });
    return stray != similar.end() && SurplusOf(core, missing) < 0 ? std::optional(*stray) : std::nullopt;
}

std::string Spelling(isa::Event event)
{
    return fmt::format("<HardEvent::{}_{}>({})", Name(event.from), Name(event.to), event.id);
}

Finding DescribeMixUp(const Core& core, const std::string& who, const Instruction& wait, isa::Event stray)
{
    const isa::Event missing = As<isa::WaitFlag>(wait)->event;
    return {FindingKind::Deadlock,
            fmt::format("deadlock on {}: {} is set here and not waited for, while pipe {} waits for {}", who,
                        Name(stray), Name(wait.pipe), Name(missing)),
            {{core.Sync().LastSet(stray)}, {wait.site.returnAddress, fmt::format("the {} that hangs", wait.site.api)}},
            fmt::format("a set and its wait name the same event and id: make this SetFlag{}, or that WaitFlag{}",
                        Spelling(missing), Spelling(stray))};
}

void ExplainFlag(const Core& core, isa::Event event, Finding& finding)
{
    const auto& queue = core.Queue(event.from);
    const auto set = std::ranges::find_if(queue, [&](const Instruction& queued) {
        return As<isa::SetFlag>(queued) != nullptr && As<isa::SetFlag>(queued)->event == event;
    });
    if (set == queue.end()) {
        finding.message += ", and no SetFlag for it is left";
    } else {
        finding.message += fmt::format(", whose SetFlag is queued behind a wait on {}", Name(event.from));
        finding.sites.push_back({set->site.returnAddress, "that SetFlag"});
    }
    finding.fix = fmt::format("each wait needs its own SetFlag{}; the first round of a loop needs one before the loop",
                              Spelling(event));
}

/// Names a finished core that `waiter` depends on, and says what the rest of its block is waiting for.
void ExplainPeers(const Core& waiter, int id, const std::deque<Core>& cores, CrossFlags& flags, Finding& finding)
{
    const CoreId& self = waiter.Id();
    const bool amongAll = flags.HasSent(self, {isa::CrossMode::AllOfKind, id});
    const bool amongVectors = flags.HasSent(self, {isa::CrossMode::VectorsOfBlock, id});
    const isa::CrossMode mode = amongAll       ? isa::CrossMode::AllOfKind
                                : amongVectors ? isa::CrossMode::VectorsOfBlock
                                               : isa::CrossMode::CubeAndVectors;
    bool named = false;
    for (const Core& peer : cores) {
        const bool sameBlock = peer.Id().slot == self.slot && &peer != &waiter;
        const bool inGroup = (amongAll || sameBlock) && (peer.Id().kind == self.kind) == (amongAll || amongVectors);
        if (!named && inGroup && peer.LastPause() == Core::Pause::Finished && !flags.HasSent(peer.Id(), {mode, id})) {
            finding.message += fmt::format(", but {} has finished", peer.Name());
            named = true;
        } else if (sameBlock && !Stuck(peer).empty()) {
            const Instruction& head = *Stuck(peer)[0];
            finding.sites.push_back({head.site.returnAddress, peer.Name() + " " + WhatItWaitsFor(head)});
        }
    }
}

/// A core that is stuck by itself explains the ones that wait for it.
int Blame(const Core& core)
{
    if (core.LastPause() != Core::Pause::Blocked) {
        return core.LastPause() == Core::Pause::Polling ? 2 : 0;
    }
    return As<isa::CrossWait>(*Stuck(core)[0]) != nullptr ? 1 : 3;
}

}  // namespace

Finding ExplainDeadlock(const std::deque<Core>& cores, CrossFlags& flags)
{
    const Core& core = *std::ranges::max_element(cores, {}, Blame);
    const auto others = std::ranges::count_if(cores, Blame) - 1;
    const std::string who = core.Name() + (others > 0 ? fmt::format(" (and {} more)", others) : "");
    if (core.LastPause() == Core::Pause::Polling) {
        return {FindingKind::Deadlock,
                fmt::format("deadlock on {}: {} polls memory that no core is left to write", who, core.LastSite().api),
                {{core.LastSite().returnAddress}}};
    }

    const std::vector<const Instruction*> heads = Stuck(core);
    const Instruction& first = *heads[0];
    Finding finding = {
        FindingKind::Deadlock,
        fmt::format("deadlock on {}: {} on pipe {} {}", who, first.site.api, Name(first.pipe), WhatItWaitsFor(first)),
        {{first.site.returnAddress}}};
    if (const auto* wait = As<isa::WaitFlag>(first)) {
        if (const std::optional<isa::Event> stray = SetInPlaceOf(core, wait->event)) {
            return DescribeMixUp(core, who, first, *stray);
        }
        ExplainFlag(core, wait->event, finding);
    } else if (const auto* crossWait = As<isa::CrossWait>(first)) {
        ExplainPeers(core, crossWait->flag.id, cores, flags, finding);
        finding.fix = "every core of the flag's group must set it as often as it is waited for, even one with no work";
    } else if (const auto* crossSet = As<isa::CrossSet>(first)) {
        ExplainPeers(core, crossSet->flag.id, cores, flags, finding);
        finding.fix = "wait for each signal, and let the sender wait for an answer before it is 15 signals ahead";
    } else if (As<isa::Lock>(first) != nullptr) {
        finding.fix = "unlock the mutex on the pipe that locked it";
    } else if (UnitFlagOf(first.operation) != nullptr) {
        finding.fix = "give the last Mmad of a tile unitFlag 3, and drain all that it computed with unitFlag 3";
    }
    for (const Instruction* head : std::span(heads).subspan(1)) {
        finding.sites.push_back({head->site.returnAddress, fmt::format("{} on pipe {} {}", head->site.api,
                                                                       Name(head->pipe), WhatItWaitsFor(*head))});
    }
    return finding;
}

}  // namespace cubelab
