#include "sdk/high_level/rows/cumsum.h"

#include "model/rules/high_level.h"
#include "sdk/high_level/rows/cumsum_work.h"
#include "sdk/high_level/sequence.h"

namespace cubelab::sdk::high_level {

namespace {

/// Adds to each row all those above it.
void SumDown(const Sequence& call, const Matrix& sums, bool isTree)
{
    const auto addRowAbove = [&](int64_t first, int64_t count) {
        const Matrix rows = sums.Rows(first, count);
        call.Compute(isa::VectorRow::Add, rows, rows, sums.Rows(first - 1, count).FirstRowForAll());
    };
    if (!isTree) {
        for (int64_t row = 1; row < sums.rows; ++row) {
            addRowAbove(row, 1);
        }
        return;
    }
    // Sklansky's scheme: in ever larger groups, the second half gets the last row of the first.
    for (int64_t span = 1; span < sums.rows; span *= 2) {
        for (int64_t first = span; first < sums.rows; first += 2 * span) {
            addRowAbove(first, span);
        }
    }
}

Matrix TransposeOf(const Matrix& matrix)
{
    return {matrix.start, matrix.columns, matrix.rows, matrix.step, matrix.pitch};
}

}  // namespace

void SumCumulatively(const Operand& to, const Operand& lastRow, const Operand& from, const WorkBuffer& given,
                     AscendC::CumSumInfo shape, AscendC::CumSumConfig config)
{
    CUBELAB_SEQUENCE("CumSum");
    call.RequireType({vector::types::FLOAT}, from.type);
    const int64_t rows = shape.outter;
    const int64_t columns = shape.inner;
    if (!call.Insist(rows > 0 && columns > 0 && columns % C0(from.type) == 0, rules::CUMSUM_SHAPE,
                     "has outter = {} and inner = {}", rows, columns)) {
        return;
    }
    call.Counted(static_cast<int64_t>(uint64_t{shape.outter} * shape.inner));
    const Matrix result = {call.PlacedInUb(to, "a destination"), rows, columns};
    const Matrix source = {call.PlacedInUb(from, "a source"), rows, columns};
    const bool isTree = config.algorithm == AscendC::CumSumAlgorithm::CUMSUM_ALGORITHM_SKLANSKY && call.HasRegisters();
    const int64_t leastBytes =
        CumSumWorkBytes(config.isLastAxis ? 1 : rows, columns, BytesOf(from.type, 1), config.isLastAxis);
    if (leastBytes == 0) {
        call.Move(result, source);
        SumDown(call, result, isTree);
    } else if (const std::optional<WorkBuffer> work = call.Take(given, DType::Fp32, leastBytes)) {
        const int64_t piece = std::min(rows, config.isLastAxis ? work->bytes / leastBytes * CUMSUM_ROWS : rows);
        for (const Matrix& operand : {result, source}) {
            call.RequireApart(*work, BytesOf(DType::Fp32, piece * columns), operand.start, operand.Bytes());
        }
        for (int64_t first = 0; first < rows; first += piece) {
            const auto turned = [&](const Matrix& whole) {
                return config.isLastAxis ? TransposeOf(whole.Rows(first, piece)) : whole;
            };
            const Matrix sums = {work->start, turned(source).rows, turned(source).columns};
            call.Move(sums, turned(source));
            SumDown(call, sums, isTree);
            call.Move(turned(result), sums);
        }
    } else {
        return;
    }
    if (config.outputLastRow) {
        call.Move({call.PlacedInUb(lastRow, "its last row"), 1, columns}, result.Rows(rows - 1, 1));
    }
}

}  // namespace cubelab::sdk::high_level
