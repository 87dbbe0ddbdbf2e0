// The image load. Each row of the picture is converted once; its border is then copied from the result.
#include <vector>

#include "model/execute/element.h"
#include "model/execute/execute.h"
#include "model/numeric/float16.h"
#include "model/simd/vectorized.h"

namespace cubelab {
namespace {

using Recipe = isa::PixelRecipe;
using Planes = std::array<std::vector<uint8_t>, Recipe::COLOURS>;

/// The bits of the element that each value of a colour becomes.
std::array<uint16_t, 256> ElementsOf(const Recipe& recipe, int colour, DType type)
{
    std::array<uint16_t, 256> elements = {};
    for (int value = 0; value < std::ssize(elements); ++value) {
        const int centred = value - recipe.mean[colour];
        if (type == DType::Fp16) {
            const Fp16 shifted(static_cast<float>(centred) - static_cast<float>(Fp16::FromBits(recipe.least[colour])));
            elements[value] =
                Fp16(static_cast<float>(shifted) * static_cast<float>(Fp16::FromBits(recipe.scale[colour]))).bits;
        } else {
            elements[value] =
                static_cast<uint8_t>(type == DType::Int8 ? std::clamp(centred, INT8_MIN, INT8_MAX) : value);
        }
    }
    return elements;
}

/// A colour that the format lacks is 0.
void ReadRow(const isa::LoadPixels& load, const MemoryView& memory, int64_t row, Planes& planes)
{
    const Recipe& recipe = load.recipe;
    for (int colour = 0; colour < Recipe::COLOURS; ++colour) {
        const int place = recipe.order[colour];
        const bool isChroma = place >= recipe.pixelBytes;
        if (isChroma && !recipe.hasChroma) {
            std::ranges::fill(planes[colour], 0);
            continue;
        }
        const std::byte* from = isChroma ? memory.At(load.chroma) + row / 2 * load.pitch + (place - recipe.pixelBytes)
                                         : memory.At(load.from) + row * load.pitch + place;
        for (int64_t x = 0; x < load.width.size; ++x) {
            planes[colour][x] = LoadElement<uint8_t>(from + (isChroma ? x / 2 * 2 : x * recipe.pixelBytes));
        }
    }
}

/// The result saturates (assumed).
void ConvertColours(const Recipe& recipe, Planes& planes)
{
    const std::array colours = {planes[0].data(), planes[1].data(), planes[2].data()};
    simd::Vectorized([colours, recipe, count = planes[0].size()]() CUBELAB_INLINE {
        for (size_t x = 0; x < count; ++x) {
            const std::array in = {colours[0][x] - recipe.biasIn[0], colours[1][x] - recipe.biasIn[1],
                                   colours[2][x] - recipe.biasIn[2]};
            for (size_t out = 0; out < Recipe::COLOURS; ++out) {
                const int16_t* weights = &recipe.matrix[out * Recipe::COLOURS];
                const int sum = in[0] * weights[0] + in[1] * weights[1] + in[2] * weights[2];
                colours[out][x] = std::clamp((sum + 128) / 256 + recipe.biasOut[out], 0, UINT8_MAX);
            }
        }
    });
}

/// The place within the picture that a place of its border repeats. Both count from the start of the border.
int64_t Repeated(const isa::PixelSpan& span, Recipe::Border border, int64_t place)
{
    const bool isBefore = place < span.before;
    const int64_t edge = isBefore ? span.before : span.before + span.size;
    const int64_t source = border == Recipe::Border::Block    ? place + (isBefore ? span.before : -span.after)
                           : border == Recipe::Border::Mirror ? 2 * edge - 1 - place
                                                              : place;
    return std::clamp<int64_t>(source, span.before, span.before + span.size - 1);
}

/// Fills the border of a line whose places are `bytes` apart. `constant` has that many bytes too.
void FillBorder(const isa::PixelSpan& span, Recipe::Border border, std::byte* line, int64_t bytes,
                const std::byte* constant)
{
    for (int64_t index = 0; index < span.before + span.after; ++index) {
        const int64_t place = index < span.before ? index : index + span.size;
        const bool isConstant = border == Recipe::Border::Constant;
        std::memcpy(line + place * bytes, isConstant ? constant : line + Repeated(span, border, place) * bytes, bytes);
    }
}

template <class Element>
void Load(const isa::LoadPixels& load, const MemoryView& memory)
{
    const Recipe& recipe = load.recipe;
    const int64_t pixelBytes = load.ToPixelBytes();
    const int64_t rowBytes = load.width.Padded() * pixelBytes;
    const std::array elements = {ElementsOf(recipe, 0, load.to.type), ElementsOf(recipe, 1, load.to.type),
                                 ElementsOf(recipe, 2, load.to.type)};
    const std::vector<Element> blankRow(load.width.size * recipe.channels, recipe.channelPadding);
    std::vector<Element> borderPixel(recipe.channels, recipe.channelPadding);
    std::ranges::copy(recipe.borderValue, borderPixel.begin());
    Planes planes;
    planes.fill(std::vector<uint8_t>(load.width.size));
    for (int64_t row = 0; row < load.height.size; ++row) {
        ReadRow(load, memory, row, planes);
        if (recipe.convertsColours) {
            ConvertColours(recipe, planes);
        }
        std::byte* line = memory.At(load.to) + (load.height.before + row) * rowBytes;
        std::byte* first = line + load.width.before * pixelBytes;
        std::memcpy(first, blankRow.data(), load.width.size * pixelBytes);
        for (int colour = 0; colour < recipe.colours; ++colour) {
            for (int64_t x = 0; x < load.width.size; ++x) {
                StoreElement<Element>(first + x * pixelBytes + colour * sizeof(Element),
                                      elements[colour][planes[colour][x]]);
            }
        }
        FillBorder(load.width, recipe.border, line, pixelBytes, reinterpret_cast<const std::byte*>(borderPixel.data()));
    }
    // A constant border has no rows of its own.
    if (recipe.border != Recipe::Border::Constant) {
        FillBorder(load.height, recipe.border, memory.At(load.to), rowBytes, nullptr);
    }
}

}  // namespace

void Execute(const isa::LoadPixels& load, const MemoryView& memory)
{
    Bits(load.to.type) == 16 ? Load<uint16_t>(load, memory) : Load<uint8_t>(load, memory);
}

}  // namespace cubelab
