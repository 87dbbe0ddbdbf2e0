#pragma once

#include "torch_npu/csrc/core/npu/DeviceUtils.h"

namespace at_npu::native {

inline int64_t get_npu_format(const at::Tensor& self) { return cubelab::npu::FormatOf(self); }

inline std::vector<int64_t> get_npu_storage_sizes(const at::Tensor& self)
{
    torch_npu::utils::torch_check_npu(self);
    const torch_npu::NPUStorageDesc* desc = cubelab::npu::DescOf(self);
    return (desc == nullptr ? self.sizes() : c10::IntArrayRef(desc->storage_sizes_)).vec();
}

inline at::Tensor npu_format_cast(const at::Tensor& self, int64_t acl_format)
{
    return cubelab::npu::FormatCast(self, acl_format);
}

inline at::Tensor empty_with_format(c10::IntArrayRef sizes, const c10::TensorOptions& options, int64_t format,
                                    bool keep_format = false)
{
    torch_npu::utils::torch_check_npu(options);
    cubelab::npu::CheckDevice(options.device().index());
    if (format == ACL_FORMAT_FRACTAL_NZ && !keep_format && !cubelab::npu::CubelabNpuOptions()->allowInternalFormat) {
        TORCH_WARN_ONCE("torch.npu.config.allow_internal_format is False, so the tensor is ND, not NZ");
        format = ACL_FORMAT_ND;
    }
    return cubelab::npu::EmptyWithFormat(sizes, options.dtype(), format);
}

}  // namespace at_npu::native
