#include "sdk/lower/mmad.h"

#include "model/rules/cube.h"
#include "sdk/lower/call.h"
#include "sdk/lower/unit_flag.h"

namespace cubelab::sdk {

using AscendC::MmadParams;
using Start = isa::Mmad::Start;

namespace {

bool CanBeScaled(DType type) { return IsSmallFloat(type) && type != DType::HiFloat8; }

void CheckTypes(const Call& call, DType c, DType a, DType b, bool scaled)
{
    for (DType input : {a, b}) {
        if (!call.Arch().mmadInputs.Has(input)) {
            call.Lacks(fmt::format("a cube unit for {}", Name(input)),
                       [&](const Architecture& arch) { return arch.mmadInputs.Has(input); });
        }
        if (scaled && !CanBeScaled(input)) {
            call.Fail(FindingKind::Unsupported, fmt::format("cannot scale {}", Name(input)),
                      "MX operands are fp8_e4m3fn_t, fp8_e5m2_t or a 4-bit float; use Mmad for the rest");
        }
    }
    const DType sum = IsFloat(a) ? DType::Fp32 : DType::Int32;
    const bool mixes = CanBeScaled(a) && CanBeScaled(b) && Bits(a) == Bits(b);
    if ((a != b && !mixes) || c != sum) {
        call.Fail(FindingKind::Unsupported, fmt::format("multiplies {} by {} into {}", Name(a), Name(b), Name(c)),
                  fmt::format("A and B have one type, or are MX types of one width, and {} accumulates in {}", Name(a),
                              Name(sum)));
    }
}

void ChooseStart(const Call& call, const Operand* bias, const MmadParams& params, isa::Mmad& mmad)
{
    mmad.bias = bias == nullptr
                    ? Operand{.space = Space::BiasTable, .type = mmad.c.type}
                    : call.Placed(*bias, "its bias", bias->space == Space::L0C ? Space::L0C : Space::BiasTable);
    const bool fromTable = bias != nullptr ? mmad.bias.space == Space::BiasTable : params.cmatrixSource;
    mmad.start = params.cmatrixInitVal && !params.isBias ? Start::Zero : fromTable ? Start::Bias : Start::Keep;
}

void PlaceA(const Call& call, const MmadParams& params, isa::Mmad& mmad)
{
    const Architecture& arch = call.Arch();
    if (params.disableGemv && mmad.m == 1) {
        call.Require(Feature::DisableGemv, "disableGemv");
    }
    // Code for both architectures sets it anyway, so it is reported only where it would move a fractal.
    const bool alignsK =
        params.kDirectionAlign && mmad.a.type == DType::Fp32 && mmad.DepthFractals() % 2 != 0 &&
        mmad.m > FRACTAL_ROWS &&
        call.Expect(arch.Has(Feature::KDirectionAlign), rules::K_ALIGN_IS_FOR_2201, "has k = {}", mmad.k);
    mmad.gemv = mmad.m == 1 && !params.disableGemv && !mmad.sparse;
    if (mmad.gemv) {
        mmad.aDepthStride = BLOCK_BYTES;
    } else if (arch.Has(Feature::ZzInL0A)) {
        mmad.aRowStride = RoundUp(mmad.DepthFractals(), alignsK ? 2 : 1) * FRACTAL_BYTES;
        mmad.aDepthStride = FRACTAL_BYTES;
    } else {
        mmad.aRowStride = FRACTAL_BYTES;
        mmad.aDepthStride = DivideUp(mmad.m, FRACTAL_ROWS) * FRACTAL_BYTES;
    }
}

enum class Kind : uint8_t { Plain, Scaled, Sparse };

void Lower(const Call& call, const Operand& c, const Operand& a, const Operand& b, const Operand* bias,
           const MmadParams& params, Kind kind)
{
    const bool scaled = kind == Kind::Scaled;
    if (!call.IsFor(CoreKind::Cube)) {
        return;
    }
    CheckTypes(call, c.type, a.type, b.type, scaled);
    isa::Mmad mmad = {.c = call.Placed(c, "C", Space::L0C),
                      .a = call.Placed(a, "A", Space::L0A),
                      .b = call.Placed(b, "B", Space::L0B),
                      .m = call.Field("m", params.m, 12),
                      .n = call.Field("n", params.n, 12),
                      .k = call.Field("k", params.k, 12),
                      .scaled = scaled,
                      .sparse = kind == Kind::Sparse};
    if (mmad.m == 0 || mmad.n == 0 || mmad.k == 0) {
        return;
    }
    call.Expect(!scaled || mmad.k % isa::SCALE_BLOCK_DEPTH == 0, rules::MX_DEPTH_IS_WHOLE_BLOCKS,
                "has k = {}, for which the card needs {} scales a row and k covers {}", mmad.k,
                mmad.ScaleRowStride() / FRACTAL_ROWS, mmad.k / 32);
    call.Expect(!mmad.sparse || !params.kDirectionAlign, rules::SPARSE_HAS_NO_K_ALIGN);
    call.Expect(!mmad.sparse || mmad.m > 1, rules::SPARSE_HAS_ROWS);
    ChooseStart(call, bias, params, mmad);
    PlaceA(call, params, mmad);
    if (a.type == DType::Fp32 && call.Regs().hf32) {
        mmad.mantissaBits = call.Arch().hf32MantissaBits;
        mmad.tiesToEven = call.Regs().hf32TiesToEven;
    }
    mmad.unitFlag = {UnitFlagMode(call, params.unitFlag), {mmad.c, mmad.ColumnFractals() * mmad.CColumnStride()}};
    call.Issue(mmad, Pipe::M);
}

}  // namespace

void cube::Mmad(const char* api, const Operand& c, const Operand& a, const Operand& b, const Operand* bias,
                const MmadParams& params, bool scaled)
{
    Lower(CUBELAB_CALL(api), c, a, b, bias, params, scaled ? Kind::Scaled : Kind::Plain);
}

void cube::SparseMmad(const char* api, const Operand& c, const Operand& a, const Operand& b, const MmadParams& params)
{
    const Call call = CUBELAB_CALL(api);
    call.Require(Feature::Sparse, "sparse products");
    Lower(call, c, a, b, nullptr, params, Kind::Sparse);
}

void SetHf32(const char* api, bool isOn) { CUBELAB_CALL(api).Regs().hf32 = isOn; }
void SetHf32Ties(const char* api, bool goToEven) { CUBELAB_CALL(api).Regs().hf32TiesToEven = goToEven; }

}  // namespace cubelab::sdk
