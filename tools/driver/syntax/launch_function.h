// aclrtlaunch_NAME: the C function through which a source without <<<>>> launches the kernel NAME.
#pragma once

#include <string>
#include <vector>

#include "tools/driver/syntax/function.h"

namespace cubelab::driver {

struct LaunchFunction {
    std::string kernel;
    std::string name;
    std::string signature;  // its first two parameters are launchBlocks and launchStream
    std::string header;     // the text of NAME.h
    std::string definition;
};

/// The function takes a number by value, and a pointer or a struct by its address.
LaunchFunction MakeLaunchFunction(const Tokens& tokens, const Function& kernel,
                                  const std::vector<Parameter>& parameters);

}  // namespace cubelab::driver
