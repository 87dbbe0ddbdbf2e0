// The arithmetic that works lane by lane, a row for each call. The opcodes, the calls on memory and on registers, their
// types and costs, the manual's table and a test of every row all come from here.
//
// A new operation is a row here and a function of the same name in model/execute/vector/lane_functions.h.
//
// The includer defines CUBELAB_OPCODE, CUBELAB_ROW or both. The columns of a row are:
//   the call's name, and for a variant the opcode that it shares;
//   its shape, its rate, its types on dav-2201, on dav-3510 and on registers, and its traits (vector_rows.h);
//   what it computes from its sources `a` and `b` and the old value of `dst`.
#ifndef CUBELAB_OPCODE
#define CUBELAB_OPCODE(op, inputs)
#endif
#ifndef CUBELAB_ROW
#define CUBELAB_ROW(name, op, ...)
#endif
#define CUBELAB_OPERATION(name, shape, ...) \
    CUBELAB_OPCODE(name, SourcesOf(Shape::shape)) CUBELAB_ROW(name, name, shape, __VA_ARGS__)
#define CUBELAB_VARIANT CUBELAB_ROW

// clang-format off
// Opcodes that have no call of their own name.
CUBELAB_OPCODE(Move, 1)
CUBELAB_OPCODE(Round, 1)
CUBELAB_OPCODE(AddLaneNumber, 2)
CUBELAB_OPCODE(ShiftRightRounded, 2)
CUBELAB_OPCODE(Less, 2)
CUBELAB_OPCODE(Greater, 2)
CUBELAB_OPCODE(Equal, 2)
CUBELAB_OPCODE(LessEqual, 2)
CUBELAB_OPCODE(GreaterEqual, 2)
CUBELAB_OPCODE(NotEqual, 2)
CUBELAB_OPCODE(MulAdd, 3)
CUBELAB_OPCODE(MulAddToOdd, 3)
CUBELAB_OPCODE(MulThenAdd, 3)
CUBELAB_OPCODE(Select, 3)
CUBELAB_OPCODE(HighProduct, 2)
CUBELAB_OPCODE(Requantise, 2)
CUBELAB_OPCODE(ScaledSum, 3)

CUBELAB_OPERATION(Abs,        UNARY,  ADDER,      FLOAT,   SIGNED,          SIGNED,          PLAIN,   abs(a))
CUBELAB_OPERATION(Neg,        UNARY,  ADDER,      NO,      SIGNED,          SIGNED,          PLAIN,   -a)
CUBELAB_OPERATION(Not,        UNARY,  FULL,       INT16,   INTEGER | FLOAT, INTEGER | FLOAT, ON_BITS, ~a)
CUBELAB_OPERATION(Exp,        UNARY,  ITERATED,   FLOAT,   FLOAT,           FLOAT,           FLUSHES, exp(a))
CUBELAB_OPERATION(Ln,         UNARY,  ITERATED,   FLOAT,   FLOAT,           FLOAT,           FLUSHES, log(a))
CUBELAB_OPERATION(Log2,       UNARY,  ITERATED,   NO,      NO,              FLOAT,           FLUSHES, log2(a))
CUBELAB_OPERATION(Log10,      UNARY,  ITERATED,   NO,      NO,              FLOAT,           FLUSHES, log10(a))
CUBELAB_OPERATION(Sqrt,       UNARY,  ITERATED,   FLOAT,   FLOAT,           FLOAT,           FLUSHES, sqrt(a))
CUBELAB_OPERATION(Rsqrt,      UNARY,  ROOT_GUESS, FLOAT,   FLOAT,           NO,              FLUSHES, 1 / sqrt(a))
CUBELAB_OPERATION(Reciprocal, UNARY,  GUESS,      FLOAT,   FLOAT | INT64,   NO,              FLUSHES, 1 / a)
CUBELAB_VARIANT(Log, Ln,      UNARY,  ITERATED,   NO,      NO,              FLOAT,           FLUSHES, log(a))
CUBELAB_VARIANT(Relu, Move,   UNARY,  FULL,       FLOAT | INT32, RECTIFIED, RECTIFIED,       RELU,    max(a, 0))

CUBELAB_OPERATION(Add,        BINARY, ADDER,      BASIC,   NUMBER,          NUMBER,          PLAIN,   a + b)
CUBELAB_OPERATION(Sub,        BINARY, ADDER,      BASIC,   NUMBER,          NUMBER,          PLAIN,   a - b)
CUBELAB_OPERATION(Mul,        BINARY, ADDER,      BASIC,   FACTOR,          FACTOR,          PLAIN,   a * b)
CUBELAB_OPERATION(Div,        BINARY, ITERATED,   FLOAT,   DIVIDEND,        DIVIDEND,        FLUSHES, a / b)
CUBELAB_OPERATION(Max,        BINARY, FULL,       BASIC,   NUMBER,          NUMBER,          PLAIN,   max(a, b))
CUBELAB_OPERATION(Min,        BINARY, FULL,       BASIC,   NUMBER,          NUMBER,          PLAIN,   min(a, b))
CUBELAB_OPERATION(And,        BINARY, FULL,       INT16,   INTEGER,         NUMBER,          ON_BITS, a & b)
CUBELAB_OPERATION(Or,         BINARY, FULL,       INT16,   INTEGER,         NUMBER,          ON_BITS, a | b)
CUBELAB_OPERATION(Xor,        BINARY, FULL,       NO,      NO,              NUMBER,          ON_BITS, a ^ b)
CUBELAB_OPERATION(Prelu,      BINARY, FULL,       NO,      FLOAT,           FLOAT,           PLAIN,   a < 0 ? a * b : a)
CUBELAB_OPERATION(AbsSub,     BINARY, ADDER,      NO,      FLOAT,           FLOAT | LONG,    PLAIN,   abs(a - b))
CUBELAB_VARIANT(FusedAbsSub, AbsSub, BINARY, ADDER, NO,    FLOAT,           FLOAT | LONG,    PLAIN,   abs(a - b))

CUBELAB_VARIANT(Adds, Add,        SCALAR, ADDER,    BASIC, NUMBER,          NUMBER,          PLAIN,   a + b)
CUBELAB_VARIANT(Subs, Sub,        SCALAR, ADDER,    NO,    FACTOR,          NO,              PLAIN,   a - b)
CUBELAB_VARIANT(Muls, Mul,        SCALAR, ADDER,    BASIC, FACTOR,          FACTOR,          PLAIN,   a * b)
CUBELAB_VARIANT(Divs, Div,        SCALAR, ITERATED, NO,    FLOAT | INT64,   NO,              PLAIN,   a / b)
CUBELAB_VARIANT(Maxs, Max,        SCALAR, FULL,     BASIC, NUMBER,          NUMBER,          PLAIN,   max(a, b))
CUBELAB_VARIANT(Mins, Min,        SCALAR, FULL,     BASIC, NUMBER,          NUMBER,          PLAIN,   min(a, b))
CUBELAB_VARIANT(Ands, And,        SCALAR, FULL,     NO,    INT16 | INT64,   NO,              ON_BITS, a & b)
CUBELAB_VARIANT(Ors, Or,          SCALAR, FULL,     NO,    INT16 | INT64,   NO,              ON_BITS, a | b)
CUBELAB_VARIANT(LeakyRelu, Prelu, SCALAR, FULL,     FLOAT, FLOAT,           FLOAT,           PLAIN,   a < 0 ? a * b : a)

CUBELAB_OPERATION(ShiftLeft,  SHIFT,          FULL, INT16 | INT32, INTEGER, INTEGER,         PLAIN,   a << b)
CUBELAB_OPERATION(ShiftRight, ROUNDING_SHIFT, FULL, INT16 | INT32, INTEGER, INTEGER,         PLAIN,   a >> b)
CUBELAB_VARIANT(ShiftLefts, ShiftLeft,   SCALAR_SHIFT, FULL, NO, NO,        INTEGER,         PLAIN,   a << b)
CUBELAB_VARIANT(ShiftRights, ShiftRight, SCALAR_SHIFT, FULL, NO, NO,        INTEGER,         PLAIN,   a >> b)

CUBELAB_VARIANT(AddRelu, Add,     BINARY, ADDER, FLOAT | INT16, FLOAT | INT16 | INT64, NO, RELU,           max(a + b, 0))
CUBELAB_VARIANT(SubRelu, Sub,     BINARY, ADDER, FLOAT | INT16, FLOAT | INT16 | INT64, NO, RELU,           max(a - b, 0))
CUBELAB_VARIANT(AddReluCast, Add, MIXED,  ADDER, FLOAT | INT16, FLOAT | INT16 | INT64, NO, RELU | NARROWS, max(a + b, 0))
CUBELAB_VARIANT(SubReluCast, Sub, MIXED,  ADDER, FLOAT | INT16, FLOAT | INT16 | INT64, NO, RELU | NARROWS, max(a - b, 0))
CUBELAB_VARIANT(MulCast, Mul,     MIXED,  ADDER, HALF,          HALF | LONG,           NO, NARROWS,        a * b)
CUBELAB_VARIANT(MulsCast, Mul,    TO_HALF, FULL, NO,            SINGLE,            SINGLE, NARROWS | ROUNDS_AWAY, a * b)
CUBELAB_VARIANT(FusedMulsCast, Mul, TO_HALF, FULL, NO,          SINGLE,            NO,     NARROWS | ROUNDS_AWAY, a * b)

CUBELAB_VARIANT(Axpy, MulAdd,            SCALED, ADDER,       FLOAT, FUSED, FUSED,     ADDS_TO_DST | MAY_WIDEN, a * b + dst)
CUBELAB_VARIANT(MulAddDst, MulAdd,       MIXED,  THREE_READS, FLOAT, FUSED, FACTOR,    ADDS_TO_DST | MAY_WIDEN, a * b + dst)
CUBELAB_VARIANT(FusedMulAdd, MulAdd,     BINARY, ADDER,       FLOAT, FUSED, NO,        SCALES_DST,        a * dst + b)
CUBELAB_VARIANT(MulDstAdd, MulAdd,       BINARY, ADDER,       NO,    NO,    ANY_FLOAT, SCALES_DST,        a * dst + b)
CUBELAB_VARIANT(FusedMulDstAdd, MulAdd,  BINARY, ADDER,       NO,    NO,    ANY_FLOAT, SCALES_DST,        a * dst + b)
CUBELAB_VARIANT(MulAddRelu, MulAdd,      BINARY, ADDER,       FLOAT, FUSED, NO,        SCALES_DST | RELU, max(a * dst + b, 0))
CUBELAB_VARIANT(FusedMulAddRelu, MulAdd, BINARY, ADDER,       FLOAT, FUSED, NO,        SCALES_DST | RELU, max(a * dst + b, 0))

CUBELAB_OPERATION(ExpSub,            TO_FLOAT, ITERATED, NO, FLOAT, FLOAT, MAY_WIDEN, exp(a - b))
CUBELAB_VARIANT(FusedExpSub, ExpSub, TO_FLOAT, ITERATED, NO, FLOAT, FLOAT, MAY_WIDEN, exp(a - b))
// clang-format on

#undef CUBELAB_OPCODE
#undef CUBELAB_ROW
#undef CUBELAB_OPERATION
#undef CUBELAB_VARIANT
