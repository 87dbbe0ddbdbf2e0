#include "sdk/ascendc/buffer_pool.h"

#include "model/rules/resources.h"
#include "sdk/ascendc/queue_records.h"

namespace cubelab::sdk {
namespace {

std::span<QueueBuffer> RecordsOf(SubPool& pool)
{
    return {pool.buffers, static_cast<size_t>(std::clamp(pool.bufferCount, 0, Pool::MAX_BUFFERS))};
}

void Settle(const Call& call, SubPool& pool)
{
    if (AscendC::TPipe* pipe = call.Regs().pipe) {
        SettleFree(call, pipe->Pool(), RecordsOf(pool));
    }
    pool.bufferCount = 0;
}

void PlaceAt(const Call& call, SubPool& pool, uint32_t begin, uint32_t bytes)
{
    pool.begin = pool.next = begin;
    pool.bytes = RoundUp(bytes, BLOCK_BYTES);
    if (std::ranges::count(call.Regs().subPools, &pool) == 0) {
        call.Regs().subPools.push_back(&pool);
    }
}

uint32_t Take(const Call& call, SubPool& pool, int32_t buffers, int64_t bytes)
{
    if (pool.bufferCount + buffers > pool.declaredBuffers) {
        const std::string message = fmt::format("asks for {} buffers after {}, and its pool is declared with {}",
                                                buffers, pool.bufferCount, pool.declaredBuffers);
        if (pool.bufferCount + buffers > Pool::MAX_BUFFERS) {
            call.Fail(FindingKind::Limit, message);
        }
        call.Complain(FindingKind::Limit, message, "raise the second template argument of the TBufPool");
    }
    constexpr int DOCUMENTED_BUFFERS = 16;
    if (pool.bufferCount <= DOCUMENTED_BUFFERS && pool.declaredBuffers > DOCUMENTED_BUFFERS) {
        call.Expect(pool.bufferCount + buffers <= DOCUMENTED_BUFFERS, rules::POOL_BUFFER_COUNT,
                    "asks for {} buffers after {}", buffers, pool.bufferCount);
    }
    call.Expect(pool.next + bytes <= int64_t{pool.begin} + pool.bytes, rules::POOL_HOLDS_ITS_BUFFERS,
                "asks for {} bytes after {}, and its pool has {}", bytes, pool.next - pool.begin, pool.bytes);
    pool.bufferCount += buffers;
    return std::exchange(pool.next, std::min<int64_t>(pool.next + bytes, ON_CHIP_WINDOW / 2));
}

}  // namespace

void sub_pool::Open(SubPool& pool, int32_t declaredBuffers)
{
    pool = {.declaredBuffers = std::min(declaredBuffers, Pool::MAX_BUFFERS)};
    for (QueueBuffer& buffer : pool.buffers) {
        buffer.eventId = -1;
    }
}

void sub_pool::Place(SubPool& pool, uint32_t begin, uint32_t bytes)
{
    PlaceAt(CUBELAB_CALL("InitBufPool"), pool, begin, bytes);
}

void sub_pool::Share(SubPool& pool, const SubPool& other, uint32_t bytes)
{
    const Call call = CUBELAB_CALL("InitBufPool");
    call.Expect(bytes <= other.bytes, rules::SHARED_POOL_LENGTH, "asks for {} bytes on a pool of {}", bytes,
                other.bytes);
    call.Expect(pool.declaredBuffers <= other.declaredBuffers, rules::SHARED_POOL_BUFFERS,
                "lays a pool of {} buffers on one of {}", pool.declaredBuffers, other.declaredBuffers);
    PlaceAt(call, pool, other.begin, std::max(bytes, other.bytes));
}

uint32_t sub_pool::Reserve(const char* api, SubPool& pool, int32_t buffers, uint32_t bytes)
{
    return Take(CUBELAB_CALL(api), pool, buffers, RoundUp(bytes, BLOCK_BYTES));
}

void sub_pool::AddBuffers(SubPool& pool, Queue& queue, int32_t count, uint32_t bytes)
{
    const Call call = CUBELAB_CALL("InitBuffer");
    const int64_t rounded = RoundUp(bytes, BLOCK_BYTES);
    const uint32_t address = Take(call, pool, count, count * rounded);
    GiveRecords(call, queue, pool.buffers + pool.bufferCount - count, count);
    for (int32_t index = 0; index < count; ++index) {
        queue.pooled[index] = FreshBuffer(queue, address + index * rounded, bytes);
    }
}

void sub_pool::ReportMemory(Space ofPool, Space ofBuffer)
{
    CUBELAB_CALL("InitBuffer")
        .Expect(false, rules::POOL_MEMORY, "gives a buffer in {} an address of a pool in {}", Name(ofBuffer),
                Name(ofPool));
}

void sub_pool::Reset(SubPool& pool)
{
    const Call call = CUBELAB_CALL("TBufPool::Reset");
    for (QueueBuffer& buffer : RecordsOf(pool)) {
        buffer.isRetired = true;
    }
    Settle(call, pool);
    if (call.Arch().Has(Feature::Mutex)) {
        // There the mutexes of the queues order what comes next against all that came before (assumed).
        call.Issue(isa::Barrier{}, Pipe::S);
    } else if (pool.begin != 0) {
        // The pool forgets its memory, and hands out from address 0 unless it is given some again.
        pool.begin = pool.bytes = 0;
    }
    pool.next = pool.begin;
}

void sub_pool::Close(SubPool& pool)
{
    if (Core::Current() != nullptr) {
        const Call call = CUBELAB_CALL("~TBufPool");
        Settle(call, pool);
        std::erase(call.Regs().subPools, &pool);
    }
}

void queue::Adopt(Queue& queue, uint8_t* records, int32_t count)
{
    const Call call = CUBELAB_CALL("InitStartBufHandle");
    auto* first = reinterpret_cast<QueueBuffer*>(records);
    const auto hasThem = [&](const SubPool* pool) {
        return first >= pool->buffers && first + count <= std::end(pool->buffers);
    };
    if (std::ranges::none_of(call.Regs().subPools, hasThem)) {
        call.Fail(FindingKind::State, "is given handles that belong to no pool with memory",
                  "call InitBufPool first, and take the handle from the pool's GetBufHandle");
    }
    GiveRecords(call, queue, first, count);
}

uint8_t* HandleOf(const Operand& tensor)
{
    const Registers& registers = CUBELAB_CALL("GetBufferHandle").Regs();
    QueueBuffer* found = nullptr;
    const auto search = [&](std::span<QueueBuffer> buffers) {
        for (QueueBuffer& buffer : buffers) {
            // Of pools that share memory, the one in use is meant.
            if (buffer.space == tensor.space && buffer.address == tensor.tensorBegin &&
                (found == nullptr || found->state == QueueBuffer::State::Free)) {
                found = &buffer;
            }
        }
    };
    if (registers.pipe != nullptr) {
        search({registers.pipe->Pool().buffers, static_cast<size_t>(registers.pipe->Pool().bufferCount)});
    }
    for (SubPool* pool : registers.subPools) {
        search(pool->buffers);
    }
    return reinterpret_cast<uint8_t*>(found);
}

}  // namespace cubelab::sdk
