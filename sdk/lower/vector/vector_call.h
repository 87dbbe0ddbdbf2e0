// One call of a vector operation, as its lowering sees it: masks and strides become lanes here, and nowhere else.
#pragma once

#include "sdk/lower/call.h"
#include "sdk/lower/vector/operands.h"

/// Declares `call`, in a function that the kernel calls directly. A cube core returns at once.
#define CUBELAB_VECTOR_CALL(api)                               \
    const VectorCall call({api, __builtin_return_address(0)}); \
    if (!call.IsFor(CoreKind::Vector))                         \
    return

namespace cubelab::sdk::vector {

namespace types = isa::columns;
using Types = isa::VectorTypes;

inline constexpr Types MOVED = {types::INT16 | types::INT32 | types::ANY_FLOAT, types::NUMBER | types::SMALL_FLOAT};

constexpr int64_t LanesPerRepeat(DType type) { return isa::REPEAT_BLOCKS * C0(type); }
constexpr DType UnsignedLike(DType type) { return IntegerType(BytesOf(type, 1), false); }

inline EnumSet<DType> In(const Architecture& arch, const Types& types)
{
    return arch.Has(Feature::WideVectorUnit) ? types.wide : types.narrow;
}

// The two enumerations are in one order.
constexpr isa::ReduceOp ReduceOpOf(AscendC::ReduceType type) { return static_cast<isa::ReduceOp>(type); }
constexpr isa::VectorOp Relation(AscendC::CMPMODE mode)
{
    using enum isa::VectorOp;
    return std::array{Less, Greater, Equal, LessEqual, GreaterEqual, NotEqual}[static_cast<int>(mode)];
}

constexpr isa::VectorCallFacts FactsOf(const Arithmetic& arithmetic)
{
    isa::VectorCallFacts facts = FactsOf(arithmetic.row);
    facts.traits &= arithmetic.keepsSubnormals ? ~types::FLUSHES : ~0;
    facts.op = arithmetic.roundsShift ? isa::VectorOp::ShiftRightRounded : facts.op;
    return facts;
}

class VectorCall : public Call {
public:
    using Call::Call;

    void RequireType(const Types& types, DType type) const;
    void RequireResult(DType from, DType to, AscendC::ReduceType reduction) const;
    /// As Placed. Fails unless that is at a multiple of `alignment`.
    [[nodiscard]] Operand PlacedInUb(const Operand& operand, const char* role, int64_t alignment = BLOCK_BYTES) const;
    /// For a call whose form with repeats lacks the narrowest and the widest types.
    void ExpectCountFor(DType type, const LaneRange& range) const;
    /// The call keeps values of its own at the start of the UB that is reserved for it, so data there is lost.
    void SpoilReservedUb(int64_t bytes) const;
    /// Fails where the chip has no such cast. Without such a rounding it is an error, and the card does nothing.
    std::optional<isa::Conversion> ConversionOf(DType from, DType to, AscendC::RoundMode mode) const;
    /// Of the results of arithmetic, only half saturates (documented).
    isa::Conversion ArithmeticTo(DType type) const
    {
        return {.saturatesFloats = Regs().saturateFloats && type == DType::Fp16};
    }

    uint8_t CyclesOf(const isa::VectorRate& rate, DType type) const
    {
        return rate.Of(type, Arch().Has(Feature::WideVectorUnit));
    }

    /// Makes a VectorMap, or a register step's Formula, compute what the row says.
    template <class Formula>
    void Specify(Formula& formula, const isa::VectorCallFacts& facts, DType from, DType to) const
    {
        const bool narrowsSum = facts.op == isa::VectorOp::MulAdd && IsFloat(to) && to != DType::Fp32;
        formula.op = narrowsSum ? isa::VectorOp::MulAddToOdd : facts.op;
        formula.relu = facts.Has(types::RELU);
        formula.flushes = facts.Has(types::FLUSHES) && Arch().Has(Feature::FlushToZero);
        formula.cycles = CyclesOf(facts.rate, Bits(to) > Bits(from) ? to : from);
        if (facts.Has(types::ROUNDS_AWAY)) {
            formula.conversion.rounding = Rounding::NearestAway;
        }
    }

    /// Makes an instruction whose operands are placed compute what the row says.
    isa::VectorMap Specified(isa::VectorMap map, const isa::VectorCallFacts& facts) const;

    /// Checks the types, and issues the row's instruction.
    void Map(const isa::VectorCallFacts& facts, const LaneRange& range, const Argument& to,
             std::span<const Argument> from) const;

    /// Issues the one instruction of a basic call, and checks how its operands lie to each other.
    void RunChecked(const isa::VectorMap& map) const;

    void Select(const LaneRange& range, const Argument& to, const Operand& bits, const Argument& a, const Argument& b,
                AscendC::SELMODE mode) const;
    /// What dav-2201 does before a Select that is given its bits as a tensor: it fills the compare mask.
    void PrepareSelect(const Operand& bits, const Argument& b, AscendC::SELMODE mode) const;

    /// Issues a read of the lanes, for a value that goes to a register. Returns where the first will be found.
    const std::byte* Fetch(const isa::Lanes& lanes, const isa::LaneOperand& operand) const;
    /// Makes the scalar unit wait for what pipe V has been given.
    void AwaitVector() const;
    /// The register, which counts as set from now on.
    uint64_t& Setting(Result result) const { return Regs().vectorResults[static_cast<int>(result)].emplace(); }

    /// Leaves the mask as the call does on the card.
    isa::Lanes LanesOf(const LaneRange& range, int64_t perRepeat, int repeatBits = 8) const;
    isa::LaneOperand Place(const Argument& argument, const char* role, const isa::Lanes& lanes) const;
    /// An instruction that moves its first input to `to`.
    isa::VectorMap Mapping(const isa::Lanes& lanes, const isa::LaneOperand& to, std::span<const Argument> from) const;

    /// One without lanes does nothing.
    template <class Op>
    void Run(const Op& operation) const
    {
        if (!operation.lanes.Empty()) {
            Issue(operation, Pipe::V);
        }
    }
};

}  // namespace cubelab::sdk::vector
