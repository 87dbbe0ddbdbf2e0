// One call of an operator, which every context of its host code reads.
//
// There are two ways to count inputs. The definition's index ("IR") is the place in the OpDef. The plain index counts
// the tensors that the call has: an optional input that is absent takes no place, and a list takes one for each tensor.
#pragma once

#include <vector>

#include "sdk/host/op/attributes.h"
#include "sdk/host/op/tensor.h"

namespace gert {

/// Which tensors belong to one input or output of the definition.
class AnchorInstanceInfo {
public:
    AnchorInstanceInfo() = default;
    AnchorInstanceInfo(uint32_t start, uint32_t count) : start_(start), count_(count) {}

    size_t GetInstanceStart() const { return start_; }
    size_t GetInstanceNum() const { return count_; }

private:
    uint32_t start_ = 0;
    uint32_t count_ = 0;
};

}  // namespace gert

namespace cubelab::op {

template <class List>
auto* At(List& list, size_t index)
{
    return index < list.size() ? &list[index] : nullptr;
}

/// A call's inputs, or its outputs.
struct NodeSide {
    std::vector<gert::Tensor> tensors;
    std::vector<gert::AnchorInstanceInfo> places;

    const gert::Tensor* Find(size_t defined, size_t member) const
    {
        const gert::AnchorInstanceInfo* place = At(places, defined);
        return place != nullptr && member < place->GetInstanceNum() ? &tensors[place->GetInstanceStart() + member]
                                                                    : nullptr;
    }
};

struct Node {
    const char* type = "";
    NodeSide inputs;
    NodeSide outputs;
    gert::RuntimeAttrs attributes;
};

}  // namespace cubelab::op

namespace gert {

class ComputeNodeInfo {
public:
    explicit ComputeNodeInfo(const cubelab::op::Node& node) : node_(&node) {}

    const char* GetNodeType() const { return node_->type; }
    const char* GetNodeName() const { return node_->type; }
    const RuntimeAttrs* GetAttrs() const { return &node_->attributes; }

    size_t GetIrInputsNum() const { return node_->inputs.places.size(); }
    size_t GetIrOutputsNum() const { return node_->outputs.places.size(); }
    size_t GetInputsNum() const { return node_->inputs.tensors.size(); }
    size_t GetOutputsNum() const { return node_->outputs.tensors.size(); }

    const AnchorInstanceInfo* GetInputInstanceInfo(size_t defined) const { return At(node_->inputs.places, defined); }
    const AnchorInstanceInfo* GetOutputInstanceInfo(size_t defined) const { return At(node_->outputs.places, defined); }
    const CompileTimeTensorDesc* GetInputTdInfo(size_t index) const { return At(node_->inputs.tensors, index); }
    const CompileTimeTensorDesc* GetOutputTdInfo(size_t index) const { return At(node_->outputs.tensors, index); }

private:
    template <class T>
    static const T* At(const std::vector<T>& list, size_t index)
    {
        return cubelab::op::At(list, index);
    }

    const cubelab::op::Node* node_;
};

/// What all contexts have. A getter gives null for what the call lacks.
class ExtendedKernelContext {
public:
    explicit ExtendedKernelContext(cubelab::op::Node& node) : node_(&node), info_(node) {}

    const ComputeNodeInfo* GetComputeNodeInfo() const { return &info_; }
    const char* GetNodeType() const { return info_.GetNodeType(); }
    const char* GetNodeName() const { return info_.GetNodeName(); }
    const RuntimeAttrs* GetAttrs() const { return info_.GetAttrs(); }

    size_t GetComputeNodeInputNum() const { return info_.GetInputsNum(); }
    size_t GetComputeNodeOutputNum() const { return info_.GetOutputsNum(); }
    const AnchorInstanceInfo* GetIrInputInstanceInfo(size_t at) const { return info_.GetInputInstanceInfo(at); }
    const AnchorInstanceInfo* GetIrOutputInstanceInfo(size_t at) const { return info_.GetOutputInstanceInfo(at); }

    const CompileTimeTensorDesc* GetInputDesc(size_t index) const { return GetInputTensor(index); }
    const CompileTimeTensorDesc* GetRequiredInputDesc(size_t defined) const { return GetRequiredInputTensor(defined); }
    const CompileTimeTensorDesc* GetOptionalInputDesc(size_t defined) const { return GetOptionalInputTensor(defined); }
    const CompileTimeTensorDesc* GetDynamicInputDesc(size_t defined, size_t member) const
    {
        return GetDynamicInputTensor(defined, member);
    }
    const CompileTimeTensorDesc* GetOutputDesc(size_t index) const { return Output(index); }

    const Tensor* GetInputTensor(size_t index) const { return cubelab::op::At(node_->inputs.tensors, index); }
    const Tensor* GetRequiredInputTensor(size_t defined) const { return GetDynamicInputTensor(defined, 0); }
    const Tensor* GetOptionalInputTensor(size_t defined) const { return GetDynamicInputTensor(defined, 0); }
    const Tensor* GetDynamicInputTensor(size_t defined, size_t member) const
    {
        return node_->inputs.Find(defined, member);
    }

protected:
    Tensor* Output(size_t index) const { return cubelab::op::At(node_->outputs.tensors, index); }

private:
    cubelab::op::Node* node_;
    ComputeNodeInfo info_;
};

}  // namespace gert
