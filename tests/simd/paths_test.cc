#include "model/simd/paths.h"

#include <gmock/gmock.h>

#include <cstdlib>
#include <iostream>

namespace cubelab::simd {
namespace {

/// The variable is read once, so this needs a new process.
void ExpectStart(const char* variable, const std::string& output)
{
    if (std::getenv("QEMU_CPU") != nullptr) {
        GTEST_SKIP() << "a program under qemu-user cannot start itself again";
    }
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    const auto start = [&] {
        setenv("CUBELAB_SIMD", variable, 1);
        const std::string_view path = CurrentPath();
        std::cerr << '[' << path << ']';
        std::_Exit(0);
    };
    EXPECT_EXIT(start(), testing::ExitedWithCode(0), output);
}

TEST(SimdPathsDeathTest, TheFastestIsTheDefault) { ExpectStart("", "^\\[" + std::string(Paths().back()) + "\\]$"); }

TEST(SimdPathsDeathTest, TheVariableForcesOne) { ExpectStart("portable", "^\\[portable\\]$"); }

TEST(SimdPathsDeathTest, AnUnknownNameGivesAWarningAndTheFastest)
{
    ExpectStart("mmx", "CUBELAB_SIMD=mmx is not a path of this host .*portable.*" + std::string(Paths().back()));
}

// Without this, an emulated run that fell back to a slower path would pass.
TEST(SimdPaths, TheFastestIsTheOneThatTheRunnerExpects)
{
    const char* expected = std::getenv("CUBELAB_EXPECTED_SIMD");
    if (expected == nullptr) {
        GTEST_SKIP() << "CUBELAB_EXPECTED_SIMD is not set";
    }
    EXPECT_EQ(Paths().back(), expected);
}

TEST(SimdPaths, OnlyListedOnesCanBeSelected)
{
    for (const std::string_view path : Paths()) {
        EXPECT_TRUE(SelectPath(path));
        EXPECT_FALSE(SelectPath("mmx"));
        EXPECT_EQ(CurrentPath(), path);
    }
}

}  // namespace
}  // namespace cubelab::simd
