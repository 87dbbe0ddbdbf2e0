// Uninitialised and stale data is followed from instruction to instruction, and reported where it becomes an output.
#include <fmt/format.h>

#include <atomic>
#include <memory>

#include "model/check/check.h"
#include "model/check/garbage/buffer_shadow.h"
#include "model/check/garbage/flow.h"
#include "model/check/garbage/gm_shadow.h"
#include "model/isa/leftovers.h"

namespace cubelab::check {
namespace {

/// One value of a GlobalTensor. A tiling struct is read through a pointer, which belongs to no tensor.
bool ReadsListEntry(const CoreStep& step, const Touch& touch)
{
    return step.As<isa::ScalarAccess>() != nullptr && !touch.Writes() && touch.start->tensorBegin != 0;
}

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
    const Mark mark = flow.origins.After(CLEAN, flow.step.instruction.site.returnAddress, "work", [&](Origin& origin) {
        origin.finding = flow.step.Completed({FindingKind::Uninitialized,
                                              "overwrites its work buffer, and what it leaves there is read later",
                                              {},
                                              "keep no data in the work buffer during the call"});
    });
    for (const Touch& touch : flow.step.touches) {
        flow.In(Space::UB).Spoil(touch.extent, mark);
    }
}

class GarbageCheck : public Check {
public:
    using Check::Check;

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
    BufferShadow& BufferOf(const CoreStep& step, const Touch& touch);
    void ReportUnread(GmShadow& memory);

    Origins origins_;
    std::vector<std::unique_ptr<GmShadow>> allocations_;
    const Architecture* arch_ = nullptr;
    std::atomic<bool> hasReadList_ = false;  // in this launch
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
    for (const auto& memory : allocations_) {
        if (memory != nullptr) {
            ReportUnread(*memory);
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
        target.lastLaunchFollowedList = allocations_[source.allocation]->lastLaunchFollowedList;
        if (target.lastStore) {
            target.lastStore->pitch = 0;
        }
    }
}

void GarbageCheck::LaunchBegan()
{
    const LaunchInfo& launch = Launch();
    hasReadList_ = false;
    registers_.assign(CoreCount(launch), {});
    if (std::exchange(arch_, launch.chip->arch) != arch_) {
        buffers_.clear();
    }
    buffers_.resize(std::max<size_t>(buffers_.size(), launch.slots * BUFFERS_PER_SLOT));
    for (auto& [isFresh, buffer] : buffers_) {
        isFresh = false;
    }
    if (std::ranges::none_of(allocations_, [](const auto& memory) { return memory && memory->shadow.HasMarks(); })) {
        origins_.Forget();
    }
}

BufferShadow& GarbageCheck::BufferOf(const CoreStep& step, const Touch& touch)
{
    auto& [isFresh, buffer] = buffers_[touch.memory];
    if (!isFresh) {
        buffer = buffer != nullptr ? std::move(buffer)
                                   : std::make_unique<BufferShadow>(step.Arch().Capacity(touch.start->space));
        buffer->Reset();
        isFresh = true;
    }
    return *buffer;
}

void GarbageCheck::Executing(const CoreStep& step)
{
    boost::container::small_vector<Shadow*, 8> shadows;
    std::unique_lock<std::mutex> lock;  // only an image load touches two allocations, and it just reads them
    GmShadow* target = nullptr;
    bool readsGarbage = false;
    bool hasLeftovers = false;
    for (const Touch& touch : step.touches) {
        if (!touch.InGm()) {
            BufferShadow& buffer = BufferOf(step, touch);
            shadows.push_back(&buffer.Bytes());
            hasLeftovers |= buffer.HasLeftovers();
            readsGarbage |= touch.Reads() && !buffer.Bytes().IsDefined(touch.extent);
            touch.Writes() ? buffer.NoteWrite(step, touch, origins_) : buffer.NoteRead(touch);
            continue;
        }
        GmShadow& memory = *allocations_[touch.memory];
        shadows.push_back(&memory.shadow);
        if (!hasReadList_ && ReadsListEntry(step, touch)) {
            hasReadList_ = true;
        }
        if (!touch.Writes() && memory.shadow.IsAllDefined()) {
            continue;
        }
        if (lock.mutex() != &memory.mutex) {
            lock = {};
            lock = std::unique_lock(memory.mutex);
        }
        if (touch.Writes()) {
            target = &memory;
            memory.NoteStore(step, touch, hasReadList_);
        } else {
            memory.wasRead = true;
            readsGarbage |= !memory.shadow.IsDefined(touch.extent);
        }
        if (const auto* scalar = step.As<isa::ScalarAccess>(); scalar != nullptr && scalar->replaces) {
            memory.shadow.Define(touch.extent);
        } else if (touch.kind == AccessKind::Atomic) {
            SpoilUnclearedTarget(step, touch, memory, origins_);
        }
    }

    std::vector<Mark>& registers = registers_[step.coreIndex];
    if (const auto* function = step.As<isa::VectorFunction>(); function != nullptr && !readsGarbage) {
        readsGarbage = MeetsGarbage(*function, registers);
    }
    const Flow flow = {step, {shadows.data(), shadows.size()}, step.values, origins_, hasLeftovers, registers};
    if (isa::IsDiscard(step.instruction.operation)) {
        SpoilWorkBuffer(flow);
    } else if (!readsGarbage || !step.isWhole) {
        flow.DefineOutputs();
    } else {
        std::visit([&](const auto& operation) { Spread(operation, flow); }, step.instruction.operation);
        if (target != nullptr) {
            target->hasUnreadGarbage = true;
        }
    }
    const auto* copy = step.As<isa::Copy>();
    if (copy != nullptr && !copy->hasPadValue && copy->leftPadBytes + copy->rightPadBytes > 0) {
        SpoilFiller(*copy, flow);
    }
}

void GarbageCheck::LaunchEnded(bool completed)
{
    for (const auto& memory : allocations_) {
        if (memory == nullptr) {
            continue;
        }
        if (std::exchange(memory->wasRead, false) || !completed) {
            memory->hasUnreadGarbage = false;
        }
        memory->lastLaunchFollowedList = hasReadList_;
        // What a stopped launch leaves unwritten is not reported.
        if (!completed) {
            memory->shadow.Define(ByteExtent::Dense(0, memory->shadow.Bytes()));
        }
        memory->shadow.Settle();
    }
}

const Registered<GarbageCheck> REGISTERED(
    {.name = "uninitialized", .lifetime = Lifetime::Device, .stage = Stage::Data, .executing = DATA_OPERATIONS});

}  // namespace
}  // namespace cubelab::check
