#include "tiling/platform/platform_ascendc.h"

#include <mutex>

#include "model/numeric/integer.h"
#include "model/runtime/runtime.h"
#include "sdk/ascendc/workspace.h"
#include "sdk/host/acl_call.h"

namespace platform_ascendc {

using namespace cubelab;
using sdk::AclCall;
using sdk::Refuse;

namespace {

int64_t SizeOf(const Chip& chip, CoreMemType type)
{
    switch (type) {
        case CoreMemType::L0_A: return chip.arch->Capacity(Space::L0A);
        case CoreMemType::L0_B: return chip.arch->Capacity(Space::L0B);
        case CoreMemType::L0_C: return chip.arch->Capacity(Space::L0C);
        case CoreMemType::L1: return chip.arch->Capacity(Space::L1) - chip.arch->reservedBytes;
        case CoreMemType::L2: return chip.l2Mebibytes * MIB;
        case CoreMemType::UB: return chip.arch->documentedUbBytes - chip.arch->reservedBytes;
        case CoreMemType::HBM: return chip.memoryGibibytes * GIB;
        case CoreMemType::FB: return chip.arch->documentedFixpipeBytes;
        case CoreMemType::BT: return chip.arch->Capacity(Space::BiasTable);
        default: Refuse(ACL_ERROR_INVALID_PARAM, "CoreMemType {} is not a memory", static_cast<int>(type));
    }
}

}  // namespace

uint32_t PlatformAscendC::GetCoreNum() const { return GetCoreNumAiv(); }
uint32_t PlatformAscendC::GetCoreNumAic() const { return chip_->cubeCores; }
uint32_t PlatformAscendC::GetCoreNumAiv() const { return chip_->VectorCores(); }
uint32_t PlatformAscendC::GetCoreNumVector() const { return 0; }

uint32_t PlatformAscendC::CalcTschNumBlocks(uint32_t sliceNum, uint32_t aicCoreNum, uint32_t aivCoreNum) const
{
    if (aicCoreNum == 0 || aivCoreNum < aicCoreNum) {
        return sliceNum;
    }
    return DivideUp(sliceNum, aivCoreNum / aicCoreNum);
}

uint32_t PlatformAscendC::CalcTschBlockDim(uint32_t sliceNum, uint32_t aicCoreNum, uint32_t aivCoreNum) const
{
    return CalcTschNumBlocks(sliceNum, aicCoreNum, aivCoreNum);
}

void PlatformAscendC::GetCoreMemSize(const CoreMemType& memType, uint64_t& size) const
{
    size = 0;
    AclCall(__func__, [&] { size = SizeOf(*chip_, memType) - (memType == CoreMemType::UB ? reservedUbBytes_ : 0); });
}

void PlatformAscendC::GetCoreMemBw(const CoreMemType& memType, uint64_t& bwSize) const
{
    bwSize = 0;
    AclCall(__func__, [&] {
        if (memType != CoreMemType::L2 && memType != CoreMemType::HBM) {
            Refuse(ACL_ERROR_INVALID_PARAM, "only L2 and HBM have a bandwidth to report");
        }
        bwSize = memType == CoreMemType::L2 ? chip_->l2BytesPerCycle : chip_->hbmBytesPerCycle;
    });
}

void PlatformAscendC::ReserveLocalMemory(ReservedSize size) { reservedUbBytes_ = (8 * KIB) << static_cast<int>(size); }

// The size that public programs reserve when they do not ask (observed).
uint32_t PlatformAscendC::GetLibApiWorkSpaceSize() const { return cubelab::sdk::SYSTEM_WORKSPACE_BYTES; }

SocVersion PlatformAscendC::GetSocVersion() const { return static_cast<SocVersion>(chip_->arch->socVersion); }
NpuArch PlatformAscendC::GetCurNpuArch() const { return static_cast<NpuArch>(chip_->arch->number); }
uint32_t PlatformAscendC::GetVecRegLen() const { return chip_->arch->vectorRegisterBytes; }

PlatformAscendC* PlatformAscendCManager::GetInstance() { return GetInstance(nullptr); }

PlatformAscendC* PlatformAscendCManager::GetInstance(const char* customSocVersion)
{
    struct Platform {
        std::mutex mutex;
        std::optional<PlatformAscendC> instance;
    };
    auto& platform = Runtime::Current().HostState<Platform>();
    const std::scoped_lock lock(platform.mutex);
    if (!platform.instance) {
        AclCall("PlatformAscendCManager::GetInstance", [&] {
            platform.instance.emplace(customSocVersion ? FindChip(customSocVersion) : CurrentDevice().GetChip());
        });
    }
    return platform.instance ? &*platform.instance : nullptr;
}

}  // namespace platform_ascendc
