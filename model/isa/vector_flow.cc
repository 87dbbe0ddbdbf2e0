#include "model/isa/vector_flow.h"

namespace cubelab::isa {
namespace {

class RegisterMarks : public Marks {
public:
    explicit RegisterMarks(std::vector<uint8_t>& bytes) : bytes_(bytes.data()) {}

    bool HasAny(int64_t begin, int64_t end) const override
    {
        return std::find(bytes_ + begin, bytes_ + end, 1) != bytes_ + end;
    }
    void Set(int64_t begin, int64_t end, bool isMarked) override
    {
        std::fill(bytes_ + begin, bytes_ + end, isMarked ? 1 : 0);
    }

private:
    uint8_t* bytes_;
};

bool IsMarked(const Marks& marks, int64_t bit, int64_t bits) { return marks.HasAny(bit / 8, DivideUp(bit + bits, 8)); }

bool IsMarked(const Marks& marks, const LaneOperand& operand, int64_t repeat, int64_t lane)
{
    return IsMarked(marks, operand.BitOf(repeat, lane), operand.bits);
}

bool Combined(VectorOp op, bool a, bool b, bool c) { return c || (op == VectorOp::Select ? a && b : a || b); }

/// Holds results back, since a repeat reads all of its sources first.
class Results {
public:
    void Add(int64_t bit, int64_t bits, bool isMarked)
    {
        const Run run = {bit / 8, DivideUp(bit + bits, 8), isMarked};
        if (!runs_.empty() && runs_.back().isMarked == isMarked && run.begin >= runs_.back().begin &&
            run.begin <= runs_.back().end) {
            runs_.back().end = std::max(runs_.back().end, run.end);
        } else {
            runs_.push_back(run);
        }
    }

    void Add(const LaneOperand& operand, int64_t repeat, int64_t lane, bool isMarked)
    {
        Add(operand.BitOf(repeat, lane), operand.bits, isMarked);
    }

    void WriteTo(Marks& marks)
    {
        for (const bool isMarked : {true, false}) {
            for (const Run& run : runs_) {
                if (run.isMarked == isMarked) {
                    marks.Set(run.begin, run.end, isMarked);
                }
            }
        }
        runs_.clear();
    }

private:
    struct Run {
        int64_t begin;
        int64_t end;
        bool isMarked;
    };

    std::vector<Run> runs_;
};

/// Calls `visit(results, repeat, lane)` for each lane that takes part.
template <class Visit>
void ForEachResult(const Lanes& lanes, Marks& ub, Visit visit)
{
    Results results;
    for (int64_t repeat = 0; repeat < lanes.repeats; ++repeat) {
        lanes.ForEachLane(0, lanes.In(repeat), [&](int64_t lane) { visit(results, repeat, lane); });
        results.WriteTo(ub);
    }
}

void Walk(const VectorMap& map, Marks& ub)
{
    ForEachResult(map.lanes, ub, [&](Results& results, int64_t repeat, int64_t lane) {
        const auto input = [&](int index) { return map.from[index] && IsMarked(ub, *map.from[index], repeat, lane); };
        results.Add(map.to, repeat, lane, Combined(map.op, input(0), input(1), input(2)));
    });
}

void Walk(const VectorReduce& reduce, Marks& ub)
{
    const auto anyOf = [&](int64_t repeat, int64_t group) {
        bool any = false;
        const int64_t end = std::min((group + 1) * reduce.groupLanes, reduce.lanes.In(repeat));
        reduce.lanes.ForEachLane(group * reduce.groupLanes, end,
                                 [&](int64_t lane) { any = any || IsMarked(ub, reduce.from, repeat, lane); });
        return any;
    };
    bool inTotal = false;
    for (int64_t repeat = 0; repeat < reduce.lanes.repeats && reduce.total != VectorReduce::Total::None; ++repeat) {
        inTotal = inTotal || anyOf(repeat, 0);
    }
    if (reduce.partials) {
        ForEachResult(Lanes::Repeated(1, reduce.lanes.repeats), ub, [&](Results& results, int64_t repeat, int64_t) {
            results.Add(*reduce.partials, repeat, 0, inTotal);
        });
    }
    ForEachResult(reduce.Groups(), ub, [&](Results& results, int64_t repeat, int64_t group) {
        for (const auto& to : {reduce.values, reduce.indices}) {
            if (to) {
                results.Add(*to, repeat, group, inTotal || anyOf(repeat, group));
            }
        }
    });
}

void Walk(const VectorTranspose& transpose, Marks& ub)
{
    constexpr int64_t ROWS = VectorTranspose::ROWS;
    const int64_t bits = Bits(transpose.from.base.type);
    const int64_t columns = 8 * transpose.RowBytes() / bits;
    const auto bitOf = [&](const VectorTranspose::Side& side, int64_t repeat, int64_t row, int64_t column) {
        return 8 * (side.base.address + repeat * side.repeatStride + side.offsets[row]) + column * bits;
    };
    ForEachResult(Lanes::Repeated(ROWS * columns, transpose.repeats), ub,
                  [&](Results& results, int64_t repeat, int64_t lane) {
                      results.Add(bitOf(transpose.to, repeat, lane / columns, lane % columns), bits,
                                  IsMarked(ub, bitOf(transpose.from, repeat, lane % ROWS, lane / ROWS), bits));
                  });
}

void Walk(const VectorGather& gather, Marks& ub)
{
    const int64_t begin = gather.table.address + gather.begin;
    const int64_t end = gather.table.address + gather.end;
    if (gather.scatters) {
        ub.Set(begin, end, false);
        return;
    }
    bool isAllMarked = true;
    for (int64_t byte = begin; byte < end && isAllMarked; ++byte) {
        isAllMarked = ub.HasAny(byte, byte + 1);
    }
    ForEachResult(gather.lanes, ub, [&](Results& results, int64_t repeat, int64_t lane) {
        results.Add(gather.elements, repeat, lane, isAllMarked || IsMarked(ub, gather.offsets, repeat, lane));
    });
}

void Walk(const RegisterStep& step, Marks& ub, Marks& registers, Results& results)
{
    const auto home = [&](const StepOperand& operand) -> Marks& {
        return operand.home == StepOperand::Home::Ub ? ub : registers;
    };
    const auto isMarked = [&](const StepOperand& operand, int64_t lane) {
        return operand && IsMarked(home(operand), operand.BitOf(lane), operand.bits);
    };
    const int64_t groupLanes = std::max<int64_t>(step.groupLanes, 1);
    for (int64_t first = 0; first < step.lanes; first += groupLanes) {
        bool any = false;
        for (int64_t lane = first; lane < std::min<int64_t>(first + groupLanes, step.lanes); ++lane) {
            const auto& [a, b, c] = step.from;
            any =
                any || (step.mask ? isMarked(step.mask, lane)
                                  : Combined(step.formula.op, isMarked(a, lane), isMarked(b, lane), isMarked(c, lane)));
        }
        results.Add(step.to.BitOf(first / groupLanes), step.to.bits, any);
    }
    if (step.clears) {
        const int64_t begin = step.to.address - step.to.address % REGISTER_BYTES;
        registers.Set(begin, begin + REGISTER_BYTES, false);
    }
    results.WriteTo(home(step.to));
}

bool ReadsAnyMark(const Footprint& footprint, const Marks& ub)
{
    bool any = false;
    for (const Access& access : footprint) {
        if (access.kind == AccessKind::Read) {
            access.region.ForEachRun([&](int64_t at) { any = any || ub.HasAny(at, at + access.region.runBytes); });
        }
    }
    return any;
}

}  // namespace

bool VectorFlow::Follow(const Operation& operation, const Footprint& footprint, Marks& ub)
{
    return std::visit(
        [&]<class Op>(const Op& op) {
            constexpr bool IS_FUNCTION = std::same_as<Op, VectorFunction>;
            if constexpr (IS_FUNCTION || VectorInstruction<Op>) {
                if (!ReadsAnyMark(footprint, ub)) {
                    for (const Access& access : footprint) {
                        if (access.kind != AccessKind::Read) {
                            access.region.ForEachRun(
                                [&](int64_t at) { ub.Set(at, at + access.region.runBytes, false); });
                        }
                    }
                    registers_.clear();
                } else if constexpr (IS_FUNCTION) {
                    registers_.resize(op.program->registerBytes);
                    RegisterMarks registers(registers_);
                    Results results;
                    for (const RegisterStep& step : op.program->steps) {
                        Walk(step, ub, registers, results);
                    }
                } else {
                    Walk(op, ub);
                }
            }
            return IS_FUNCTION || VectorInstruction<Op>;
        },
        operation);
}

}  // namespace cubelab::isa
