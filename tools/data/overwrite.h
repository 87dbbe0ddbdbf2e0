// An output does not replace a file that holds more, such as the fp32 original of what was packed as fp16. Each check
// refuses, and says what would be lost, unless the file at `path` is absent or holds no more than its successor.
#pragma once

#include "tools/data/element_type.h"
#include "tools/data/mx.h"
#include "tools/data/safetensors.h"

namespace cubelab::data {

bool IsSameFile(const std::string& first, const std::string& second);

/// The file holds elements of `held`, and the successor has them as `type`.
void RequireTypeKept(const std::string& path, DType held, DType type);

/// The successor is a logical matrix.
void RequireMatrixKept(const std::string& path, DType type, const Extent& extent);

/// The successor has been through an MX type, whatever type it has now.
void RequireMxKeeps(const std::string& path, const ElementType& type, Operand operand);

/// The successor is one matrix, which replaces only an earlier one of the same name.
void RequireNoCheckpointAt(const std::string& path);

/// The successor's tensors have their logical shapes. A packed file is judged only if `evenPacked`.
void RequireTensorsKept(const std::string& path, const CheckpointHeader& successor, bool evenPacked);

}  // namespace cubelab::data
