// One call of a vector operation, as its lowering sees it: masks and strides become lanes here, and nowhere else.
#pragma once

#include "sdk/kernel/call.h"
#include "sdk/kernel/vector/operands.h"

/// Declares `call`, in a function that the kernel calls directly. A cube core returns at once.
#define CUBELAB_VECTOR_CALL(api)                               \
    const VectorCall call({api, __builtin_return_address(0)}); \
    if (!call.IsFor(CoreKind::Vector))                         \
    return

namespace cubelab::sdk::vector {

constexpr int64_t LanesPerRepeat(DType type) { return isa::REPEAT_BLOCKS * C0(type); }
constexpr DType UnsignedLike(DType type) { return IntegerType(BytesOf(type, 1), false); }

inline EnumSet<DType> In(const Architecture& arch, const Types& types)
{
    return arch.Has(Feature::WideVectorUnit) ? types.wide : types.everywhere;
}

// Both pairs of enumerations are in one order.
constexpr isa::ReduceOp ReduceOpOf(AscendC::ReduceType type) { return static_cast<isa::ReduceOp>(type); }
constexpr isa::VectorOp Relation(AscendC::CMPMODE mode)
{
    return static_cast<isa::VectorOp>(static_cast<int>(isa::VectorOp::Less) + static_cast<int>(mode));
}

class VectorCall : public Call {
public:
    using Call::Call;

    void RequireType(const Types& types, DType type) const;
    void RequireResult(DType from, DType to, AscendC::ReduceType reduction) const;
    /// As Placed. Fails unless that is at a multiple of `alignment`.
    [[nodiscard]] Operand PlacedInUb(const Operand& operand, const char* role, int64_t alignment = BLOCK_BYTES) const;
    /// Fails where the chip has no such cast. Without such a rounding it is an error, and the card does nothing.
    std::optional<isa::Conversion> ConversionOf(DType from, DType to, AscendC::RoundMode mode) const;
    /// Of the results of arithmetic, only half saturates (documented).
    isa::Conversion ArithmeticTo(DType type) const
    {
        return {.saturatesFloats = Regs().saturateFloats && type == DType::Fp16};
    }

    /// Makes a VectorMap, or a register step's Formula, compute `function`.
    template <class Formula>
    void Specify(Formula& formula, const Function& function) const
    {
        formula.op = function.op;
        formula.relu = (function.traits & Function::RELU) != 0;
        formula.flushes = (function.traits & Function::FLUSHES) != 0 && Arch().Has(Feature::FlushToZero);
        if ((function.traits & Function::ROUNDS_AWAY) != 0) {
            formula.conversion.rounding = Rounding::NearestAway;
        }
    }

    /// Leaves the mask as the call does on the card.
    isa::Lanes LanesOf(const Extent& extent, int64_t perRepeat, int repeatBits = 8) const;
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
