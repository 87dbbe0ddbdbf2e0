// What a formula can do with Values. Each is one basic operation, unless it says more. Not for kernels to include.
#pragma once

#include "sdk/high_level/lanewise/recipe.h"

namespace cubelab::sdk::high_level::lanewise {

inline constexpr double INFINITE = std::numeric_limits<double>::infinity();
inline constexpr double NOT_A_NUMBER = std::numeric_limits<double>::quiet_NaN();

Value operator+(const Value& a, const Value& b);
Value operator-(const Value& a, const Value& b);
Value operator*(const Value& a, const Value& b);
Value operator/(const Value& a, const Value& b);
Value operator-(const Value& a);
Value Min(const Value& a, const Value& b);
Value Max(const Value& a, const Value& b);
Value Abs(const Value& a);
Value Exp(const Value& a);
Value Ln(const Value& a);
Value Sqrt(const Value& a);
Value Reciprocal(const Value& a);
/// Rounds once, on a chip that can.
Value MulAdd(const Value& a, const Value& b, const Value& c);
/// To a whole number.
Value Rounded(const Value& a, Rounding rounding = Rounding::NearestEven);

// On the bits of any type.
Value operator&(const Value& a, const Value& b);
Value operator|(const Value& a, const Value& b);
Value operator^(const Value& a, const Value& b);
Value operator~(const Value& a);
// A shift by a negative amount, or by 64 or more, leaves nothing.
Value operator<<(const Value& a, const Value& b);
Value operator>>(const Value& a, const Value& b);

// A truth is 1 or 0, in the type that was compared.
Value operator<(const Value& a, const Value& b);
Value operator>(const Value& a, const Value& b);
Value operator==(const Value& a, const Value& b);
Value operator!=(const Value& a, const Value& b);
inline Value Both(const Value& a, const Value& b) { return Min(a, b); }
inline Value Either(const Value& a, const Value& b) { return Max(a, b); }
/// `a` where any bit of `choosesA` is set.
Value Select(const Value& choosesA, const Value& a, const Value& b);

Value Cast(const Value& a, DType type);
/// The same bits, at no cost.
Value As(Value a, DType type);
/// A scalar in every lane. Any other value stays as it is.
Value Filled(const Value& a);

/// Of floats, in two operations: `magnitude`, negated where `sign` has its sign bit.
Value WithSignOf(const Value& sign, const Value& magnitude);
/// Two operations.
inline Value Clipped(const Value& a, double bound) { return Max(Min(a, bound), -bound); }
/// By Horner's rule, from the highest power down: a product and a sum for each power.
Value Polynomial(const Value& x, std::initializer_list<double> coefficients);
/// The same with a MulAdd for each.
Value FusedPolynomial(const Value& x, std::initializer_list<double> coefficients);

}  // namespace cubelab::sdk::high_level::lanewise
