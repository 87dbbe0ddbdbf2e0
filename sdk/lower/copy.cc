#include "sdk/lower/copy.h"

#include "sdk/lower/copy_call.h"

namespace cubelab::sdk {

using namespace AscendC;

namespace {

void IssueCopy(const Call& call, isa::Copy copy, Pipe pipe)
{
    if (copy.to.space == Space::GM) {
        copy.atomic = call.Regs().atomic;
    }
    if (copy.runBytes > 0 && std::ranges::all_of(copy.axes, [](PairedAxis axis) { return axis.count > 0; })) {
        call.Issue(copy, pipe);
    }
}

/// The route of a copy that changes no layout.
std::optional<Pipe> PlainRoute(const Call& call, const Operand& from, const Operand& to)
{
    using enum Space;
    const std::optional<Pipe> pipe = call.Route(from, to);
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

void SetCopyPadValue(const char* api, uint64_t pattern) { CUBELAB_CALL(api).Regs().copyPadValue = pattern; }

void copy::Contiguous(const char* api, const Operand& to, const Operand& from, int64_t bytes)
{
    const Call call = CUBELAB_CALL(api);
    if (const auto pipe = PlainRoute(call, from, to)) {
        IssueCopy(call, {to, from, bytes / BLOCK_BYTES * BLOCK_BYTES}, *pipe);
    }
}

void copy::Blocks(const char* api, const Operand& to, const Operand& from, const DataCopyParams& params)
{
    const Call call = CUBELAB_CALL(api);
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

void copy::ToNz(const char* api, const Operand& to, const Operand& from, const Nd2NzParams& params, bool columnMajor)
{
    CopyToNz(CUBELAB_CALL(api), to, from, params, columnMajor);
}

void CopyToNz(const Call& call, const Operand& to, const Operand& from, const Nd2NzParams& params, bool columnMajor)
{
    if (columnMajor) {
        call.Require(Feature::DnToNz, "the DN2NZ conversion");
    }
    const auto pipe = call.Route(from, to);
    call.RequireIn(from, "a source", {Space::GM, Space::UB});
    call.RequireIn(to, "a destination", {Space::L1, Space::UB});
    if (!pipe) {
        return;
    }
    const int64_t size = BytesOf(from.type, 1);
    if (size > 4) {
        call.Fail(FindingKind::Unsupported, fmt::format("cannot convert {} to NZ", Name(from.type)));
    }
    const bool wide = call.Arch().Has(Feature::WideCopyFields);
    const int64_t matrices = call.Field("ndNum", params.ndNum, 12);
    call.Expect(from.space != Space::UB || matrices <= 1, "from UB, ndNum is 1");
    const int64_t rows = call.Field("nValue", params.nValue, 16);
    const int64_t columns = call.Field("dValue", params.dValue, wide ? 21 : 16);
    const int64_t blocks = DivideUp(columns * size, BLOCK_BYTES);
    const isa::ToNz copy = {
        .to = to,
        .from = from,
        .matrices = {matrices,
                     call.Stride("srcNdMatrixStride", params.srcNdMatrixStride, wide ? 40 : 16, matrices) * size,
                     call.Stride("dstNzMatrixStride", params.dstNzMatrixStride, wide ? 32 : 16, matrices) * size},
        .rows = rows,
        .rowBytes = columns * size,
        .fromPitch = call.Stride("srcDValue", params.srcDValue, wide ? 40 : 16, columnMajor ? columns : rows) * size,
        .toRowStride = rows > 1 ? call.Field("dstNzNStride", params.dstNzNStride, 16) * BLOCK_BYTES : BLOCK_BYTES,
        .toColumnStride = call.Stride("dstNzC0Stride", params.dstNzC0Stride, 16, blocks) * BLOCK_BYTES,
        .columnMajor = columnMajor,
    };
    if (matrices > 0 && rows > 0 && columns > 0) {
        call.Issue(copy, *pipe);
    }
}

void copy::FromNz(const char* api, const Operand& to, const Operand& from, const Nz2NdParamsFull& params)
{
    const Call call = CUBELAB_CALL(api);
    call.RequireIn(from, "a source", {Space::UB});
    const auto pipe = call.Route(from, to);
    if (!pipe) {
        return;
    }
    const int64_t size = BytesOf(from.type, 1);
    const int64_t run = FRACTAL_ROWS * size;
    const int64_t matrices = call.Field("ndNum", params.ndNum, 12);
    const int64_t rows = call.Field("nValue", params.nValue, 16);
    const int64_t blocks = call.Field("dValue", params.dValue, 16) / FRACTAL_ROWS;
    call.Expect(params.dValue % FRACTAL_ROWS == 0, "dValue is a multiple of 16; the rest is dropped");
    isa::Copy copy = {to, from, run};
    copy.axes = {
        {{blocks, call.Stride("srcNStride", params.srcNStride, 16, blocks) * run, run},
         {rows, run, call.Stride("dstDStride", params.dstDStride, 16, rows) * size},
         {matrices, call.Stride("srcNdMatrixStride", params.srcNdMatrixStride, 16, matrices) * FRACTAL_ROWS * run,
          call.Stride("dstNdMatrixStride", params.dstNdMatrixStride, 16, matrices) * size}}};
    IssueCopy(call, copy, *pipe);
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
            call.Issue(isa::Fill{to + total, BLOCK_BYTES - total % BLOCK_BYTES, {}, *value}, *pipe);
        }
        return;
    }
    const int64_t left = BytesOf(from.type, call.Field("leftPadding", pad.leftPadding, 8));
    const int64_t right = BytesOf(from.type, call.Field("rightPadding", pad.rightPadding, 8));
    call.Expect(std::max(left, right) <= BLOCK_BYTES, "each side is padded by at most 32 bytes");
    const int64_t written = RoundUp(left + runs.bytes + right, BLOCK_BYTES);
    copy.leftPadBytes = left;
    copy.rightPadBytes = written - left - runs.bytes;
    // With no padding asked for, the filler up to the block's end is not the padding value (documented).
    copy.hasPadValue = value && (left + right > 0 || !pad.isPad);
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
