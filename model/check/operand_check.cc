// The rules that an instruction's operands must keep: their tensors' bounds, and alignment.
#include <fmt/format.h>

#include <bitset>
#include <map>
#include <utility>

#include "model/check/check.h"

namespace cubelab::check {
namespace {

constexpr int64_t TABLE_ROW_BYTES = 64;

/// The unit in which a buffer of the cube is written, or 0 for another memory.
int64_t WriteUnitOf(Space space)
{
    switch (space) {
        case Space::L0A:
        case Space::L0B:
        case Space::L0C: return FRACTAL_BYTES;
        case Space::BiasTable:
        case Space::FixpipeBuffer: return TABLE_ROW_BYTES;
        default: return 0;
    }
}

/// Documented. The vector unit's operands are checked where they are built.
int64_t AlignmentOf(const CoreStep& step, Space space)
{
    const auto* mmad = step.As<isa::Mmad>();
    switch (space) {
        case Space::L1:
        case Space::UB: return BLOCK_BYTES;
        case Space::L0A:
        case Space::L0B:
            return mmad != nullptr && mmad->scaled && Bits(mmad->a.type) == 8 ? 2 * FRACTAL_BYTES : FRACTAL_BYTES;
        case Space::L0C: return mmad != nullptr ? L0C_FRACTAL_BYTES : L0C_ROW_BYTES;
        case Space::BiasTable:
        case Space::FixpipeBuffer: return TABLE_ROW_BYTES;
        default: return 1;
    }
}

void CheckAlignment(const CoreStep& step, const Operand& operand)
{
    const int64_t alignment = AlignmentOf(step, operand.space);
    if ((operand.address & (alignment - 1)) == 0) {
        return;
    }
    step.Note("alignment", Name(operand.space), [&] {
        Finding finding = {FindingKind::Alignment,
                           fmt::format("has an operand at {} {:#x}, which is not a multiple of {} bytes",
                                       Name(operand.space), operand.address, alignment),
                           {},
                           fmt::format("place tensors there at multiples of {} values of {}",
                                       alignment * 8 / Bits(operand.type), Name(operand.type))};
        const int64_t squareBytes = BytesOf(operand.type, FRACTAL_ROWS * FRACTAL_ROWS);
        if (alignment == FRACTAL_BYTES && operand.address % squareBytes == 0) {
            finding.kind = FindingKind::Layout;
            finding.fix = fmt::format("the offset is computed as if C0 were 16, and {} needs {}", Name(operand.type),
                                      C0(operand.type));
        }
        return finding;
    });
}

/// A size given to a GlobalTensor is only a note: the card never reads it, and programs often get it wrong.
Finding DescribeOverrun(const Touch& touch, int64_t begin, int64_t end)
{
    const Operand& operand = *touch.start;
    const std::string tensor =
        touch.InGm() ? "GlobalTensor" : fmt::format("tensor at {} {:#x}", Name(operand.space), operand.tensorBegin);
    // The vendor's samples give the size of a tensor of 4-bit pairs now in values and now in pairs (observed).
    const bool fitsAsPairs = Bits(operand.type) == 4 && begin >= 0 && end <= 2 * operand.tensorBytes;
    return {FindingKind::Bounds,
            fmt::format("{} bytes [{}, {}) of the {}, which has {}: it runs {} bytes {}",
                        touch.Writes() ? "writes" : "reads", begin, end, tensor, operand.tensorBytes,
                        begin < 0 ? -begin : end - operand.tensorBytes,
                        begin < 0 ? "before its tensor" : "past its tensor, into whatever lies next"),
            {},
            "shorten the access by the offset at which it starts, or make the tensor larger",
            touch.Writes() && !touch.InGm() && !fitsAsPairs ? Severity::Error : Severity::Warning};
}

class OperandCheck : public Check {
public:
    using Check::Check;

    void Executing(const CoreStep& step) override;
    void BlockEnded(int core) override;

private:
    /// L0 and the tables are written in large units, for which programs often declare too little (observed). That does
    /// harm only where another tensor lies, which is known when the block has ended.
    struct Overrun {
        Finding finding;
        Space space;
        int64_t begin;
        int64_t end;
    };

    using Units = std::bitset<512>;

    void CheckTensor(const CoreStep& step, const Touch& touch);

    std::map<const void*, Overrun> overruns_;  // by call site
    std::array<Units, SPACE_COUNT> tensorStarts_;
};

void OperandCheck::CheckTensor(const CoreStep& step, const Touch& touch)
{
    const Operand& operand = *touch.start;
    const Space space = operand.space;
    const int64_t unit = touch.Writes() ? WriteUnitOf(space) : 0;
    if (unit != 0) {
        tensorStarts_[static_cast<int>(space)][operand.tensorBegin / unit % Units().size()] = true;
    }
    const int64_t begin = touch.base + touch.extent.begin - operand.tensorBegin;
    const int64_t end = touch.base + touch.extent.end - operand.tensorBegin;
    if (operand.tensorBytes <= 0 || (begin >= 0 && end <= RoundUp(operand.tensorBytes, BLOCK_BYTES))) {
        return;
    }
    const void* site = step.instruction.site.returnAddress;
    if (unit == 0 || begin < 0) {
        step.Note(touch.Writes() ? "write past a tensor" : "read past a tensor", Name(space),
                  [&] { return DescribeOverrun(touch, begin, end); });
    } else if (const auto known = overruns_.find(site); known == overruns_.end()) {
        overruns_[site] = {step.Completed(DescribeOverrun(touch, begin, end)), space,
                           operand.tensorBegin + operand.tensorBytes, touch.extent.end};
    }
}

void OperandCheck::BlockEnded(int core)
{
    for (auto& [site, overrun] : std::exchange(overruns_, {})) {
        const Units& starts = tensorStarts_[static_cast<int>(overrun.space)];
        const int64_t unit = WriteUnitOf(overrun.space);
        bool reachesTensor = false;
        for (int64_t at = RoundUp(overrun.begin, unit); at < overrun.end; at += unit) {
            reachesTensor |= starts[at / unit];
        }
        overrun.finding.severity = reachesTensor ? Severity::Error : Severity::Warning;
        GetTally().Note({reachesTensor ? "into a tensor" : "into nothing", site}, core,
                        [&] { return overrun.finding; });
    }
}

void OperandCheck::Executing(const CoreStep& step)
{
    const Pipe pipe = step.instruction.pipe;
    const auto* fill = step.As<isa::Fill>();
    const auto* copy = step.As<isa::Copy>();
    const bool isUnaligned = (fill != nullptr && fill->isUnaligned) || (copy != nullptr && copy->isUnaligned);
    const bool mustAlign = pipe != Pipe::S && pipe != Pipe::V && !isUnaligned;
    const Operand* previous = nullptr;
    for (const Touch& touch : step.touches) {
        CheckTensor(step, touch);
        // An operand's later regions start wherever its first one ends.
        if (mustAlign && (previous == nullptr || previous->space != touch.start->space)) {
            CheckAlignment(step, *touch.start);
        }
        previous = touch.start;
    }
}

const Registered<OperandCheck> REGISTERED(
    {.name = "operand", .lifetime = Lifetime::Core, .stage = Stage::Operands, .executing = DATA_OPERATIONS});

}  // namespace
}  // namespace cubelab::check
