#pragma once

#include "torch_npu/csrc/framework/interface/EnvVariables.h"
#include "torch_npu/csrc/framework/utils/NpuUtils.h"

#define ASCEND_LIKELY(condition) C10_LIKELY(condition)
#define ASCEND_UNLIKELY(condition) C10_UNLIKELY(condition)
#define ASCEND_ALWAYS_INLINE C10_ALWAYS_INLINE

namespace at_npu::native {

class CalcuOpUtil {
public:
    static aclDataType ConvertToAclDataType(at::ScalarType type)
    {
        for (const auto& [name, acl] : TYPES) {
            if (name == c10::toString(type)) {
                return acl;
            }
        }
        TORCH_CHECK(false, "ACL has no type for ", type);
    }

    static at::ScalarType ConvertToScalarType(aclDataType wanted)
    {
        for (const auto& [name, acl] : TYPES) {
            for (int type = 0; acl == wanted && type < c10::NumScalarTypes; ++type) {
                if (name == c10::toString(static_cast<at::ScalarType>(type))) {
                    return static_cast<at::ScalarType>(type);
                }
            }
        }
        TORCH_CHECK(false, "torch has no type for ACL's type ", static_cast<int>(wanted));
    }

    static c10::Scalar ConvertTensorToScalar(const at::Tensor& tensor) { return tensor.item(); }
    static float GetScalarFloatValue(const c10::Scalar& scalar) { return scalar.toFloat(); }
    static at::Tensor CopyTensorHostToDevice(const at::Tensor& tensor)
    {
        return tensor.to(cubelab::npu::TheDevice(), tensor.scalar_type(), true, true);
    }
    static at::Tensor CopyScalarToDevice(const c10::Scalar& scalar, at::ScalarType type)
    {
        return CopyTensorHostToDevice(at::scalar_tensor(scalar, type));
    }
    static bool IsScalarWrappedToTensor(const at::Tensor& tensor)
    {
        return tensor.unsafeGetTensorImpl()->is_wrapped_number() && !tensor.is_privateuseone();
    }
    static int64_t GetTensorNpuFormat(const at::Tensor& tensor) { return get_npu_format(tensor); }
    static c10::SmallVector<int64_t, SHAPE_SIZE> ConvertIntArrayRefToSmallVector(c10::IntArrayRef values)
    {
        return {values.begin(), values.end()};
    }

    /// KEEP_DTYPE or USE_HF32.
    static int8_t GetCubeMathType(bool allowHf32 = env::IsAllowMatmulHF32()) { return allowHf32 ? 3 : 0; }

private:
    // By name, since not every version of torch has them all.
    static constexpr std::pair<std::string_view, aclDataType> TYPES[] = {
        {"Float", ACL_FLOAT},
        {"Half", ACL_FLOAT16},
        {"BFloat16", ACL_BF16},
        {"Double", ACL_DOUBLE},
        {"Bool", ACL_BOOL},
        {"Char", ACL_INT8},
        {"Byte", ACL_UINT8},
        {"Short", ACL_INT16},
        {"UInt16", ACL_UINT16},
        {"Int", ACL_INT32},
        {"UInt32", ACL_UINT32},
        {"Long", ACL_INT64},
        {"UInt64", ACL_UINT64},
        {"ComplexHalf", ACL_COMPLEX32},
        {"ComplexFloat", ACL_COMPLEX64},
        {"ComplexDouble", ACL_COMPLEX128},
        {"Float8_e5m2", ACL_FLOAT8_E5M2},
        {"Float8_e4m3fn", ACL_FLOAT8_E4M3FN},
        {"Float8_e8m0fnu", ACL_FLOAT8_E8M0},
        {"Float4_e2m1fn_x2", ACL_FLOAT4_E2M1},
    };
};

}  // namespace at_npu::native
