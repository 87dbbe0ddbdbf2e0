// The copies of the C API, whose lengths and strides are in bytes, and the checks that its other calls share.
#pragma once

#include "sdk/types/front.h"

namespace cubelab::sdk {

CUBELAB_LOWERING void RefuseOption(const char* api, const char* option);
/// For the calls whose dav-2201 forms take other arguments, or the same ones in other units.
CUBELAB_LOWERING void RequireModelledForm(const char* api);
CUBELAB_LOWERING void ExpectWholeBlocks(const char* api, int64_t bytes);
/// Four fields of 16 bits, which describe the destination of the next conversions to NZ.
CUBELAB_LOWERING void SetNzConfig(const char* api, uint64_t config);

namespace copy {

/// A stride runs from start to start. Runs that follow each other in UB without a gap are not padded apart.
struct Runs {
    int32_t count;
    int64_t bytes;
    int64_t gmStride;
    int64_t ubStride;
    bool hasShortFields = false;  // the length and the strides have 16 bits
};

/// In elements. The value is that of the padding register, or the first element.
struct Padding {
    uint8_t left = 0;
    uint8_t right = 0;
    bool isFromRegister = false;
};

struct Matrices {
    int32_t rows;
    int64_t columns;
    int64_t pitch;
    int64_t stride;
    bool isColumnMajor;
    bool hasSmallC0;
};

CUBELAB_COPY_LOWERING void RunsIn(const char* api, const Operand& to, const Operand& from, Runs runs,
                                  Padding padding = {});
CUBELAB_COPY_LOWERING void RunsOut(const char* api, const Operand& to, const Operand& from, Runs runs);
CUBELAB_COPY_LOWERING void MatricesToNz(const char* api, const Operand& to, const Operand& from,
                                        const Matrices& matrices);

}  // namespace copy

}  // namespace cubelab::sdk
