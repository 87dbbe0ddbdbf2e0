// Torch's own guards reach the device through its registered implementation. These only add the real ones' spellings.
#pragma once

#include <c10/core/StreamGuard.h>

#include "torch_npu/csrc/core/npu/NPUFunctions.h"

namespace c10_npu {

struct NPUGuard : c10::DeviceGuard {
    explicit NPUGuard(c10::Device device) : DeviceGuard(device) {}
    explicit NPUGuard(c10::DeviceIndex index) : DeviceGuard({c10::DeviceType::PrivateUse1, index}) {}

    void set_device(c10::Device device) { reset_device(device); }
};

struct OptionalNPUGuard : c10::OptionalDeviceGuard {
    explicit OptionalNPUGuard() = default;
    explicit OptionalNPUGuard(std::optional<c10::Device> device) : OptionalDeviceGuard(device) {}
    explicit OptionalNPUGuard(std::optional<c10::DeviceIndex> index)
    {
        if (index) {
            set_index(*index);
        }
    }

    void set_device(c10::Device device) { reset_device(device); }
    void set_index(c10::DeviceIndex index) { reset_device({c10::DeviceType::PrivateUse1, index}); }
};

struct NPUStreamGuard : c10::StreamGuard {
    explicit NPUStreamGuard(c10::Stream stream) : StreamGuard(stream) {}

    NPUStream original_stream() const { return NPUStream(StreamGuard::original_stream()); }
    NPUStream current_stream() const { return NPUStream(StreamGuard::current_stream()); }
};

using OptionalNPUStreamGuard = c10::OptionalStreamGuard;

struct NPUMultiStreamGuard : c10::MultiStreamGuard {
    explicit NPUMultiStreamGuard(at::ArrayRef<NPUStream> streams)
        : MultiStreamGuard(std::vector<c10::Stream>(streams.begin(), streams.end()))
    {
    }
};

}  // namespace c10_npu
