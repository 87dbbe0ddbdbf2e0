// Where a cross-core signal goes. It is delivered once every core of its group has sent it.
#pragma once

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

inline int CoreCount(const LaunchInfo& launch) { return FlatIndex(launch, CoreKind::Cube, launch.slots, 0); }

/// Modes 0 to 2 share a core's first counters. Mode 4 has one set for each vector core.
inline constexpr int CROSS_COUNTERS = (1 + VECTOR_CORES_PER_CUBE) * isa::CrossFlag::IDS;

/// The counter that a wait takes from.
inline int CounterOf(isa::CrossFlag flag)
{
    return flag.id + (flag.mode == isa::CrossMode::CubeAndOneVector ? isa::CrossFlag::IDS : 0);
}

struct CrossRoute {
    std::vector<int> senders;  // empty when one core's signal suffices
    std::vector<int> receivers;
    int counter;
};

CrossRoute RouteOf(const LaunchInfo& launch, const CoreId& sender, isa::CrossFlag flag);

}  // namespace cubelab
