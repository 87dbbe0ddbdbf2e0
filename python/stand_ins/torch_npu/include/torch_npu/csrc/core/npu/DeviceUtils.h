#pragma once

#include "torch_npu/csrc/core/npu/NPUFunctions.h"

namespace torch_npu::utils {

inline c10::DeviceType get_npu_device_type() { return c10::DeviceType::PrivateUse1; }

inline bool is_npu(const at::Device& device) { return device.is_privateuseone(); }
inline bool is_npu(const at::TensorOptions& options) { return is_npu(options.device()); }
inline bool is_npu(const at::Tensor& tensor) { return tensor.is_privateuseone(); }

template <class OnDevice>
void torch_check_npu(const OnDevice& value)
{
    TORCH_CHECK(is_npu(value), "Expected NPU tensor");
}

template <class OnDevice>
void maybe_initialize_npu(const OnDevice& /*value*/)
{
    cubelab::npu::CubelabNpuAttach();
}

}  // namespace torch_npu::utils

namespace at_npu::key {

inline constexpr c10::DeviceType NativeDeviceType = c10::DeviceType::PrivateUse1;
inline constexpr c10::DispatchKey NativeDispatchKey = c10::DispatchKey::PrivateUse1;

}  // namespace at_npu::key
