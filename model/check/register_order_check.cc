// Inside a vector function, loads and stores of UB overtake each other. Only LocalMemBar, a register that two of them
// share, and the end of the function keep them in order (documented).
#include <fmt/format.h>

#include "model/check/check.h"

namespace cubelab::check {
namespace {

using isa::RegisterStep;
using isa::StepOperand;
using isa::UbAccess;

/// Counts a core's accesses from 1.
using Serial = uint32_t;

constexpr const char* MEM_TYPES[] = {"VEC_STORE", "VEC_LOAD", "SCALAR_STORE", "SCALAR_LOAD"};

constexpr bool IsStore(UbAccess kind) { return kind == UbAccess::VectorStore || kind == UbAccess::ScalarStore; }

struct UbUse {
    UbAccess kind;
    CallSite site;
    int32_t registerNumber = -1;  // scalar accesses share this, since they keep their order
    Serial lastLoadBehind = 0;    // of those that a store's value was computed from
};

/// Calls `visit(begin, end)` for the bytes of the lanes that matter.
template <class Visit>
void ForEachRun(const isa::RegisterProgram& program, const RegisterStep& step, Visit visit)
{
    const StepOperand& ub = step.Table();
    const int64_t bytes = DivideUp(ub.bits, 8);
    if (step.DependsOnData()) {
        for (const int64_t address : program.AddressesOf(step).first(step.usedLanes)) {
            if (address >= 0) {
                visit(address, address + bytes);
            }
        }
    } else if (ub.IsEven() && (ub.laneStrideBits <= ub.bits || ub.bits < 8)) {
        visit(ub.address, ub.address + ub.Span(step.usedLanes));
    } else {
        const int64_t together = ub.laneStrideBits <= ub.bits ? ub.lanesPerBlock : 1;
        for (int64_t lane = 0; lane < step.usedLanes; lane += together) {
            const int64_t begin = ub.BitOf(lane) / 8;
            visit(begin, begin + ub.Span(std::min(together, step.usedLanes - lane)));
        }
    }
}

class RegisterOrderCheck : public Check {
public:
    using Check::Check;

    void Executing(const CoreStep& step) override;

private:
    /// The last access of one kind to a block, and the bytes of all that no barrier has passed.
    struct Block {
        Serial last = 0;
        uint32_t bytes = 0;
    };

    Serial Next() const { return first_ + uses_.size(); }
    Serial& LastLoadBehind(const StepOperand& operand);
    void Pass(const isa::StepBarrier& barrier);
    void Follow(const CoreStep& step, const isa::RegisterProgram& program, const RegisterStep& one);
    void Reach(const CoreStep& step, int64_t begin, int64_t end);
    void Judge(const CoreStep& step, Serial earlierSerial, int64_t address);

    std::vector<UbUse> uses_;  // of the open function
    Serial first_ = 1;
    std::vector<Block> stores_;
    std::vector<Block> loads_;
    /// By the kinds of an earlier and a later access: those before this one have finished.
    std::array<std::array<Serial, 4>, 4> finishedBefore_ = {};
    std::vector<Serial> lastLoads_;  // by register
};

Serial& RegisterOrderCheck::LastLoadBehind(const StepOperand& operand)
{
    const size_t number = operand.address / isa::REGISTER_BYTES;
    lastLoads_.resize(std::max(lastLoads_.size(), number + 1));
    return lastLoads_[number];
}

void RegisterOrderCheck::Pass(const isa::StepBarrier& barrier)
{
    if (barrier.endsFunction) {
        first_ = Next();
        uses_.clear();
    }
    for (int from = 0; from < 4; ++from) {
        for (int to = 0; to < 4; ++to) {
            if (barrier.from.Has(static_cast<UbAccess>(from)) && barrier.to.Has(static_cast<UbAccess>(to))) {
                finishedBefore_[from][to] = Next();
            }
        }
    }
}

void RegisterOrderCheck::Judge(const CoreStep& step, Serial earlierSerial, int64_t address)
{
    const UbUse& earlier = uses_[earlierSerial - first_];
    const UbUse& later = uses_.back();
    auto& finished = finishedBefore_[static_cast<int>(earlier.kind)];
    // Loads start in order (assumed), so a store that waits for its value comes after the loads up to that one, and
    // after whatever those had to wait for.
    const Serial firstLoadAfter = finished[static_cast<int>(UbAccess::VectorLoad)];
    const bool waitsForValue = IsStore(earlier.kind)
                                   ? earlierSerial < firstLoadAfter && firstLoadAfter <= later.lastLoadBehind
                                   : earlierSerial <= later.lastLoadBehind;
    if (earlierSerial < finished[static_cast<int>(later.kind)] || earlier.registerNumber == later.registerNumber ||
        waitsForValue) {
        return;
    }
    // A store cannot start before its value is ready, so it is unlikely to pass a load, or a store that was ready
    // first.
    const bool overtakes =
        IsStore(earlier.kind) && (!IsStore(later.kind) || later.lastLoadBehind < earlier.lastLoadBehind);
    if (overtakes) {
        // As if the fix were made, so that one missing barrier is one finding.
        finished[static_cast<int>(later.kind)] = Next() - 1;
    }
    step.tally.Note(
        {overtakes ? "overtakes" : "may overtake", later.site.returnAddress, earlier.site.returnAddress},
        step.coreIndex, [&] {
            return Finding{
                FindingKind::Race,
                fmt::format("race on UB {:#x} inside a vector function, {}", address,
                            CoreName(step.launch, step.coreIndex)),
                {{later.site.returnAddress,
                  fmt::format("{} {} it", later.site.api, IsStore(later.kind) ? "writes" : "reads")},
                 {earlier.site.returnAddress, fmt::format("{} may still be {} it", earlier.site.api,
                                                          IsStore(earlier.kind) ? "writing" : "reading")}},
                fmt::format("put LocalMemBar<MemType::{}, MemType::{}> after <1> and before {}",
                            MEM_TYPES[static_cast<int>(earlier.kind)], MEM_TYPES[static_cast<int>(later.kind)],
                            later.site.returnAddress == earlier.site.returnAddress ? "its next round" : "<0>"),
                overtakes ? Severity::Error : Severity::Warning};
        });
}

/// Some of the bytes of the latest access.
void RegisterOrderCheck::Reach(const CoreStep& step, int64_t begin, int64_t end)
{
    const Serial serial = Next() - 1;
    const bool isStore = IsStore(uses_.back().kind);
    const int64_t blocks = step.Arch().Capacity(Space::UB) / BLOCK_BYTES;
    stores_.resize(blocks);
    loads_.resize(blocks);
    for (int64_t at = std::max<int64_t>(begin, 0); at < std::min(end, blocks * BLOCK_BYTES);) {
        const int64_t block = at / BLOCK_BYTES;
        const int64_t stop = std::min(end, (block + 1) * BLOCK_BYTES);
        const auto bytes = static_cast<uint32_t>(((uint64_t{1} << (stop - at)) - 1) << at % BLOCK_BYTES);
        const auto meet = [&](const Block& known) {
            if (known.last >= first_ && known.last != serial && (known.bytes & bytes) != 0) {
                Judge(step, known.last, block * BLOCK_BYTES + std::countr_zero(known.bytes & bytes));
            }
        };
        meet(stores_[block]);
        if (isStore) {
            meet(loads_[block]);
        }
        Block& own = (isStore ? stores_ : loads_)[block];
        const bool isRecent =
            own.last >= first_ &&
            own.last >= std::ranges::max(finishedBefore_[static_cast<int>(uses_[own.last - first_].kind)]);
        // Bytes of another call would be blamed on this one, and judged by its register.
        const bool isOwn = isRecent && uses_[own.last - first_].site.returnAddress == uses_.back().site.returnAddress;
        own = {serial, bytes | (isOwn ? own.bytes : 0)};
        at = stop;
    }
}

void RegisterOrderCheck::Follow(const CoreStep& step, const isa::RegisterProgram& program, const RegisterStep& one)
{
    Serial lastLoad = 0;
    for (const StepOperand& input : one.Inputs()) {
        lastLoad = input.home == StepOperand::Home::Registers ? std::max(lastLoad, LastLoadBehind(input)) : lastLoad;
    }
    const bool isStore = one.to.home == StepOperand::Home::Ub;
    // The bytes of a store under a sparse pattern are not known exactly.
    const bool isExact = !isStore || !one.mask || one.DependsOnData();
    if (one.Table().home == StepOperand::Home::Ub && isExact) {
        const StepOperand& inRegister = isStore ? one.from[0] : one.to;
        uses_.push_back({isStore ? UbAccess::VectorStore : UbAccess::VectorLoad, one.site,
                         inRegister.address / isa::REGISTER_BYTES, isStore ? lastLoad : 0});
        lastLoad = Next() - 1;
        ForEachRun(program, one, [&](int64_t begin, int64_t end) { Reach(step, begin, end); });
    }
    if (!isStore) {
        LastLoadBehind(one.to) = lastLoad;
    }
}

void RegisterOrderCheck::Executing(const CoreStep& step)
{
    if (const auto* scalar = step.As<isa::ScalarAccess>()) {
        if (step.instruction.pipe == Pipe::V && scalar->at.space == Space::UB) {
            uses_.push_back({scalar->isWrite ? UbAccess::ScalarStore : UbAccess::ScalarLoad, step.instruction.site});
            Reach(step, scalar->at.address, scalar->at.address + scalar->bytes);
        }
        return;
    }
    const isa::RegisterProgram& program = *step.As<isa::VectorFunction>()->program;
    auto barrier = program.barriers.begin();
    for (size_t index = 0; index <= program.steps.size(); ++index) {
        for (; barrier != program.barriers.end() && barrier->nextStep == index; ++barrier) {
            Pass(*barrier);
        }
        if (index < program.steps.size() && program.steps[index].isInFunction) {
            Follow(step, program, program.steps[index]);
        }
    }
}

const Registered<RegisterOrderCheck> REGISTERED({.name = "register order",
                                                 .lifetime = Lifetime::Core,
                                                 .stage = Stage::Order,
                                                 .executing = OPERATIONS<isa::VectorFunction, isa::ScalarAccess>});

}  // namespace
}  // namespace cubelab::check
