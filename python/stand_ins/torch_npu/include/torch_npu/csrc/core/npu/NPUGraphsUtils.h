#pragma once

#include "torch_npu/csrc/core/npu/NPUStream.h"

namespace c10_npu {

enum class CaptureStatus : int { None, Active, Invalidated };

inline CaptureStatus currentStreamCaptureStatus()
{
    return cubelab::npu::CurrentCapture() == nullptr ? CaptureStatus::None : CaptureStatus::Active;
}

inline CaptureStatus currentStreamCaptureStatusMayInitCtx() { return currentStreamCaptureStatus(); }

inline void assertNotCapturing(const std::string& attempt)
{
    TORCH_CHECK(currentStreamCaptureStatus() == CaptureStatus::None, attempt, " while a graph is being captured");
}

}  // namespace c10_npu
