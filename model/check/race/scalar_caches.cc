#include "model/check/race/scalar_caches.h"

#include <cstring>

#include "model/rules/scalar.h"

namespace cubelab::check {
namespace {

constexpr int64_t LINE_BYTES = isa::CacheControl::LINE_BYTES;

/// A line is taken to be evicted after between one and two times so many others. The caches hold 256 or 512.
constexpr size_t GENERATION_LINES = 256;

constexpr Hazard NOT_CLEANED = {rules::STORE_IS_CLEANED, "leaves GM {} in its cache", "reads the old value of {}"};
constexpr Hazard FLAG_NOT_CLEANED = {rules::STORE_IS_CLEANED, "leaves GM {} in its cache while its core waits",
                                     "polls {} in vain"};
constexpr Hazard SHARED_LINE = {rules::ONE_CORE_A_LINE, "stores GM {} in a line that another core stores in",
                                "stores {}, and the later write-back undoes the earlier"};
constexpr Hazard WRITTEN_OVER = {rules::DIRTY_LINE_IS_LEFT_ALONE,
                                 "stores GM {} in a line that is also written directly",
                                 "writes {}, which the line's write-back can undo"};
constexpr Hazard SCRATCH_WRITTEN_OVER = {rules::DIRTY_LINE_HOLDS_NO_SCRATCH, WRITTEN_OVER.deed, WRITTEN_OVER.otherDeed};
constexpr Hazard OVERTAKES = {rules::BARRIER_AFTER_CLEANING, "writes GM {} directly",
                              "has stored {} in that line, whose write-back may be under way"};
constexpr Hazard STALE = {rules::READ_IS_FRESH, "reads GM {} from a line that may be in its cache already",
                          "writes {}, and the cache keeps the old value"};

/// A bit for each byte of a line.
using Mask = uint64_t;
using LineBytes = std::array<std::byte, LINE_BYTES>;

int64_t LineOf(int64_t address) { return address / LINE_BYTES * LINE_BYTES; }

Mask MaskOf(const ByteExtent& extent, int64_t line)
{
    const auto ofRun = [&](int64_t begin, int64_t end) {
        begin = std::max<int64_t>(begin - line, 0);
        end = std::min(end - line, LINE_BYTES);
        return begin < end ? ~Mask{0} >> (LINE_BYTES - (end - begin)) << begin : 0;
    };
    if (extent.depth == 0) {
        return ofRun(extent.begin, extent.end);
    }
    Mask mask = 0;
    if (Overlap(extent, ByteExtent::Dense(line, LINE_BYTES))) {
        for (int64_t at = line; at < line + LINE_BYTES; ++at) {
            mask |= Overlap(extent, ByteExtent::Dense(at, 1)) ? ofRun(at, at + 1) : 0;
        }
    }
    return mask;
}

/// Other cores may be writing the line's other bytes.
__attribute__((no_sanitize("thread"))) LineBytes BytesAt(int64_t address)
{
    std::array<uint64_t, LINE_BYTES / sizeof(uint64_t)> words;
    for (size_t word = 0; word < words.size(); ++word) {
        words[word] = reinterpret_cast<const volatile uint64_t*>(address)[word];
    }
    return std::bit_cast<LineBytes>(words);
}

bool AreEqual(const LineBytes& one, const LineBytes& other, Mask mask)
{
    for (; mask != 0 && one[std::countr_zero(mask)] == other[std::countr_zero(mask)]; mask &= mask - 1) {
    }
    return mask == 0;
}

}  // namespace

/// A line of one cache, from its first store on.
struct ScalarCaches::DirtyLine {
    struct Stores {
        Use first;
        Mask mask;
    };

    int core = 0;
    int allocation = 0;
    int64_t address = 0;
    std::vector<Stores> byCall;
    Mask mask = 0;
    LineBytes values = {};
    int64_t lastStore = 0;
    std::atomic<int64_t> cleanedAt = INT64_MAX;
    bool isHeldOverWait = false;
    bool endsWithKernel = false;
    // Under the ledger's mutex.
    std::bitset<256> pollers;
    std::map<std::tuple<const void*, int, int64_t>, std::pair<Use, Use>> undone;  // stores, and writes that it may undo
    Mask unread = 0;                                                              // of those writes' bytes

    bool IsCleanedBefore(int otherCore, int64_t sequence, const Clock& clock) const
    {
        return cleanedAt < (otherCore == core ? sequence : ProgressOf(core, clock));
    }

    /// One of those bytes, if there is any.
    const Use& StoreOf(Mask bytes) const
    {
        const auto found =
            std::ranges::find_if(byCall, [&](const Stores& stores) { return (stores.mask & bytes) != 0; });
        return (found != byCall.end() ? *found : byCall.front()).first;
    }
};

struct ScalarCaches::Line {
    Clock filled;
    std::optional<LineBytes> values;  // at that time; unknown after a preload
    std::shared_ptr<DirtyLine> dirty = {};
};

struct alignas(64) ScalarCaches::Cache {
    using Lines = std::unordered_map<int64_t, Line>;

    Lines young;
    Lines old;
    std::pair<int64_t, Line*> recent = {-1, nullptr};
    // Places in the core's program.
    int64_t lastOtherWork = -1;
    int64_t lastWait = -1;
    int64_t lastBarrier = -1;
    bool awaitsAll = false;  // no access has followed a barrier of all memories
    std::vector<std::pair<DirtyLine*, Mask>> storing;
    std::vector<std::pair<std::shared_ptr<DirtyLine>, Use>> polled;  // other cores' lines that may be held over a wait
    std::vector<std::shared_ptr<DirtyLine>> overwritten;             // of any core, and first found by this one
    std::vector<PastUse> writes;                                     // scratch

    void NoteOverwrite(const std::shared_ptr<DirtyLine>& line, const Use& store, const Use& write, Mask bytes)
    {
        if (line->undone.empty()) {
            overwritten.push_back(line);
        }
        line->undone.try_emplace({write.site.returnAddress, write.actor.core, write.extent.begin}, store, write);
        line->unread |= bytes;
    }

    Line* Find(int64_t address)
    {
        if (recent.first != address) {
            auto found = young.find(address);
            if (found == young.end()) {
                auto node = old.extract(address);
                if (node.empty()) {
                    return nullptr;
                }
                found = young.insert(std::move(node)).position;
            }
            recent = {address, &found->second};
        }
        return recent.second;
    }

    Line& Fill(int64_t address, Line line)
    {
        if (young.size() >= GENERATION_LINES) {
            Clean(old, -1);
            young.swap(old);
        }
        recent = {address, &young.emplace(address, std::move(line)).first->second};
        return *recent.second;
    }

    /// Cleaning counts from the start of its stretch of scalar work, so that data and their flag may go together.
    void WriteBack(const Line& line, int64_t notBefore) const
    {
        if (DirtyLine* dirty = line.dirty.get()) {
            dirty->isHeldOverWait = lastWait > dirty->byCall[0].first.sequence;
            dirty->endsWithKernel = notBefore >= 0;
            dirty->cleanedAt = std::max({dirty->lastStore, lastOtherWork, notBefore});
        }
    }

    void Clean(Lines& lines, int64_t notBefore)
    {
        for (const auto& [address, line] : lines) {
            WriteBack(line, notBefore);
        }
        if (!lines.empty()) {
            lines.clear();
        }
        recent = {-1, nullptr};
    }

    void CleanAll(int64_t notBefore)
    {
        Clean(young, notBefore);
        Clean(old, notBefore);
    }
};

struct ScalarCaches::Ledger {
    std::mutex mutex;
    std::map<int64_t, std::vector<std::shared_ptr<DirtyLine>>> lines;  // by offset, the latest of each core
};

ScalarCaches::ScalarCaches(int cores, size_t allocations, Conflicts& conflicts)
    : conflicts_(conflicts), caches_(cores), ledgers_(allocations)
{
}

ScalarCaches::~ScalarCaches() = default;

void ScalarCaches::Issued(const CoreStep& step)
{
    if (step.As<isa::ScalarAccess>() == nullptr && step.As<isa::CacheControl>() == nullptr) {
        Cache& cache = caches_[step.coreIndex];
        cache.lastOtherWork = static_cast<int64_t>(step.instruction.sequence);
        cache.lastWait = step.As<isa::CrossWait>() != nullptr ? cache.lastOtherWork : cache.lastWait;
    }
}

void ScalarCaches::Control(const CoreStep& step, const isa::CacheControl& control, const Clock& clock)
{
    using enum isa::CacheControl::Kind;
    Cache& cache = caches_[step.coreIndex];
    const int64_t address = LineOf(control.address);
    const auto isDirty = [](const auto& entry) { return entry.second.dirty != nullptr; };
    switch (control.kind) {
        case CleanLine:
            if (const Line* line = cache.Find(address)) {
                cache.WriteBack(*line, -1);
                cache.young.erase(address);
                cache.recent = {-1, nullptr};
            }
            break;
        case DropAll:
            if (std::ranges::any_of(cache.young, isDirty) || std::ranges::any_of(cache.old, isDirty)) {
                step.Note("dirty line dropped", nullptr, [] { return Breach(rules::NO_DIRTY_LINE_IS_DROPPED); });
            } else if (!cache.awaitsAll) {
                step.Note("drop without barrier", nullptr, [] { return Breach(rules::BARRIER_BEFORE_DROP); });
            }
            [[fallthrough]];
        case CleanAll: cache.CleanAll(-1); break;
        case Preload:
            if (cache.Find(address) == nullptr) {
                cache.Fill(address, {clock, std::nullopt});
            }
            break;
        case AwaitAll: cache.awaitsAll = true; [[fallthrough]];
        case AwaitGm: cache.lastBarrier = static_cast<int64_t>(step.instruction.sequence); break;
    }
}

void ScalarCaches::Access(const GmAccess& access)
{
    const Use& use = access.use;
    Cache& cache = caches_[use.actor.core];
    Ledger* ledger = ledgers_[access.allocation].get();
    cache.awaitsAll = false;
    cache.lastWait = access.polls ? use.sequence : cache.lastWait;
    const int64_t first = LineOf(access.base + use.extent.begin) - access.base;
    if (!use.actor.isCached) {
        return ledger != nullptr ? CheckAgainstStores(access, *ledger, first, use.extent.end) : void();
    }
    cache.storing.clear();
    for (int64_t offset = first; offset < use.extent.end; offset += LINE_BYTES) {
        const int64_t address = access.base + offset;
        Line* line = cache.Find(address);
        const bool hits = line != nullptr;
        line = hits ? line : &cache.Fill(address, {access.clock, BytesAt(address)});
        if (use.actor.Writes()) {
            Store(access, *line, offset);
        } else if (line->dirty == nullptr || (MaskOf(use.extent, offset) & ~line->dirty->mask) != 0) {
            if (ledger != nullptr) {
                CheckAgainstStores(access, *ledger, offset, offset + 1);
            }
            if (hits) {
                CheckHit(access, *line, offset);
            }
        }
    }
}

void ScalarCaches::CheckAgainstStores(const GmAccess& access, Ledger& ledger, int64_t begin, int64_t end)
{
    const Use& use = access.use;
    Cache& cache = caches_[use.actor.core];
    const std::lock_guard lock(ledger.mutex);
    for (auto entry = ledger.lines.lower_bound(begin); entry != ledger.lines.end() && entry->first < end; ++entry) {
        const auto& [offset, lines] = *entry;
        if (!use.actor.Writes()) {
            CheckRead(access, offset, lines);
            continue;
        }
        for (const auto& line : lines) {
            if (!line->IsCleanedBefore(use.actor.core, use.sequence, access.clock)) {
                if (const Mask written = MaskOf(use.extent, offset)) {
                    cache.NoteOverwrite(line, line->StoreOf(written), use, written);
                }
            } else if (use.actor.pipe == Pipe::S && line->core == use.actor.core &&
                       line->lastStore > std::max(cache.lastBarrier, cache.lastOtherWork)) {
                conflicts_.Note(OVERTAKES, use, line->StoreOf(0), access.allocation);
            }
        }
    }
}

/// Under the ledger's mutex.
void ScalarCaches::CheckRead(const GmAccess& access, int64_t offset, std::span<const std::shared_ptr<DirtyLine>> lines)
{
    const Use& read = access.use;
    const int core = read.actor.core;
    const auto isCleaned = [&](const DirtyLine& line) {
        return line.IsCleanedBefore(core, read.sequence, access.clock) || (line.core == core && read.actor.isCached);
    };
    for (const auto& line : lines) {
        line->unread &= line->unread != 0 ? ~MaskOf(read.extent, offset) : 0;
        if (isCleaned(*line) && !access.polls) {
            continue;
        }
        const Mask bytes = MaskOf(read.extent, offset) & line->mask;
        if (bytes == 0 || line->pollers[core]) {
            continue;
        }
        // A poll goes on until the line is written back, whenever that is.
        if (access.polls && line->core != core) {
            line->pollers.set(core);
            if (line->cleanedAt == INT64_MAX || line->isHeldOverWait) {
                caches_[core].polled.emplace_back(line, read);
            }
            continue;
        }
        const auto isCleanedTwin = [&](const auto& other) {
            return isCleaned(*other) && other->mask == line->mask && AreEqual(other->values, line->values, line->mask);
        };
        if (std::ranges::any_of(lines, isCleanedTwin)) {
            continue;
        }
        for (const auto& [store, mask] : line->byCall) {
            const bool follows =
                store.actor.core == core ? store.sequence < read.sequence : IsBefore(store, core, access.clock);
            if ((mask & bytes) != 0 && follows) {
                conflicts_.Note(NOT_CLEANED, store, read, access.allocation);
            }
        }
    }
}

void ScalarCaches::CheckHit(const GmAccess& access, const Line& line, int64_t offset)
{
    const Use& read = access.use;
    const int core = read.actor.core;
    std::vector<PastUse>& writes = caches_[core].writes;
    writes.clear();
    access.history.FindWrites(read.extent, core, writes);
    for (const PastUse& write : writes) {
        const bool isOwnStore = write.use.actor.core == core && write.use.actor.isCached;
        if (isOwnStore || IsBefore(write.use, core, line.filled) || !IsBefore(write.use, core, access.clock)) {
            continue;
        }
        const Mask bytes = MaskOf(read.extent, offset) & MaskOf(write.use.extent, offset);
        // A write that was under way may have reached the model's line early, so equal values then prove nothing.
        const bool cameAfter = write.use.actor.core == core && write.use.sequence > line.filled[ISSUE_LANE];
        const bool isUnchanged = line.values && AreEqual(*line.values, BytesAt(access.base + offset), bytes) &&
                                 (cameAfter || FollowsRivalOf(write, read, line.filled, writes));
        if (bytes != 0 && !isUnchanged) {
            conflicts_.Note(STALE, read, write.use, access.allocation);
        }
    }
}

void ScalarCaches::Store(const GmAccess& access, Line& line, int64_t offset)
{
    const Use& store = access.use;
    if (line.dirty == nullptr) {
        MakeDirty(access, line, offset);
    }
    DirtyLine& dirty = *line.dirty;
    const Mask bytes = MaskOf(store.extent, offset);
    const auto ofCall = std::ranges::find(dirty.byCall, store.site.returnAddress, [](const DirtyLine::Stores& stores) {
        return stores.first.site.returnAddress;
    });
    (ofCall != dirty.byCall.end() ? *ofCall : dirty.byCall.emplace_back(store, 0)).mask |= bytes;
    dirty.mask |= bytes;
    dirty.lastStore = store.sequence;
    caches_[store.actor.core].storing.emplace_back(&dirty, bytes);
}

/// Whatever reached GM after the line was filled is lost when it is written back.
void ScalarCaches::MakeDirty(const GmAccess& access, Line& line, int64_t offset)
{
    const Use& store = access.use;
    const int core = store.actor.core;
    line.dirty = std::make_shared<DirtyLine>(core, access.allocation, access.base + offset);
    std::vector<PastUse>& writes = caches_[core].writes;
    writes.clear();
    // The bytes on either side of the store.
    for (const auto& [begin, end] : {std::pair(std::max<int64_t>(offset, 0), store.extent.begin),
                                     std::pair(store.extent.end, offset + LINE_BYTES)}) {
        if (begin < end) {
            access.history.FindWrites(ByteExtent::Dense(begin, end - begin), core, writes);
        }
    }
    for (const PastUse& write : writes) {
        if (!write.use.actor.isCached && !IsBefore(write.use, core, line.filled)) {
            caches_[core].NoteOverwrite(line.dirty, store, write.use, MaskOf(write.use.extent, offset));
        }
    }
    std::unique_ptr<Ledger>& ledger = ledgers_[access.allocation];
    if (ledger == nullptr) {
        ledger = std::make_unique<Ledger>();
    }
    auto& lines = ledger->lines[offset];
    std::erase_if(lines, [&](const auto& other) { return other->core == core; });
    // The latest rival is enough, since it has been compared with the one before.
    const auto rival = std::find_if(lines.rbegin(), lines.rend(),
                                    [&](const auto& other) { return !other->IsCleanedBefore(core, 0, line.filled); });
    if (rival != lines.rend()) {
        shared_.emplace_back(line.dirty, *rival);
    }
    lines.push_back(line.dirty);
}

void ScalarCaches::Written(int core)
{
    for (const auto& [line, bytes] : caches_[core].storing) {
        const int first = std::countr_zero(bytes);
        std::memcpy(&line->values[first], reinterpret_cast<const void*>(line->address + first), std::popcount(bytes));
    }
    caches_[core].storing.clear();
}

void ScalarCaches::EndBlock(int core, int64_t sequence) { caches_[core].CleanAll(sequence); }

void ScalarCaches::FindPolls(const PollTest& waits) { conflicts_.FindPolls(waits, STALE); }

void ScalarCaches::EndLaunch()
{
    for (const auto& [line, rival] : shared_) {
        if (line->mask != rival->mask || !AreEqual(line->values, rival->values, line->mask)) {
            conflicts_.Note(SHARED_LINE, line->StoreOf(~rival->mask), rival->StoreOf(~line->mask), line->allocation);
        }
    }
    for (const Cache& cache : caches_) {
        for (const auto& line : cache.overwritten) {
            // What the kernel has read by its end is taken for scratch, which only an early write-back would spoil.
            const Hazard& hazard = line->endsWithKernel && line->unread == 0 ? SCRATCH_WRITTEN_OVER : WRITTEN_OVER;
            for (const auto& [key, uses] : line->undone) {
                conflicts_.Note(hazard, uses.first, uses.second, line->allocation);
            }
        }
        for (const auto& [line, poll] : cache.polled) {
            if (line->isHeldOverWait) {
                conflicts_.Note(FLAG_NOT_CLEANED, line->StoreOf(0), poll, line->allocation);
            }
        }
    }
}

}  // namespace cubelab::check
