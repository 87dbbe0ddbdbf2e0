// Freeing, for ACL's calls and for allocators that wait for pending work themselves.
#pragma once

namespace cubelab::check {
struct HostWork;
}

namespace cubelab::sdk {

/// Pending work on the memory races with `freeing`, if that is given. These throw AclFailure for a bad address.
void FreeDeviceMemory(void* address, const check::HostWork* freeing = nullptr);
void FreePinnedMemory(void* address, const check::HostWork* freeing = nullptr);

}  // namespace cubelab::sdk
