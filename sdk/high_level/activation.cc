#include "sdk/high_level/activation.h"

#include "sdk/high_level/recipe.h"

namespace cubelab::sdk::high_level {

namespace {

using enum Recipe::Slot;
using Row = isa::VectorRow;

// clang-format off
/// x * sigmoid(y), with y = sqrt(8 / pi) * (x + 0.044715 x^3). As exp(min(y, 0)) / (1 + exp(-|y|)), no power overflows.
constexpr Recipe::Line GELU[] = {
    {Row::Mul, T0, X, X},
    {Row::Mul, T1, T0, X},
    {Row::Muls, T0, T1, CONSTANT, 0.044715F},
    {Row::Add, T1, T0, X},
    {Row::Muls, T2, T1, CONSTANT, 1.5957691216F},
    {Row::Mins, T0, T2, CONSTANT, 0},
    {Row::Exp, T0, T0},
    {Row::Abs, T1, T2},
    {Row::Muls, T1, T1, CONSTANT, -1},
    {Row::Exp, T1, T1},
    {Row::Adds, T1, T1, CONSTANT, 1},
    {Row::Div, T1, X, T1},
    {Row::Mul, Y, T1, T0},
};

/// x * sigmoid(1.702 x)
constexpr Recipe::Line FASTER_GELU[] = {
    {Row::Muls, T0, X, CONSTANT, -1.702F},
    {Row::Exp, T0, T0},
    {Row::Adds, T0, T0, CONSTANT, 1},
    {Row::Div, Y, X, T0},
};

/// x * sigmoid(x), with no work buffer.
constexpr Recipe::Line SILU[] = {
    {Row::Muls, Y, X, CONSTANT, -1},
    {Row::Exp, Y, Y},
    {Row::Adds, Y, Y, CONSTANT, 1},
    {Row::Div, Y, X, Y},
};

/// Div takes no scalar on dav-2201, so the work buffer is filled with ones: the divisor is never less than 1.
constexpr Recipe::Line SIGMOID[] = {
    {Row::Muls, Y, X, CONSTANT, -1},
    {Row::Exp, Y, Y},
    {Row::Adds, Y, Y, CONSTANT, 1},
    {Row::Mins, T0, Y, CONSTANT, 1},
    {Row::Div, Y, T0, Y},
};

/// (e - 1) / (e + 1), with e = exp(2 x). Beyond 8.8 a float has no more to show.
constexpr Recipe::Line TANH[] = {
    {Row::Mins, Y, X, CONSTANT, 8.8F},
    {Row::Maxs, Y, Y, CONSTANT, -8.8F},
    {Row::Muls, Y, Y, CONSTANT, 2},
    {Row::Exp, Y, Y},
    {Row::Adds, T0, Y, CONSTANT, -1},
    {Row::Adds, Y, Y, CONSTANT, 1},
    {Row::Div, Y, T0, Y},
};
// clang-format on

}  // namespace

void Activate(Activation activation, bool isPrecise, const Operand& to, const Operand& from, const WorkBuffer& work,
              int64_t count)
{
    CUBELAB_SEQUENCE((std::array{"Gelu", "FasterGelu", "Silu", "Sigmoid", "Tanh"}[static_cast<int>(activation)]));
    const std::array<Recipe, 5> recipes = {
        {{GELU, isPrecise}, {FASTER_GELU, isPrecise}, {SILU}, {SIGMOID, call.HasRegisters()}, {TANH, true}}};
    Follow(call, recipes[static_cast<int>(activation)], to, from, work, count);
}

}  // namespace cubelab::sdk::high_level
