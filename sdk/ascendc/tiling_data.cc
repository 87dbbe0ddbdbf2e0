#include "sdk/ascendc/tiling_data.h"

#include <atomic>

#include "sdk/dialect/launch.h"
#include "sdk/lower/call.h"

namespace cubelab::sdk {
namespace {

std::atomic<uint64_t> tilingKey = 0;

}  // namespace

void SetTilingKey(uint64_t key) { tilingKey = key; }
uint64_t TilingKey() { return tilingKey; }

void RequireTypeForKey(uint64_t key, KernelMetaType type)
{
    const Call call = CUBELAB_CALL("KERNEL_TASK_TYPE");
    if (type > KERNEL_TYPE_MIX_AIC_1_2) {
        return;  // a type of older chips, which the vendor's build ignores
    }
    const KernelType wanted = dialect::CoresOf(type);
    const KernelType launched = call.GetCore().Type();
    if (key == TilingKey() && (wanted.cubeCores != launched.cubeCores || wanted.vectorCores != launched.vectorCores)) {
        call.Fail(FindingKind::Unsupported,
                  fmt::format("asks for cube and vector cores as {}:{}, but the launch has started them as {}:{}",
                              wanted.cubeCores, wanted.vectorCores, launched.cubeCores, launched.vectorCores),
                  fmt::format("compile with -D TILING_KEY_VAR={}, so that the type is known before the launch", key));
    }
}

}  // namespace cubelab::sdk
