#include "model/check/garbage/flow.h"

#include <fmt/format.h>

namespace cubelab::check {

size_t Flow::IndexOf(Space space) const
{
    return std::ranges::find(step.touches, space, [](const Touch& touch) { return touch.start->space; }) -
           step.touches.begin();
}

int64_t Flow::OffsetOf(const Operand& operand) const
{
    return operand.address - step.touches[IndexOf(operand.space)].base;
}

Mark Flow::WithOrigin(Mark mark, Space space, const CallSite* load) const
{
    if (mark != UNWRITTEN) {
        return mark;
    }
    const bool isLeftover = hasLeftovers && (space == Space::L0A || space == Space::L0B);
    const CallSite& site = load != nullptr ? *load : step.instruction.site;
    return origins.After(mark, site.returnAddress, Name(space), [&](Origin& origin) {
        int64_t read = 0;
        int64_t missing = 0;
        int64_t first = INT64_MAX;
        DType type = DType::Uint8;
        for (const Touch& touch : step.touches) {
            if (touch.Reads() && touch.start->space == space &&
                (load == nullptr || touch.site->returnAddress == site.returnAddress)) {
                type = touch.start->type;
                touch.extent.ForEachRun([&](int64_t begin, int64_t end) { read += end - begin; });
                In(space).ForEachGarbage(touch.extent, [&](int64_t begin, int64_t end, Mark) {
                    missing += end - begin;
                    first = std::min(first, begin);
                });
            }
        }
        origin.isFinite = isLeftover;
        origin.finding = step.Completed(
            {FindingKind::Uninitialized,
             fmt::format("reads {} {} of {}, of which {} were loaded; the rest, from byte {:#x} on, {}",
                         read * 8 / Bits(type), load != nullptr && type == DType::Uint8 ? "bytes" : "values",
                         Name(space), (read - missing) * 8 / Bits(type), first,
                         isLeftover ? "are left from an earlier Mmad" : "were never written"),
             {},
             space == Space::GM ? "write that memory first: aclrtMalloc does not clear it"
                                : "load all that is used, use only what was loaded, or fill the rest with zeros"},
            site);
    });
}

Mark Flow::Stored(Mark mark, Space space) const
{
    const CallSite& site = step.instruction.site;
    return space != Space::GM ? mark : origins.After(mark, site.returnAddress, "stored", [&](Origin& origin) {
        if (origin.finding.sites.empty() || origin.finding.sites.back().returnAddress != site.returnAddress) {
            origin.finding.sites.push_back({site.returnAddress, fmt::format("{} stores the result in GM", site.api)});
        }
    });
}

void Flow::DefineOutputs() const
{
    for (size_t index = 0; index < step.touches.size(); ++index) {
        if (step.touches[index].kind == AccessKind::Write) {
            shadows[index]->Define(step.touches[index].extent);
        }
    }
}

/// What the kernel's own code does with a value cannot be followed.
void Spread(const isa::ScalarAccess& access, const Flow& flow)
{
    const Mark mark = flow.In(access.at.space).MarkOf(flow.OffsetOf(access.at), access.bytes);
    flow.step.Note("scalar garbage", nullptr, [&] {
        Finding finding = {FindingKind::Uninitialized,
                           fmt::format("reads a value of {} that {}", Name(access.at.space),
                                       mark == UNWRITTEN ? "was never written" : "comes from uninitialised data")};
        if (const Finding source = flow.origins.Of(mark).finding; !source.sites.empty()) {
            finding.sites.push_back({source.sites[0].returnAddress, source.message});
        }
        finding.severity = Severity::Warning;
        return finding;
    });
}

}  // namespace cubelab::check
