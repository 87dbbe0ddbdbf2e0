// The mask register and its mode: what a call takes from them, and what it leaves in them.
#include "model/rules/vector.h"
#include "sdk/lower/vector/vector_call.h"

namespace cubelab::sdk::vector {
namespace {

isa::LaneMask MaskRegister(const Mask& mask, bool isCount)
{
    return mask.isBitwise || isCount ? isa::LaneMask{mask.low, mask.high} : isa::FirstLanes(mask.low);
}

isa::Lanes Counted(const VectorCall& call, const LaneRange& range, int64_t perRepeat, uint64_t count)
{
    // No buffer holds so many, and the counts of lanes must not overflow before their bounds are checked.
    if (count > INT32_MAX / 8) {
        call.Fail(FindingKind::Bounds, fmt::format("is asked for {} elements", static_cast<int64_t>(count)),
                  range.isCount ? "" : "after SetMaskCount the mask is a number of elements; SetMaskNorm ends that");
    }
    return isa::Lanes::Counted(perRepeat, static_cast<int64_t>(count));
}

void CheckGivenMask(const VectorCall& call, const LaneRange& range, int64_t perRepeat)
{
    const auto lanes = static_cast<int64_t>(range.mask.low);
    const bool fits = range.mask.low <= static_cast<uint64_t>(perRepeat);
    if (!call.Regs().vectorMaskCounts) {
        call.Expect(fits, rules::MASK_FITS_A_REPEAT, "has mask = {} for repeats of {} elements", lanes, perRepeat);
    } else if (!call.Arch().Has(Feature::WideVectorUnit)) {
        call.Expect(lanes <= 1, rules::COUNTER_MODE_TAKES_WORDS, "has mask = {} after SetMaskCount", lanes);
    } else {
        call.Expect(!fits || range.repeats <= 1, rules::COUNTER_MODE_IS_ENDED,
                    "has mask = {} and repeatTime = {} after SetMaskCount", lanes, range.repeats);
    }
}

/// For a call in normal mode that takes the mask as it finds it.
void CheckFoundMask(const VectorCall& call, const LaneRange& range, int64_t perRepeat)
{
    const Registers& regs = call.Regs();
    const MaskHistory& history = regs.maskHistory;
    if (history.countedBy != nullptr && regs.vectorMask == isa::LaneMask{history.count, 0}) {
        call.Expect(false, rules::COUNT_IS_NOT_BITS, "uses as its mask of bits the count {} that is left from {}",
                    history.count, history.countedBy);
    } else if (history.countingEndedBy != nullptr && regs.vectorMask == isa::ALL_LANES) {
        call.Expect(false, rules::COUNTER_MODE_IS_SET_AGAIN, "runs in normal mode, since {} has ended counter mode",
                    history.countingEndedBy);
    } else if (range.isCount) {
        call.Expect(range.mask.low <= static_cast<uint64_t>(perRepeat), rules::COUNT_NEEDS_COUNTER_MODE,
                    "has count = {}", range.mask.low);
    }
}

}  // namespace

isa::Lanes VectorCall::LanesOf(const LaneRange& range, int64_t perRepeat, int repeatBits) const
{
    Registers& regs = Regs();
    const bool isWide = Arch().Has(Feature::WideVectorUnit);
    // dav-3510 takes a count as it is given, whatever isSetMask says (documented).
    if (range.isCount && isWide) {
        return Counted(*this, range, perRepeat, range.mask.low);
    }
    if (range.isCount && range.setsMask) {
        regs.vectorMask = isa::ALL_LANES;
        const bool wasCounting = std::exchange(regs.vectorMaskCounts, false);
        regs.maskHistory = {.countingEndedBy = wasCounting ? Site().api : regs.maskHistory.countingEndedBy};
        return Counted(*this, range, perRepeat, range.mask.low);
    }
    if (range.setsMask) {
        if (!range.mask.isBitwise) {
            CheckGivenMask(*this, range, perRepeat);
        } else if (isWide && !regs.vectorMaskCounts) {
            SpoilReservedUb(BLOCK_BYTES);  // the bits reach a register by way of UB (observed)
        }
        regs.vectorMask = MaskRegister(range.mask, regs.vectorMaskCounts);
        regs.maskHistory = {};
    } else if (!regs.vectorMaskCounts) {
        CheckFoundMask(*this, range, perRepeat);
    }
    if (regs.vectorMaskCounts) {
        regs.maskHistory = {.countedBy = Site().api, .count = regs.vectorMask[0]};
        return Counted(*this, range, perRepeat, regs.vectorMask[0]);
    }
    return isa::Lanes::Repeated(perRepeat, Field("repeatTime", range.repeats, repeatBits), regs.vectorMask);
}

void SetMask(const char* api, const Mask& mask, bool isCount)
{
    const Call call = CUBELAB_CALL(api);
    call.Expect(mask.isBitwise || isCount || mask.low <= isa::MASK_LANES, rules::MASK_FITS_A_REPEAT, "has mask = {}",
                static_cast<int64_t>(mask.low));
    call.Regs().vectorMask = MaskRegister(mask, isCount);
    call.Regs().maskHistory = {.countedBy = isCount ? api : nullptr, .count = mask.low};
}

void SetMaskMode(const char* api, bool counts)
{
    Registers& regs = CUBELAB_CALL(api).Regs();
    regs.vectorMaskCounts = counts;
    regs.maskHistory.countingEndedBy = nullptr;
}

}  // namespace cubelab::sdk::vector
