// The words that the columns of vector_table.h are written in, and its rows as data.
#pragma once

#include <algorithm>

#include "model/chip/enum_set.h"
#include "model/isa/vector_op.h"
#include "model/numeric/dtype.h"

namespace cubelab::isa {

/// The operands of a call. Each front has a macro for each shape.
enum class Shape : uint8_t {
    UNARY,
    BINARY,
    SCALAR,          // b is a scalar; on memory either source may be
    MIXED,           // binary, and on memory the destination may have another type
    SCALED,          // mixed, with a scalar b
    TO_FLOAT,        // mixed, and on registers the destination is float
    TO_HALF,         // a float and a scalar give a half
    SHIFT,           // b is the amount: a scalar or a tensor, and on registers a register
    ROUNDING_SHIFT,  // the same, and the form with repeats can round
    SCALAR_SHIFT,    // of a register
};

constexpr int SourcesOf(Shape shape) { return shape == Shape::UNARY ? 1 : 2; }
constexpr bool IsShift(Shape shape) { return shape >= Shape::SHIFT; }

/// Cycles for 256 bytes of the widest operand.
struct VectorRate {
    struct ByType {
        uint8_t half;
        uint8_t single;
        uint8_t integer;
    };

    ByType narrowUnit;
    ByType wideUnit;

    constexpr uint8_t Of(DType type, bool isWideUnit) const
    {
        const ByType& rate = isWideUnit ? wideUnit : narrowUnit;
        return !IsFloat(type) ? rate.integer : Bits(type) <= 16 ? rate.half : rate.single;
    }
};

namespace columns {

// From the vendor's tables of throughput. dav-3510 makes a reciprocal by dividing.
inline constexpr VectorRate FULL = {{1, 1, 1}, {1, 1, 1}};
inline constexpr VectorRate ADDER = {{1, 1, 1}, {1, 1, 2}};
inline constexpr VectorRate THREE_READS = {{2, 2, 2}, {1, 1, 2}};
inline constexpr VectorRate ITERATED = {{4, 2, 2}, {8, 4, 4}};
inline constexpr VectorRate GUESS = {{1, 1, 1}, {8, 4, 4}};
inline constexpr VectorRate ROOT_GUESS = {{1, 1, 1}, {16, 8, 8}};
inline constexpr VectorRate ROUNDER = {{1, 1, 1}, {2, 2, 2}};

using D = DType;
inline constexpr EnumSet<D> NO = {};
inline constexpr EnumSet<D> HALF = {D::Fp16};
inline constexpr EnumSet<D> SINGLE = {D::Fp32};
inline constexpr EnumSet<D> LONG = {D::Int64};
inline constexpr EnumSet<D> FLOAT = HALF | SINGLE;
inline constexpr EnumSet<D> ANY_FLOAT = FLOAT | EnumSet<D>{D::Bf16};
inline constexpr EnumSet<D> SMALL_FLOAT = {D::Fp8E4M3, D::Fp8E5M2, D::Fp8E8M0, D::HiFloat8, D::Fp4E2M1, D::Fp4E1M2};
inline constexpr EnumSet<D> INT8 = {D::Int8, D::Uint8};
inline constexpr EnumSet<D> INT16 = {D::Int16, D::Uint16};
inline constexpr EnumSet<D> INT32 = {D::Int32, D::Uint32};
inline constexpr EnumSet<D> INT64 = {D::Int64, D::Uint64};
inline constexpr EnumSet<D> INTEGER = INT8 | INT16 | INT32 | INT64;
inline constexpr EnumSet<D> NUMBER = INTEGER | ANY_FLOAT;
inline constexpr EnumSet<D> BASIC = FLOAT | EnumSet<D>{D::Int16, D::Int32};
inline constexpr EnumSet<D> SIGNED = BASIC | EnumSet<D>{D::Int8, D::Int64};
inline constexpr EnumSet<D> RECTIFIED = FLOAT | INT32 | INT64;
inline constexpr EnumSet<D> DIVIDEND = FLOAT | INT16 | INT32 | INT64;
inline constexpr EnumSet<D> FACTOR = DIVIDEND | ANY_FLOAT;
inline constexpr EnumSet<D> FUSED = ANY_FLOAT | INT64;

enum Trait : uint8_t {
    PLAIN = 0,
    RELU = 1,
    NARROWS = 2,       // the destination's type is half as wide as the sources'
    MAY_WIDEN = 4,     // half may give float
    SCALES_DST = 8,    // the inputs are the first source, the destination and the second source
    ADDS_TO_DST = 16,  // the destination is the last input
    ROUNDS_AWAY = 32,  // a tie goes away from zero
    FLUSHES = 64,      // its default algorithm drops subnormal numbers, on a chip that has FlushToZero
    ON_BITS = 128,     // every type is taken as an unsigned integer
};

}  // namespace columns

/// The element types of a call: on the narrow vector unit of dav-2201, and on the wide one of dav-3510.
struct VectorTypes {
    EnumSet<DType> narrow;
    EnumSet<DType> wide = narrow;
};

/// A row of the table. A call with a lowering of its own, such as Duplicate, makes one up.
struct VectorCallFacts {
    const char* name;
    VectorOp op;
    VectorTypes inMemory;
    EnumSet<DType> onRegisters = {};
    int traits = columns::PLAIN;
    VectorRate rate = columns::FULL;
    Shape shape = Shape::UNARY;

    constexpr bool Has(columns::Trait trait) const { return (traits & trait) != 0; }
};

namespace columns {

inline constexpr VectorCallFacts ROWS[] = {
#define CUBELAB_ROW(name, op, shape, rate, narrow, wide, registers, traits, ...) \
    {#name, VectorOp::op, {narrow, wide}, registers, traits, rate, Shape::shape},
#include "model/isa/vector_table.h"
};

inline constexpr int INPUT_COUNTS[] = {
#define CUBELAB_OPCODE(op, inputs) inputs,
#include "model/isa/vector_table.h"
};

}  // namespace columns

constexpr const VectorCallFacts& FactsOf(VectorRow row) { return columns::ROWS[static_cast<int>(row)]; }
constexpr int InputCount(VectorOp op) { return columns::INPUT_COUNTS[static_cast<int>(op)]; }

/// Whether some call of the opcode passes `test`.
template <class Test>
constexpr bool AnyCallOf(VectorOp op, Test test)
{
    return std::ranges::any_of(columns::ROWS, [&](const VectorCallFacts& row) { return row.op == op && test(row); });
}

}  // namespace cubelab::isa
