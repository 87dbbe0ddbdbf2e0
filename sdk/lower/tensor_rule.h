// The rules of the Tensor API that no instruction shows. Its library is a part of the kernel, and so reports them
// itself.
#pragma once

#include "sdk/types/front.h"

namespace cubelab::sdk {

enum class TensorRule { NotNegative, SqueezesOnes, BatchesMatch, BatchFits, ImagesMatch, Hybrid, NzSplitsRows };

/// Does nothing on the host.
CUBELAB_LOWERING void ReportBreach(TensorRule rule);

}  // namespace cubelab::sdk

#define TE_REPORT_UNLESS(isKept, rule) \
    ((isKept) ? void() : ::cubelab::sdk::ReportBreach(::cubelab::sdk::TensorRule::rule))
