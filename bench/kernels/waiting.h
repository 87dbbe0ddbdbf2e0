#pragma once

#include <stdexcept>

#include "acl/acl.h"
#include "bench/kernels/kernels.h"

namespace cubelab::bench {

template <class Start>
Work AndWait(Start start)
{
    return [start] {
        start();
        if (aclrtSynchronizeDevice() != ACL_SUCCESS) {
            throw std::runtime_error("a launch failed");
        }
    };
}

}  // namespace cubelab::bench
