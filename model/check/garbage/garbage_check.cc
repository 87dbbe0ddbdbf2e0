// Uninitialised and stale data is followed from instruction to instruction, and reported where it becomes an output.
#include <fmt/format.h>

#include <atomic>
#include <memory>

#include "model/check/check.h"
#include "model/check/garbage/buffer_shadow.h"
#include "model/check/garbage/flow.h"
#include "model/check/garbage/gm_overruns.h"
#include "model/check/garbage/gm_shadow.h"
#include "model/check/overrun.h"
#include "model/isa/leftovers.h"
#include "model/isa/scalar_garbage.h"
#include "model/rules/copy.h"

namespace cubelab::check {
namespace {

constexpr int64_t RESERVED_UB_BYTES = 8 * KIB;

/// One integer of a tensor. A tiling struct is read through a pointer, which belongs to no tensor.
GmShadow::Lists ListEntryIn(const CoreStep& step)
{
    const auto* read = step.As<isa::ScalarAccess>();
    if (read == nullptr || read->isWrite || IsFloat(read->at.type) ||
        (read->at.tensorBegin == 0 && read->at.tensorBytes == 0)) {
        return GmShadow::Lists::None;
    }
    const auto* value = reinterpret_cast<const uint8_t*>(step.values.At(read->at));
    const bool isZero = std::all_of(value, value + read->bytes,
                                    [](const uint8_t& byte) { return __atomic_load_n(&byte, __ATOMIC_RELAXED) == 0; });
    return isZero ? GmShadow::Lists::WithZero : GmShadow::Lists::Some;
}

/// Tensors in L0 and the tables are often declared too small, and GM is judged as a whole.
bool HasExactTensors(Space space) { return space == Space::UB || space == Space::L1; }

/// An atomic store keeps the garbage that it finds.
void SpoilUnclearedTarget(const CoreStep& step, const Touch& touch, GmShadow& memory, Origins& origins)
{
    memory.shadow.ForEachGarbage(touch.extent, [&](int64_t begin, int64_t end, Mark mark) {
        if (mark == UNWRITTEN) {
            mark = origins.After(mark, step.instruction.site.returnAddress, "atomic", [&](Origin& origin) {
                origin.finding = step.Completed({FindingKind::Uninitialized,
                                                 "stores atomically to GM that was never written",
                                                 {},
                                                 "clear it first, or store the first part with atomics off"});
            });
            memory.shadow.Spoil(ByteExtent::Dense(begin, end - begin), mark);
            memory.hasUnreadGarbage = true;
        }
    });
}

/// DataCopyPad fills up to the end of a block. Padding that it was asked for is undefined unless it was given a value,
/// and otherwise the filler repeats the run's first element (documented). That is how kernels broadcast a single one.
void SpoilFiller(const isa::Copy& copy, const Flow& flow)
{
    const bool repeats = RepeatsFirstElement(copy);
    if (repeats && copy.runBytes == BytesOf(copy.from.type, 1)) {
        return;
    }
    const Mark mark = flow.origins.After(
        CLEAN, flow.step.instruction.site.returnAddress, repeats ? "repeated filler" : "filler", [&](Origin& origin) {
            origin.repeatsData = repeats;
            origin.finding = flow.step.Completed(
                {FindingKind::Uninitialized,
                 fmt::format("pads each run of {} bytes with {} that {}", copy.runBytes,
                             copy.leftPadBytes + copy.rightPadBytes,
                             repeats ? "repeat its first element" : "are undefined"),
                 {},
                 "give the padding a value, with isPad and rightPadding, or leave it out of the computation"});
        });
    const std::array axes = {copy.axes[0].To(), copy.axes[1].To(), copy.axes[2].To()};
    Shadow& shadow = flow.In(copy.to.space);
    shadow.Spoil(ByteExtent::Of({copy.to, copy.leftPadBytes, axes}), mark);
    shadow.Spoil(ByteExtent::Of({copy.to + copy.leftPadBytes + copy.runBytes, copy.rightPadBytes, axes}), mark);
}

void SpoilWorkBuffer(const Flow& flow)
{
    const Operand& work = *flow.step.touches[0].start;
    const bool isReserved =
        work.tensorBytes == 0 && work.address == flow.step.Arch().Capacity(Space::UB) - RESERVED_UB_BYTES;
    const Mark mark = flow.origins.After(CLEAN, flow.step.instruction.site.returnAddress, "work", [&](Origin& origin) {
        origin.finding = flow.step.Completed(
            {FindingKind::Uninitialized,
             fmt::format("overwrites {}, and what it leaves there is read later",
                         isReserved ? fmt::format("UB from {:#x} on, which is reserved for such calls", work.address)
                                    : "its work buffer"),
             {},
             isReserved ? "keep no data in the last 8 KiB of UB during the call"
                        : "keep no data in the work buffer during the call"});
    });
    for (const Touch& touch : flow.step.touches) {
        flow.In(Space::UB).Spoil(touch.extent, mark);
    }
}

class GarbageCheck : public Check {
public:
    explicit GarbageCheck(CheckContext& context) : Check(context), addresses_(context.allocationAddresses) {}

    void Allocated(int allocation, int64_t bytes, bool defined) override;
    void Freed(int allocation) override;
    void HostCopied(GmPlace to, GmPlace from, int64_t bytes, const CallSite& site) override;
    void ReadMarks(GmPlace from, int64_t bytes, std::vector<Mark>& marks) override;
    void WriteMarks(GmPlace to, int64_t bytes, const Mark* marks, GmPlace source) override;
    /// Reports the garbage in GM that nothing has read.
    void ProgramEnded() override;
    void LaunchBegan() override;
    /// Garbage is followed only when the step has a touch for each of its regions.
    void Executing(const CoreStep& step) override;
    void LaunchEnded(bool completed) override;

private:
    /// Bytes that need not be part of a footprint.
    struct Place {
        Shadow* shadow = nullptr;  // null if they lie in no memory
        ByteExtent extent = {};
        GmShadow* memory = nullptr;
    };

    BufferShadow& BufferOf(const CoreStep& step, int index, Space space);
    BufferShadow& BufferOf(const CoreStep& step, Space space);
    Place PlaceOf(const CoreStep& step, const Operand& at, int64_t bytes);
    void Follow(const CoreStep& step, Origins& origins);
    void SpoilDroppedTail(const CoreStep& step, const isa::Copy& copy, Origins& origins);
    void WarnOfSuspicions();
    void ReportUnread(GmShadow& memory);

    const std::vector<int64_t>& addresses_;  // of the allocations
    OriginTable table_;
    Origins origins_ = {table_, 0};
    Suspicions suspicions_;
    GmOverruns overruns_;
    std::vector<std::unique_ptr<GmShadow>> allocations_;
    const Architecture* arch_ = nullptr;
    std::vector<GmShadow::Lists> lists_;  // that each core has read in this launch
    // Kept between launches, and reset on first use.
    std::vector<std::pair<bool, std::unique_ptr<BufferShadow>>> buffers_;
    std::vector<std::vector<Mark>> registers_;  // by core
};

void GarbageCheck::Allocated(int allocation, int64_t bytes, bool defined)
{
    allocations_.resize(std::max<size_t>(allocations_.size(), allocation + 1));
    allocations_[allocation] = std::make_unique<GmShadow>(bytes, defined);
}

void GarbageCheck::Freed(int allocation)
{
    ReportUnread(*allocations_[allocation]);
    overruns_.Settle(allocation, ByteExtent::Dense(0, INT64_MAX), nullptr, GetTally());
    overruns_.Freed(allocation);
    allocations_[allocation].reset();
}

void GarbageCheck::ReportUnread(GmShadow& memory)
{
    if (std::exchange(memory.hasUnreadGarbage, false)) {
        memory.ReportGarbage(ByteExtent::Dense(0, memory.bytes), nullptr, origins_, GetTally());
    }
}

void GarbageCheck::ProgramEnded()
{
    for (int allocation = 0; allocation < std::ssize(allocations_); ++allocation) {
        if (allocations_[allocation] != nullptr) {
            ReportUnread(*allocations_[allocation]);
            overruns_.Settle(allocation, ByteExtent::Dense(0, INT64_MAX), nullptr, GetTally());
        }
    }
}

void GarbageCheck::HostCopied(GmPlace to, GmPlace from, int64_t bytes, const CallSite& site)
{
    std::vector<std::pair<ByteExtent, Mark>> garbage;
    if (from.allocation >= 0) {
        GmShadow& source = *allocations_[from.allocation];
        const ByteExtent extent = ByteExtent::Dense(from.offset, bytes);
        source.hasUnreadGarbage = false;
        if (to.allocation < 0) {
            overruns_.Settle(from.allocation, extent, &site, GetTally());
            return source.ReportGarbage(extent, &site, origins_, GetTally());
        }
        if (to.allocation == from.allocation && to.offset == from.offset) {
            return;
        }
        source.shadow.ForEachGarbage(extent, [&](int64_t begin, int64_t end, Mark mark) {
            garbage.emplace_back(ByteExtent::Dense(to.offset + begin - from.offset, end - begin), mark);
        });
    }
    if (to.allocation >= 0) {
        GmShadow& target = *allocations_[to.allocation];
        overruns_.Settle(to.allocation, ByteExtent::Dense(to.offset, bytes), nullptr, GetTally());
        target.Define(to.offset, bytes);
        for (const auto& [extent, mark] : garbage) {
            target.shadow.Spoil(extent, mark);
        }
    }
}

void GarbageCheck::ReadMarks(GmPlace from, int64_t bytes, std::vector<Mark>& marks)
{
    const Shadow& shadow = allocations_[from.allocation]->shadow;
    shadow.ForEachGarbage(ByteExtent::Dense(from.offset, bytes), [&](int64_t begin, int64_t end, Mark mark) {
        marks.resize(bytes, CLEAN);
        std::fill_n(&marks[begin - from.offset], end - begin, mark);
    });
}

void GarbageCheck::WriteMarks(GmPlace to, int64_t bytes, const Mark* marks, GmPlace source)
{
    GmShadow& target = *allocations_[to.allocation];
    target.Define(to.offset, bytes);
    if (marks == nullptr) {
        return;
    }
    for (const Mark* run = marks; run != marks + bytes;) {
        const Mark* end = std::find_if(run, marks + bytes, [&](Mark mark) { return mark != *run; });
        const ByteExtent extent = ByteExtent::Dense(to.offset + (run - marks), end - run);
        if (*run == UNWRITTEN) {
            target.shadow.Forget(extent);
        } else if (*run != CLEAN) {
            target.shadow.Spoil(extent, *run);
        }
        run = end;
    }
    if (source.allocation >= 0 && !target.lastStore) {
        target.lastStore = allocations_[source.allocation]->lastStore;
        target.lists = allocations_[source.allocation]->lists;
        target.shortestCopiedRun = allocations_[source.allocation]->shortestCopiedRun;
        if (target.lastStore) {
            target.lastStore->pitch = 0;
        }
    }
}

void GarbageCheck::LaunchBegan()
{
    const LaunchInfo& launch = Launch();
    lists_.assign(CoreCount(launch), GmShadow::Lists::None);
    overruns_.LaunchBegan(CoreCount(launch));
    registers_.assign(CoreCount(launch), {});
    if (std::exchange(arch_, launch.chip->arch) != arch_) {
        buffers_.clear();
    }
    buffers_.resize(std::max<size_t>(buffers_.size(), launch.slots * BUFFERS_PER_SLOT));
    for (auto& [isFresh, buffer] : buffers_) {
        isFresh = false;
    }
    if (std::ranges::none_of(allocations_, [](const auto& memory) { return memory && memory->shadow.HasMarks(); })) {
        table_.Forget();
    }
    table_.Reopen();
}

BufferShadow& GarbageCheck::BufferOf(const CoreStep& step, int index, Space space)
{
    auto& [isFresh, buffer] = buffers_[index];
    if (!isFresh) {
        buffer = buffer != nullptr ? std::move(buffer) : std::make_unique<BufferShadow>(step.Arch().Capacity(space));
        buffer->Reset();
        isFresh = true;
    }
    return *buffer;
}

BufferShadow& GarbageCheck::BufferOf(const CoreStep& step, Space space)
{
    return BufferOf(step, BufferIndex(step.core.slot, space, step.core.subBlock), space);
}

GarbageCheck::Place GarbageCheck::PlaceOf(const CoreStep& step, const Operand& at, int64_t bytes)
{
    if (at.tensorBytes > 0 && at.address + bytes > at.tensorBegin + at.tensorBytes) {
        return {};
    }
    if (at.space != Space::GM) {
        const bool isInside = at.address >= 0 && at.address + bytes <= step.Arch().Capacity(at.space);
        return {isInside ? &BufferOf(step, at.space).Bytes() : nullptr, ByteExtent::Dense(at.address, bytes)};
    }
    for (size_t number = 0; number < allocations_.size(); ++number) {
        const int64_t offset = at.address - addresses_[number];
        if (GmShadow* memory = allocations_[number].get();
            memory != nullptr && offset >= 0 && offset + bytes <= memory->bytes) {
            return {&memory->shadow, ByteExtent::Dense(offset, bytes), memory};
        }
    }
    return {};
}

/// The end of the count should have been copied, so whatever the destination holds in its place is garbage. That is
/// not so if the source has no data there, or if the same bytes have arrived in some other way.
void GarbageCheck::SpoilDroppedTail(const CoreStep& step, const isa::Copy& copy, Origins& origins)
{
    const Operand from = copy.from + copy.runBytes;
    const Operand to = copy.to + copy.WrittenRunBytes();
    const auto lockOf = [](const Place& place) {
        return place.memory != nullptr ? std::unique_lock(place.memory->mutex) : std::unique_lock<std::mutex>();
    };
    const auto holdsData = [&](const Place& place) {
        const auto lock = lockOf(place);
        return place.shadow != nullptr && place.shadow->IsDefined(place.extent);
    };
    const auto describe = [&](const Rule& rule) {
        const auto values = [&](int64_t bytes) { return bytes * 8 / Bits(copy.from.type); };
        return step.Completed(
            Breach(rule, fmt::format("copies {} of its {} values of {}", values(copy.runBytes),
                                     values(copy.runBytes + copy.droppedBytes), Name(copy.from.type))));
    };
    const void* site = step.instruction.site.returnAddress;
    const Place target = PlaceOf(step, to, copy.droppedBytes * (copy.Widens() ? 2 : 1));
    Mark mark = CLEAN;
    if (target.shadow != nullptr && holdsData(PlaceOf(step, from, copy.droppedBytes)) &&
        (IsCubeBuffer(from.space) || IsCubeBuffer(to.space) || !holdsData(target) ||
         std::memcmp(step.values.At(to), step.values.At(from), copy.droppedBytes) != 0)) {
        mark = origins.After(CLEAN, site, "dropped",
                             [&](Origin& origin) { origin.finding = describe(rules::COPY_DROPS_NEEDED_TAIL); });
        const auto lock = lockOf(target);
        target.shadow->Spoil(target.extent, mark);
        if (target.memory != nullptr) {
            target.memory->hasUnreadGarbage = true;
        }
    }
    suspicions_.Note({"dropped tail", site}, step.coreIndex, mark, [&] { return describe(rules::COPY_DROPS_TAIL); });
}

void GarbageCheck::Executing(const CoreStep& step)
{
    Origins origins(table_, step.coreIndex);
    if (const isa::Dependence* dependence = step.instruction.dependence;
        dependence != nullptr && step.core.kind == CoreKind::Vector) {
        SpoilOtherWrites(*dependence, BufferOf(step, Space::UB).Bytes());
    }
    if (!step.touches.empty() || step.As<isa::VectorFunction>() != nullptr) {
        Follow(step, origins);
    }
    if (const auto* copy = step.As<isa::Copy>(); copy != nullptr && copy->droppedBytes > 0 && !step.isExplained) {
        SpoilDroppedTail(step, *copy, origins);
    }
}

void GarbageCheck::Follow(const CoreStep& step, Origins& origins)
{
    lists_[step.coreIndex] = std::max(lists_[step.coreIndex], step.isWhole ? ListEntryIn(step) : GmShadow::Lists::None);
    ForeignReads foreignReads;
    boost::container::small_vector<Shadow*, 8> shadows;
    std::unique_lock<std::mutex> lock;  // only an image load touches two allocations, and it just reads them
    GmShadow* target = nullptr;
    bool readsGarbage = false;
    bool hasLeftovers = false;
    const Writers* writers = nullptr;
    for (const Touch& touch : step.touches) {
        if (!touch.InGm()) {
            BufferShadow& buffer = BufferOf(step, touch.memory, touch.start->space);
            if (HasExactTensors(touch.start->space) && touch.Writes()) {
                buffer.GetWriters().NoteWrite(touch);
            } else if (HasExactTensors(touch.start->space) && Overruns(touch) && !step.isExplained) {
                foreignReads.Spoil(step, touch, buffer.GetWriters(), buffer.Bytes(), origins, suspicions_);
            }
            shadows.push_back(&buffer.Bytes());
            hasLeftovers |= buffer.HasLeftovers();
            if (touch.Reads() && !buffer.Bytes().IsDefined(touch.extent)) {
                readsGarbage = true;
                writers = &buffer.GetWriters();
            }
            touch.Writes() ? buffer.NoteWrite(step, touch, origins) : buffer.NoteRead(touch);
            continue;
        }
        GmShadow& memory = *allocations_[touch.memory];
        shadows.push_back(&memory.shadow);
        if (!touch.Writes() && memory.shadow.IsAllDefined()) {
            continue;
        }
        if (lock.mutex() != &memory.mutex) {
            lock = {};
            lock = std::unique_lock(memory.mutex);
        }
        if (touch.Writes()) {
            target = &memory;
            memory.NoteStore(step, touch);
            overruns_.NoteWrite(step, touch, memory.shadow);
        } else {
            memory.wasRead = true;
            readsGarbage |= !memory.shadow.IsDefined(touch.extent);
        }
        if (const auto* scalar = step.As<isa::ScalarAccess>(); scalar != nullptr && scalar->replaces) {
            memory.shadow.Define(touch.extent);
        } else if (touch.kind == AccessKind::Atomic) {
            SpoilUnclearedTarget(step, touch, memory, origins);
        }
    }

    std::vector<Mark>& registers = registers_[step.coreIndex];
    if (const auto* function = step.As<isa::VectorFunction>(); function != nullptr && !readsGarbage) {
        readsGarbage = MeetsGarbage(*function, registers);
    }
    const Flow flow = {
        step, {shadows.data(), shadows.size()}, step.values, origins, suspicions_, writers, hasLeftovers, registers};
    const auto* gather = step.As<isa::VectorGather>();
    if (isa::IsDiscard(step.instruction.operation) && !step.isExplained) {
        SpoilWorkBuffer(flow);
    } else if (!(readsGarbage || (gather != nullptr && gather->scatters)) || !step.isWhole || step.isExplained) {
        flow.DefineOutputs();
    } else {
        std::visit([&](const auto& operation) { Spread(operation, flow); }, step.instruction.operation);
        if (target != nullptr) {
            target->hasUnreadGarbage = true;
        }
    }
    foreignReads.Restore(step);
    if (step.isExplained) {
        return;
    }
    if (const isa::Dependence* dependence = step.instruction.dependence; dependence != nullptr && dependence->differs) {
        SpoilDependent(*dependence, flow);
        if (target != nullptr) {
            target->hasUnreadGarbage = true;
        }
    }
    const auto* copy = step.As<isa::Copy>();
    if (copy != nullptr && !copy->hasPadValue && copy->leftPadBytes + copy->rightPadBytes > 0) {
        SpoilFiller(*copy, flow);
    }
}

void GarbageCheck::WarnOfSuspicions()
{
    if (suspicions_.Empty()) {
        return;
    }
    Suspicions::Causes marks;
    for (const auto& memory : allocations_) {
        if (memory != nullptr && memory->shadow.HasMarks()) {
            memory->shadow.ForEachGarbage(ByteExtent::Dense(0, memory->bytes),
                                          [&](int64_t, int64_t, Mark mark) { marks[mark] = true; });
        }
    }
    Suspicions::Causes causes;
    for (Mark mark = CLEAN; mark < UNWRITTEN; ++mark) {
        if (marks[mark]) {
            causes[origins_.Of(mark).cause] = true;
        }
    }
    suspicions_.Flush(causes, GetTally());
}

void GarbageCheck::LaunchEnded(bool completed)
{
    const GmShadow::Lists lists = std::ranges::max(lists_);
    for (const auto& memory : allocations_) {
        if (memory == nullptr) {
            continue;
        }
        if (std::exchange(memory->wasRead, false) || !completed) {
            memory->hasUnreadGarbage = false;
        }
        if (!memory->lastStore || memory->lastStoringLaunch == Launch().number) {
            memory->lists = lists;
        }
        // What a stopped launch leaves unwritten is not reported.
        if (!completed) {
            memory->shadow.Define(ByteExtent::Dense(0, memory->shadow.Bytes()));
        }
        memory->shadow.Settle();
    }
    WarnOfSuspicions();
    overruns_.LaunchEnded(GetTally());
}

// A copy of less than a block touches no byte, and is wanted too.
const Registered<GarbageCheck> REGISTERED(
    {.name = "uninitialized", .lifetime = Lifetime::Device, .stage = Stage::Data, .executing = ALL_OPERATIONS});

}  // namespace
}  // namespace cubelab::check
