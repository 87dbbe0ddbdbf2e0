// The C API's loads, products and copies from L0C. A call whose name ends in "_sync" then waits for all pipes. The
// units are those of sdk/cce/cube.h.
#pragma once

#include "sdk/cce/c_api/types.h"
#include "sdk/cce/cube.h"

#if CUBELAB_MAY_BE_CORE
namespace cubelab::cce::c_api {

template <class To, class From>
using Fractals = void(To dst, From src, int32_t first, int32_t count, int32_t fromStride, int32_t toGap);
/// With the fields of LoadData2DParamsV2, or of LoadData2DMxParams.
template <class To>
using Tile = void(To dst, InL1 src, int32_t firstRow, int32_t firstColumn, int32_t rows, int32_t columns,
                  int32_t fromStride, int32_t toStride);
/// The last two are the direction and `toPartGap` on dav-2201, and `toPartGap` and `fromPartGap` on dav-3510.
template <class To>
using Squares = void(To dst, InL1 src, int32_t first, int32_t count, int32_t fromStride, int32_t toGap, int32_t,
                     int32_t);
using SparseLoad = void(InL0B dst, InL1 src, InL1 index, int32_t first, int32_t count);
template <class To>
using Fill = void(To dst, Number value, const asc_fill_value_config& config);

template <class To>
using Result = void(To dst, InL0C src, int32_t columns, int32_t rows, int64_t toStride, int32_t fromStride,
                    uint8_t unitFlag, uint64_t quantMode, uint8_t relu, bool splitsChannels, bool toNd);
template <class To, class... Target>
using WideResult = void(To dst, InL0C src, int32_t columns, int32_t rows, int64_t toStride, int32_t fromStride,
                        Target..., uint8_t clipRelu, uint8_t unitFlag, uint64_t quantMode, uint8_t relu,
                        bool splitsChannels, bool toNd, uint64_t quantPost, uint8_t reluPost, bool clipReluPost,
                        uint8_t elementwise, bool antiquantises, bool padsC0, bool broadcasts, bool toDn);
using ResultInL1 = void(InL1 dst, InL0C src, int32_t columns, int32_t rows, int64_t toStride, int32_t fromStride,
                        uint8_t clipRelu, uint8_t unitFlag, uint64_t quantMode, uint8_t relu, bool splitsChannels,
                        bool toNd, uint64_t quantPost, uint8_t reluPost, bool clipReluPost, uint8_t elementwise,
                        bool antiquantises, bool padsC0);

}  // namespace cubelab::cce::c_api

// clang-format off
CUBELAB_CUBE_LOWERING cubelab::cce::c_api::Fractals<cubelab::cce::InL0A, cubelab::cce::InGm>
    asc_copy_gm2l0a, asc_copy_gm2l0a_sync;
CUBELAB_CUBE_LOWERING cubelab::cce::c_api::Fractals<cubelab::cce::InL0B, cubelab::cce::InGm>
    asc_copy_gm2l0b, asc_copy_gm2l0b_sync;

#define CUBELAB_LOADS(name, To)                                                                                        \
    CUBELAB_CUBE_LOWERING cubelab::cce::c_api::Fractals<To, cubelab::cce::InL1> name, name##_sync;                     \
    CUBELAB_CUBE_LOWERING cubelab::cce::c_api::Tile<To> name, name##_sync, name##_transpose, name##_transpose_sync;    \
    CUBELAB_CUBE_LOWERING cubelab::cce::c_api::Tile<uint64_t> name##_mx, name##_mx_sync;                               \
    CUBELAB_CUBE_LOWERING cubelab::cce::c_api::Squares<To> name##_trans, name##_trans_sync;                            \
    CUBELAB_CUBE_LOWERING cubelab::cce::ImageLoad<To> name, name##_sync
CUBELAB_LOADS(asc_copy_l12l0a, cubelab::cce::InL0A);
CUBELAB_LOADS(asc_copy_l12l0b, cubelab::cce::InL0B);
#undef CUBELAB_LOADS

CUBELAB_CUBE_LOWERING cubelab::cce::c_api::Fill<cubelab::cce::InL1> asc_fill_l1, asc_fill_l1_sync;
CUBELAB_CUBE_LOWERING cubelab::cce::c_api::Fill<cubelab::cce::InL0A> asc_fill_l0a, asc_fill_l0a_sync;
CUBELAB_CUBE_LOWERING cubelab::cce::c_api::Fill<cubelab::cce::InL0B> asc_fill_l0b, asc_fill_l0b_sync;

CUBELAB_CUBE_LOWERING cubelab::cce::Product
    asc_mmad, asc_mmad_sync, asc_mmad_s4, asc_mmad_s4_sync, asc_mmad_mx, asc_mmad_mx_sync;
CUBELAB_CUBE_LOWERING cubelab::cce::OffsetProduct asc_mmad, asc_mmad_sync, asc_mmad_s4, asc_mmad_s4_sync;
CUBELAB_CUBE_LOWERING cubelab::cce::SparseProduct asc_mmad_sparse, asc_mmad_sparse_sync;
CUBELAB_CUBE_LOWERING cubelab::cce::c_api::SparseLoad asc_copy_l12l0b_sparse, asc_copy_l12l0b_sparse_sync;

CUBELAB_CUBE_LOWERING cubelab::cce::c_api::Result<cubelab::cce::InGm> asc_copy_l0c2gm, asc_copy_l0c2gm_sync;
CUBELAB_CUBE_LOWERING cubelab::cce::c_api::Result<cubelab::cce::InL1> asc_copy_l0c2l1, asc_copy_l0c2l1_sync;
CUBELAB_CUBE_LOWERING cubelab::cce::c_api::WideResult<cubelab::cce::InGm, cubelab::cce::Hint>
    asc_copy_l0c2gm, asc_copy_l0c2gm_sync;
CUBELAB_CUBE_LOWERING cubelab::cce::c_api::WideResult<cubelab::cce::InL1, cubelab::cce::Hint>
    asc_copy_l0c2l1, asc_copy_l0c2l1_sync;
CUBELAB_CUBE_LOWERING cubelab::cce::c_api::WideResult<cubelab::cce::InUb, uint8_t, bool>
    asc_copy_l0c2ub, asc_copy_l0c2ub_sync;
CUBELAB_CUBE_LOWERING cubelab::cce::c_api::ResultInL1 asc_copy_l0c2l1;
// clang-format on

CUBELAB_LOWERING void asc_set_l13d_fmatrix(const asc_l13d_fmatrix_config& config);
CUBELAB_LOWERING void asc_set_l13d_fmatrix_b(const asc_l13d_fmatrix_config& config);
CUBELAB_LOWERING void asc_set_l13d_rpt(const asc_load3d_v2_config& config);
CUBELAB_LOWERING void asc_set_l13d_size(uint64_t bytes);
/// A uint64_t is the value of a byte.
CUBELAB_LOWERING void asc_set_l13d_padding(cubelab::cce::Number value);

CUBELAB_LOWERING void asc_enable_hf32(), asc_set_fp32_mode(), asc_enable_hf32_trans(uint32_t tiesAway);
CUBELAB_LOWERING void asc_set_mmad_direction_m(), asc_set_mmad_direction_n(), asc_enable_fp8(), asc_enable_hif8();

/// The address of the quantisation parameters counts 128 bytes (observed).
CUBELAB_LOWERING void asc_set_l0c2gm_config(uint64_t reluTable, uint64_t quantTable, bool clearsUnitFlags);
CUBELAB_LOWERING uint64_t asc_get_l0c2gm_relu(), asc_get_l0c2gm_prequant(), asc_get_l0c2gm_unitflag();
CUBELAB_LOWERING void asc_set_l0c_copy_prequant(uint64_t parameter), asc_set_l0c2gm_channel_para(uint64_t config);
CUBELAB_LOWERING void asc_set_l0c_copy_params(int32_t matrices, int32_t fromStride, int64_t toStride);
CUBELAB_LOWERING void asc_set_l0c2gm_nz2nd(int32_t matrices, int32_t fromStride, int64_t toStride);
#endif
