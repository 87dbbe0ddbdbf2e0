// What tiling code asks about the chip.
#pragma once

#include <cstdint>

#include "platform/soc_spec.h"

namespace cubelab {
struct Chip;
}

namespace fe {
class PlatFormInfos;
}

namespace platform_ascendc {

enum class CoreMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, FB, BT, RESERVED };

enum class SocVersion {
    ASCEND910 = 0,
    ASCEND910B = 1,
    ASCEND310P = 2,
    ASCEND310B = 3,
    ASCEND950 = 4,
    ASCEND910_55 = 5,
    ASCEND910_95 = ASCEND950,
    AS31XM1,
    ASCEND031,
    ASCEND035,
    ASCEND310,
    ASCEND610,
    ASCEND610Lite,
    ASCEND910_93,
    BS9SX1A,
    BS9SX2A,
    HI3796CV300CS,
    HI3796CV300ES,
    MC61AM21A,
    MC62,
    SD3403,
    KIRINX90,
    KIRIN9030,
    MC32DM11A,
    ASCEND350,
    RESERVED_VERSION = 99999
};

enum class ReservedSize { RESERVED_SIZE_8K, RESERVED_SIZE_16K, RESERVED_SIZE_32K };

class PlatformAscendC {
public:
    explicit PlatformAscendC(const cubelab::Chip& chip) : chip_(&chip) {}
    explicit PlatformAscendC(fe::PlatFormInfos* platform);

    /// The vector cores, as on every chip whose cube and vector cores are apart.
    uint32_t GetCoreNum() const;
    uint32_t GetCoreNumAic() const;
    uint32_t GetCoreNumAiv() const;
    /// Stand-alone vector cores, which no modelled chip has.
    uint32_t GetCoreNumVector() const;

    /// The blocks to launch so that each of `sliceNum` slices has a vector core. A kind of core that is unused is 0.
    uint32_t CalcTschNumBlocks(uint32_t sliceNum, uint32_t aicCoreNum, uint32_t aivCoreNum) const;
    uint32_t CalcTschBlockDim(uint32_t sliceNum, uint32_t aicCoreNum, uint32_t aivCoreNum) const;

    void GetCoreMemSize(const CoreMemType& memType, uint64_t& size) const;
    /// Bytes per cycle, for L2 and HBM.
    void GetCoreMemBw(const CoreMemType& memType, uint64_t& bwSize) const;
    /// Takes that much off the size reported for UB. The last call counts.
    void ReserveLocalMemory(ReservedSize size);
    uint32_t GetLibApiWorkSpaceSize() const;

    SocVersion GetSocVersion() const;
    NpuArch GetCurNpuArch() const;
    uint32_t GetVecRegLen() const;

private:
    const cubelab::Chip* chip_;
    uint32_t reservedUbBytes_ = 0;
};

class PlatformAscendCManager {
public:
    PlatformAscendCManager() = delete;

    static PlatformAscendC* GetInstance();
    /// The first call that succeeds fixes the chip that is described. Null for a name that is not in the chip table.
    static PlatformAscendC* GetInstance(const char* customSocVersion);
};

}  // namespace platform_ascendc
