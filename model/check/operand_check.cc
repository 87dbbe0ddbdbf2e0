// The rules that an instruction's operands must keep: their tensors' bounds, and alignment.
#include <fmt/format.h>

#include <bitset>
#include <map>
#include <utility>

#include "model/check/check.h"
#include "model/check/overrun.h"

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
    step.isExplained = true;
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
    // The garbage check judges the others, by whether they reach an output.
    const bool isJudgedHere = touch.Writes() ? !touch.InGm() : space != Space::UB && space != Space::L1;
    if (!isJudgedHere || !Overruns(touch)) {
        return;
    }
    const void* site = step.instruction.site.returnAddress;
    if (unit == 0 || touch.extent.begin < operand.tensorBegin) {
        step.isExplained |= SeverityOfOverrun(touch) == Severity::Error;
        GetTally().Note({touch.Writes() ? "write past a tensor" : "read past a tensor", site, Name(space)},
                        step.coreIndex, [&] { return DescribeOverrun(step, touch); });
    } else if (!overruns_.contains(site)) {
        overruns_[site] = {DescribeOverrun(step, touch), space, operand.tensorBegin + operand.tensorBytes,
                           touch.extent.end};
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
