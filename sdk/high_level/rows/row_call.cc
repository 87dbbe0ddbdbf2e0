#include "sdk/high_level/rows/row_call.h"

#include "model/execute/vector/compute.h"
#include "model/isa/vector_footprint.h"
#include "model/rules/high_level.h"
#include "sdk/ascendc/queue.h"

namespace cubelab::sdk::high_level {

namespace {

using isa::LaneOperand;
using isa::Lanes;

/// No vector step reaches GM, so that space stands for the registers.
constexpr Space IN_REGISTERS = Space::GM;
/// A piece stands for several rounds of the card's loop, so it has more registers than the card.
constexpr int64_t REGISTER_BYTES_OF_A_PIECE = 16 * KIB;

isa::StepOperand InStep(const LaneOperand& operand, int64_t repeat, int64_t lane)
{
    using Home = isa::StepOperand::Home;
    return {operand, static_cast<int32_t>(operand.BitOf(repeat, lane) / 8),
            operand.start.space == IN_REGISTERS ? Home::Registers : Home::Ub};
}

}  // namespace

Matrix RowCall::Use(const Matrix& operand, const char* role, int64_t alignment)
{
    Matrix placed = operand;
    placed.start = PlacedInUb(operand.start, role, alignment);
    const int64_t capacity = Arch().Capacity(Space::UB);
    if (std::max({operand.rows, operand.columns, operand.pitch}) > capacity || operand.Bytes() > capacity) {
        Fail(FindingKind::Bounds,
             fmt::format("has {} of {} x {} elements, which is more than UB holds", role, operand.rows, operand.pitch),
             "see that its shape and its tiling are set");
    }
    if (const int64_t bytes = BytesOf(operand.start.type, operand.pitch); operand.rows > 1 && bytes % alignment != 0) {
        Fail(FindingKind::Alignment, fmt::format("has {} whose rows are {} bytes apart", role, bytes),
             "pad each row to a multiple of 32 bytes");
    }
    operands_.push_back(placed);
    return placed;
}

Matrix RowCall::UseColumn(const Operand& start, const char* role, int64_t rows)
{
    return Use({start, rows, 1}, role, BytesOf(start.type, 1));
}

Matrix RowCall::UseRow(const Operand& start, const char* role, int64_t columns)
{
    return Use({start, 1, columns}, role);
}

bool RowCall::HasTiling(bool isFilled, const char* function) const
{
    return Insist(isFilled, rules::TILING_IS_FILLED, "has an empty tiling, not one from {}", function);
}

bool RowCall::TakeWork(const WorkBuffer& given, const RowPlan& plan)
{
    const int64_t leastBytes = std::max(plan.cardBytes, (plan.floatsPerRow + plan.sharedFloats) * FLOAT_BYTES);
    const std::optional<WorkBuffer> work = leastBytes == 0 ? WorkBuffer() : Take(given, DType::Fp32, leastBytes);
    work_ = work.value_or(WorkBuffer());
    scratch_ = work_.start;
    scratchBytes_ = work_.bytes;
    return work.has_value();
}

void RowCall::StartFunction(const WorkBuffer& given, const RowPlan& plan)
{
    const int64_t cardBytes = plan.cardBytes;
    program_ = std::make_shared<isa::RegisterProgram>();
    // The first register takes the results of reductions.
    scratch_ = {.address = isa::REGISTER_BYTES, .space = IN_REGISTERS};
    scratchBytes_ = REGISTER_BYTES_OF_A_PIECE;
    if (cardBytes == 0 || (!given.isGiven && Regs().pipe == nullptr)) {
        return;
    }
    // The buffer counts as written, though the steps here have registers enough.
    work_ = given.isGiven && given.bytes == 0 ? given : Take(given, DType::Fp32, 0).value_or(given);
    const Rule& rule = plan.mayNeedLess ? rules::WORK_SIZE_IN_REGISTERS
                       : given.isGiven  ? rules::WORK_SIZE
                                        : rules::WORK_FROM_PIPE;
    Expect(work_.bytes >= cardBytes, rule, "needs a work buffer of at least {} bytes, and {} {}", cardBytes,
           given.isGiven ? "is given" : "its TPipe has left", work_.bytes);
    work_.bytes = std::min(work_.bytes, cardBytes);
    if (plan.mayNeedLess) {
        SpareWork();
    }
    if (work_.bytes > 0) {
        program_->writes.push_back({{work_.start, work_.bytes}, Site()});
    }
}

void RowCall::WithWork(const WorkBuffer& given, const RowPlan& plan, const std::function<void()>& body)
{
    if (Counted(plan.rows) == 0) {
        return;
    }
    if (HasRegisters()) {
        StartFunction(given, plan);
    } else if (!TakeWork(given, plan)) {
        return;
    }
    body();
    for (const Matrix& operand : operands_) {
        RequireApart(work_, program_ ? work_.bytes : mostTakenBytes_, operand.start, operand.Bytes());
    }
    if (program_) {
        IssueFunction();
    }
}

void RowCall::IssueFunction()
{
    program_->registerBytes = RoundUp(scratch_.address + mostTakenBytes_, isa::REGISTER_BYTES);
    auto& registers = Regs().highLevelRegisters;
    registers = registers ? registers : std::make_shared<std::vector<std::byte>>();
    Issue(isa::VectorFunction{std::exchange(program_, nullptr), registers}, Pipe::V);
}

void RowCall::ForEachPiece(const RowPlan& plan, const PieceWork& body)
{
    const int64_t sharedBytes = takenBytes_;
    int64_t rows = plan.floatsPerRow == 0 ? plan.rows : (scratchBytes_ - sharedBytes) / FLOAT_BYTES / plan.floatsPerRow;
    if (!program_ && plan.rowsPerPiece > 0) {
        rows = std::min(rows, plan.rowsPerPiece);
    }
    rows = std::max<int64_t>(rows, 1);
    for (int64_t first = 0; first < plan.rows; first += rows) {
        // A function for each piece keeps the list of steps in the host's cache. The registers last from one to the
        // next.
        if (program_ && first > 0) {
            const size_t steps = program_->steps.size();
            IssueFunction();
            program_ = std::make_shared<isa::RegisterProgram>();
            program_->steps.reserve(steps);
        }
        body({first, std::min(rows, plan.rows - first)});
        takenBytes_ = sharedBytes;
    }
}

void RowCall::InPieces(const WorkBuffer& given, const RowPlan& plan, const PieceWork& body)
{
    WithWork(given, plan, [&] { ForEachPiece(plan, body); });
}

Matrix RowCall::Scratch(int64_t rows, int64_t columns, DType type)
{
    takenBytes_ = RoundUp(takenBytes_, BytesOf(type, 1));
    Matrix matrix = {scratch_ + takenBytes_, rows, columns};
    matrix.start.type = type;
    takenBytes_ += matrix.Bytes();
    mostTakenBytes_ = std::max(mostTakenBytes_, takenBytes_);
    return matrix;
}

Matrix RowCall::Draft(const Matrix& result, DType type)
{
    return result.start.type == type && !program_ ? result : Scratch(result.rows, result.columns, type);
}

Matrix RowCall::AsFloats(const Matrix& from)
{
    if (from.start.type == DType::Fp32) {
        return from;
    }
    const Matrix floats = Scratch(from.rows, from.columns);
    Move(floats, from);
    return floats;
}

void RowCall::SumRows(const Matrix& to, const Matrix& from)
{
    const DType type = from.start.type;
    const int64_t lanes = vector::LanesPerRepeat(type);
    const int64_t repeats = DivideUp(from.columns, lanes);
    if (repeats <= 1) {
        return ReduceRows(isa::ReduceOp::Sum, to, from, {});
    }
    const int64_t takenBefore = takenBytes_;
    if (program_) {
        const Matrix partials = Scratch(from.rows, repeats, type);
        for (int64_t repeat = 0; repeat < repeats; ++repeat) {
            SumRows(partials.Columns(repeat, 1), from.Columns(repeat * lanes, lanes));
        }
        SumRows(to, partials);
    } else {
        // The instruction adds up its repeats by itself. The card leaves their sums in the work buffer.
        std::optional<LaneOperand> partials;
        if (takenBytes_ + BytesOf(type, repeats) <= scratchBytes_) {
            partials = Scratch(repeats, 1, type).Laid();
        }
        for (int64_t row = 0; row < from.rows; ++row) {
            ReducingStep({.lanes = Lanes::Counted(lanes, from.columns),
                          .from = LaneOperand::Elements(from.At(row, 0), 1, lanes),
                          .values = to.Rows(row, 1).Laid(),
                          .partials = partials,
                          .groupLanes = static_cast<int32_t>(lanes),
                          .total = isa::VectorReduce::Total::Tree,
                          .saturatesFloats = Regs().saturateFloats});
        }
    }
    takenBytes_ = takenBefore;
}

void RowCall::SumBlocks(const Matrix& to, const Matrix& from) const
{
    const DType type = from.start.type;
    ReducingStep({.lanes = Lanes::Repeated(vector::LanesPerRepeat(type), from.rows, isa::FirstLanes(from.columns)),
                  .from = from.Laid(),
                  .values = to.Laid(),
                  .groupLanes = static_cast<int32_t>(C0(type))});
}

void RowCall::AddRows(const Matrix& sums, const Matrix& from) const
{
    const Matrix again = {sums.start, from.rows, from.columns, 0};
    Compute(isa::VectorRow::Add, again, again, from);
}

void RowCall::NoteAccesses(const Footprint& footprint) const
{
    for (const Access& access : footprint) {
        if (access.region.start.space != IN_REGISTERS) {
            (access.kind == AccessKind::Read ? program_->reads : program_->writes).push_back({access.region, Site()});
        }
    }
}

void RowCall::RecordSteps(const isa::VectorMap& map) const
{
    bool isContiguous = map.to.IsContiguous(map.lanes);
    bool isPacked = map.to.IsPacked();
    int64_t widestBytes = std::max<int64_t>(map.to.bits / 8, FLOAT_BYTES);
    for (const std::optional<LaneOperand>& from : map.from) {
        if (from) {
            isContiguous &= from->IsContiguous(map.lanes);
            isPacked &= from->IsPacked();
            widestBytes = std::max<int64_t>(widestBytes, from->bits / 8);
        }
    }
    const Lanes lanes = isContiguous ? Lanes::Repeated(map.lanes.Total(), 1) : map.lanes;
    // The executor packs a step's other operands into room for 256 floats.
    const int64_t most = isPacked ? cubelab::vector::BATCH_LANES : 256 * FLOAT_BYTES / widestBytes;
    isa::RegisterStep step = {.formula = map.GetFormula(), .site = Site()};
    for (int64_t repeat = 0; repeat < lanes.repeats; ++repeat) {
        for (int64_t lane = 0; lane < lanes.In(repeat); lane += most) {
            step.to = InStep(map.to, repeat, lane);
            for (size_t input = 0; input < map.from.size(); ++input) {
                const std::optional<LaneOperand>& from = map.from[input];
                step.from[input] = from ? InStep(*from, repeat, lane) : isa::StepOperand();
            }
            step.lanes = static_cast<int16_t>(std::min(most, lanes.In(repeat) - lane));
            program_->steps.push_back(step);
        }
    }
}

void RowCall::Step(const isa::VectorMap& map) const
{
    if (!program_) {
        return Sequence::Step(map);
    }
    if (!map.lanes.Empty()) {
        NoteAccesses(isa::Describe(map));
        RecordSteps(map);
    }
}

void RowCall::ReducingStep(const isa::VectorReduce& reduce) const
{
    if (!program_ || !reduce.values) {
        return Sequence::ReducingStep(reduce);
    }
    NoteAccesses(isa::Describe(reduce));
    const DType type = reduce.from.start.type;
    const isa::Formula formula = {.to = type, .from = {type, type, type}, .conversion = ArithmeticTo(type)};
    const isa::StepOperand results = InStep(LaneOperand::Elements({.space = IN_REGISTERS, .type = type}, 1, 0), 0, 0);
    const int64_t lanes = std::min<int64_t>(reduce.lanes.Next(0, false), reduce.lanes.perRepeat);
    for (int64_t row = 0; row < reduce.lanes.repeats; ++row) {
        program_->steps.push_back({.formula = formula,
                                   .to = results,
                                   .from = {InStep(reduce.from, row, 0)},
                                   .lanes = static_cast<int16_t>(lanes),
                                   .clears = true,
                                   .groupLanes = static_cast<int16_t>(reduce.groupLanes),
                                   .reduceOp = reduce.op,
                                   .site = Site()});
        program_->steps.push_back({.formula = formula,
                                   .to = InStep(*reduce.values, row, 0),
                                   .from = {results},
                                   .lanes = static_cast<int16_t>(DivideUp(lanes, reduce.groupLanes)),
                                   .site = Site()});
    }
}

bool ExpectBasicBlock(const RowCall& call, int64_t rows, int64_t columns)
{
    if (call.HasRegisters()) {
        return true;
    }
    if (!call.Expect(columns % FLOAT_LANES == 0, rules::BASIC_BLOCK_ROW, "has rows of {} elements", columns)) {
        return false;
    }
    call.Expect(rows % 8 == 0 && columns < 2048, rules::BASIC_BLOCK_SHAPE, "has {} x {} elements", rows, columns);
    return true;
}

}  // namespace cubelab::sdk::high_level
