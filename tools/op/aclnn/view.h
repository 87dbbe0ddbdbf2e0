// Where the elements of an aclTensor are.
#pragma once

#include "model/check/host/host_order.h"
#include "tools/op/aclnn/objects.h"

namespace cubelab::aclnn {

std::vector<int64_t> ContiguousStrides(const std::vector<int64_t>& shape);
int64_t CountOf(const aclTensor& view);
bool IsContiguous(const aclTensor& view);
std::byte* FirstElement(const aclTensor& view);
/// Of a contiguous copy.
int64_t BytesOf(const aclTensor& view);

/// Throws sdk::AclFailure unless all of the view lies in one allocation of the device.
void CheckOnDevice(const aclTensor& view, std::string_view name);

/// For a view that an operator reaches by way of a contiguous copy, which is all that its kernel touches.
void NoteOnStream(const check::HostWork& work, AccessKind kind, const aclTensor& view);

/// These copy between a view on the device and a contiguous array, which may be on the host.
void Gather(const aclTensor& view, std::byte* to, const void* site);
void Scatter(const std::byte* from, const aclTensor& view, const void* site);

}  // namespace cubelab::aclnn
