// Garbage through a function of the register API. Where a value chooses the source (Select, a mask from a comparison),
// the steps also run on a copy of UB and the registers, to tell which.
#include <map>

#include "model/check/garbage/flow.h"

namespace cubelab::check {
namespace {

using isa::RegisterStep;
using isa::StepOperand;
using Kind = RegisterStep::Kind;

bool Chooses(const RegisterStep& step)
{
    return (step.mask && !step.DependsOnData()) || step.formula.op == isa::VectorOp::Select;
}

/// What the registers hold between the steps of a function.
class RegisterValues {
public:
    RegisterValues(const isa::VectorFunction& function, const MemoryView& values, int64_t ubBytes)
        : ub_(values.At({.space = Space::UB}), values.At({.address = ubBytes, .space = Space::UB})),
          function_{program_, std::make_shared<std::vector<std::byte>>(*function.registers)}
    {
        program_->registerBytes = function.program->registerBytes;
        program_->ubBytes = ubBytes;
        function_.registers->resize(program_->registerBytes);
    }

    bool IsSet(const StepOperand& mask, int64_t lane) const
    {
        return (*function_.registers)[mask.BitOf(lane) / 8] != std::byte{0};
    }

    void Run(const RegisterStep& step)
    {
        program_->steps.assign(1, step);
        Execute(function_, {.unifiedBuffers = {ub_.data()}});
    }

private:
    std::vector<std::byte> ub_;
    std::shared_ptr<isa::RegisterProgram> program_ = std::make_shared<isa::RegisterProgram>();
    isa::VectorFunction function_;
};

class RegisterFlow {
public:
    RegisterFlow(const isa::VectorFunction& function, const Flow& flow)
        : program_(*function.program),
          flow_(flow),
          ub_(flow.step.touches.empty() ? nullptr : &flow.In(Space::UB)),
          registers_(flow.registers)
    {
        registers_.resize(std::max<size_t>(registers_.size(), program_.registerBytes), CLEAN);
        if (std::ranges::any_of(program_.steps, Chooses)) {
            values_.emplace(function, flow.values, flow.step.Arch().Capacity(Space::UB));
        }
    }

    void Follow(const RegisterStep& step)
    {
        if (step.unwrittenInputs != 0) {
            SpoilUnwrittenInputs(step);
        }
        const int64_t groupLanes = std::max<int64_t>(step.groupLanes, 1);
        results_.assign(step.ResultLanes(), CLEAN);
        if (step.Counts()) {
            FollowCounts(step);
        } else if (step.IsIndexed() || HasGarbage(step.mask, step.lanes) ||
                   (Merges(step) && HasGarbage(step.to, step.lanes)) ||
                   std::ranges::any_of(step.from,
                                       [&](const StepOperand& input) { return HasGarbage(input, step.lanes); })) {
            for (int64_t lane = 0; lane < step.lanes; ++lane) {
                Mark mark = MarkOfLane(step, lane);
                mark = groupLanes > 1 ? flow_.origins.Reduced(mark, step.reduceOp == isa::ReduceOp::Sum) : mark;
                results_[lane / groupLanes] = std::max(results_[lane / groupLanes], mark);
            }
        }
        if (step.from[0].home == StepOperand::Home::Ub && std::ranges::count(results_, UNWRITTEN) > 0 && IsUsed(step)) {
            std::ranges::replace(results_, UNWRITTEN, flow_.WithOrigin(UNWRITTEN, Space::UB, &step.site));
        }
        if (step.clears) {
            std::fill_n(&registers_[step.to.address - step.to.address % isa::REGISTER_BYTES], isa::REGISTER_BYTES,
                        CLEAN);
        }
        Store(step);
        if (values_) {
            values_->Run(step);
        }
    }

private:
    /// The lanes that its mask leaves out keep what they held.
    static bool Merges(const RegisterStep& step)
    {
        return step.mask && !step.clears && !step.MixesLanes() && !step.DependsOnData();
    }

    static uint8_t BitsAt(int64_t bit, const StepOperand& operand) { return ((1 << operand.bits) - 1) << bit % 8; }

    void SpoilUnwrittenInputs(const RegisterStep& step)
    {
        const Mark mark = flow_.origins.After(CLEAN, step.site.returnAddress, "register", [&](Origin& origin) {
            origin.finding =
                flow_.step.Completed({FindingKind::Uninitialized,
                                      "reads a register that was never written",
                                      {},
                                      "a new RegTensor holds anything: load it, or fill it with Duplicate"},
                                     step.site);
        });
        const std::array inputs = step.Inputs();
        for (size_t input = 0; input < inputs.size(); ++input) {
            if ((step.unwrittenInputs >> input & 1) != 0) {
                const int32_t address = inputs[input].address;
                std::fill_n(&registers_[address - address % isa::REGISTER_BYTES], isa::REGISTER_BYTES, mark);
            }
        }
    }

    /// A total stays clean: it places the results of squeezes, and only those that garbage chose are garbage.
    void FollowCounts(const RegisterStep& step)
    {
        Mark counted = CLEAN;
        for (int64_t lane = 0; lane < step.lanes; ++lane) {
            if (step.kind == Kind::CountBefore) {
                results_[lane] = counted;
            }
            counted = std::max(counted, MarkOfLane(step, lane));
        }
        for (int64_t bin = 0; step.kind >= Kind::Histogram && bin < std::ssize(results_); ++bin) {
            results_[bin] = std::max(counted, MarkOfElement(step, step.to, bin));
        }
    }

    /// Whether any garbage that this load's call reads goes on to be used. A tail's spare lanes do not.
    bool IsUsed(const RegisterStep& load)
    {
        const auto [known, isNew] = usedLoads_.try_emplace(load.site.returnAddress);
        if (isNew) {
            known->second = std::ranges::any_of(flow_.step.touches, [&](const Touch& touch) {
                return touch.Reads() && touch.site->returnAddress == load.site.returnAddress &&
                       !ub_->IsDefined(touch.extent);
            });
        }
        return known->second;
    }

    /// In bits, and negative for a lane that the data leave out.
    int64_t PlaceOf(const RegisterStep& step, const StepOperand& operand, int64_t lane) const
    {
        return step.DependsOnData() && &operand == &step.Table() ? 8 * program_.AddressesOf(step)[lane]
                                                                 : operand.BitOf(lane);
    }

    bool HasGarbage(const StepOperand& operand, int64_t lanes) const
    {
        return operand && MarkOf(operand, operand.address, operand.address + operand.Span(lanes)) != CLEAN;
    }

    /// A load fills its register even where that reaches past the end of UB.
    Mark MarkOf(const StepOperand& operand, int64_t begin, int64_t end) const
    {
        if (operand.home == StepOperand::Home::Registers) {
            return begin < end ? *std::max_element(registers_.begin() + begin, registers_.begin() + end) : CLEAN;
        }
        end = std::min(end, ub_ == nullptr ? 0 : ub_->Bytes());
        return begin >= 0 && begin < end ? ub_->MarkOf(begin, end - begin) : CLEAN;
    }

    Mark MarkOfElement(const RegisterStep& step, const StepOperand& operand, int64_t lane) const
    {
        const int64_t bit = PlaceOf(step, operand, lane);
        const Mark mark = operand && bit >= 0 ? MarkOf(operand, bit / 8, DivideUp(bit + operand.bits, 8)) : CLEAN;
        if (mark == CLEAN || operand.bits >= 8) {
            return mark;
        }
        return (flow_.origins.BitsOf(mark) & BitsAt(bit, operand)) != 0 ? flow_.origins.InBits(mark, ALL_BITS) : CLEAN;
    }

    Mark MarkOfLane(const RegisterStep& step, int64_t lane) const
    {
        const auto markOf = [&](const StepOperand& input) { return MarkOfElement(step, input, lane); };
        const int64_t place = PlaceOf(step, step.Table(), lane);
        if (step.kind == Kind::Squeeze) {
            const int64_t chosen = (place - step.from[0].BitOf(0)) / step.from[0].laneStrideBits;
            return place < 0 ? CLEAN : std::max(markOf(step.from[0]), MarkOfElement(step, step.mask, chosen));
        }
        if (const Mark mark = markOf(step.mask); step.mask && (mark != CLEAN || place < 0)) {
            return mark;
        }
        if (step.mask && !step.DependsOnData() && !values_->IsSet(step.mask, lane)) {
            return Merges(step) ? markOf(step.to) : CLEAN;
        }
        const auto [a, b, c] = std::array{markOf(step.from[0]), markOf(step.from[1]), markOf(step.from[2])};
        if (step.formula.op != isa::VectorOp::Select) {
            return std::max({a, b, c});
        }
        const bool isKnown = step.from[2].home == StepOperand::Home::Registers;
        return std::max(c, !isKnown ? std::min(a, b) : values_->IsSet(step.from[2], lane) ? a : b);
    }

    /// Of the byte that holds this lane's result and those of its neighbours.
    Mark MarkOfSharedByte(const RegisterStep& step, int64_t lane) const
    {
        const int64_t byte = PlaceOf(step, step.to, lane) / 8;
        Mark mark = CLEAN;
        uint8_t bits = 0;
        for (int64_t other = lane / 8 * 8; other < std::min(lane / 8 * 8 + 8, std::ssize(results_)); ++other) {
            if (const int64_t bit = PlaceOf(step, step.to, other);
                results_[other] != CLEAN && bit / 8 == byte && bit >= 0) {
                mark = results_[other];
                bits |= BitsAt(bit, step.to);
            }
        }
        return flow_.origins.InBits(flow_.WithOrigin(mark, Space::UB), bits);
    }

    void Store(const RegisterStep& step)
    {
        const StepOperand& to = step.to;
        const int64_t bytes = DivideUp(to.bits, 8);
        for (size_t lane = 0; lane < results_.size(); ++lane) {
            const Mark mark = to.bits < 8 ? MarkOfSharedByte(step, static_cast<int64_t>(lane)) : results_[lane];
            const ByteExtent place = ByteExtent::Dense(PlaceOf(step, to, static_cast<int64_t>(lane)) / 8, bytes);
            if (to.home == StepOperand::Home::Registers) {
                std::fill_n(&registers_[place.begin], bytes, mark);
            } else if (ub_ != nullptr && place.begin >= 0 && place.end <= ub_->Bytes()) {
                mark == CLEAN ? ub_->Define(place) : ub_->Spoil(place, flow_.WithOrigin(mark, Space::UB));
            }
        }
    }

    const isa::RegisterProgram& program_;
    const Flow& flow_;
    Shadow* ub_;  // null when the steps neither store nor load anything that is used
    std::vector<Mark>& registers_;
    std::optional<RegisterValues> values_;  // if a step Chooses
    std::vector<Mark> results_;
    std::map<const void*, bool> usedLoads_;
};

}  // namespace

void Spread(const isa::VectorFunction& function, const Flow& flow)
{
    RegisterFlow registers(function, flow);
    for (const RegisterStep& step : function.program->steps) {
        registers.Follow(step);
    }
    // A later instruction could no longer say which load it was.
    if (!function.program->reads.empty() && std::ranges::count(flow.registers, UNWRITTEN) > 0) {
        std::ranges::replace(flow.registers, UNWRITTEN, flow.WithOrigin(UNWRITTEN, Space::UB));
    }
}

bool MeetsGarbage(const isa::VectorFunction& function, std::vector<Mark>& registers)
{
    if (function.program->readsUnwrittenRegisters) {
        return true;
    }
    const auto marksOf = [&](size_t number) {
        return std::span(registers).subspan(number * isa::REGISTER_BYTES, isa::REGISTER_BYTES);
    };
    std::vector<bool> isDirty(registers.size() / isa::REGISTER_BYTES);
    for (size_t number = 0; number < isDirty.size(); ++number) {
        isDirty[number] = std::ranges::max(marksOf(number)) != CLEAN;
    }
    if (std::ranges::count(isDirty, true) == 0) {
        registers.clear();
        return false;
    }
    const auto holdsGarbage = [&](const StepOperand& operand) {
        const size_t number = operand.address / isa::REGISTER_BYTES;
        return operand.home == StepOperand::Home::Registers && number < isDirty.size() && isDirty[number];
    };
    for (const RegisterStep& step : function.program->steps) {
        if (holdsGarbage(step.mask) || std::ranges::any_of(step.from, holdsGarbage) ||
            (holdsGarbage(step.to) && !step.clears)) {
            return true;
        }
        // No earlier step has read this register, so following the steps after all would not miss these marks.
        if (holdsGarbage(step.to)) {
            isDirty[step.to.address / isa::REGISTER_BYTES] = false;
            std::ranges::fill(marksOf(step.to.address / isa::REGISTER_BYTES), CLEAN);
        }
    }
    return false;
}

}  // namespace cubelab::check
