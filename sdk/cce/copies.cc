#include "sdk/cce/copies.h"

#include "sdk/cce/intrinsic_call.h"
#include "sdk/lower/copy.h"
#include "sdk/lower/copy_call.h"
#include "sdk/lower/pointer_copy.h"

using namespace cubelab;
using namespace cubelab::cce;
using namespace cubelab::sdk;
using AscendC::PaddingMode;

namespace {

/// A copy moves bytes, unless an atomic mode says what they are.
DType MovedType(const Call& call, const Pointer& dst)
{
    const isa::Atomic& atomic = call.Regs().atomic;
    return dst.space == Space::GM && atomic.op != isa::Atomic::Op::None ? atomic.type : DType::Uint8;
}

/// The pointer's type, if it has the width that the intrinsic's name gives.
DType OfWidth(const Pointer& pointer, int bits)
{
    return Bits(pointer.type) == bits ? pointer.type : IntegerType(bits / 8, false);
}

void CopyBlocks(const IntrinsicCall& call, const Pointer& dst, const Pointer& src,
                const AscendC::DataCopyParams& params)
{
    const DType type = MovedType(call, dst);
    copy::Blocks(call.Api(), At(dst, type), At(src, type), params);
}

}  // namespace

// clang-format off
#define CUBELAB_BLOCK_COPY(name, To, From)                                                                             \
    void name(To dst, From src, Hint /*stream*/, int32_t count, int32_t blocks, int32_t fromGap, int32_t toGap)        \
    {                                                                                                                  \
        CopyBlocks(CUBELAB_INTRINSIC, dst, src, {count, blocks, fromGap, toGap});                                      \
    }
CUBELAB_BLOCK_COPY(copy_gm_to_ubuf, InUb, InGm)
CUBELAB_BLOCK_COPY(copy_ubuf_to_gm, InGm, InUb)
CUBELAB_BLOCK_COPY(copy_ubuf_to_ubuf, InUb, InUb)
CUBELAB_BLOCK_COPY(copy_ubuf_to_cbuf, InL1, InUb)
CUBELAB_BLOCK_COPY(copy_cbuf_to_gm, InGm, InL1)

#define CUBELAB_COPIES_OF_WIDTH(bits, toNz)                                                                            \
    void copy_gm_to_ubuf_align_b##bits(InUb dst, InGm src, Hint /*stream*/, int32_t count, uint32_t bytes,             \
                                       int32_t left, int32_t right, int64_t fromGap, int64_t toGap)                    \
    {                                                                                                                  \
        const auto call = CUBELAB_INTRINSIC;                                                                           \
        const DType type = OfWidth(src, bits);                                                                         \
        CopyRunsIn(call, At(dst, type), At(src, type), {count, bytes, fromGap, toGap, 0}, {true, left, right, 0},      \
                   copy::PadValue(call, type), PaddingMode::Normal);                                                   \
    }                                                                                                                  \
    void copy_ubuf_to_gm_align_b##bits(InGm dst, InUb src, Hint /*stream*/, int32_t count, uint32_t bytes,             \
                                       int32_t left, int32_t right, int64_t fromGap, int64_t toGap)                    \
    {                                                                                                                  \
        const auto call = CUBELAB_INTRINSIC;                                                                           \
        call.Refuse(left != 0 || right != 0, "padding on the way to GM");                                              \
        const DType type = MovedType(call, dst);                                                                       \
        CopyRunsOut(call, At(dst, type), At(src, type), {count, bytes, fromGap, toGap, 0}, PaddingMode::Normal);       \
    }                                                                                                                  \
    void toNz(InL1 dst, InGm src, Hint /*stream*/, int32_t matrices, int32_t rows, int32_t columns,                    \
              int32_t fromMatrixStride, int32_t fromPitch, int32_t toColumnStride, int32_t toRowStride,                \
              int32_t toMatrixStride)                                                                                  \
    {                                                                                                                  \
        const DType type = OfWidth(src, bits);                                                                         \
        CopyToNz(CUBELAB_INTRINSIC, At(dst, type), At(src, type),                                                      \
                 {matrices, rows, columns, fromMatrixStride, fromPitch, toColumnStride, toRowStride, toMatrixStride},  \
                 false);                                                                                               \
    }
CUBELAB_COPIES_OF_WIDTH(8, copy_gm_to_cbuf_multi_nd2nz_b8)
CUBELAB_COPIES_OF_WIDTH(16, copy_gm_to_cbuf_multi_nd2nz_b16)
CUBELAB_COPIES_OF_WIDTH(32, copy_gm_to_cbuf_multi_nd2nz_b32s)

#define CUBELAB_STRIDED_BYTES_IN(name, To)                                                                             \
    void name(To dst, InGm src, Hint /*stream*/, int32_t count, uint32_t bytes, int32_t left, int32_t right,           \
              bool padsWithRegister, Hint /*cache*/, int64_t fromStride, int64_t toStride)                             \
    {                                                                                                                  \
        copy::RunsIn(CUBELAB_INTRINSIC, At(dst, src.type), At(src), {count, bytes, fromStride, toStride},              \
                     {left, right, padsWithRegister});                                                                 \
    }
CUBELAB_STRIDED_BYTES_IN(copy_gm_to_ubuf_align_v2, InUb)
CUBELAB_STRIDED_BYTES_IN(copy_gm_to_cbuf_align_v2, InL1)

#define CUBELAB_STRIDED_MATRIX_COPY(name, isColumnMajor)                                                               \
    void name(InL1 dst, InGm src, Hint /*stream*/, int64_t pitchBytes, Hint /*cache*/, int32_t rows, int64_t columns,  \
              int64_t matrixBytes, bool smallC0)                                                                       \
    {                                                                                                                  \
        copy::MatricesToNz(CUBELAB_INTRINSIC, At(dst, src.type), At(src),                                              \
                           {rows, columns, pitchBytes, matrixBytes, isColumnMajor, smallC0});                          \
    }
CUBELAB_STRIDED_MATRIX_COPY(copy_gm_to_cbuf_multi_nd2nz, false)
CUBELAB_STRIDED_MATRIX_COPY(copy_gm_to_cbuf_multi_dn2nz, true)
// clang-format on

void copy_ubuf_to_gm(InGm dst, InUb src, Hint /*stream*/, int32_t count, int32_t blocks, int32_t fromGap, int32_t toGap,
                     bm_t byteMode)
{
    const auto call = CUBELAB_INTRINSIC;
    call.Refuse(byteMode != BM_DISABLE, "the byte mode");
    CopyBlocks(call, dst, src, {count, blocks, fromGap, toGap});
}

void copy_gm_to_cbuf(InL1 dst, InGm src, Hint /*stream*/, int32_t count, int32_t blocks, int32_t fromGap, int32_t toGap,
                     int32_t padMode)
{
    const auto call = CUBELAB_INTRINSIC;
    call.Refuse(padMode != PAD_NONE, "a padding mode");
    CopyBlocks(call, dst, src, {count, blocks, fromGap, toGap});
}

// Its strides count blocks, and run from start to start (assumed).
void copy_gm_to_cbuf_v2(InL1 dst, InGm src, Hint stream, int32_t count, int32_t blocks, int32_t padMode, Hint /*cache*/,
                        int32_t fromStride, int32_t toStride)
{
    const auto call = CUBELAB_INTRINSIC;
    call.Require(Feature::WideCopyFields, "the form with strides");
    copy_gm_to_cbuf(dst, src, stream, count, blocks, fromStride - blocks, toStride - blocks, padMode);
}

void copy_ubuf_to_gm_align_v2(InGm dst, InUb src, Hint /*stream*/, int32_t count, uint32_t bytes, Hint /*cache*/,
                              int64_t toStride, int64_t fromStride)
{
    const auto call = CUBELAB_INTRINSIC;
    const DType type = MovedType(call, dst);
    copy::RunsOut(call, At(dst, type), At(src, type), {count, bytes, toStride, fromStride});
}

void copy_cbuf_to_ubuf(InUb dst, InL1 src, bool subBlock, int32_t count, int32_t blocks, int32_t fromGap, int32_t toGap)
{
    const auto call = CUBELAB_INTRINSIC;
    Operand to = At(dst, DType::Uint8);
    to.subBlock = subBlock ? 1 : 0;
    copy::Blocks(call.Api(), to, At(src, DType::Uint8), {count, blocks, fromGap, toGap});
}

// A bias without a type widens as half (assumed).
void copy_cbuf_to_bt(uint64_t dst, InL1 src, bool widens, int32_t count, int32_t length, int32_t fromGap, int32_t toGap)
{
    const auto call = CUBELAB_INTRINSIC;
    const DType type = src.isTyped ? src.type : widens ? DType::Fp16 : DType::Fp32;
    copy::Blocks(call.Api(), At({dst, Space::BiasTable}, widens ? DType::Fp32 : type), At(src, type),
                 {count, length, fromGap, toGap});
}

void copy_cbuf_to_fbuf(InFixpipeBuffer dst, InL1 src, int32_t count, int32_t length, int32_t fromGap, int32_t toGap)
{
    const auto call = CUBELAB_INTRINSIC;
    const Operand to = At(dst, DType::Uint64);
    const Operand from = At(src, DType::Uint64);
    if (!call.Arch().Has(Feature::WideCopyFields)) {
        return copy::Blocks(call.Api(), to, from, {count, length, fromGap, toGap});
    }
    constexpr int64_t UNIT = 64;
    const int64_t runs = call.Field("n_burst", count, 12);
    if (runs == 1) {
        return copy::Contiguous(call.Api(), to, from, length * UNIT);
    }
    if (const auto pipe = call.Route(from, to)) {
        const PairedAxis axis = {runs, length * UNIT + fromGap * BLOCK_BYTES, (length + toGap) * UNIT};
        IssueCopy(call, {to, from, length * UNIT, {axis}}, *pipe);
    }
}

// The card has a padding register for each of these, and the model one for all.
void set_mov_pad_val(uint64_t bits) { CUBELAB_CALL(__func__).Regs().copyPadValue = RepeatLowBits(bits, 32); }
void set_pad_val_outtoub(uint64_t bits) { set_mov_pad_val(bits); }
void set_pad_val_outtol1(uint64_t bits) { set_mov_pad_val(bits); }
void set_mte2_nz_para(uint64_t config) { CUBELAB_CALL(__func__).Regs().nzConfig = config; }
