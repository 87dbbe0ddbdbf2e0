#include "model/check/garbage/flow.h"

#include <fmt/format.h>

#include "model/check/garbage/foreign_reads.h"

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
        const auto isRead = [&](const Touch& touch) {
            return touch.Reads() && touch.start->space == space &&
                   (load == nullptr || touch.site->returnAddress == site.returnAddress);
        };
        // Only the operand that holds the garbage is counted, and once, even if the call is given it twice.
        const Shadow& shadow = In(space);
        const auto culprit = std::ranges::find_if(step.touches, [&](const Touch& touch) {
            bool hasUnwritten = false;
            if (isRead(touch)) {
                shadow.ForEachGarbage(touch.extent,
                                      [&](int64_t, int64_t, Mark found) { hasUnwritten |= found == UNWRITTEN; });
            }
            return hasUnwritten;
        });
        const Operand operand = culprit != step.touches.end() ? *culprit->start : Operand();
        int64_t read = 0;
        int64_t missing = 0;
        int64_t first = INT64_MAX;
        for (auto touch = step.touches.begin(); touch != step.touches.end(); ++touch) {
            const auto isSame = [&](const Touch& other) { return isRead(other) && other.extent == touch->extent; };
            if (isRead(*touch) && touch->start->tensorBegin == operand.tensorBegin &&
                touch->start->type == operand.type && std::none_of(step.touches.begin(), touch, isSame)) {
                touch->extent.ForEachRun([&](int64_t begin, int64_t end) { read += end - begin; });
                shadow.ForEachGarbage(touch->extent, [&](int64_t begin, int64_t end, Mark) {
                    missing += end - begin;
                    first = std::min(first, begin + touch->base);
                });
            }
        }
        const DType type = operand.type;
        const std::string from =
            operand.tensorBytes > 0 || (space == Space::GM && operand.tensorBegin != 0)
                ? fmt::format("index {} of the tensor", (first - operand.tensorBegin) * 8 / Bits(type))
                : fmt::format("byte {:#x}", first - step.touches[IndexOf(space)].base);
        origin.isFinite = isLeftover;
        origin.finding = step.Completed(
            {FindingKind::Uninitialized,
             fmt::format("reads {} {} of {}, of which {} were loaded; the rest, from {} on, {}", read * 8 / Bits(type),
                         load != nullptr && type == DType::Uint8 ? "bytes" : "values", Name(space),
                         (read - missing) * 8 / Bits(type), from,
                         isLeftover ? "are left from an earlier Mmad" : "were never written"),
             {},
             space == Space::GM ? "write that memory first: aclrtMalloc does not clear it"
             : read == missing
                 ? "check that this is the tensor meant, and write it first: on-chip memory is not cleared"
                 : "load all that is used, use only what was loaded, or fill the rest with zeros"},
            site);
        const Writers::Writer* writer = writers != nullptr && read > missing && operand.tensorBytes > 0
                                            ? writers->Of(ByteExtent::Dense(first - 1, 1))
                                            : nullptr;
        if (writer != nullptr && writer->site.returnAddress != nullptr &&
            writer->site.returnAddress != site.returnAddress) {
            origin.finding.sites.push_back(
                {writer->site.returnAddress, fmt::format("{} was the last to write that tensor", writer->site.api)});
        }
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

}  // namespace cubelab::check
