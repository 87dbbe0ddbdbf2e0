// What an operator's inference of shapes and types reads and writes.
#pragma once

#include "sdk/host/op/node.h"
#include "sdk/host/op/status.h"

namespace gert {

/// Its shapes are the logical ones.
class InferShapeContext : public ExtendedKernelContext {
public:
    using ExtendedKernelContext::ExtendedKernelContext;

    const Shape* GetInputShape(size_t index) const { return ShapeOf(GetInputTensor(index)); }
    const Shape* GetRequiredInputShape(size_t defined) const { return GetDynamicInputShape(defined, 0); }
    const Shape* GetOptionalInputShape(size_t defined) const { return GetDynamicInputShape(defined, 0); }
    const Shape* GetDynamicInputShape(size_t defined, size_t member) const
    {
        return ShapeOf(GetDynamicInputTensor(defined, member));
    }
    Shape* GetOutputShape(size_t index)
    {
        return Output(index) == nullptr ? nullptr : &Output(index)->MutableOriginShape();
    }

private:
    static const Shape* ShapeOf(const Tensor* tensor)
    {
        return tensor == nullptr ? nullptr : &tensor->GetOriginShape();
    }
};

class InferDataTypeContext : public ExtendedKernelContext {
public:
    using ExtendedKernelContext::ExtendedKernelContext;

    ge::DataType GetInputDataType(size_t index) const { return TypeOf(GetInputTensor(index)); }
    ge::DataType GetRequiredInputDataType(size_t defined) const { return GetDynamicInputDataType(defined, 0); }
    ge::DataType GetOptionalInputDataType(size_t defined) const { return GetDynamicInputDataType(defined, 0); }
    ge::DataType GetDynamicInputDataType(size_t defined, size_t member) const
    {
        return TypeOf(GetDynamicInputTensor(defined, member));
    }
    ge::DataType GetOutputDataType(size_t index) const { return TypeOf(Output(index)); }

    ge::graphStatus SetOutputDataType(size_t index, ge::DataType type)
    {
        if (Output(index) == nullptr) {
            return ge::GRAPH_FAILED;
        }
        Output(index)->SetDataType(type);
        return ge::GRAPH_SUCCESS;
    }

private:
    static ge::DataType TypeOf(const Tensor* tensor)
    {
        return tensor == nullptr ? ge::DT_UNDEFINED : tensor->GetDataType();
    }
};

using TensorRange = Range<Tensor>;

/// Ranges serve graphs with unknown shapes. cubelab knows every shape, so it makes no such context, and no range.
class InferShapeRangeContext : public ExtendedKernelContext {
public:
    InferShapeRangeContext() = delete;

    const Range<Shape>* GetInputShapeRange(size_t) const { return nullptr; }
    const Range<Shape>* GetRequiredInputShapeRange(size_t) const { return nullptr; }
    const Range<Shape>* GetOptionalInputShapeRange(size_t) const { return nullptr; }
    const Range<Shape>* GetDynamicInputShapeRange(size_t, size_t) const { return nullptr; }
    const TensorRange* GetInputTensorRange(size_t) const { return nullptr; }
    const TensorRange* GetRequiredInputTensorRange(size_t) const { return nullptr; }
    const TensorRange* GetOptionalInputTensorRange(size_t) const { return nullptr; }
    const TensorRange* GetDynamicInputTensorRange(size_t, size_t) const { return nullptr; }
    Range<Shape>* GetOutputShapeRange(size_t) { return nullptr; }
};

}  // namespace gert
