#pragma once

#include "torch_npu/csrc/core/NPUBridge.h"
#include "torch_npu/csrc/core/npu/NPUFormat.h"

namespace at_npu::native {

struct FormatHelper {
    static aclFormat GetFormat(const at::Tensor& tensor) { return cubelab::npu::FormatOf(tensor); }
    static aclFormat GetBaseFormat(aclFormat format)
    {
        return format == ACL_FORMAT_FRACTAL_NZ ? ACL_FORMAT_ND : format;
    }
    static aclFormat GetBaseFormat(const at::Tensor& tensor) { return GetBaseFormat(GetFormat(tensor)); }
    static bool IsBaseFormatType(aclFormat format) { return GetBaseFormat(format) == format; }
    static bool IsBaseFormatType(const at::Tensor& tensor) { return !cubelab::npu::IsNz(tensor); }

    static bool IsOpInputBaseFormat(const at::Tensor& tensor) { return IsBaseFormatType(tensor); }
    static bool IsOpInputBaseFormat(const std::optional<at::Tensor>& tensor)
    {
        return !tensor || IsBaseFormatType(*tensor);
    }
    static bool IsOpInputBaseFormat(at::TensorList tensors)
    {
        return std::none_of(tensors.begin(), tensors.end(), cubelab::npu::IsNz);
    }
};

}  // namespace at_npu::native
