// An operator and its runs, for people and for scripts.
#pragma once

#include "tools/data/json.h"
#include "tools/op/run.h"

namespace cubelab::op {

/// Its inputs, outputs, attributes, combinations of types and chips.
data::Json ToJson(const Definition& definition);
std::string Describe(const Definition& definition);

/// The tiling's results, and the type and shape of each output.
data::Json ToJson(const Definition& definition, const Plan& plan);

/// Such as "x fp16 128x64, w fp16 64x32 nz".
std::string Describe(const std::vector<Parameter>& parameters, const Side& side);

}  // namespace cubelab::op
