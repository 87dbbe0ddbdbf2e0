// Copies between GM, UB and L1.
#pragma once

#include "model/rules/rule.h"

namespace cubelab::rules {

// One rule with two outcomes. The check for garbage follows the dropped elements, and reports one of them.
CUBELAB_RULE(COPY_DROPS_TAIL, Warning, Limit, "DataCopy（GM与UB连续数据搬运）", "count is whole blocks of 32 bytes",
             "round count down if the rest is not needed, or copy with DataCopyPad", "CopyRules.CountIsWholeBlocks");
CUBELAB_RULE(COPY_DROPS_NEEDED_TAIL, Error, Limit, "DataCopy（GM与UB连续数据搬运）",
             "count is whole blocks of 32 bytes",
             "copy with DataCopyPad, which takes any length, or round count up where both tensors have room",
             "CopyRules.DroppedTailThatIsNeeded");

}  // namespace cubelab::rules
