#include "model/check/overrun.h"

#include <fmt/format.h>

namespace cubelab::check {
namespace {

int64_t ValuesIn(int64_t bytes, DType type) { return DivideDown(bytes * 8, Bits(type)); }

std::string FixOf(const CoreStep& step, const Touch& touch, int64_t begin, int64_t end)
{
    const Operand& operand = *touch.start;
    if (begin < 0) {
        return "check the index of the tensor, which is negative or has wrapped";
    }
    const auto* copy = step.As<isa::Copy>();
    if (copy != nullptr && !touch.InGm() && copy->axes[0].count > 1 && copy->runBytes % BLOCK_BYTES != 0 &&
        begin + copy->runBytes * copy->axes[0].count <= operand.tensorBytes) {
        return fmt::format(
            "in {} each run of {} bytes starts a new block of 32: copy values that lie side by side as one run, or "
            "give each run whole blocks",
            Name(operand.space), copy->runBytes);
    }
    if (begin >= operand.tensorBytes) {
        return "it starts beyond the tensor: check the index, which counts values and not bytes, and the tensor's size";
    }
    return fmt::format("{} room for {} values, or keep the access to the {} that are left from its start",
                       touch.InGm() ? "give the GlobalTensor and its memory" : "give the tensor",
                       ValuesIn(end, operand.type), ValuesIn(operand.tensorBytes - begin, operand.type));
}

}  // namespace

/// A size given to a GlobalTensor is only a note: the card never reads it, and programs often get it wrong.
Severity SeverityOfOverrun(const Touch& touch)
{
    const Operand& operand = *touch.start;
    const int64_t start = TensorOf(touch).begin;
    // The vendor's samples give the size of a tensor of 4-bit pairs now in values and now in pairs (observed).
    const bool fitsAsPairs =
        Bits(operand.type) == 4 && touch.extent.begin >= start && touch.extent.end - start <= 2 * operand.tensorBytes;
    return touch.Writes() && !touch.InGm() && !fitsAsPairs ? Severity::Error : Severity::Warning;
}

Finding DescribeOverrun(const CoreStep& step, const Touch& touch)
{
    const Operand& operand = *touch.start;
    const int64_t begin = touch.extent.begin - TensorOf(touch).begin;
    const int64_t end = touch.extent.end - TensorOf(touch).begin;
    const std::string tensor =
        touch.InGm() ? "GlobalTensor" : fmt::format("tensor at {} {:#x}", Name(operand.space), operand.tensorBegin);
    return step.Completed(
        {FindingKind::Bounds,
         fmt::format("{} values [{}, {}) of the {}, which has {} of {}: it runs {} bytes {} its tensor",
                     touch.Writes() ? "writes" : "reads", ValuesIn(begin, operand.type), ValuesIn(end, operand.type),
                     tensor, ValuesIn(operand.tensorBytes, operand.type), Name(operand.type),
                     begin < 0 ? -begin : end - operand.tensorBytes, begin < 0 ? "before" : "past"),
         {},
         FixOf(step, touch, begin, end),
         SeverityOfOverrun(touch)});
}

}  // namespace cubelab::check
