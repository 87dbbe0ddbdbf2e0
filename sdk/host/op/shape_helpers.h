// The helpers with which operators infer their shapes.
#pragma once

#include "sdk/host/op/inference_contexts.h"
#include "sdk/host/op/log.h"

namespace Ops::Base {

// Operators name the codes of ge without their namespace, once they use this one.
using namespace ge;

template <class Rank, class Axis>
bool CheckAxisBounds(Rank rank, Axis axis)
{
    return static_cast<int64_t>(axis) >= -static_cast<int64_t>(rank) &&
           static_cast<int64_t>(axis) < static_cast<int64_t>(rank);
}

inline void SetUnknownRank(gert::Shape& shape) { shape = {UNKNOWN_DIM_NUM}; }
inline bool IsUnknownRank(const gert::Shape& shape) { return shape == gert::Shape{UNKNOWN_DIM_NUM}; }

inline void SetUnknownShape(int64_t rank, gert::Shape& shape)
{
    for (shape.SetScalar(); rank > 0; --rank) {
        shape.AppendDim(UNKNOWN_DIM);
    }
}

inline bool IsUnknownShape(const gert::Shape& shape)
{
    return std::count(&shape[0], &shape[0] + shape.GetDimNum(), UNKNOWN_DIM) > 0;
}

inline const gert::Shape& EnsureNotScalar(const gert::Shape& shape)
{
    static const gert::Shape ONE_ELEMENT = {1};
    return shape.IsScalar() ? ONE_ELEMENT : shape;
}

/// By NumPy's rule. False if the shapes do not agree.
bool BroadcastShape(const std::vector<const gert::Shape*>& shapes, gert::Shape* result);
inline bool BroadcastShape(const gert::Shape* first, const gert::Shape* second, gert::Shape* result)
{
    return BroadcastShape(std::vector{first, second}, result);
}

/// Every output has the first input's shape.
graphStatus InferShape4Elewise(gert::InferShapeContext* context);
graphStatus InferShape4Broadcast(gert::InferShapeContext* context, size_t inputCount);
/// Of two inputs.
graphStatus InferShape4Broadcast(gert::InferShapeContext* context);

/// The first input, less the axes that the second lists. The first attribute says whether they stay, with extent 1.
graphStatus InferShape4Reduce(gert::InferShapeContext* context);
graphStatus ReduceShape(const gert::Shape& shape, const std::vector<int64_t>& axes, bool keepsAxes,
                        gert::Shape& result);

template <class Axis>
graphStatus ReduceDimsWithKeepDims(const gert::Shape* shape, const Axis* axes, int32_t count, gert::Shape* result)
{
    return ReduceShape(*shape, {axes, axes + count}, true, *result);
}

template <class Axis>
graphStatus ReduceDimsWithoutKeepDims(const gert::Shape* shape, const Axis* axes, int32_t count, gert::Shape* result)
{
    return ReduceShape(*shape, {axes, axes + count}, false, *result);
}

template <class Axis>
graphStatus ReduceDims(const gert::Shape* shape, const gert::Tensor* axes, int32_t count, bool keepsAxes,
                       gert::Shape* result)
{
    return ReduceShape(*shape, {axes->GetData<Axis>(), axes->GetData<Axis>() + count}, keepsAxes, *result);
}

/// The values of an input of 32-bit or 64-bit integers. False if the host does not have them.
bool ReadIntegers(const gert::Tensor* tensor, std::vector<int64_t>& values);

template <class Context, class T>
bool GetConstInt(const Context* context, int64_t index, T& value)
{
    std::vector<int64_t> values;
    if (!ReadIntegers(context->GetInputTensor(index), values) || values.empty()) {
        return false;
    }
    value = static_cast<T>(values[0]);
    return true;
}

template <class Context>
bool GetConstIntToShape(const Context* context, int64_t index, gert::Shape& shape)
{
    std::vector<int64_t> values;
    const bool isKnown = ReadIntegers(context->GetInputTensor(index), values);
    shape.SetScalar();
    for (const int64_t value : values) {
        shape.AppendDim(value);
    }
    return isKnown;
}

}  // namespace Ops::Base
