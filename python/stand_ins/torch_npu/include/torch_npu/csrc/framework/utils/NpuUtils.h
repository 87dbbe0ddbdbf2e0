#pragma once

#include "torch_npu/csrc/framework/FormatHelper.h"

using std::string;
using std::vector;

namespace at_npu::native {

// The sizes of small vectors.
inline constexpr int N = 32;
inline constexpr int SHAPE_SIZE = 8;

struct NpuUtils {
    static bool check_match(const at::Tensor* tensor) { return tensor->is_contiguous(); }
    static at::Tensor format_contiguous(const at::Tensor& src) { return src.contiguous(); }
    static void format_fresh_view(at::Tensor& x, const at::Tensor& y) { x.copy_(y); }
};

}  // namespace at_npu::native
