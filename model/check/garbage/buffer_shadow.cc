#include "model/check/garbage/buffer_shadow.h"

#include <fmt/format.h>

namespace cubelab::check {
namespace {

/// Older ones are forgotten, and never become stale.
constexpr size_t MAX_FILLINGS = 32;

bool HoldsFactors(Space space) { return space == Space::L0A || space == Space::L0B; }

}  // namespace

void BufferShadow::Reset()
{
    shadow_.ForgetAll();
    used_.Clear();
    fillings_.clear();
    writers_.Clear();
    hasLeftovers_ = false;
}

void BufferShadow::Remember(const Filling& filling)
{
    if (fillings_.size() == MAX_FILLINGS) {
        fillings_.erase(fillings_.begin());
    }
    fillings_.push_back(filling);
}

void BufferShadow::NoteRead(const Touch& touch)
{
    if (!HoldsFactors(touch.start->space)) {
        if (!fillings_.empty()) {
            used_.Add(touch.extent);
        }
    } else if (std::ranges::find(fillings_, touch.extent, &Filling::extent) == fillings_.end()) {
        Remember({touch.extent, *touch.site});
    }
}

void BufferShadow::NoteWrite(const CoreStep& step, const Touch& touch, Origins& origins)
{
    const bool holdsFactors = HoldsFactors(touch.start->space);
    const bool isFromGm = !holdsFactors && step.touches[0].InGm();
    // A Fill zeroes a tail, and does not begin a new step.
    const bool refills = isFromGm || (holdsFactors && step.As<isa::Fill>() == nullptr);
    std::erase_if(fillings_, [&](const Filling& old) {
        if (touch.extent.Covers(old.extent)) {
            return true;
        }
        if (!Overlap(old.extent, touch.extent)) {
            return false;
        }
        if (refills) {
            Expire(old, step, touch, origins);
        } else if (!holdsFactors) {
            used_.Remove(touch.extent);
        }
        return refills || touch.start->space == Space::UB;
    });
    if (isFromGm) {
        used_.Remove(touch.extent);
        Remember({touch.extent, *touch.site});
    }
}

void BufferShadow::Expire(const Filling& old, const CoreStep& step, const Touch& refill, Origins& origins)
{
    if (HoldsFactors(refill.start->space)) {
        hasLeftovers_ = true;
        return shadow_.Forget(old.extent);
    }
    const Mark stale = origins.After(CLEAN, step.instruction.site.returnAddress, "stale", [&](Origin& origin) {
        const auto valuesIn = [&](const ByteExtent& extent) {
            int64_t bytes = 0;
            extent.ForEachRun([&](int64_t begin, int64_t end) { bytes += end - begin; });
            return bytes * 8 / Bits(refill.start->type);
        };
        origin.isFinite = true;
        origin.finding = step.Completed(
            {FindingKind::Uninitialized,
             fmt::format(
                 "loads {} values to {} {:#x}, where an earlier step had loaded {}; the rest are left from that step",
                 valuesIn(refill.extent), Name(refill.start->space), refill.extent.begin, valuesIn(old.extent)),
             {{old.site.returnAddress, fmt::format("the earlier {}", old.site.api)}},
             "give the last step its real size, or fill the rest with zeros"});
    });
    old.extent.ForEachRun([&](int64_t begin, int64_t end) {
        while ((begin = used_.Next(begin, end, true)) < end) {
            const int64_t stop = used_.Next(begin, end, false);
            shadow_.Spoil(ByteExtent::Dense(begin, stop - begin), stale);
            begin = stop;
        }
    });
}

}  // namespace cubelab::check
