// The shape that a dump is printed in.
#pragma once

#include "sdk/types/data_format.h"
#include "sdk/types/front.h"

namespace AscendC {

struct ShapeInfo {
    static constexpr int MAX_DIMENSIONS = 8;

    ShapeInfo() = default;
    ShapeInfo(uint8_t dimensions, const uint32_t sizes[], DataFormat format = DataFormat::ND)
        : shapeDim(dimensions < MAX_DIMENSIONS ? dimensions : MAX_DIMENSIONS), dataFormat(format)
    {
        __builtin_memcpy(shape, sizes, shapeDim * sizeof(uint32_t));
    }

    uint8_t shapeDim = 0;
    uint32_t shape[MAX_DIMENSIONS] = {};
    DataFormat dataFormat = DataFormat::ND;
};

}  // namespace AscendC
