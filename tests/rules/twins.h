// A kernel that takes a flag: with it the kernel has one mistake, and without it none.
#pragma once

#include <functional>

#include "model/rules/copy.h"
#include "model/rules/cube.h"
#include "tests/rules/breaks.h"

namespace cubelab::test {

class TwinKernels : public Check {
protected:
    using Finds = testing::Matcher<std::string>;

    static void Twins(KernelType type, const Finds& finds, const std::function<void(bool bug)>& kernel,
                      std::source_location here = std::source_location::current())
    {
        const testing::ScopedTrace trace(here.file_name(), static_cast<int>(here.line()), "these twins");
        EXPECT_THAT(Launch(type, 1, [&] { kernel(true); }), finds);
        EXPECT_EQ(Launch(type, 1, [&] { kernel(false); }), "");
    }
};

}  // namespace cubelab::test
