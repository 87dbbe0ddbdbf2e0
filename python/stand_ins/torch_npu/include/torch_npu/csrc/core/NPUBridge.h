#pragma once

#include "torch_npu/csrc/core/NPUStorageImpl.h"

namespace torch_npu {

struct NPUBridge {
    static NPUStorageImpl* GetNpuStorageImpl(c10::StorageImpl* storage)
    {
        auto* ours = dynamic_cast<NPUStorageImpl*>(storage);
        TORCH_CHECK(ours != nullptr, "the storage was not made by torch_npu");
        return ours;
    }
    static NPUStorageImpl* GetNpuStorageImpl(const c10::Storage& storage)
    {
        return GetNpuStorageImpl(storage.unsafeGetStorageImpl());
    }
    static NPUStorageImpl* GetNpuStorageImpl(const at::Tensor& tensor) { return GetNpuStorageImpl(tensor.storage()); }
    static NPUStorageDesc& GetNpuStorageImplDesc(const at::Tensor& tensor)
    {
        return GetNpuStorageImpl(tensor)->npu_desc_;
    }
};

}  // namespace torch_npu
