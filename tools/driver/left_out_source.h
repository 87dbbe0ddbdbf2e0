// A library of many kernels may have one that needs a part of CANN that cubelab lacks. That source is left out, so that
// the others can be built and tested. Its launch functions remain, and each starts a kernel that reports the part.
#pragma once

#include "tools/driver/passes.h"

namespace cubelab::driver {

/// As FindKernels, but a missing header of such a part counts as empty.
KernelsOutcome FindKernelsWithoutUnsupportedHeaders(const Options& options, const Source& source,
                                                    const std::string& stem);

/// Compiles what takes the source's place, with a warning. Returns `failed` if that has another cause, or if launch
/// functions cannot take the place of the source, because other sources reach its kernels in another way.
PassesOutcome LeaveOutIfUnsupported(const Options& options, const Source& source, const std::string& stem,
                                    PassesOutcome failed);

}  // namespace cubelab::driver
