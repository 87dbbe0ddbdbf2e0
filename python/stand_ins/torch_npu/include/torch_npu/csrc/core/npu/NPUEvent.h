#pragma once

#include <memory>

#include "torch_npu/csrc/core/npu/NPUGuard.h"

namespace c10_npu {

/// Its ACL event is made when it is first recorded.
class NPUEvent {
public:
    NPUEvent(unsigned int flags = ACL_EVENT_SYNC) : flags_(flags) {}

    aclrtEvent event() const { return event_.get(); }
    operator aclrtEvent() const { return event(); }
    bool isCreated() const { return event_ != nullptr; }
    c10::DeviceIndex device_index() const { return isCreated() ? 0 : -1; }
    std::optional<at::Device> device() const
    {
        return isCreated() ? std::optional(cubelab::npu::TheDevice()) : std::nullopt;
    }

    void record(const NPUStream& stream = getCurrentNPUStream())
    {
        aclrtStream handle = stream.stream();
        if (!isCreated()) {
            aclrtEvent created = nullptr;
            cubelab::npu::Check(aclrtCreateEventExWithFlag(&created, flags_));
            event_.reset(created);
        }
        cubelab::npu::Check(aclrtRecordEvent(event(), handle));
    }

    void recordOnce(const NPUStream& stream)
    {
        if (!isCreated()) {
            record(stream);
        }
    }

    void block(const NPUStream& stream) const
    {
        cubelab::npu::Check(isCreated() ? aclrtStreamWaitEvent(stream, event()) : ACL_SUCCESS);
    }

    bool query() const { return cubelab::npu::IsComplete(event()); }
    void synchronize() const { cubelab::npu::Check(isCreated() ? aclrtSynchronizeEvent(event()) : ACL_SUCCESS); }

    float elapsed_time(const NPUEvent& other) const
    {
        synchronize();
        other.synchronize();
        float milliseconds = 0;
        cubelab::npu::Check(aclrtEventElapsedTime(&milliseconds, event(), other.event()));
        return milliseconds;
    }

private:
    unsigned int flags_;
    std::unique_ptr<void, aclError (*)(aclrtEvent)> event_ = {nullptr, aclrtDestroyEvent};
};

}  // namespace c10_npu
