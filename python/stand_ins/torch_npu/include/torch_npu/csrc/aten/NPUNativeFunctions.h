#pragma once

#include "torch_npu/csrc/core/npu/NPUFormat.h"

namespace at_npu::native {

struct NPUNativeFunctions {
    static int64_t get_npu_format(const at::Tensor& self) { return native::get_npu_format(self); }
    static at::Tensor npu_format_cast(const at::Tensor& self, int64_t acl_format)
    {
        return native::npu_format_cast(self, acl_format);
    }
};

namespace custom_ops {

using native::get_npu_format;
using native::npu_format_cast;
inline at::Tensor npu_dtype_cast(const at::Tensor& self, at::ScalarType dtype) { return self.to(dtype); }

}  // namespace custom_ops
}  // namespace at_npu::native
