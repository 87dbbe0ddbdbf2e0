#include "tests/sdk/kernel_test.h"

namespace cubelab::test {
namespace {

namespace Std = AscendC::Std;

TEST(Tuple, NestsConvertsAndTies)
{
    constexpr auto nested = Std::make_tuple(Std::make_tuple(Std::Int<16>{}, 3), Std::make_tuple(4));
    static_assert(Std::get<1>(Std::get<0>(nested)) == 3 && Std::get<0>(Std::get<1>(nested)) == 4);
    static_assert(Std::tuple_size_v<decltype(nested)> == 2 && Std::is_tuple_v<decltype(nested)>);
    static_assert(Std::is_same_v<Std::tuple_element<1, decltype(nested)>::type, Std::tuple<int>>);

    Std::tuple<uint32_t, float, bool> converted = Std::make_tuple(22, 3.5, true);
    Std::get<0>(converted) += 1;
    int first = 0;
    float second = 0;
    Std::tie(first, second, Std::ignore) = converted;
    EXPECT_EQ(first, 23);
    EXPECT_EQ(second, 3.5F);
    EXPECT_EQ(Std::get<1>(Std::tuple<int, int>()), 0);
    EXPECT_EQ(Std::ceil_align(17, Std::Int<16>{}), 32U);
}

}  // namespace
}  // namespace cubelab::test
