// Each tensor is an allocation of its own, so that the checker knows its exact size and that it starts undefined.
#include <algorithm>
#include <array>
#include <map>
#include <mutex>

#include "model/check/host/host_order.h"
#include "model/host/page_guard.h"
#include "model/machine/pooled_blocks.h"
#include "model/numeric/integer.h"
#include "model/runtime/runtime.h"
#include "sdk/host/acl_memory.h"
#include "sdk/host/host_memory.h"
#include "sdk/host/session.h"
#include "torch_npu/stand_in/library.h"

namespace cubelab::npu {
namespace {

// As torch_npu's caching allocator has them.
constexpr int64_t BLOCK_GRANULE = 512;
constexpr int64_t SEGMENT_GRANULE = 2 * MIB;

struct Block {
    int64_t requestedBytes;
    int64_t paddedBytes;
    aclmdlRI capture;  // that was under way when it was allocated
    aclrtStream home;  // whose next allocation may get it; null once another stream has been recorded
};

struct Pool {
    std::mutex mutex;
    std::map<void*, Block> blocks;
    /// For each live graph, the blocks that were given up, which its kernels still use.
    std::map<aclmdlRI, std::vector<void*>> heldByGraph;
    MemoryStatistics statistics;

    std::array<Counter*, 4> Counters()
    {
        return {&statistics.blocks, &statistics.requestedBytes, &statistics.allocatedBytes, &statistics.reservedBytes};
    }
};

/// Never destroyed, since the program's statics may hold tensors.
Pool& ThePool()
{
    static Pool& pool = *new Pool;
    return pool;
}

void Add(Counter& counter, int64_t change)
{
    counter.current += change;
    counter.peak = std::max(counter.peak, counter.current);
    (change > 0 ? counter.allocated : counter.freed) += std::abs(change);
}

void Count(MemoryStatistics& statistics, const Block& block, int64_t sign)
{
    Add(statistics.blocks, sign);
    Add(statistics.requestedBytes, sign * block.requestedBytes);
    Add(statistics.allocatedBytes, sign * block.paddedBytes);
}

int64_t BytesToReserve(const MemoryStatistics& statistics)
{
    return RoundUp(statistics.allocatedBytes.current, SEGMENT_GRANULE) - statistics.reservedBytes.current;
}

void Release(void* address)
{
    SetPooledBlockBytes(reinterpret_cast<uintptr_t>(address), 0);
    sdk::AclCall("aclrtFree", [&] { sdk::FreeDeviceMemory(address); });
}

}  // namespace

void* Allocate(size_t bytes)
{
    aclmdlRI capture = CurrentCapture();
    void* address = nullptr;
    if (aclrtMalloc(&address, bytes, ACL_MEM_MALLOC_HUGE_FIRST) != ACL_SUCCESS) {
        return nullptr;
    }
    const int64_t spare = CurrentDevice().GetChip().arch->Has(Feature::SpareGmBlock) ? BLOCK_BYTES : 0;
    const auto requested = static_cast<int64_t>(bytes);
    const Block block = {requested, RoundUp(requested + spare, BLOCK_GRANULE), capture, CurrentStream()};
    CurrentOrder().TakeFromPool(address, block.home, block.paddedBytes);
    SetPooledBlockBytes(reinterpret_cast<uintptr_t>(address), block.paddedBytes);

    Pool& pool = ThePool();
    const std::lock_guard lock(pool.mutex);
    pool.blocks.emplace(address, block);
    if (capture != nullptr) {
        pool.heldByGraph.try_emplace(capture);
    }
    Count(pool.statistics, block, 1);
    Add(pool.statistics.reservedBytes, std::max<int64_t>(BytesToReserve(pool.statistics), 0));
    return address;
}

void Free(void* address)
{
    Pool& pool = ThePool();
    std::unique_lock lock(pool.mutex);
    const auto block = pool.blocks.extract(address);
    if (block.empty()) {
        return;
    }
    Count(pool.statistics, block.mapped(), -1);
    if (const auto graph = pool.heldByGraph.find(block.mapped().capture); graph != pool.heldByGraph.end()) {
        graph->second.push_back(address);
        return;
    }
    lock.unlock();
    if (block.mapped().home != nullptr) {
        CurrentOrder().ReturnToPool(address, block.mapped().home, block.mapped().paddedBytes);
    }
    Release(address);
}

void RecordStream(const void* address)
{
    const std::lock_guard lock(ThePool().mutex);
    if (const auto block = ThePool().blocks.find(const_cast<void*>(address)); block != ThePool().blocks.end()) {
        block->second.home = nullptr;
    }
}

aclError CubelabNpuDestroyGraph(aclmdlRI graph) noexcept
{
    // Its tasks hold tensors, which must outlive the session's lock.
    std::vector<sdk::Graph::Task> tasks;
    const aclError status = sdk::AclCall("aclmdlRIDestroy", [&] {
        const auto session = sdk::Session::Lock();
        tasks = session->FindGraph(graph).tasks;
        session->DestroyGraph(graph);
    });
    std::unique_lock lock(ThePool().mutex);
    const auto held = ThePool().heldByGraph.extract(graph);
    lock.unlock();
    if (!held.empty()) {
        std::ranges::for_each(held.mapped(), Release);
    }
    return status;
}

void CubelabNpuMemoryStatistics(MemoryStatistics* statistics) noexcept
{
    const std::lock_guard lock(ThePool().mutex);
    *statistics = ThePool().statistics;
}

void CubelabNpuResetPeaks() noexcept
{
    const std::lock_guard lock(ThePool().mutex);
    for (Counter* counter : ThePool().Counters()) {
        counter->peak = counter->current;
    }
}

void CubelabNpuResetTotals() noexcept
{
    const std::lock_guard lock(ThePool().mutex);
    for (Counter* counter : ThePool().Counters()) {
        counter->allocated = counter->freed = 0;
    }
}

void CubelabNpuEmptyCache() noexcept
{
    const std::lock_guard lock(ThePool().mutex);
    Add(ThePool().statistics.reservedBytes, BytesToReserve(ThePool().statistics));
}

void* AllocatePinned(size_t bytes)
{
    CubelabNpuAttach();
    void* address = nullptr;
    Check(aclrtMallocHost(&address, bytes));
    return address;
}

void FreePinned(void* address)
{
    sdk::AclCall("aclrtFreeHost", [&] { sdk::FreePinnedMemory(address); });
}

bool IsPinned(const void* address)
{
    const std::shared_lock lock(sdk::HostMemory::Instance().lifetimes);
    const auto block = sdk::HostMemory::Instance().Find(address);
    return block && !block->freed;
}

HostOperator::HostOperator(const char* name) : name_(name), access_(new DeviceAccess) {}

HostOperator::~HostOperator()
{
    CurrentOrder().End();
    delete static_cast<DeviceAccess*>(access_);
}

void HostOperator::PicksFrom(const Elements& elements) const { DeviceAccess::Share(elements.first); }

void HostOperator::Uses(const Elements& elements, bool isWritten) const
{
    PicksFrom(elements);
    if (name_ == nullptr) {
        return;
    }
    std::vector<Axis> axes;
    for (int64_t axis = elements.rank; axis-- > 0;) {
        axes.push_back({elements.sizes[axis], elements.strides[axis] * elements.elementBytes});
    }
    const AccessKind kind = isWritten ? AccessKind::Write : AccessKind::Read;
    const auto touch = check::HostTouch::Of(kind, elements.first, elements.elementBytes, axes);
    CurrentOrder().Begin({name_, nullptr, CurrentStream()}, {&touch, 1});
}

void WaitedForStream() { CurrentOrder().Finish(CurrentStream()); }

void Touch(void* address, int64_t bytes) { CurrentDevice().HostCopy(address, address, bytes, nullptr); }

std::vector<uint8_t> GarbageMarks(const void* address, int64_t bytes)
{
    return Runtime::Current().GarbageMarks(address, bytes);
}

void SetGarbageMarks(void* address, int64_t bytes, const uint8_t* marks, const void* source)
{
    Runtime::Current().SetGarbageMarks(address, bytes, marks, source);
}

}  // namespace cubelab::npu
