// What the commands that take a matmul share: its sizes and options.
#pragma once

#include "tools/cli/options.h"
#include "tools/gemm/request.h"

namespace cubelab::cli {

/// M N K, and the options of these topics. `request` has to outlive the parsing.
void AddRequest(CLI::App& command, gemm::Request& request, std::initializer_list<gemm::Topic> topics);

}  // namespace cubelab::cli
