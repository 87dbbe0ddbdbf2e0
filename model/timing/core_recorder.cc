#include "model/timing/core_recorder.h"

#include "model/isa/leftovers.h"

#include <bit>
#include <span>
#include <utility>

namespace cubelab::timing {
namespace {

using enum Action::Type;

int64_t BytesIn(const Region& region)
{
    return region.runBytes * region.axes[0].count * region.axes[1].count * region.axes[2].count;
}

/// As bytes at the unit's full rate. Loads and stores have ports of their own.
int64_t WorkOf(const isa::RegisterStep& step)
{
    const int64_t widest = std::max(Bits(step.formula.to), Bits(step.formula.from[0]));
    const int64_t bytes = RoundUp(std::max<int64_t>(step.lanes * widest / 8, 1), isa::REGISTER_BYTES);
    const bool isMove = step.formula.IsCopy() && step.kind == isa::RegisterStep::Kind::Lanewise;
    return (isMove ? bytes / 4 : bytes) * step.formula.cycles;
}

size_t HashOf(const Action& action)
{
    constexpr uint64_t GOLDEN_RATIO = 0x9e3779b97f4a7c15;
    const uint64_t mixed = reinterpret_cast<uintptr_t>(action.site) + (uint64_t(action.channel) << 48) +
                           (uint64_t(action.shape) << 36) + (uint64_t(action.amount) << 16);
    return mixed * GOLDEN_RATIO >> 40;
}

}  // namespace

void CoreRecorder::Add(const Instruction& instruction)
{
    // A poll cleans its line at each try.
    if (isa::IsDiscard(instruction.operation) || std::holds_alternative<isa::CacheControl>(instruction.operation)) {
        return;
    }
    SettleLoad();
    const auto* scalar = std::get_if<isa::ScalarAccess>(&instruction.operation);
    const bool isFlag = scalar != nullptr && scalar->at.space == Space::GM && FlagStores::CanBeFlag(scalar->at.address);
    if (scalar == nullptr || scalar->isWrite) {
        polled_ = {-1, -1};
    } else {
        if (isFlag) {
            flagLoad_ = {scalar->at.address, instruction.site};
        }
        // A core that polls reads as often as the host's threads make it, which says nothing about the card.
        if (std::ranges::count(polled_, scalar->at.address) > 0) {
            return;
        }
        polled_ = {scalar->at.address, polled_[0]};
    }
    Action action = {.pipe = instruction.pipe, .site = instruction.site.returnAddress, .api = instruction.site.api};
    Describe(instruction, action);
    Append(action);
    if (isFlag && scalar->isWrite) {
        flags_.Note(scalar->at.address, {index_, published_++});
        action.type = Publish;
        Append(action);
    }
}

/// A load is settled once it has been made: only then has every store that it could see been noted.
void CoreRecorder::SettleLoad()
{
    const auto load = std::exchange(flagLoad_, std::nullopt);
    const std::optional<FlagStore> store = load ? flags_.Latest(load->first) : std::nullopt;
    const auto recent = std::span(trace.observed).last(std::min(trace.observed.size(), polled_.size()));
    if (store && store->core != index_ && std::ranges::count(recent, *store) == 0) {
        trace.observed.push_back(*store);
        Append({.type = Observe, .site = load->second.returnAddress, .api = load->second.api});
    }
}

void CoreRecorder::Describe(const Instruction& instruction, Action& action)
{
    std::visit(
        [&]<class Op>(const Op& operation) {
            if constexpr (isa::Ordering<Op>) {
                DescribeSync(SyncOf(instruction), action);
            } else if constexpr (std::same_as<Op, isa::ScalarAccess>) {
                action.type = ScalarAccess;
            } else if constexpr (std::same_as<Op, isa::Mmad>) {
                const bool isFp32 = operation.a.type == DType::Fp32 && operation.mantissaBits == 23;
                action.type = isFp32 ? MultiplyFp32 : Multiply;
                action.amount =
                    DivideUp(operation.m, FRACTAL_ROWS) * operation.ColumnFractals() * operation.BDepthFractals();
                NoteWrite(Space::L0C, operation.c.address + operation.ColumnFractals() * operation.CColumnStride());
                trace.multiplyAdds += static_cast<double>(operation.m * operation.n * operation.k);
            } else if constexpr (std::same_as<Op, isa::VectorFunction>) {
                action.type = Vector;
                for (const isa::RegisterStep& step : operation.program->steps) {
                    action.amount += WorkOf(step);
                }
            } else {
                DescribeData(instruction, action);
                if constexpr (isa::OneOf<Op, isa::VectorCompress, isa::VectorSort>) {
                    action.amount = operation.Cycles() * isa::REPEAT_BYTES;
                }
            }
        },
        instruction.operation);
    if (const isa::UnitFlag* flag = UnitFlagOf(instruction.operation)) {
        FollowUnitFlag(*flag, action);
    }
}

void CoreRecorder::DescribeSync(SyncEffect sync, Action& action)
{
    using Role = SyncEffect::Role;
    switch (sync.role) {
        case Role::Send:
        case Role::Await:
        case Role::AwaitAcross:
            action.type = sync.role == Role::Send ? Send : Await;
            action.channel = NumberOf(sync.channel);
            break;
        case Role::SendAcross:
            action.type = CrossSend;
            action.crossMode = sync.flag.mode;
            action.channel = static_cast<int16_t>(sync.flag.id);
            break;
        case Role::AwaitOwnPipe: action.type = AwaitOwnPipe; break;
        case Role::AwaitAllPipes: action.type = AwaitAllPipes; break;
        case Role::None:
        case Role::ClearUnitFlags: break;
    }
}

void CoreRecorder::DescribeData(const Instruction& instruction, Action& action)
{
    const auto* map = std::get_if<isa::VectorMap>(&instruction.operation);
    action.type = instruction.pipe != Pipe::V ? Move : Vector;
    const int64_t cycles = map != nullptr ? map->cycles : 1;
    for (const Access& access : FootprintOf(instruction.operation)) {
        const Operand& start = access.region.start;
        const bool writes = access.kind != AccessKind::Read;
        if (writes && start.space != Space::GM) {
            NoteWrite(start.space, access.region.End());
        }
        if (start.space == Space::GM && !action.IsTransfer()) {
            action.type = writes ? Write : Read;
            action.shape = ShapeOf(access.region, std::holds_alternative<isa::ToNz>(instruction.operation));
            transfers.emplace_back(start.address, action.shape);
        } else if (instruction.pipe == Pipe::V) {
            action.amount = std::max(action.amount, RoundUp(BytesIn(access.region), isa::REPEAT_BYTES) * cycles);
        } else if (writes) {
            action.to = start.space;
            action.amount += BytesIn(access.region);
        }
    }
}

void CoreRecorder::FollowUnitFlag(const isa::UnitFlag& flag, Action& action)
{
    const bool isMmad = action.pipe == Pipe::M;
    const Flip units = {flag.units.Begin(), flag.units.End()};
    const std::vector<Flip>& others = flips_[isMmad ? 1 : 0];
    const auto latest = std::ranges::find_if(
        others, [&](const Flip& other) { return other.first < units.second && units.first < other.second; });
    action.followsFlip = static_cast<int8_t>(latest == others.end() ? -1 : latest - others.begin());
    action.flipsUnits = Flips(flag);
    if (action.flipsUnits) {
        std::vector<Flip>& own = flips_[isMmad ? 0 : 1];
        own.insert(own.begin(), units);
        own.resize(std::min(own.size(), REMEMBERED_FLIPS));
    }
}

void CoreRecorder::NoteWrite(Space space, int64_t end)
{
    int64_t& highest = trace.highestByte[static_cast<int>(space)];
    highest = std::max(highest, end);
}

int16_t CoreRecorder::NumberOf(SyncChannel channel)
{
    if (channels_[channel.index] == 0) {
        trace.channels.push_back(channel);
        channels_[channel.index] = static_cast<int16_t>(trace.channels.size());
    }
    return static_cast<int16_t>(channels_[channel.index] - 1);
}

int32_t CoreRecorder::ShapeOf(const Region& region, bool reshapes)
{
    GmShape shape = {region.runBytes, {1, 1, 1}, {}, reshapes, region.start.type};
    int used = 0;
    for (const Axis& axis : region.axes) {
        if (used == 0 && !reshapes && axis.stride == shape.runBytes) {
            shape.runBytes *= axis.count;
        } else if (axis.count > 1) {
            shape.counts[used] = axis.count;
            shape.strides[used++] = axis.stride;
        }
    }
    const auto [entry, isNew] = shapeNumbers_.try_emplace(shape, static_cast<int32_t>(shapes.size()));
    if (isNew) {
        shapes.push_back(shape);
    }
    return entry->second;
}

void CoreRecorder::Append(const Action& action)
{
    const auto placeOf = [&](const Action& wanted) -> uint32_t& {
        size_t place = HashOf(wanted) & (actionTable_.size() - 1);
        while (actionTable_[place] != 0 && trace.actions[actionTable_[place] - 1] != wanted) {
            place = (place + 1) & (actionTable_.size() - 1);
        }
        return actionTable_[place];
    };
    if (actionTable_.size() <= 2 * trace.actions.size()) {
        actionTable_.assign(std::bit_ceil(4 * trace.actions.size() + 64), 0);
        for (uint32_t index = 0; index < trace.actions.size(); ++index) {
            placeOf(trace.actions[index]) = index + 1;
        }
    }
    uint32_t& number = placeOf(action);
    if (number == 0) {
        trace.actions.push_back(action);
        number = trace.actions.size();
    }
    trace.program.push_back(number - 1);
}

}  // namespace cubelab::timing
