#include "model/simd/lookahead.h"

#include <gtest/gtest.h>

namespace cubelab::simd {
namespace {

// Nothing is mapped at these addresses, which a prefetch must not mind.
constexpr uintptr_t A = 0x100000;
constexpr uintptr_t B = 0x900000;
constexpr int64_t PITCH = 4096;

class LookaheadTest : public testing::Test {
protected:
    void Copy(uintptr_t a, uintptr_t b)
    {
        lookahead_.Observe({a, 16, 256, PITCH});
        lookahead_.Observe({b, 32, 128, PITCH});
    }

    void Compute(int steps)
    {
        for (int step = 0; step < steps; ++step) {
            lookahead_.Step();
        }
    }

    /// Two turns of a loop over K, which goes right in A and down in B.
    void SetUp() override
    {
        Copy(A, B);
        EXPECT_TRUE(lookahead_.Expected().empty());
        Compute(64);
        Copy(A + 256, B + 32 * PITCH);
        ASSERT_EQ(lookahead_.Expected().size(), 2);
    }

    Lookahead lookahead_;
};

TEST_F(LookaheadTest, ExpectsTheTilesThatAdjoin)
{
    EXPECT_EQ(lookahead_.Expected()[0].begin, A + 512);
    EXPECT_EQ(lookahead_.Expected()[1].begin, B + 64 * PITCH);
}

TEST_F(LookaheadTest, ANewRunKeepsTheHeadings)
{
    Compute(64);
    Copy(A + 160 * PITCH, B + 1024);
    ASSERT_EQ(lookahead_.Expected().size(), 2);
    EXPECT_EQ(lookahead_.Expected()[0].begin, A + 160 * PITCH + 256);
    EXPECT_EQ(lookahead_.Expected()[1].begin, B + 1024 + 32 * PITCH);
}

TEST_F(LookaheadTest, SpreadsThePrefetchesOverTheArithmetic)
{
    Compute(32);
    EXPECT_EQ(lookahead_.Expected()[0].rows, 0);
    EXPECT_EQ(lookahead_.Expected()[1].rows, 32);
    Compute(32);
    EXPECT_EQ(lookahead_.Expected()[1].rows, 0);
}

}  // namespace
}  // namespace cubelab::simd
