// Each stretch of a progression is the one before it plus a constant, so floats round as often as on the card.
#include "sdk/high_level/arange.h"

#include <cstring>

#include "model/rules/high_level.h"
#include "sdk/ascendc/queue.h"
#include "sdk/high_level/lanewise/follow.h"
#include "sdk/lower/event.h"

namespace cubelab::sdk::high_level {

namespace {

using isa::VectorOp;

template <AscendC::HardEvent EVENT>
void Synchronise(const Sequence& call)
{
    AscendC::TPipe* pipe = call.Regs().pipe;
    const int32_t id = pipe != nullptr ? pipe->FetchEventID(EVENT) : 0;
    IssueSet(call, EventOf(EVENT), id);
    IssueWait(call, EventOf(EVENT), id);
}

/// The scalar unit writes the first block, and the vector unit whole blocks after it.
void WriteInMemory(const Sequence& call, const Operand& to, double first, double step, int64_t count)
{
    const int64_t block = C0(to.type);
    const int64_t repeat = vector::LanesPerRepeat(to.type);
    const int64_t bytes = BytesOf(to.type, 1);
    const auto times = [&](int64_t factor) {
        const double product = step * static_cast<double>(factor);
        return IsFloat(to.type) ? static_cast<float>(product) : product;
    };
    if (count <= block) {
        Synchronise<AscendC::HardEvent::V_S>(call);
    }
    std::byte* terms = call.Touch(to, std::min(count, block) * bytes, true);
    for (int64_t index = 0; index < std::min(count, block); ++index) {
        const uint64_t pattern = PatternIn(to.type, first + times(index));
        std::memcpy(terms + index * bytes, &pattern, bytes);
    }
    Synchronise<AscendC::HardEvent::S_V>(call);
    const Matrix all = {to, 1, RoundUp(count, block)};
    for (int64_t done = block; done < count;) {
        const int64_t stretch = done < repeat ? block : repeat;
        call.Compute(isa::VectorRow::Adds, all.Columns(done, stretch), all.Columns(done - stretch, stretch),
                     times(stretch));
        done += stretch;
    }
}

void WriteInRegisters(const Sequence& call, const Operand& to, uint64_t first, uint64_t step, int64_t count)
{
    const DType type = to.type;
    const int64_t lanes = vector::LanesPerRepeat(type);
    lanewise::RegisterFunction function(call, 2, isa::REGISTER_BYTES);
    const isa::StepOperand terms = function.InRegister(0, type);
    const isa::StepOperand stride = function.InRegister(1, type);
    const auto formula = [&](VectorOp op, uint64_t scalar = 0) {
        return isa::Formula{.scalar = scalar,
                            .op = op,
                            .to = type,
                            .from = {type, op == VectorOp::AddLaneNumber ? DType::Int32 : type},
                            .conversion = call.ArithmeticTo(type),
                            .cycles = call.CyclesOf(vector::types::ADDER, type)};
    };
    function.Add(formula(VectorOp::AddLaneNumber), terms, {}, lanes);
    function.Add(formula(VectorOp::Mul, step), terms, {terms}, lanes);
    function.Add(formula(VectorOp::Add, first), terms, {terms}, lanes);
    function.Add(formula(VectorOp::Move, PatternIn(type, static_cast<double>(lanes))), stride, {}, lanes);
    function.Add(formula(VectorOp::Mul, step), stride, {stride}, lanes);
    // The bounds check stops a call with more.
    for (int64_t done = 0; done < std::min(count, call.Arch().Capacity(Space::UB)); done += lanes) {
        function.Add(formula(VectorOp::Move), lanewise::RegisterFunction::InUb(to + BytesOf(type, done)), {terms},
                     std::min(lanes, count - done));
        function.Add(formula(VectorOp::Add), terms, {terms, stride}, lanes);
    }
    function.Writes(to, BytesOf(type, count));
    function.Issue();
}

}  // namespace

void WriteProgression(const char* api, const Operand& to, const vector::Argument& first, const vector::Argument& step,
                      int64_t count)
{
    using namespace vector::types;
    CUBELAB_SEQUENCE(api);
    call.RequireType({BASIC, BASIC | LONG}, to.type);
    call.Expect(lanewise::NumberIn(step) >= 0, rules::ARANGE_RISES);
    if (call.Counted(count) == 0) {
        return;
    }
    const bool isScalarWork = !call.HasRegisters() && count <= C0(to.type);
    const Operand start = call.PlacedInUb(to, "a destination", isScalarWork ? BytesOf(to.type, 1) : BLOCK_BYTES);
    call.HasRegisters() ? WriteInRegisters(call, start, first.scalar, step.scalar, count)
                        : WriteInMemory(call, start, lanewise::NumberIn(first), lanewise::NumberIn(step), count);
}

}  // namespace cubelab::sdk::high_level
