// A tensor's elements on the host, and their bytes on the device.
#pragma once

#include "tools/data/matrix.h"
#include "tools/op/call.h"

namespace cubelab::op {

struct Array {
    ge::DataType type;
    Extents shape;
    data::Matrix elements;  // in C order
};

/// The extent of a data::Matrix with that shape, which may have no axis.
data::Extent ExtentOf(const Extents& shape);

/// Whether the array's own bytes are those on the device.
bool IsLaidOut(const Array& array, const Tensor& tensor);
/// Takes a tensor that is complete. The array has its shape, or else its storage shape and is laid out already.
data::Buffer ToDevice(const Array& array, const Tensor& tensor);
/// `shape` is the tensor's, or else its storage shape.
Array FromDevice(const data::Buffer& bytes, const Tensor& tensor, const Extents& shape);

}  // namespace cubelab::op
