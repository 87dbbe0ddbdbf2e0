#include <gtest/gtest.h>

#include "acl/acl.h"
#include "opdev/fp16_t.h"

namespace {

template <class T>
class HostFloat : public testing::Test {};
using Types = testing::Types<op::fp16_t, op::bfloat16>;
TYPED_TEST_SUITE(HostFloat, Types);

TYPED_TEST(HostFloat, BehavesAsANumber)
{
    static_assert(sizeof(TypeParam) == 2 && std::is_trivially_copyable_v<TypeParam>);
    TypeParam sum;
    EXPECT_EQ(sum, 0.F);
    const TypeParam two = 2;
    static_assert(std::is_same_v<decltype(two * two), TypeParam> && std::is_same_v<decltype(two * 1.F), float>);
    sum += two * two - two / TypeParam(4.0) + -two;
    sum *= 4;
    EXPECT_EQ(sum, 6.F);
    EXPECT_EQ(static_cast<int>(sum), 6);
    EXPECT_EQ(TypeParam(4096) + TypeParam(1), 4096.F);
}

TEST(HostFloat, ExposesItsBits)
{
    EXPECT_EQ(op::fp16_t(1.5F).val, 0x3e00);
    EXPECT_EQ(op::fp16_t(uint16_t{0x3e00}), 1.5F);
    EXPECT_EQ(op::bfloat16(op::fp16_t(1.5)).value, 0x3fc0);
    EXPECT_EQ(op::fp16_t(op::bfloat16(0x3fc0, op::bfloat16::from_bits())), 1.5F);
    EXPECT_EQ(aclFloatToFloat16(-2.F), 0xc000);
    EXPECT_EQ(aclFloat16ToFloat(0x0001), 0x1p-24F);
}

}  // namespace
