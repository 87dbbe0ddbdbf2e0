// The vendor makes launch functions from what the cores see of a source. So a kernel under `#if __CCE_AICORE__ >= 220`
// can be launched, though the host pass never sees it.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace cubelab::driver {

struct CompletedHostText {
    std::string text;
    std::vector<std::string> warnings;
};

/// Gives the host's preprocessed text an empty definition of each kernel that only a core's text defines.
CompletedHostText AddGuardedKernels(std::string_view host, std::span<const std::string_view> cores);

}  // namespace cubelab::driver
