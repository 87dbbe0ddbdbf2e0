// The image load, which prepares pixels for a convolution on their way from GM (the vendor's AIPP).
#pragma once

#include <array>
#include <cstdint>

#include "model/isa/region.h"

namespace cubelab::isa {

/// How a pixel's bytes become its channels.
struct PixelRecipe {
    static constexpr int COLOURS = 3;
    static constexpr int PADDED_CHANNELS = 4;

    /// What lies outside the picture: constants, its edge, a copy of the strip along its edge, or that strip mirrored.
    enum class Border : uint8_t { Constant, Edge, Block, Mirror };

    uint8_t pixelBytes = 1;                   // in the first plane
    bool hasChroma = false;                   // a second plane has a pair of bytes for each 2 x 2 pixels
    std::array<uint8_t, COLOURS> order = {};  // each colour's place among the pixel's bytes and then that pair
    uint8_t colours = COLOURS;                // that come out

    // out = (matrix * (in - biasIn) + 128) / 256 + biasOut
    bool convertsColours = false;
    std::array<int16_t, COLOURS * COLOURS> matrix = {};
    std::array<uint8_t, COLOURS> biasIn = {}, biasOut = {};

    // An int8_t is value - mean, and a half (value - mean - least) * scale.
    std::array<uint8_t, COLOURS> mean = {};
    std::array<uint16_t, COLOURS> least = {}, scale = {};

    uint8_t channels = PADDED_CHANNELS;  // with their padding
    uint16_t channelPadding = 0;         // the bits of an element, as is the next
    std::array<uint16_t, PADDED_CHANNELS> borderValue = {};
    Border border = Border::Constant;
};

/// One direction of the picture, in pixels.
struct PixelSpan {
    int32_t size = 0;
    int32_t before = 0;
    int32_t after = 0;

    int64_t Padded() const { return int64_t{before} + size + after; }
};

/// Writes the padded picture densely, a row at a time. Both planes start at its first pixel.
struct LoadPixels {
    Operand to;
    Operand from;
    Operand chroma;
    int64_t pitch = 0;  // bytes between the rows of either plane
    PixelSpan height;
    PixelSpan width;
    PixelRecipe recipe;

    int64_t ToPixelBytes() const { return BytesOf(to.type, recipe.channels); }
};

}  // namespace cubelab::isa
