#include "sdk/ascendc/queue.h"

#include <bit>

#include "sdk/ascendc/queue_records.h"
#include "sdk/lower/event.h"
#include "sdk/lower/system.h"

namespace cubelab::sdk {

using AscendC::HardEvent;
using State = QueueBuffer::State;

namespace {

AscendC::TPipe& PipeOfCore(const Call& call)
{
    if (call.Regs().pipe == nullptr) {
        call.Fail(FindingKind::Sync, "needs a TPipe, and the kernel has made none");
    }
    return *call.Regs().pipe;
}

void RequireBuffers(const Call& call, const Queue& queue)
{
    if (queue.generation != PipeOfCore(call).Pool().generation || queue.bufferCount == 0) {
        call.Fail(FindingKind::Sync, "uses a queue that has no buffers",
                  "call TPipe::InitBuffer, again after each Reset");
    }
}

std::span<QueueBuffer> BuffersOf(const Call& call, const Queue& queue)
{
    RequireBuffers(call, queue);
    return {queue.pooled != nullptr ? queue.pooled : PipeOfCore(call).Pool().buffers + queue.firstBuffer,
            static_cast<size_t>(queue.bufferCount)};
}

/// Empties the queue, and gives it records from `first` on.
void Restart(Queue& queue, const Pool& pool, int32_t first, int32_t count)
{
    queue = {queue.position, queue.producer, queue.consumer, queue.depth, queue.sharedByVectorCores, first, count, 0, 0,
             pool.generation};
}

int EntryOf(const Call& call, const Queue& queue, const QueueBuffer& buffer)
{
    const bool isPooled =
        queue.pooled != nullptr && &buffer >= queue.pooled && &buffer < queue.pooled + queue.bufferCount;
    return static_cast<int>(
        1 + (isPooled ? Pool::MAX_BUFFERS + (&buffer - queue.pooled) : &buffer - PipeOfCore(call).Pool().buffers));
}

/// The card's queue takes the buffer that a tensor came from, whichever queue or TBuf that is of, and in any state.
QueueBuffer& BufferOf(const Call& call, const Queue& queue, const Operand& tensor, State expected)
{
    const auto holds = [&](const QueueBuffer& buffer) { return tensor.tensorBegin == buffer.address; };
    const std::span<QueueBuffer> own = BuffersOf(call, queue);
    const bool isInItsMemory = tensor.space == SpaceOf(queue.position) && !IsUnset(tensor.address);
    const auto found =
        std::ranges::find_if(own, [&](const auto& buffer) { return holds(buffer) && buffer.state == expected; });
    if (isInItsMemory && found != own.end()) {
        return *found;
    }
    // Nothing has set the flag that this would wait for.
    if (expected == State::Queued) {
        call.Fail(FindingKind::Sync, "is given a tensor that is not in this queue");
    }
    constexpr const char* MESSAGE =
        "is given a tensor that was not taken from this queue, or that has been queued or freed since";
    Pool& pool = PipeOfCore(call).Pool();
    const std::span all(pool.buffers, pool.bufferCount);
    const auto other =
        std::ranges::find_if(all, [&](const auto& buffer) { return holds(buffer) && buffer.space == tensor.space; });
    if (!isInItsMemory || (other == all.end() && pool.bufferCount == Pool::MAX_BUFFERS)) {
        call.Fail(FindingKind::Sync, MESSAGE);
    }
    call.Complain(FindingKind::Sync, MESSAGE,
                  "each AllocTensor or DeQue is followed by one EnQue or FreeTensor, on the same queue");
    if (other != all.end()) {
        return *other;
    }
    return pool.buffers[pool.bufferCount++] = {.address = static_cast<int32_t>(tensor.tensorBegin),
                                               .bytes = static_cast<int32_t>(tensor.tensorBytes),
                                               .space = tensor.space,
                                               .state = State::Taken,
                                               .eventId = -1};
}

/// Moves an end of the queue's ring on, and returns the entry where it was.
uint8_t& Advance(Queue& queue, uint8_t& end)
{
    return queue.ring[std::exchange(end, (end + 1) % std::clamp(queue.depth, 1, Queue::MAX_DEPTH))];
}

/// From an empty queue the card takes what was last in that entry, and waits for nothing.
QueueBuffer& Oldest(const Call& call, const Queue& queue, int entry)
{
    if (entry == 0) {
        call.Fail(FindingKind::Sync, "finds its queue empty", "call EnQue first");
    }
    QueueBuffer& buffer = entry > Pool::MAX_BUFFERS ? queue.pooled[entry - Pool::MAX_BUFFERS - 1]
                                                    : PipeOfCore(call).Pool().buffers[entry - 1];
    if (queue.queued == 0) {
        const bool isHarmless = queue.depth == 1 && buffer.state == State::Taken;
        call.GetCore().Complain({FindingKind::Sync,
                                 "finds its queue empty, and gives an earlier tensor again",
                                 {},
                                 "call EnQue first, or keep the tensor that the last DeQue gave",
                                 isHarmless ? Severity::Warning : Severity::Error},
                                call.Site());
    }
    return buffer;
}

int8_t FreeEventId(const Call& call, Pool& pool, Event event, bool take)
{
    uint8_t& used = pool.usedEventIds[event.Index()];
    const int id = std::countr_one(used);
    if (id >= isa::Event::IDS) {
        call.Complain(FindingKind::Limit, fmt::format("finds all {} ids of its event in use", isa::Event::IDS),
                      "use fewer buffers between these two pipes, or release ids with ReleaseEventID");
    }
    used |= take ? 1U << id : 0;
    return static_cast<int8_t>(id);
}

void HandOver(const Call& call, QueueBuffer& buffer, Pipe from, Pipe to)
{
    buffer.event = {from, to};
    buffer.eventId = FreeEventId(call, PipeOfCore(call).Pool(), buffer.event, true);
    IssueSet(call, buffer.event, buffer.eventId);
}

void TakeOver(const Call& call, Pool& pool, QueueBuffer& buffer)
{
    if (buffer.eventId >= 0) {
        IssueWait(call, buffer.event, buffer.eventId);
        pool.usedEventIds[buffer.event.Index()] &= ~(1U << std::exchange(buffer.eventId, -1));
    }
}

int32_t ReserveBytes(Pool& pool, AscendC::TPosition position, int64_t bytes)
{
    // What does not fit is reported where it is first touched, as with tensors that are placed by hand.
    int32_t& used = pool.usedBytes[static_cast<int>(SpaceOf(position))];
    return std::exchange(used, std::min<int64_t>(used + bytes, ON_CHIP_WINDOW / 2));
}

}  // namespace

void SettleFree(const Call& call, Pool& pool, std::span<QueueBuffer> buffers)
{
    for (QueueBuffer& buffer : buffers) {
        if (buffer.state == State::Free) {
            TakeOver(call, pool, buffer);
        }
    }
}

void GiveRecords(const Call& call, Queue& queue, QueueBuffer* records, int32_t count)
{
    call.Expect(count > 0, "a queue has at least 1 buffer");
    Restart(queue, PipeOfCore(call).Pool(), 0, count);
    queue.pooled = records;
}

QueueBuffer FreshBuffer(const Queue& queue, uint32_t address, uint32_t bytes)
{
    return {.address = static_cast<int32_t>(OnChipOffset(address)),
            .bytes = static_cast<int32_t>(RoundUp(bytes, BLOCK_BYTES)),
            .space = SpaceOf(queue.position),
            .state = State::Free,
            .eventId = -1};
}

void queue::Open(AscendC::TPipe* owner, Pool& pool)
{
    const Call call = CUBELAB_CALL("TPipe");
    ResetModes(call);
    pool = {.generation = ++call.Regs().pipeGenerations};
    call.Regs().pipe = owner;
}

void queue::Close(Pool& pool, bool withBarrier)
{
    const Call call = CUBELAB_CALL("TPipe::Destroy");
    SettleFree(call, pool, {pool.buffers, static_cast<size_t>(pool.bufferCount)});
    if (withBarrier) {
        call.Issue(isa::Barrier{}, Pipe::S);
    }
}

int32_t queue::Reserve(Pool& pool, AscendC::TPosition position, uint32_t bytes)
{
    return ReserveBytes(pool, position, bytes);
}

void queue::AddBuffers(Pool& pool, Queue& queue, int32_t count, uint32_t bytes)
{
    const Call call = CUBELAB_CALL("InitBuffer");
    call.Expect(count > 0, "a queue has at least 1 buffer");
    if (pool.bufferCount + count > Pool::MAX_BUFFERS) {
        call.Fail(FindingKind::Limit, fmt::format("asks for {} buffers after {}; a kernel has at most {}", count,
                                                  pool.bufferCount, Pool::MAX_BUFFERS));
    }
    Restart(queue, pool, pool.bufferCount, count);
    const auto rounded = static_cast<int32_t>(RoundUp(bytes, BLOCK_BYTES));
    int32_t copies = 1;
    if (queue.position == AscendC::TPosition::TSCM && call.IsFor(CoreKind::Vector)) {
        // The scalar unit hands the buffer on, in its request to the cube.
        queue.consumer = Pipe::S;
        call.Regs().fillsL1 = true;
        copies = queue.sharedByVectorCores ? 1 : call.GetCore().Type().vectorCores;
    }
    const int32_t own = call.GetCore().Id().subBlock % copies * rounded;
    for (int32_t index = 0; index < count; ++index) {
        pool.buffers[pool.bufferCount++] =
            FreshBuffer(queue, ReserveBytes(pool, queue.position, copies * rounded) + own, bytes);
    }
}

void queue::PlaceBuffer(Queue& queue, uint32_t index, uint32_t address, uint32_t bytes)
{
    const Call call = CUBELAB_CALL("InitBufHandle");
    const std::span<QueueBuffer> buffers = BuffersOf(call, queue);
    if (index >= buffers.size()) {
        call.Fail(FindingKind::Bounds, fmt::format("places buffer {} of a queue that has {}", index, buffers.size()));
    }
    buffers[index] = FreshBuffer(queue, address, bytes);
}

Operand queue::Remainder()
{
    constexpr int64_t MESSAGE_BYTES = 64;  // at the end of a UB that has the system's part inside it
    const Call call = CUBELAB_CALL("PopStackBuffer");
    const int64_t begin = PipeOfCore(call).Pool().usedBytes[static_cast<int>(Space::UB)];
    const int64_t end = call.Arch().documentedUbBytes - std::min(call.Arch().reservedBytes, MESSAGE_BYTES);
    if (begin >= end) {
        call.Complain(FindingKind::Bounds, "finds no UB that the TPipe has not handed out", "leave more of UB free");
    }
    return {begin, begin, std::max<int64_t>(end - begin, 0), Space::UB};
}

Operand queue::SpillMemory(const char* api, const Pool& pool, DType type, int32_t index)
{
    if (pool.spillAddress == 0) {
        CUBELAB_CALL(api).Fail(FindingKind::State, "has no workspace", "call InitSpmBuffer first");
    }
    return {.address = pool.spillAddress + BytesOf(type, index), .type = type};
}

int8_t queue::FindEventId(Pool& pool, HardEvent event, bool take)
{
    return FreeEventId(CUBELAB_CALL(take ? "AllocEventID" : "FetchEventID"), pool, EventOf(event), take);
}

const QueueBuffer& queue::Allocate(Queue& queue)
{
    const Call call = CUBELAB_CALL("AllocTensor");
    const std::span<QueueBuffer> buffers = BuffersOf(call, queue);
    for (size_t tried = 0; tried < buffers.size(); ++tried) {
        QueueBuffer& buffer = buffers[std::exchange(queue.nextBuffer, (queue.nextBuffer + 1) % queue.bufferCount)];
        if (buffer.state == State::Free) {
            TakeOver(call, PipeOfCore(call).Pool(), buffer);
            buffer.state = State::Taken;
            return buffer;
        }
    }
    call.Fail(FindingKind::Deadlock,
              fmt::format("waits for a free buffer, and all {} of its queue are in use", buffers.size()),
              "call FreeTensor first, or give the queue more buffers in InitBuffer");
}

void queue::Enqueue(Queue& queue, const Operand& tensor, AscendC::TTagType tag, Pipe from, Pipe to)
{
    const Call call = CUBELAB_CALL("EnQue");
    QueueBuffer& buffer = BufferOf(call, queue, tensor, State::Taken);
    if (queue.depth > 0 && queue.queued >= queue.depth) {
        call.Complain(FindingKind::Sync, fmt::format("finds its queue full, at the depth of {}", queue.depth),
                      "call DeQue first, or declare the queue deeper");
    }
    HandOver(call, buffer, from, to);
    buffer.state = State::Queued;
    buffer.tag = tag;
    Advance(queue, queue.tail) = static_cast<uint8_t>(EntryOf(call, queue, buffer));
    ++queue.queued;
}

const QueueBuffer& queue::Dequeue(Queue& queue, const Operand* tensor)
{
    const Call call = CUBELAB_CALL("DeQue");
    RequireBuffers(call, queue);
    const int entry = Advance(queue, queue.head);
    QueueBuffer& buffer =
        tensor != nullptr ? BufferOf(call, queue, *tensor, State::Queued) : Oldest(call, queue, entry);
    if (buffer.state == State::Queued) {
        TakeOver(call, PipeOfCore(call).Pool(), buffer);
        buffer.state = State::Taken;
    }
    queue.queued = std::max(queue.queued - 1, 0);
    return buffer;
}

void queue::Free(Queue& queue, const Operand& tensor)
{
    const Call call = CUBELAB_CALL("FreeTensor");
    QueueBuffer& buffer = BufferOf(call, queue, tensor, State::Taken);
    HandOver(call, buffer, queue.consumer, queue.producer);
    buffer.state = State::Free;
}

void queue::Settle(Queue& queue)
{
    const Call call = CUBELAB_CALL("FreeAllEvent");
    if (queue.bufferCount > 0) {
        SettleFree(call, PipeOfCore(call).Pool(), BuffersOf(call, queue));
    }
}

bool queue::HasFreeBuffer(Queue& queue)
{
    return queue.bufferCount > 0 &&
           std::ranges::count(BuffersOf(CUBELAB_CALL("HasIdleBuffer"), queue), State::Free, &QueueBuffer::state) > 0;
}

}  // namespace cubelab::sdk

AscendC::TPipe* GetTPipePtr()
{
    const cubelab::sdk::Call call = CUBELAB_CALL("GetTPipePtr");
    if (call.Regs().pipe == nullptr) {
        call.Warn(cubelab::FindingKind::Sync, "needs a TPipe, and the kernel has made none",
                  "make one before this call");
    }
    return call.Regs().pipe;
}
