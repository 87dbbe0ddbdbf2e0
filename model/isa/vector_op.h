// What the vector unit can do to a lane. Kernels include this header, so it stays C++17.
#pragma once

#include <cstdint>

namespace cubelab::isa {

/// In order of the number of inputs, which are called a, b and c.
enum class VectorOp : uint8_t {
    Move,  // converts where the types differ
    Round,
    Abs,
    Negate,
    Not,
    Reciprocal,
    Sqrt,
    Rsqrt,
    Exp,
    Ln,
    Log2,
    Log10,
    Sigmoid,
    Silu,
    Tanh,
    FasterGelu,
    Gelu,

    Add,
    AddLaneNumber,  // b is the lane's number, an int32_t
    Sub,
    Mul,
    Div,
    Max,
    Min,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    ShiftRightRounded,
    LeakyRelu,
    AbsSub,
    ExpSub,
    Less,
    Greater,
    Equal,
    LessEqual,
    GreaterEqual,
    NotEqual,

    MulAdd,      // a * b + c, rounded once
    MulThenAdd,  // of floats, with the product rounded to the result's type first
    Select,      // c ? a : b
};

constexpr int InputCount(VectorOp op) { return op < VectorOp::Add ? 1 : op < VectorOp::MulAdd ? 2 : 3; }

enum class ReduceOp : uint8_t { Sum, Max, Min };

}  // namespace cubelab::isa
