#pragma once

#include "torch_npu/csrc/core/npu/NPUGuard.h"

namespace c10_npu::NPUCachingAllocator {

inline c10::Allocator* get() { return c10::GetAllocator(c10::DeviceType::PrivateUse1); }
inline void* raw_alloc(size_t bytes) { return get()->raw_allocate(bytes); }
inline void* raw_alloc_with_stream(size_t bytes, aclrtStream stream)
{
    const NPUStreamGuard guard(getStreamFromExternal(stream, 0));
    return raw_alloc(bytes);
}
inline void raw_delete(void* address) { get()->raw_deallocate(address); }
inline void emptyCache(bool /*check_error*/ = true) { cubelab::npu::CubelabNpuEmptyCache(); }
inline void recordStream(const c10::DataPtr& data, NPUStream /*stream*/) { cubelab::npu::RecordStream(data.get()); }

}  // namespace c10_npu::NPUCachingAllocator
