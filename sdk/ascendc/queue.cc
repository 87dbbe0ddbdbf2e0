#include "sdk/ascendc/queue.h"

#include "model/rules/resources.h"
#include "sdk/ascendc/queue_records.h"
#include "sdk/lower/event.h"

namespace cubelab::sdk {

using State = QueueBuffer::State;

namespace {

/// The TPipe that has the queue's records: the core's latest, unless two are alive.
Pool& RequirePool(const Call& call, const Queue& queue)
{
    Pool* owner = &PipeOfCore(call).Pool();
    if (owner->generation != queue.generation) {
        for (const Ledger::LivePipe& live : LedgerOf(call).pipes) {
            owner = live.pipe->Pool().generation == queue.generation ? &live.pipe->Pool() : owner;
        }
    }
    if (owner->generation != queue.generation || queue.bufferCount == 0) {
        call.Fail(FindingKind::Sync, "uses a queue that has no buffers",
                  "call TPipe::InitBuffer, again after each Reset");
    }
    return *owner;
}

std::span<QueueBuffer> BuffersOf(const Call& call, const Queue& queue)
{
    Pool& owner = RequirePool(call, queue);
    return {queue.pooled != nullptr ? queue.pooled : owner.buffers + queue.firstBuffer,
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
        1 + (isPooled ? Pool::MAX_BUFFERS + (&buffer - queue.pooled) : &buffer - RequirePool(call, queue).buffers));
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
    Pool& pool = RequirePool(call, queue);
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
                                                    : RequirePool(call, queue).buffers[entry - 1];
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

void HandOver(const Call& call, QueueBuffer& buffer, Pipe from, Pipe to)
{
    buffer.event = {from, to};
    buffer.eventId = TakeQueueEventId(call, PipeOfCore(call).Pool(), buffer.event);
    if (buffer.eventId >= 0) {
        IssueSet(call, buffer.event, buffer.eventId);
    } else {
        call.Issue(isa::Barrier{}, Pipe::S);  // so that the lack of an id causes no further findings
    }
}

void TakeOver(const Call& call, Pool& pool, QueueBuffer& buffer)
{
    if (buffer.eventId >= 0) {
        IssueWait(call, buffer.event, buffer.eventId);
        pool.usedEventIds[buffer.event.Index()] &= ~(1U << std::exchange(buffer.eventId, -1));
    }
}

void CheckHeldTensors(const Call& call, const Pool& pool, AscendC::TPosition position)
{
    constexpr int MOST = isa::Event::IDS;
    const auto isHeld = [&](const QueueBuffer& buffer) {
        return buffer.state == State::Taken && buffer.isFresh && buffer.position == position;
    };
    if (pool.bufferCount > MOST && std::ranges::count_if(std::span(pool.buffers, pool.bufferCount), isHeld) > MOST) {
        ReportOnce(call, rules::TENSORS_AT_A_POSITION, fmt::format("takes a tensor after {} at its position", MOST));
    }
}

[[noreturn]] void FailForLackOfBuffers(const Call& call, std::span<const QueueBuffer> buffers)
{
    Finding finding = {FindingKind::Deadlock,
                       fmt::format("waits for a free buffer, and all {} of its queue are in use", buffers.size()),
                       {},
                       "call FreeTensor first, or give the queue more buffers in InitBuffer"};
    for (const QueueBuffer& buffer : buffers) {
        if (std::ranges::count(finding.sites, buffer.holder, &FindingSite::returnAddress) == 0) {
            finding.sites.push_back({buffer.holder, buffer.state == State::Queued
                                                        ? "a tensor that was queued here has had no DeQue"
                                                        : "a tensor that was taken here has had no FreeTensor"});
        }
    }
    call.GetCore().Fail(std::move(finding), call.Site());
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
    call.Expect(count > 0, rules::QUEUE_HAS_BUFFERS, "is given no buffers");
    Restart(queue, PipeOfCore(call).Pool(), 0, count);
    queue.pooled = records;
}

QueueBuffer FreshBuffer(const Queue& queue, uint32_t address, uint32_t bytes)
{
    return {.address = static_cast<int32_t>(OnChipOffset(address)),
            .bytes = static_cast<int32_t>(RoundUp(bytes, BLOCK_BYTES)),
            .space = SpaceOf(queue.position),
            .state = State::Free,
            .eventId = -1,
            .position = queue.position};
}

void queue::ReportDepth(const char* api, int32_t depth)
{
    CUBELAB_CALL(api).Expect(false, rules::DEPTH_SUITS_THE_CALL, "is called in this form on a queue of depth {}",
                             depth);
}

void queue::ReportLeg() { CUBELAB_CALL("EnQue").Expect(false, rules::LEGS_PASS_UB); }

void queue::AddBuffers(Pool& pool, Queue& queue, int32_t count, uint32_t bytes)
{
    const Call call = CUBELAB_CALL("InitBuffer");
    call.Expect(count > 0, rules::QUEUE_HAS_BUFFERS, "is given no buffers");
    if (pool.bufferCount + count > Pool::MAX_BUFFERS) {
        call.Fail(FindingKind::Limit, fmt::format("asks for {} buffers after {}; a kernel has at most {}", count,
                                                  pool.bufferCount, Pool::MAX_BUFFERS));
    }
    ExpectRecords(call, pool, count);
    if (call.Arch().Has(Feature::Mutex) && call.GetCore().Id().kind == CoreKind::Vector) {
        LedgerOf(call).queueMutexes += count;
    }
    Restart(queue, pool, pool.bufferCount, count);
    const int64_t rounded = RoundUp(bytes, BLOCK_BYTES);
    int32_t copies = 1;
    if (queue.position == AscendC::TPosition::TSCM && call.IsFor(CoreKind::Vector)) {
        // The scalar unit hands the buffer on, in its request to the cube.
        queue.consumer = Pipe::S;
        call.Regs().fillsL1 = true;
        copies = queue.sharedByVectorCores ? 1 : call.GetCore().Type().vectorCores;
    }
    const int64_t own = call.GetCore().Id().subBlock % copies * rounded;
    const int64_t first = HandOut(call, pool, SpaceOf(queue.position), count, copies * rounded) + own;
    for (int32_t index = 0; index < count; ++index) {
        pool.buffers[pool.bufferCount++] =
            FreshBuffer(queue, std::min<int64_t>(first + index * rounded * copies, ON_CHIP_WINDOW / 2), bytes);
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

const QueueBuffer& queue::Allocate(Queue& queue)
{
    const Call call = CUBELAB_CALL("AllocTensor");
    const std::span<QueueBuffer> buffers = BuffersOf(call, queue);
    for (size_t tried = 0; tried < buffers.size(); ++tried) {
        QueueBuffer& buffer = buffers[std::exchange(queue.nextBuffer, (queue.nextBuffer + 1) % queue.bufferCount)];
        if (buffer.state == State::Free) {
            TakeOver(call, PipeOfCore(call).Pool(), buffer);
            buffer.state = State::Taken;
            buffer.isFresh = true;
            buffer.holder = call.Site().returnAddress;
            call.Expect(!buffer.isRetired, rules::POOL_IS_NOT_RESET, "takes a buffer of a pool that has been reset");
            CheckHeldTensors(call, RequirePool(call, queue), queue.position);
            return buffer;
        }
    }
    FailForLackOfBuffers(call, buffers);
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
    buffer.isFresh = false;
    buffer.holder = call.Site().returnAddress;
    buffer.tag = tag;
    Advance(queue, queue.tail) = static_cast<uint8_t>(EntryOf(call, queue, buffer));
    ++queue.queued;
}

const QueueBuffer& queue::Dequeue(Queue& queue, const Operand* tensor)
{
    const Call call = CUBELAB_CALL("DeQue");
    RequirePool(call, queue);
    const int entry = Advance(queue, queue.head);
    QueueBuffer& buffer =
        tensor != nullptr ? BufferOf(call, queue, *tensor, State::Queued) : Oldest(call, queue, entry);
    if (buffer.state == State::Queued) {
        TakeOver(call, PipeOfCore(call).Pool(), buffer);
        buffer.state = State::Taken;
        buffer.holder = call.Site().returnAddress;
    }
    queue.queued = std::max(queue.queued - 1, 0);
    return buffer;
}

void queue::Free(Queue& queue, const Operand& tensor)
{
    const Call call = CUBELAB_CALL("FreeTensor");
    QueueBuffer& buffer = BufferOf(call, queue, tensor, State::Taken);
    if (buffer.state == State::Queued && queue.queued > 0) {
        // That was reported. Its place and its id are given back, so that the missing DeQue is not reported again.
        Advance(queue, queue.head);
        --queue.queued;
        PipeOfCore(call).Pool().usedEventIds[buffer.event.Index()] &=
            buffer.eventId >= 0 ? ~(1U << buffer.eventId) : ~0U;
    }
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
