// What a tiling takes of each on-chip buffer.
#pragma once

#include <array>

#include "tiling/buffer_plan.h"
#include "tiling/hardware.h"
#include "tiling/work_division.h"

namespace Blaze::Tiling {

struct BufferUse {
    const char* buffer;
    int64_t needed;
    int64_t capacity;

    bool Fits() const { return needed <= capacity; }
};

/// L1, L0A, L0B, L0C, the bias table and the Fixpipe buffer, in that order.
inline std::array<BufferUse, 6> Budget(const GemmProblem& problem, const GemmConfig& config, const Hardware& hardware)
{
    const BufferPlan plan = PlanBuffers(problem, config);
    return {{{"L1", plan.L1Bytes(), hardware.l1},
             {"L0A", plan.l0A.End(), hardware.l0A},
             {"L0B", plan.l0B.End(), hardware.l0B},
             {"L0C", plan.l0C.End(), hardware.l0C},
             {"the bias table", plan.biasTable.End(), hardware.biasTable},
             {"the Fixpipe buffer", plan.fixpipe.End(), hardware.fixpipe}}};
}

inline WorkDivision Divide(const GemmProblem& problem, const GemmConfig& config)
{
    return {problem, config.l1, config.schedule, config.cores};
}

}  // namespace Blaze::Tiling
