// A write past the size of a GlobalTensor. Programs often state that size wrongly, and then mean the write. So it is an
// error only when all speaks for a tail that is too long: the write starts in the tensor, its smaller part changes
// data that nothing else in the launch writes, and the host then copies that data.
#pragma once

#include <set>

#include "model/check/core_step.h"
#include "model/check/garbage/shadow.h"

namespace cubelab::check {

class GmOverruns {
public:
    void LaunchBegan(int cores) { cores_.assign(cores, {}); }
    /// For every write to GM, before it takes effect.
    void NoteWrite(const CoreStep& step, const Touch& touch, const Shadow& shadow);
    void LaunchEnded(Tally& tally);
    /// The host has copied these bytes, or has no more use for what they hold.
    void Settle(int allocation, const ByteExtent& bytes, const CallSite* copy, Tally& tally);
    void Freed(int allocation)
    {
        std::erase_if(meant_, [&](const auto& place) { return place.first == allocation; });
    }

private:
    struct Overrun {
        Finding finding;
        Tally::Key key;
        int core;
        int allocation;
        ByteExtent first;  // run beyond the tensor
        const std::byte* address;
        std::vector<std::byte> before;  // empty if it cannot be an error
        int64_t count = 1;
    };

    struct Span {
        int allocation;
        int64_t begin;
        int64_t end;
    };

    struct OfCore {
        std::vector<Span> writes;                 // within their tensors
        std::map<const void*, Overrun> overruns;  // by site
    };

    bool IsWritten(const Overrun& overrun) const;
    static void Report(const Overrun& overrun, Tally& tally);

    std::vector<OfCore> cores_;
    std::vector<Overrun> harmful_;
    std::set<std::pair<int, int64_t>> meant_;  // where an overrun has filled unwritten memory, as a wrong size does
};

}  // namespace cubelab::check
