// The headers and sources of an operator's aclnn calls. The sources only hand their arguments to libnnopbase.
#pragma once

#include <map>
#include <string>

#include "tools/op/definition.h"

namespace cubelab::aclnn {

struct Naming {
    std::string package;
    std::string filePrefix;      // usually aclnn
    std::string functionPrefix;  // likewise
};

/// By the name of each file. Refuses an operator that cannot have a call.
std::map<std::string, std::string> CallSources(const op::Definition& definition, const Naming& naming);

/// Of the package's PackedKernels.
std::string KernelsSymbol(const std::string& package);

}  // namespace cubelab::aclnn
