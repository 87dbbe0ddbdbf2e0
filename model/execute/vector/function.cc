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
using Kind = RegisterStep::Kind;

class Interpreter {
public:
    /// `addresses`, unless null, is told where the lanes of the steps that depend on data lie.
    Interpreter(std::byte* ub, int64_t ubBytes, std::byte* registers, int64_t* addresses = nullptr)
        : ub_(ub), ubBytes_(ubBytes), registers_(registers), addresses_(addresses)
    {
    }

    void Run(const RegisterStep& step)
    {
        if (step.mask) {
            PackLanes(takesPart_.data(), At(step.mask), step.mask, 0, step.lanes);
        }
        if (step.IsIndexed()) {
            return RunIndexed(step);
        }
        if (step.kind != Kind::Lanewise) {
            return step.Counts() ? Count(step) : Squeeze(step);
        }
        Inputs from = {};
        for (size_t input = 0; input < from.size(); ++input) {
            from[input] = step.from[input] ? Read(step.from[input], step.lanes, inputs_[input]) : nullptr;
        }
        if (step.formula.op == isa::VectorOp::AddLaneNumber) {
            std::iota(inputs_[1].begin(), inputs_[1].end(), 0);
            from[1] = Bytes(inputs_[1]);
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

    void NoteAddress(const RegisterStep& step, int64_t lane, int64_t address) const
    {
        if (addresses_ != nullptr) {
            addresses_[step.firstAddress + lane] = address;
        }
    }

    /// With a constant size where that pays.
    static void CopyElement(std::byte* to, const std::byte* from, int64_t bytes)
    {
        switch (bytes) {
            case 1: *to = *from; break;
            case 2: std::memcpy(to, from, 2); break;
            case 4: std::memcpy(to, from, 4); break;
            default: std::memcpy(to, from, bytes);
        }
    }

    void RunIndexed(const RegisterStep& step)
    {
        const bool scatters = step.to.home == StepOperand::Home::Ub;
        const bool shuffles = step.kind == Kind::Shuffle;
        const StepOperand& table = step.Table();
        const int64_t bytes = table.bits / 8;
        std::array<int64_t, REGISTER_BYTES> indices;
        Decode(step.formula.from[1], Read(step.from[1], step.lanes, inputs_[1]), indices.data(), step.lanes);
        // The destination may be a source.
        std::array<std::byte, REGISTER_BYTES> gathered = {};
        for (int64_t lane = 0; lane < step.lanes; ++lane) {
            if (!TakesPart(step, lane)) {
                continue;
            }
            const int64_t distance = table.OffsetOf(lane) / 8 + indices[lane] * step.indexBytes;
            const int64_t offset = shuffles ? distance % REGISTER_BYTES : distance;
            NoteAddress(step, lane, table.address + offset);
            if (shuffles || table.address + offset + bytes <= ubBytes_) {
                scatters ? CopyElement(At(table) + offset, registers_ + step.from[0].BitOf(lane) / 8, bytes)
                         : CopyElement(&gathered[step.to.OffsetOf(lane) / 8], At(table) + offset, bytes);
            }
        }
        if (!scatters) {
            std::ranges::copy(gathered, At(step.to));
        }
    }

    void Squeeze(const RegisterStep& step) const
    {
        const int64_t bytes = step.to.bits / 8;
        std::array<std::byte, REGISTER_BYTES> squeezed = {};
        for (int64_t lane = 0, kept = 0; lane < step.lanes; ++lane) {
            if (TakesPart(step, lane)) {
                const int64_t address = step.from[0].BitOf(lane) / 8;
                CopyElement(&squeezed[kept * bytes], registers_ + address, bytes);
                NoteAddress(step, kept++, address);
            }
        }
        std::ranges::copy(squeezed, At(step.to));
    }

    /// A count that outgrows its type wraps (assumed).
    void Count(const RegisterStep& step) const
    {
        const bool hasBins = step.kind >= Kind::Histogram;
        const auto scalar = static_cast<int64_t>(step.formula.scalar);
        std::array<int64_t, REGISTER_BYTES> counts = {};
        for (int64_t lane = 0; lane < step.lanes; ++lane) {
            counts[hasBins ? static_cast<int64_t>(At(step.from[0])[lane]) : lane] += TakesPart(step, lane) ? 1 : 0;
        }
        if (step.kind == Kind::CountBefore) {
            std::exclusive_scan(counts.begin(), counts.end(), counts.begin(), int64_t{0});
        } else if (step.kind == Kind::Count) {
            counts[0] = scalar * std::reduce(counts.begin(), counts.end());
        } else if (step.kind == Kind::CumulativeHistogram) {
            std::inclusive_scan(counts.begin(), counts.end(), counts.begin());
        }
        const int64_t lanes = step.ResultLanes();
        std::array<int64_t, REGISTER_BYTES> sums = {};
        Decode(step.formula.to, At(step.to), sums.data(), step.clears ? 0 : lanes);
        std::transform(sums.begin(), sums.begin() + lanes, counts.begin() + (hasBins ? scalar : 0), sums.begin(),
                       std::plus());
        Encode({{.wrapsIntegers = true}, step.formula.to}, sums.data(), At(step.to), lanes);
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
