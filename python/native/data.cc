#include <nlohmann/json.hpp>

#include "python/native/bindings.h"
#include "tools/data/element_type.h"
#include "tools/data/json.h"
#include "tools/data/mx.h"
#include "tools/data/pack.h"
#include "tools/data/refuse.h"
#include "tools/data/wrong_size.h"

namespace cubelab::python {
namespace {

using data::Format;
using data::Matrix;

Format FormatOf(const std::string& typeName, data::Extent extent, const std::string& layout, int64_t c0)
{
    const data::ElementType type = data::FindElementType(typeName);
    if (type.scaled) {
        data::Refuse("{} is elements and scales: quantize_mx gives both, and each is packed by itself", type.name);
    }
    data::RequireC0(c0, data::FindLayout(layout));
    return {type.stored, extent, data::FindLayout(layout), c0};
}

std::tuple<NewBytes, std::string, Shape> Pack(const Array& array, const std::string& type, const std::string& layout,
                                              int64_t c0)
{
    const Format format = FormatOf(type, ExtentOf(array), layout, c0);
    data::Buffer packed = WithoutGil([&] {
        if (format.type != TypeOf(array) || Bits(format.type) == 4) {
            return data::Pack(Read(array, format.type), format);
        }
        data::Buffer device(format.Bytes());
        data::Pack(reinterpret_cast<const std::byte*>(std::get<Bytes>(array).data()), format, device.Data());
        return device;
    });
    const auto [arrayType, shape] = format.DeviceArray();
    return {HandOver(std::move(packed)), std::string(data::NameOf(arrayType)), shape};
}

NewArray Unpack(const Bytes& packed, const std::string& type, const Shape& shape, const std::string& layout, int64_t c0)
{
    const Format format = FormatOf(type, data::ExtentOf(shape), layout, c0);
    if (std::ssize(packed) != format.Bytes()) {
        data::Refuse("{}", data::ExplainWrongSize("the array", std::ssize(packed), format));
    }
    return HandOver(
        WithoutGil([&] { return data::Unpack(reinterpret_cast<const std::byte*>(packed.data()), format); }));
}

std::pair<NewArray, NewArray> QuantizeMx(const Array& array, const std::string& typeName, const std::string& operand)
{
    const data::ElementType type = data::FindElementType(typeName);
    if (!type.scaled) {
        data::Refuse("{} is not an MX type; those are mxfp8, mxfp8_e5m2, mxfp4 and mxfp4_e1m2", type.name);
    }
    data::MxMatrix result =
        WithoutGil([&] { return data::QuantizeMx(Read(array), type.stored, data::FindOperand(operand)); });
    return {HandOver(std::move(result.elements)), HandOver(std::move(result.scales))};
}

NewArray DequantizeMx(const Array& elements, const Array& scales, const std::string& typeName,
                      const std::string& operand)
{
    const DType type = data::FindElementType(typeName).stored;
    if (!IsFloat(type) || Bits(type) > 8) {
        data::Refuse("MX elements are fp8 or fp4, not {}; for codes in uint8, give dtype", data::NameOf(type));
    }
    return HandOver(WithoutGil([&] {
        return data::DequantizeMx(Read(elements, type), Read(scales, DType::Fp8E8M0), data::FindOperand(operand),
                                  DType::Fp32);
    }));
}

std::string Compare(const Array& gotArray, const Array& wantArray,
                    const std::optional<std::pair<Array, Array>>& operands,
                    std::optional<std::pair<double, double>> given, std::optional<int64_t> k, bool equalNan)
{
    const nb::gil_scoped_release released;
    const Matrix got = Read(gotArray);
    const Matrix want = Read(wantArray);
    data::Circumstances known;
    std::optional<Matrix> a;
    std::optional<Matrix> b;
    if (operands) {
        known.a = &a.emplace(Read(operands->first));
        known.b = &b.emplace(Read(operands->second));
        k = k.value_or(a->GetExtent().columns);
    }
    data::Tolerance tolerance = given ? data::Tolerance{given->first, given->second}
                                      : data::DefaultTolerance(got.Type(), want, k.value_or(data::ASSUMED_K));
    tolerance.equalNan = equalNan;
    const data::Comparison comparison = data::Compare(got, want, tolerance, known);
    data::Json object = ToJson(comparison);
    object["text"] = Describe(comparison);
    object["rtol"] = tolerance.relative;
    object["atol"] = tolerance.absolute;
    return data::Dump(object);
}

}  // namespace

void BindData(nb::module_& module)
{
    module.def("pack", Pack);
    module.def("unpack", Unpack);
    module.def("quantize_mx", QuantizeMx);
    module.def("dequantize_mx", DequantizeMx);
    module.def("compare", Compare, nb::arg(), nb::arg(), nb::arg().none(), nb::arg().none(), nb::arg().none(),
               nb::arg());
}

}  // namespace cubelab::python
