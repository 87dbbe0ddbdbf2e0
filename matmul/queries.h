// The questions about configurations, positions and types that shipping operators take from the vendor's
// implementation.
#pragma once

#include "matmul/constant_tiling.h"

#define L0AUF_SIZE 65536
#define L0BUF_SIZE 65536

namespace AscendC {

namespace Impl {

inline constexpr FixpipeConfig CFG_ROW_MAJOR_UB = {CO2Layout::ROW_MAJOR, true};
inline constexpr FixpipeConfig CFG_NZ_UB = {CO2Layout::NZ, true};
inline constexpr int32_t B4_C0SIZE = 64, B8_C0SIZE = 32, B16_C0SIZE = 16, B32_C0SIZE = 8;
inline constexpr int32_t L0_SIZE = CubelabMatmul::L0_BYTES;
inline constexpr int32_t MX_K_FACTOR = Blaze::Tiling::MX_GROUP, MX_BASEK_FACTOR = Blaze::Tiling::MX_DEPTH;

}  // namespace Impl

template <class T, class U>
inline constexpr bool IsSameTypeV = Std::is_same_v<T, U>;
template <class T, class... Candidates>
inline constexpr bool IsTypeOneOfV = Std::is_one_of_v<T, Candidates...>;

// To the vendor's Matmul, CO2 is UB on dav-3510.
constexpr bool PhyPosIsUB(TPosition position)
{
    return position == TPosition::CO2 ? CUBELAB_3510 : GetPhyType(position) == Hardware::UB;
}
constexpr bool PhyPosIsGM(TPosition position) { return GetPhyType(position) == Hardware::GM && !PhyPosIsUB(position); }
constexpr bool PhyPosIsL1(TPosition position) { return GetPhyType(position) == Hardware::L1; }
constexpr bool PhyPosIsL0C(TPosition position) { return GetPhyType(position) == Hardware::L0C; }

constexpr MatmulConfig ToMatmulConfig(const MatmulConfig& config) { return config; }
constexpr MatmulConfig ToMatmulConfig(const MatmulApiStaticTiling& tiling) { return tiling.cfg; }

#define CUBELAB_MATMUL_QUERY(Name, answer)                             \
    constexpr auto Name(const MatmulConfig& config) { return answer; } \
    constexpr auto Name(const MatmulApiStaticTiling& tiling) { return Name(tiling.cfg); }
CUBELAB_MATMUL_QUERY(DoMatmulNorm, config.doNorm)
CUBELAB_MATMUL_QUERY(DoMatmulMDL, config.doMultiDataLoad)
CUBELAB_MATMUL_QUERY(DoMatmulSpecialMDL, config.doSpecialMDL)
CUBELAB_MATMUL_QUERY(DoMatmulBasicBlock, config.doBasicBlock)
CUBELAB_MATMUL_QUERY(DoMatmulIBShareNorm, config.doIBShareNorm)
CUBELAB_MATMUL_QUERY(EnUnitFlag, config.enUnitFlag)
CUBELAB_MATMUL_QUERY(DecompMode, config.decompMode)
// Whether a core's part is known to be one base block.
CUBELAB_MATMUL_QUERY(IsBasicM, config.singleCoreM != 0 && config.singleCoreM <= config.basicM)
CUBELAB_MATMUL_QUERY(IsBasicN, config.singleCoreN != 0 && config.singleCoreN <= config.basicN)
CUBELAB_MATMUL_QUERY(IsBasicK, config.singleCoreK != 0 && config.singleCoreK <= config.basicK)
CUBELAB_MATMUL_QUERY(IsBasic, IsBasicM(config) && IsBasicN(config) && IsBasicK(config))
#undef CUBELAB_MATMUL_QUERY

}  // namespace AscendC
