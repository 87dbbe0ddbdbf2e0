// The forms that scripts read.
#pragma once

#include "tools/data/json.h"
#include "tools/gemm/run.h"

namespace cubelab::gemm {

using data::Json;

/// Under the options' own names, with _ for -, and with values as the options take them.
Json ToJson(const GemmConfig& config);
Json ToJson(const Problem& problem);
Json ToJson(const std::vector<Input>& inputs);
Json ToJson(const Account& account);

}  // namespace cubelab::gemm
