// The copies that cut matrices into fractals, or join them again.
#include "model/rules/copy.h"
#include "sdk/lower/copy.h"
#include "sdk/lower/copy_call.h"
#include "sdk/lower/self_overlap.h"

namespace cubelab::sdk {

using namespace AscendC;

namespace {

constexpr int64_t SMALL_C0 = 4;

/// Rows of four elements follow each other, and zeros fill each row and the last block (documented).
void IssueSmallRows(const Call& call, const isa::ToNz& whole, Pipe pipe)
{
    const int64_t size = whole.ElementBytes();
    const int64_t toPitch = SMALL_C0 * size;
    const PairedAxis rows = {whole.rows, whole.columnMajor ? size : whole.fromPitch, toPitch};
    const PairedAxis columns = {whole.rowBytes / size, whole.columnMajor ? whole.fromPitch : size, size};
    IssueNested(call, isa::Copy{whole.to, whole.from, size}, {columns, rows, whole.matrices}, pipe);
    const auto clear = [&](int64_t offset, int64_t bytes, const Nest& loops) {
        IssueNested(call, isa::Fill{.to = whole.to + offset, .runBytes = bytes, .isUnaligned = true}, loops, pipe);
    };
    const int64_t bytes = whole.rows * toPitch;
    clear(whole.rowBytes, toPitch - whole.rowBytes, {rows, whole.matrices});
    clear(bytes, RoundUp(bytes, BLOCK_BYTES) - bytes, {whole.matrices});
}

/// The reference cuts every type into blocks, but the vendor's library gives float two at a time (observed).
void IssueWideFloats(const Call& call, const isa::ToNz& whole, Pipe pipe)
{
    const PairedAxis rows = {whole.rows, whole.fromPitch, whole.toRowStride};
    const PairedAxis columns = {whole.rowBytes / L0C_ROW_BYTES, L0C_ROW_BYTES, whole.toColumnStride};
    IssueNested(call, isa::Copy{whole.to, whole.from, L0C_ROW_BYTES}, {columns, rows, whole.matrices}, pipe);
    const int64_t rest = whole.rowBytes % L0C_ROW_BYTES;
    IssueNested(call,
                isa::Copy{.to = whole.to + columns.count * columns.toStride,
                          .from = whole.from + columns.count * columns.fromStride,
                          .runBytes = rest,
                          .rightPadBytes = RoundUp(rest, BLOCK_BYTES) - rest,
                          .hasPadValue = true},
                {rows, whole.matrices}, pipe);
}

void ExpectRange(const Call& call, const Rule& rule, const char* name, int64_t value, int64_t least, int64_t most)
{
    call.Expect(least <= value && value <= most, rule, "has {} = {}", name, value);
}

void ExpectDocumentedUse(const Call& call, const isa::ToNz& copy)
{
    constexpr int64_t MOST = 16384;
    ExpectRange(call, rules::NZ_RANGES, "nValue", copy.rows, 0, MOST);
    ExpectRange(call, rules::NZ_RANGES, "dstNzC0Stride", copy.toColumnStride / BLOCK_BYTES, 0, MOST);
    ExpectRange(call, rules::NZ_RANGES, "dstNzNStride", copy.toRowStride / BLOCK_BYTES, 0, MOST);
    const bool hasOneLine = copy.columnMajor ? copy.rowBytes == copy.ElementBytes() : copy.rows == 1;
    call.Expect(hasOneLine || copy.fromPitch != 0, rules::NZ_SOURCE_HAS_A_PITCH, "has srcDValue = 0");
}

void ExpectNoOverlap(const Call& call, const isa::ToNz& copy)
{
    const PairedAxis rows = {copy.rows, copy.columnMajor ? copy.ElementBytes() : copy.fromPitch, copy.toRowStride};
    const PairedAxis blocks = {DivideUp(copy.rowBytes, BLOCK_BYTES), BLOCK_BYTES, copy.toColumnStride};
    if (!OverlapsItself(BLOCK_BYTES, {rows, blocks, copy.matrices})) {
        return;
    }
    const int64_t size = copy.ElementBytes();
    if (OverlapsItself(BLOCK_BYTES, {rows, blocks})) {
        call.Expect(false, rules::NZ_OVERLAPS_ITSELF, "has dstNzC0Stride = {} and dstNzNStride = {} for nValue = {}",
                    copy.toColumnStride / BLOCK_BYTES, copy.toRowStride / BLOCK_BYTES, copy.rows);
    } else {
        call.Expect(false, rules::NZ_OVERLAPS_ITSELF, "has dstNzMatrixStride = {} for matrices of {} x {}",
                    copy.matrices.toStride / size, copy.rows, copy.rowBytes / size);
    }
}

}  // namespace

void copy::ToNz(const char* api, const Operand& to, const Operand& from, const Nd2NzParams& params, bool columnMajor,
                bool smallC0)
{
    CopyToNz(CUBELAB_CALL(api), to, from, params, columnMajor, smallC0);
}

void CopyToNz(const Call& call, const Operand& to, const Operand& from, const Nd2NzParams& params, bool columnMajor,
              bool smallC0)
{
    if (columnMajor) {
        call.Require(Feature::DnToNz, "the DN2NZ conversion");
    }
    if (smallC0) {
        call.Require(Feature::SmallC0, "the small C0 mode");
    }
    const auto pipe = CopyRoute(call, from, to);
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
    call.Expect(from.space != Space::UB || matrices <= 1, rules::NZ_FROM_UB_IS_ONE_MATRIX, "has ndNum = {}", matrices);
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
    if (matrices == 0 || rows == 0 || columns == 0) {
        call.Expect(from.space != Space::UB, rules::NZ_FROM_UB_IS_NOT_EMPTY);
        return;
    }
    ExpectDocumentedUse(call, copy);
    if (from.space == Space::UB && to.space == Space::L1) {
        AwaitVectorUnit(call);
    }
    // With more columns the card ignores the small C0 mode (documented).
    if (smallC0 && columns <= SMALL_C0) {
        IssueSmallRows(call, copy, *pipe);
    } else if (to.space == Space::UB && from.type == DType::Fp32 && call.Arch().Has(Feature::WideFloatNz)) {
        IssueWideFloats(call, copy, *pipe);
    } else {
        ExpectNoOverlap(call, copy);
        call.Issue(copy, *pipe);
    }
}

/// The card stores the runs in GM, and converts what it finds there. Here the rows are read where they are in UB.
void copy::RunsToNz(const char* api, const Operand& to, const Operand& from, const DataCopyExtParams& runs,
                    const Nd2NzParams& params)
{
    const Call call = CUBELAB_CALL(api);
    call.RequireIn(from, "a source", {Space::UB});
    call.RequireIn(to, "a destination", {Space::L1});
    const int64_t size = BytesOf(from.type, 1);
    const int64_t count = call.Field("blockCount", runs.blockCount, 12);
    const int64_t bytes = call.Field("blockLen", runs.blockLen, 21);
    ExpectWholeElements(call, from.type, bytes);
    const int64_t ubStride =
        RoundUp(bytes, BLOCK_BYTES) + call.Stride("srcStride", runs.srcStride, 32, count) * BLOCK_BYTES;
    const int64_t gmStride = bytes + call.Stride("dstStride", runs.dstStride, 32, count);
    const int64_t rowBytes = params.dValue * size;
    const int64_t pitch = params.srcDValue * size;
    const bool isOneRun = count <= 1 || (ubStride == bytes && gmStride == bytes);
    if (!isOneRun && params.nValue > 1 && pitch != gmStride) {
        call.NotModelled("rows that are not the runs, so that srcDValue differs from blockLen and dstStride together");
    }
    const bool isStored = isOneRun ? (params.nValue - 1) * pitch + rowBytes <= count * bytes
                                   : params.nValue <= count && rowBytes <= bytes;
    call.Expect(isStored || params.nValue == 0, rules::MATRIX_LIES_IN_THE_RUNS);
    Nd2NzParams inUb = params;
    inUb.srcDValue = isOneRun ? params.srcDValue : ubStride / size;
    CopyToNz(call, to, from, inUb, false);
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
    call.Expect(params.dValue % FRACTAL_ROWS == 0, rules::ND_IS_WHOLE_FRACTALS, "has dValue = {}", params.dValue);
    ExpectRange(call, rules::ND_RANGES, "nValue", rows, 0, 8192);
    ExpectRange(call, rules::ND_RANGES, "dValue", params.dValue, 0, 8192);
    ExpectRange(call, rules::ND_RANGES, "srcNStride", blocks > 1 ? params.srcNStride : 0, 0, 4096);
    ExpectRange(call, rules::ND_RANGES, "srcNdMatrixStride", matrices > 1 ? params.srcNdMatrixStride : 1, 1, 512);
    isa::Copy copy = {to, from, run};
    copy.axes = {
        {{blocks, call.Stride("srcNStride", params.srcNStride, 16, blocks) * run, run},
         {rows, run, call.Stride("dstDStride", params.dstDStride, 16, rows) * size},
         {matrices, call.Stride("srcNdMatrixStride", params.srcNdMatrixStride, 16, matrices) * FRACTAL_ROWS * run,
          call.Stride("dstNdMatrixStride", params.dstNdMatrixStride, 16, matrices) * size}}};
    IssueCopy(call, copy, *pipe);
}

}  // namespace cubelab::sdk
