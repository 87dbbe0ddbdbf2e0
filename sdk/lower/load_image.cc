// The 3D loads, and the registers that they read.
#include <bit>

#include "model/rules/cube.h"
#include "sdk/lower/call.h"
#include "sdk/lower/load.h"

namespace cubelab::sdk {

using namespace AscendC;

namespace {

constexpr int64_t MORE_TAPS = 256;

void SetFeatureMap(const Call& call, bool right, int32_t height, int32_t width, const uint8_t pads[PAD_SIZE])
{
    call.Expect(std::max(height, width) <= INT16_MAX, rules::IMAGE_SIZE, "has l1H = {} and l1W = {}", height, width);
    call.Regs().featureMaps[right ? 1 : 0] = {
        call.Field("l1H", height, 16), call.Field("l1W", width, 16), {pads[0], pads[1], pads[2], pads[3]}};
}

void SetRepeat(const Call& call, const LoadDataRepeatParam& params)
{
    call.Regs().loadRepeat = {call.Field("repeatStride", params.repeatStride, 16),
                              call.Field("repeatTime", params.repeatTime, 8), params.repeatMode != 0,
                              call.Field("dstStride", params.dstStride, 16)};
}

/// Fractals are packed, in the order of the destination. Only Nz in L0A comes with a stride that the kernel sets.
void PlaceFractals(const Call& call, isa::LoadImage& load)
{
    const bool hasZz = call.Arch().Has(Feature::ZzInL0A);
    if (hasZz && load.to.space == Space::L0A) {
        // A transposed fp32 matrix has its K rounded up to 16, which is what kDirectionAlign is for (documented).
        const int64_t depth = load.transpose ? RoundUp(load.Rows(), FRACTAL_ROWS) : load.Columns();
        load.toRowStride = DivideUp(depth, C0(load.from.type)) * FRACTAL_BYTES;
        load.toDepthStride = FRACTAL_BYTES;
        return;
    }
    const int64_t given = hasZz ? 0 : call.Regs().loadRepeat.dstStride;
    load.toRowStride = FRACTAL_BYTES;
    load.toDepthStride = (given != 0 ? given : load.ToRowFractals()) * FRACTAL_BYTES;
}

/// Whether the range ends with a fractal, or in the last fractal of the `total`.
bool EndsWell(const isa::ImageRange& range, int64_t fractalSide, int64_t total)
{
    return range.length % fractalSide == 0 || RoundUp(range.End(), fractalSide) >= total;
}

void ExpectDocumentedUse(const Call& call, const isa::LoadImage& load)
{
    const int bits = Bits(load.from.type);
    const int64_t c0 = C0(load.from.type);
    const uint64_t rest = load.channels % c0;
    call.Expect(bits != 4 || !call.Arch().Has(Feature::LoadWithStride), rules::IMAGE_OF_NIBBLES);
    call.Expect(load.boundary == 0 || load.from.address < load.boundary, rules::IMAGE_STARTS_BEFORE_BOUNDARY,
                "starts at L1 {:#x} while the boundary is {:#x}", load.from.address, load.boundary);
    call.Expect(rest == 0 || (std::has_single_bit(rest) && rest >= (bits == 4 ? 8 : 4)), rules::IMAGE_CHANNELS,
                "has channelSize = {}", load.channels);
    call.Expect(std::max(load.height.stride, load.width.stride) <= 63, rules::IMAGE_STRIDES);
    call.Expect(load.rows.start <= INT16_MAX, rules::IMAGE_FIRST_ROW, "has mStartPt = {}", load.rows.start);
    call.Expect(EndsWell(load.columns, c0, load.channels * load.height.filter * load.width.filter),
                rules::IMAGE_COLUMNS, "has kExtension = {}", load.columns.length);
    call.Expect(bits == 32 || EndsWell(load.rows, FRACTAL_ROWS, load.height.Outputs() * load.width.Outputs()),
                rules::IMAGE_ROWS, "has mExtension = {}", load.rows.length);
}

void LoadImage(const Call& call, const Operand& to, const Operand& from, const ImageParams& params,
               bool hasSetMap = false)
{
    call.RequireIn(from, "a source", {Space::L1});
    call.RequireIn(to, "a destination", {Space::L0A, Space::L0B});
    const auto pipe = call.Route(from, to);
    if (!pipe) {
        return;
    }
    if (Bits(from.type) > 32) {
        call.Fail(FindingKind::Unsupported, "asks for a 64-bit type, which neither architecture has");
    }
    if (params.enSmallK) {
        call.Complain(FindingKind::Unsupported, "asks for enSmallK, which neither architecture has");
    }
    const Registers& registers = call.Regs();
    const FeatureMap& map = registers.featureMaps[params.fMatrixCtrl ? 1 : 0];
    isa::LoadImage load = {
        .to = to,
        .from = from,
        .height = {map.height, map.pads[2], map.pads[3], params.filterH + (params.filterSizeH ? MORE_TAPS : 0),
                   params.strideH, params.dilationFilterH},
        .width = {map.width, map.pads[0], map.pads[1], params.filterW + (params.filterSizeW ? MORE_TAPS : 0),
                  params.strideW, params.dilationFilterW},
        .channels = call.Field("channelSize", params.channelSize, 16),
        .rows = {call.Field("mStartPt", params.mStartPt, 16), call.Field("mExtension", params.mExtension, 16)},
        .columns = {call.Field("kStartPt", params.kStartPt, 16), call.Field("kExtension", params.kExtension, 16)},
        .transpose = params.enTranspose || to.space == Space::L0B,
        .boundary = registers.loadBoundary,
        .padValue = RepeatLowBits(registers.loadPadValue, std::max(Bits(from.type), 8)),
    };
    const LoadRepeat& repeat = registers.loadRepeat;
    isa::ImageRange& repeated = repeat.alongColumns ? load.columns : load.rows;
    repeated.repeats = repeat.times;
    repeated.repeatStride = repeat.stride * (repeat.alongColumns ? C0(from.type) : FRACTAL_ROWS);
    if (std::min({load.channels, load.rows.length, load.columns.length, load.height.filter, load.width.filter,
                  repeat.times}) == 0) {
        return;
    }
    // The card takes the map that an earlier kernel left, so nothing after this would mean anything.
    if (map.height == 0 && map.width == 0 && (params.fMatrixCtrl || !hasSetMap)) {
        call.GetCore().Fail(Breach(rules::FEATURE_MAP_IS_SET, params.fMatrixCtrl ? "finds the right feature map empty"
                                                                                 : "finds the left feature map empty"),
                            call.Site());
    }
    if (map.height == 0 || map.width == 0) {
        return;
    }
    if (load.transpose && Bits(from.type) < 16) {
        call.Require(Feature::LoadWithStride, "a transposing 3D load of this type");
    }
    if (!call.Expect(load.columns.start % C0(from.type) == 0, rules::IMAGE_FIRST_COLUMN,
                     "has kStartPt = {} where C0 is {}", load.columns.start, C0(from.type))) {
        return;
    }
    ExpectDocumentedUse(call, load);
    PlaceFractals(call, load);
    if (load.ToRowFractals() * load.ToDepthFractals() * FRACTAL_BYTES > call.Arch().Capacity(to.space)) {
        // Packed, it is reported at its true size even when a wrong stride folds it onto itself.
        load.toRowStride = FRACTAL_BYTES;
        load.toDepthStride = load.ToRowFractals() * FRACTAL_BYTES;
    }
    call.Issue(load, *pipe);
}

}  // namespace

void SetLoadPadValue(uint64_t pattern) { CUBELAB_CALL("SetLoadDataPaddingValue").Regs().loadPadValue = pattern; }

void cube::Load(const char* api, const Operand& to, const Operand& from, const ImageParams& params, uint64_t padPattern,
                IsResetLoad3dConfig config, bool withStride)
{
    const Call call = CUBELAB_CALL(api);
    if (withStride) {
        call.Require(Feature::LoadWithStride, "a destination stride");
        call.Expect(call.Regs().loadRepeat.dstStride != 0, rules::IMAGE_STRIDE_IS_SET);
    }
    // The call sets the left map, whichever it reads (observed).
    if (config.isSetFMatrix) {
        SetFeatureMap(call, false, params.l1H, params.l1W, params.padList);
    }
    if (config.isSetPadding) {
        call.Regs().loadPadValue = padPattern;
    }
    LoadImage(call, to, from, params, config.isSetFMatrix);
}

void cube::Load(const char* api, const Operand& to, const Operand& from, const LoadData3DParamsV2Pro& packed)
{
    const auto extent = std::bit_cast<std::array<uint16_t, 4>>(packed.extConfig);
    const auto filter = std::bit_cast<std::array<uint8_t, 8>>(packed.filterConfig);
    // clang-format off
    LoadImage(CUBELAB_CALL(api), to, from,
              {{}, 0, 0, packed.channelSize, extent[0], extent[1], extent[2], extent[3],
               filter[0], filter[1], filter[2], filter[3], filter[4], filter[5],
               packed.enTranspose, packed.enSmallK, packed.filterSizeW, packed.filterSizeH, packed.fMatrixCtrl});
    // clang-format on
}

}  // namespace cubelab::sdk

namespace AscendC {

using cubelab::Feature;
using cubelab::sdk::Call;

void SetFmatrix(int32_t l1H, int32_t l1W, const uint8_t padList[PAD_SIZE], const FmatrixMode& mode)
{
    cubelab::sdk::SetFeatureMap(CUBELAB_CALL("SetFmatrix"), mode == FmatrixMode::FMATRIX_RIGHT, l1H, l1W, padList);
}

void SetLoadDataBoundary(uint32_t bytes)
{
    const Call call = CUBELAB_CALL("SetLoadDataBoundary");
    call.Require(Feature::LoadBoundary, "a boundary register");
    call.Expect(bytes == 0 || bytes >= 1024, cubelab::rules::BOUNDARY_IS_LARGE_ENOUGH, "is given {} bytes", bytes);
    call.Regs().loadBoundary = cubelab::RoundUp(bytes, cubelab::BLOCK_BYTES);
}

void SetLoadDataRepeat(const LoadDataRepeatParam& params)
{
    cubelab::sdk::SetRepeat(CUBELAB_CALL("SetLoadDataRepeat"), params);
}

void SetLoadDataRepeatWithStride(const LoadDataRepeatParamWithStride& params)
{
    const Call call = CUBELAB_CALL("SetLoadDataRepeatWithStride");
    call.Require(Feature::LoadWithStride, "a destination stride");
    cubelab::sdk::SetRepeat(call, params);
}

}  // namespace AscendC
