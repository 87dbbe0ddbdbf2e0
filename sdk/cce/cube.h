// The compiler's built-in loads, products and Fixpipe copies.
#pragma once

#include "sdk/cce/arguments.h"

#if CUBELAB_MAY_BE_CORE
namespace cubelab::cce {

/// On dav-2201: the first fractal, the repeats, the source's stride, the gap, a stream id, transposition, direction.
/// On dav-3510: the fields of LoadData2DParamsV2.
template <class To>
using Load = void(To dst, InL1 src, int32_t, int32_t, int32_t, int32_t, int32_t, int32_t, int32_t);
template <class To>
using GaplessLoad = void(To dst, InL1 src, int32_t first, int32_t count, int32_t fromStride, Hint stream,
                         bool transposes);
template <class To>
using LoadFromGm = void(To dst, InGm src, int32_t first, int32_t count, int32_t fromStride, int32_t toGap, Hint stream,
                        int32_t direction);
template <class To>
using GaplessLoadFromGm = void(To dst, InGm src, int32_t first, int32_t count, int32_t fromStride, Hint stream);
/// set_mte2_src_para gives the source's stride.
using TileLoadFromGm = void(InL1 dst, InGm src, uint32_t firstRow, uint32_t firstColumn, int32_t toStride, int32_t rows,
                            int32_t columns, Hint stream, int32_t decompression, Hint cache);
/// With the fields of LoadData2DMxParams. Scales go to a sixteenth of their operand's address.
using ScaleLoad = void(uint64_t dst, InL1 src, int32_t x, int32_t y, int32_t xStep, int32_t yStep, int32_t fromStride,
                       int32_t toStride);
/// dav-3510 adds the gap between the fractals of a square in the source.
template <class To, class... FromPartGap>
using SquareLoad = void(To dst, InL1 src, int32_t first, int32_t count, int32_t fromStride, int32_t toGap,
                        int32_t direction, int32_t toPartGap, FromPartGap...);
template <class To>
using ImageLoad = void(To dst, InL1 src, int32_t columns, int32_t rows, int32_t firstColumn, int32_t firstRow,
                       uint8_t stepW, uint8_t stepH, uint8_t tapsW, uint8_t tapsH, uint8_t spreadW, uint8_t spreadH,
                       bool moreTapsW, bool moreTapsH, bool transposes, bool rightMap, int32_t channels);
/// The configuration has the repeats, the blocks and the gap, 16 bits apart. An integer value is a pattern of 32 bits.
template <class To>
using Fill = void(To dst, uint64_t config, Number value);

/// `special` is kDirectionAlign on dav-2201 and disableGemv on dav-3510. The upper half of `c` is the bias's address.
using Product = void(InL0C c, InL0A a, InL0B b, int32_t m, int32_t k, int32_t n, uint8_t unitFlag, bool special,
                     bool fromBiasTable, bool fromZero);
using BiasedProduct = void(InL0C c, InL0A a, InL0B b, uint64_t bias, int32_t m, int32_t k, int32_t n, uint8_t unitFlag,
                           bool special, bool fromBiasTable, bool fromZero);
using OffsetProduct = void(InL0C c, InL0A a, InL0B b, int32_t m, int32_t k, int32_t n, uint8_t featureOffset,
                           uint8_t maskOffset, uint8_t unitFlag, bool special, bool offsetsWeights, bool fromBiasTable,
                           bool fromZero);

using SparseProduct = void(InL0C c, InL0A a, InL0B b, int32_t m, int32_t k, int32_t n, uint8_t unitFlag,
                           bool fromBiasTable, bool fromZero);

/// The stride of NZ output counts blocks.
template <class To>
using ResultCopy = void(To dst, InL0C src, Hint stream, int32_t columns, int32_t rows, int64_t toStride,
                        int32_t fromStride, uint8_t unitFlag, uint64_t quantMode, uint8_t relu, bool splitsChannels,
                        bool toNd);
/// On dav-3510, where the stride of NZ output counts elements. `Target` is a cache hint, or says which UBs.
template <class To, class... Target>
using WideResultCopy = void(To dst, InL0C src, Hint stream, int32_t columns, int32_t rows, int64_t toStride,
                            int32_t fromStride, Target..., uint8_t clipRelu, uint8_t unitFlag, uint64_t quantMode,
                            uint8_t relu, bool splitsChannels, bool toNd, uint64_t quantPost, uint8_t reluPost,
                            bool clipReluPost, bool enhancesLoop, uint8_t elementwise, bool antiquantises,
                            bool mergesLoop, bool padsC0, bool winograd, bool broadcasts, bool toDn);

}  // namespace cubelab::cce

// clang-format off
CUBELAB_CUBE_LOWERING cubelab::cce::Load<cubelab::cce::InL0A> load_cbuf_to_ca, load_cbuf_to_ca_s4;
CUBELAB_CUBE_LOWERING cubelab::cce::Load<cubelab::cce::InL0B> load_cbuf_to_cb, load_cbuf_to_cb_s4;
CUBELAB_CUBE_LOWERING cubelab::cce::GaplessLoad<cubelab::cce::InL0A> load_cbuf_to_ca;
CUBELAB_CUBE_LOWERING cubelab::cce::GaplessLoad<cubelab::cce::InL0B> load_cbuf_to_cb;
CUBELAB_CUBE_LOWERING cubelab::cce::LoadFromGm<cubelab::cce::InL0A> load_gm_to_ca;
CUBELAB_CUBE_LOWERING cubelab::cce::LoadFromGm<cubelab::cce::InL0B> load_gm_to_cb;
CUBELAB_CUBE_LOWERING cubelab::cce::LoadFromGm<cubelab::cce::InL1> load_gm_to_cbuf;
CUBELAB_CUBE_LOWERING cubelab::cce::GaplessLoadFromGm<cubelab::cce::InL0A> load_gm_to_ca;
CUBELAB_CUBE_LOWERING cubelab::cce::GaplessLoadFromGm<cubelab::cce::InL0B> load_gm_to_cb;
CUBELAB_CUBE_LOWERING cubelab::cce::GaplessLoadFromGm<cubelab::cce::InL1> load_gm_to_cbuf;
CUBELAB_CUBE_LOWERING cubelab::cce::ScaleLoad load_cbuf_to_ca_mx, load_cbuf_to_cb_mx;
CUBELAB_CUBE_LOWERING cubelab::cce::TileLoadFromGm load_gm_to_cbuf_2dv2, load_gm_to_cbuf_2dv2_s4;
CUBELAB_CUBE_LOWERING cubelab::cce::SquareLoad<cubelab::cce::InL0A> load_cbuf_to_ca_transpose;
CUBELAB_CUBE_LOWERING cubelab::cce::SquareLoad<cubelab::cce::InL0B>
    load_cbuf_to_cb_transpose, load_cbuf_to_cb_transpose_s4;
CUBELAB_CUBE_LOWERING cubelab::cce::SquareLoad<cubelab::cce::InL0B, int32_t>
    load_cbuf_to_cb_transpose, load_cbuf_to_cb_transpose_s4;
CUBELAB_CUBE_LOWERING cubelab::cce::ImageLoad<cubelab::cce::InL0A> img2colv2_cbuf_to_ca, img2colv2_cbuf_to_ca_s4;
CUBELAB_CUBE_LOWERING cubelab::cce::ImageLoad<cubelab::cce::InL0B> img2colv2_cbuf_to_cb;
CUBELAB_CUBE_LOWERING cubelab::cce::Fill<cubelab::cce::InL1> create_cbuf_matrix, create_cbuf_matrix_bf16;
CUBELAB_CUBE_LOWERING cubelab::cce::Fill<cubelab::cce::InL0A> create_ca_matrix, create_ca_matrix_bf16;
CUBELAB_CUBE_LOWERING cubelab::cce::Fill<cubelab::cce::InL0B> create_cb_matrix, create_cb_matrix_bf16;

CUBELAB_CUBE_LOWERING cubelab::cce::Product mad, mad_s4, mad_mx;
CUBELAB_CUBE_LOWERING cubelab::cce::BiasedProduct mad, mad_s4, mad_mx;
CUBELAB_CUBE_LOWERING cubelab::cce::OffsetProduct mad, mad_s4;
CUBELAB_CUBE_LOWERING cubelab::cce::SparseProduct mad_sp;
/// The upper half of `src` is the address of the index.
CUBELAB_CUBE_LOWERING void load_cbuf_to_cb_sp(cubelab::cce::InL0B dst, cubelab::cce::InL1 src, int32_t first,
                                              int32_t count);

CUBELAB_CUBE_LOWERING cubelab::cce::ResultCopy<cubelab::cce::InGm> copy_matrix_cc_to_gm;
CUBELAB_CUBE_LOWERING cubelab::cce::ResultCopy<cubelab::cce::InL1> copy_matrix_cc_to_cbuf;
CUBELAB_CUBE_LOWERING cubelab::cce::WideResultCopy<cubelab::cce::InGm, cubelab::cce::Hint> copy_matrix_cc_to_gm;
CUBELAB_CUBE_LOWERING cubelab::cce::WideResultCopy<cubelab::cce::InL1, cubelab::cce::Hint> copy_matrix_cc_to_cbuf;
CUBELAB_CUBE_LOWERING cubelab::cce::WideResultCopy<cubelab::cce::InUb, uint8_t, bool> copy_matrix_cc_to_ub;

// The registers that loads read, and those of Fixpipe. docs/intrinsics.md gives their fields.
CUBELAB_LOWERING void set_fmatrix(uint64_t), set_fmatrix_b(uint64_t), set_padding(uint64_t), set_l3d_rpt(uint64_t),
    set_l1_3d_size(uint64_t), set_mte2_src_para(uint64_t);
CUBELAB_LOWERING void set_nd_para(uint64_t), set_loop3_para(uint64_t), set_channel_para(uint64_t),
    set_quant_pre(uint64_t), set_fpc(uint64_t);
// clang-format on
CUBELAB_LOWERING uint64_t get_fpc();
#endif
