// The operators that deal in storage, which a CPU kernel cannot do for the device, and the list of all others.
#include <ATen/detail/PrivateUse1HooksInterface.h>
#include <torch/csrc/autograd/autograd_not_implemented_fallback.h>

#include "backend.h"

namespace cubelab::npu {
namespace {

caffe2::TypeMeta CheckedType(std::optional<at::ScalarType> type, std::optional<at::Layout> layout,
                             std::optional<at::Device> device, std::optional<bool> isPinned)
{
    CheckDevice(device ? device->index() : 0);
    TORCH_CHECK(!isPinned.value_or(false), "Only dense CPU tensors can be pinned");
    TORCH_CHECK_NOT_IMPLEMENTED(layout.value_or(at::kStrided) == at::kStrided, "npu tensors are strided");
    return c10::scalarTypeToTypeMeta(c10::dtype_or_default(type));
}

c10::DimVector StridesOf(c10::IntArrayRef sizes, std::optional<at::MemoryFormat> order)
{
    if (order.value_or(at::MemoryFormat::Contiguous) == at::MemoryFormat::Contiguous) {
        return c10::contiguous_strides(sizes);
    }
    return c10::DimVector(at::detail::empty_meta(sizes, at::kByte, order).strides());
}

at::Tensor EmptyKernel(c10::IntArrayRef sizes, std::optional<at::ScalarType> type, std::optional<at::Layout> layout,
                       std::optional<at::Device> device, std::optional<bool> isPinned,
                       std::optional<at::MemoryFormat> order)
{
    return EmptyStrided(sizes, StridesOf(sizes, order), CheckedType(type, layout, device, isPinned));
}

at::Tensor EmptyStridedKernel(c10::IntArrayRef sizes, c10::IntArrayRef strides, std::optional<at::ScalarType> type,
                              std::optional<at::Layout> layout, std::optional<at::Device> device,
                              std::optional<bool> isPinned)
{
    return EmptyStrided(sizes, strides, CheckedType(type, layout, device, isPinned));
}

const at::Tensor& ResizeKernel(const at::Tensor& self, c10::IntArrayRef sizes, std::optional<at::MemoryFormat> order)
{
    if (self.sizes() != sizes || order) {
        Resize(self, sizes, StridesOf(sizes, order));
    }
    return self;  // NOLINT(bugprone-return-const-ref-from-parameter): torch fixes the signature
}

void SetView(const at::Tensor& tensor, c10::IntArrayRef sizes, c10::IntArrayRef strides, int64_t offset)
{
    at::detail::check_size_nonnegative(sizes);
    TORCH_CHECK(offset >= 0, "Tensor: invalid storage offset ", offset);
    const size_t bytes = at::detail::computeStorageNbytes(sizes, strides, tensor.itemsize(), offset);
    if (bytes > tensor.storage().nbytes()) {
        TORCH_CHECK(!IsNz(tensor), "a tensor in the NZ format cannot grow");
        at::detail::getPrivateUse1Hooks().resizePrivateUse1Bytes(tensor.storage(), bytes);
    }
    tensor.unsafeGetTensorImpl()->set_sizes_and_strides(sizes, strides, offset);
}

/// Every overload of set_: (self), (self, tensor), (self, storage) and (self, storage, offset, sizes, strides).
void SetKernel(const c10::OperatorHandle& op, Stack* stack)
{
    const size_t count = op.schema().arguments().size();
    const c10::ArrayRef<c10::IValue> arguments = torch::jit::last(*stack, count);
    const at::Tensor& self = arguments[0].toTensor();
    const c10::Storage storage = count == 1                ? NewStorage(0)
                                 : arguments[1].isTensor() ? arguments[1].toTensor().storage()
                                                           : arguments[1].toStorage();
    TORCH_CHECK(IsOnDevice(self) && storage.device().is_privateuseone(), "Attempted to set the storage of a tensor on ",
                self.device(), " to a storage on ", storage.device());
    self.unsafeGetTensorImpl()->set_storage_keep_dtype(storage);
    if (count > 2) {
        const c10::DimVector sizes = arguments[3].toDimVector();
        const c10::DimVector strides = arguments[4].toDimVector();
        SetView(self, sizes, strides.empty() ? c10::contiguous_strides(sizes) : strides, arguments[2].toInt());
    } else if (count == 2 && arguments[1].isTensor()) {
        const at::Tensor& source = arguments[1].toTensor();
        SetView(self, c10::DimVector(source.sizes()), c10::DimVector(source.strides()), source.storage_offset());
    } else {
        SetView(self, static_cast<int64_t>(storage.nbytes() / self.itemsize()), 1, 0);
    }
    if (DescOf(self) != nullptr && DescOf(self)->origin_format_ == ACL_FORMAT_UNDEFINED) {
        Describe(self);
    }
    torch::jit::drop(*stack, count - 1);
}

bool LieAlike(const at::Tensor& a, const at::Tensor& b)
{
    return a.dtype() == b.dtype() && a.sizes() == b.sizes() && a.is_conj() == b.is_conj() && a.is_neg() == b.is_neg() &&
           ((a.is_contiguous() && b.is_contiguous()) ||
            (a.strides() == b.strides() && a.is_non_overlapping_and_dense()));
}

/// The tensor, or a copy on the device, that fills one range of GM.
at::Tensor InOneRange(const at::Tensor& tensor)
{
    const at::Tensor plain = IsNz(tensor) ? Unpacked(tensor) : tensor;
    return plain.is_non_overlapping_and_dense() ? plain : plain.clone(at::MemoryFormat::Contiguous);
}

void CopyToHost(const at::Tensor& to, const at::Tensor& from, bool blocks)
{
    const at::AutoDispatchBelowADInplaceOrView withoutAutograd;
    if (blocks) {
        TORCH_CHECK(CurrentCapture() == nullptr, "the host cannot wait for a tensor while a graph is being captured");
        Check(aclrtSynchronizeStream(CurrentStream()));
    }
    const at::Tensor source = InOneRange(from);
    if (LieAlike(to, source)) {
        Check(aclrtMemcpyAsync(to.mutable_data_ptr(), to.nbytes(), source.const_data_ptr(), to.nbytes(),
                               ACL_MEMCPY_DEVICE_TO_HOST, CurrentStream()));
        if (blocks) {
            WaitedForStream();
        }
    } else {
        to.copy_(ReadToHost(source));
    }
}

/// (self, src, non_blocking)
void CopyKernel(const c10::OperatorHandle& op, Stack* stack)
{
    const c10::ArrayRef<c10::IValue> arguments = torch::jit::last(*stack, 3);
    const at::Tensor& to = arguments[0].toTensor();
    if (IsOnDevice(to)) {
        const bool blocks = arguments[1].toTensor().is_cpu() && !arguments[2].toBool();
        Fallback(op, stack);
        return blocks && CurrentCapture() == nullptr ? WaitedForStream() : void();
    }
    if (!to.is_meta()) {
        CopyToHost(to, arguments[1].toTensor(), !arguments[2].toBool());
    }
    torch::jit::drop(*stack, 2);
}

/// (self, memory_format). The clone of a whole NZ tensor is one too.
void CloneKernel(const c10::OperatorHandle& op, Stack* stack)
{
    const at::Tensor self = torch::jit::peek(*stack, 0, 2).toTensor();
    if (IsNz(self) && self.is_contiguous() && self.sizes() == c10::IntArrayRef(DescOf(self)->base_sizes_)) {
        torch::jit::drop(*stack, 2);
        stack->emplace_back(EmptyWithFormat(self.sizes(), self.dtype(), ACL_FORMAT_FRACTAL_NZ).copy_(self));
    } else {
        CallLikeSelf(op, stack);
    }
}

/// (self, stream)
void RecordStreamKernel(const c10::OperatorHandle& /*op*/, Stack* stack)
{
    RecordStream(torch::jit::peek(*stack, 0, 2).toTensor().storage().data());
    torch::jit::drop(*stack, 2);
}

/// Lets `parameter.data` move between the host and the device.
bool IsShallowCopyKernel(const at::Tensor& self, const at::Tensor& from)
{
    const auto isDense = [](const at::Tensor& tensor) {
        return tensor.layout() == at::kStrided && (tensor.is_cpu() || IsOnDevice(tensor));
    };
    return isDense(self) && isDense(from);
}

void RefuseAutocast(const c10::OperatorHandle& /*op*/, Stack* /*stack*/)
{
    TORCH_CHECK_NOT_IMPLEMENTED(false, "cubelab's torch_npu has no autocast; cast the tensors yourself");
}

template <void (*KERNEL)(const c10::OperatorHandle&, Stack*)>
void RegisterBoxed(torch::Library& library, std::initializer_list<const char*> names)
{
    for (const char* name : names) {
        library.impl(name, torch::CppFunction::makeFromBoxedFunction<KERNEL>());
    }
}

}  // namespace

at::Tensor ReadToHost(const at::Tensor& tensor)
{
    const at::Tensor source = InOneRange(tensor);
    at::Tensor host = at::detail::empty_strided_cpu(source.sizes(), source.strides(), source.scalar_type());
    host._set_conj(source.is_conj());
    host._set_neg(source.is_neg());
    CopyToHost(host, source, true);
    return host;
}

void Resize(const at::Tensor& tensor, c10::IntArrayRef sizes, c10::IntArrayRef strides)
{
    const size_t bytesBefore = tensor.storage().nbytes();
    SetView(tensor, sizes, strides, tensor.storage_offset());
    if (!IsNz(tensor) && tensor.storage_offset() == 0 && SpanBytes(tensor) >= static_cast<int64_t>(bytesBefore)) {
        Describe(tensor);
    }
}

TORCH_LIBRARY_IMPL(_, PrivateUse1, library) { library.fallback(torch::CppFunction::makeFromBoxedFunction<Fallback>()); }

// For an extension's operators that have no derivative. Only later versions of torch do this themselves.
TORCH_LIBRARY_IMPL(_, AutogradPrivateUse1, library)
{
    if (!c10::Dispatcher::singleton().hasBackendFallbackForDispatchKey(c10::DispatchKey::AutogradPrivateUse1)) {
        library.fallback(torch::autograd::basicAutogradNotImplementedFallback());
    }
}

TORCH_LIBRARY_IMPL(_, AutocastPrivateUse1, library)
{
    library.fallback(torch::CppFunction::makeFromBoxedFunction<RefuseAutocast>());
}

TORCH_LIBRARY_IMPL(aten, PrivateUse1, library)
{
    library.impl("empty.memory_format", EmptyKernel);
    library.impl("empty_strided", EmptyStridedKernel);
    library.impl("resize_", ResizeKernel);
    library.impl("_has_compatible_shallow_copy_type", IsShallowCopyKernel);
    RegisterBoxed<SetKernel>(
        library, {"set_", "set_.source_Tensor", "set_.source_Storage", "set_.source_Storage_storage_offset"});
    RegisterBoxed<CopyKernel>(library, {"copy_"});
    RegisterBoxed<CloneKernel>(library, {"clone"});
    RegisterBoxed<RecordStreamKernel>(library, {"record_stream"});
    // The CPU kernels of these touch no element.
    RegisterBoxed<CallOnHost>(
        library, {"as_strided", "view", "_reshape_alias", "unfold", "view_as_real", "view_as_complex", "is_set_to"});
    // Torch's own forms of these for a new device refuse to run, or round at every step.
    RegisterBoxed<Fallback>(library, {"convolution", "convolution_backward", "native_layer_norm", "native_group_norm"});
}

TORCH_LIBRARY_FRAGMENT(npu, library)
{
    library.def("_format_cast(Tensor self, int acl_format) -> Tensor", FormatCast);
    library.def("get_npu_format(Tensor self) -> int", [](const at::Tensor& self) -> int64_t { return FormatOf(self); });
    library.def("_empty_with_format(int[] size, ScalarType dtype, int acl_format) -> Tensor",
                [](c10::IntArrayRef sizes, at::ScalarType type, int64_t format) {
                    return EmptyWithFormat(sizes, c10::scalarTypeToTypeMeta(type), format);
                });
}

}  // namespace cubelab::npu
