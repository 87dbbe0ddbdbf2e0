// The rules that an instruction's operands must keep: their tensors' bounds, alignment and ranges.
#pragma once

#include <bitset>
#include <map>

#include "model/check/core_step.h"

namespace cubelab::check {

/// For one core, during one launch.
class OperandCheck {
public:
    void Execute(const CoreStep& step);
    void EndBlock(int core, Tally& tally);

private:
    /// L0 and the tables are written in large units, for which programs often declare too little (observed). That does
    /// harm only where another tensor lies, which is known when the block has ended.
    struct Overrun {
        Finding finding;
        Space space;
        int64_t begin;
        int64_t end;
    };

    using Units = std::bitset<512>;

    void CheckTensor(const CoreStep& step, const Touch& touch);

    std::map<const void*, Overrun> overruns_;  // by call site
    std::array<Units, SPACE_COUNT> tensorStarts_;
};

}  // namespace cubelab::check
