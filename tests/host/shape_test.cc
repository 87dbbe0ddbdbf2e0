// The helpers with which operators infer their shapes. The expected shapes are NumPy's.
#include <gtest/gtest.h>

#include "op_host/infershape_reduce_util.h"

namespace {

using gert::Shape;

TEST(InferredShape, OfAReduction)
{
    const Shape shape = {2, 3, 5, 7};
    const int32_t axes[] = {1, -1, 4};
    Shape result;
    EXPECT_EQ(Ops::Base::ReduceDimsWithKeepDims(&shape, axes, 2, &result), ge::GRAPH_SUCCESS);
    EXPECT_TRUE(result == Shape({2, 1, 5, 1}));
    EXPECT_EQ(Ops::Base::ReduceDimsWithoutKeepDims(&shape, axes, 2, &result), ge::GRAPH_SUCCESS);
    EXPECT_TRUE(result == Shape({2, 5}));
    EXPECT_EQ(Ops::Base::ReduceDimsWithoutKeepDims(&shape, axes, 3, &result), ge::GRAPH_FAILED);
}

TEST(InferredShape, OfABroadcast)
{
    const Shape matrix = {4, 1, 3};
    const Shape column = {5, 1};
    const Shape misfit = {2};
    Shape result;
    EXPECT_TRUE(Ops::Base::BroadcastShape(&matrix, &column, &result));
    EXPECT_TRUE(result == Shape({4, 5, 3}));
    EXPECT_FALSE(Ops::Base::BroadcastShape(&matrix, &misfit, &result));
}

}  // namespace
