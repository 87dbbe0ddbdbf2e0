// Every row of the vector table, in each form and on each type and chip, against the row's formula in plain C++.
#include <fmt/format.h>

#include <cmath>

#include "model/isa/vector_rows.h"
#include "tests/vector/register_test.h"

namespace cubelab::test::registers {
namespace {

using isa::Shape;
using isa::VectorCallFacts;
using isa::VectorRow;
namespace columns = isa::columns;

constexpr int COUNT = 300;
constexpr int REPEATS = 3;
constexpr int SCALAR = 3;

enum class Form : uint8_t { Counted, Repeated, OnRegisters };

// The functions of the formulas, for numbers of any two types.
namespace formula {

using std::exp, std::log, std::log10, std::log2, std::sqrt;

// NOLINTBEGIN(readability-identifier-naming): spelled as in the manual
auto abs(auto a) { return a < 0 ? -a : a; }
auto max(auto a, auto b) { return a > static_cast<decltype(a)>(b) ? a : b; }
auto min(auto a, auto b) { return a < b ? a : b; }
// NOLINTEND(readability-identifier-naming)

template <VectorRow>
struct Of;

#define CUBELAB_ROW(name, op, shape, rate, narrow, wide, registers, traits, ...)           \
    template <>                                                                            \
    struct Of<VectorRow::name> {                                                           \
        template <class N>                                                                 \
        static N Value([[maybe_unused]] N a, [[maybe_unused]] N b, [[maybe_unused]] N dst) \
        {                                                                                  \
            return __VA_ARGS__;                                                            \
        }                                                                                  \
        static void InMemory([[maybe_unused]] auto&&... arguments)                         \
        {                                                                                  \
            CUBELAB_IF_ANY(wide, IN_MEMORY, CUBELAB_NOTHING)(name);                        \
        }                                                                                  \
        static void OnRegisters([[maybe_unused]] auto&... arguments)                       \
        {                                                                                  \
            CUBELAB_IF_ANY(registers, ON_REGISTERS, CUBELAB_NOTHING)(name);                \
        }                                                                                  \
    };
#define IN_MEMORY(name) AscendC::name(arguments...)
#define ON_REGISTERS(name) Reg::name(arguments...)
#include "model/isa/vector_table.h"

}  // namespace formula

template <size_t BYTES>
using SignedOf = std::tuple_element_t<std::countr_zero(BYTES), std::tuple<int8_t, int16_t, int32_t, int64_t>>;

template <VectorRow ROW, class T, Form FORM>
auto ResultOf()
{
    constexpr VectorCallFacts FACTS = FactsOf(ROW);
    if constexpr (FACTS.Has(columns::NARROWS)) {
        return std::conditional_t<std::is_same_v<T, float>, half, SignedOf<sizeof(T) / 2>>();
    } else if constexpr (FACTS.shape == Shape::TO_FLOAT && FORM == Form::OnRegisters) {
        return float();
    } else {
        return T();
    }
}

constexpr bool TakesScalar(Shape shape, Form form)
{
    return shape == Shape::SCALAR || shape == Shape::SCALED || shape == Shape::TO_HALF ||
           shape == Shape::SCALAR_SHIFT || (IsShift(shape) && form != Form::OnRegisters);
}

template <VectorRow ROW, class T, class R, Form FORM>
void Invoke()
{
    using Row = formula::Of<ROW>;
    constexpr Shape SHAPE = FactsOf(ROW).shape;
    constexpr int LANES = 256 / std::max(sizeof(T), sizeof(R));
    const auto withSources = [](auto call, const auto& a, const auto& b) {
        if constexpr (SHAPE == Shape::UNARY) {
            call(a);
        } else if constexpr (TakesScalar(SHAPE, FORM)) {
            call(a, SCALAR);
        } else {
            call(a, b);
        }
    };
    if constexpr (FORM == Form::OnRegisters) {
        RegTensor<R> result = Loaded<R>(0);
        const MaskReg mask = CreateMask<T>();
        withSources([&](const auto&... from) { Row::OnRegisters(result, from..., mask); }, Loaded<T>(A), Loaded<T>(B));
        StoreAll(0, result);
    } else if constexpr (FORM == Form::Counted) {
        withSources([](const auto&... from) { Row::InMemory(At<R>(0), from..., COUNT); }, At<T>(A), At<T>(B));
    } else {
        constexpr int TO = LANES * sizeof(R) / BLOCK_BYTES;
        constexpr int FROM = LANES * sizeof(T) / BLOCK_BYTES;
        withSources(
            [](const auto&... from) {
                if constexpr (SHAPE == Shape::UNARY || TakesScalar(SHAPE, FORM)) {
                    Row::InMemory(At<R>(0), from..., int{LANES}, REPEATS, UnaryRepeatParams(1, 1, TO, FROM));
                } else {
                    Row::InMemory(At<R>(0), from..., int{LANES}, REPEATS, BinaryRepeatParams(1, 1, 1, TO, FROM, FROM));
                }
            },
            At<T>(A), At<T>(B));
    }
}

/// An element as the formula takes it: a double, or a 64-bit integer.
template <class T, bool ON_BITS>
using NumberOf = std::conditional_t<std::is_same_v<T, uint64_t>, uint64_t,
                                    std::conditional_t<ON_BITS || std::is_integral_v<T>, int64_t, double>>;

/// Small numbers that are not 0, whose products every type holds exactly.
template <class T>
std::vector<T> Draw(int seed, bool isPositive)
{
    std::mt19937 random(seed);
    return Tabulate<T>(768, [&](int) {
        const int sign = isPositive || std::is_unsigned_v<T> || random() % 2 == 0 ? 1 : -1;
        return sign * (std::is_integral_v<T> ? Between(random, 1, 7) : Between(random, 1, 15) / 2.0);
    });
}

template <class R>
bool IsNear(R result, double exact)
{
    if constexpr (std::is_integral_v<R>) {
        return std::abs(result - exact) <= 0.5;
    } else {
        const int digits = std::is_same_v<R, float> ? 24 : std::is_same_v<R, half> ? 11 : 8;
        const double value = result;
        return std::isnan(exact) ? std::isnan(value)
                                 : value == static_cast<R>(exact) ||
                                       std::abs(value - exact) <= std::ldexp(std::abs(exact), 1 - digits);
    }
}

/// One row in one form, with its types known but no longer its name, so that few of these are compiled.
template <class T, class R, bool ON_BITS>
void Check(const VectorCallFacts& facts, Form form, void (*invoke)(),
           decltype(&formula::Of<VectorRow::Add>::Value<NumberOf<T, ON_BITS>>) expected)
{
    using N = NumberOf<T, ON_BITS>;
    const auto number = [](auto value) -> N {
        if constexpr (ON_BITS) {
            return std::bit_cast<SignedOf<sizeof value>>(value);
        } else {
            return value;
        }
    };
    const std::vector<T> a = Draw<T>(1, false);
    const std::vector<T> b = Draw<T>(2, IsShift(facts.shape));
    const std::vector<R> old = Draw<R>(3, false);
    constexpr int LANES = 256 / std::max(sizeof(T), sizeof(R));
    // In a register, a narrow element has the first place in its lane.
    const int fromStep = form == Form::OnRegisters ? 256 / LANES / sizeof(T) : 1;
    const int toStep = form == Form::OnRegisters ? 256 / LANES / sizeof(R) : 1;
    for (const bool isWide : {false, true}) {
        SCOPED_TRACE(fmt::format("{} on {}, form {}, {}", facts.name, Name(sdk::DTYPE_OF<T>), fmt::underlying(form),
                                 isWide ? "950" : "910B3"));
        Ub ub(isWide ? "950" : "910B3");
        ub.Put(A, a);
        ub.Put(B, b);
        ub.Put(0, old);
        if (!isWide && (form == Form::OnRegisters || !facts.inMemory.narrow.Has(sdk::DTYPE_OF<T>))) {
            const bool takesHalfWords =
                ON_BITS && facts.shape == Shape::BINARY && form == Form::Counted && sizeof(T) == 4;
            EXPECT_THAT(ub.Try(invoke), Says(takesHalfWords ? "computes half" : "--chip dav-3510"));
            continue;
        }
        if (form == Form::Repeated && (sizeof(T) == 1 || sizeof(T) == 8)) {
            EXPECT_THAT(ub.Try(invoke), Says("the form that takes a count"));
            continue;
        }
        ub.Run(invoke);
        const std::vector<R> results = ub.Get<R>(0, 768);
        for (int lane = 0; lane < (form == Form::Counted    ? COUNT
                                   : form == Form::Repeated ? REPEATS * LANES
                                                            : LANES);
             ++lane) {
            const T second = TakesScalar(facts.shape, form) ? static_cast<T>(SCALAR) : b[lane * fromStep];
            const N exact = expected(number(a[lane * fromStep]), number(second), number(old[lane * toStep]));
            const R result = results[lane * toStep];
            if constexpr (std::is_same_v<N, double>) {
                ASSERT_TRUE(IsNear(result, exact)) << "lane " << lane << " is " << double(result) << ", not " << exact;
            } else if constexpr (ON_BITS) {
                ASSERT_EQ(number(result), exact) << "lane " << lane;
            } else {
                const bool saturates = facts.Has(columns::NARROWS);
                ASSERT_EQ(result, static_cast<R>(saturates ? std::min<N>(exact, std::numeric_limits<R>::max()) : exact))
                    << "lane " << lane;
            }
        }
    }
}

template <VectorRow ROW, class T, Form FORM>
void CheckForm()
{
    constexpr const VectorCallFacts& FACTS = FactsOf(ROW);
    constexpr bool ON_BITS = FACTS.Has(columns::ON_BITS);
    if constexpr ((FORM == Form::OnRegisters ? FACTS.onRegisters : FACTS.inMemory.wide).Has(sdk::DTYPE_OF<T>) &&
                  (FORM != Form::Repeated || FACTS.shape != Shape::TO_HALF)) {
        using R = decltype(ResultOf<ROW, T, FORM>());
        Check<T, R, ON_BITS>(FACTS, FORM, Invoke<ROW, T, R, FORM>,
                             formula::Of<ROW>::template Value<NumberOf<T, ON_BITS>>);
    }
}

template <VectorRow ROW, class... Types>
void CheckRow()
{
    ((CheckForm<ROW, Types, Form::Counted>(), CheckForm<ROW, Types, Form::Repeated>(),
      CheckForm<ROW, Types, Form::OnRegisters>()),
     ...);
}

TEST(VectorTable, EveryRowComputesItsFormula)
{
#define CUBELAB_ROW(name, ...)                                                                                \
    CheckRow<VectorRow::name, int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t, int64_t, uint64_t, half, \
             bfloat16_t, float>();
#include "model/isa/vector_table.h"
}

}  // namespace
}  // namespace cubelab::test::registers
