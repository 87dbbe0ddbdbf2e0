// Some extensions declare these types again and cast to them, so the members keep the real package's order.
#pragma once

#include <ATen/core/Tensor.h>

#include "torch_npu/stand_in/library.h"

namespace torch_npu {

/// The tensor that a storage was made for. Views share it.
struct NPUStorageDesc {
    struct use_byte_size_t {};

    c10::SmallVector<int64_t, 5> base_sizes_;
    c10::SmallVector<int64_t, 5> base_strides_;
    c10::SmallVector<int64_t, 5> storage_sizes_;
    int64_t base_offset_ = 0;
    use_byte_size_t base_dtype_ = {};
    aclFormat origin_format_ = ACL_FORMAT_UNDEFINED;
    aclFormat npu_format_ = ACL_FORMAT_ND;
    caffe2::TypeMeta data_type_ = caffe2::TypeMeta::Make<uint8_t>();
};

struct NPUStorageImpl : c10::StorageImpl {
    using c10::StorageImpl::StorageImpl;

    NPUStorageDesc get_npu_desc() const { return npu_desc_; }

    NPUStorageDesc npu_desc_;
};

// NOLINTBEGIN(performance-unnecessary-value-param): torch fixes the signature
inline c10::intrusive_ptr<c10::StorageImpl> make_npu_storage_impl(c10::StorageImpl::use_byte_size_t inBytes,
                                                                  c10::SymInt size_bytes, c10::DataPtr data_ptr,
                                                                  c10::Allocator* allocator, bool resizable)
{
    if (!data_ptr && allocator != nullptr) {
        data_ptr = allocator->allocate(size_bytes.expect_int());
    }
    return c10::make_intrusive<NPUStorageImpl>(inBytes, std::move(size_bytes), std::move(data_ptr), allocator,
                                               resizable);
}
// NOLINTEND(performance-unnecessary-value-param)

}  // namespace torch_npu
