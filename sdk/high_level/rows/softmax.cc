#include "sdk/high_level/rows/softmax.h"

#include <numbers>

#include "model/rules/high_level.h"
#include "sdk/ascendc/queue.h"
#include "sdk/high_level/rows/softmax_buffer.h"
#include "sdk/high_level/rows/softmax_layout.h"
#include "sdk/lower/event.h"

namespace cubelab::sdk::high_level {

namespace {

using Row = isa::VectorRow;
using Form = SoftMaxForm;
using isa::ReduceOp;

/// The places in a list of tensors.
enum Tensor : uint8_t { RESULT, SOURCE, SUM, MAXIMUM, SCALE, OLD_SUM, OLD_MAXIMUM, OWN_MAXIMUM, MEAN = 7, OLD_MEAN };

/// A call that goes forward, with its tensors in place.
class Forward {
public:
    Forward(RowCall& call, const Form& form, const SoftMaxLayout& layout, std::span<const Operand> tensors)
        : call_(call),
          form_(form),
          layout_(layout),
          result_(call, layout, tensors[RESULT], "a destination"),
          source_(call, layout, tensors[SOURCE], "a source"),
          isInPlace_(tensors[RESULT].address == tensors[SOURCE].address)
    {
        const bool arePacked = form.kind == Form::FlashV2 && !form.isNz &&
                               form.config.mode == AscendC::SoftmaxMode::SOFTMAX_OUTPUT_WITHOUT_BRC;
        constexpr std::array ROLES = {"a sum", "a maximum", "a scale", "an old sum", "an old maximum", "a maximum"};
        // Without an update a flash form leaves the rest alone.
        for (size_t index = SUM; index < tensors.size() && (form.isUpdate || index <= MAXIMUM); ++index) {
            numbers_[index] = RowNumbers(call, tensors[index], ROLES[index - SUM], layout.rows, arePacked);
        }
    }

    int64_t CopiesOfARow() const { return source_.IsStaged() || call_.HasRegisters() ? 1 : 0; }

    void WithGivenSums(const Piece& piece) const
    {
        const Matrix x = source_.Read(piece);
        const Matrix y = DraftOf(piece, x);
        ExpOfDifference(y, x, numbers_[MAXIMUM].Read(piece).FirstColumnForAll());
        call_.Compute(Row::Div, y, y, numbers_[SUM].Read(piece).FirstColumnForAll());
        result_.Write(piece, y);
    }

    void Whole(const Piece& piece) const
    {
        const Matrix x = source_.Read(piece);
        const Matrix y = DraftOf(piece, x);
        const Matrix folded = call_.Scratch(piece.rows, layout_.FoldedColumns());
        const Matrix maximum = call_.Scratch(piece.rows, 1);
        const Matrix sum = call_.Scratch(piece.rows, 1);
        call_.FoldRows(ReduceOp::Max, maximum, x.Columns(0, layout_.columns), folded);
        if (form_.isUpdate) {
            numbers_[OWN_MAXIMUM].Write(piece, maximum);
            call_.Compute(Row::Max, maximum, numbers_[OLD_MAXIMUM].Read(piece), maximum);
        }
        ExpOfDifference(y, x, maximum.FirstColumnForAll());
        call_.FoldRows(ReduceOp::Sum, sum, y.Columns(0, layout_.columns), folded);
        if (form_.isUpdate) {
            const Matrix scale = call_.Scratch(piece.rows, 1);
            ExpOfDifference(scale, numbers_[OLD_MAXIMUM].Read(piece), maximum);
            Update(piece, sum, scale);
        }
        numbers_[MAXIMUM].Write(piece, maximum);
        numbers_[SUM].Write(piece, sum);
        if (form_.kind != Form::FlashV2) {
            call_.Compute(Row::Div, y, y, sum.FirstColumnForAll());
        }
        if (form_.kind == Form::Log) {
            call_.Compute(Row::Ln, y, y);
            call_.Compute(Row::Mul, y, y, std::numbers::log10e);
        }
        result_.Write(piece, y);
    }

    /// SoftmaxFlashV3. The source has had `alpha` times a mean taken from each eighth of a row, to keep it within half.
    void AroundMeans(const Piece& piece, const RowNumbers& means, const RowNumbers& oldMeans,
                     const AscendC::SoftMaxParams& params) const
    {
        const double ratio = params.alpha / (1.0F - params.alpha);
        const auto column = [&] { return call_.Scratch(piece.rows, 1); };
        const Matrix x = source_.Read(piece);
        const Matrix folded = call_.Scratch(piece.rows, FLOAT_LANES);
        const Matrix ownMean = column();
        const Matrix maximum = column();
        const Matrix sum = column();
        ShiftToOneMean(x, ownMean, folded, ratio);
        call_.FoldRows(ReduceOp::Max, maximum, x, folded);
        Matrix mean = ownMean;
        Matrix subtrahend = maximum;
        const Matrix scale = column();
        if (form_.isUpdate) {
            mean = column();
            call_.Compute(Row::Mul, mean, oldMeans.Read(piece), params.loopCnt - 1.0);
            call_.Compute(Row::Add, mean, mean, ownMean);
            call_.Compute(Row::Mul, mean, mean, 1.0 / params.loopCnt);
            const auto shiftOf = [&](const Matrix& partMean) {
                const Matrix shift = column();
                call_.Compute(Row::Sub, shift, partMean, mean);
                call_.Compute(Row::Mul, shift, shift, ratio);
                return shift;
            };
            const Matrix shift = shiftOf(ownMean);
            const Matrix oldShift = shiftOf(oldMeans.Read(piece));
            const Matrix oldMaximum = numbers_[OLD_MAXIMUM].Read(piece);
            call_.Compute(Row::Add, maximum, maximum, shift);
            call_.Compute(Row::Add, scale, oldMaximum, oldShift);
            call_.Compute(Row::Max, maximum, maximum, scale);
            call_.Compute(Row::Sub, scale, oldMaximum, maximum);
            call_.Compute(Row::Add, scale, oldShift, scale);
            call_.Compute(Row::Exp, scale, scale);
            subtrahend = shift;
            call_.Compute(Row::Sub, subtrahend, maximum, shift);
        }
        ExpOfDifference(x, x, subtrahend.FirstColumnForAll());
        call_.FoldRows(ReduceOp::Sum, sum, x, folded);
        if (form_.isUpdate) {
            Update(piece, sum, scale);
        }
        means.Write(piece, mean);
        numbers_[MAXIMUM].Write(piece, maximum);
        numbers_[SUM].Write(piece, sum);
        result_.Write(piece, x);
    }

private:
    void ExpOfDifference(const Matrix& to, const Matrix& a, const Matrix& b) const
    {
        // Only these forms use the fused instruction of dav-3510 (observed).
        if (call_.HasRegisters() && (form_.isUpdate || form_.kind == Form::FlashV3)) {
            return call_.Compute(Row::ExpSub, to, a, b);
        }
        call_.Compute(Row::Sub, to, a, b);
        call_.Compute(Row::Exp, to, to);
    }

    /// Padding is computed like the rest, as documented. In place, dav-3510 leaves it alone (observed).
    Matrix DraftOf(const Piece& piece, const Matrix& x) const
    {
        const Matrix draft = source_.IsStaged() ? x : call_.Draft(result_.Strip(piece, 0));
        return call_.HasRegisters() && isInPlace_ ? draft.Columns(0, layout_.columns) : draft;
    }

    /// Adds the old sum, times `scale`, to this part's. SoftmaxFlash gives the old sum's share for the scale.
    void Update(const Piece& piece, const Matrix& sum, const Matrix& scale) const
    {
        const Matrix kept = call_.Scratch(piece.rows, 1);
        call_.Compute(Row::Mul, kept, scale, numbers_[OLD_SUM].Read(piece));
        call_.Compute(Row::Add, sum, kept, sum);
        if (form_.kind == Form::Flash) {
            call_.Compute(Row::Div, scale, kept, sum);
        }
        numbers_[SCALE].Write(piece, scale);
    }

    /// The eight sums are not those of the row's eighths, unless it has 512 elements: the documented algorithm sums the
    /// blocks of the first 512, and adds the other repeats to those lane by lane.
    void ShiftToOneMean(const Matrix& x, const Matrix& mean, const Matrix& folded, double ratio) const
    {
        constexpr int64_t PARTS = 8;
        const int64_t partColumns = x.columns / PARTS;
        for (int64_t repeat = 0; repeat < x.columns / FLOAT_LANES; ++repeat) {
            const Matrix lanes = x.Columns(repeat * FLOAT_LANES, FLOAT_LANES);
            repeat < PARTS ? call_.SumBlocks(folded.Columns(repeat * PARTS, PARTS), lanes)
                           : call_.Compute(Row::Add, folded, lanes, folded);
        }
        const Matrix parts = call_.Scratch(x.rows, PARTS);
        call_.SumBlocks(parts, folded);
        call_.Compute(Row::Mul, parts, parts, 1.0 / static_cast<double>(partColumns));
        call_.SumRows(mean, parts);
        call_.Compute(Row::Mul, mean, mean, 1.0 / PARTS);
        call_.Compute(Row::Sub, parts, mean.FirstColumnForAll(), parts);
        call_.Compute(Row::Mul, parts, parts, ratio);
        for (int64_t index = 0; index < PARTS; ++index) {
            const Matrix part = x.Columns(index * partColumns, partColumns);
            call_.Compute(Row::Sub, part, part, parts.Columns(index, 1).FirstColumnForAll());
        }
    }

    RowCall& call_;
    const Form& form_;
    const SoftMaxLayout& layout_;
    SoftMaxTensor result_;
    SoftMaxTensor source_;
    std::array<RowNumbers, OWN_MAXIMUM + 1> numbers_;
    bool isInPlace_;
};

/// What dav-3510 keeps in the work buffer (observed). A form that divides keeps the powers of all rows, and a block for
/// each. SoftmaxFlashV2 keeps nothing in ND. In NZ it keeps a few numbers for each row, and the powers of halves.
int64_t WideFloats(const Form& form, const SoftMaxLayout& layout, DType type)
{
    if (form.kind != Form::FlashV2) {
        return form.isUpdate ? 0 : layout.rows * (layout.paddedColumns + 8);
    }
    const int64_t perRow = (form.isUpdate ? STRIP_COLUMNS : 1) + (type == DType::Fp16 ? layout.columns : 0);
    return form.isNz ? RoundUp(layout.rows, FLOAT_LANES) + layout.rows * perRow : 0;
}

}  // namespace

void SoftMax(const Form& form, std::initializer_list<Operand> tensors, const WorkBuffer& work,
             const SoftMaxTiling& tiling, const AscendC::SoftMaxShapeInfo& shape)
{
    CUBELAB_ROW_CALL(
        (std::array{"SoftMax", "LogSoftMax", "SimpleSoftMax", "SoftmaxFlash", "SoftmaxFlashV2"}[form.kind]));
    const bool packs = form.config.mode == AscendC::SoftmaxMode::SOFTMAX_OUTPUT_WITHOUT_BRC;
    if (!call.Insist(packs || tensors.size() <= OWN_MAXIMUM, rules::SOFTMAX_OWN_MAXIMUM,
                     "does nothing in the normal mode")) {
        return;
    }
    call.Expect(!packs || (!form.isNz && (form.kind == Form::FlashV2 || call.HasRegisters())), rules::SOFTMAX_MODE);
    const std::optional<SoftMaxLayout> layout = SoftMaxLayout::Of(call, form, tiling, shape);
    if (!layout) {
        return;
    }
    const Forward forward(call, form, *layout, tensors);
    if (form.kind == Form::Simple) {
        return call.InPieces(work, layout->Plan(call, forward.CopiesOfARow(), 0, 0),
                             [&](const Piece& piece) { forward.WithGivenSums(piece); });
    }
    const int64_t wideFloats = WideFloats(form, *layout, tensors.begin()[SOURCE].type);
    RowPlan plan = layout->Plan(call, forward.CopiesOfARow(), form.isUpdate ? 4 : 2, wideFloats * FLOAT_BYTES);
    plan.mayNeedLess = layout->columns <= FLOAT_LANES || form.isNz || tensors.size() <= SUM;
    // In NZ, SoftmaxFlashV2 turns to its TPipe when its buffer is too small for a row (observed).
    const bool takesOwn = form.kind == Form::FlashV2 && form.isNz &&
                          work.bytes < (3 * STRIP_COLUMNS + layout->paddedColumns) * FLOAT_BYTES;
    call.InPieces(takesOwn ? WorkBuffer() : work, plan, [&](const Piece& piece) { forward.Whole(piece); });
}

void SoftMaxAroundMeans(bool isUpdate, std::initializer_list<Operand> list, const WorkBuffer& work,
                        const SoftMaxTiling& tiling, const AscendC::SoftMaxShapeInfo& shape,
                        const AscendC::SoftMaxParams& params)
{
    CUBELAB_ROW_CALL("SoftmaxFlashV3");
    const std::span tensors(list);
    call.RequireType({vector::types::HALF}, tensors[SOURCE].type);
    call.RequireType({vector::types::SINGLE}, tensors[SUM].type);
    const Form form = {.kind = Form::FlashV3, .isBasicBlock = false, .isNz = false, .isUpdate = isUpdate};
    const std::optional<SoftMaxLayout> layout = SoftMaxLayout::Of(call, form, tiling, shape);
    if (!layout) {
        return;
    }
    const int64_t columns = layout->paddedColumns;
    if (!call.Insist(columns >= 512 && columns % FLOAT_LANES == 0 && layout->columns == columns, rules::FLASH_V3_ROW,
                     "has srcK = {} and oriSrcK = {}", columns, layout->columns) ||
        !call.Insist(params.splitMeanCnt == 8 && (!isUpdate || params.loopCnt > 0), rules::FLASH_V3_PARTS,
                     "has splitMeanCnt = {} and loopCnt = {}", params.splitMeanCnt, params.loopCnt)) {
        return;
    }
    call.Expect(shape.srcM % 8 == 0 && shape.srcM == shape.oriSrcM, rules::FLASH_V3_ROWS,
                "has srcM = {} and oriSrcM = {}", shape.srcM, shape.oriSrcM);
    const Forward forward(call, form, *layout, tensors.first(MEAN));
    const RowNumbers means(call, tensors[MEAN], "a mean", layout->rows);
    const RowNumbers oldMeans = isUpdate ? RowNumbers(call, tensors[OLD_MEAN], "an old mean", layout->rows) : means;
    call.InPieces(work, layout->Plan(call, 1, 16, WideFlashV3Floats(layout->rows, columns, isUpdate) * FLOAT_BYTES),
                  [&](const Piece& piece) { forward.AroundMeans(piece, means, oldMeans, params); });
}

void SoftMaxGradient(const char* api, const Form& form, const Operand& to, const Operand& gradient, const Operand& from,
                     const WorkBuffer& work, const SoftMaxTiling& tiling, const AscendC::SoftMaxShapeInfo& shape)
{
    CUBELAB_ROW_CALL(api);
    const std::optional<SoftMaxLayout> layout = SoftMaxLayout::Of(call, form, tiling, shape);
    if (!layout) {
        return;
    }
    const bool isFront = form.kind == Form::GradFront;
    const SoftMaxTensor dy(call, *layout, gradient, "a gradient");
    const SoftMaxTensor y(call, *layout, from, "a source");
    const RowNumbers sums = isFront ? RowNumbers(call, to, "a destination", layout->rows) : RowNumbers();
    const auto dx = isFront ? std::nullopt : std::optional(SoftMaxTensor(call, *layout, to, "a destination"));
    RowPlan plan = layout->Plan(call, 1, 1, WideGradientFloats(layout->rows, isFront) * FLOAT_BYTES);
    plan.mayNeedLess = true;
    call.InPieces(work, plan, [&](const Piece& piece) {
        const int64_t width = y.StripColumns();
        const Matrix terms = call.Scratch(piece.rows, layout->paddedColumns);
        const Matrix sum = call.Scratch(piece.rows, 1);
        for (int64_t column = 0; column < terms.columns; column += width) {
            call.Compute(Row::Mul, terms.Columns(column, width), dy.Strip(piece, column), y.Strip(piece, column));
        }
        call.FoldRows(ReduceOp::Sum, sum, terms.Columns(0, layout->columns),
                      call.Scratch(piece.rows, layout->FoldedColumns()));
        if (!dx) {
            return sums.Write(piece, sum);
        }
        for (int64_t column = 0; column < terms.columns; column += width) {
            const Matrix strip = terms.Columns(column, width);
            call.Compute(Row::Sub, strip, dy.Strip(piece, column), sum.FirstColumnForAll());
            call.Compute(Row::Mul, strip, strip, y.Strip(piece, column));
        }
        dx->Write(piece, terms);
    });
}

bool ReplaceRows(const Operand& rows, const Operand& maxima, uint32_t maximumBits, uint64_t pattern,
                 const AscendC::SoftMaxShapeInfo& shape, bool isNz, bool arePacked)
{
    CUBELAB_ROW_CALL("AdjustSoftMaxRes") false;
    const SoftMaxLayout layout = {shape.srcM, shape.srcK, shape.srcM, shape.srcK, 0, isNz};
    const SoftMaxTensor result(call, layout, rows, "a destination");
    const RowNumbers numbers(call, maxima, "a maximum", layout.rows, arePacked && !isNz);
    call.Counted(layout.rows);
    // The scalar unit reads the maxima, once the vector unit has made them.
    const Event event = {Pipe::V, Pipe::S};
    AscendC::TPipe* pipe = call.Regs().pipe;
    const int32_t id = pipe == nullptr ? 0 : pipe->FetchEventID(AscendC::HardEvent::V_S);
    IssueSet(call, event, id);
    IssueWait(call, event, id);
    const int64_t bytes = BytesOf(maxima.type, 1);
    bool hasReplaced = false;
    for (int64_t row = 0; row < layout.rows; ++row) {
        if (std::memcmp(call.Touch(numbers.Read({row, 1}).start, bytes, false), &maximumBits, bytes) == 0) {
            const Matrix first = result.Strip({row, 1}, 0);
            const Matrix strips = {first.start, isNz ? layout.columns / STRIP_COLUMNS : 1, first.columns,
                                   isNz ? layout.rows * STRIP_COLUMNS : 0};
            call.Run(isa::VectorMap{
                .lanes = strips.Lanes(), .to = strips.Laid(), .scalar = pattern, .scalarType = rows.type});
            hasReplaced = true;
        }
    }
    if (hasReplaced) {
        call.Barrier();
    }
    return hasReplaced;
}

}  // namespace cubelab::sdk::high_level
