// cubelab._native. Arrays cross as their bytes and reports as JSON; python/cubelab gives both their Python form.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "tools/data/reading.h"

namespace cubelab::python {

namespace nb = nanobind;

using Shape = std::vector<int64_t>;
using Bytes = nb::ndarray<const uint8_t, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
using NewBytes = nb::ndarray<nb::numpy, uint8_t, nb::ndim<1>>;

/// Elements in C order, the name of their type, and their shape.
using Array = std::tuple<Bytes, std::string, Shape>;
/// Likewise. The caller knows the shape.
using NewArray = std::pair<NewBytes, std::string>;

DType TypeOf(const Array& array);
data::Extent ExtentOf(const Array& array);

/// A copy, converted as the elements of a .npy file are.
data::Matrix Read(const Array& array, std::optional<DType> wanted = {}, data::Reading reading = data::Reading::Values,
                  std::string_view name = "the array");

/// These need the GIL, and copy nothing.
NewBytes HandOver(data::Buffer buffer);
NewArray HandOver(data::Matrix matrix);

template <class Work>
auto WithoutGil(const Work& work)
{
    const nb::gil_scoped_release released;
    return work();
}

void BindData(nb::module_& module);
void BindGemm(nb::module_& module);
void BindKernel(nb::module_& module);
void BindOperator(nb::module_& module);

}  // namespace cubelab::python
