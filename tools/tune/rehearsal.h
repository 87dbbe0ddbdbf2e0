// Times the library's real kernel without moving data.
#pragma once

#include "model/timing/prediction.h"
#include "tools/gemm/plan.h"

namespace cubelab::tune {

/// Builds the kernel if need be, and runs its scalar code. Safe from any thread. Refuses a plan whose data does not fit
/// the chip, or that has too many instructions to time.
timing::Trace Rehearse(const gemm::Plan& plan);

}  // namespace cubelab::tune
