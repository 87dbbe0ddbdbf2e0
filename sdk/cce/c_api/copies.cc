#include "sdk/cce/c_api/copies.h"

#include "model/rules/copy.h"
#include "sdk/cce/c_api/definition.h"
#include "sdk/cce/cube.h"
#include "sdk/lower/copy.h"

using namespace cubelab;
using namespace cubelab::cce;
using namespace cubelab::sdk;

namespace {

bool CountsBytes(const Call& call) { return call.Arch().Has(Feature::WideCopyFields); }

/// Drops what is less than a block.
void CopyBlocks(const IntrinsicCall& call, const Pointer& dst, const Pointer& src, DType type, uint32_t bytes)
{
    copy::Contiguous(call.Api(), At(dst, type), At(src, type), bytes);
}

void RunsIn(const Call& call, InUb dst, InGm src, int32_t count, uint32_t bytes, int32_t left, int32_t right,
            int64_t fromGap, int64_t toGap)
{
    call.Expect(Bits(src.type) <= 32 || left + right == 0, rules::WIDE_TYPES_ARE_NOT_PADDED);
    const auto intrinsic = Bits(src.type) <= 8    ? copy_gm_to_ubuf_align_b8
                           : Bits(src.type) == 16 ? copy_gm_to_ubuf_align_b16
                                                  : copy_gm_to_ubuf_align_b32;
    intrinsic(dst, src, 0, count, bytes, left, right, fromGap, toGap);
}

/// Between GM and UB.
void CopyBytes(const Call& call, InUb dst, InGm src, uint32_t bytes)
{
    CountsBytes(call) ? copy_gm_to_ubuf_align_v2(dst, src, 0, 1, bytes, 0, 0, false, 0, 0, 0)
                      : RunsIn(call, dst, src, 1, bytes, 0, 0, 0, 0);
}

void CopyBytes(const Call& call, InGm dst, InUb src, uint32_t bytes)
{
    CountsBytes(call) ? copy_ubuf_to_gm_align_v2(dst, src, 0, 1, bytes, 0, 0, 0)
                      : copy_ubuf_to_gm_align_b8(dst, src, 0, 1, bytes, 0, 0, 0, 0);
}

/// The pages ask for whole blocks, but for the _align calls of dav-2201. Only its other calls drop the rest.
template <class To, class From>
void CopyBySize(const IntrinsicCall& call, To dst, From src, uint32_t bytes, bool isAlignCall)
{
    if (!CountsBytes(call) && !isAlignCall) {
        return CopyBlocks(call, dst, src, src.type, bytes);
    }
    call.Expect(!CountsBytes(call) || bytes % BLOCK_BYTES == 0, rules::SIZE_IS_WHOLE_BLOCKS, "has a size of {} bytes",
                bytes);
    CopyBytes(call, dst, src, bytes);
}

/// The vendor has one overload for pointers to void, and others for pairs of pointers to these.
bool LoadsFractals(InL1 dst, InGm src)
{
    using enum DType;
    return dst.isTyped && src.isTyped && dst.type == src.type &&
           EnumSet{Int8, Uint8, Fp16, Bf16, Fp32, Int32, Uint32}.Has(src.type);
}

}  // namespace

// clang-format off
#define CUBELAB_BY_SIZE(name, To, From, ...) CUBELAB_DEFINE_WITH_SYNC(name, (To dst, From src, uint32_t bytes), __VA_ARGS__)
CUBELAB_BY_SIZE(asc_copy_gm2ub, InUb, InGm, CopyBySize(call, dst, src, bytes, false))
CUBELAB_BY_SIZE(asc_copy_ub2gm, InGm, InUb, CopyBySize(call, dst, src, bytes, false))
CUBELAB_BY_SIZE(asc_copy_gm2ub_align, InUb, InGm, CopyBySize(call, dst, src, bytes, true))
CUBELAB_BY_SIZE(asc_copy_ub2gm_align, InGm, InUb, CopyBySize(call, dst, src, bytes, true))
CUBELAB_BY_SIZE(asc_copy_ub2ub, InUb, InUb, CopyBlocks(call, dst, src, src.type, bytes))
CUBELAB_BY_SIZE(asc_copy_ub2l1, InL1, InUb, CopyBlocks(call, dst, src, src.type, bytes))
CUBELAB_BY_SIZE(asc_copy_gm2l1, InL1, InGm, CopyBlocks(call, dst, src, src.type, bytes))
CUBELAB_BY_SIZE(asc_copy_l12fb, InFixpipeBuffer, InL1, CopyBlocks(call, dst, src, DType::Uint64, bytes))
CUBELAB_BY_SIZE(asc_copy_l12bt, uint64_t, InL1,
                CopyBlocks(call, {dst, Space::BiasTable}, src, src.isTyped ? src.type : DType::Fp32, bytes))

#define CUBELAB_RUNS(To, From) (To dst, From src, int32_t count, int32_t length, int32_t fromGap, int32_t toGap)
#define CUBELAB_IN_BLOCKS(intrinsic) intrinsic(dst, src, 0, count, length, fromGap, toGap)
#define CUBELAB_GM_AND_UB_STRIDES                                                                                      \
    call.Stride("the stride in GM", fromGap, 16, count), call.Stride("the stride in UB", toGap, 16, count)
CUBELAB_DEFINE(asc_copy_gm2ub, CUBELAB_RUNS(InUb, InGm),
               !CountsBytes(call) ? CUBELAB_IN_BLOCKS(copy_gm_to_ubuf)
                                  : copy_gm_to_ubuf_align_v2(dst, src, 0, count, call.Field("len_burst", length, 16),
                                                             0, 0, false, 0, CUBELAB_GM_AND_UB_STRIDES))
CUBELAB_DEFINE(asc_copy_ub2gm, CUBELAB_RUNS(InGm, InUb),
               !CountsBytes(call) ? CUBELAB_IN_BLOCKS(copy_ubuf_to_gm)
                                  : copy_ubuf_to_gm_align_v2(dst, src, 0, count, call.Field("len_burst", length, 16),
                                                             0, CUBELAB_GM_AND_UB_STRIDES))
CUBELAB_DEFINE(asc_copy_ub2ub, CUBELAB_RUNS(InUb, InUb), CUBELAB_IN_BLOCKS(copy_ubuf_to_ubuf))
CUBELAB_DEFINE(asc_copy_ub2l1, CUBELAB_RUNS(InL1, InUb), CUBELAB_IN_BLOCKS(copy_ubuf_to_cbuf))
CUBELAB_DEFINE_WITH_SYNC(asc_copy_l12gm, CUBELAB_RUNS(InGm, InL1), CUBELAB_IN_BLOCKS(copy_cbuf_to_gm))
CUBELAB_DEFINE(asc_copy_l12fb, CUBELAB_RUNS(InFixpipeBuffer, InL1),
               copy_cbuf_to_fbuf(dst, src, count, length, fromGap, toGap))
CUBELAB_DEFINE_WITH_SYNC(asc_copy_gm2l1, CUBELAB_RUNS(InL1, InGm),
                         LoadsFractals(dst, src) ? load_gm_to_cbuf(dst, src, count, length, fromGap, toGap, 0, inc)
                                                 : copy_gm_to_cbuf(dst, src, 0, count, length, fromGap, toGap, PAD_NONE))

CUBELAB_DEFINE(asc_copy_l12bt,
               (uint64_t dst, InL1 src, bool widens, int32_t count, int32_t length, int32_t fromGap, int32_t toGap),
               copy_cbuf_to_bt(dst, src, widens, count, length, fromGap, toGap))
CUBELAB_DEFINE_WITH_SYNC(asc_copy_l12ub,
                         (InUb dst, InL1 src, bool subBlock, int32_t count, int32_t blocks, int32_t fromGap, int32_t toGap),
                         copy_cbuf_to_ubuf(dst, src, subBlock, count, blocks, fromGap, toGap))

#define CUBELAB_GAPS(To, From)                                                                                         \
    (To dst, From src, int32_t count, uint32_t bytes, int32_t left, int32_t right, int64_t fromGap, int64_t toGap)
CUBELAB_DEFINE(asc_copy_gm2ub_align, CUBELAB_GAPS(InUb, InGm),
               RunsIn(call, dst, src, count, bytes, left, right, fromGap, toGap))
CUBELAB_DEFINE(asc_copy_ub2gm_align, CUBELAB_GAPS(InGm, InUb),
               copy_ubuf_to_gm_align_b8(dst, src, 0, count, bytes, left, right, fromGap, toGap))

#define CUBELAB_STRIDES_IN(DEFINE, name, To, intrinsic)                                                                \
    DEFINE(name,                                                                                                       \
           (To dst, InGm src, int32_t count, uint32_t bytes, int32_t left, int32_t right, bool padsWithRegister,       \
            Hint cache, int64_t fromStride, int64_t toStride),                                                         \
           intrinsic(dst, src, 0, count, bytes, left, right, padsWithRegister, cache, fromStride, toStride))
CUBELAB_STRIDES_IN(CUBELAB_DEFINE, asc_copy_gm2ub_align, InUb, copy_gm_to_ubuf_align_v2)
CUBELAB_STRIDES_IN(CUBELAB_DEFINE_WITH_SYNC, asc_copy_gm2l1_align, InL1, copy_gm_to_cbuf_align_v2)
CUBELAB_DEFINE(asc_copy_ub2gm_align,
               (InGm dst, InUb src, int32_t count, uint32_t bytes, Hint cache, int64_t toStride, int64_t fromStride),
               copy_ubuf_to_gm_align_v2(dst, src, 0, count, bytes, cache, toStride, fromStride))

CUBELAB_DEFINE_WITH_SYNC(asc_copy_gm2l1,
                         (InL1 dst, InGm src, int32_t count, int32_t blocks, int32_t padMode, int32_t fromStride,
                          int32_t toStride),
                         copy_gm_to_cbuf_v2(dst, src, 0, count, blocks, padMode, 0, fromStride, toStride))
CUBELAB_DEFINE_WITH_SYNC(asc_copy_gm2l1,
                         (InL1 dst, InGm src, uint32_t firstRow, uint32_t firstColumn, int32_t toStride, int32_t rows,
                          int32_t columns, int32_t decompression, Hint cache),
                         load_gm_to_cbuf_2dv2(dst, src, firstRow, firstColumn, toStride, rows, columns, 0, decompression,
                                              cache))

CUBELAB_DEFINE_WITH_SYNC(asc_copy_gm2l1_nd2nz,
                         (InL1 dst, InGm src, int32_t matrices, int32_t rows, int32_t columns, int32_t fromMatrixStride,
                          int32_t fromPitch, int32_t toColumnStride, int32_t toRowStride, int32_t toMatrixStride),
                         copy::ToNz(call.Api(), At(dst, src.type), At(src),
                                    {matrices, rows, columns, fromMatrixStride, fromPitch, toColumnStride, toRowStride,
                                     toMatrixStride},
                                    false))
#define CUBELAB_MATRICES(name, intrinsic)                                                                              \
    CUBELAB_DEFINE_WITH_SYNC(name,                                                                                     \
                             (InL1 dst, InGm src, int64_t pitchBytes, Hint cache, int32_t rows, int64_t columns,       \
                              int64_t matrixBytes, bool smallC0),                                                      \
                             intrinsic(dst, src, 0, pitchBytes, cache, rows, columns, matrixBytes, smallC0))
CUBELAB_MATRICES(asc_copy_gm2l1_nd2nz, copy_gm_to_cbuf_multi_nd2nz)
CUBELAB_MATRICES(asc_copy_gm2l1_dn2nz, copy_gm_to_cbuf_multi_dn2nz)

CUBELAB_DEFINE(asc_set_copy_pad_val, (Number value), SetCopyPadValue(call.Api(), value.pattern))
CUBELAB_DEFINE(asc_set_gm2ub_pad, (uint32_t bits), set_pad_val_outtoub(bits))
CUBELAB_DEFINE(asc_set_gm2l1_pad, (uint32_t bits), set_pad_val_outtol1(bits))
CUBELAB_DEFINE(asc_set_gm2l1_nz_para, (uint64_t config), set_mte2_nz_para(config))
// clang-format on
