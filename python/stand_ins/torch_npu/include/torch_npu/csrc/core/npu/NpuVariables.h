#pragma once

#include "torch_npu/stand_in/library.h"

namespace c10_npu {

enum class SocVersion {
    UnsupportedSocVersion = -1,
    Ascend910PremiumA = 100,
    Ascend910ProA,
    Ascend910A,
    Ascend910ProB,
    Ascend910B,
    Ascend310P1 = 200,
    Ascend310P2,
    Ascend310P3,
    Ascend310P4,
    Ascend310P5,
    Ascend310P7,
    Ascend910B1 = 220,
    Ascend910B2,
    Ascend910B2C,
    Ascend910B3,
    Ascend910B4,
    Ascend910B4_1,
    Ascend310B1 = 240,
    Ascend310B2,
    Ascend310B3,
    Ascend310B4,
    Ascend910_9391 = 250,
    Ascend910_9392,
    Ascend910_9381,
    Ascend910_9382,
    Ascend910_9372,
    Ascend910_9362,
    Ascend910_9363,
    Ascend950 = 260
};

inline SocVersion GetSocVersion() { return static_cast<SocVersion>(cubelab::npu::CubelabNpuSocVersion()); }

}  // namespace c10_npu
