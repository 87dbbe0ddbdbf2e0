#pragma once

#include <ATen/MemoryOverlap.h>

#include "torch_npu/csrc/framework/OpCommand.h"

namespace at_npu::native {

class OpPreparation {
public:
    using Tensors = std::initializer_list<at::Tensor>;

    static at::Tensor apply_tensor_without_format(c10::IntArrayRef sizes, const c10::TensorOptions& options)
    {
        return empty_with_format(sizes, options, ACL_FORMAT_ND);
    }
    static at::Tensor apply_tensor_without_format(const at::Tensor& src, c10::IntArrayRef sizes)
    {
        return apply_tensor_without_format(sizes, src.options());
    }
    static at::Tensor apply_tensor_without_format(const at::Tensor& src)
    {
        return apply_tensor_without_format(src, src.sizes());
    }

    static at::Tensor apply_tensor_with_sizes(c10::IntArrayRef sizes, const c10::TensorOptions& options)
    {
        return empty_with_format(sizes, options, ACL_FORMAT_NCDHW);
    }
    static at::Tensor ApplyTensorWithSizes(c10::IntArrayRef sizes, const c10::TensorOptions& options)
    {
        return apply_tensor_with_sizes(sizes, options);
    }

// Each of these has an older spelling.
#define CUBELAB_TENSOR_MAKERS(like, withFormat)                                                                       \
    static at::Tensor withFormat(c10::IntArrayRef sizes, const c10::TensorOptions& options, int64_t format,           \
                                 bool keep_format = false)                                                            \
    {                                                                                                                 \
        return empty_with_format(sizes, options, format, keep_format);                                                \
    }                                                                                                                 \
    static at::Tensor withFormat(const at::Tensor& src, c10::IntArrayRef sizes, int64_t format,                       \
                                 bool keep_format = false)                                                            \
    {                                                                                                                 \
        return withFormat(sizes, src.options(), format, keep_format);                                                 \
    }                                                                                                                 \
    static at::Tensor withFormat(const at::Tensor& src, int64_t format, bool keep_format = false)                     \
    {                                                                                                                 \
        return withFormat(src, src.sizes(), format, keep_format);                                                     \
    }                                                                                                                 \
    static at::Tensor like(c10::IntArrayRef sizes, const c10::TensorOptions& options, const at::Tensor& src)          \
    {                                                                                                                 \
        return withFormat(sizes, options, get_npu_format(src));                                                       \
    }                                                                                                                 \
    static at::Tensor like(const at::Tensor& src, const c10::TensorOptions& options)                                  \
    {                                                                                                                 \
        return like(src.sizes(), options, src);                                                                       \
    }                                                                                                                 \
    static at::Tensor like(const at::Tensor& src, c10::IntArrayRef sizes) { return like(sizes, src.options(), src); } \
    static at::Tensor like(const at::Tensor& src) { return like(src, src.sizes()); }

    CUBELAB_TENSOR_MAKERS(apply_tensor, apply_tensor_with_format)
    CUBELAB_TENSOR_MAKERS(ApplyTensor, ApplyTensorWithFormat)
#undef CUBELAB_TENSOR_MAKERS

    static at::Tensor unsafe_empty_workspace(uint64_t workspace_size, aclrtStream /*stream*/ = nullptr)
    {
        return at::empty(static_cast<int64_t>(workspace_size), at::dtype(at::kByte).device(cubelab::npu::TheDevice()));
    }

    static void check_memory(const Tensors& inputs, const Tensors& outputs)
    {
        for (const at::Tensor& output : outputs) {
            at::assert_no_internal_overlap(output);
            for (const at::Tensor& input : inputs) {
                if (input.defined()) {
                    at::assert_no_partial_overlap(output, input);
                }
            }
        }
    }
    static void CheckMemory(const Tensors& inputs, const Tensors& outputs) { check_memory(inputs, outputs); }

    /// Resizes an output, unless it is an input too.
    static void check_tensor(const Tensors& src_list, at::Tensor& dst, at::ScalarType expect_dtype,
                             c10::IntArrayRef expect_size)
    {
        torch_npu::utils::torch_check_npu(dst);
        check_memory(src_list, {dst});
        TORCH_CHECK(dst.scalar_type() == expect_dtype, "expected dtype ", expect_dtype, " but got dtype ", dst.dtype());
        const bool isInput =
            std::any_of(src_list.begin(), src_list.end(), [&](const auto& src) { return src.is_same(dst); });
        TORCH_CHECK(!isInput || dst.sizes() == expect_size, "an output of sizes ", dst.sizes(), " cannot hold ",
                    expect_size);
        dst.resize_(expect_size);
    }
    static void check_tensor(const Tensors& src_list, at::Tensor& dst, c10::IntArrayRef expect_size)
    {
        check_tensor(src_list, dst, dst.scalar_type(), expect_size);
    }
    static void check_tensor(const Tensors& src_list, at::Tensor& dst, const at::Tensor& expect_tensor,
                             c10::IntArrayRef expect_size)
    {
        check_tensor(src_list, dst, expect_tensor.scalar_type(), expect_size);
    }
    static void check_tensor(const Tensors& src_list, at::Tensor& dst, const at::Tensor& expect_tensor)
    {
        check_tensor(src_list, dst, expect_tensor, expect_tensor.sizes());
    }

    static at::Tensor cast_to_ori_format(const at::Tensor& tensor)
    {
        return npu_format_cast(tensor, FormatHelper::GetBaseFormat(tensor));
    }
    static int64_t get_tensor_npu_format(const at::Tensor& tensor) { return get_npu_format(tensor); }
    static c10::SmallVector<int64_t, 5> get_tensor_desc_base_sizes(const at::Tensor& tensor)
    {
        return torch_npu::NPUBridge::GetNpuStorageImplDesc(tensor).base_sizes_;
    }

    static aclDataType convert_to_acl_data_type(at::ScalarType type) { return CalcuOpUtil::ConvertToAclDataType(type); }
    static at::ScalarType convert_to_scalar_type(aclDataType type) { return CalcuOpUtil::ConvertToScalarType(type); }
    static at::Tensor copy_scalar_to_device(const c10::Scalar& scalar, at::ScalarType type,
                                            c10::Device device = cubelab::npu::TheDevice())
    {
        return CalcuOpUtil::CopyScalarToDevice(scalar, type).to(device);
    }
    static at::Tensor copy_tensor_host_to_device(const at::Tensor& tensor)
    {
        return CalcuOpUtil::CopyTensorHostToDevice(tensor);
    }
    static bool is_scalar_wrapped_to_tensor(const at::Tensor& tensor)
    {
        return CalcuOpUtil::IsScalarWrappedToTensor(tensor);
    }
    static bool IsCPUScalar(const at::Tensor& tensor) { return tensor.dim() == 0 && !tensor.is_privateuseone(); }
    static int8_t get_cube_math_type(bool allowHf32 = env::IsAllowMatmulHF32())
    {
        return CalcuOpUtil::GetCubeMathType(allowHf32);
    }
};

}  // namespace at_npu::native
