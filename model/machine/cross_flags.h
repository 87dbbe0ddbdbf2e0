// The counters through which cores signal each other. A signal is delivered once every core of its group has sent it.
#pragma once

#include <array>
#include <mutex>
#include <vector>

#include "model/isa/stream_reader.h"

namespace cubelab {

/// A core's place among all the cores of a launch: slot by slot, the cube core first.
inline int FlatIndex(const LaunchInfo& launch, CoreKind kind, int slot, int subBlock)
{
    const int first = slot * (launch.cubeCoresPerSlot + launch.vectorCoresPerSlot);
    return kind == CoreKind::Cube ? first : first + launch.cubeCoresPerSlot + subBlock;
}

inline int FlatIndex(const LaunchInfo& launch, const CoreId& core)
{
    return FlatIndex(launch, core.kind, core.slot, core.subBlock);
}

class CrossFlags {
public:
    explicit CrossFlags(const LaunchInfo& launch);

    /// False while a counter is full. The sender then waits: here a core may run much further ahead of its peers than
    /// it would on the card, so a full counter is an overflow only when nothing can empty it.
    bool CanSet(const CoreId& core, isa::CrossFlag flag);
    bool CanTake(const CoreId& core, isa::CrossFlag flag);
    /// Whether its signal is still waiting for the rest of its group. Not for mode 4.
    bool HasSent(const CoreId& core, isa::CrossFlag flag);

    /// Both return the cores that may now be able to go on.
    std::vector<int> Set(const CoreId& core, isa::CrossFlag flag);
    std::vector<int> Take(const CoreId& core, isa::CrossFlag flag);

private:
    static constexpr int IDS = isa::CrossFlag::IDS;
    static constexpr int GROUPED_MODES = 3;

    struct Counters {
        std::array<std::array<uint8_t, IDS>, GROUPED_MODES> sent = {};  // and waiting for the rest of the group
        // Modes 0 to 2 share the first counters. Mode 4 has one set for each vector core.
        std::array<uint8_t, (1 + VECTOR_CORES_PER_CUBE) * IDS> received = {};
    };

    struct Signal {
        std::vector<int> senders;  // empty when one core's signal suffices
        std::vector<int> receivers;
        int counter;
    };

    std::vector<int> CoresOf(CoreKind kind, int firstSlot, int slots) const;
    Signal Route(const CoreId& core, isa::CrossFlag flag) const;
    uint8_t& Sent(int core, isa::CrossFlag flag);
    uint8_t& Received(const CoreId& core, isa::CrossFlag flag);

    const LaunchInfo& launch_;
    std::mutex mutex_;
    std::vector<Counters> counters_;
    std::vector<int> heldBack_;  // cores that found a counter full
};

}  // namespace cubelab
