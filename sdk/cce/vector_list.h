// The vector intrinsics that work lane by lane. A row has the intrinsic, the C API's name for it, and the row of
// model/isa/vector_table.h or the types and the rounding. The includer defines the macros, and this file removes them.

// clang-format off
CUBELAB_UNARY(vabs, asc_abs, Abs)
CUBELAB_UNARY(vexp, asc_exp, Exp)
CUBELAB_UNARY(vln, asc_log, Ln)
CUBELAB_UNARY(vnot, asc_not, Not)
CUBELAB_UNARY(vrec, asc_rcp, Reciprocal)
CUBELAB_UNARY(vrelu, asc_relu, Relu)
CUBELAB_UNARY(vrsqrt, asc_rsqrt, Rsqrt)
CUBELAB_UNARY(vsqrt, asc_sqrt, Sqrt)

CUBELAB_BINARY(vadd, asc_add, Add)
CUBELAB_BINARY(vsub, asc_sub, Sub)
CUBELAB_BINARY(vmul, asc_mul, Mul)
CUBELAB_BINARY(vdiv, asc_div, Div)
CUBELAB_BINARY(vmax, asc_max, Max)
CUBELAB_BINARY(vmin, asc_min, Min)
CUBELAB_BINARY(vand, asc_and, And)
CUBELAB_BINARY(vor, asc_or, Or)
CUBELAB_BINARY(vmla, asc_fma, MulAddDst)
CUBELAB_BINARY(vmadd, asc_mul_add, FusedMulAdd)
CUBELAB_BINARY(vmaddrelu, asc_mul_add_relu, FusedMulAddRelu)
CUBELAB_BINARY(vmulconv_f162s8, asc_mul_cast_half2int8, MulCast)
CUBELAB_BINARY(vmulconv_f162u8, asc_mul_cast_half2uint8, MulCast)

CUBELAB_WITH_SCALAR(vadds, asc_add_scalar, Adds)
CUBELAB_WITH_SCALAR(vmuls, asc_mul_scalar, Muls)
CUBELAB_WITH_SCALAR(vmaxs, asc_max_scalar, Maxs)
CUBELAB_WITH_SCALAR(vmins, asc_min_scalar, Mins)
CUBELAB_WITH_SCALAR(vlrelu, asc_leakyrelu, LeakyRelu)
CUBELAB_WITH_SCALAR(vaxpy, asc_axpy, Axpy)
CUBELAB_WITH_SCALAR(vshl, asc_shiftleft, ShiftLeft)

// vcmpv_eq, vcmpvs_eq, asc_eq, asc_eq_scalar, and so on.
CUBELAB_COMPARISON(eq, EQ)
CUBELAB_COMPARISON(ne, NE)
CUBELAB_COMPARISON(lt, LT)
CUBELAB_COMPARISON(le, LE)
CUBELAB_COMPARISON(gt, GT)
CUBELAB_COMPARISON(ge, GE)

#define CUBELAB_ROUNDINGS(intrinsic, name, from, to)                                                                   \
    CUBELAB_CONVERSION(intrinsic##r, name##_rn, from, to, CAST_RINT)                                                   \
    CUBELAB_CONVERSION(intrinsic##a, name##_rna, from, to, CAST_ROUND)                                                 \
    CUBELAB_CONVERSION(intrinsic##f, name##_rd, from, to, CAST_FLOOR)                                                  \
    CUBELAB_CONVERSION(intrinsic##c, name##_ru, from, to, CAST_CEIL)                                                   \
    CUBELAB_CONVERSION(intrinsic##z, name##_rz, from, to, CAST_TRUNC)
CUBELAB_ROUNDINGS(vconv_f322f32, asc_float2float, Fp32, Fp32)
CUBELAB_ROUNDINGS(vconv_f322f16, asc_float2half, Fp32, Fp16)
CUBELAB_ROUNDINGS(vconv_f322bf16, asc_float2bfloat16, Fp32, Bf16)
CUBELAB_ROUNDINGS(vconv_f322s64, asc_float2int64, Fp32, Int64)
CUBELAB_ROUNDINGS(vconv_f322s32, asc_float2int32, Fp32, Int32)
CUBELAB_ROUNDINGS(vconv_f322s16, asc_float2int16, Fp32, Int16)
CUBELAB_ROUNDINGS(vconv_f162s32, asc_half2int32, Fp16, Int32)
CUBELAB_ROUNDINGS(vconv_f162s16, asc_half2int16, Fp16, Int16)
CUBELAB_ROUNDINGS(vconv_f162s8, asc_half2int8, Fp16, Int8)
CUBELAB_ROUNDINGS(vconv_f162u8, asc_half2uint8, Fp16, Uint8)
CUBELAB_ROUNDINGS(vconv_f162s4, asc_half2int4, Fp16, Int4)
CUBELAB_ROUNDINGS(vconv_bf162s32, asc_bfloat162int32, Bf16, Int32)
CUBELAB_ROUNDINGS(vconv_s642f32, asc_int642float, Int64, Fp32)
CUBELAB_ROUNDINGS(vconv_s322f32, asc_int322float, Int32, Fp32)
CUBELAB_ROUNDINGS(vconv_s162f16, asc_int162half, Int16, Fp16)
CUBELAB_CONVERSION(vconv_f322f16o, asc_float2half_ro, Fp32, Fp16, CAST_ODD)
CUBELAB_CONVERSION(vconv_f322f16, asc_float2half, Fp32, Fp16, CAST_NONE)
CUBELAB_CONVERSION(vconv_f162f32, asc_half2float, Fp16, Fp32, CAST_NONE)
CUBELAB_CONVERSION(vconv_f162s8, asc_half2int8, Fp16, Int8, CAST_NONE)
CUBELAB_CONVERSION(vconv_f162u8, asc_half2uint8, Fp16, Uint8, CAST_NONE)
CUBELAB_CONVERSION(vconv_f162s4, asc_half2int4, Fp16, Int4, CAST_NONE)
CUBELAB_CONVERSION(vconv_bf162f32, asc_bfloat162float, Bf16, Fp32, CAST_NONE)
CUBELAB_CONVERSION(vconv_s642s32, asc_int642int32, Int64, Int32, CAST_NONE)
CUBELAB_CONVERSION(vconv_s322s64, asc_int322int64, Int32, Int64, CAST_NONE)
CUBELAB_CONVERSION(vconv_s322s16, asc_int322int16, Int32, Int16, CAST_NONE)
CUBELAB_CONVERSION(vconv_s322f32, asc_int322float, Int32, Fp32, CAST_NONE)
CUBELAB_CONVERSION(vconv_deq, asc_deq_int322half, Int32, Fp16, CAST_NONE)
CUBELAB_CONVERSION(vconv_s162f32, asc_int162float, Int16, Fp32, CAST_NONE)
CUBELAB_CONVERSION(vconv_s162f16, asc_int162half, Int16, Fp16, CAST_NONE)
CUBELAB_CONVERSION(vconv_s82f16, asc_int82half, Int8, Fp16, CAST_NONE)
CUBELAB_CONVERSION(vconv_u82f16, asc_uint82half, Uint8, Fp16, CAST_NONE)
CUBELAB_CONVERSION(vconv_s42f16, asc_int42half, Int4, Fp16, CAST_NONE)
// clang-format on

#undef CUBELAB_ROUNDINGS
#undef CUBELAB_UNARY
#undef CUBELAB_BINARY
#undef CUBELAB_WITH_SCALAR
#undef CUBELAB_COMPARISON
#undef CUBELAB_CONVERSION
