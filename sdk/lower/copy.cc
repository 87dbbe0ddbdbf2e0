#include "sdk/lower/copy.h"

#include "model/isa/leftovers.h"
#include "model/rules/copy.h"
#include "sdk/lower/copy_call.h"
#include "sdk/lower/event.h"
#include "sdk/lower/self_overlap.h"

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

void ExpectPlaces(const Call& call, const Operand& from, const Operand& to)
{
    using enum Space;
    if ((from.space == GM && to.space == UB) || (from.space == UB && to.space == GM)) {
        const int64_t spare = (from.space == GM ? from : to).address & (BytesOf(from.type, 1) - 1);
        call.Expect(spare == 0, rules::GM_IS_ALIGNED_TO_TYPE, "starts at byte {} of a {} in GM", spare,
                    Name(from.type));
    } else if (from.space == L1 && to.space == UB) {
        const int vectorCores = call.GetCore().Type().vectorCores;
        if (call.Expect(vectorCores > 0, rules::L1_TO_UB_HAS_A_VECTOR_CORE)) {
            call.Expect(vectorCores == VECTOR_CORES_PER_CUBE || std::string_view(call.Site().api) != "DataCopyL1ToUB",
                        rules::L1_TO_UB_HAS_TWO_VECTOR_CORES);
        }
    } else if (to.space == FixpipeBuffer) {
        // What is not even a multiple of 64 is an error of the operand check.
        call.Expect(to.address % 128 != 64, rules::FIXPIPE_BUFFER_IS_ALIGNED, "writes at {:#x}", to.address);
    }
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
    if (pipe) {
        ExpectPlaces(call, from, to);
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
                rules::BIAS_IN_PAIRS_OF_BLOCKS, "has blockLen = {}", params.blockLen);
    call.Expect(to.space != Space::FixpipeBuffer || count <= 1 || params.dstGap != 0, rules::FIXPIPE_BUFFER_HAS_A_GAP);
    IssueCopy(call, copy, *pipe);
}

/// The runs of a DataCopyPad: their number and length, and the gap between them in GM.
struct ByteRuns {
    int64_t count;
    int64_t bytes;
    int64_t gmStride;
};

ByteRuns ReadRuns(const Call& call, DType type, const DataCopyExtParams& params, const char* gapName, int64_t gap,
                  PaddingMode mode)
{
    if (mode == PaddingMode::Compact) {
        call.Require(Feature::CompactPad, "PaddingMode::Compact");
    }
    const int64_t count = call.Field("blockCount", params.blockCount, 12);
    const int64_t bytes = call.Field("blockLen", params.blockLen, 21);
    ExpectWholeElements(call, type, count > 0 ? bytes : 0);
    // With wide fields the gap is signed, and it is the whole stride that must fit.
    return {count, bytes,
            call.Arch().Has(Feature::WideCopyFields) ? call.Stride(gapName, bytes + gap, 40, count)
                                                     : bytes + call.Stride(gapName, gap, 32, count)};
}

/// The padding register has 32 bits, so a 64-bit element gets its low half twice (observed).
isa::Pattern PaddingOfCard(const Call& call, DType type, isa::Pattern value, bool isGiven)
{
    if (Bits(type) < 64) {
        return value;
    }
    const isa::Pattern written = RepeatLowBits(value, 32);
    call.Expect(isGiven ? value == 0 : written == value, rules::WIDE_PADDING_IS_ZERO, "pads with {:#x} for {:#x}",
                written, value);
    return written;
}

}  // namespace

void ExpectWholeElements(const Call& call, DType type, int64_t bytes)
{
    call.Expect((bytes & (BytesOf(type, 1) - 1)) == 0, rules::RUN_IS_WHOLE_ELEMENTS, "has blockLen = {} for {}", bytes,
                Name(type));
}

void ExpectAtomicType(const Call& call, const isa::Atomic& atomic, DType type)
{
    const bool onlySignsDiffer = !IsFloat(type) && !IsFloat(atomic.type) && Bits(type) == Bits(atomic.type);
    call.Expect(atomic.op == isa::Atomic::Op::None || type == atomic.type || type == DType::Uint8 || onlySignsDiffer,
                rules::ATOMIC_HAS_THE_TYPE, "stores {} while the atomic mode is on for {}", Name(type),
                Name(atomic.type));
}

void IssueCopy(const Call& call, isa::Copy copy, Pipe pipe)
{
    if (copy.to.space == Space::GM) {
        copy.atomic = call.Regs().atomic;
    }
    if (copy.runBytes + copy.droppedBytes <= 0 ||
        std::ranges::any_of(copy.axes, [](PairedAxis axis) { return axis.count <= 0; })) {
        return;
    }
    const auto& [x, y, z] = copy.axes;
    const auto [inner, outer] = LoopsAround(call, copy);
    const bool isLooped = inner.count != 1 || outer.count != 1;
    if (copy.atomic.op != isa::Atomic::Op::None) {
        ExpectAtomicType(call, copy.atomic, copy.to.type);
    } else if (inner.count > 0 && outer.count > 0) {
        call.Expect(!OverlapsItself(copy.WrittenRunBytes(), {x, y, z, inner, outer}), rules::COPY_OVERLAPS_ITSELF,
                    "writes runs of {} bytes over each other{}", copy.WrittenRunBytes(),
                    isLooped ? " in loop mode" : "");
    }
    if (isLooped) {
        // A dropped tail is followed only for a single run.
        call.Expect(std::exchange(copy.droppedBytes, 0) == 0, rules::COPY_DROPS_TAIL);
        return IssueNested(call, copy, {x, y, z, inner, outer}, pipe);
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

DataCopyExtParams Extended(const DataCopyParams& params)
{
    const Call call = CUBELAB_CALL("DataCopyPad");
    return {params.blockCount, static_cast<uint32_t>(call.Field("blockLen", params.blockLen, 16)),
            call.Stride("srcStride", params.srcGap, 16, params.blockCount),
            call.Stride("dstStride", params.dstGap, 16, params.blockCount), 0};
}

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
    // isPad goes through the register too, and so replaces what SetPadValue left there (observed).
    std::optional<isa::Pattern>& registered = call.Regs().copyPadValue;
    if (pad.isPad && registered) {
        registered = pad.paddingValue;
    }
    CopyRunsIn(call, to, from, params, pad, pad.isPad ? pad.paddingValue : registered, mode);
}

void CopyRunsIn(const Call& call, const Operand& to, const Operand& from, const DataCopyExtParams& params,
                const DataCopyPadParams& pad, std::optional<isa::Pattern> value, PaddingMode mode, bool repeatsFirst)
{
    call.RequireIn(to, "a destination", {Space::UB, Space::L1});
    if (to.space == Space::L1) {
        call.Require(Feature::ByteCopyToL1, "an unaligned copy to L1");
    }
    const auto pipe = call.Route(from, to);
    if (!pipe) {
        return;
    }
    const ByteRuns runs = ReadRuns(call, from.type, params, "srcStride", params.srcStride, mode);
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
                                  .value = PaddingOfCard(call, from.type, *value, pad.isPad),
                                  .isUnaligned = true},
                        {inner, outer}, *pipe);
        }
        return;
    }
    const int64_t left = BytesOf(from.type, call.Field("leftPadding", pad.leftPadding, 8));
    const int64_t right = BytesOf(from.type, call.Field("rightPadding", pad.rightPadding, 8));
    call.Expect(std::max(left, right) <= BLOCK_BYTES, rules::PADDING_FITS_A_BLOCK,
                "has leftPadding = {} and rightPadding = {} of {}", pad.leftPadding, pad.rightPadding, Name(from.type));
    const int64_t written = RoundUp(left + runs.bytes + right, BLOCK_BYTES);
    copy.leftPadBytes = left;
    copy.rightPadBytes = written - left - runs.bytes;
    // With no padding asked for, the filler up to the block's end is not the padding value (documented). It is
    // with the newer instruction, which also has the compact mode (observed in the vendor's samples).
    copy.hasPadValue = value && (left + right > 0 || !pad.isPad || call.Arch().Has(Feature::CompactPad));
    if (copy.hasPadValue && written > runs.bytes) {
        copy.padValue = PaddingOfCard(call, from.type, copy.padValue, pad.isPad);
    }
    if (!copy.hasPadValue && (repeatsFirst || (left + right == 0 && to.space == Space::UB))) {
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
    const ByteRuns runs = ReadRuns(call, from.type, params, "dstStride", params.dstStride, mode);
    const int64_t fromStride = mode == PaddingMode::Compact
                                   ? runs.bytes
                                   : RoundUp(runs.bytes, BLOCK_BYTES) +
                                         call.Stride("srcStride", params.srcStride, 32, runs.count) * BLOCK_BYTES;
    IssueCopy(call, {to, from, runs.bytes, {PairedAxis{runs.count, fromStride, runs.gmStride}}}, *pipe);
}

}  // namespace cubelab::sdk
