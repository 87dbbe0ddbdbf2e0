// The PrivateUse1 backend. It is compiled against the user's torch on first import, as one translation unit, since
// nearly all of that time goes to torch's headers. So include few of them.
#pragma once

#include <ATen/core/Generator.h>
#include <ATen/core/dispatch/Dispatcher.h>
#include <torch/library.h>

#include "torch_npu/stand_in/tensors.h"

namespace cubelab::npu {

using Stack = std::vector<c10::IValue>;

/// Runs an operator's CPU kernel on tensors of the device.
void Fallback(const c10::OperatorHandle& op, Stack* stack);
/// A blocking copy that the checker sees as the host's.
at::Tensor ReadToHost(const at::Tensor& tensor);
void Resize(const at::Tensor& tensor, c10::IntArrayRef sizes, c10::IntArrayRef strides);
/// Calls torch's own kernel for empty_like, clone or _to_copy, with the release's default for the memory format.
void CallLikeSelf(const c10::OperatorHandle& op, Stack* stack);

/// The host's generator that stands for one of the device, or for its default.
at::Generator HostGenerator(const c10::IValue& generator);

/// Runs a product of matrices on the host as the cube would. False, having done nothing, for any other call.
bool MultiplyAsCube(const c10::OperatorHandle& op, Stack& stack);

/// Tells the checker which elements of a call's `results` are garbage. `host` has the arguments as the CPU kernel did.
void PassOnGarbage(const c10::OperatorHandle& op, const Stack& arguments, const Stack& host,
                   const std::vector<at::Tensor>& results);

inline bool IsOnDevice(const at::Tensor& tensor) { return tensor.defined() && tensor.is_privateuseone(); }

inline bool IsWritten(const c10::Argument& argument)
{
    return argument.alias_info() != nullptr && argument.alias_info()->isWrite();
}

/// From its first element to the end of its last.
inline int64_t SpanBytes(const at::Tensor& tensor)
{
    return static_cast<int64_t>(at::detail::computeStorageNbytes(tensor.sizes(), tensor.strides(), tensor.itemsize()));
}

/// Without its namespace, its overload, or the underscore of a form that works in place.
inline std::string_view FamilyOf(const c10::OperatorHandle& op)
{
    std::string_view name = op.schema().name();
    name.remove_prefix(name.starts_with("aten::") ? 6 : 0);
    name.remove_suffix(name.ends_with('_') ? 1 : 0);
    return name;
}

inline bool IsAmong(std::string_view name, std::initializer_list<std::string_view> names)
{
    return std::find(names.begin(), names.end(), name) != names.end();
}

/// Replaces each tensor of an argument or a result, which may be a list.
c10::IValue MapTensors(const c10::IValue& value, c10::function_ref<at::Tensor(const at::Tensor&)> map);

inline void CallOnHost(const c10::OperatorHandle& op, Stack* stack)
{
    op.redispatchBoxed(c10::DispatchKeySet(c10::DispatchKey::CPU), stack);
}

}  // namespace cubelab::npu
