// What the copies of tensors and the copies of pointers share. Not for kernels to include.
#pragma once

#include "sdk/lower/call.h"
#include "sdk/types/copy_params.h"

namespace cubelab::sdk {

void CopyToNz(const Call& call, const Operand& to, const Operand& from, const AscendC::Nd2NzParams& params,
              bool columnMajor);
/// `value` is the padding, if there is one.
void CopyRunsIn(const Call& call, const Operand& to, const Operand& from, const AscendC::DataCopyExtParams& params,
                const AscendC::DataCopyPadParams& pad, std::optional<isa::Pattern> value, AscendC::PaddingMode mode);
void CopyRunsOut(const Call& call, const Operand& to, const Operand& from, const AscendC::DataCopyExtParams& params,
                 AscendC::PaddingMode mode);

}  // namespace cubelab::sdk
