#pragma once

namespace cubelab {

/// The call that an instruction came from.
struct CallSite {
    const char* api = "";
    const void* returnAddress = nullptr;
};

}  // namespace cubelab
