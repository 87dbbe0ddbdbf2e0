#pragma once

#include "torch_npu/csrc/core/npu/NPUStream.h"

namespace c10_npu {

inline c10::DeviceIndex device_count() noexcept { return 1; }
inline c10::DeviceIndex device_count_ensure_non_zero() { return device_count(); }

inline aclError GetDevice(int32_t* device)
{
    cubelab::npu::CubelabNpuAttach();
    return aclrtGetDevice(device);
}

inline aclError SetDevice(c10::DeviceIndex device) { return aclrtSetDevice(device); }
inline aclError MaybeSetDevice(c10::DeviceIndex device) { return SetDevice(device); }
inline void set_device(c10::DeviceIndex device) { cubelab::npu::Check(SetDevice(device)); }

inline c10::DeviceIndex current_device()
{
    cubelab::npu::CubelabNpuAttach();
    return 0;
}

inline int ExchangeDevice(int device)
{
    cubelab::npu::CheckDevice(device);
    return current_device();
}

inline void device_synchronize() { npuSynchronizeDevice(); }
inline void stream_synchronize(aclrtStream stream) { cubelab::npu::Check(aclrtSynchronizeStream(stream)); }

}  // namespace c10_npu
