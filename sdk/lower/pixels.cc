#include "sdk/lower/pixels.h"

#include "model/rules/cube.h"
#include "sdk/lower/call.h"

namespace cubelab::sdk {

using namespace AscendC;
using Recipe = isa::PixelRecipe;

namespace {

constexpr int32_t MOST_BORDER = 32;
constexpr int32_t MOST_SIZE = 4095;

void ReadFormat(AippInputFormat format, const AippSwapParams& swaps, Recipe& recipe)
{
    recipe.hasChroma = format == AippInputFormat::YUV420SP_U8;
    recipe.pixelBytes = format == AippInputFormat::XRGB8888_U8 ? 4 : format == AippInputFormat::RGB888_U8 ? 3 : 1;
    const bool isRgb = recipe.pixelBytes > 1;
    // Of four bytes, the last is dropped unless the first has been moved there.
    const bool dropsFirst = format == AippInputFormat::XRGB8888_U8 && swaps.isSwapAX;
    recipe.order = dropsFirst ? decltype(recipe.order){1, 2, 3} : decltype(recipe.order){0, 1, 2};
    if (isRgb ? swaps.isSwapRB : swaps.isSwapUV) {
        std::swap(recipe.order[isRgb ? 0 : 1], recipe.order[2]);
    }
}

/// YUV is biased before the product, and RGB after it (observed: the reference's table has them the other way round).
void ReadColourSpace(const AippColorSpaceConvParams& csc, Recipe& recipe)
{
    const bool isRgb = recipe.pixelBytes > 1;
    recipe.convertsColours = csc.isEnableCsc;
    recipe.colours = isRgb || recipe.hasChroma || csc.isEnableCsc ? Recipe::COLOURS : 1;
    recipe.matrix = {csc.cscMatrixR0C0, csc.cscMatrixR0C1, csc.cscMatrixR0C2, csc.cscMatrixR1C0, csc.cscMatrixR1C1,
                     csc.cscMatrixR1C2, csc.cscMatrixR2C0, csc.cscMatrixR2C1, csc.cscMatrixR2C2};
    if (isRgb) {
        recipe.biasOut = {csc.cscBiasOut0, csc.cscBiasOut1, csc.cscBiasOut2};
    } else {
        recipe.biasIn = {csc.cscBiasIn0, csc.cscBiasIn1, csc.cscBiasIn2};
    }
}

void ExpectDocumentedUse(const Call& call, const LoadImageToLocalParams& params, const isa::LoadPixels& load)
{
    const Recipe& recipe = load.recipe;
    const bool repeatsStrips = recipe.border == Recipe::Border::Block || recipe.border == Recipe::Border::Mirror;
    for (const isa::PixelSpan& span : {load.height, load.width}) {
        const int32_t border = std::max(span.before, span.after);
        call.Expect(border <= MOST_BORDER, rules::PICTURE_BORDER);
        call.Expect(!repeatsStrips || border <= span.size, rules::PICTURE_BORDER_REPEATS);
    }
    const auto [least, most] = std::minmax<int32_t>(
        {params.horizSize, params.srcHorizSize, call.Regs().picture->hasOneRow ? params.horizSize : params.vertSize});
    call.Expect(least >= 2 && most <= MOST_SIZE, rules::PICTURE_SIZES, "has a size of {}", least < 2 ? least : most);
    call.Expect(params.horizStartPos % 2 == 0, rules::PICTURE_STARTS_EVEN, "has horizStartPos = {}",
                params.horizStartPos);
    call.Expect(!recipe.hasChroma || (params.vertStartPos % 2 == 0 && params.srcHorizSize % 2 == 0),
                rules::PICTURE_HAS_WHOLE_CHROMA);
    call.Expect(recipe.border != Recipe::Border::Constant || params.topPadSize + params.botPadSize == 0,
                rules::PICTURE_BORDER_IS_SIDEWAYS);
}

}  // namespace

void SetPicture(const Operand& from, const Operand* chroma, AippInputFormat format, DType result,
                const AippParams<uint16_t>& params)
{
    const Call call = CUBELAB_CALL("SetAippFunctions");
    Recipe recipe;
    ReadFormat(format, params.swapParams, recipe);
    ReadColourSpace(params.cscParams, recipe);
    if (recipe.hasChroma && chroma == nullptr) {
        call.Fail(FindingKind::State, "has no plane of U and V for YUV420SP", "pass it as the second tensor");
    }
    const int64_t alignment = recipe.hasChroma ? 2 : format == AippInputFormat::XRGB8888_U8 ? 4 : 1;
    call.Expect((from.address | (recipe.hasChroma ? chroma->address : 0)) % alignment == 0, rules::PICTURE_IS_ALIGNED,
                "has a plane that is not at a multiple of {} bytes", alignment);
    const AippDataTypeConvParams& dtc = params.dtcParams;
    recipe.mean = {dtc.dtcMeanCh0, dtc.dtcMeanCh1, dtc.dtcMeanCh2};
    recipe.least = {dtc.dtcMinCh0.bits, dtc.dtcMinCh1.bits, dtc.dtcMinCh2.bits};
    recipe.scale = {dtc.dtcVarCh0.bits, dtc.dtcVarCh1.bits, dtc.dtcVarCh2.bits};
    const bool fillsBlock = call.Field("cPaddingMode", params.cPaddingParams.cPaddingMode, 1) == 0;
    recipe.channels = fillsBlock ? C0(result) : Recipe::PADDED_CHANNELS;
    recipe.channelPadding = params.cPaddingParams.cPaddingValue;
    const AippPaddingParams<uint16_t>& border = params.paddingParams;
    recipe.border = static_cast<Recipe::Border>(call.Field("paddingMode", border.paddingMode, 2));
    recipe.borderValue = {border.paddingValueCh0, border.paddingValueCh1, border.paddingValueCh2,
                          border.paddingValueCh3};
    call.Regs().picture = {from, recipe.hasChroma ? *chroma : from, result, params.singleLineParams.isSingleLineCopy,
                           recipe};
}

void copy::Pixels(const Operand& to, const LoadImageToLocalParams& params)
{
    const Call call = CUBELAB_CALL("LoadImageToLocal");
    call.RequireIn(to, "a destination", {Space::L1, Space::UB});
    if (to.space == Space::UB) {
        call.Require(Feature::PixelsToUb, "an image load to UB");
    }
    const auto pipe = call.Route({.space = Space::GM}, to);
    if (!pipe) {
        return;
    }
    const std::optional<Picture>& picture = call.Regs().picture;
    if (!call.Expect(picture.has_value(), rules::PICTURE_IS_SET, "has no picture to load")) {
        return;
    }
    if (picture->result != to.type) {
        return call.Complain(
            FindingKind::Unsupported,
            fmt::format("loads {}, but SetAippFunctions converts to {}", Name(to.type), Name(picture->result)),
            "give AippParams the type of the destination");
    }
    const Recipe& recipe = picture->recipe;
    const auto field = [&](const char* name, int32_t value, int bits) {
        return static_cast<int32_t>(call.Field(name, value, bits));
    };
    const int64_t column = field("horizStartPos", params.horizStartPos, 12);
    const int64_t row = field("vertStartPos", params.vertStartPos, 12);
    const int64_t pitch = int64_t{field("srcHorizSize", params.srcHorizSize, 13)} * recipe.pixelBytes;
    isa::LoadPixels load = {
        .to = to,
        .from = picture->from + (row * pitch + column * recipe.pixelBytes),
        .chroma = picture->chroma + (row / 2 * pitch + column),
        .pitch = pitch,
        .height = {picture->hasOneRow ? 1 : field("vertSize", params.vertSize, 13)},
        .width = {field("horizSize", params.horizSize, 13), field("leftPadSize", params.leftPadSize, 13),
                  field("rightPadSize", params.rightPadSize, 13)},
        .recipe = recipe,
    };
    if (recipe.border != Recipe::Border::Constant) {
        load.height.before = field("topPadSize", params.topPadSize, 8);
        load.height.after = field("botPadSize", params.botPadSize, 8);
    }
    if (load.height.size > 0 && load.width.size > 0) {
        ExpectDocumentedUse(call, params, load);
        call.Issue(load, *pipe);
    }
}

}  // namespace cubelab::sdk
