// How an array's elements become those of another type. The command and Python share these rules.
#pragma once

#include <optional>

#include "tools/data/convert.h"

namespace cubelab::data {

/// With Bits, integers and raw bytes that are as wide as the wanted type are its bits.
enum class Reading : uint8_t { Values, Bits };

/// The type of an array's elements, to someone who wants `wanted`. Raw bytes have no `declared` type. uint8 is how the
/// types travel that NumPy or torch has no type for, so for those it is always their codes.
DType TypeAsRead(std::string_view name, std::optional<DType> declared, DType wanted, Reading reading);

/// Refuses to take bits from an array that has none for `wanted`.
void RequireBits(std::string_view name, std::optional<DType> declared, DType wanted);

/// Refuses a 4-bit matrix whose bytes hold two elements each.
void RequireCodes(const Matrix& matrix, std::string_view name);

/// Converts a user's matrix by value, and warns of what became zero. That is also added to `flushed`.
Matrix ConvertInput(Matrix matrix, DType wanted, std::string_view name, Flushed* flushed = nullptr);

/// Warns of unsigned integers that are taken by value, though they are as wide as a float type that NumPy lacks.
void WarnIfLikeBits(std::string_view name, DType declared, DType wanted);

}  // namespace cubelab::data
