#pragma once

#include <functional>

#include "tests/rules/breaks.h"

namespace cubelab::test {

/// A kernel that breaks the rule when it is told to, and is otherwise clean.
struct Breaker {
    const Rule& rule;
    std::function<void(bool breaks)> kernel;
    KernelType type = VECTOR;
    int blocks = 1;
};

/// Each breach is the only finding of its launch.
inline void ExpectBreaches(std::initializer_list<Breaker> breakers)
{
    for (const Breaker& breaker : breakers) {
        const auto run = [&](bool breaks) {
            return Launch(breaker.type, breaker.blocks, [&] { breaker.kernel(breaks); });
        };
        EXPECT_EQ(run(false), "") << breaker.rule.text;
        EXPECT_THAT(run(true), testing::AllOf(Breaks(breaker.rule), SaysOnly(Name(breaker.rule.kind))));
    }
}

}  // namespace cubelab::test
