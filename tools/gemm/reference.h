// What a problem's result should be, and how far from that a right kernel can be. docs/gemm.md derives the tolerance.
#pragma once

#include <functional>

#include "tools/data/compare/compare.h"
#include "tools/gemm/inputs.h"

namespace cubelab::gemm {

/// Where the hardware is documented to drop bits of its inputs, the reference drops them too.
struct Arithmetic {
    int hf32MantissaBits;
    bool scalesInFixpipe = false;
};

struct Verdict {
    double worstShare = 0;  // the largest error, as a share of its element's tolerance
    int64_t notFinite = 0;  // elements that are rightly infinite or NaN
    std::optional<data::Comparison> differences;
    bool vacuous = false;  // there are NaNs and no finite element, so nothing was really compared
};

/// Takes the share of the work that is done. It is called on several threads.
using Progress = std::function<void(double share)>;

/// Judges every element. `tile` is for the map of differences.
Verdict Verify(const Problem& problem, const Arithmetic& arithmetic, const Inputs& inputs, const data::Matrix& result,
               data::Extent tile = {}, const Progress& progress = {});

/// Rounded once, to the type of C.
data::Matrix Golden(const Problem& problem, const Arithmetic& arithmetic, const Inputs& inputs);

}  // namespace cubelab::gemm
