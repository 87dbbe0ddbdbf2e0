#include "sdk/kernel/queue.h"

#include <bit>

#include "sdk/kernel/event.h"
#include "sdk/kernel/system.h"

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

std::span<QueueBuffer> BuffersOf(const Call& call, const Queue& queue)
{
    Pool& pool = PipeOfCore(call).Pool();
    if (queue.bufferCount == 0 || queue.generation != pool.generation) {
        call.Fail(FindingKind::Sync, "uses a queue that has no buffers",
                  "call TPipe::InitBuffer, again after each Reset");
    }
    return {pool.buffers + queue.firstBuffer, static_cast<size_t>(queue.bufferCount)};
}

QueueBuffer& BufferOf(const Call& call, const Queue& queue, const Operand& tensor, State expected)
{
    const std::span<QueueBuffer> buffers = BuffersOf(call, queue);
    const auto found = std::ranges::find_if(buffers, [&](const QueueBuffer& buffer) {
        return tensor.space == SpaceOf(queue.position) && tensor.tensorBegin == buffer.address &&
               buffer.state == expected;
    });
    if (found == buffers.end()) {
        call.Fail(FindingKind::Sync, expected == State::Queued
                                         ? "is given a tensor that is not in this queue"
                                         : "is given a tensor that was not taken from this queue, "
                                           "or that has been queued or freed since");
    }
    return *found;
}

int8_t FreeEventId(const Call& call, Pool& pool, Event event, bool take)
{
    uint8_t& used = pool.usedEventIds[event.Index()];
    const int id = std::countr_one(used);
    if (id >= isa::Event::IDS) {
        call.Fail(FindingKind::Limit, fmt::format("finds all {} ids of its event in use", isa::Event::IDS),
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

void SettleFree(const Call& call, Pool& pool, std::span<QueueBuffer> buffers)
{
    for (QueueBuffer& buffer : buffers) {
        if (buffer.state == State::Free) {
            TakeOver(call, pool, buffer);
        }
    }
}

int32_t ReserveBytes(Pool& pool, AscendC::TPosition position, int64_t bytes)
{
    // What does not fit is reported where it is first touched, as with tensors that are placed by hand.
    int32_t& used = pool.usedBytes[static_cast<int>(SpaceOf(position))];
    return std::exchange(used, std::min<int64_t>(used + bytes, ON_CHIP_WINDOW / 2));
}

}  // namespace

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
    if (count == 0 || pool.bufferCount + count > Pool::MAX_BUFFERS) {
        call.Fail(FindingKind::Limit,
                  fmt::format("asks for {} buffers after {}; a queue has at least 1, and a kernel at most {}", count,
                              pool.bufferCount, Pool::MAX_BUFFERS));
    }
    queue = {queue.position,
             queue.producer,
             queue.consumer,
             queue.depth,
             queue.sharedByVectorCores,
             pool.bufferCount,
             count,
             0,
             0,
             pool.generation};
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
        pool.buffers[pool.bufferCount++] = {.address = ReserveBytes(pool, queue.position, copies * rounded) + own,
                                            .bytes = rounded,
                                            .state = State::Free,
                                            .eventId = -1};
    }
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
        call.Fail(FindingKind::Sync, fmt::format("finds its queue full, at the depth of {}", queue.depth),
                  "call DeQue first, or declare the queue deeper");
    }
    HandOver(call, buffer, from, to);
    buffer.state = State::Queued;
    buffer.tag = tag;
    buffer.ticket = PipeOfCore(call).Pool().tickets++;
    ++queue.queued;
}

const QueueBuffer& queue::Dequeue(Queue& queue, const Operand* tensor)
{
    const Call call = CUBELAB_CALL("DeQue");
    const std::span<QueueBuffer> buffers = BuffersOf(call, queue);
    if (queue.queued == 0) {
        call.Fail(FindingKind::Sync, "finds its queue empty", "call EnQue first");
    }
    const auto age = [](const QueueBuffer& buffer) { return std::pair(buffer.state != State::Queued, buffer.ticket); };
    QueueBuffer& buffer =
        tensor != nullptr ? BufferOf(call, queue, *tensor, State::Queued) : *std::ranges::min_element(buffers, {}, age);
    TakeOver(call, PipeOfCore(call).Pool(), buffer);
    buffer.state = State::Taken;
    --queue.queued;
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
    SettleFree(call, PipeOfCore(call).Pool(), BuffersOf(call, queue));
}

bool queue::HasFreeBuffer(Queue& queue)
{
    return std::ranges::count(BuffersOf(CUBELAB_CALL("HasIdleBuffer"), queue), State::Free, &QueueBuffer::state) > 0;
}

}  // namespace cubelab::sdk

AscendC::TPipe* GetTPipePtr() { return &cubelab::sdk::PipeOfCore(CUBELAB_CALL("GetTPipePtr")); }
