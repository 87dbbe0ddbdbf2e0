// Verification fails when it should.
#include <gmock/gmock.h>

#include <cmath>

#include "tools/data/convert.h"
#include "tools/gemm/reference.h"
#include "tools/gemm/request.h"

namespace cubelab::gemm {
namespace {

using Settings = std::vector<std::pair<std::string_view, std::string_view>>;

constexpr Arithmetic ARITHMETIC = {.hf32MantissaBits = 11};

struct Case {
    Case(int64_t k, const Settings& settings)
    {
        Request request = {.sizes = {{40, 50, k}}};
        for (const auto& [name, text] : settings) {
            SetOption(request, name, text);
        }
        problem = ProblemOf(request);
        inputs = LoadInputs(problem, {}, 1);
    }

    data::Matrix Right() const { return Golden(problem, ARITHMETIC, inputs); }
    Verdict Judge(const data::Matrix& result) const { return Verify(problem, ARITHMETIC, inputs, result); }

    Problem problem;
    Inputs inputs;
};

void Set(const data::Matrix& matrix, int64_t index, double value) { data::WriteValues(matrix, index, 1, &value); }

TEST(Verify, ScalesAnIntegerSumAfterItHasSaturated)
{
    const Case given(1, {{"dtype", "int8"}, {"bias", ""}, {"dequant", "tensor"}, {"out-dtype", "fp32"}});
    Set(*given.inputs[Input::A], 0, 100);
    Set(*given.inputs[Input::B], 0, 100);
    Set(*given.inputs[Input::Bias], 0, INT32_MAX);
    Set(*given.inputs[Input::ScaleB], 0, 0.5);
    EXPECT_EQ(data::ValueAt(given.Right(), 0), 0x1p30);
}

const Settings KINDS[] = {
    {},
    {{"dtype", "bf16"}},
    {{"dtype", "fp32"}},
    {{"dtype", "hf32"}},
    {{"dtype", "int8"}},
    {{"dtype", "int8"}, {"dequant", "token"}},
    {{"dtype", "mxfp4"}},
    {{"epilogue", "bias,gelu,add"}},
    {{"batch", "3"}},
    {{"groups-m", "10,0,30"}},
};

TEST(Verify, FindsOneWrongElement)
{
    for (const Settings& settings : KINDS) {
        const Case given(300, settings);
        SCOPED_TRACE(ToString(given.problem));
        const data::Matrix result = given.Right();
        EXPECT_FALSE(given.Judge(result).differences);
        const int64_t last = result.Count() - 1;
        const double right = data::ValueAt(result, last);
        for (const double wrong : {right + std::max(std::abs(right) / 32, 1.0 / 16), -right - 1}) {
            Set(result, last, wrong);
            const Verdict verdict = given.Judge(result);
            ASSERT_TRUE(verdict.differences);
            EXPECT_EQ(verdict.differences->wrong, 1);
            EXPECT_EQ(verdict.differences->first.column, 49);
        }
    }
}

TEST(Verify, FindsOneLostTermOfALongSum)
{
    constexpr int64_t DEPTH = 16384;
    for (const std::string_view type : {"fp16", "bf16", "fp32", "int8"}) {
        const Case given(DEPTH, {{"dtype", type}});
        const Case lossy(DEPTH, {{"dtype", type}});
        for (int64_t row = 0; row < given.problem.m; ++row) {
            Set(*lossy.inputs[Input::A], row * DEPTH + DEPTH - 1, 0);
        }
        const Verdict verdict = given.Judge(lossy.Right());
        ASSERT_TRUE(verdict.differences) << type;
        EXPECT_GT(verdict.differences->wrong, 40 * 50 / 3) << type;
    }
}

TEST(Verify, NamesTheCause)
{
    const Case given(256, {});
    const Case lossy(256, {});
    std::fill_n(lossy.inputs[Input::B]->Data<uint16_t>() + 64 * 50, 64 * 50, 0);
    EXPECT_THAT(given.Judge(lossy.Right()).differences.value().cause.message, testing::HasSubstr("64 to 127 was lost"));
}

TEST(Verify, TakesNanAndInfinityOnlyWhereTheReferenceHasThem)
{
    const Case given(64, {});
    for (const double special : {NAN, INFINITY}) {
        const data::Matrix result = given.Right();
        Set(result, 7, special);
        EXPECT_EQ(given.Judge(result).differences.value().wrong, 1);
    }
    const data::Matrix finite = given.Right();
    Set(*given.inputs[Input::A], 0, NAN);
    EXPECT_EQ(given.Judge(finite).differences.value().wrong, 50);
    const Verdict verdict = given.Judge(given.Right());
    EXPECT_FALSE(verdict.differences);
    EXPECT_EQ(verdict.notFinite, 50);
}

}  // namespace
}  // namespace cubelab::gemm
