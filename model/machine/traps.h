// Scalar code can also crash, or loop for ever without touching anything. Both arrive as signals, and end the launch
// and not the process. A signal from any other code goes to the handler that was there before.
#pragma once

#include <cfenv>
#include <variant>

#include "model/machine/core.h"

namespace cubelab {

/// From now on a fault on a guarded page goes to its listener (model/host/page_guard.h), and the program goes on.
void CatchHostFaults();

/// Prepares the calling thread to run cores, for its own lifetime.
class TrapGuard {
public:
    TrapGuard();
    ~TrapGuard();
    TrapGuard(const TrapGuard&) = delete;
    TrapGuard& operator=(const TrapGuard&) = delete;

    /// A core that trapped must not be resumed again.
    std::variant<Core::Pause, Finding> Resume(Core& core);

private:
    std::fenv_t hostEnvironment_;
};

}  // namespace cubelab
