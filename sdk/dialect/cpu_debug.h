// The calls of the vendor's CPU debug mode. They run the same kernels on the same model as <<<>>> does.
#pragma once

#include <cstddef>
#include <optional>

#include "sdk/ascendc/tiling_data.h"
#include "sdk/dialect/launch.h"

enum class KernelMode { MIX_MODE, AIC_MODE, AIV_MODE };

namespace AscendC {

using ::KernelMode;

/// GM that the host reads and writes directly.
void* GmAlloc(size_t size);
void GmFree(void* pointer);
/// The cores on which ICPU_RUN_KF runs a kernel that declares no type.
void SetKernelMode(KernelMode mode);

}  // namespace AscendC

namespace cubelab::dialect {

/// Lives for one ICPU_RUN_KF, which needs no ACL call before it.
class CpuDebugScope {
public:
    CpuDebugScope();
    CpuDebugScope(const CpuDebugScope&) = delete;
    CpuDebugScope& operator=(const CpuDebugScope&) = delete;
    ~CpuDebugScope();

    /// Nothing outside a scope, and until SetKernelMode is called.
    static std::optional<KernelMode> Mode();
};

}  // namespace cubelab::dialect

#define ICPU_RUN_KF(kernel, blocks, ...) \
    (::cubelab::dialect::CpuDebugScope(), ::cubelab::dialect::LaunchScope(blocks), kernel(__VA_ARGS__))
#define ICPU_SET_TILING_KEY(key) ::cubelab::sdk::SetTilingKey(key)
