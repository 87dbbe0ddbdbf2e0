#include "model/check/garbage/gm_overruns.h"

#include <fmt/format.h>

#include "model/check/overrun.h"

namespace cubelab::check {

void GmOverruns::NoteWrite(const CoreStep& step, const Touch& touch, const Shadow& shadow)
{
    auto& [writes, overruns] = cores_[step.coreIndex];
    const ByteExtent tensor = TensorOf(touch);
    const bool isOverrun = Overruns(touch);
    const Span span = {touch.memory, touch.extent.begin, isOverrun ? tensor.end : touch.extent.end};
    // A core's stores mostly take turns among a few outputs. Bytes between those of one count as written.
    if (const auto known = std::ranges::find(writes, span.allocation, &Span::allocation); known != writes.end()) {
        *known = {span.allocation, std::min(known->begin, span.begin), std::max(known->end, span.end)};
    } else {
        writes.push_back(span);
    }
    if (!isOverrun) {
        return;
    }
    // One that just fills its allocation knows the size better than its tensor does.
    const bool isTail = tensor.begin <= touch.extent.begin && touch.extent.begin < tensor.end &&
                        touch.extent.end - tensor.end <= tensor.runBytes && touch.extent.end < shadow.Bytes();
    const void* site = step.instruction.site.returnAddress;
    if (const auto known = overruns.find(site); known != overruns.end()) {
        ++known->second.count;
        known->second.before.resize(isTail ? known->second.before.size() : 0);
        return;
    }
    ByteExtent first;
    ForEachRunOutside(touch, [&](const ByteExtent& run) { first = first.runBytes == 0 ? run : first; });
    const auto* address = reinterpret_cast<const std::byte*>(touch.base + first.begin);
    const bool hasData = isTail && shadow.IsDefined(first);
    overruns.emplace(site, Overrun{DescribeOverrun(step, touch),
                                   {"write past a tensor", site},
                                   step.coreIndex,
                                   touch.memory,
                                   first,
                                   address,
                                   {address, address + (hasData ? first.runBytes : 0)}});
}

bool GmOverruns::IsWritten(const Overrun& overrun) const
{
    return std::ranges::any_of(cores_, [&](const OfCore& core) {
        return std::ranges::any_of(core.writes, [&](const Span& span) {
            return span.allocation == overrun.allocation && span.begin < overrun.first.end &&
                   overrun.first.begin < span.end;
        });
    });
}

void GmOverruns::Report(const Overrun& overrun, Tally& tally)
{
    for (int64_t time = 0; time < overrun.count; ++time) {
        tally.Note(overrun.key, overrun.core, [&] { return overrun.finding; });
    }
}

void GmOverruns::LaunchEnded(Tally& tally)
{
    std::erase_if(harmful_, [&](const Overrun& earlier) {
        const bool isMended = IsWritten(earlier);
        if (isMended) {
            Report(earlier, tally);
        }
        return isMended;
    });
    for (OfCore& core : cores_) {
        for (auto& [site, overrun] : core.overruns) {
            const std::pair place(overrun.allocation, overrun.first.begin);
            if (overrun.before.empty()) {
                meant_.insert(place);
            }
            if (meant_.contains(place) || IsWritten(overrun) ||
                std::equal(overrun.before.begin(), overrun.before.end(), overrun.address)) {
                Report(overrun, tally);
            } else {
                harmful_.push_back(std::move(overrun));
            }
        }
    }
}

void GmOverruns::Settle(int allocation, const ByteExtent& bytes, const CallSite* copy, Tally& tally)
{
    for (auto overrun = harmful_.begin(); overrun != harmful_.end();) {
        if (overrun->allocation != allocation || !Overlap(overrun->first, bytes)) {
            ++overrun;
            continue;
        }
        if (copy != nullptr) {
            overrun->finding.severity = Severity::Error;
            overrun->finding.message += ", and changes the data that lay there";
            overrun->finding.sites.push_back({copy->returnAddress, fmt::format("{} returns that data", copy->api)});
        }
        Report(*overrun, tally);
        overrun = harmful_.erase(overrun);
    }
}

}  // namespace cubelab::check
