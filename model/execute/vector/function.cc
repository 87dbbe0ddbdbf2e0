// Executes VectorFunction.
#include "model/execute/vector/function.h"

#include <cmath>
#include <cstring>
#include <numeric>

#include "model/execute/element.h"
#include "model/execute/vector/batch.h"
#include "model/execute/vector/convert.h"
#include "model/simd/float_environment.h"

namespace cubelab {
namespace vector {
namespace {

using isa::REGISTER_BYTES;
using isa::RegisterStep;
using isa::StepOperand;

class Interpreter {
public:
    /// `addresses`, unless null, is told where the lanes of the steps that depend on data lie.
    Interpreter(std::byte* ub, int64_t ubBytes, std::byte* registers, int64_t* addresses = nullptr)
        : ub_(ub), ubBytes_(ubBytes), registers_(registers), addresses_(addresses)
    {
    }

    void Run(const RegisterStep& step)
    {
        if (step.IsIndexed()) {
            return RunIndexed(step);
        }
        Inputs from = {};
        for (size_t input = 0; input < from.size(); ++input) {
            from[input] = step.from[input] ? Read(step.from[input], step.lanes, inputs_[input]) : nullptr;
        }
        if (step.formula.op == isa::VectorOp::AddLaneNumber) {
            std::iota(inputs_[1].begin(), inputs_[1].end(), 0);
            from[1] = Bytes(inputs_[1]);
        }
        if (step.mask) {
            PackLanes(takesPart_.data(), At(step.mask), step.mask, 0, step.lanes);
        }
        for (int64_t lane = 0; addresses_ != nullptr && step.DependsOnData() && lane < step.lanes; ++lane) {
            addresses_[step.firstAddress + lane] = TakesPart(step, lane) ? step.to.BitOf(lane) / 8 : -1;
        }
        if (step.groupLanes != 0) {
            Reduce(step, from[0]);
        } else if (!step.mask && step.to.IsPacked()) {
            Compute(step.formula, At(step.to), from, step.lanes);
            ClearAround(step, int64_t{step.lanes} * step.to.bits / 8);
        } else {
            Compute(step.formula, Bytes(results_), from, step.lanes);
            ClearAround(step, 0);
            Write(step);
        }
    }

private:
    /// Room for a 32-bit number in each lane.
    using Buffer = std::array<int32_t, REGISTER_BYTES>;

    static std::byte* Bytes(Buffer& buffer) { return reinterpret_cast<std::byte*>(buffer.data()); }

    std::byte* At(const StepOperand& operand) const
    {
        return (operand.home == StepOperand::Home::Ub ? ub_ : registers_) + operand.address;
    }

    const std::byte* Read(const StepOperand& operand, int64_t lanes, Buffer& buffer) const
    {
        if (operand.IsPacked()) {
            return At(operand);
        }
        PackLanes(Bytes(buffer), At(operand), operand, 0, lanes);
        return Bytes(buffer);
    }

    void ClearAround(const RegisterStep& step, int64_t keptBytes) const
    {
        if (step.clears && keptBytes < REGISTER_BYTES) {
            const int64_t before = step.to.address % REGISTER_BYTES;
            std::memset(At(step.to) - before, 0, before);
            std::memset(At(step.to) + keptBytes, 0, REGISTER_BYTES - before - keptBytes);
        }
    }

    bool TakesPart(const RegisterStep& step, int64_t lane) const
    {
        return !step.mask || takesPart_[lane] != std::byte{0};
    }

    void Write(const RegisterStep& step)
    {
        for (int64_t first = 0, end = 0; first < step.lanes; first = end + 1) {
            for (end = step.mask ? first : step.lanes; end < step.lanes && TakesPart(step, end);) {
                ++end;
            }
            if (end > first) {
                UnpackLanes(Bytes(results_) + first * DivideUp(step.to.bits, 8), At(step.to), step.to, first,
                            end - first);
            }
        }
    }

    void RunIndexed(const RegisterStep& step)
    {
        const bool scatters = step.to.home == StepOperand::Home::Ub;
        const StepOperand& table = step.Table();
        const StepOperand& indices = step.from[1];
        const int64_t bytes = table.bits / 8;
        if (step.mask) {
            PackLanes(takesPart_.data(), At(step.mask), step.mask, 0, step.lanes);
        }
        // The destination may be the register of indices.
        std::array<std::byte, REGISTER_BYTES> gathered = {};
        for (int64_t lane = 0; lane < step.lanes; ++lane) {
            if (!TakesPart(step, lane)) {
                continue;
            }
            uint64_t index = 0;
            std::memcpy(&index, registers_ + indices.BitOf(lane) / 8, indices.bits / 8);
            const int64_t address = table.address + static_cast<int64_t>(std::min<uint64_t>(index, UINT32_MAX)) * bytes;
            if (addresses_ != nullptr) {
                addresses_[step.firstAddress + lane] = address;
            }
            if (address + bytes <= ubBytes_) {
                scatters ? std::memcpy(ub_ + address, registers_ + step.from[0].BitOf(lane) / 8, bytes)
                         : std::memcpy(&gathered[step.to.OffsetOf(lane) / 8], ub_ + address, bytes);
            }
        }
        if (!scatters) {
            std::ranges::copy(gathered, At(step.to));
        }
    }

    /// As the memory-based instruction does, in a memory of two registers.
    void Reduce(const RegisterStep& step, const std::byte* from)
    {
        const Operand source = {.space = Space::UB, .type = step.formula.from[0]};
        const Operand results = {.address = REGISTER_BYTES, .space = Space::UB, .type = step.formula.to};
        const int64_t bytes = BytesOf(source.type, 1);
        isa::VectorReduce reduce = {.lanes = isa::Lanes::Repeated(REGISTER_BYTES / bytes, 1, isa::ALL_LANES),
                                    .from = isa::LaneOperand::Elements(source, 1, 0),
                                    .values = isa::LaneOperand::Elements(results, 1, 0),
                                    .groupLanes = step.groupLanes,
                                    .op = step.reduceOp,
                                    .saturatesFloats = step.formula.conversion.saturatesFloats};
        if (step.groupLanes == reduce.lanes.perRepeat && step.reduceOp != isa::ReduceOp::Sum) {
            reduce.indices = isa::LaneOperand::Elements(results + BytesOf(results.type, 1), 1, 0);
        }
        results_ = {};
        // A masked lane counts as 0, or as the far end of its type (documented).
        const float limit = step.reduceOp == isa::ReduceOp::Max ? -INFINITY : INFINITY;
        std::array<std::byte, sizeof(uint64_t)> neutral = {};
        if (step.reduceOp != isa::ReduceOp::Sum) {
            Encode({{}, source.type}, &limit, neutral.data(), 1);
        }
        for (int64_t lane = 0; lane < reduce.lanes.perRepeat; ++lane) {
            const bool takesPart = lane < step.lanes && TakesPart(step, lane);
            std::memcpy(Bytes(results_) + lane * bytes, takesPart ? from + lane * bytes : neutral.data(), bytes);
        }
        Execute(reduce, {.unifiedBuffers = {Bytes(results_)}});
        std::memcpy(At(step.to), Bytes(results_) + REGISTER_BYTES, REGISTER_BYTES);
    }

    std::byte* ub_;
    int64_t ubBytes_;
    std::byte* registers_;
    int64_t* addresses_;
    alignas(64) std::array<Buffer, 3> inputs_;
    alignas(64) Buffer results_;
    std::array<std::byte, REGISTER_BYTES> takesPart_;
};

}  // namespace

void FindAddresses(isa::RegisterProgram& program, std::vector<std::byte> registers, const std::byte* ub)
{
    std::vector<std::byte> copy(ub, ub + program.ubBytes);
    registers.resize(program.registerBytes);
    const simd::FloatEnvironment environment;
    Interpreter interpreter(copy.data(), program.ubBytes, registers.data(), program.addresses.data());
    for (const RegisterStep& step : program.steps) {
        interpreter.Run(step);
    }
}

}  // namespace vector

void Execute(const isa::VectorFunction& function, const MemoryView& memory)
{
    function.registers->resize(function.program->registerBytes);
    const simd::FloatEnvironment environment;
    vector::Interpreter interpreter(memory.At({.space = Space::UB}), function.program->ubBytes,
                                    function.registers->data());
    for (const isa::RegisterStep& step : function.program->steps) {
        interpreter.Run(step);
    }
}

}  // namespace cubelab
