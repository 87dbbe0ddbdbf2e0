// Fractals to L0A and L0B, and the filling of the cube's buffers.
#pragma once

#include "sdk/types/load_params.h"

namespace cubelab::sdk {

CUBELAB_LOWERING void SetLoadPadValue(uint64_t pattern);
/// Stops the launch at a call that the vendor declares for every chip, and only others have. `what` completes "needs
/// ...".
CUBELAB_LOWERING void RefuseOtherChips(const char* api, const char* what);

namespace cube {
CUBELAB_CUBE_LOWERING void Load(const char* api, const Operand& to, const Operand& from,
                                const AscendC::LoadData2DParams& params);
CUBELAB_CUBE_LOWERING void Load(const char* api, const Operand& to, const Operand& from,
                                const AscendC::LoadData2DParamsV2& params);
CUBELAB_CUBE_LOWERING void Load(const char* api, const Operand& to, const Operand& from,
                                const AscendC::LoadData2dTransposeParams& params);
CUBELAB_CUBE_LOWERING void Load(const char* api, const Operand& to, const Operand& from,
                                const AscendC::LoadData2dTransposeParamsV2& params);
CUBELAB_CUBE_LOWERING void Load(const char* api, const Operand& to, const Operand& from,
                                const AscendC::LoadData3DParamsV2Pro& params);
CUBELAB_CUBE_LOWERING void Load(const char* api, const Operand& to, const Operand& from, const ImageParams& params,
                                uint64_t padPattern, AscendC::IsResetLoad3dConfig config, bool withStride);
CUBELAB_CUBE_LOWERING void LoadSparse(const char* api, const Operand& to, const Operand& from, const Operand& index,
                                      const AscendC::LoadData2DParams& params);
/// `scaled` is the operand in L0A or L0B that the scales belong to.
CUBELAB_CUBE_LOWERING void LoadScales(const char* api, const Operand& scaled, const Operand& from,
                                      const AscendC::LoadData2DMxParams& params);
CUBELAB_CUBE_LOWERING void Fill(const char* api, const Operand& to,
                                const AscendC::InitConstValueParams<uint64_t>& params);
}  // namespace cube

}  // namespace cubelab::sdk

namespace AscendC {

CUBELAB_LOWERING void SetFmatrix(int32_t l1H, int32_t l1W, const uint8_t padList[PAD_SIZE], const FmatrixMode& mode);
CUBELAB_LOWERING void SetLoadDataBoundary(uint32_t bytes);
CUBELAB_LOWERING void SetLoadDataRepeat(const LoadDataRepeatParam& params);
CUBELAB_LOWERING void SetLoadDataRepeatWithStride(const LoadDataRepeatParamWithStride& params);

}  // namespace AscendC
