// What libtorch_npu.so holds. It knows nothing of torch, and takes no type that depends on _GLIBCXX_USE_CXX11_ABI, so
// one build serves every torch. The other headers are inline over it. Failures are std::runtime_error.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "acl/acl.h"

#pragma GCC visibility push(default)

namespace cubelab::npu {

struct Options {
    bool allowInternalFormat = false;
    bool allowMatmulHf32 = false;
    bool keepsStrides = false;  // in empty_like, clone and to, as torch_npu does from its release 26.1 on
};

struct Counter {
    int64_t current = 0;
    int64_t peak = 0;
    int64_t allocated = 0;
    int64_t freed = 0;
};

struct MemoryStatistics {
    Counter blocks;
    Counter requestedBytes;
    Counter allocatedBytes;  // with the allocator's padding
    Counter reservedBytes;
};

// Python calls these too. A stream's id is its handle, or 0 for the default stream.
extern "C" {
/// Gives the calling thread a context, if it has none.
void CubelabNpuAttach() noexcept;
int64_t CubelabNpuCurrentStream() noexcept;
void CubelabNpuSetStream(int64_t id) noexcept;
int64_t CubelabNpuNewStream() noexcept;
aclrtStream CubelabNpuStreamHandle(int64_t id) noexcept;
Options* CubelabNpuOptions() noexcept;
/// The chip's c10_npu::SocVersion.
int CubelabNpuSocVersion() noexcept;

void CubelabNpuMemoryStatistics(MemoryStatistics* statistics) noexcept;
void CubelabNpuResetPeaks() noexcept;
void CubelabNpuResetTotals() noexcept;
void CubelabNpuEmptyCache() noexcept;
/// Also frees what was allocated and given up during its capture.
aclError CubelabNpuDestroyGraph(aclmdlRI graph) noexcept;
}

/// Throws ACL's message for a call that failed.
void Check(aclError status);
/// -1 is the current device.
void CheckDevice(int index);
aclrtStream CurrentStream();
/// The graph that takes the work of the current stream, or null.
aclmdlRI CurrentCapture();
/// For an event that has been recorded, or null.
bool IsComplete(aclrtEvent event);
void AddToCapture(const char* name, const std::function<void()>& task);

/// Undefined GM. Null when there is no room.
void* Allocate(size_t bytes);
void Free(void* address);
/// Keeps the block from being handed out again while another stream than its own may use it.
void RecordStream(const void* address);
void* AllocatePinned(size_t bytes);
/// Waits for nothing, and races with nothing: the real allocator keeps the block until its copies are done.
void FreePinned(void* address);
bool IsPinned(const void* address);

/// The elements of a tensor.
struct Elements {
    void* first;
    int64_t elementBytes;
    int64_t rank;
    const int64_t* sizes;
    const int64_t* strides;
};

/// Lives while an operator runs on the host in place of a kernel, and lets the host's threads reach its operands.
class HostOperator {
public:
    /// A null name makes it a rehearsal, which is no work for the current stream.
    explicit HostOperator(const char* name);
    ~HostOperator();
    HostOperator(const HostOperator&) = delete;
    HostOperator& operator=(const HostOperator&) = delete;

    /// Comes before it reads or writes elements of GM, or of pinned memory, in place.
    void Uses(const Elements& elements, bool isWritten) const;
    /// Likewise for elements of which it picks only some, by their indices. The checker does not hear of those.
    void PicksFrom(const Elements& elements) const;

private:
    const char* name_;
    void* access_;
};

/// For an operator in which the real one's host waits for the current stream.
void WaitedForStream();
/// Counts as reading these bytes on the device.
void Touch(void* address, int64_t bytes);
/// A mark for each byte: 0 for real data, and otherwise the kind of its garbage. Empty if there is no garbage.
std::vector<uint8_t> GarbageMarks(const void* address, int64_t bytes);
/// Null `marks` make every byte real data. Others come mainly from `source`.
void SetGarbageMarks(void* address, int64_t bytes, const uint8_t* marks, const void* source);

/// C = bias + A * B for each of a batch, with the bits that the cube gives. All are dense.
struct Product {
    aclDataType type;   // of A and B: fp16, bf16 or fp32
    const void* a;      // [batch, m, k]
    const void* b;      // [batch, n, k]
    const float* bias;  // [n], or null
    float* c;           // [batch, m, n]
    int64_t batch;
    int64_t m;
    int64_t n;
    int64_t k;  // not 0
};
void Multiply(const Product& product);

}  // namespace cubelab::npu

#pragma GCC visibility pop
