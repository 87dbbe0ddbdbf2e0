// The copies of dav-3510's intrinsics, whose lengths and strides are in bytes. Not for kernels to include.
#pragma once

#include "sdk/lower/call.h"

namespace cubelab::sdk::copy {

/// A stride runs from start to start. Runs that follow each other on the chip without a gap are not padded apart.
struct Runs {
    int32_t count;
    int64_t bytes;
    int64_t gmStride;
    int64_t chipStride;
};

/// In elements. The value is that of the padding register, or the first element.
struct Padding {
    int32_t left = 0;
    int32_t right = 0;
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

/// Fails unless the chip has the intrinsics that count in bytes.
void RequireByteFields(const Call& call);
/// The padding register, if it was set, as elements of that type.
std::optional<isa::Pattern> PadValue(const Call& call, DType type);

void RunsIn(const Call& call, const Operand& to, const Operand& from, const Runs& runs, Padding padding = {});
void RunsOut(const Call& call, const Operand& to, const Operand& from, const Runs& runs);
/// The destination is as `nzConfig` describes it.
void MatricesToNz(const Call& call, const Operand& to, const Operand& from, const Matrices& matrices);

}  // namespace cubelab::sdk::copy
