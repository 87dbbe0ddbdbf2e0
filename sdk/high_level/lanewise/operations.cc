#include "sdk/high_level/lanewise/operations.h"

namespace cubelab::sdk::high_level::lanewise {

namespace {

using Row = isa::VectorRow;
using isa::VectorOp;

Recipe& RecipeOf(std::initializer_list<Value> inputs)
{
    return *std::ranges::find_if(inputs, [](const Value& input) { return input.recipe != nullptr; })->recipe;
}

Value Line(Row row, std::initializer_list<Value> inputs) { return RecipeOf(inputs).Add(FactsOf(row), inputs); }
Value Line(VectorOp op, std::initializer_list<Value> inputs) { return RecipeOf(inputs).Add({"", op, {}}, inputs); }

}  // namespace

Value operator+(const Value& a, const Value& b) { return Line(Row::Add, {a, b}); }
Value operator-(const Value& a, const Value& b) { return Line(Row::Sub, {a, b}); }
Value operator*(const Value& a, const Value& b) { return Line(Row::Mul, {a, b}); }
Value operator/(const Value& a, const Value& b) { return Line(Row::Div, {a, b}); }
Value operator-(const Value& a) { return a * -1; }
Value Min(const Value& a, const Value& b) { return Line(Row::Min, {a, b}); }
Value Max(const Value& a, const Value& b) { return Line(Row::Max, {a, b}); }
Value Abs(const Value& a) { return Line(Row::Abs, {a}); }
Value Exp(const Value& a) { return Line(Row::Exp, {a}); }
Value Ln(const Value& a) { return Line(Row::Ln, {a}); }
Value Sqrt(const Value& a) { return Line(Row::Sqrt, {a}); }
Value Reciprocal(const Value& a) { return Line(Row::Reciprocal, {a}); }

Value MulAdd(const Value& a, const Value& b, const Value& c)
{
    const bool isFused = RecipeOf({a, b, c}).Call().Arch().Has(Feature::FusedMulAdd);
    return Line(isFused ? VectorOp::MulAdd : VectorOp::MulThenAdd, {a, b, c});
}

Value Rounded(const Value& a, Rounding rounding)
{
    return a.recipe->Add({.name = "", .op = VectorOp::Round, .inMemory = {}, .rate = vector::types::ROUNDER}, {a}, {},
                         rounding);
}

Value operator&(const Value& a, const Value& b) { return Line(Row::And, {a, b}); }
Value operator|(const Value& a, const Value& b) { return Line(Row::Or, {a, b}); }
Value operator^(const Value& a, const Value& b) { return Line(Row::Xor, {a, b}); }
Value operator~(const Value& a) { return Line(Row::Not, {a}); }
Value operator<<(const Value& a, const Value& b) { return Line(Row::ShiftLeft, {a, b}); }
Value operator>>(const Value& a, const Value& b) { return Line(Row::ShiftRight, {a, b}); }

Value operator<(const Value& a, const Value& b) { return Line(VectorOp::Less, {a, b}); }
Value operator>(const Value& a, const Value& b) { return Line(VectorOp::Greater, {a, b}); }
Value operator==(const Value& a, const Value& b) { return Line(VectorOp::Equal, {a, b}); }
Value operator!=(const Value& a, const Value& b) { return Line(VectorOp::NotEqual, {a, b}); }
Value Select(const Value& choosesA, const Value& a, const Value& b) { return Line(VectorOp::Select, {a, b, choosesA}); }

Value Cast(const Value& a, DType type) { return a.recipe->Add({"", VectorOp::Move, {}}, {a}, type); }

Value As(Value a, DType type)
{
    a.type = type;
    return a;
}

Value Filled(const Value& a) { return a.IsScalar() ? Cast(a, a.type) : a; }

Value WithSignOf(const Value& sign, const Value& magnitude) { return magnitude ^ (sign & -0.0); }

Value Polynomial(const Value& x, std::initializer_list<double> coefficients)
{
    const double* next = coefficients.begin();
    Value sum = (next[0] == 1 ? x : x * next[0]) + next[1];
    for (next += 2; next != coefficients.end(); ++next) {
        sum = sum * x + *next;
    }
    return sum;
}

Value FusedPolynomial(const Value& x, std::initializer_list<double> coefficients)
{
    Value sum = *coefficients.begin();
    for (const double coefficient : std::span(coefficients).subspan(1)) {
        sum = MulAdd(sum, x, coefficient);
    }
    return sum;
}

}  // namespace cubelab::sdk::high_level::lanewise
