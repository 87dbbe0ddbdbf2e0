#include "model/check/race/flag_watch.h"

#include <fmt/format.h>

#include <utility>

#include "model/report/source_location.h"

namespace cubelab::check {
namespace {

std::string FixForClash(const CallSite& earlier, const CallSite& later)
{
    if (IsOfQueue(earlier) != IsOfQueue(later)) {
        return "a queue uses this id too: take the kernel's own from AllocEventID, and release it after its last wait";
    }
    return ToString(Locate(earlier.returnAddress)[0]) == ToString(Locate(later.returnAddress)[0])
               ? "a flag is one bit: wait for that of the previous iteration before <0>, or use another id"
               : "a flag is one bit: wait for it between <1> and <0>, or use another id";
}

}  // namespace

bool IsOfQueue(const CallSite& set)
{
    return set.api == std::string_view("EnQue") || set.api == std::string_view("FreeTensor");
}

FlagWatch::Flag& FlagWatch::FlagOf(isa::Event event)
{
    uint16_t& number = flagNumbers_[event.Index()];
    if (number == 0) {
        flags_.push_back({event});
        number = flags_.size();
    }
    return flags_[number - 1];
}

void FlagWatch::Set(isa::Event event, const CallSite& site)
{
    Flag& flag = FlagOf(event);
    if (flag.pending++ > 0 && flag.setsAgain++ == 0) {
        flag.firstClash = {flag.lastSet, site};
    }
    flag.lastSet = site;
}

std::optional<FlagWatch::Surplus> FlagWatch::Claim(Pipe from, Pipe to)
{
    std::optional<Surplus> found;
    for (Flag& flag : flags_) {
        if (flag.event.from == from && flag.event.to == to && flag.pending > 0) {
            flag.isClaimed = true;
            found = found.value_or(Surplus{flag.event, flag.setsAgain > 0 ? flag.firstClash.first : flag.lastSet});
        }
    }
    return found;
}

std::string_view FlagWatch::QueueCall(Pipe from, Pipe to) const
{
    const auto found = std::ranges::find_if(flags_, [&](const Flag& flag) {
        return flag.event.from == from && flag.event.to == to && IsOfQueue(flag.lastSet);
    });
    return found != flags_.end() ? found->lastSet.api : "";
}

void FlagWatch::Report(const LaunchInfo& launch, Tally& tally, int core)
{
    for (Flag& kept : flags_) {
        const Flag flag = std::exchange(kept, {kept.event});
        const CallSite& earlier = flag.firstClash.first;
        const CallSite& later = flag.firstClash.second;
        for (int64_t time = 0; time < flag.setsAgain && !flag.isClaimed; ++time) {
            tally.Note({"set again", later.returnAddress}, core, [&] {
                return Finding{
                    FindingKind::Sync,
                    fmt::format("{} on {} sets {} while it is still pending, which is undefined and can hang the card",
                                later.api, CoreName(launch, core), Name(flag.event)),
                    {{later.returnAddress},
                     {earlier.returnAddress, fmt::format("the earlier {}, which no wait has taken", earlier.api)}},
                    FixForClash(earlier, later)};
            });
        }
        if (flag.pending > 0 && flag.setsAgain == 0 && !flag.isClaimed) {
            tally.Note({"flag left", flag.lastSet.returnAddress}, core, [&] {
                return Finding{FindingKind::State,
                               fmt::format("{} ends on {} with {} still set, which the next kernel inherits",
                                           launch.kernelName, CoreName(launch, core), Name(flag.event)),
                               {{flag.lastSet.returnAddress}},
                               IsOfQueue(flag.lastSet) ? "DeQue and free each tensor before its TPipe ends"
                                                       : "wait for it before the kernel ends"};
            });
        }
    }
}

}  // namespace cubelab::check
