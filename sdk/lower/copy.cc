#include "sdk/lower/copy.h"

#include "model/isa/leftovers.h"
#include "sdk/lower/copy_call.h"
#include "sdk/lower/event.h"

namespace cubelab::sdk {

using namespace AscendC;

namespace {

bool TakesDetour(const Call& call, const Operand& from, const Operand& to)
{
    return from.space == Space::UB && to.space == Space::L1 && call.Arch().FindRoute(from.space, to.space) == nullptr;
}

CopyLoops LoopsAround(const Call& call, const isa::Copy& copy)
{
    const bool isIn = copy.from.space == Space::GM && copy.to.space == Space::UB;
    const bool isOut = copy.from.space == Space::UB && copy.to.space == Space::GM;
    return isIn ? call.Regs().loopsIn : isOut ? call.Regs().loopsOut : CopyLoops{};
}

/// The route of a copy that changes no layout.
std::optional<Pipe> PlainRoute(const Call& call, const Operand& from, const Operand& to)
{
    using enum Space;
    const std::optional<Pipe> pipe = CopyRoute(call, from, to);
    call.RequireIn(from, "a source", {GM, L1, UB});
    call.RequireIn(to, "a destination", {GM, L1, UB, BiasTable, FixpipeBuffer});
    const bool widens = to.space == BiasTable && to.type == DType::Fp32 && IsFloat(from.type) && Bits(from.type) == 16;
    if (from.type != to.type && !widens) {
        call.Fail(FindingKind::Unsupported, fmt::format("cannot convert {} to {}", Name(from.type), Name(to.type)),
                  "only 16-bit floats widen to float, and only on their way to the bias table");
    }
    if (widens && from.type == DType::Bf16) {
        call.Require(Feature::Bf16Bias, "a bias of bfloat16_t");
    }
    if (pipe && TakesDetour(call, from, to)) {
        AwaitVectorUnit(call);
    }
    return pipe;
}

int64_t UnitOf(const Architecture& arch, Space destination)
{
    switch (destination) {
        case Space::BiasTable: return arch.biasUnitBytes;
        // The reference says 64 for dav-3510, but the vendor's samples count 128 there too (observed).
        case Space::FixpipeBuffer: return 128;
        default: return BLOCK_BYTES;
    }
}

void CopyBlocks(const Call& call, const Operand& to, const Operand& from, const DataCopyParams& params)
{
    const auto pipe = PlainRoute(call, from, to);
    if (!pipe) {
        return;
    }
    const int64_t unit = UnitOf(call.Arch(), to.space);
    const int64_t count = call.Field("blockCount", params.blockCount, 12);
    isa::Copy copy = {to, from, call.Field("blockLen", params.blockLen, 16) * unit};
    copy.axes[0] = {count, copy.runBytes + call.Stride("srcGap", params.srcGap, 16, count) * BLOCK_BYTES,
                    copy.WrittenRunBytes() + call.Stride("dstGap", params.dstGap, 16, count) * unit};
    // The reference asks for an even blockLen on dav-3510. A block that widens fills 64 bytes by itself.
    call.Expect(to.space != Space::BiasTable || copy.WrittenRunBytes() % (2 * BLOCK_BYTES) == 0,
                "the bias table is written 64 bytes at a time, so blockLen is even");
    call.Expect(to.space != Space::FixpipeBuffer || count <= 1 || params.dstGap != 0,
                "dstGap in the Fixpipe buffer is at least 1; copy neighbouring blocks as one");
    IssueCopy(call, copy, *pipe);
}

/// The runs of a DataCopyPad: their number and length, and the gap between them in GM.
struct ByteRuns {
    int64_t count;
    int64_t bytes;
    int64_t gmStride;
};

ByteRuns ReadRuns(const Call& call, const DataCopyExtParams& params, const char* gapName, int64_t gap, PaddingMode mode)
{
    if (mode == PaddingMode::Compact) {
        call.Require(Feature::CompactPad, "PaddingMode::Compact");
    }
    const int64_t count = call.Field("blockCount", params.blockCount, 12);
    const int64_t bytes = call.Field("blockLen", params.blockLen, 21);
    // With wide fields the gap is signed, and it is the whole stride that must fit.
    return {count, bytes,
            call.Arch().Has(Feature::WideCopyFields) ? call.Stride(gapName, bytes + gap, 40, count)
                                                     : bytes + call.Stride(gapName, gap, 32, count)};
}

}  // namespace

void IssueCopy(const Call& call, isa::Copy copy, Pipe pipe)
{
    if (copy.to.space == Space::GM) {
        copy.atomic = call.Regs().atomic;
    }
    if (copy.runBytes + copy.droppedBytes <= 0 ||
        std::ranges::any_of(copy.axes, [](PairedAxis axis) { return axis.count <= 0; })) {
        return;
    }
    if (const auto [inner, outer] = LoopsAround(call, copy); inner.count != 1 || outer.count != 1) {
        return IssueNested(call, copy, {copy.axes[0], copy.axes[1], copy.axes[2], inner, outer}, pipe);
    }
    call.Issue(copy, pipe);
}

std::optional<Pipe> CopyRoute(const Call& call, const Operand& from, const Operand& to)
{
    if (!TakesDetour(call, from, to)) {
        return call.Route(from, to);
    }
    if (!call.HasAddress(from) || !call.HasAddress(to) || !call.IsFor(CoreKind::Vector)) {
        return std::nullopt;
    }
    if (!call.Regs().hasMatmulServer) {
        call.Lacks("REGIST_MATMUL_OBJ first, or a path from UB to L1",
                   [&](const Architecture& arch) { return arch.FindRoute(from.space, to.space) != nullptr; });
    }
    // The cube core makes the second half of the copy before it takes the next request, so one instruction will do.
    return Pipe::MTE3;
}

void AwaitVectorUnit(const Call& call)
{
    // A TPipe hands out ids from 0.
    IssueSet(call, {Pipe::V, Pipe::MTE3}, isa::Event::IDS - 1);
    IssueWait(call, {Pipe::V, Pipe::MTE3}, isa::Event::IDS - 1);
}

void SetCopyPadValue(const char* api, uint64_t pattern) { CUBELAB_CALL(api).Regs().copyPadValue = pattern; }
void NoteMatmulServer() { CUBELAB_CALL("REGIST_MATMUL_OBJ").Regs().hasMatmulServer = true; }

void copy::Contiguous(const char* api, const Operand& to, const Operand& from, int64_t bytes)
{
    const Call call = CUBELAB_CALL(api);
    if (const auto pipe = PlainRoute(call, from, to)) {
        const auto dropped = static_cast<int16_t>(bytes % BLOCK_BYTES);
        IssueCopy(call, {.to = to, .from = from, .runBytes = bytes - dropped, .droppedBytes = dropped}, *pipe);
    }
}

void copy::Blocks(const char* api, const Operand& to, const Operand& from, const DataCopyParams& params)
{
    CopyBlocks(CUBELAB_CALL(api), to, from, params);
}

void copy::EnhancedBlocks(const char* api, const Operand& to, const Operand& from, const DataCopyParams& params)
{
    const Call call = CUBELAB_CALL(api);
    if (from.space == Space::L0C || to.space == Space::L0C) {
        call.Fail(FindingKind::Unsupported, "reaches L0C with DataCopyEnhancedParams, which neither architecture can",
                  "results leave L0C with Fixpipe, and start from a bias or an earlier Mmad");
    }
    CopyBlocks(call, to, from, params);
}

void copy::PadIn(const char* api, const Operand& to, const Operand& from, const DataCopyExtParams& params,
                 const DataCopyPadParams& pad, PaddingMode mode)
{
    const Call call = CUBELAB_CALL(api);
    CopyRunsIn(call, to, from, params, pad, pad.isPad ? pad.paddingValue : call.Regs().copyPadValue, mode);
}

void CopyRunsIn(const Call& call, const Operand& to, const Operand& from, const DataCopyExtParams& params,
                const DataCopyPadParams& pad, std::optional<isa::Pattern> value, PaddingMode mode)
{
    call.RequireIn(to, "a destination", {Space::UB, Space::L1});
    if (to.space == Space::L1) {
        call.Require(Feature::ByteCopyToL1, "an unaligned copy to L1");
    }
    const auto pipe = call.Route(from, to);
    if (!pipe) {
        return;
    }
    const ByteRuns runs = ReadRuns(call, params, "srcStride", params.srcStride, mode);
    isa::Copy copy = {.to = to, .from = from, .runBytes = runs.bytes, .padValue = value.value_or(0)};
    if (mode == PaddingMode::Compact) {
        copy.axes[0] = {runs.count, runs.gmStride, runs.bytes};
        IssueCopy(call, copy, *pipe);
        const int64_t total = runs.count * runs.bytes;
        if (value && total % BLOCK_BYTES != 0) {
            const auto [inner, outer] = LoopsAround(call, copy);
            IssueNested(call,
                        isa::Fill{.to = to + total,
                                  .runBytes = BLOCK_BYTES - total % BLOCK_BYTES,
                                  .value = *value,
                                  .isUnaligned = true},
                        {inner, outer}, *pipe);
        }
        return;
    }
    const int64_t left = BytesOf(from.type, call.Field("leftPadding", pad.leftPadding, 8));
    const int64_t right = BytesOf(from.type, call.Field("rightPadding", pad.rightPadding, 8));
    call.Expect(std::max(left, right) <= BLOCK_BYTES, "each side is padded by at most 32 bytes");
    const int64_t written = RoundUp(left + runs.bytes + right, BLOCK_BYTES);
    copy.leftPadBytes = left;
    copy.rightPadBytes = written - left - runs.bytes;
    // With no padding asked for, the filler up to the block's end is not the padding value (documented). It is
    // with the newer instruction, which also has the compact mode (observed in the vendor's samples).
    copy.hasPadValue = value && (left + right > 0 || !pad.isPad || call.Arch().Has(Feature::CompactPad));
    if (!copy.hasPadValue && left + right == 0 && to.space == Space::UB) {
        copy.padValue = isa::FIRST_ELEMENT;
    }
    copy.axes[0] = {runs.count, runs.gmStride,
                    written + call.Stride("dstStride", params.dstStride, 32, runs.count) * BLOCK_BYTES};
    IssueCopy(call, copy, *pipe);
}

void copy::PadOut(const char* api, const Operand& to, const Operand& from, const DataCopyExtParams& params,
                  PaddingMode mode)
{
    CopyRunsOut(CUBELAB_CALL(api), to, from, params, mode);
}

void CopyRunsOut(const Call& call, const Operand& to, const Operand& from, const DataCopyExtParams& params,
                 PaddingMode mode)
{
    call.RequireIn(from, "a source", {Space::UB});
    const auto pipe = call.Route(from, to);
    if (!pipe) {
        return;
    }
    const ByteRuns runs = ReadRuns(call, params, "dstStride", params.dstStride, mode);
    const int64_t fromStride = mode == PaddingMode::Compact
                                   ? runs.bytes
                                   : RoundUp(runs.bytes, BLOCK_BYTES) +
                                         call.Stride("srcStride", params.srcStride, 32, runs.count) * BLOCK_BYTES;
    IssueCopy(call, {to, from, runs.bytes, {PairedAxis{runs.count, fromStride, runs.gmStride}}}, *pipe);
}

}  // namespace cubelab::sdk
