// Runs the function of an opcode over lanes. An opcode without a function for each of its types does not compile.
#pragma once

#include "model/execute/vector/lane_functions.h"
#include "model/simd/vectorized.h"

// A file that wants the loops vectorised says how.
#ifndef CUBELAB_LANE_LOOP
#define CUBELAB_LANE_LOOP
#endif

namespace cubelab::vector {

/// `to` may be an input. Every NaN becomes the positive quiet one, since hosts disagree on the NaNs that they make.
template <class Number>
struct LaneLoop {
    Number* to;
    std::array<const Number*, 3> from;
    int64_t count;

    template <class Function>
    [[gnu::always_inline]] void operator()(Function function) const
    {
        const auto [a, b, c] = from;
        CUBELAB_LANE_LOOP
        for (int64_t lane = 0; lane < count; ++lane) {
            Number result;
            if constexpr (std::invocable<Function, Number>) {
                result = static_cast<Number>(function(a[lane]));
            } else if constexpr (std::invocable<Function, Number, Number>) {
                result = static_cast<Number>(function(a[lane], b[lane]));
            } else {
                result = static_cast<Number>(function(a[lane], b[lane], c[lane]));
            }
            to[lane] =
                std::floating_point<Number> && std::isnan(result) ? std::numeric_limits<Number>::quiet_NaN() : result;
        }
    }
};

template <isa::VectorOp OP, class Function, class N>
inline constexpr bool IS_DEFINED =
    InputCount(OP) == 1   ? std::invocable<Function, N> || std::invocable<Function, N, Rounding>
    : InputCount(OP) == 2 ? std::invocable<Function, N, N>
                          : std::invocable<Function, N, N, N>;

/// Whether some call computes the opcode on floats, or on integers.
constexpr bool IsCalledOn(isa::VectorOp op, bool floats)
{
    return AnyCallOf(op, [floats](const isa::VectorCallFacts& row) {
        const EnumSet<DType> types = row.inMemory.narrow | row.inMemory.wide | row.onRegisters;
        bool found = false;
        for (size_t index = 0; index < std::size(DTYPES); ++index) {
            const auto type = static_cast<DType>(index);
            found |= types.Has(type) && floats == (IsFloat(type) && !row.Has(isa::columns::ON_BITS));
        }
        return found;
    });
}

constexpr bool MayFlush(isa::VectorOp op)
{
    return AnyCallOf(op, [](const isa::VectorCallFacts& row) { return row.Has(isa::columns::FLUSHES); });
}

template <isa::VectorOp OP, class N, class Function>
[[gnu::always_inline]] inline void ApplyFunction(const isa::Formula& formula, LaneLoop<N> each, Function function)
{
    if constexpr (!IS_DEFINED<OP, Function, N>) {
        static_assert(!IsCalledOn(OP, std::floating_point<N>) &&
                          (IS_DEFINED<OP, Function, float> || IS_DEFINED<OP, Function, int64_t>),
                      "lane_functions.h lacks a function with the inputs and the types of this opcode");
        __builtin_trap();  // lowering has checked the type
    } else if constexpr (std::invocable<Function, N, Rounding>) {
        each([&](N a) CUBELAB_INLINE { return function(a, formula.conversion.rounding); });
    } else {
        if constexpr (std::floating_point<N> && MayFlush(OP)) {
            // The least float that rounds to a normal number of the type.
            const N least = formula.to == DType::Fp16 ? 0x1.ffcp-15F : 0x1p-126F;
            const auto flushed = [least](N a)
                                     CUBELAB_INLINE { return std::abs(a) < least ? std::copysign(N{0}, a) : a; };
            if (formula.flushes) {
                return each([=](auto... inputs) CUBELAB_INLINE -> decltype(function(inputs...)) {
                    return flushed(function(flushed(inputs)...));
                });
            }
        }
        each(function);
    }
}

template <class N>
[[gnu::always_inline]] inline void Apply(const isa::Formula& formula, LaneLoop<N> each)
{
    switch (formula.op) {
#define CUBELAB_OPCODE(op, inputs)                                                                               \
    case isa::VectorOp::op:                                                                                      \
        ApplyFunction<isa::VectorOp::op>(                                                                        \
            formula, each, [](auto... x) CUBELAB_INLINE -> decltype(lane::op(x...)) { return lane::op(x...); }); \
        break;
#include "model/isa/vector_table.h"
    }
    if (formula.relu) {
        LaneLoop<N>{each.to, {each.to}, each.count}([](N a) { return a <= 0 ? 0 : a; });
    }
}

}  // namespace cubelab::vector
