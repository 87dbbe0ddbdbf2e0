// The tensors of `cubelab op` as its options spell them: NAME=[DTYPE:][SHAPE:][FILE], or NAME=DTYPE:[1,2,3].
#pragma once

#include "tools/op/run.h"

namespace cubelab::cli {

struct TensorOption {
    std::string name;
    std::optional<ge::DataType> type;
    std::optional<op::Extents> shape;
    std::string file;
    std::string values;
    bool isAbsent = false;
};

/// The two sides of NAME=VALUE.
std::pair<std::string, std::string> SplitSetting(const std::string& text);
TensorOption ParseTensor(const std::string& text);

/// From its file or its values, or else random. Each `stream` of a seed gives other values.
op::Array LoadInput(const TensorOption& option, std::optional<ge::Format> format, uint64_t seed, uint64_t stream);

/// A .npy or .safetensors file gets the logical array, and any other the bytes on the device.
void SaveArray(const std::string& path, const op::Array& array, const op::Tensor& tensor);

}  // namespace cubelab::cli
