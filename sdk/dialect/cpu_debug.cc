#include "sdk/dialect/cpu_debug.h"

#include <algorithm>

#include "model/check/host/host_order.h"
#include "model/runtime/program.h"
#include "model/runtime/runtime.h"
#include "sdk/host/session.h"

namespace cubelab::dialect {
namespace {

thread_local std::optional<KernelMode> chosenMode;
thread_local bool inScope = false;

}  // namespace

CpuDebugScope::CpuDebugScope()
{
    if (!sdk::Session::Lock()->HasCurrentContext()) {
        aclrtSetDevice(0);
    }
    inScope = true;
}

CpuDebugScope::~CpuDebugScope()
{
    inScope = false;
    CurrentOrder().FinishAll();  // ICPU_RUN_KF returns when its kernel has ended
}

std::optional<KernelMode> CpuDebugScope::Mode() { return inScope ? chosenMode : std::nullopt; }

}  // namespace cubelab::dialect

void AscendC::SetKernelMode(KernelMode mode) { cubelab::dialect::chosenMode = mode; }

void* AscendC::GmAlloc(size_t size)
{
    // Tests ask for an empty workspace, and use the result without looking at it.
    const auto bytes = static_cast<int64_t>(std::clamp<size_t>(size, 1, INT64_MAX));
    void* memory = cubelab::CurrentDevice().Allocate(bytes, cubelab::Contents::Defined);
    if (memory == nullptr) {
        cubelab::ExitForBadUsage(fmt::format("GmAlloc has no room for {} more bytes", size));
    }
    return memory;
}

void AscendC::GmFree(void* pointer)
{
    if (pointer != nullptr && !cubelab::CurrentDevice().Free(pointer)) {
        cubelab::ExitForBadUsage(fmt::format("GmFree: {} was freed already, or did not come from GmAlloc", pointer));
    }
}
