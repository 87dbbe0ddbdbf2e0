// Results leave L0C, converted and rearranged on the way.
#pragma once

#include "sdk/types/fixpipe_params.h"

namespace cubelab::sdk {

/// A FixpipeConfig, whose fields differ between the architectures.
struct FixpipeOutput {
    AscendC::CO2Layout format;
    bool isToUB = false;
};

CUBELAB_LOWERING void ConfigureFixpipe(const char* api, const Operand& quantTable, bool clearUnitFlags);
CUBELAB_LOWERING void SetQuantScalar(const char* api, uint64_t parameter);
CUBELAB_LOWERING void SetNdMatrices(const char* api, int32_t count, int32_t fromStride, int64_t toStride);

// `scales` holds a quantisation parameter for each column, or is null.
namespace cube {
CUBELAB_CUBE_LOWERING void Fixpipe(const Operand& to, const Operand& from, const Operand* scales, FixpipeOutput config,
                                   const AscendC::FixpipeParamsV220& params);
CUBELAB_CUBE_LOWERING void Fixpipe(const Operand& to, const Operand& from, const Operand* scales, FixpipeOutput config,
                                   const Fixpipe3510& params, const AscendC::Nz2DnParams& matrices);
CUBELAB_CUBE_LOWERING void Fixpipe(const Operand& to, const Operand& from, const Operand* scales,
                                   const AscendC::FixpipeParams<>& params);
CUBELAB_CUBE_LOWERING void Fixpipe(const char* api, const Operand& to, const Operand& from,
                                   const AscendC::DataCopyCO12DstParams& params);
}  // namespace cube

}  // namespace cubelab::sdk
