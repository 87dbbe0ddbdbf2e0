#include "model/check/race/race_finding.h"

#include <fmt/format.h>

#include "model/report/source_location.h"

namespace cubelab::check {
namespace {

/// Of the pipes of one core, these have no HardEvent between them.
bool HasEvent(Pipe from, Pipe to)
{
    const auto isCubes = [](Pipe pipe) { return pipe == Pipe::M || pipe == Pipe::MTE1 || pipe == Pipe::FIX; };
    return !(from == Pipe::S && isCubes(to)) && !(from == Pipe::MTE1 && to == Pipe::S) &&
           !(from == Pipe::MTE3 && (to == Pipe::M || to == Pipe::FIX)) && !(from == Pipe::M && to == Pipe::MTE3);
}

std::string FixOnOneCore(const Use& first, const Use& second)
{
    const char* from = Name(first.actor.pipe);
    const SourceLocation firstLine = Locate(first.site.returnAddress)[0];
    const SourceLocation secondLine = Locate(second.site.returnAddress)[0];
    const bool inOneFunction = firstLine.file == secondLine.file && firstLine.function == secondLine.function;
    const bool isOneLine = inOneFunction && firstLine.line == secondLine.line;
    const char* between = !isOneLine                              ? "between <1> and <0>"
                          : first.actor.pipe == second.actor.pipe ? "between <0> and its previous iteration"
                                                                  : "between the two calls on <0>";
    if (first.actor.pipe == second.actor.pipe) {
        const std::string reason =
            first.actor.pipe == Pipe::M
                ? fmt::format("an Mmad of fewer than {} fractals does not wait for the one before",
                              ORDERED_MMAD_FRACTALS)
                : fmt::format("instructions of {} can overlap", from);
        return fmt::format("{}: put PipeBarrier<PIPE_{}> {}", reason, from, between);
    }
    if (!HasEvent(first.actor.pipe, second.actor.pipe)) {
        return fmt::format("no event leads from {} to {}: put PipeBarrier<PIPE_ALL> {}", from, Name(second.actor.pipe),
                           between);
    }
    std::string fix = fmt::format("SetFlag<HardEvent::{}_{}> ", from, Name(second.actor.pipe));
    fix += isOneLine ? fmt::format("and its WaitFlag {}", between) : "after <1>, and its WaitFlag before <0>";
    if (inOneFunction && firstLine.line > secondLine.line) {
        fix +=
            " of the iteration that reuses the buffer; a loop also needs a SetFlag before it and a WaitFlag after it";
    }
    if ((first.actor.pipe == Pipe::S || second.actor.pipe == Pipe::S) &&
        !(IsOnTensors(first.site) && IsOnTensors(second.site))) {
        fix += "; the compiler adds such flags only between calls on tensors, never for pointers";
    }
    if (second.actor.Writes() && first.extent.begin != second.extent.begin &&
        first.extent.depth + second.extent.depth == 0 && !first.extent.Covers(second.extent) &&
        !second.extent.Covers(first.extent)) {
        fix += "; the two buffers overlap only in part, so a wait for one slot does not cover the next";
    }
    return fix;
}

std::string FixAcrossCores(const LaunchInfo& launch, const Use& earlier, const Use& later)
{
    const int perSlot = launch.cubeCoresPerSlot + launch.vectorCoresPerSlot;
    const bool bothWrite = earlier.actor.Writes() && later.actor.Writes();
    const bool inOneBlock = earlier.actor.core / perSlot == later.actor.core / perSlot;
    if (AreInterchangeable(earlier, later)) {
        return inOneBlock ? "both vector cores of the block write the same values: let one do it, or halve it by "
                            "GetSubBlockIdx"
                          : "both cores write the same values: let one do it, or give each its own part";
    }
    if (bothWrite && earlier.site.returnAddress == later.site.returnAddress) {
        return "these bytes are written twice: give each core its own part, or add to it with SetAtomicAdd";
    }
    return inOneBlock ? "CrossCoreSetFlag after the access that comes first, and CrossCoreWaitFlag before the "
                        "other; a buffer that is reused needs a signal for \"free\" as well as one for \"ready\""
                      : "SyncAll between the two, or give each core its own part";
}

}  // namespace

bool IsHarmless(const Use& earlier, const Use& later)
{
    // Vector instructions start in order, and the vendor's own kernels overwrite what the one before reads (observed).
    const bool followsVectorRead = earlier.actor.core == later.actor.core && earlier.actor.pipe == Pipe::V &&
                                   later.actor.pipe == Pipe::V && !earlier.actor.Writes();
    return followsVectorRead || AreInterchangeable(earlier, later);
}

Finding DescribeRace(const LaunchInfo& launch, const Use& earlier, const Use& later, Space space)
{
    const bool onOneCore = earlier.actor.core == later.actor.core;
    // A queued instruction can run after one that follows it in the program.
    const bool isSwapped = onOneCore && earlier.sequence > later.sequence;
    const Use& first = isSwapped ? later : earlier;
    const Use& second = isSwapped ? earlier : later;
    const ByteExtent common = CommonSpan(later.extent, earlier.extent);
    const auto actor = [&](const Use& use) {
        return fmt::format("{} on {}{}", use.site.api, Name(use.actor.pipe),
                           onOneCore ? "" : " of " + CoreName(launch, use.actor.core));
    };
    const auto range = [](const ByteExtent& extent) { return fmt::format("[{:#x}, {:#x})", extent.begin, extent.end); };
    return {
        FindingKind::Race,
        fmt::format("race on {} {}{}, {}{}", Name(space), range(common), space == Space::GM ? " of its allocation" : "",
                    CoreName(launch, second.actor.core), onOneCore ? "" : " and " + CoreName(launch, first.actor.core)),
        {{second.site.returnAddress,
          fmt::format("{} {} {}", actor(second), second.actor.Writes() ? "writes" : "reads", range(second.extent))},
         {first.site.returnAddress, fmt::format("{} may still be {} {}", actor(first),
                                                first.actor.Writes() ? "writing" : "reading", range(first.extent))}},
        onOneCore ? FixOnOneCore(first, second) : FixAcrossCores(launch, first, second),
        IsHarmless(earlier, later) ? Severity::Warning : Severity::Error};
}

}  // namespace cubelab::check
