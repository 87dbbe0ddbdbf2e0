#include "sdk/lower/pointer_copy.h"

#include "sdk/lower/copy_call.h"

namespace cubelab::sdk::copy {
namespace {

using AscendC::PaddingMode;

/// The blocks between runs of `bytes`, each of which is padded to whole blocks.
int64_t GapOnChip(const Call& call, Space space, const Runs& runs, int64_t bytes)
{
    if (runs.count <= 1 || runs.chipStride == runs.bytes) {
        return 0;
    }
    if (runs.chipStride % BLOCK_BYTES != 0) {
        call.Fail(FindingKind::Alignment, fmt::format("has a stride of {} bytes in {}", runs.chipStride, Name(space)),
                  "make it a multiple of 32, or the length of a run");
    }
    if (runs.chipStride < bytes) {
        call.NotModelled(fmt::format("runs that overlap in {}", Name(space)));
    }
    return (runs.chipStride - bytes) / BLOCK_BYTES;
}

PaddingMode ModeOf(const Runs& runs)
{
    return runs.count > 1 && runs.chipStride == runs.bytes ? PaddingMode::Compact : PaddingMode::Normal;
}

}  // namespace

void RequireByteFields(const Call& call) { call.Require(Feature::WideCopyFields, "the form with strides in bytes"); }

std::optional<isa::Pattern> PadValue(const Call& call, DType type)
{
    const std::optional<isa::Pattern>& value = call.Regs().copyPadValue;
    return value ? std::optional(RepeatLowBits(*value, std::max(Bits(type), 8))) : std::nullopt;
}

void RunsIn(const Call& call, const Operand& to, const Operand& from, const Runs& runs, Padding padding)
{
    RequireByteFields(call);
    const int64_t gap = GapOnChip(call, to.space, runs, runs.bytes + BytesOf(from.type, padding.left + padding.right));
    CopyRunsIn(call, to, from, {runs.count, static_cast<uint32_t>(runs.bytes), runs.gmStride - runs.bytes, gap, 0},
               {false, padding.left, padding.right, 0},
               padding.isFromRegister ? PadValue(call, from.type) : std::nullopt, ModeOf(runs),
               !padding.isFromRegister && padding.left + padding.right > 0);
}

void RunsOut(const Call& call, const Operand& to, const Operand& from, const Runs& runs)
{
    RequireByteFields(call);
    const int64_t gap = GapOnChip(call, from.space, runs, runs.bytes);
    CopyRunsOut(call, to, from, {runs.count, static_cast<uint32_t>(runs.bytes), gap, runs.gmStride - runs.bytes, 0},
                ModeOf(runs));
}

void MatricesToNz(const Call& call, const Operand& to, const Operand& from, const Matrices& matrices)
{
    RequireByteFields(call);
    const int64_t size = BytesOf(from.type, 1);
    const auto field = [&](int index) { return static_cast<uint16_t>(call.Regs().nzConfig >> 16 * index); };
    CopyToNz(call, to, from,
             {field(0), matrices.rows, matrices.columns, matrices.stride / size, matrices.pitch / size, field(2),
              field(1), field(3) * BLOCK_BYTES / size},
             matrices.isColumnMajor, matrices.hasSmallC0);
}

}  // namespace cubelab::sdk::copy
