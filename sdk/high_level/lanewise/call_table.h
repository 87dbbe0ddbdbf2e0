// The high-level calls that work lane by lane, a row for each. Their enumeration, the kernel's checks and the host's
// buffer sizes come from here. A new call is a row, a formula `NameOf` and a front.
//
// The includer defines CUBELAB_LANE_CALL. The columns, whose words call_facts.h explains, are:
//   the call's name;
//   the types of its first source, on dav-2201 and on dav-3510;
//   where it computes 16-bit floats as floats;
//   the card's work buffer in elements for each element, for 32-bit and for 16-bit types, and its shortest piece;
//   its traits.
// clang-format off
CUBELAB_LANE_CALL(Gelu,         FLOAT,     FLOAT,     ON_REQUEST,   2,  2, 32, WRITES_LAST)
CUBELAB_LANE_CALL(FasterGelu,   FLOAT,     FLOAT,     ON_REQUEST,   1,  1, 32, WRITES_LAST)
CUBELAB_LANE_CALL(FasterGeluV2, FLOAT,     FLOAT,     ON_REQUEST,   3,  3, 32, WRITES_LAST)
CUBELAB_LANE_CALL(Sigmoid,      FLOAT,     FLOAT,     IN_REGISTERS, 1,  1, 32, NONE)
CUBELAB_LANE_CALL(Silu,         FLOAT,     FLOAT,     NEVER,        0,  0,  0, REREADS_FIRST)
CUBELAB_LANE_CALL(Swish,        FLOAT,     FLOAT,     NEVER,        0,  0,  0, REREADS_FIRST)
CUBELAB_LANE_CALL(SwiGLU,       FLOAT,     FLOAT,     ALWAYS,       0,  6, 16, REREADS_BOTH)
CUBELAB_LANE_CALL(GeGLU,        FLOAT,     FLOAT,     ALWAYS,       0,  4, 16, REREADS_BOTH)
CUBELAB_LANE_CALL(ReGlu,        ANY_FLOAT, ANY_FLOAT, ALWAYS,       0,  6, 32, REREADS_FIRST)

CUBELAB_LANE_CALL(Exp,          FLOAT,     FLOAT,     ALWAYS,       3,  8,  8, REUSES)
CUBELAB_LANE_CALL(Log,          FLOAT,     FLOAT,     NEVER,        0,  0,  0, NONE)
CUBELAB_LANE_CALL(Log2,         FLOAT,     FLOAT,     ALWAYS,       0,  2, 32, NONE)
CUBELAB_LANE_CALL(Log10,        FLOAT,     FLOAT,     IN_REGISTERS, 0,  0,  0, NONE)
CUBELAB_LANE_CALL(Power,        BASE,      WIDE_BASE, ALWAYS,       4, 14, 16, REREADS_SECOND | MAY_REREAD)
CUBELAB_LANE_CALL(Sinh,         FLOAT,     FLOAT,     ALWAYS,       1,  4, 32, NONE)
CUBELAB_LANE_CALL(Cosh,         FLOAT,     FLOAT,     ALWAYS,       2,  6, 32, NONE)
CUBELAB_LANE_CALL(Tanh,         FLOAT,     FLOAT,     ALWAYS,       1,  4, 32, NONE)
CUBELAB_LANE_CALL(Asinh,        FLOAT,     FLOAT,     ALWAYS,       3,  3, 32, NONE)
CUBELAB_LANE_CALL(Acosh,        FLOAT,     FLOAT,     ALWAYS,       1,  2, 32, NONE)
CUBELAB_LANE_CALL(Atanh,        FLOAT,     FLOAT,     ALWAYS,       1,  4, 32, NONE)

CUBELAB_LANE_CALL(Sin,          FLOAT,     FLOAT,     ALWAYS,       3,  8, 32, REUSES)
CUBELAB_LANE_CALL(Cos,          FLOAT,     FLOAT,     ALWAYS,       3,  8, 32, REUSES)
CUBELAB_LANE_CALL(SinCos,       NO,        FLOAT,     ALWAYS,       0,  0,  0, NONE)
CUBELAB_LANE_CALL(Tan,          FLOAT,     FLOAT,     ALWAYS,       4, 10, 32, NONE)
CUBELAB_LANE_CALL(Asin,         FLOAT,     FLOAT,     ALWAYS,       2,  6, 32, REREADS_FIRST)
CUBELAB_LANE_CALL(Acos,         FLOAT,     FLOAT,     ALWAYS,       2,  6, 32, REREADS_FIRST)
CUBELAB_LANE_CALL(Atan,         FLOAT,     FLOAT,     ALWAYS,       5, 12, 32, NONE)

CUBELAB_LANE_CALL(Erf,          FLOAT,     FLOAT,     ALWAYS,       3,  8, 32, NONE)
CUBELAB_LANE_CALL(Erfc,         FLOAT,     FLOAT,     ALWAYS,       7, 16, 16, NONE)
CUBELAB_LANE_CALL(Lgamma,       FLOAT,     FLOAT,     ALWAYS,       8, 26, 32, REUSES)
CUBELAB_LANE_CALL(Digamma,      FLOAT,     FLOAT,     ALWAYS,       7, 16, 32, REUSES | REREADS_FIRST)

CUBELAB_LANE_CALL(Floor,        FLOAT,     FLOAT,     IN_MEMORY,    0,  2, 32, NONE)
CUBELAB_LANE_CALL(Ceil,         FLOAT,     FLOAT,     IN_MEMORY,    1,  2, 32, NONE)
CUBELAB_LANE_CALL(Trunc,        FLOAT,     FLOAT,     IN_MEMORY,    1,  2, 32, NONE)
CUBELAB_LANE_CALL(Round,        FLOAT,     FLOAT,     IN_MEMORY,    0,  1, 64, NONE)
CUBELAB_LANE_CALL(Rint,         NO,        FLOAT,     NEVER,        0,  0,  0, NONE)
CUBELAB_LANE_CALL(Frac,         FLOAT,     FLOAT,     ALWAYS,       0,  4, 32, REREADS_FIRST)
CUBELAB_LANE_CALL(Fmod,         FLOAT,     FLOAT,     ALWAYS,       1,  8, 32, REREADS_BOTH)
CUBELAB_LANE_CALL(Fma,          NO,        FLOAT,     NEVER,        0,  0,  0, NONE)
CUBELAB_LANE_CALL(Axpy,         FLOAT,     FLOAT,     IN_MEMORY,    0,  4, 16, NONE)
CUBELAB_LANE_CALL(Hypot,        NO,        ANY_FLOAT, ALWAYS,       0,  0,  0, NONE)
CUBELAB_LANE_CALL(Sign,         FLOAT,  FLOAT | LONG, NEVER,        3,  3, 32, REREADS_FIRST)
CUBELAB_LANE_CALL(Clamp,        NO,        NUMBER,    NEVER,        0,  0,  0, NONE)
CUBELAB_LANE_CALL(ClampMax,     FLOAT,     FLOAT,     NEVER,        0,  0,  0, NONE)
CUBELAB_LANE_CALL(ClampMin,     FLOAT,     FLOAT,     NEVER,        0,  0,  0, NONE)

CUBELAB_LANE_CALL(Xor,          INT16,     INT16,     NEVER,        1,  1, 32, REREADS_BOTH)
CUBELAB_LANE_CALL(BitwiseAnd,   NO,        INTEGER,   NEVER,        0,  0,  0, NONE)
CUBELAB_LANE_CALL(BitwiseOr,    NO,        INTEGER,   NEVER,        0,  0,  0, NONE)
CUBELAB_LANE_CALL(BitwiseXor,   NO,        INTEGER,   NEVER,        0,  0,  0, NONE)
CUBELAB_LANE_CALL(BitwiseNot,   NO,        INTEGER,   NEVER,        0,  0,  0, NONE)
CUBELAB_LANE_CALL(LogicalAnd,   NO,        NUMBER,    NEVER,        0,  0,  0, NONE)
CUBELAB_LANE_CALL(LogicalAnds,  NO,        NUMBER,    NEVER,        0,  0,  0, NONE)
CUBELAB_LANE_CALL(LogicalOr,    NO,        NUMBER,    NEVER,        0,  0,  0, NONE)
CUBELAB_LANE_CALL(LogicalOrs,   NO,        NUMBER,    NEVER,        0,  0,  0, NONE)
CUBELAB_LANE_CALL(LogicalXor,   NO,        NUMBER,    NEVER,        0,  0,  0, NONE)
CUBELAB_LANE_CALL(LogicalNot,   NO,        NUMBER,    NEVER,        0,  0,  0, NONE)
CUBELAB_LANE_CALL(IsNan,        NO,        FLOAT,     NEVER,        0,  0,  0, NONE)
CUBELAB_LANE_CALL(IsInf,        NO,        FLOAT,     NEVER,        0,  0,  0, NONE)
CUBELAB_LANE_CALL(IsFinite,     NO,        ANY_FLOAT, NEVER,        0,  0,  0, NONE)
CUBELAB_LANE_CALL(Where,        NO,        NUMBER,    NEVER,        0,  0,  0, NONE)
// clang-format on

#undef CUBELAB_LANE_CALL
