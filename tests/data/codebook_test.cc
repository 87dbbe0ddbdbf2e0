// The model has conversions of its own, written another way and tested against ml_dtypes and en_dtypes.
#include "tools/data/codebook.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "model/numeric/small_float.h"
#include "tools/data/element_type.h"

namespace cubelab::data {
namespace {

TEST(Codebook, EveryCodeHasTheModelsValue)
{
    for (const char* name : {"fp8_e4m3", "fp8_e5m2", "hif8", "fp4_e2m1", "fp4_e1m2", "e8m0"}) {
        const DType type = FindElementType(name).stored;
        for (int code = 0; code < 1 << Bits(type); ++code) {
            const float ours = Codebook::Of(type).Value(code);
            const float models = DecodeSmallFloat(type, code);
            EXPECT_TRUE(std::isnan(ours) ? std::isnan(models)
                                         : ours == models && std::signbit(ours) == std::signbit(models))
                << name << ' ' << code;
        }
    }
}

TEST(Codebook, RoundsAroundEveryMidpointAsTheModelDoes)
{
    for (const DType type : {DType::Fp8E4M3, DType::Fp8E5M2, DType::HiFloat8, DType::Fp4E2M1, DType::Fp4E1M2}) {
        const Codebook& book = Codebook::Of(type);
        const Rounding rounding = type == DType::HiFloat8 ? Rounding::NearestAway : Rounding::NearestEven;
        std::vector<float> values;
        for (int code = 0; code < 1 << Bits(type); ++code) {
            values.push_back(std::isfinite(book.Value(code)) ? book.Value(code) : 0);
        }
        std::ranges::sort(values);
        for (size_t i = 1; i < values.size(); ++i) {
            const float middle = (values[i - 1] + values[i]) / 2;
            for (const float value : {std::nextafter(middle, -INFINITY), middle, std::nextafter(middle, INFINITY)}) {
                EXPECT_EQ(book.Encode(value), EncodeSmallFloat(type, value, rounding, true))
                    << Name(type) << ' ' << value;
            }
        }
        EXPECT_LT(book.Encode(2 * book.Largest()), 0);
    }
}

}  // namespace
}  // namespace cubelab::data
