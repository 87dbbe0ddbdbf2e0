#include "sdk/host/op/shape_helpers.h"

namespace Ops::Base {

bool BroadcastShape(const std::vector<const gert::Shape*>& shapes, gert::Shape* result)
{
    std::vector<int64_t> lastFirst;
    for (const gert::Shape* shape : shapes) {
        if (shape == nullptr) {
            return false;
        }
        const size_t rank = shape->GetDimNum();
        lastFirst.resize(std::max(lastFirst.size(), rank), 1);
        for (size_t axis = 0; axis < rank; ++axis) {
            const int64_t extent = (*shape)[rank - 1 - axis];
            if (extent != 1 && lastFirst[axis] != 1 && extent != lastFirst[axis]) {
                return false;
            }
            lastFirst[axis] = extent == 1 ? lastFirst[axis] : extent;
        }
    }
    result->SetScalar();
    std::for_each(lastFirst.rbegin(), lastFirst.rend(), [&](int64_t extent) { result->AppendDim(extent); });
    return true;
}

graphStatus InferShape4Broadcast(gert::InferShapeContext* context, size_t inputCount)
{
    std::vector<const gert::Shape*> shapes;
    for (size_t index = 0; index < inputCount; ++index) {
        OP_CHECK_NULL_WITH_CONTEXT(context, context->GetInputShape(index));
        shapes.push_back(context->GetInputShape(index));
    }
    gert::Shape result;
    OP_CHECK_IF(!BroadcastShape(shapes, &result),
                OP_LOGE(context, "the shapes %s do not broadcast", ToString(shapes).c_str()), return GRAPH_FAILED);
    for (size_t index = 0; index < context->GetComputeNodeOutputNum(); ++index) {
        *context->GetOutputShape(index) = result;
    }
    return GRAPH_SUCCESS;
}

graphStatus InferShape4Broadcast(gert::InferShapeContext* context) { return InferShape4Broadcast(context, 2); }
graphStatus InferShape4Elewise(gert::InferShapeContext* context) { return InferShape4Broadcast(context, 1); }

graphStatus InferShape4Reduce(gert::InferShapeContext* context)
{
    const gert::Tensor* listed = context->GetInputTensor(1);
    const bool* keepsAxes = context->GetAttrs()->GetBool(0);
    std::vector<int64_t> axes;
    OP_CHECK_IF(
        listed == nullptr || keepsAxes == nullptr || (listed->GetShapeSize() != 0 && !ReadIntegers(listed, axes)),
        OP_LOGE(context, "a reduction needs the values of its axes, and whether they stay"), return GRAPH_FAILED);
    return ReduceShape(*context->GetInputShape(0), axes, *keepsAxes, *context->GetOutputShape(0));
}

graphStatus ReduceShape(const gert::Shape& shape, const std::vector<int64_t>& axes, bool keepsAxes, gert::Shape& result)
{
    const auto rank = static_cast<int64_t>(shape.GetDimNum());
    for (const int64_t axis : axes) {
        OP_CHECK_IF(!CheckAxisBounds(std::max<int64_t>(rank, 1), axis),
                    OP_LOGE("reduce", "a shape of rank %ld has no axis %ld", rank, axis), return GRAPH_FAILED);
    }
    gert::Shape reduced;
    for (int64_t axis = 0; axis < rank; ++axis) {
        const bool isReduced = std::ranges::count(axes, axis) + std::ranges::count(axes, axis - rank) > 0;
        if (keepsAxes || !isReduced) {
            reduced.AppendDim(isReduced ? 1 : shape[axis]);
        }
    }
    result = reduced;
    return GRAPH_SUCCESS;
}

bool ReadIntegers(const gert::Tensor* tensor, std::vector<int64_t>& values)
{
    if (tensor == nullptr || tensor->GetAddr() == nullptr) {
        return false;
    }
    const auto read = [&](const auto* first) {
        values.assign(first, first + tensor->GetShapeSize());
        return true;
    };
    switch (tensor->GetDataType()) {
        case DT_INT32: return read(tensor->GetData<int32_t>());
        case DT_UINT32: return read(tensor->GetData<uint32_t>());
        case DT_INT64:
        case DT_UINT64: return read(tensor->GetData<int64_t>());
        default: return false;
    }
}

}  // namespace Ops::Base
