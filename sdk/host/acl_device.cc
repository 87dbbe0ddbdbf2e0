// Starting and ending, the device and its contexts.
#include <fstream>
#include <nlohmann/json.hpp>

#include "model/numeric/integer.h"
#include "model/runtime/runtime.h"
#include "sdk/host/acl_memory.h"
#include "sdk/host/session.h"

using namespace cubelab;
using namespace cubelab::sdk;

namespace {

void CheckDevice(int64_t deviceId)
{
    if (deviceId != 0) {
        Refuse(ACL_ERROR_RT_INVALID_DEVICEID, "there is no device {}; cubelab has one, number 0", deviceId);
    }
}

/// The file sets up the card's dumps, profiling and stacks. None of that is modelled, and the user should know.
void ReadConfiguration(const char* path)
{
    std::ifstream file(path);
    if (!file) {
        Refuse(ACL_ERROR_INVALID_FILE, "cannot open {}", path);
    }
    if (file.peek() == std::ifstream::traits_type::eof()) {
        return;
    }
    const auto settings = nlohmann::json::parse(file, nullptr, false);
    if (!settings.is_object()) {
        Refuse(ACL_ERROR_PARSE_FILE, "{} does not hold a JSON object", path);
    }
    for (const auto& setting : settings.items()) {
        fmt::print(stderr, "cubelab: aclInit ignores \"{}\" in {}\n", setting.key(), path);
    }
}

int64_t Attribute(aclrtDevAttr attr)
{
    const Chip& chip = CurrentDevice().GetChip();
    switch (attr) {
        case ACL_DEV_ATTR_AICORE_CORE_NUM:
        case ACL_DEV_ATTR_CUBE_CORE_NUM: return chip.cubeCores;
        case ACL_DEV_ATTR_VECTOR_CORE_NUM: return chip.VectorCores();
        case ACL_DEV_ATTR_UBUF_PER_VECTOR_CORE: return chip.arch->documentedUbBytes;
        case ACL_DEV_ATTR_TOTAL_GLOBAL_MEM_SIZE: return chip.memoryGibibytes * GIB;
        case ACL_DEV_ATTR_L2_CACHE_SIZE: return chip.l2Mebibytes * MIB;
        case ACL_DEV_ATTR_NPU_ARCH: return chip.arch->number;
    }
    Refuse(ACL_ERROR_RT_PARAM_INVALID, "cubelab does not model device attribute {}", static_cast<int>(attr));
}

int64_t Capability(aclDeviceInfo info)
{
    switch (info) {
        case ACL_DEVICE_INFO_AI_CORE_NUM: return Attribute(ACL_DEV_ATTR_AICORE_CORE_NUM);
        case ACL_DEVICE_INFO_VECTOR_CORE_NUM: return Attribute(ACL_DEV_ATTR_VECTOR_CORE_NUM);
        case ACL_DEVICE_INFO_L2_SIZE: return Attribute(ACL_DEV_ATTR_L2_CACHE_SIZE);
        default: Refuse(ACL_ERROR_INVALID_PARAM, "{} is not an aclDeviceInfo", static_cast<int>(info));
    }
}

void Reset(int32_t deviceId, bool force)
{
    CheckDevice(deviceId);
    const std::set<void*> released = Session::Lock()->ReleaseDevice(force);
    for (void* address : released) {
        FreeDeviceMemory(address);
    }
}

}  // namespace

aclError aclInit(const char* configPath)
{
    return AclCall(__func__, [&] {
        if (configPath != nullptr && *configPath != '\0') {
            ReadConfiguration(configPath);
        }
        Session::Lock()->Initialize();
    });
}

aclError aclFinalize()
{
    return AclCall(__func__, [] { Session::Lock()->Finalize(); });
}

aclError aclrtGetVersion(int32_t* majorVersion, int32_t* minorVersion, int32_t* patchVersion)
{
    return AclCall(__func__, [&] {
        *NotNull(majorVersion, "majorVersion") = ACL_MAJOR_VERSION;
        *NotNull(minorVersion, "minorVersion") = ACL_MINOR_VERSION;
        *NotNull(patchVersion, "patchVersion") = ACL_PATCH_VERSION;
    });
}

aclError aclrtSetDevice(int32_t deviceId)
{
    return AclCall(__func__, [&] {
        CheckDevice(deviceId);
        Session::Lock()->RetainDevice();
    });
}

aclError aclrtResetDevice(int32_t deviceId)
{
    return AclCall(__func__, [&] { Reset(deviceId, false); });
}

aclError aclrtResetDeviceForce(int32_t deviceId)
{
    return AclCall(__func__, [&] { Reset(deviceId, true); });
}

aclError aclrtGetDevice(int32_t* deviceId)
{
    return AclCall(__func__, [&] {
        Session::Lock()->CurrentContext();
        *NotNull(deviceId, "deviceId") = 0;
    });
}

aclError aclrtGetDeviceCount(uint32_t* count)
{
    return AclCall(__func__, [&] { *NotNull(count, "count") = 1; });
}

aclError aclrtGetDeviceInfo(uint32_t deviceId, aclrtDevAttr attr, int64_t* value)
{
    return AclCall(__func__, [&] {
        CheckDevice(deviceId);
        *NotNull(value, "value") = Attribute(attr);
    });
}

aclError aclGetDeviceCapability(uint32_t deviceId, aclDeviceInfo deviceInfo, int64_t* value)
{
    return AclCall(__func__, [&] {
        CheckDevice(deviceId);
        *NotNull(value, "value") = Capability(deviceInfo);
    });
}

const char* aclrtGetSocName()
{
    static auto* names = new std::map<const Chip*, std::string>;
    const char* name = nullptr;
    AclCall(__func__, [&] {
        const Chip& chip = CurrentDevice().GetChip();
        const auto guard = Session::Lock();
        name = names->try_emplace(&chip, chip.SocName()).first->second.c_str();
    });
    return name;
}

aclError aclrtGetRunMode(aclrtRunMode* runMode)
{
    return AclCall(__func__, [&] { *NotNull(runMode, "runMode") = ACL_HOST; });
}

aclError aclrtGetHardwareSyncAddr(void** addr)
{
    // Kernels only hand the address to SetSyncBaseAddr. It lies in no allocation, so using it as memory is a fault.
    static char registers;
    return AclCall(__func__, [&] {
        Session::Lock()->CurrentContext();
        *NotNull(addr, "addr") = &registers;
    });
}

aclError aclrtSynchronizeDevice()
{
    return AclCall(__func__, [] { Session::Lock()->SynchronizeDevice(); });
}

aclError aclrtSynchronizeDeviceWithTimeout(int32_t timeout)
{
    return AclCall(__func__, [&] {
        CheckTimeout(timeout);
        Session::Lock()->SynchronizeDevice();
    });
}

aclError aclrtCreateContext(aclrtContext* context, int32_t deviceId)
{
    return AclCall(__func__, [&] {
        NotNull(context, "context");
        CheckDevice(deviceId);
        *context = Session::Lock()->CreateContext();
    });
}

aclError aclrtDestroyContext(aclrtContext context)
{
    return AclCall(__func__, [&] { Session::Lock()->DestroyContext(context); });
}

aclError aclrtSetCurrentContext(aclrtContext context)
{
    return AclCall(__func__, [&] { Session::Lock()->SetCurrentContext(context); });
}

aclError aclrtGetCurrentContext(aclrtContext* context)
{
    return AclCall(__func__, [&] { *NotNull(context, "context") = Session::Lock()->CurrentContext(); });
}
