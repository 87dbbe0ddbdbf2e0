// An operator lists the types and formats of its tensors side by side. Each position in those lists is a combination,
// and has a kernel of its own.
#pragma once

#include "tools/op/call.h"

namespace cubelab::op {

size_t CombinationCount(const Definition& definition);

/// What the parameter may be in that combination. Outputs are counted after the inputs.
std::vector<ge::DataType> TypesOf(const Definition& definition, size_t parameter, size_t combination);
std::vector<ge::Format> FormatsOf(const Definition& definition, size_t parameter, size_t combination);

/// Those that agree with all that the call has set. The ones that need the least repacking come first.
std::vector<Combination> Narrow(const Definition& definition, const Call& call);
/// As Narrow, but refuses a call that none agrees with, and names the first tensor at fault.
std::vector<Combination> MatchingCombinations(const Definition& definition, const Call& call);

}  // namespace cubelab::op
