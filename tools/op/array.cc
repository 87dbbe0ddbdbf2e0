#include "tools/op/array.h"

#include "tools/data/pack.h"
#include "tools/op/element_types.h"

namespace cubelab::op {
namespace {

data::Format LayoutOf(const Tensor& tensor, const Extents& shape)
{
    const DType type = StoredAs(*tensor.type);
    if (tensor.format == ge::FORMAT_FRACTAL_NZ && shape != tensor.storageShape) {
        return {type, ExtentOf(shape), data::Layout::Nz};
    }
    return {type, {1, ExtentOf(shape).Count()}};
}

}  // namespace

data::Extent ExtentOf(const Extents& shape) { return shape.empty() ? data::Extent{1, 1} : data::ExtentOf(shape); }

bool IsLaidOut(const Array& array, const Tensor& tensor)
{
    const data::Format layout = LayoutOf(tensor, array.shape);
    return layout.layout == data::Layout::Nd && Bits(layout.type) >= 8;
}

data::Buffer ToDevice(const Array& array, const Tensor& tensor)
{
    const data::Format layout = LayoutOf(tensor, array.shape);
    data::Buffer bytes(layout.Bytes());
    data::Pack(array.elements.Data(), layout, bytes.Data());
    return bytes;
}

Array FromDevice(const data::Buffer& bytes, const Tensor& tensor, const Extents& shape)
{
    Array array = {*tensor.type, shape, data::Matrix(StoredAs(*tensor.type), ExtentOf(shape))};
    data::Unpack(bytes.Data(), LayoutOf(tensor, shape), array.elements.Data());
    return array;
}

}  // namespace cubelab::op
