#include "sdk/cce/c_api/cube.h"

#include "sdk/cce/c_api/definition.h"
#include "sdk/cce/scalar.h"
#include "sdk/cce/system.h"
#include "sdk/lower/fixpipe.h"
#include "sdk/lower/load.h"
#include "sdk/lower/mmad.h"

using namespace cubelab;
using namespace cubelab::cce;
using namespace cubelab::sdk;

namespace {

constexpr int ALONG_N_BIT = 51;  // of CTRL

template <class Params>
void LoadWith(const IntrinsicCall& call, const Pointer& dst, const Pointer& src, const Params& params)
{
    cube::Load(call.Api(), At(dst, src.type), At(src), params);
}

void LoadSquares(const IntrinsicCall& call, const Pointer& dst, InL1 src, const std::array<int32_t, 6>& field)
{
    const auto [first, count, fromStride, toGap, fifth, sixth] = field;
    if (call.Arch().Has(Feature::Load2DV2)) {
        LoadWith(call, dst, src, AscendC::LoadData2dTransposeParamsV2(first, count, fromStride, toGap, fifth, sixth));
    } else {
        LoadWith(call, dst, src, AscendC::LoadData2dTransposeParams(first, count, fromStride, toGap, sixth, fifth));
    }
}

}  // namespace

// clang-format off
#define CUBELAB_FRACTALS(name, To, From)                                                                               \
    CUBELAB_DEFINE_WITH_SYNC(name, (To dst, From src, int32_t first, int32_t count, int32_t fromStride, int32_t toGap), \
                             LoadWith(call, dst, src,                                                                  \
                                      AscendC::LoadData2DParams(first, count, fromStride, 0, toGap, false, inc)))
CUBELAB_FRACTALS(asc_copy_gm2l0a, InL0A, InGm)
CUBELAB_FRACTALS(asc_copy_gm2l0b, InL0B, InGm)

#define CUBELAB_TILE(To)                                                                                               \
    (To dst, InL1 src, int32_t firstRow, int32_t firstColumn, int32_t rows, int32_t columns, int32_t fromStride,       \
     int32_t toStride)
#define CUBELAB_LOAD_TILE(transposes)                                                                                  \
    LoadWith(call, dst, src,                                                                                           \
             AscendC::LoadData2DParamsV2(firstRow, firstColumn, rows, columns, fromStride, toStride, transposes, 0))
#define CUBELAB_LOADS(name, To, scaleLoad, imageLoad)                                                                  \
    CUBELAB_FRACTALS(name, To, InL1)                                                                                   \
    CUBELAB_DEFINE_WITH_SYNC(name, CUBELAB_TILE(To), CUBELAB_LOAD_TILE(false))                                         \
    CUBELAB_DEFINE_WITH_SYNC(name##_transpose, CUBELAB_TILE(To), CUBELAB_LOAD_TILE(true))                              \
    CUBELAB_DEFINE_WITH_SYNC(name##_mx, CUBELAB_TILE(uint64_t),                                                        \
                             scaleLoad(dst, src, firstRow, firstColumn, rows, columns, fromStride, toStride))          \
    CUBELAB_DEFINE_WITH_SYNC(name##_trans,                                                                             \
                             (To dst, InL1 src, int32_t a, int32_t b, int32_t c, int32_t d, int32_t e, int32_t f),     \
                             LoadSquares(call, dst, src, {a, b, c, d, e, f}))                                          \
    CUBELAB_DEFINE_WITH_SYNC(name,                                                                                     \
                             (To dst, InL1 src, int32_t columns, int32_t rows, int32_t firstColumn, int32_t firstRow,  \
                              uint8_t stepW, uint8_t stepH, uint8_t tapsW, uint8_t tapsH, uint8_t spreadW,             \
                              uint8_t spreadH, bool moreTapsW, bool moreTapsH, bool transposes, bool rightMap,         \
                              int32_t channels),                                                                       \
                             imageLoad(dst, src, columns, rows, firstColumn, firstRow, stepW, stepH, tapsW, tapsH,     \
                                       spreadW, spreadH, moreTapsW, moreTapsH, transposes, rightMap, channels))
CUBELAB_LOADS(asc_copy_l12l0a, InL0A, load_cbuf_to_ca_mx, img2colv2_cbuf_to_ca)
CUBELAB_LOADS(asc_copy_l12l0b, InL0B, load_cbuf_to_cb_mx, img2colv2_cbuf_to_cb)

#define CUBELAB_FILL(name, To, intrinsic)                                                                              \
    CUBELAB_DEFINE_WITH_SYNC(name, (To dst, Number value, const asc_fill_value_config& config),                        \
                             intrinsic(dst, config.config, value))
CUBELAB_FILL(asc_fill_l1, InL1, create_cbuf_matrix)
CUBELAB_FILL(asc_fill_l0a, InL0A, create_ca_matrix)
CUBELAB_FILL(asc_fill_l0b, InL0B, create_cb_matrix)

#define CUBELAB_PRODUCT(name, intrinsic)                                                                               \
    CUBELAB_DEFINE_WITH_SYNC(name,                                                                                     \
                             (InL0C c, InL0A a, InL0B b, int32_t m, int32_t k, int32_t n, uint8_t unitFlag,            \
                              bool special, bool fromBiasTable, bool fromZero),                                        \
                             intrinsic(c, a, b, m, k, n, unitFlag, special, fromBiasTable, fromZero))
CUBELAB_PRODUCT(asc_mmad, mad)
CUBELAB_PRODUCT(asc_mmad_s4, mad_s4)
CUBELAB_PRODUCT(asc_mmad_mx, mad_mx)

#define CUBELAB_OFFSET_PRODUCT(name, intrinsic)                                                                        \
    CUBELAB_DEFINE_WITH_SYNC(name,                                                                                     \
                             (InL0C c, InL0A a, InL0B b, int32_t m, int32_t k, int32_t n, uint8_t featureOffset,       \
                              uint8_t maskOffset, uint8_t unitFlag, bool special, bool offsetsWeights,                 \
                              bool fromBiasTable, bool fromZero),                                                      \
                             intrinsic(c, a, b, m, k, n, featureOffset, maskOffset, unitFlag, special, offsetsWeights, \
                                       fromBiasTable, fromZero))
CUBELAB_OFFSET_PRODUCT(asc_mmad, mad)
CUBELAB_OFFSET_PRODUCT(asc_mmad_s4, mad_s4)

CUBELAB_DEFINE_WITH_SYNC(asc_copy_l12l0b_sparse, (InL0B dst, InL1 src, InL1 index, int32_t first, int32_t count),
                         src.address = At(src).address | At(index).address << 32;
                         load_cbuf_to_cb_sp(dst, src, first, count))
CUBELAB_DEFINE_WITH_SYNC(asc_mmad_sparse,
                         (InL0C c, InL0A a, InL0B b, int32_t m, int32_t k, int32_t n, uint8_t unitFlag,
                          bool fromBiasTable, bool fromZero),
                         mad_sp(c, a, b, m, k, n, unitFlag, fromBiasTable, fromZero))

#define CUBELAB_EXTENT(To) To dst, InL0C src, int32_t columns, int32_t rows, int64_t toStride, int32_t fromStride
#define CUBELAB_CONVERSIONS uint8_t unitFlag, uint64_t quantMode, uint8_t relu, bool splitsChannels, bool toNd
#define CUBELAB_STAGES                                                                                                 \
    uint8_t clipRelu, CUBELAB_CONVERSIONS, uint64_t quantPost, uint8_t reluPost, bool clipReluPost,                    \
    uint8_t elementwise, bool antiquantises, bool padsC0
#define CUBELAB_COPY_WIDE(intrinsic, broadcasts, toDn, ...)                                                            \
    intrinsic(dst, src, 0, columns, rows, toStride, fromStride, __VA_ARGS__, clipRelu, unitFlag, quantMode, relu,      \
              splitsChannels, toNd, quantPost, reluPost, clipReluPost, false, elementwise, antiquantises, false,       \
              padsC0, false, broadcasts, toDn)
#define CUBELAB_RESULTS(name, To, intrinsic)                                                                           \
    CUBELAB_DEFINE_WITH_SYNC(name, (CUBELAB_EXTENT(To), CUBELAB_CONVERSIONS),                                          \
                             intrinsic(dst, src, 0, columns, rows, toStride, fromStride, unitFlag, quantMode, relu,    \
                                       splitsChannels, toNd))                                                          \
    CUBELAB_DEFINE_WITH_SYNC(name, (CUBELAB_EXTENT(To), Hint cache, CUBELAB_STAGES, bool broadcasts, bool toDn),       \
                             CUBELAB_COPY_WIDE(intrinsic, broadcasts, toDn, cache))
CUBELAB_RESULTS(asc_copy_l0c2gm, InGm, copy_matrix_cc_to_gm)
CUBELAB_RESULTS(asc_copy_l0c2l1, InL1, copy_matrix_cc_to_cbuf)
CUBELAB_DEFINE(asc_copy_l0c2l1, (CUBELAB_EXTENT(InL1), CUBELAB_STAGES),
               CUBELAB_COPY_WIDE(copy_matrix_cc_to_cbuf, false, false, 0))
CUBELAB_DEFINE_WITH_SYNC(asc_copy_l0c2ub,
                         (CUBELAB_EXTENT(InUb), uint8_t split, bool subBlock, CUBELAB_STAGES, bool broadcasts, bool toDn),
                         CUBELAB_COPY_WIDE(copy_matrix_cc_to_ub, broadcasts, toDn, split, subBlock))

CUBELAB_DEFINE(asc_set_l13d_fmatrix, (const asc_l13d_fmatrix_config& config), set_fmatrix(config.config))
CUBELAB_DEFINE(asc_set_l13d_fmatrix_b, (const asc_l13d_fmatrix_config& config), set_fmatrix_b(config.config))
CUBELAB_DEFINE(asc_set_l13d_rpt, (const asc_load3d_v2_config& config), set_l3d_rpt(config.config))
CUBELAB_DEFINE(asc_set_l13d_size, (uint64_t bytes), set_l1_3d_size(bytes))
CUBELAB_DEFINE(asc_set_l13d_padding, (Number value),
               set_padding(Bits(value.type) == 64 ? value.pattern << 8 | (value.pattern & 0xff) : value.pattern & 0xffff))

CUBELAB_DEFINE(asc_enable_hf32, (), SetHf32(call.Api(), true))
CUBELAB_DEFINE(asc_set_fp32_mode, (), SetHf32(call.Api(), false))
CUBELAB_DEFINE(asc_enable_hf32_trans, (uint32_t tiesAway), SetHf32Ties(call.Api(), tiesAway == 0))
CUBELAB_DEFINE(asc_set_mmad_direction_m, (), set_ctrl(sbitset0(get_ctrl(), ALONG_N_BIT)))
CUBELAB_DEFINE(asc_set_mmad_direction_n, (), set_ctrl(sbitset1(get_ctrl(), ALONG_N_BIT)))

CUBELAB_DEFINE(asc_set_l0c2gm_config, (uint64_t reluTable, uint64_t quantTable, bool clearsUnitFlags),
               set_fpc(BitsAt(reluTable, 0, 8) | call.Field("quant_pre", quantTable, 8) << 8 |
                       static_cast<uint64_t>(clearsUnitFlags) << 63))
CUBELAB_DEFINE(asc_set_l0c_copy_prequant, (uint64_t parameter), set_quant_pre(parameter))
CUBELAB_DEFINE(asc_set_l0c2gm_channel_para, (uint64_t config), set_channel_para(config))
CUBELAB_DEFINE(asc_set_l0c_copy_params, (int32_t matrices, int32_t fromStride, int64_t toStride),
               SetNdMatrices(call.Api(), matrices, fromStride, toStride))
CUBELAB_DEFINE(asc_set_l0c2gm_nz2nd, (int32_t matrices, int32_t fromStride, int64_t toStride),
               SetNdMatrices(call.Api(), matrices, fromStride, toStride))
// clang-format on

uint64_t asc_get_l0c2gm_relu() { return BitsAt(get_fpc(), 0, 8); }
uint64_t asc_get_l0c2gm_prequant() { return BitsAt(get_fpc(), 8, 8); }
uint64_t asc_get_l0c2gm_unitflag() { return BitsAt(get_fpc(), 63, 1); }

// The pointers' types say which 8-bit float a product takes (assumed).
void asc_enable_fp8() {}
void asc_enable_hif8() {}
