#include "sdk/lower/fixpipe_rules.h"

#include "model/rules/cube.h"
#include "sdk/lower/copy_call.h"
#include "sdk/lower/quant_mode.h"
#include "sdk/lower/self_overlap.h"

namespace cubelab::sdk {

using AscendC::CO2Layout;

namespace {

/// Returns whether the output is free of overlap. `split` is dualDstCtl, where it applies.
bool ExpectNoOverlap(const Call& call, const FixpipeRequest& request, const isa::Fixpipe& fix, bool isNz, int split)
{
    const int64_t rows = split == SPLIT_ROWS ? fix.rows / 2 : fix.rows;
    const int64_t columns = split == SPLIT_COLUMNS ? fix.columns / 2 : fix.columns;
    const bool isNd = !isNz && request.layout == CO2Layout::ROW_MAJOR;
    const int64_t runBytes = isNd ? BytesOf(fix.to.type, columns) : rows * fix.toRowStride;
    const PairedAxis runs = isNd ? PairedAxis{rows, L0C_ROW_BYTES, fix.toRowStride}
                                 : PairedAxis{DivideUp(columns, fix.groupColumns), L0C_ROW_BYTES, fix.toGroupStride};
    if (fix.atomic.op != isa::Atomic::Op::None || !OverlapsItself(runBytes, {runs, fix.matrices})) {
        return true;
    }
    if (OverlapsItself(runBytes, {runs})) {
        const int64_t unit = isNz ? request.nzStrideUnit : BytesOf(fix.to.type, 1);
        return call.Expect(false, rules::RESULT_OVERLAPS_ITSELF, "has dstStride = {} where {} x {} values need {}",
                           request.params.dstStride, rows, columns, DivideUp(runBytes, unit));
    }
    return call.Expect(false, rules::RESULT_OVERLAPS_ITSELF, "has dstNdStride = {} for matrices of {} x {}",
                       request.matrices.toStride, rows, columns);
}

void ExpectSplits(const Call& call, const FixpipeRequest& request, const isa::Fixpipe& fix, int split)
{
    const Fixpipe3510& params = request.params;
    if (split != 0) {
        call.Expect(split <= SPLIT_COLUMNS, rules::DUAL_MODE_EXISTS, "has dualDstCtl = {}", split);
        call.Expect(request.layout != CO2Layout::COLUMN_MAJOR, rules::DUAL_IS_NOT_DN);
        call.Expect(params.quantPre == NoQuant && !params.reluEn, rules::DUAL_DOES_NOT_CONVERT);
        call.Expect(split == SPLIT_ROWS ? fix.rows % 2 == 0 : fix.columns % (2 * FRACTAL_ROWS) == 0,
                    rules::DUAL_SPLITS_EVENLY, "splits {} x {} between two UBs", fix.rows, fix.columns);
    }
    if (params.isChannelSplit) {
        call.Expect(fix.from.type == DType::Fp32 && fix.to.type == DType::Fp32, rules::SPLIT_IS_FOR_FLOATS);
        call.Expect(request.layout == CO2Layout::NZ, rules::SPLIT_IS_FOR_NZ);
        call.Expect(fix.unitFlag.mode == isa::UnitFlag::Mode::Off, rules::SPLIT_HAS_NO_UNIT_FLAG);
    }
}

}  // namespace

void ExpectDocumentedUse(const Call& call, const FixpipeRequest& request, const isa::Fixpipe& fix)
{
    const Fixpipe3510& params = request.params;
    const bool toUb = fix.to.space == Space::UB;
    const bool toOldL1 = fix.to.space == Space::L1 && !call.Arch().Has(Feature::FullFixpipeToL1);
    const int split = toUb ? params.dualDstCtl : 0;
    call.Expect(request.isToUb || !toUb, rules::RESULT_IN_UB_SAYS_SO);
    if (ExpectNoOverlap(call, request, fix, request.layout == CO2Layout::NZ || toOldL1, split)) {
        call.Expect(params.dstStride != 0, rules::RESULT_HAS_A_STRIDE);
    }
    ExpectAtomicType(call, fix.atomic, fix.to.type);
    ExpectSplits(call, request, fix, split);
    if (request.layout == CO2Layout::NZ) {
        call.Expect(fix.columns % std::min(fix.groupColumns, FRACTAL_ROWS) == 0, rules::NZ_RESULT_IS_WHOLE_FRACTALS,
                    "has nSize = {}", fix.columns);
        call.Expect(fix.to.space != Space::GM || fix.to.address % BLOCK_BYTES == 0, rules::NZ_IN_GM_IS_ALIGNED,
                    "starts {} bytes into a block", fix.to.address % BLOCK_BYTES);
        return;
    }
    const bool byColumns = request.layout == CO2Layout::COLUMN_MAJOR;
    call.Expect(!byColumns || request.fromRowStride != 0, rules::DN_HAS_A_ROW_STRIDE);
    call.Expect(!byColumns || request.fromRowStride <= 1 || params.unitFlag == 0, rules::DN_UNIT_FLAG_TAKES_EVERY_ROW);
    const int64_t line = byColumns ? fix.rows : fix.columns;
    call.Expect(fix.to.space != Space::L1 || toOldL1 || BytesOf(fix.to.type, line) % BLOCK_BYTES == 0,
                rules::LINES_IN_L1_ARE_BLOCKS, "writes lines of {} values of {}", line, Name(fix.to.type));
}

void ExpectRegistersSet(const Call& call, QuantMode_t mode, bool leavesNz)
{
    if (call.GetCore().Id().kind == CoreKind::Cube) {
        call.Expect(!leavesNz || call.Regs().ndMatrices.isSet, rules::ND_MATRICES_ARE_SET);
        call.Expect(call.Regs().quantScalar != 0 || !TakesOneScale(mode), rules::SCALE_IS_SET, "has a scale of 0");
    }
}

}  // namespace cubelab::sdk
