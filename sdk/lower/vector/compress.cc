// Lowers GatherMask.
#include "model/rules/vector.h"
#include "sdk/lower/vector/lowerings.h"
#include "sdk/lower/vector/overlap.h"

namespace cubelab::sdk::vector {
namespace {

using AscendC::GatherMaskParams;
using isa::VectorCompress;

/// The period and the phase of the patterns 1 to 7.
constexpr std::pair<uint8_t, uint8_t> PATTERNS[] = {{2, 0}, {2, 1}, {4, 0}, {4, 1}, {4, 2}, {4, 3}, {1, 0}};

/// The bits are data, so the footprint is known only once they have been written.
const std::byte* PeekBits(const VectorCall& call, const isa::Lanes& lanes, const isa::LaneOperand& bits)
{
    const int64_t span = int64_t{lanes.repeats - 1} * bits.repeatStride + DivideUp(lanes.perRepeat, 8);
    return call.GetCore().Peek(bits.start, span, call.Site());
}

int64_t CountBits(const std::byte* row, const isa::Lanes& lanes, const isa::LaneOperand& bits)
{
    const int64_t bytes = DivideUp(lanes.perRepeat, 8);
    int64_t count = 0;
    for (int64_t repeat = 0; repeat < lanes.repeats; ++repeat, row += bits.repeatStride) {
        for (int64_t byte = 0; byte < bytes; ++byte) {
            const unsigned used = (1U << std::min<int64_t>(lanes.perRepeat - 8 * byte, 8)) - 1;
            count += std::popcount(std::to_integer<unsigned>(row[byte]) & used);
        }
    }
    return count;
}

/// `bits` is null with a pattern.
uint64_t Keep(const VectorCall& call, Operand to, Operand from, const Operand* bits, int pattern,
              const GatherMaskParams& params)
{
    constexpr Types TYPES = {MOVED.narrow, MOVED.narrow | types::INT8};
    call.RequireType(TYPES, from.type);
    if (bits != nullptr) {
        call.RequireType(TYPES, bits->type);
        call.Expect(Bits(bits->type) == Bits(from.type), rules::PATTERN_IS_AS_WIDE, "has a pattern of {} for {}",
                    Name(bits->type), Name(from.type));
        to.type = from.type = UnsignedLike(bits->type);  // the card goes by the pattern (observed)
    } else if (pattern < 1 || pattern > std::ssize(PATTERNS)) {
        call.Fail(FindingKind::Limit, fmt::format("has pattern {}; the patterns are 1 to 7", pattern));
    }
    const int64_t length =
        call.Regs().vectorMaskCounts ? call.LanesOf({0, 1, false}, 1).Total() : LanesPerRepeat(from.type);
    const auto lanes = isa::Lanes::Repeated(length, call.Field("repeatTimes", params.repeatTimes, 16));
    if (lanes.Empty()) {
        return call.Setting(Result::KeptCount);
    }
    const Strides strides = {params.src0BlockStride, params.src0RepeatStride, 8, 16};
    VectorCompress compress = {.lanes = lanes,
                               .from = call.Place({from, Argument::Kind::Strided, strides}, "a source", lanes),
                               .to = call.PlacedInUb(to, "a destination")};
    int64_t kept = 0;
    const std::byte* rows = nullptr;
    if (bits != nullptr) {
        const int64_t stride = call.Stride("src1RepeatStride", params.src1RepeatStride, 8, lanes.repeats);
        compress.bits = isa::LaneOperand::OneBitEach(call.PlacedInUb(*bits, "its pattern"), stride * BLOCK_BYTES);
        rows = PeekBits(call, lanes, *compress.bits);
        kept = CountBits(rows, lanes, *compress.bits);
    } else {
        std::tie(compress.period, compress.phase) = PATTERNS[pattern - 1];
        kept = DivideUp(length - compress.phase, compress.period) * lanes.repeats;
    }
    // More than UB holds is reported as such, however many more.
    compress.kept = static_cast<int32_t>(std::min<int64_t>(kept, INT32_MAX));
    CheckOverlap(call, compress, rows);
    call.Run(compress);
    return call.Setting(Result::KeptCount) = kept;
}

}  // namespace

void Compress(const char* api, const Operand& to, const Operand& from, const Operand& bits, int pattern,
              const GatherMaskParams& params)
{
    CUBELAB_VECTOR_CALL(api);
    Keep(call, to, from, pattern == 0 ? &bits : nullptr, pattern, params);
}

uint64_t GatherMask(const Operand& to, const Operand& from, const Operand* bits, int pattern, bool counts,
                    uint32_t mask, const GatherMaskParams& params)
{
    const VectorCall call({"GatherMask", __builtin_return_address(0)});
    if (!call.IsFor(CoreKind::Vector)) {
        return 0;
    }
    Registers& regs = call.Regs();
    const isa::LaneMask before = std::exchange(regs.vectorMask, {mask, 0});
    regs.vectorMaskCounts = counts;
    const uint64_t kept = Keep(call, to, from, bits, pattern, params);
    // Counting ends (documented), but on dav-2201 the mask stays as it was given (observed).
    regs.vectorMaskCounts = false;
    if (call.Arch().Has(Feature::WideVectorUnit)) {
        regs.vectorMask = before;
    } else {
        regs.maskHistory = {.countedBy = "GatherMask", .count = mask};
    }
    // Programs ignore the count of a fixed pattern, and then nothing waits for it (assumed).
    if (bits != nullptr) {
        call.AwaitVector();
    }
    return kept;
}

}  // namespace cubelab::sdk::vector
