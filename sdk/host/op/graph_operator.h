// An operator as a node of a graph. cubelab builds no graphs, so nothing makes one of these. They are declared because
// a source that has an operator's tiling often has its checks for graphs too.
#pragma once

#include <string>

#include "graph/tensor.h"
#include "sdk/host/op/status.h"
#include "sdk/host/op/text.h"

namespace ge {

class Operator {
public:
    Operator() = delete;

    graphStatus GetName(AscendString& name) const;
    graphStatus GetOpType(AscendString& type) const;
    size_t GetInputsSize() const;
    size_t GetOutputsSize() const;
    TensorDesc GetInputDesc(uint32_t index) const;
    TensorDesc GetOutputDesc(uint32_t index) const;
    TensorDesc GetInputDescByName(const char* name) const;
    TensorDesc GetOutputDescByName(const char* name) const;
    graphStatus TryGetInputDesc(const char* name, TensorDesc& description) const;
    graphStatus UpdateOutputDesc(const char* name, const TensorDesc& description);

    graphStatus GetAttr(const char* name, bool& value) const;
    graphStatus GetAttr(const char* name, int32_t& value) const;
    graphStatus GetAttr(const char* name, int64_t& value) const;
    graphStatus GetAttr(const char* name, float& value) const;
    graphStatus GetAttr(const char* name, AscendString& value) const;
    graphStatus GetAttr(const char* name, std::string& value) const;
    graphStatus GetAttr(const char* name, std::vector<int32_t>& value) const;
    graphStatus GetAttr(const char* name, std::vector<int64_t>& value) const;
};

}  // namespace ge
