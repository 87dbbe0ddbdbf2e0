// Tensors on GM that the caller has allocated.
#pragma once

#include "torch_npu/csrc/core/npu/DeviceUtils.h"

namespace at_npu::native {

inline at::Tensor from_blob(void* data, at::IntArrayRef sizes, at::IntArrayRef strides, int64_t storage_offset,
                            const std::function<void(void*)>& deleter, const at::TensorOptions& options = {},
                            std::optional<c10::Device> target_device = std::nullopt)
{
    cubelab::npu::CheckDevice(target_device.value_or(options.device()).index());
    const size_t bytes = at::detail::computeStorageNbytes(sizes, strides, options.dtype().itemsize(), storage_offset);
    const c10::Device device = cubelab::npu::TheDevice();
    c10::DataPtr owner =
        deleter ? c10::InefficientStdFunctionContext::makeDataPtr(data, deleter, device) : c10::DataPtr(data, device);
    at::Tensor tensor = cubelab::npu::TensorOn(
        torch_npu::make_npu_storage_impl({}, static_cast<int64_t>(bytes), std::move(owner), nullptr, false),
        options.dtype(), sizes, strides, storage_offset);
    cubelab::npu::Describe(tensor);
    return tensor;
}

inline at::Tensor from_blob(void* data, at::IntArrayRef sizes, at::IntArrayRef strides, int64_t storage_offset,
                            const at::TensorOptions& options = {},
                            std::optional<c10::Device> target_device = std::nullopt)
{
    return at_npu::native::from_blob(data, sizes, strides, storage_offset, nullptr, options, target_device);
}

inline at::Tensor from_blob(void* data, at::IntArrayRef sizes, at::IntArrayRef strides,
                            const std::function<void(void*)>& deleter, const at::TensorOptions& options = {},
                            std::optional<c10::Device> target_device = std::nullopt)
{
    return at_npu::native::from_blob(data, sizes, strides, 0, deleter, options, target_device);
}

inline at::Tensor from_blob(void* data, at::IntArrayRef sizes, const std::function<void(void*)>& deleter,
                            const at::TensorOptions& options = {},
                            std::optional<c10::Device> target_device = std::nullopt)
{
    return at_npu::native::from_blob(data, sizes, c10::contiguous_strides(sizes), 0, deleter, options, target_device);
}

inline at::Tensor from_blob(void* data, at::IntArrayRef sizes, at::IntArrayRef strides,
                            const at::TensorOptions& options = {})
{
    return at_npu::native::from_blob(data, sizes, strides, 0, nullptr, options);
}

inline at::Tensor from_blob(void* data, at::IntArrayRef sizes, const at::TensorOptions& options = {})
{
    return at_npu::native::from_blob(data, sizes, c10::contiguous_strides(sizes), 0, nullptr, options);
}

inline at::Tensor from_blob(void* data, at::IntArrayRef sizes, c10::Device target_device,
                            const at::TensorOptions& options)
{
    return at_npu::native::from_blob(data, sizes, options.device(target_device));
}

}  // namespace at_npu::native
