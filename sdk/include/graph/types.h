// The host's codes of element types and formats.
#pragma once

#include <stddef.h>  // sources name size_t without std::

#include <cstdint>
#include <vector>

#include "graph/c_types.h"

#define GE_FUNC_VISIBILITY
#define GE_FUNC_HOST_VISIBILITY
#define GE_FUNC_DEV_VISIBILITY

namespace ge {

using char_t = char;
using float32_t = float;
using float64_t = double;

inline constexpr int64_t UNKNOWN_DIM = -1;
inline constexpr int64_t UNKNOWN_DIM_NUM = -2;
static const std::vector<int64_t> UNKNOWN_SHAPE = {UNKNOWN_DIM};
static const std::vector<int64_t> UNKNOWN_RANK = {UNKNOWN_DIM_NUM};
inline constexpr int32_t kDataTypeSizeBitOffset = 1000;
inline constexpr uint32_t kBitNumOfOneByte = 8;

#define CUBELAB_TYPE(name, code, bits) DT_##name = (code),
enum DataType { CUBELAB_HOST_TYPES(CUBELAB_TYPE) };
#undef CUBELAB_TYPE

#define CUBELAB_FORMAT(name) FORMAT_##name,
enum Format { CUBELAB_HOST_FORMATS(CUBELAB_FORMAT) FORMAT_MAX = 0xff };
#undef CUBELAB_FORMAT

/// Bytes; kDataTypeSizeBitOffset plus the bits, for a type of less than a byte; -1 for one with no fixed size.
int GetSizeByDataType(DataType type);
/// Rounded up, or -1.
int64_t GetSizeInBytes(int64_t count, DataType type);

/// Such as "FRACTAL_NZ".
const char* GetFormatName(Format format);
/// A format's code may carry more in its upper bytes.
inline int32_t GetPrimaryFormat(int32_t format) { return format & 0xff; }
inline int32_t GetSubFormat(int32_t format) { return (format >> 8) & 0xffff; }

}  // namespace ge

namespace cubelab::op {

/// Such as "DT_FLOAT16".
const char* NameOf(ge::DataType type);

}  // namespace cubelab::op
