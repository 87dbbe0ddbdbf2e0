#include "model/isa/cross_route.h"

namespace cubelab {
namespace {

std::vector<int> CoresOf(const LaunchInfo& launch, CoreKind kind, int firstSlot, int slots)
{
    const int perSlot = kind == CoreKind::Cube ? launch.cubeCoresPerSlot : launch.vectorCoresPerSlot;
    std::vector<int> cores;
    cores.reserve(slots * perSlot);
    for (int core = 0; core < slots * perSlot; ++core) {
        cores.push_back(FlatIndex(launch, kind, firstSlot + core / perSlot, core % perSlot));
    }
    return cores;
}

}  // namespace

CrossRoute RouteOf(const LaunchInfo& launch, const CoreId& sender, isa::CrossFlag flag)
{
    using enum isa::CrossMode;
    constexpr int IDS = isa::CrossFlag::IDS;
    const CoreKind otherKind = sender.kind == CoreKind::Cube ? CoreKind::Vector : CoreKind::Cube;
    if (flag.mode == CubeAndOneVector) {
        return {{},
                {FlatIndex(launch, otherKind, sender.slot, flag.id / IDS)},
                IDS + sender.subBlock * IDS + flag.id % IDS};
    }
    const std::vector<int> group = flag.mode == AllOfKind ? CoresOf(launch, sender.kind, 0, launch.slots)
                                                          : CoresOf(launch, sender.kind, sender.slot, 1);
    return {group, flag.mode == CubeAndVectors ? CoresOf(launch, otherKind, sender.slot, 1) : group, flag.id};
}

}  // namespace cubelab
