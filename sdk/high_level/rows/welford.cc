// Welford's running mean and variance, for a row that arrives in parts. Each lane keeps its own, until the last call
// joins them.
#include "model/rules/high_level.h"
#include "sdk/high_level/rows/norm_steps.h"

namespace cubelab::sdk::high_level {

namespace {

using Row = isa::VectorRow;

/// The pieces here are of the one row's elements.
Matrix Part(const Matrix& row, const Piece& piece) { return row.Columns(piece.first, piece.rows); }

}  // namespace

void WelfordUpdate(const WelfordState& to, const WelfordState& from, const Operand& source, const WorkBuffer& work,
                   const AscendC::WelfordUpdateParam& params, bool reusesSource, bool copiesRest)
{
    CUBELAB_ROW_CALL("WelfordUpdate");
    call.RequireType(WITH_BFLOAT, source.type);
    call.RequireType({vector::types::SINGLE}, to.mean.type);
    call.Expect(params.rnLength == 1 && params.abComputeLength > 0 && params.abLength % C0(source.type) == 0,
                rules::WELFORD_PART, "has rnLength = {}, abLength = {} and abComputeLength = {}", params.rnLength,
                params.abLength, params.abComputeLength);
    const int64_t count = params.abComputeLength;
    const int64_t kept = copiesRest ? std::max<int64_t>(params.abLength, count) : count;
    const Matrix means = call.UseRow(to.mean, "a mean", kept);
    const Matrix squares = call.UseRow(to.squares, "a variance", kept);
    const Matrix oldMeans = call.UseRow(from.mean, "an old mean", kept);
    const Matrix oldSquares = call.UseRow(from.squares, "an old variance", kept);
    const Matrix x = call.UseRow(source, "a source", count);
    const bool worksInSource = WorksInSource(call, reusesSource, source);
    const int64_t cardRepeats = call.HasRegisters() ? 0 : worksInSource ? 1 : source.type == DType::Fp32 ? 2 : 3;
    const RowPlan plan = {count, 2, cardRepeats * isa::REPEAT_BYTES};
    call.WithWork(work, plan, [&] {
        call.Store(means.Columns(count, kept), oldMeans.Columns(count, kept));
        call.Store(squares.Columns(count, kept), oldSquares.Columns(count, kept));
        call.ForEachPiece(plan, [&](const Piece& piece) {
            const Matrix before = call.Scratch(1, piece.rows);
            const Matrix term = call.Scratch(1, piece.rows);
            call.Compute(Row::Sub, before, Part(x, piece), Part(oldMeans, piece));
            call.Compute(Row::Mul, term, before, params.nRec);
            call.Compute(Row::Add, term, term, Part(oldMeans, piece));
            call.Move(Part(means, piece), term);
            call.Compute(Row::Sub, term, Part(x, piece), term);
            call.Compute(Row::Mul, term, before, term);
            call.Compute(Row::Add, Part(squares, piece), term, Part(oldSquares, piece));
            if (worksInSource) {
                call.Move(Part(x, piece), before);
            }
        });
    });
}

void WelfordFinalize(const Operand& mean, const Operand& variance, const WelfordState& from, const Operand* counts,
                     const WorkBuffer& work, const AscendC::WelfordFinalizePara& params, bool corrects)
{
    CUBELAB_ROW_CALL("WelfordFinalize");
    const bool isWide = call.HasRegisters();
    const bool isEven = counts == nullptr && (params.tailCount == 0 || params.tailCountLength == 0);
    call.Expect(counts != nullptr || params.headCountLength + params.tailCountLength == params.abLength,
                rules::WELFORD_LENGTHS, "has lengths of {} + {} and {}", params.headCountLength, params.tailCountLength,
                params.abLength);
    call.Expect(params.abLength % C0(DType::Fp32) == 0, rules::WELFORD_LENGTHS, "has abLength = {}", params.abLength);
    call.Expect(isWide || params.tailCount != 0 || params.tailCountLength == 0, rules::WELFORD_TAIL);
    // Without a tail, dav-3510 reads the head alone (observed).
    const int64_t lanes = isWide && isEven ? params.headCountLength : params.abLength;
    // dav-2201 clears the rest of each result's block.
    const auto useResult = [&](const Operand& to, const char* role) {
        return isWide ? call.UseColumn(to, role, 1) : call.UseRow(to, role, C0(DType::Fp32));
    };
    const Matrix toMean = useResult(mean, "a mean");
    const Matrix toVariance = useResult(variance, "a variance");
    const Matrix means = call.UseRow(from.mean, "the lanes' means", lanes);
    const Matrix squares = call.UseRow(from.squares, "the lanes' variances", lanes);
    const Matrix weights = counts == nullptr ? Matrix() : call.UseRow(*counts, "counts", lanes);
    const auto weigh = [&](const Matrix& to, const Matrix& terms, const Piece& piece) {
        if (counts != nullptr) {
            return call.Compute(Row::Mul, to, terms, call.AsFloats(Part(weights, piece)));
        }
        const int64_t head =
            isEven ? piece.rows : std::clamp<int64_t>(params.headCountLength - piece.first, 0, piece.rows);
        const double headCount = isEven ? params.rnLength : params.headCount;
        call.Compute(Row::Mul, to.Columns(0, head), terms, headCount);
        call.Compute(Row::Mul, to.Columns(head, piece.rows), terms.Columns(head, piece.rows),
                     static_cast<double>(params.tailCount));
    };
    const RowPlan plan = {lanes, 2, (isWide ? lanes : 4 * FLOAT_LANES) * FLOAT_BYTES, 0, 3};
    call.WithWork(work, plan, [&] {
        const Matrix partial = call.Scratch(1, 1);
        // `make` gives a piece's terms.
        const auto total = [&](const Matrix& to, float factor, const auto& make) {
            const Matrix sum = call.Scratch(1, 1);
            call.Move(sum, 0.0);
            call.ForEachPiece(plan, [&](const Piece& piece) {
                const Matrix terms = call.Scratch(1, piece.rows);
                call.Compute(Row::Mul, terms, make(terms, piece), factor);
                call.SumRows(partial, terms);
                call.Compute(Row::Add, sum, sum, partial);
            });
            return std::pair(to, sum);
        };
        const auto ofMean =
            total(toMean, isEven ? params.abRec : params.rRec, [&](const Matrix& terms, const Piece& piece) {
                if (!isEven) {
                    weigh(terms, Part(means, piece), piece);
                }
                return isEven ? Part(means, piece) : terms;
            });
        const float factor = corrects ? params.rRecWithCorrection : params.rRec;
        const auto ofVariance = total(toVariance, factor, [&](const Matrix& terms, const Piece& piece) {
            call.Compute(Row::Sub, terms, Part(means, piece), ofMean.second.FirstColumnForAll());
            call.Compute(Row::Mul, terms, terms, terms);
            weigh(terms, terms, piece);
            call.Compute(Row::Add, terms, Part(squares, piece), terms);
            return terms;
        });
        for (const auto& [to, sum] : {ofMean, ofVariance}) {
            call.Move(to.Columns(0, 1), sum);
            call.Move(to.Columns(1, to.columns), 0.0);
        }
    });
}

}  // namespace cubelab::sdk::high_level
