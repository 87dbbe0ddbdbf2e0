// The counters through which cores signal each other.
#pragma once

#include <array>
#include <mutex>
#include <vector>

#include "model/isa/cross_route.h"

namespace cubelab {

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
        std::array<uint8_t, CROSS_COUNTERS> received = {};
    };

    uint8_t& Sent(int core, isa::CrossFlag flag);
    uint8_t& Received(const CoreId& core, isa::CrossFlag flag);

    const LaunchInfo& launch_;
    std::mutex mutex_;
    std::vector<Counters> counters_;
    std::vector<int> heldBack_;  // cores that found a counter full
};

}  // namespace cubelab
