#pragma once

#include "torch_npu/stand_in/library.h"

namespace at_npu::native::env {

inline bool CheckJitDisable() { return true; }
inline bool CheckForbidInternalFormat() { return !cubelab::npu::CubelabNpuOptions()->allowInternalFormat; }
inline bool IsAllowMatmulHF32() { return cubelab::npu::CubelabNpuOptions()->allowMatmulHf32; }
inline bool IsAllowFP32ToFP16() { return false; }

}  // namespace at_npu::native::env
