// The built-in products, and the copies of their results from L0C.
#include "model/rules/cube.h"
#include "sdk/cce/cube.h"
#include "sdk/cce/intrinsic_call.h"
#include "sdk/lower/fixpipe.h"
#include "sdk/lower/fixpipe_rules.h"
#include "sdk/lower/mmad.h"

using namespace cubelab;
using namespace cubelab::cce;
using namespace cubelab::sdk;
using AscendC::CO2Layout;

namespace {

enum class Factors : uint8_t { AsTyped, Int4, Scaled };

void Multiply(const IntrinsicCall& call, Factors factors, InL0C c, InL0A a, InL0B b, uint64_t biasAddress,
              AscendC::MmadParams params, bool special)
{
    (call.Arch().Has(Feature::DisableGemv) ? params.disableGemv : params.kDirectionAlign) = special;
    const auto factor = [&](const Pointer& pointer) {
        return At(pointer, factors == Factors::Int4 ? DType::Int4 : pointer.type);
    };
    const Operand bias = At({biasAddress, Space::BiasTable}, c.type);
    cube::Mmad(call.Api(), At(c), factor(a), factor(b), params.cmatrixSource ? &bias : nullptr, params,
               factors == Factors::Scaled);
}

/// The destination of a copy from L0C.
Operand Output(const IntrinsicCall& call, const Pointer& dst, uint8_t relu)
{
    call.Refuse(!dst.isTyped, "4-bit output, which a destination without a type stands for");
    call.Refuse(relu > 1, "a leaky ReLU");
    return At(dst);
}

/// The rest comes from the registers.
void CopyResult(const IntrinsicCall& call, const Operand& to, InL0C src, Fixpipe3510 params, bool toNd, bool toDn)
{
    const Registers& registers = call.Regs();
    const NdMatrices& matrices = registers.ndMatrices;
    params.deqScalar = registers.quantScalar;
    const CO2Layout layout = toDn ? CO2Layout::COLUMN_MAJOR : toNd ? CO2Layout::ROW_MAJOR : CO2Layout::NZ;
    call.Expect(!toNd || !toDn, rules::RESULT_HAS_ONE_LAYOUT);
    ExpectRegistersSet(call, params.quantPre, layout != CO2Layout::NZ);
    cube::Fixpipe(to, At(src), nullptr, {layout, to.space == Space::UB}, params,
                  AscendC::Nz2DnParams(matrices.count, matrices.fromStrideBytes / L0C_ROW_BYTES, matrices.toStride,
                                       toDn ? registers.intrinsics.fixpipeRowStride : 1));
}

}  // namespace

// clang-format off
#define CUBELAB_PRODUCT(name, factors)                                                                                 \
    void name(InL0C c, InL0A a, InL0B b, uint64_t bias, int32_t m, int32_t k, int32_t n, uint8_t unitFlag,             \
              bool special, bool fromBiasTable, bool fromZero)                                                         \
    {                                                                                                                  \
        Multiply(CUBELAB_INTRINSIC, factors, c, a, b, bias, {m, n, k, unitFlag, fromBiasTable, fromZero}, special);    \
    }                                                                                                                  \
    void name(InL0C c, InL0A a, InL0B b, int32_t m, int32_t k, int32_t n, uint8_t unitFlag, bool special,              \
              bool fromBiasTable, bool fromZero)                                                                       \
    {                                                                                                                  \
        const auto call = CUBELAB_INTRINSIC;                                                                           \
        name(c, a, b, c.address >> 32, m, k, n, unitFlag, special, fromBiasTable, fromZero);                           \
    }
CUBELAB_PRODUCT(mad, Factors::AsTyped)
CUBELAB_PRODUCT(mad_s4, Factors::Int4)
CUBELAB_PRODUCT(mad_mx, Factors::Scaled)

#define CUBELAB_OFFSET_PRODUCT(name)                                                                                   \
    void name(InL0C c, InL0A a, InL0B b, int32_t m, int32_t k, int32_t n, uint8_t featureOffset, uint8_t maskOffset,   \
              uint8_t unitFlag, bool special, bool offsetsWeights, bool fromBiasTable, bool fromZero)                  \
    {                                                                                                                  \
        const auto call = CUBELAB_INTRINSIC;                                                                           \
        call.Refuse(featureOffset != 0 || maskOffset != 0 || offsetsWeights, "an offset of its factors");              \
        name(c, a, b, m, k, n, unitFlag, special, fromBiasTable, fromZero);                                            \
    }
CUBELAB_OFFSET_PRODUCT(mad)
CUBELAB_OFFSET_PRODUCT(mad_s4)

#define CUBELAB_RESULT_COPY(name, To)                                                                                  \
    void name(To dst, InL0C src, Hint /*stream*/, int32_t columns, int32_t rows, int64_t toStride, int32_t fromStride, \
              uint8_t unitFlag, uint64_t quantMode, uint8_t relu, bool splitsChannels, bool toNd)                      \
    {                                                                                                                  \
        const auto call = CUBELAB_INTRINSIC;                                                                           \
        AscendC::DataCopyCO12DstParams params(columns, rows, toStride, fromStride,                                     \
                                              static_cast<QuantMode_t>(quantMode), relu, splitsChannels, toNd);        \
        params.unitFlag = unitFlag;                                                                                    \
        cube::Fixpipe(call.Api(), Output(call, dst, relu), At(src), params);                                           \
    }
CUBELAB_RESULT_COPY(copy_matrix_cc_to_gm, InGm)
CUBELAB_RESULT_COPY(copy_matrix_cc_to_cbuf, InL1)

#define CUBELAB_WIDE_RESULT_COPY(name, To, split, subBlock, ...)                                                       \
    void name(To dst, InL0C src, Hint /*stream*/, int32_t columns, int32_t rows, int64_t toStride, int32_t fromStride, \
              __VA_ARGS__, uint8_t clipRelu, uint8_t unitFlag, uint64_t quantMode, uint8_t relu, bool splitsChannels,  \
              bool toNd, uint64_t quantPost, uint8_t reluPost, bool clipReluPost, bool enhancesLoop,                   \
              uint8_t elementwise, bool antiquantises, bool mergesLoop, bool padsC0, bool winograd, bool broadcasts,   \
              bool toDn)                                                                                               \
    {                                                                                                                  \
        const auto call = CUBELAB_INTRINSIC;                                                                           \
        call.Require(Feature::NzToDn, "the long form");                                                                \
        call.Refuse(clipRelu != 0 || quantPost != 0 || reluPost != 0 || clipReluPost || enhancesLoop ||                \
                    elementwise != 0 || antiquantises || mergesLoop || padsC0 || winograd || broadcasts,               \
                    "a clipped ReLU or a post-processing stage");                                                      \
        CopyResult(call, Output(call, dst, relu), src,                                                                 \
                   {{columns, rows, fromStride, toStride, static_cast<QuantMode_t>(quantMode), unitFlag},              \
                    0, relu != 0, splitsChannels, split, subBlock},                                                    \
                   toNd, toDn);                                                                                        \
    }
CUBELAB_WIDE_RESULT_COPY(copy_matrix_cc_to_gm, InGm, 0, false, Hint /*cache*/)
CUBELAB_WIDE_RESULT_COPY(copy_matrix_cc_to_cbuf, InL1, 0, false, Hint /*cache*/)
CUBELAB_WIDE_RESULT_COPY(copy_matrix_cc_to_ub, InUb, split, subBlock, uint8_t split, bool subBlock)
// clang-format on

void mad_sp(InL0C c, InL0A a, InL0B b, int32_t m, int32_t k, int32_t n, uint8_t unitFlag, bool fromBiasTable,
            bool fromZero)
{
    const auto call = CUBELAB_INTRINSIC;
    call.Refuse(fromBiasTable && c.address >> 32 != 0, "a bias that does not start the bias table");
    cube::SparseMmad(call.Api(), At(c), At(a), At(b), {m, n, k, unitFlag, fromBiasTable, fromZero});
}

void set_nd_para(uint64_t config)
{
    const auto call = CUBELAB_INTRINSIC;
    SetNdMatrices(call.Api(), BitsAt(config, 0, 16), BitsAt(config, 16, 16), BitsAt(config, 32, 16));
}

void set_loop3_para(uint64_t config)
{
    const auto call = CUBELAB_INTRINSIC;
    SetNdMatrices(call.Api(), BitsAt(config, 0, 16), BitsAt(config, 16, 16), static_cast<int64_t>(config >> 32));
}

void set_channel_para(uint64_t config)
{
    CUBELAB_CALL(__func__).Regs().intrinsics.fixpipeRowStride = BitsAt(config, 48, 16);
}

void set_quant_pre(uint64_t parameter) { CUBELAB_CALL(__func__).Regs().quantScalar = parameter; }

void set_fpc(uint64_t config)
{
    const auto call = CUBELAB_INTRINSIC;
    call.Regs().intrinsics.fixpipeConfig = config;
    const uint64_t table = BitsAt(config, 8, 8) * 128;
    ConfigureFixpipe(call.Api(), At({table, Space::FixpipeBuffer}, DType::Uint64), BitsAt(config, 63, 1) != 0);
}

uint64_t get_fpc() { return CUBELAB_CALL(__func__).Regs().intrinsics.fixpipeConfig; }
