#include "model/check/race/race_finding.h"

#include <fmt/format.h>

namespace cubelab::check {
namespace {

std::string FixOnOneCore(const Use& first, const Use& second)
{
    const char* from = Name(first.actor.pipe);
    if (first.actor.pipe == second.actor.pipe) {
        const std::string reason =
            first.actor.pipe == Pipe::M
                ? fmt::format("an Mmad of fewer than {} fractals does not wait for the one before",
                              ORDERED_MMAD_FRACTALS)
                : fmt::format("instructions of {} can overlap", from);
        return fmt::format("{}: put PipeBarrier<PIPE_{}> between <1> and <0>", reason, from);
    }
    std::string fix =
        fmt::format("SetFlag<HardEvent::{}_{}> after <1>, and its WaitFlag before <0>", from, Name(second.actor.pipe));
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
