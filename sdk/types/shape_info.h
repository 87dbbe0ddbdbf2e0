// The shape that a tensor may carry, and that a dump is printed in.
#pragma once

#include "sdk/types/data_format.h"
#include "sdk/types/front.h"

#ifndef K_MAX_SHAPE_DIM
#define K_MAX_SHAPE_DIM 8
#endif

/// The first two arguments of a ShapeInfo.
#define ASCENDC_SHAPE(dimensions, ...) dimensions, ::cubelab::sdk::Sizes{__VA_ARGS__}.values

namespace cubelab::sdk {

struct Sizes {
    uint32_t values[8];
};

}  // namespace cubelab::sdk

namespace AscendC {

struct ShapeInfo {
    static constexpr int MAX_DIMENSIONS = 8;

    ShapeInfo() = default;
    ShapeInfo(uint8_t dimensions, const uint32_t sizes[], DataFormat format = DataFormat::ND)
        : ShapeInfo(dimensions, sizes, dimensions, sizes, format)
    {
    }
    ShapeInfo(uint8_t dimensions, const uint32_t sizes[], uint8_t originalDimensions, const uint32_t originalSizes[],
              DataFormat format)
        : shapeDim(dimensions < MAX_DIMENSIONS ? dimensions : MAX_DIMENSIONS),
          originalShapeDim(originalDimensions < MAX_DIMENSIONS ? originalDimensions : MAX_DIMENSIONS),
          dataFormat(format)
    {
        __builtin_memcpy(shape, sizes, shapeDim * sizeof(uint32_t));
        __builtin_memcpy(originalShape, originalSizes, originalShapeDim * sizeof(uint32_t));
    }

    uint8_t shapeDim = 0;
    uint8_t originalShapeDim = 0;
    uint32_t shape[MAX_DIMENSIONS] = {};
    uint32_t originalShape[MAX_DIMENSIONS] = {};
    DataFormat dataFormat = DataFormat::ND;
};

inline uint64_t GetShapeSize(const ShapeInfo& info)
{
    uint64_t elements = 1;
    for (int axis = 0; axis < info.shapeDim; ++axis) {
        elements *= info.shape[axis];
    }
    return elements;
}

}  // namespace AscendC
