// Microscaling, as the Open Compute Project defines it: each 32 elements along K share a scale, which is a power of
// two.
#pragma once

#include <optional>

#include "tools/data/convert.h"
#include "tools/data/layout.h"

namespace cubelab::data {

inline constexpr int64_t MX_GROUP = 32;

/// A has K along its columns, and B along its rows.
enum class Operand : uint8_t { A, B };

/// Takes "a" and "b", in any letter case.
Operand FindOperand(std::string_view text);

struct MxMatrix {
    Matrix elements;
    Matrix scales;  // e8m0
    Flushed flushed;
};

/// With no `layout`, the scales of a row-major or nz matrix are nd, and those of a column-major or zn one dn. nd and dn
/// mean the operand's own scale layouts. Refuses a layout whose pairs do not lie along K.
Format ScaleFormat(const Format& elements, Operand operand, std::optional<Layout> layout = {});

/// A group's scale brings its largest magnitude into the type's top binade; elements round to nearest even, and
/// saturate. A group with an infinity or a NaN gets the scale NaN.
MxMatrix QuantizeMx(const Matrix& matrix, DType type, Operand operand);

/// `type` is fp32 or bf16; either holds the products exactly, unless they overflow or are subnormal.
Matrix DequantizeMx(const Matrix& elements, const Matrix& scales, Operand operand, DType type);

}  // namespace cubelab::data
