#pragma once

#include <map>

#include "model/timing/trace.h"

namespace cubelab::timing {

/// Turns one core's instructions into actions.
class CoreRecorder {
public:
    CoreRecorder(const CoreId& id, int index, FlagStores& flags) : index_(index), flags_(flags) { trace.id = id; }

    void Add(const Instruction& instruction);
    /// The next block starts when all pipes are idle.
    void EndBlock()
    {
        SettleLoad();
        Append({.type = Action::Type::AwaitAllPipes});
    }

    CoreTrace trace;  // but for its transfers
    std::vector<GmShape> shapes;
    std::vector<std::pair<int64_t, int32_t>> transfers;  // address and shape

private:
    /// The part of L0C whose unit flags an instruction flipped.
    using Flip = std::pair<int64_t, int64_t>;

    void SettleLoad();
    void Describe(const Instruction& instruction, Action& action);
    void DescribeSync(SyncEffect sync, Action& action);
    void DescribeData(const Instruction& instruction, Action& action);
    void FollowUnitFlag(const isa::UnitFlag& flag, Action& action);
    void NoteWrite(Space space, int64_t end);
    int16_t NumberOf(SyncChannel channel);
    int32_t ShapeOf(const Region& region, bool reshapes);
    void Append(const Action& action);

    std::vector<uint32_t> actionTable_;  // a hash table of indices, from 1
    std::map<GmShape, int32_t> shapeNumbers_;
    std::array<int16_t, SyncChannel::COUNT> channels_ = {};  // from 1
    std::array<std::vector<Flip>, 2> flips_;                 // of Mmad and of Fixpipe, the latest first
    int index_;
    FlagStores& flags_;
    uint32_t published_ = 0;
    std::array<int64_t, 2> polled_ = {-1, -1};              // the last scalar loads, if nothing else has come since
    std::optional<std::pair<int64_t, CallSite>> flagLoad_;  // the last instruction
};

/// How many flips back an instruction can follow.
inline constexpr size_t REMEMBERED_FLIPS = 8;

}  // namespace cubelab::timing
