// The TPipe: its life, and the memory that it hands out.
#include "model/rules/resources.h"
#include "sdk/ascendc/queue.h"
#include "sdk/ascendc/queue_records.h"
#include "sdk/lower/system.h"

namespace cubelab::sdk {
namespace {

int64_t UsableBytes(const Call& call, Space space)
{
    const Architecture& arch = call.Arch();
    return space == Space::UB ? arch.documentedUbBytes + LedgerOf(call).releasedUbBytes : arch.Capacity(space);
}

struct Overdraft {
    CallSite site;  // of the buffer that passes the end
    Finding finding;
};

/// Lists the buffers of that memory. Nothing if they fit.
std::optional<Overdraft> OverdraftOf(const Call& call, const Pool& pool, Space space)
{
    const int64_t usable = UsableBytes(call, space);
    std::optional<CallSite> blamed;
    std::vector<FindingSite> list;
    int64_t total = 0;
    for (const Ledger::Grant& grant : LedgerOf(call).grants) {
        if (grant.generation == pool.generation && grant.space == space) {
            list.push_back({grant.site.returnAddress,
                            fmt::format("{}{} bytes from byte {}",
                                        grant.count > 1 ? fmt::format("{} x ", grant.count) : "", grant.bytes, total)});
            total += grant.count * grant.bytes;
            blamed = total > usable ? blamed.value_or(grant.site) : blamed;
        }
    }
    if (!blamed) {
        return std::nullopt;
    }
    const bool hasReserve = usable < call.Arch().Capacity(space);
    Finding finding = Breach(hasReserve ? rules::RESERVED_UB : rules::BUFFERS_FIT,
                             fmt::format("passes the end of {}: the buffers take {} bytes of {}, {} too many",
                                         Name(space), total, usable, total - usable));
    finding.sites = std::move(list);
    return Overdraft{*blamed, std::move(finding)};
}

/// An access past the end stops the launch, and is then blamed on the buffers.
void Overdraw(const Call& call, const Pool& pool, Space space)
{
    if (auto overdraft = OverdraftOf(call, pool, space)) {
        auto& [site, finding] = *overdraft;
        finding.severity = Severity::Error;
        finding.message = fmt::format("{} on {} {}", site.api, call.GetCore().Name(), finding.message);
        finding.sites.insert(finding.sites.begin(), {site.returnAddress});
        call.GetCore().BlameOverruns(space, std::make_shared<const Finding>(std::move(finding)));
        LedgerOf(call).overdrawn = LedgerOf(call).overdrawn | EnumSet<Space>{space};
    }
}

/// Waits for the last readers of its queues, and reports memory that it did not have, although nothing reached that.
void Empty(const Call& call, Pool& pool)
{
    SettleFree(call, pool, {pool.buffers, static_cast<size_t>(pool.bufferCount)});
    Ledger& ledger = LedgerOf(call);
    for (int index = 0; index < SPACE_COUNT; ++index) {
        const auto space = static_cast<Space>(index);
        if (auto overdraft = ledger.overdrawn.Has(space) ? OverdraftOf(call, pool, space) : std::nullopt) {
            call.GetCore().Complain(std::move(overdraft->finding), overdraft->site);
            call.GetCore().BlameOverruns(space, nullptr);
        }
    }
    std::erase_if(ledger.grants, [&](const Ledger::Grant& grant) { return grant.generation == pool.generation; });
}

void Start(const Call& call, AscendC::TPipe* pipe)
{
    ResetModes(call);
    pipe->Pool() = {.generation = ++call.Regs().pipeGenerations};
    call.Regs().pipe = pipe;
    LedgerOf(call).queueMutexes = 0;
}

/// The card runs on while the second TPipe hands out nothing that the first has, so that is only a warning.
void ReportSecondPipe(const Call& call, Ledger::LivePipe& second, Severity severity, std::string_view facts)
{
    if (const void* first = std::exchange(second.madeAfter, nullptr)) {
        Finding finding = Breach(rules::ONE_PIPE, facts);
        finding.severity = severity;
        finding.sites.push_back({first, "the first TPipe"});
        call.GetCore().Complain(std::move(finding), second.made);
    }
}

void CheckOtherPipes(const Call& call, const Pool& pool, Space space, int64_t begin)
{
    std::vector<Ledger::LivePipe>& pipes = LedgerOf(call).pipes;
    const auto hasTheBytes = [&](const Ledger::LivePipe& live) {
        return &live.pipe->Pool() != &pool && live.pipe->Pool().usedBytes[static_cast<int>(space)] > begin;
    };
    if (pipes.size() > 1 && std::ranges::any_of(pipes, hasTheBytes)) {
        ReportSecondPipe(call, pipes.back(), Severity::Error,
                         fmt::format("is made while another is alive, and both hand out the same {}", Name(space)));
    }
}

}  // namespace

AscendC::TPipe& PipeOfCore(const Call& call)
{
    if (call.Regs().pipe == nullptr) {
        call.Fail(FindingKind::Sync, "needs a TPipe, and the kernel has made none");
    }
    return *call.Regs().pipe;
}

int32_t HandOut(const Call& call, Pool& pool, Space space, int32_t count, int64_t bytes)
{
    int32_t& used = pool.usedBytes[static_cast<int>(space)];
    const int32_t begin = std::exchange(used, std::min<int64_t>(used + count * bytes, ON_CHIP_WINDOW / 2));
    // Both kinds of core run a mixed kernel's InitBuffer, and each has only its own memories.
    if (space != Space::GM && OwnerOf(space) == call.GetCore().Id().kind && used > begin) {
        LedgerOf(call).grants.push_back({pool.generation, call.Site(), space, count, bytes});
        CheckOtherPipes(call, pool, space, begin);
        call.Expect(space == Space::UB || call.Regs().variables[static_cast<int>(space)].empty(),
                    rules::NO_ARRAYS_BESIDE_BUFFERS, "hands out {} from address 0, where an array lies", Name(space));
        if (used > UsableBytes(call, space)) {
            Overdraw(call, pool, space);
        }
    }
    return begin;
}

void ExpectRecords(const Call& call, const Pool& pool, int32_t count)
{
    const int32_t before = pool.bufferCount + pool.plainBufferCount;
    call.Expect(before > Pool::MAX_BUFFERS || before + count <= Pool::MAX_BUFFERS, rules::BUFFER_COUNT,
                "asks for {} more after {} buffers", count, before);
}

void queue::Open(AscendC::TPipe* owner, bool isNew, int32_t releasedBytes)
{
    const Call call = CUBELAB_CALL(isNew ? "TPipe" : "TPipe::Init");
    Ledger& ledger = LedgerOf(call);
    if (std::erase_if(ledger.pipes, [&](const auto& live) { return live.pipe == owner; }) > 0) {
        call.Expect(isNew, rules::INIT_FOLLOWS_DESTROY, "finds its TPipe alive");
    }
    ledger.pipes.push_back(
        {owner, call.Site(), ledger.pipes.empty() ? nullptr : ledger.pipes.back().made.returnAddress});
    ledger.releasedUbBytes = releasedBytes;
    Start(call, owner);
}

void queue::Close(Pool& pool, bool withBarrier)
{
    const Call call = CUBELAB_CALL("TPipe::Destroy");
    Empty(call, pool);
    std::vector<Ledger::LivePipe>& pipes = LedgerOf(call).pipes;
    const auto own = std::ranges::find(pipes, &pool, [](const auto& live) { return &live.pipe->Pool(); });
    if (own != pipes.end()) {
        ReportSecondPipe(call, *own, Severity::Warning, "is made while another is alive");
        pipes.erase(own);
        call.Regs().pipe = pipes.empty() ? call.Regs().pipe : pipes.back().pipe;
    }
    if (withBarrier) {
        call.Issue(isa::Barrier{}, Pipe::S);
    }
}

void queue::Reset(AscendC::TPipe* owner)
{
    const Call call = CUBELAB_CALL("TPipe::Reset");
    Empty(call, owner->Pool());
    // Unlike Destroy it has no barrier (observed). Where queues have mutexes, those order it (assumed).
    if (call.Arch().Has(Feature::Mutex) && call.GetCore().Id().kind == CoreKind::Vector) {
        call.Issue(isa::Barrier{}, Pipe::S);
    }
    Start(call, owner);
}

int32_t queue::Reserve(Pool& pool, AscendC::TPosition position, uint32_t bytes, bool isBuffer)
{
    const Call call = CUBELAB_CALL(isBuffer ? "InitBuffer" : "InitBufPool");
    if (isBuffer) {
        ExpectRecords(call, pool, 1);
        ++pool.plainBufferCount;
    }
    return HandOut(call, pool, SpaceOf(position), 1, bytes);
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

Operand queue::SpillMemory(const char* api, const Pool& pool, DType type, int32_t index, int64_t bytes)
{
    const Call call = CUBELAB_CALL(api);
    if (pool.spillAddress == 0) {
        call.Fail(FindingKind::State, "has no workspace", "call InitSpmBuffer first");
    }
    const int64_t begin = BytesOf(type, index);
    call.Expect(begin + bytes <= pool.spillBytes, rules::SPILL_FITS, "moves bytes [{}, {}) of {}", begin, begin + bytes,
                pool.spillBytes);
    return {.address = pool.spillAddress + begin, .type = type};
}

}  // namespace cubelab::sdk

AscendC::TPipe* GetTPipePtr()
{
    const cubelab::sdk::Call call = CUBELAB_CALL("GetTPipePtr");
    call.Expect(call.Regs().pipe != nullptr, cubelab::rules::PIPE_EXISTS,
                "needs a TPipe, and the kernel has made none");
    return call.Regs().pipe;
}
