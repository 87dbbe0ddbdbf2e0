#pragma once

#include "model/timing/trace.h"

namespace cubelab::timing {

/// Counts the requests and sectors of each transfer, and draws the trace's sample of sectors.
void SurveyTransfers(Trace& trace, int allocations);

}  // namespace cubelab::timing
