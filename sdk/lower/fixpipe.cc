#include "sdk/lower/fixpipe.h"

#include "model/rules/cube.h"
#include "sdk/lower/fixpipe_rules.h"
#include "sdk/lower/quant_mode.h"
#include "sdk/lower/unit_flag.h"

namespace cubelab::sdk {

using namespace AscendC;

namespace {

const Operand* RegisteredScales(const Call& call)
{
    const std::optional<Operand>& table = call.Regs().quantTable;
    return table ? &*table : nullptr;
}

/// Sets where the elements go.
void Arrange(const Call& call, const FixpipeRequest& request, isa::Fixpipe& fix)
{
    const int64_t size = BytesOf(fix.to.type, 1);
    const int64_t stride = call.Field("dstStride", request.params.dstStride, 32);
    const bool toOldL1 = fix.to.space == Space::L1 && !call.Arch().Has(Feature::FullFixpipeToL1);
    if (toOldL1 && size == 4) {
        call.Require(Feature::FullFixpipeToL1, "32-bit output to L1");
    }
    if (request.layout == CO2Layout::NZ || toOldL1) {
        // An output fractal has rows of 32 bytes, but for 32-bit values that are not split (documented).
        fix.groupColumns = size == 4 && !request.params.isChannelSplit ? FRACTAL_ROWS : C0(fix.to.type);
        fix.toRowStride = fix.groupColumns * size;
        fix.toGroupStride = stride * request.nzStrideUnit;
        return;
    }
    fix.matrices = {request.matrices.count, request.matrices.fromStrideBytes, request.matrices.toStride * size};
    if (request.layout == CO2Layout::ROW_MAJOR) {
        fix.toRowStride = stride * size;
        fix.toGroupStride = FRACTAL_ROWS * size;
        return;
    }
    call.Require(Feature::NzToDn, "column-major output");
    fix.fromRowStride = call.Field("srcNzC0Stride", request.fromRowStride, 16) * L0C_ROW_BYTES;
    fix.groupColumns = 1;
    fix.toRowStride = size;
    fix.toGroupStride = stride * size;
}

/// Issues the first `columns` columns as a part that keeps the unit flags, and leaves the rest in `fix`.
void IssueLeftPart(const Call& call, isa::Fixpipe& fix, int64_t columns)
{
    isa::Fixpipe left = fix;
    left.columns = columns;
    left.unitFlag.mode = std::min(fix.unitFlag.mode, isa::UnitFlag::Mode::Keep);
    call.Issue(left, Pipe::FIX);
    fix.columns -= columns;
    fix.from.address += columns / FRACTAL_ROWS * fix.fromColumnStride;
    if (fix.quantisation && fix.quantisation->perColumn) {
        fix.quantisation->perColumn->address += BytesOf(DType::Uint64, columns);
    }
}

void IssueToBothUbs(const Call& call, isa::Fixpipe fix, bool splitsRows)
{
    if (splitsRows) {
        fix.rows /= 2;
        isa::Fixpipe upper = fix;
        upper.unitFlag.mode = std::min(fix.unitFlag.mode, isa::UnitFlag::Mode::Keep);
        call.Issue(upper, Pipe::FIX);
        fix.from.address += fix.rows * fix.fromRowStride;
    } else {
        IssueLeftPart(call, fix, fix.columns / 2);
    }
    fix.to.subBlock = 1;
    call.Issue(fix, Pipe::FIX);
}

/// Parameters in L1 go to the Fixpipe buffer first, so the result may overwrite them (observed). They take its start
/// (assumed); more than it holds are read where they are.
void StageScales(const Call& call, isa::Fixpipe& fix)
{
    const int64_t bytes = BytesOf(DType::Uint64, fix.columns);
    if (!fix.quantisation || !fix.quantisation->perColumn || bytes > call.Arch().Capacity(Space::FixpipeBuffer)) {
        return;
    }
    Operand& scales = *fix.quantisation->perColumn;
    if (scales.space == Space::L1) {
        const Operand staged = {.space = Space::FixpipeBuffer, .type = scales.type};
        call.Issue(isa::Barrier{}, Pipe::FIX);
        call.Issue(isa::Copy{staged, scales, bytes}, Pipe::FIX);
        call.Issue(isa::Barrier{}, Pipe::FIX);
        scales = staged;
    }
}

/// Fixpipe passes its scale and its matrices through the registers, where a later DataCopy finds them (observed).
void LeaveInRegisters(const Call& call, const FixpipeRequest& request, const isa::Fixpipe& fix)
{
    if (request.layout != CO2Layout::NZ) {
        call.Regs().ndMatrices = request.matrices;
    }
    if (fix.quantisation && !fix.quantisation->perColumn) {
        call.Regs().quantScalar = fix.quantisation->scalar;
    }
}

void Lower(const Call& call, const Operand& destination, const Operand& source, const FixpipeRequest& request)
{
    // isToUB chooses the instruction, whatever the tensor's position (observed).
    const bool namesUb = request.isToUb && (destination.space != Space::GM || IsUnset(destination.address));
    const Operand to = namesUb ? call.Placed(destination, "a destination", Space::UB) : destination;
    const Operand from = call.Placed(source, "a source", Space::L0C);
    if (!call.Route(from, to)) {
        return;
    }
    const Fixpipe3510& params = request.params;
    isa::Fixpipe fix = {
        .to = to,
        .from = from,
        .rows = call.Field("mSize", params.mSize, 16),
        .columns = call.Field("nSize", params.nSize, 12),
        .fromColumnStride = call.Field("srcStride", params.srcStride, 16) * L0C_ROW_BYTES,
        .quantisation = QuantisationOf(call, params.quantPre, from.type, to.type, params.deqScalar, request.scales),
        .relu = params.reluEn,
        .saturate = call.Regs().saturateFloats,
        .atomic = to.space == Space::GM ? call.Regs().atomic : isa::Atomic{},
    };
    Arrange(call, request, fix);
    LeaveInRegisters(call, request, fix);
    if (fix.rows == 0 || fix.columns == 0 || !call.Expect(fix.matrices.count > 0, rules::RESULT_HAS_A_MATRIX)) {
        return;
    }
    const Axis fractalColumns = {DivideUp(fix.columns, FRACTAL_ROWS), fix.fromColumnStride};
    fix.unitFlag = {
        UnitFlagMode(call, params.unitFlag),
        {from, RoundUp(fix.rows * fix.fromRowStride, L0C_FRACTAL_BYTES), {fractalColumns, fix.matrices.From()}}};
    ExpectDocumentedUse(call, request, fix);
    StageScales(call, fix);
    if (to.space == Space::UB && params.dualDstCtl != 0) {
        IssueToBothUbs(call, fix, params.dualDstCtl == SPLIT_ROWS);
        return;
    }
    fix.to.subBlock = params.subBlockId ? 1 : 0;
    // 8-bit fractals merge in pairs. An odd one at the end stays 16 wide (documented).
    if (fix.groupColumns > FRACTAL_ROWS && fractalColumns.count % 2 != 0) {
        if (const int64_t pairs = fractalColumns.count / 2; pairs > 0) {
            IssueLeftPart(call, fix, pairs * fix.groupColumns);
            fix.to.address += pairs * fix.toGroupStride;
        }
        fix.groupColumns = fix.toRowStride = FRACTAL_ROWS;
    }
    call.Issue(fix, Pipe::FIX);
}

NdMatrices ReadMatrices(const Call& call, int64_t count, int64_t fromStride, int64_t fromUnit, int64_t toStride,
                        int toBits)
{
    const int64_t matrices = call.Field("ndNum", count, 16);
    return {matrices, call.Stride("srcNdStride", fromStride, 16, matrices) * fromUnit,
            call.Stride("dstNdStride", toStride, toBits, matrices), true};
}

}  // namespace

void cube::Fixpipe(const Operand& to, const Operand& from, const Operand* scales, FixpipeOutput config,
                   const FixpipeParamsV220& params)
{
    const Call call = CUBELAB_CALL("Fixpipe");
    Lower(call, to, from,
          {.params = {params, params.deqScalar, params.reluEn, params.isChannelSplit},
           .layout = config.format,
           .isToUb = config.isToUB,
           .nzStrideUnit = BLOCK_BYTES,
           .matrices = ReadMatrices(call, params.ndNum, params.srcNdStride, call.Arch().nzMatrixUnitBytes,
                                    params.dstNdStride, 16),
           .scales = scales != nullptr ? scales : RegisteredScales(call)});
}

void cube::Fixpipe(const Operand& to, const Operand& from, const Operand* scales, FixpipeOutput config,
                   const Fixpipe3510& params, const Nz2DnParams& matrices)
{
    const Call call = CUBELAB_CALL("Fixpipe");
    call.Require(Feature::NzToDn, "FixpipeParamsArch3510");
    if ((params.preReluMode != ReluMode::NO_RELU && (params.preReluMode != ReluMode::NORMAL_RELU || !params.reluEn)) ||
        params.preClipReluMode != ClipReluMode::NOCLIP_RELU) {
        call.Warn(FindingKind::Unsupported, "sets preReluMode or preClipReluMode, which dav-3510 ignores",
                  "set reluEn for a plain ReLU");
    }
    Lower(call, to, from,
          {.params = params,
           .layout = config.format,
           .isToUb = config.isToUB,
           .nzStrideUnit = BytesOf(to.type, 1),
           .matrices = ReadMatrices(call, matrices.dnNum, matrices.srcNzMatrixStride, L0C_ROW_BYTES,
                                    matrices.dstDnMatrixStride, 32),
           .fromRowStride = matrices.srcNzC0Stride,
           .scales = scales != nullptr ? scales : RegisteredScales(call)});
}

void cube::Fixpipe(const Operand& to, const Operand& from, const Operand* scales, const FixpipeParams<>& params)
{
    const Call call = CUBELAB_CALL("Fixpipe");
    const Nz2NdParams& nd = params.nz2ndParams;
    call.Expect(!nd.nz2ndEn || nd.originalNSize != 0, rules::OLD_ND_HAS_COLUMNS);
    const auto rows = static_cast<int32_t>(params.burstLen * BLOCK_BYTES / L0C_ROW_BYTES);
    const int64_t toBlocks = BytesOf(to.type, params.burstLen) / BytesOf(from.type, 1);
    const FixpipeExtent extent = {nd.nz2ndEn ? nd.originalNSize : static_cast<int32_t>(params.cburstNum * FRACTAL_ROWS),
                                  rows,
                                  static_cast<int32_t>(RoundUp(rows, FRACTAL_ROWS) + params.srcStride * FRACTAL_ROWS),
                                  params.dstStride + (nd.nz2ndEn ? 0 : toBlocks),
                                  params.quantParams.quantPre,
                                  params.unitFlag};
    Lower(call, to, from,
          {.params = {extent, params.quantParams.deqScalar, params.reluEn},
           .layout = nd.nz2ndEn ? CO2Layout::ROW_MAJOR : CO2Layout::NZ,
           .nzStrideUnit = BLOCK_BYTES,
           .matrices = ReadMatrices(call, nd.ndNum, nd.srcNdStride, call.Arch().nzMatrixUnitBytes, nd.dstNdStride, 16),
           .scales = scales != nullptr ? scales : RegisteredScales(call)});
}

void cube::Fixpipe(const char* api, const Operand& to, const Operand& from, const DataCopyCO12DstParams& params)
{
    const Call call = CUBELAB_CALL(api);
    if (params.clipReluPre != 0 || params.eltWiseOp != 0 || params.reluPre > 1) {
        call.Complain(FindingKind::Unsupported,
                      "sets clipReluPre, eltWiseOp or reluPre above 1, which neither architecture has");
    }
    ExpectRegistersSet(call, params.quantPre, params.nz2ndEn);
    Lower(call, to, from,
          {.params = {params, call.Regs().quantScalar, params.reluPre != 0, params.channelSplit},
           .layout = params.nz2ndEn ? CO2Layout::ROW_MAJOR : CO2Layout::NZ,
           .isToUb = to.space == Space::UB,
           .nzStrideUnit = BLOCK_BYTES,
           .matrices = call.Regs().ndMatrices,
           .scales = RegisteredScales(call)});
}

void ConfigureFixpipe(const char* api, const Operand& quantTable, bool clearUnitFlags)
{
    const Call call = CUBELAB_CALL(api);
    // Any tensor will do for a call that only clears the flags.
    if (!clearUnitFlags || quantTable.space == Space::FixpipeBuffer) {
        call.Regs().quantTable = call.Placed(quantTable, "its parameters", Space::FixpipeBuffer);
    }
    if (clearUnitFlags && call.IsFor(CoreKind::Cube)) {
        call.Issue(isa::ClearUnitFlags{}, Pipe::FIX);
    }
}

void SetQuantScalar(const char* api, uint64_t parameter) { CUBELAB_CALL(api).Regs().quantScalar = parameter; }

void SetNdMatrices(const char* api, int32_t count, int32_t fromStride, int64_t toStride)
{
    const Call call = CUBELAB_CALL(api);
    const int toBits = call.Arch().Has(Feature::WideCopyFields) ? 32 : 16;
    call.Regs().ndMatrices = ReadMatrices(call, count, fromStride, call.Arch().nzMatrixUnitBytes, toStride, toBits);
}

}  // namespace cubelab::sdk
