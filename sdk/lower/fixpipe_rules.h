// What the reference asks of a copy from L0C. Not for kernels to include.
#pragma once

#include "sdk/lower/call.h"
#include "sdk/lower/fixpipe.h"

namespace cubelab::sdk {

// The values of dualDstCtl.
inline constexpr uint8_t SPLIT_ROWS = 1;
inline constexpr uint8_t SPLIT_COLUMNS = 2;

/// Any of the three APIs, in one form.
struct FixpipeRequest {
    Fixpipe3510 params;
    AscendC::CO2Layout layout;
    bool isToUb = false;
    int64_t nzStrideUnit;  // in bytes
    NdMatrices matrices;
    int64_t fromRowStride = 1;
    const Operand* scales = nullptr;
};

/// `fix` is the whole request, before it is cut into parts.
void ExpectDocumentedUse(const Call& call, const FixpipeRequest& request, const isa::Fixpipe& fix);
/// For the calls that take their scale and their number of matrices from registers.
void ExpectRegistersSet(const Call& call, QuantMode_t mode, bool leavesNz);

}  // namespace cubelab::sdk
