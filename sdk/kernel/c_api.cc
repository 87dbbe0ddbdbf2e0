#include "sdk/kernel/c_api.h"

#include "sdk/kernel/call.h"

namespace cubelab::sdk {

uint64_t NzConfig() { return CUBELAB_CALL("asc_copy_gm2l1_nd2nz").Regs().nzConfig; }
void SetNzConfig(uint64_t config) { CUBELAB_CALL("asc_set_gm2l1_nz_para").Regs().nzConfig = config; }

void RefuseOption(const char* api, const char* option) { CUBELAB_CALL(api).NotModelled(option); }

}  // namespace cubelab::sdk
