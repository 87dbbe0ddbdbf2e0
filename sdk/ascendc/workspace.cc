#include "sdk/ascendc/workspace.h"

#include "sdk/lower/call.h"

uint8_t* GetSysWorkSpacePtr() { return CUBELAB_CALL("GetSysWorkSpacePtr").Regs().systemWorkspace; }

void AscendC::SetSysWorkspace(uint8_t* workspace)
{
    CUBELAB_CALL("SetSysWorkspace").Regs().systemWorkspace = workspace;
}

uint8_t* AscendC::GetUserWorkspace(uint8_t* workspace)
{
    uint8_t* system = CUBELAB_CALL("GetUserWorkspace").Regs().systemWorkspace;
    uint8_t* whole = system != nullptr ? system : workspace;
    return whole == nullptr ? nullptr : whole + cubelab::sdk::SYSTEM_WORKSPACE_BYTES;
}
