// A kernel's workspace: the system's part, then the user's.
#pragma once

#include "sdk/types/front.h"

namespace cubelab::sdk {

inline constexpr uint32_t SYSTEM_WORKSPACE_BYTES = 16U << 20;

}  // namespace cubelab::sdk

CUBELAB_LOWERING GM_ADDR GetSysWorkSpacePtr();

namespace AscendC {

CUBELAB_LOWERING void SetSysWorkspace(GM_ADDR workspace);

CUBELAB_API void SetSysWorkspaceForce(GM_ADDR workspace) { SetSysWorkspace(workspace); }

/// Follows the system's workspace if that is set, since `workspace` may then be the user's part already.
CUBELAB_LOWERING GM_ADDR GetUserWorkspace(GM_ADDR workspace);

}  // namespace AscendC

CUBELAB_API void SetSysWorkSpacePtr(GM_ADDR workspace) { AscendC::SetSysWorkspace(workspace); }

namespace cubelab::sdk {

/// The driver calls this first in a kernel, on the parameter that __kfc_workspace__ or HAVE_WORKSPACE marks.
template <class Pointer>
CUBELAB_API void SplitWorkspace(Pointer& workspace)
{
    static_assert(std::is_pointer_v<Pointer>,
                  "HAVE_WORKSPACE makes the last parameter the workspace, or with HAVE_TILING the one before it; that "
                  "must be a pointer");
    AscendC::SetSysWorkspace((GM_ADDR)workspace);
    workspace = (Pointer)AscendC::GetUserWorkspace(nullptr);
}

}  // namespace cubelab::sdk
