// The product of two matrices in L0.
#pragma once

#include "sdk/types/mmad_params.h"

namespace cubelab::sdk {

CUBELAB_LOWERING void SetHf32(const char* api, bool isOn);
CUBELAB_LOWERING void SetHf32Ties(const char* api, bool goToEven);

namespace cube {
CUBELAB_CUBE_LOWERING void SparseMmad(const char* api, const Operand& c, const Operand& a, const Operand& b,
                                      const AscendC::MmadParams& params);
CUBELAB_CUBE_LOWERING void Mmad(const char* api, const Operand& c, const Operand& a, const Operand& b,
                                const Operand* bias, const AscendC::MmadParams& params, bool scaled);
}  // namespace cube

}  // namespace cubelab::sdk
