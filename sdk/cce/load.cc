// The built-in loads and fills, and the registers that they read.
#include "sdk/lower/load.h"

#include "sdk/cce/cube.h"
#include "sdk/cce/intrinsic_call.h"

using namespace cubelab;
using namespace cubelab::cce;
using namespace cubelab::sdk;

namespace {

/// The intrinsics for 4-bit types take any pointers.
DType Nibbles(const Pointer& pointer) { return Bits(pointer.type) == 4 ? pointer.type : DType::Int4; }
DType Elements(const Pointer& pointer) { return pointer.type; }

void LoadFromL1(const IntrinsicCall& call, const Operand& to, const Operand& from, const std::array<int32_t, 7>& field)
{
    if (call.Arch().Has(Feature::Load2DV2)) {
        cube::Load(
            call.Api(), to, from,
            AscendC::LoadData2DParamsV2(field[0], field[1], field[2], field[3], field[4], field[5], field[6] != 0, 0));
    } else {
        cube::Load(call.Api(), to, from,
                   AscendC::LoadData2DParams(field[0], field[1], field[2], 0, field[3], field[5] != 0, field[6]));
    }
}

void FillWith(const IntrinsicCall& call, const Pointer& dst, uint64_t config, isa::Pattern pattern)
{
    cube::Fill(call.Api(), At(dst), {BitsAt(config, 0, 15), BitsAt(config, 16, 15), BitsAt(config, 32, 15), pattern});
}

void SetFeatureMap(const IntrinsicCall& /*call*/, uint64_t config, AscendC::FmatrixMode side)
{
    const auto pads = std::bit_cast<std::array<uint8_t, 4>>(static_cast<uint32_t>(config >> 32));
    AscendC::SetFmatrix(BitsAt(config, 16, 16), BitsAt(config, 0, 16), pads.data(), side);
}

}  // namespace

// clang-format off
#define CUBELAB_LOAD(name, To, TypeOf)                                                                                 \
    void name(To dst, InL1 src, int32_t a, int32_t b, int32_t c, int32_t d, int32_t e, int32_t f, int32_t g)           \
    {                                                                                                                  \
        LoadFromL1(CUBELAB_INTRINSIC, At(dst, TypeOf(src)), At(src, TypeOf(src)), {a, b, c, d, e, f, g});              \
    }
CUBELAB_LOAD(load_cbuf_to_ca, InL0A, Elements)
CUBELAB_LOAD(load_cbuf_to_cb, InL0B, Elements)
CUBELAB_LOAD(load_cbuf_to_ca_s4, InL0A, Nibbles)
CUBELAB_LOAD(load_cbuf_to_cb_s4, InL0B, Nibbles)

#define CUBELAB_LOAD_WITH(TypeOf, ...)                                                                                 \
    {                                                                                                                  \
        const auto call = CUBELAB_INTRINSIC;                                                                           \
        cube::Load(call.Api(), At(dst, TypeOf(src)), At(src, TypeOf(src)), AscendC::__VA_ARGS__);                      \
    }

#define CUBELAB_GAPLESS_LOAD(name, To)                                                                                 \
    void name(To dst, InL1 src, int32_t first, int32_t count, int32_t fromStride, Hint /*stream*/, bool transposes)    \
    CUBELAB_LOAD_WITH(Elements, LoadData2DParams(first, count, fromStride, 0, 0, transposes, inc))
CUBELAB_GAPLESS_LOAD(load_cbuf_to_ca, InL0A)
CUBELAB_GAPLESS_LOAD(load_cbuf_to_cb, InL0B)

#define CUBELAB_LOAD_FROM_GM(name, To)                                                                                 \
    void name(To dst, InGm src, int32_t first, int32_t count, int32_t fromStride, int32_t toGap, Hint /*stream*/,      \
              int32_t direction)                                                                                       \
    CUBELAB_LOAD_WITH(Elements, LoadData2DParams(first, count, fromStride, 0, toGap, false, direction))                \
    void name(To dst, InGm src, int32_t first, int32_t count, int32_t fromStride, Hint /*stream*/)                     \
    CUBELAB_LOAD_WITH(Elements, LoadData2DParams(first, count, fromStride, 0, 0, false, inc))
CUBELAB_LOAD_FROM_GM(load_gm_to_ca, InL0A)
CUBELAB_LOAD_FROM_GM(load_gm_to_cb, InL0B)
CUBELAB_LOAD_FROM_GM(load_gm_to_cbuf, InL1)

#define CUBELAB_TILE_LOAD(name, TypeOf)                                                                                \
    void name(InL1 dst, InGm src, uint32_t firstRow, uint32_t firstColumn, int32_t toStride, int32_t rows,             \
              int32_t columns, Hint /*stream*/, int32_t decompression, Hint /*cache*/)                                 \
    {                                                                                                                  \
        const auto call = CUBELAB_INTRINSIC;                                                                           \
        call.Refuse(decompression != 0, "decompression");                                                              \
        cube::Load(call.Api(), At(dst, TypeOf(src)), At(src, TypeOf(src)),                                             \
                   AscendC::LoadData2DParamsV2(firstRow, firstColumn, rows, columns,                                   \
                                               call.Regs().intrinsics.loadSourceStride, toStride, false, 0));          \
    }
CUBELAB_TILE_LOAD(load_gm_to_cbuf_2dv2, Elements)
CUBELAB_TILE_LOAD(load_gm_to_cbuf_2dv2_s4, Nibbles)

#define CUBELAB_SCALE_LOAD(name, SPACE)                                                                                \
    void name(uint64_t dst, InL1 src, int32_t x, int32_t y, int32_t xStep, int32_t yStep, int32_t fromStride,          \
              int32_t toStride)                                                                                        \
    {                                                                                                                  \
        cube::LoadScales(CUBELAB_INTRINSIC.Api(), At({dst * 16, Space::SPACE}, DType::Uint8), At(src, DType::Fp8E8M0), \
                         {x, y, xStep, yStep, fromStride, toStride});                                                  \
    }
CUBELAB_SCALE_LOAD(load_cbuf_to_ca_mx, L0A)
CUBELAB_SCALE_LOAD(load_cbuf_to_cb_mx, L0B)

#define CUBELAB_SQUARE_LOAD(name, To, TypeOf)                                                                          \
    void name(To dst, InL1 src, int32_t first, int32_t count, int32_t fromStride, int32_t toGap, int32_t direction,    \
              int32_t toPartGap)                                                                                       \
    CUBELAB_LOAD_WITH(TypeOf, LoadData2dTransposeParams(first, count, fromStride, toGap, toPartGap, direction))
CUBELAB_SQUARE_LOAD(load_cbuf_to_ca_transpose, InL0A, Elements)
CUBELAB_SQUARE_LOAD(load_cbuf_to_cb_transpose, InL0B, Elements)
CUBELAB_SQUARE_LOAD(load_cbuf_to_cb_transpose_s4, InL0B, Nibbles)

#define CUBELAB_SPREAD_SQUARE_LOAD(name, TypeOf)                                                                       \
    void name(InL0B dst, InL1 src, int32_t first, int32_t count, int32_t fromStride, int32_t toGap, int32_t direction, \
              int32_t toPartGap, int32_t fromPartGap)                                                                  \
    CUBELAB_LOAD_WITH(TypeOf,                                                                                          \
                      LoadData2dTransposeParamsV2(first, count, fromStride, toGap, toPartGap, fromPartGap, direction))
CUBELAB_SPREAD_SQUARE_LOAD(load_cbuf_to_cb_transpose, Elements)
CUBELAB_SPREAD_SQUARE_LOAD(load_cbuf_to_cb_transpose_s4, Nibbles)

// The feature map and the padding come from their registers.
#define CUBELAB_IMAGE_LOAD(name, To, TypeOf)                                                                           \
    void name(To dst, InL1 src, int32_t columns, int32_t rows, int32_t firstColumn, int32_t firstRow, uint8_t stepW,   \
              uint8_t stepH, uint8_t tapsW, uint8_t tapsH, uint8_t spreadW, uint8_t spreadH, bool moreTapsW,           \
              bool moreTapsH, bool transposes, bool rightMap, int32_t channels)                                        \
    {                                                                                                                  \
        const auto call = CUBELAB_INTRINSIC;                                                                           \
        const ImageParams params = {{}, 0, 0, channels, columns, rows, firstColumn, firstRow, stepW, stepH, tapsW,     \
                                    tapsH, spreadW, spreadH, transposes, false, moreTapsW, moreTapsH, rightMap};       \
        cube::Load(call.Api(), At(dst, TypeOf(src)), At(src, TypeOf(src)), params, 0, {false, false}, false);          \
    }
CUBELAB_IMAGE_LOAD(img2colv2_cbuf_to_ca, InL0A, Elements)
CUBELAB_IMAGE_LOAD(img2colv2_cbuf_to_cb, InL0B, Elements)
CUBELAB_IMAGE_LOAD(img2colv2_cbuf_to_ca_s4, InL0A, Nibbles)

#define CUBELAB_FILL(name, To)                                                                                         \
    void name(To dst, uint64_t config, Number value)                                                                   \
    {                                                                                                                  \
        FillWith(CUBELAB_INTRINSIC, dst, config, PatternAs(value, IsFloat(value.type) ? value.type : DType::Uint32));  \
    }                                                                                                                  \
    void name##_bf16(To dst, uint64_t config, Number value)                                                            \
    {                                                                                                                  \
        FillWith(CUBELAB_INTRINSIC, dst, config, PatternAs(value, DType::Bf16));                                       \
    }
CUBELAB_FILL(create_cbuf_matrix, InL1)
CUBELAB_FILL(create_ca_matrix, InL0A)
CUBELAB_FILL(create_cb_matrix, InL0B)
// clang-format on

void load_cbuf_to_cb_sp(InL0B dst, InL1 src, int32_t first, int32_t count)
{
    cube::LoadSparse(CUBELAB_INTRINSIC.Api(), At(dst), At(src), At({src.address >> 32, Space::L1}, DType::Uint8),
                     AscendC::LoadData2DParams(first, count, 1, 0, 0, false, inc));
}

void set_fmatrix(uint64_t config) { SetFeatureMap(CUBELAB_INTRINSIC, config, AscendC::FmatrixMode::FMATRIX_LEFT); }
void set_fmatrix_b(uint64_t config) { SetFeatureMap(CUBELAB_INTRINSIC, config, AscendC::FmatrixMode::FMATRIX_RIGHT); }
void set_padding(uint64_t bits) { CUBELAB_CALL(__func__).Regs().loadPadValue = RepeatLowBits(bits, 32); }

void set_l3d_rpt(uint64_t config)
{
    CUBELAB_CALL(__func__).Regs().loadRepeat = {BitsAt(config, 0, 16), BitsAt(config, 16, 8),
                                                BitsAt(config, 24, 1) != 0, BitsAt(config, 32, 16)};
}

void set_l1_3d_size(uint64_t bytes)
{
    const auto call = CUBELAB_INTRINSIC;
    AscendC::SetLoadDataBoundary(bytes);
}

void set_mte2_src_para(uint64_t stride)
{
    CUBELAB_CALL(__func__).Regs().intrinsics.loadSourceStride = static_cast<int32_t>(stride);
}
