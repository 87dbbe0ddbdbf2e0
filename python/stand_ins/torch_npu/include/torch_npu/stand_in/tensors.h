// Making tensors on the device, and their formats. The sizes and strides of an NZ tensor are those of its ND form; only
// the bytes of its storage differ.
#pragma once

#include <ATen/EmptyTensor.h>
#include <ATen/core/LegacyTypeDispatch.h>
#include <c10/util/strides.h>

#include "torch_npu/csrc/core/NPUStorageImpl.h"

namespace cubelab::npu {

inline c10::Device TheDevice() { return {c10::DeviceType::PrivateUse1, 0}; }

/// Null for a tensor on the host, or one that at::from_blob made.
inline torch_npu::NPUStorageDesc* DescOf(const at::Tensor& tensor)
{
    c10::StorageImpl* plain =
        tensor.defined() && tensor.has_storage() ? tensor.storage().unsafeGetStorageImpl() : nullptr;
    auto* storage = dynamic_cast<torch_npu::NPUStorageImpl*>(plain);
    return storage == nullptr ? nullptr : &storage->npu_desc_;
}

inline aclFormat FormatOf(const at::Tensor& tensor)
{
    TORCH_CHECK(tensor.is_privateuseone(), "Expected NPU tensor, but this one is on ", tensor.device());
    return DescOf(tensor) == nullptr ? ACL_FORMAT_ND : DescOf(tensor)->npu_format_;
}

inline bool IsNz(const at::Tensor& tensor)
{
    return DescOf(tensor) != nullptr && DescOf(tensor)->npu_format_ == ACL_FORMAT_FRACTAL_NZ;
}

/// What a tensor of that rank is said to have when `format` is asked for.
inline aclFormat FormatFor(size_t rank, int64_t format)
{
    switch (format) {
        case ACL_FORMAT_FRACTAL_NZ: return rank < 2 ? ACL_FORMAT_ND : ACL_FORMAT_FRACTAL_NZ;
        case ACL_FORMAT_ND:
        case ACL_FORMAT_NCHW: return rank == 4 ? ACL_FORMAT_NCHW : ACL_FORMAT_ND;
        case ACL_FORMAT_NCDHW: return rank == 5 ? ACL_FORMAT_NCDHW : rank == 4 ? ACL_FORMAT_NCHW : ACL_FORMAT_ND;
        default:
            TORCH_CHECK_NOT_IMPLEMENTED(false, "cubelab's torch_npu has no format ", format,
                                        "; it has NCHW (0), ND (2), FRACTAL_NZ (29) and NCDHW (30)");
    }
}

/// [..., columns of fractals, rows of fractals, 16, C0]. C0 is 16 for elements of 4 bytes too.
inline c10::SmallVector<int64_t, 5> NzSizes(c10::IntArrayRef sizes, size_t elementBytes)
{
    const int64_t c0 = elementBytes == 1 ? 32 : 16;
    c10::SmallVector<int64_t, 5> stored(sizes.begin(), sizes.end() - 2);
    stored.append({(sizes.back() + c0 - 1) / c0, (sizes[sizes.size() - 2] + 15) / 16, 16, c0});
    return stored;
}

/// Makes `tensor` the base of its storage.
inline void Describe(const at::Tensor& tensor, int64_t format = ACL_FORMAT_NCDHW)
{
    torch_npu::NPUStorageDesc* desc = DescOf(tensor);
    if (desc == nullptr) {
        return;
    }
    desc->npu_format_ = FormatFor(tensor.dim(), format);
    desc->origin_format_ = IsNz(tensor) ? ACL_FORMAT_ND : desc->npu_format_;
    desc->data_type_ = tensor.dtype();
    desc->base_sizes_.assign(tensor.sizes().begin(), tensor.sizes().end());
    desc->base_strides_.assign(tensor.strides().begin(), tensor.strides().end());
    desc->storage_sizes_ = IsNz(tensor) ? NzSizes(tensor.sizes(), tensor.itemsize()) : desc->base_sizes_;
}

/// `storage` is on the device or on the host.
inline at::Tensor TensorOn(const c10::Storage& storage, caffe2::TypeMeta type, c10::IntArrayRef sizes,
                           c10::IntArrayRef strides, int64_t offset = 0)
{
    const c10::DispatchKeySet keys(storage.device().is_cpu() ? c10::DispatchKey::CPU : c10::DispatchKey::PrivateUse1);
    at::Tensor tensor = at::detail::make_tensor<c10::TensorImpl>(c10::Storage(storage), keys, type);
    tensor.unsafeGetTensorImpl()->set_sizes_and_strides(sizes, strides, offset);
    return tensor;
}

/// The view that `like` is of its own storage.
inline at::Tensor ViewLike(const at::Tensor& like, const c10::Storage& storage)
{
    at::Tensor view = TensorOn(storage, like.dtype(), like.sizes(), like.strides(), like.storage_offset());
    view._set_conj(like.is_conj());
    view._set_neg(like.is_neg());
    return view;
}

inline c10::Storage NewStorage(size_t bytes)
{
    return torch_npu::make_npu_storage_impl({}, static_cast<int64_t>(bytes), {},
                                            c10::GetAllocator(c10::DeviceType::PrivateUse1), true);
}

inline at::Tensor EmptyStrided(c10::IntArrayRef sizes, c10::IntArrayRef strides, caffe2::TypeMeta type)
{
    at::detail::check_size_nonnegative(sizes);
    const size_t bytes = at::detail::computeStorageNbytes(sizes, strides, type.itemsize());
    at::Tensor tensor = TensorOn(NewStorage(bytes), type, sizes, strides);
    Describe(tensor);
    return tensor;
}

inline at::Tensor EmptyWithFormat(c10::IntArrayRef sizes, caffe2::TypeMeta type, int64_t format)
{
    at::detail::check_size_nonnegative(sizes);
    const bool isNz = FormatFor(sizes.size(), format) == ACL_FORMAT_FRACTAL_NZ;
    const size_t bytes =
        isNz ? at::detail::computeStorageNbytesContiguous(NzSizes(sizes, type.itemsize()), type.itemsize())
             : at::detail::computeStorageNbytesContiguous(sizes, type.itemsize());
    at::Tensor tensor = TensorOn(NewStorage(bytes), type, sizes, c10::contiguous_strides(sizes));
    Describe(tensor, format);
    return tensor;
}

/// The first bytes of `storage` as they lie, whatever its format, as integers: not every type can be copied.
inline at::Tensor RawElements(const c10::Storage& storage, size_t elementBytes, c10::IntArrayRef sizes)
{
    TORCH_CHECK_NOT_IMPLEMENTED(elementBytes <= 8, "NZ has no elements of ", elementBytes, " bytes");
    const at::ScalarType type = elementBytes == 1   ? at::kByte
                                : elementBytes == 2 ? at::kShort
                                : elementBytes == 4 ? at::kInt
                                                    : at::kLong;
    c10::DataPtr data(
        storage.mutable_data(), new c10::Storage(storage),
        [](void* owner) { delete static_cast<c10::Storage*>(owner); }, TheDevice());
    return TensorOn(c10::Storage({}, storage.nbytes(), std::move(data)), c10::scalarTypeToTypeMeta(type), sizes,
                    c10::contiguous_strides(sizes));
}

/// Copies between the storage of `nz` and one that holds its base row by row. Padding becomes zeros.
inline void Relayout(const at::Tensor& nz, const c10::Storage& nd, bool toNz)
{
    const at::AutoDispatchBelowADInplaceOrView withoutAutograd;
    const torch_npu::NPUStorageDesc& desc = *DescOf(nz);
    const at::Tensor fractals = RawElements(nz.storage(), desc.data_type_.itemsize(), desc.storage_sizes_);
    const at::Tensor rows = RawElements(nd, desc.data_type_.itemsize(), desc.base_sizes_);
    const at::Tensor blocks = fractals.flatten(-3, -2).transpose(-3, -2);  // [..., row, column of blocks, C0]
    const at::Tensor real = blocks.narrow(-3, 0, rows.size(-2));
    const int64_t c0 = blocks.size(-1);
    const int64_t whole = rows.size(-1) / c0;
    const int64_t rest = rows.size(-1) % c0;
    if (toNz && fractals.numel() != rows.numel()) {
        fractals.zero_();
    }
    const auto copy = [&](const at::Tensor& inNz, const at::Tensor& inNd) {
        toNz ? inNz.copy_(inNd) : inNd.copy_(inNz);
    };
    copy(real.narrow(-2, 0, whole), rows.narrow(-1, 0, whole * c0).unflatten(-1, {whole, c0}));
    if (rest > 0) {
        copy(real.select(-2, whole).narrow(-1, 0, rest), rows.narrow(-1, whole * c0, rest));
    }
}

/// The same view of a copy of its base in ND. That copy is as large, for views of a whole storage.
inline at::Tensor Unpacked(const at::Tensor& nz)
{
    const c10::Storage nd = NewStorage(nz.storage().nbytes());
    const torch_npu::NPUStorageDesc& desc = *DescOf(nz);
    if (c10::multiply_integers(desc.base_sizes_) != c10::multiply_integers(desc.storage_sizes_)) {
        RawElements(nd, 1, static_cast<int64_t>(nd.nbytes())).zero_();
    }
    Relayout(nz, nd, false);
    return ViewLike(nz, nd);
}

/// As on the card, the cast of a view with other sizes than its base is that view of the base's cast.
inline at::Tensor FormatCast(const at::Tensor& tensor, int64_t format)
{
    const at::AutoDispatchBelowADInplaceOrView withoutAutograd;
    const aclFormat before = FormatOf(tensor);
    if (before == format) {
        return tensor;
    }
    const torch_npu::NPUStorageDesc* desc = DescOf(tensor);
    const bool isView = desc != nullptr && desc->origin_format_ != ACL_FORMAT_UNDEFINED &&
                        desc->data_type_.itemsize() == static_cast<size_t>(tensor.itemsize()) &&
                        tensor.sizes() != c10::IntArrayRef(desc->base_sizes_) &&
                        c10::contiguous_strides(desc->base_sizes_) == desc->base_strides_;
    const c10::IntArrayRef sizes = isView ? c10::IntArrayRef(desc->base_sizes_) : tensor.sizes();
    const aclFormat after = FormatFor(sizes.size(), format);
    if (after == before) {
        return tensor;
    }
    if (after != ACL_FORMAT_FRACTAL_NZ) {
        return EmptyWithFormat(tensor.sizes(), tensor.dtype(), format).copy_(tensor);
    }
    const at::Tensor nz = EmptyWithFormat(sizes, tensor.dtype(), after);
    const bool liesRowByRow = isView || (tensor.is_contiguous() && tensor.storage_offset() == 0);
    const at::Tensor rows = liesRowByRow ? tensor : tensor.clone(c10::MemoryFormat::Contiguous);
    Relayout(nz, rows.storage(), true);
    return ViewLike(rows, nz.storage());
}

}  // namespace cubelab::npu
