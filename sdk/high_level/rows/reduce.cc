#include "sdk/high_level/rows/reduce.h"

#include "model/rules/high_level.h"
#include "sdk/high_level/rows/reduce_buffer.h"
#include "sdk/high_level/rows/row_call.h"

namespace cubelab::sdk::high_level {

namespace {

using namespace vector::types;
using Row = isa::VectorRow;
using isa::ReduceOp;

struct AxisFacts {
    const char* name;
    Row combine;
    vector::Types types;
};

constexpr EnumSet<DType> TRUTH = {DType::Uint8, DType::Fp32};

// clang-format off
/// Any and All take zeros and ones.
constexpr AxisFacts AXIS_FACTS[] = {
    {"ReduceSum",  Row::Add, {SINGLE, SINGLE | INT32 | INT64}},
    {"ReduceMean", Row::Add, {SINGLE}},
    {"ReduceMax",  Row::Max, {FLOAT, NUMBER}},
    {"ReduceMin",  Row::Min, {FLOAT, NUMBER}},
    {"ReduceAny",  Row::Max, {TRUTH}},
    {"ReduceAll",  Row::Min, {TRUTH}},
    {"ReduceProd", Row::Mul, {SINGLE}},
};
// clang-format on

/// The host's sizes are the same for both chips, and dav-3510 keeps many shapes in registers.
RowPlan PlanOf(int64_t rows, int64_t floatsPerRow, int64_t cardBytes)
{
    return {.rows = rows, .floatsPerRow = floatsPerRow, .cardBytes = cardBytes, .mayNeedLess = true};
}

/// Combines one half of an axis with the other, again and again, until at most `length` of it are left. The first round
/// writes to scratch, or with `isInPlace` to the source.
Matrix Halved(RowCall& call, Row combine, const Matrix& from, bool isLastAxis, int64_t length, bool isInPlace)
{
    const auto part = [&](const Matrix& matrix, int64_t first, int64_t count) {
        return isLastAxis ? matrix.Columns(first, count) : matrix.Rows(first, count);
    };
    Matrix rest = from;
    for (int64_t left = isLastAxis ? from.columns : from.rows; left > length; isInPlace = true) {
        const int64_t kept = FirstFold(left);
        const int64_t paired = left - kept;
        const Matrix head = part(rest, 0, kept);
        const Matrix next = isInPlace ? head : call.Scratch(head.rows, head.columns, head.start.type);
        call.Compute(combine, part(next, 0, paired), head, part(rest, kept, paired));
        if (paired < kept) {
            call.Store(part(next, paired, kept), part(head, paired, kept));
        }
        rest = next;
        left = kept;
    }
    return rest;
}

/// A matrix to reduce along its last axis.
struct RowReduction {
    Row combine;
    Matrix from;
    bool isInPlace;

    /// The vector unit reduces no single bytes.
    bool Widens() const { return Bits(from.start.type) == 8; }

    int64_t FloatsPerRow() const
    {
        const int64_t bytes = BytesOf(from.start.type, from.columns);
        if (Widens()) {
            return DivideUp(2 * bytes + 2, FLOAT_BYTES);
        }
        if (isInPlace || (bytes <= isa::REPEAT_BYTES && combine != Row::Mul)) {
            return 0;
        }
        const bool halves = combine == Row::Add || combine == Row::Mul;
        return halves ? BytesOf(from.start.type, FirstFold(from.columns)) / FLOAT_BYTES : FLOAT_LANES;
    }

    void Into(RowCall& call, const Matrix& to, const Piece& piece) const
    {
        Matrix rows = piece.Of(from);
        if (combine == Row::Mul) {
            return call.Move(to, Halved(call, combine, rows, true, 1, isInPlace));
        }
        if (combine == Row::Add) {
            const int64_t lanes = vector::LanesPerRepeat(rows.start.type);
            return call.SumRows(to, Halved(call, combine, rows, true, lanes, isInPlace));
        }
        Matrix results = to;
        if (Widens()) {
            results = call.Scratch(piece.rows, 1, DType::Fp16);
            rows = call.Scratch(piece.rows, rows.columns, DType::Fp16);
            call.Move(rows, piece.Of(from));
        }
        const int64_t lanes = vector::LanesPerRepeat(rows.start.type);
        const bool needsScratch = !isInPlace && !Widens() && rows.columns > lanes;
        call.FoldRows(combine == Row::Max ? ReduceOp::Max : ReduceOp::Min, results, rows,
                      needsScratch ? call.Scratch(piece.rows, lanes, rows.start.type) : rows.Columns(0, lanes));
        call.Store(to, results);
    }
};

}  // namespace

void ReduceAxis(AxisReduction reduction, bool isLastAxis, bool reusesSource, const Operand& to, const Operand& from,
                const WorkBuffer& work, const uint32_t* shape, bool isPadded)
{
    const AxisFacts& facts = AXIS_FACTS[static_cast<int>(reduction)];
    CUBELAB_ROW_CALL(facts.name);
    call.RequireType(facts.types, from.type);
    const int64_t rows = shape[0];
    const int64_t columns = shape[1];
    if (rows == 0 || columns == 0) {
        call.Expect(call.HasRegisters(), rules::REDUCTION_NOT_EMPTY);
        return;
    }
    // dav-3510 takes the rows as packed, whatever srcInnerPad says.
    call.Expect(isPadded || call.HasRegisters(), rules::REDUCTION_IS_PADDED);
    const int64_t elementBytes = BytesOf(from.type, 1);
    const bool mayBeRagged = call.HasRegisters() && reduction <= AxisReduction::ReduceMin;
    const Matrix source =
        call.Use({from, rows, columns, call.HasRegisters() ? columns : RoundUp(columns, C0(from.type))}, "a source",
                 mayBeRagged ? elementBytes : BLOCK_BYTES);
    const Matrix result =
        isLastAxis ? call.UseColumn(to, "a destination", rows) : call.UseRow(to, "a destination", columns);
    if (!reusesSource) {
        call.ExpectApartOrInPlace(result, source);
    }
    const bool isMean = reduction == AxisReduction::ReduceMean;
    const double factor = 1.0 / static_cast<double>(isLastAxis ? columns : rows);
    // A call that uses less than the host's bound is not held to it.
    const int64_t hostBytes = AxisWorkBytes(reduction, {rows, columns, from.type, isLastAxis}, reusesSource);
    if (isLastAxis) {
        const RowReduction along = {facts.combine, source, reusesSource};
        const int64_t floats = along.FloatsPerRow();
        const int64_t cardBytes = std::min(hostBytes, rows * floats * FLOAT_BYTES);
        return call.InPieces(work, PlanOf(rows, floats, cardBytes), [&](const Piece& piece) {
            const Matrix draft = isMean ? call.Draft(piece.Of(result)) : piece.Of(result);
            along.Into(call, draft, piece);
            if (isMean) {
                call.Compute(Row::Mul, piece.Of(result), draft, factor);
            }
        });
    }
    const int64_t bytes = reusesSource || rows == 1 ? 0 : FirstFold(rows) * columns * elementBytes;
    call.WithWork(work, PlanOf(rows, DivideUp(bytes, FLOAT_BYTES), bytes == 0 ? 0 : hostBytes), [&] {
        const Matrix reduced = Halved(call, facts.combine, source, false, 1, reusesSource);
        isMean ? call.Compute(Row::Mul, result, reduced, factor) : call.Move(result, reduced);
    });
}

void SumOrMean(bool isMean, DType sumType, const Operand& to, const Operand& from, const WorkBuffer& work,
               AscendC::SumParams shape)
{
    CUBELAB_ROW_CALL(isMean ? "Mean" : "Sum");
    call.RequireType({FLOAT}, from.type);
    call.RequireType({from.type == DType::Fp16 ? FLOAT : SINGLE}, sumType);
    const int64_t columns = shape.n;
    if (!call.Insist(columns > 0 && (columns <= shape.inner || shape.outter <= 1), rules::ROW_FITS_PITCH,
                     "has inner = {} and n = {}", shape.inner, columns)) {
        return;
    }
    const Matrix source = call.Use({from, shape.outter, columns, shape.inner}, "a source");
    const Matrix result = call.UseColumn(to, "a destination", shape.outter);
    const bool widens = sumType != from.type;
    const int64_t elementBytes = BytesOf(from.type, 1);
    RowPlan plan = PlanOf(source.rows, widens ? columns + 1 : 0, 0);
    // One repeat needs no work buffer.
    if (widens || columns > vector::LanesPerRepeat(from.type)) {
        plan.cardBytes =
            isMean ? MeanWorkBytes(columns, elementBytes, BytesOf(sumType, 1)) : SumWorkBytes(columns, elementBytes);
    }
    call.InPieces(work, plan, [&](const Piece& piece) {
        const Matrix sums = call.Draft(piece.Of(result), sumType);
        call.SumRows(sums, widens ? call.AsFloats(piece.Of(source)) : piece.Of(source));
        if (isMean) {
            call.Compute(Row::Mul, sums, sums, 1.0 / static_cast<double>(columns));
        }
        call.Store(piece.Of(result), sums);
    });
}

void SumOfXor(bool reusesSource, const Operand& to, const Operand& a, const Operand& b, const WorkBuffer& work,
              int64_t count)
{
    CUBELAB_ROW_CALL("ReduceXorSum");
    call.RequireType({{DType::Int16}}, a.type);
    const Matrix result = call.UseColumn(to, "a destination", 1);
    const Matrix left = call.UseRow(a, "a source", count);
    const Matrix right = call.UseRow(b, "a source", count);
    // The sum is made in floats, and saturates when it is cast back.
    call.WithWork(work, PlanOf(count, count, XorSumWorkBytes(count, reusesSource)), [&] {
        const Matrix terms = call.Scratch(1, count);
        const Matrix bits = reusesSource ? right : call.Scratch(1, count, a.type);
        call.Compute(Row::Xor, bits, left, right);
        call.Move(terms, bits);
        const Matrix sum = terms.Columns(0, 1);
        call.SumRows(sum, terms);
        call.Move(result, sum);
    });
}

}  // namespace cubelab::sdk::high_level
