#pragma once

#include <ATen/ATen.h>
#include <c10/core/DeviceGuard.h>
#include <c10/core/Stream.h>

#include "torch_npu/csrc/core/npu/NPUException.h"
#include "torch_npu/stand_in/tensors.h"

namespace c10_npu {

class NPUStream {
public:
    enum Unchecked { UNCHECKED };

    explicit NPUStream(c10::Stream stream) : stream_(stream)
    {
        TORCH_CHECK(stream.device().is_privateuseone(), "the stream is on ", stream.device(), ", not on the npu");
    }
    explicit NPUStream(Unchecked /*unchecked*/, c10::Stream stream) : stream_(stream) {}

    static NPUStream unpack3(c10::StreamId id, c10::DeviceIndex index, c10::DeviceType type)
    {
        return NPUStream(c10::Stream::unpack3(id, index, type));
    }
    c10::StreamData3 pack3() const { return stream_.pack3(); }

    /// No queue of tasks stands before a stream, so there is never one to empty.
    aclrtStream stream(bool /*need_empty*/ = true) const { return cubelab::npu::CubelabNpuStreamHandle(id()); }
    operator aclrtStream() const { return stream(); }
    c10::Stream unwrap() const { return stream_; }
    operator c10::Stream() const { return stream_; }

    c10::StreamId id() const { return stream_.id(); }
    c10::Device device() const { return stream_.device(); }
    c10::DeviceType device_type() const { return stream_.device_type(); }
    c10::DeviceIndex device_index() const { return stream_.device_index(); }
    bool operator==(const NPUStream& other) const noexcept { return stream_ == other.stream_; }
    bool operator!=(const NPUStream& other) const noexcept { return stream_ != other.stream_; }

    bool query() const { return stream_.query(); }
    void synchronize() const { stream_.synchronize(); }

private:
    c10::Stream stream_;
};

inline NPUStream getStreamFromExternal(aclrtStream stream, c10::DeviceIndex device_index)
{
    cubelab::npu::CheckDevice(device_index);
    return NPUStream(c10::Stream(c10::Stream::UNSAFE, cubelab::npu::TheDevice(), reinterpret_cast<int64_t>(stream)));
}

inline NPUStream getDefaultNPUStream(c10::DeviceIndex device_index = -1)
{
    return getStreamFromExternal(nullptr, device_index);
}

inline NPUStream getCurrentNPUStream(c10::DeviceIndex device_index = -1)
{
    return getStreamFromExternal(reinterpret_cast<aclrtStream>(cubelab::npu::CubelabNpuCurrentStream()), device_index);
}

inline NPUStream getNPUStreamFromPool(c10::DeviceIndex device_index = -1)
{
    return getStreamFromExternal(reinterpret_cast<aclrtStream>(cubelab::npu::CubelabNpuNewStream()), device_index);
}

inline NPUStream getStreamFromPool(bool /*isHighPriority*/, c10::DeviceIndex device_index = -1)
{
    return getNPUStreamFromPool(device_index);
}

inline aclrtStream getCurrentNPUStreamNoWait(c10::DeviceIndex device_index = -1)
{
    return getCurrentNPUStream(device_index).stream();
}

inline void setCurrentNPUStream(NPUStream stream) { cubelab::npu::CubelabNpuSetStream(stream.id()); }

inline bool npuSynchronizeDevice(bool check_error = true)
{
    cubelab::npu::CubelabNpuAttach();
    const aclError status = aclrtSynchronizeDevice();
    cubelab::npu::Check(check_error ? status : ACL_SUCCESS);
    return status == ACL_SUCCESS;
}

inline bool npuSynchronizeUsedDevices(bool check_error = true) { return npuSynchronizeDevice(check_error); }

inline std::ostream& operator<<(std::ostream& out, const NPUStream& stream) { return out << stream.unwrap(); }

}  // namespace c10_npu

template <>
struct std::hash<c10_npu::NPUStream> {
    size_t operator()(c10_npu::NPUStream stream) const noexcept { return std::hash<c10::Stream>{}(stream.unwrap()); }
};
