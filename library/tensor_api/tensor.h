// The Tensor API: tensors that know their memory and their layout, so that a copy or a multiplication derives its
// instructions from its operands. docs/tensor-api.md is the manual.
#pragma once

#include "tensor_api/atom/copy_operations.h"
#include "tensor_api/atom/mmad.h"
#include "tensor_api/layout/frame.h"
#include "tensor_api/memory/tensor.h"
#include "tensor_api/snake_case/atoms.h"

// The vendor's header brings the C API, and programs rely on that.
#if !TE_ON_2201
#include "c_api/asc_simd.h"
#endif
