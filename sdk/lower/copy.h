// The copies that do not start in L0C.
#pragma once

#include "sdk/types/copy_params.h"

namespace cubelab::sdk {

CUBELAB_LOWERING void SetCopyPadValue(const char* api, uint64_t pattern);

namespace copy {
CUBELAB_COPY_LOWERING void Contiguous(const char* api, const Operand& to, const Operand& from, int64_t bytes);
CUBELAB_COPY_LOWERING void Blocks(const char* api, const Operand& to, const Operand& from,
                                  const AscendC::DataCopyParams& params);
CUBELAB_COPY_LOWERING void ToNz(const char* api, const Operand& to, const Operand& from,
                                const AscendC::Nd2NzParams& params, bool columnMajor);
CUBELAB_COPY_LOWERING void FromNz(const char* api, const Operand& to, const Operand& from,
                                  const AscendC::Nz2NdParamsFull& params);
CUBELAB_COPY_LOWERING void PadIn(const char* api, const Operand& to, const Operand& from,
                                 const AscendC::DataCopyExtParams& params, const AscendC::DataCopyPadParams& pad,
                                 AscendC::PaddingMode mode);
CUBELAB_COPY_LOWERING void PadOut(const char* api, const Operand& to, const Operand& from,
                                  const AscendC::DataCopyExtParams& params, AscendC::PaddingMode mode);
}  // namespace copy

}  // namespace cubelab::sdk
